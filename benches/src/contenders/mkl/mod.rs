//! Intel's MKL, loaded at run time. Its threads are those of GCC's OpenMP.

#![allow(unsafe_code, reason = "calls C")]

mod convolution;
mod descriptor;

use std::ffi::{CStr, c_int};
use std::sync::LazyLock;

use anyhow::{Result, ensure};
use libloading::Library;

pub use convolution::convolution;
use descriptor::Descriptor;
pub use descriptor::plan;

use super::{lines, loaded};
use crate::jobs::{Precise, Transforms};
use crate::runner::{Runner, fastest};

const SEQUENTIAL: c_int = 1;
const GNU_OPENMP: c_int = 3;

struct Mkl {
    library: Library,
    openmp: Option<Library>,
}

static MKL: LazyLock<Option<Mkl>> = LazyLock::new(|| load().ok());

fn load() -> Result<Mkl> {
    // SAFETY: these are the functions' types, and the layer is chosen before any other call.
    unsafe {
        let (library, openmp) = (Library::new("libmkl_rt.so.3")?, load_openmp());
        let layer = if openmp.is_some() { GNU_OPENMP } else { SEQUENTIAL };
        library.get::<unsafe extern "C" fn(c_int) -> c_int>("MKL_Set_Threading_Layer")?(layer);
        library.get::<unsafe extern "C" fn(c_int)>("MKL_Set_Num_Threads")?(1);
        Ok(Mkl { library, openmp })
    }
}

/// MKL expects its symbols to be in the process already.
fn load_openmp() -> Option<Library> {
    #[cfg(unix)]
    {
        use libloading::os::unix::{Library, RTLD_GLOBAL, RTLD_NOW};
        // SAFETY: loading it only reads its settings.
        unsafe { Library::open(Some("libgomp.so.1"), RTLD_NOW | RTLD_GLOBAL) }.ok().map(Into::into)
    }
    #[cfg(not(unix))]
    None
}

/// # Safety
/// `F` must be the function's type.
unsafe fn function<F: Copy>(name: &str) -> Result<F> {
    // SAFETY: the caller's type.
    unsafe { loaded::function(MKL.as_ref().map(|mkl| &mkl.library), name) }
}

/// `None` if it is not installed.
pub fn version() -> Option<String> {
    let mut text = [0; 256];
    // SAFETY: this is the function's type, and it writes no more than the length that it is given.
    unsafe {
        function::<unsafe extern "C" fn(*mut u8, c_int)>("MKL_Get_Version_String").ok()?(
            text.as_mut_ptr(),
            255,
        );
    }
    let text = CStr::from_bytes_until_nul(&text).ok()?.to_string_lossy();
    let number = text.split_whitespace().skip_while(|&word| word != "Version").nth(1);
    Some(number.unwrap_or("unknown").into())
}

fn check(status: impl Into<i64>) -> Result<()> {
    let status = status.into();
    ensure!(status == 0, "it gave the status {status}");
    Ok(())
}

/// The letter for `T` in its functions' names.
fn letter<T>() -> char {
    if size_of::<T>() == 4 { 's' } else { 'd' }
}

/// One descriptor for the whole call. Channels may be quicker to copy apart, and it gets the faster.
pub fn get_ready<T: Precise>(
    threads: usize,
    job: &mut Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    let has_threads = MKL.as_ref().is_some_and(|mkl| mkl.openmp.is_some());
    ensure!(threads == 1 || has_threads, "its threads need libgomp (Debian: libgomp1)");
    let ways = [false].into_iter().chain(job.call.channels.then_some(true));
    fastest(job, ways, move |copies, job| {
        if copies {
            return lines::get_ready(threads, job, |line| plan(line.call(), &[line.len], 1));
        }
        let descriptor = Descriptor::new(job.call, &job.shape, job.rows, threads)?;
        Ok(Transforms::runner(move |data| descriptor.run(data)))
    })
}
