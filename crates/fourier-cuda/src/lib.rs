//! Batched complex FFTs of any length on NVIDIA GPUs, with the interface of [`fourier`].
//!
//! ```no_run
//! use fourier_cuda::{Complex, Fft};
//!
//! let fft = Fft::<f32>::new(1000)?;
//! let mut rows = vec![Complex::ONE; 64 * 1000];
//! fft.forward(&mut rows)?; // copies both ways; `forward_device` does not
//! assert_eq!(rows[0].re, 1000.0);
//! # Ok::<(), fourier_cuda::Error>(())
//! ```
//!
//! [`Fft`] compiles kernels for its length with NVRTC. [`adhoc`], [`preprocessed`] and [`planned`]
//! let you name the algorithm, and [`cufft::Fft`] is NVIDIA's library behind the same calls.
//!
//! **The kernels have been compiled and emulated, but not yet run on hardware.**
//!
//! The crate builds with no CUDA installed. Where the driver, a device, NVRTC or cuFFT is missing,
//! making a transform gives an [`Error`] with the remedy. Nothing falls back to the CPU.
//!
//! # Promises
//!
//! Our kernels keep [`fourier`'s error bounds](fourier#promises), and rows never affect one another.
//! Bad arguments give an [`Error`] before any buffer is written.
//!
//! # Features
//!
//! `dynamic-loading` and `cuda-13000` (default) are cudarc's. Turn them off if your program has
//! chosen others, but keep `dynamic-loading` if cudarc loads its libraries at run time: without it,
//! a missing library is cudarc's panic and not our [`Error`].

#[allow(unsafe_code, reason = "launches kernels and calls cuFFT")]
mod api;
mod plan;
mod program;

pub use api::tiers::{adhoc, planned, preprocessed};
pub use api::{Fft, cufft};
pub use cuda_jit::{self, cudarc};
pub use fourier::{Buffers, Complex, Direction, Error, Float, MAX_LEN, Norm, Transform};
pub use plan::Plan;

/// For the tests. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::api::{as_bytes, as_bytes_mut};
    pub use crate::program::source::scale as scale_kernel;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
