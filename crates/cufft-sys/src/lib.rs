#![doc = include_str!("../README.md")]
#![allow(clippy::needless_doctest_main, reason = "the README's example is a whole program")]
#![allow(unsafe_code, reason = "bindings to a C library")]

#[allow(missing_docs, nonstandard_style, clippy::all, clippy::undocumented_unsafe_blocks)]
#[rustfmt::skip]
mod bindings;

use std::sync::OnceLock;

pub use bindings::*;
pub use libloading;

/// The library's names in CUDA 13 and in CUDA 12.
const NAMES: [&str; 2] = match cfg!(windows) {
    true => ["cufft64_12.dll", "cufft64_11.dll"],
    false => ["libcufft.so.12", "libcufft.so.11"],
};

/// cuFFT from the loader's path, loaded once for the life of the process.
///
/// # Errors
/// If neither version can be loaded: the loader's complaint about the newer.
pub fn load() -> Result<&'static Cufft, &'static libloading::Error> {
    static LIBRARY: OnceLock<Result<Cufft, libloading::Error>> = OnceLock::new();
    // SAFETY: this runs only the initialisers of NVIDIA's library, which have no preconditions.
    let open = |name| unsafe { Cufft::new(name) };
    let [newer, older] = NAMES;
    LIBRARY.get_or_init(|| open(newer).or_else(|error| open(older).map_err(|_| error))).as_ref()
}
