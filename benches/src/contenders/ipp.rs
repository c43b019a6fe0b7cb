//! Intel's IPP, loaded at run time and called once for each row.

#![allow(unsafe_code, reason = "calls C")]

use std::ffi::c_int;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use fourier::Complex;
use fourier::internal::Aligned;
use libloading::Library;

use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

const NO_SCALING: c_int = 8;
const NO_HINT: c_int = 0;

type GetSize =
    unsafe extern "C" fn(c_int, c_int, c_int, &mut c_int, &mut c_int, &mut c_int) -> c_int;
type Init = unsafe extern "C" fn(c_int, c_int, c_int, *mut u8, *mut u8) -> c_int;
type Forward<T> = unsafe extern "C" fn(*const T, *mut T, *const u8, *mut u8) -> c_int;

/// The start of `IppLibraryVersion`.
#[repr(C)]
struct Version {
    numbers: [c_int; 4],
    /// Such as "k0", for AVX-512.
    processor: [u8; 4],
}

// SAFETY: loading it only chooses its code for this processor.
static LIBRARY: LazyLock<Option<Library>> =
    LazyLock::new(|| unsafe { Library::new("libipps.so.12") }.ok());

/// `None` if it is not installed.
pub fn version() -> Option<String> {
    // SAFETY: this is the function's type, and it returns a constant.
    let Version { numbers: [major, minor, ..], processor } = unsafe {
        LIBRARY
            .as_ref()?
            .get::<unsafe extern "C" fn() -> &'static Version>("ippsGetLibVersion")
            .ok()?()
    };
    let processor = String::from_utf8_lossy(processor);
    Some(format!("{major}.{minor}, with its code for {}", processor.trim_end_matches('\0')))
}

/// Positive statuses are only warnings.
fn check(status: c_int) -> Result<()> {
    ensure!(status >= 0, "it gave the status {status}");
    Ok(())
}

pub fn get_ready<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let (library, len) = (LIBRARY.as_ref().context("it is not installed")?, job.len.try_into()?);
    let name = |stem| format!("ippsDFT{stem}_{}fc", 8 * size_of::<T>());
    // SAFETY: these are the functions' types in this precision, and the library is never unloaded.
    let (get_size, init, forward) = unsafe {
        (
            *library.get::<GetSize>(&name("GetSize_C"))?,
            *library.get::<Init>(&name("Init_C"))?,
            *library.get::<Forward<Complex<T>>>(&name("Fwd_CToC"))?,
        )
    };
    let mut sizes = [0; 3];
    let [for_tables, for_init, for_work] = &mut sizes;
    // SAFETY: it only writes the three sizes.
    check(unsafe { get_size(len, NO_SCALING, NO_HINT, for_tables, for_init, for_work) })?;
    let [tables, for_init, work] =
        sizes.map(|bytes| anyhow::Ok(Aligned::<u8>::zeros(bytes.try_into()?)?));
    let (mut tables, mut for_init, mut work) = (tables?, for_init?, work?);
    // SAFETY: each buffer has the size that it asked for.
    check(unsafe { init(len, NO_SCALING, NO_HINT, tables.as_mut_ptr(), for_init.as_mut_ptr()) })?;

    let planned = job.len;
    Ok(Box::new(move |job: &mut Transforms<T>| {
        assert_eq!(job.len, planned);
        job.each_row().try_for_each(|(input, output)| {
            // SAFETY: the rows have the planned length, and the tables have not moved.
            check(unsafe {
                forward(input.as_ptr(), output.as_mut_ptr(), tables.as_ptr(), work.as_mut_ptr())
            })
        })
    }))
}
