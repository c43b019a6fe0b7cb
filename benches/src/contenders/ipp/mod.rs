//! Intel's IPP, loaded at run time.

#![allow(unsafe_code, reason = "calls C")]

mod convolution;
mod cosines;
mod image;
mod image_convolution;
mod rows;

use std::ffi::c_int;
use std::sync::LazyLock;

use anyhow::{Result, bail, ensure};
use fourier::internal::Aligned;
use libloading::Library;
use suites::Kind;

pub use convolution::convolution;
pub use image_convolution::image_convolution;
pub use rows::plan;

use super::{lines, loaded};
use crate::jobs::{Precise, Transforms};
use crate::runner::{Runner, fastest};

const NO_SCALING: c_int = 8;
const NO_HINT: c_int = 0;

/// The start of `IppLibraryVersion`.
#[repr(C)]
struct Version {
    numbers: [c_int; 4],
    /// Such as "k0", for AVX-512.
    processor: [u8; 4],
}

#[repr(C)]
#[derive(Clone, Copy)]
struct Size {
    width: c_int,
    height: c_int,
}

impl Size {
    fn of(shape: &[usize]) -> Result<Self> {
        let &[height, width] = shape else { bail!("it has no volumes") };
        Ok(Self { width: width.try_into()?, height: height.try_into()? })
    }
}

/// Its number for `T`, and its functions' suffix.
fn data_type<T>() -> (c_int, &'static str) {
    if size_of::<T>() == 4 { (13, "32f") } else { (19, "64f") }
}

static SIGNALS: LazyLock<Option<Library>> = LazyLock::new(|| load("libipps.so.12"));
static IMAGES: LazyLock<Option<Library>> = LazyLock::new(|| load("libippi.so.12"));

fn load(name: &str) -> Option<Library> {
    // SAFETY: loading it only chooses its code for this processor.
    unsafe { Library::new(name) }.ok()
}

/// # Safety
/// `F` must be the function's type.
unsafe fn function<F: Copy>(name: &str) -> Result<F> {
    let library = if name.starts_with("ippi") { &IMAGES } else { &SIGNALS };
    // SAFETY: the caller's type.
    unsafe { loaded::function(library.as_ref(), name) }
}

/// `None` if it is not installed.
pub fn version() -> Option<String> {
    // SAFETY: this is the function's type, and it returns a constant.
    let Version { numbers: [major, minor, ..], processor } = unsafe {
        function::<unsafe extern "C" fn() -> &'static Version>("ippsGetLibVersion").ok()?()
    };
    let processor = String::from_utf8_lossy(processor);
    Some(format!("{major}.{minor}, with its code for {}", processor.trim_end_matches('\0')))
}

/// Positive statuses are only warnings.
fn check(status: c_int) -> Result<()> {
    ensure!(status >= 0, "it gave the status {status}");
    Ok(())
}

/// The buffers whose sizes `ask` writes.
fn buffers<const N: usize>(ask: impl FnOnce([&mut c_int; N]) -> c_int) -> Result<[Aligned<u8>; N]> {
    let (mut sizes, mut buffers) = ([0; N], [(); N].map(|()| Aligned::default()));
    check(ask(sizes.each_mut()))?;
    for (buffer, bytes) in buffers.iter_mut().zip(sizes) {
        *buffer = Aligned::zeros(bytes.try_into()?)?;
    }
    Ok(buffers)
}

/// Row by row or, if it has one and that is faster, by its own transform of an image.
pub fn get_ready<T: Precise>(
    threads: usize,
    job: &mut Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    if let Kind::Cosine(_) = job.call.kind {
        return cosines::get_ready(job);
    }
    let ways = [false].into_iter().chain(image::can_do(job).then_some(true));
    fastest(job, ways, move |as_image, job| match as_image {
        true => image::get_ready(job),
        false => lines::get_ready(threads, job, rows::plan),
    })
}
