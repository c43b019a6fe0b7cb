//! The functions of a library that is loaded at run time.

#![allow(unsafe_code, reason = "calls C")]

use std::ffi::c_void;
use std::path::Path;

use anyhow::{Context, Result};
use libloading::Library;

/// # Safety
/// `F` must be the type of a pointer to the function.
pub unsafe fn function<F: Copy>(library: Option<&'static Library>, name: &str) -> Result<F> {
    const { assert!(size_of::<F>() == size_of::<*const c_void>()) };
    // SAFETY: the caller's type, and the library is never unloaded.
    address(library, name).map(|address| unsafe { std::mem::transmute_copy(&address) })
}

/// Not generic, since libloading's look-up is long and would be compiled for each type.
fn address(library: Option<&Library>, name: &str) -> Result<*const c_void> {
    // SAFETY: any symbol is an address.
    Ok(unsafe { *library.context("it is not installed")?.get(name)? })
}

/// Loads a library for good. It keeps to its own functions, even where the process has others of the
/// same names, as it does if it has another FFTW.
pub fn open_apart(path: &Path) -> Result<&'static Library> {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    // SAFETY: none of these libraries runs anything as it is loaded.
    let library = unsafe {
        libloading::os::unix::Library::open(Some(path), libc::RTLD_NOW | libc::RTLD_DEEPBIND)
    };
    #[cfg(not(all(target_os = "linux", target_env = "gnu")))]
    // SAFETY: as above.
    let library = unsafe { Library::new(path) };
    Ok(Box::leak(Box::new(library?.into())))
}
