//! ducc0, through the library that `cargo xtask peers` builds from `ducc.cc`.

#![allow(unsafe_code, reason = "calls C")]

use std::ffi::{CStr, c_char, c_int};
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use fourier::internal::Data;
use libloading::Library;
use suites::{Arrays, Call, Kind};

use super::lines::Rows;
use super::loaded::function;
use crate::jobs::Precise;

/// `Call` in `ducc.cc`.
#[repr(C)]
struct Arguments {
    /// Of the input, and of the output.
    shapes: [*const usize; 2],
    strides: [*const usize; 2],
    rank: usize,
    axes: usize,
    kind: c_int,
    forward: bool,
    threads: usize,
}

type Transform<T> = unsafe extern "C" fn(*const T, *mut T, &Arguments) -> bool;

// SAFETY: loading it starts nothing.
static LIBRARY: LazyLock<Option<Library>> =
    LazyLock::new(|| unsafe { Library::new("libducc_race.so") }.ok());

/// `None` if it is not installed.
pub fn version() -> Option<String> {
    // SAFETY: this is the function's type, and it returns a constant C string.
    let version = unsafe {
        let version =
            function::<unsafe extern "C" fn() -> *const c_char>(LIBRARY.as_ref(), "version");
        CStr::from_ptr(version.ok()?())
    };
    Some(format!("{}, built for this processor", version.to_string_lossy()))
}

pub fn plan<T: Precise>(
    call: Call,
    shape: &[usize],
    rows: usize,
    threads: usize,
) -> Result<impl Rows<T> + use<T>> {
    let name = format!("run_{}", 8 * size_of::<T>());
    // SAFETY: this is the function's type in this precision.
    let transform = unsafe { function::<Transform<T>>(LIBRARY.as_ref(), &name) }
        .context("run `cargo xtask peers` again")?;
    let mut arrays = call.arrays(shape, rows);
    arrays.rotate_left(usize::from(call.inverse));
    let (reals, rank) = (arrays.each_ref().map(Arrays::reals), shape.len() + 1);
    let kind = match call.kind {
        Kind::Complex => -1,
        Kind::Real => 0,
        Kind::Cosine(cosine) => cosine as c_int,
    };
    Ok(move |data: Data<'_, T>| {
        assert_eq!([data.input().len(), data.output.len()], reals);
        let arguments = Arguments {
            shapes: arrays.each_ref().map(|arrays| arrays.shape.as_ptr()),
            strides: arrays.each_ref().map(|arrays| arrays.strides.as_ptr()),
            rank,
            axes: rank - 1 - usize::from(call.channels),
            kind,
            forward: !call.inverse,
            threads,
        };
        let to = data.output.as_mut_ptr();
        let from = data.separate_input.map_or(to.cast_const(), <[T]>::as_ptr);
        // SAFETY: both buffers have the size that their shapes and strides give them.
        ensure!(unsafe { transform(from, to, &arguments) }, "it threw an exception");
        Ok(())
    })
}
