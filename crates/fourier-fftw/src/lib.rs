#![cfg_attr(any(not(windows), feature = "system"), doc = include_str!("../README.md"))]
#![cfg_attr(
    all(windows, not(feature = "system")),
    doc = "On Windows, turn on the feature `system`."
)]
#![cfg(any(not(windows), feature = "system"))]

#[cfg(all(feature = "bundled", not(windows)))]
extern crate fftw_src as _;

mod ffi;
mod plan;
mod planner;
#[cfg(feature = "threads")]
mod threads;
mod transforms;
pub mod wisdom;

pub use ffi::version;
pub use fourier::{Buffers, Complex, Direction, Error, Float, Norm, RealTransform, Transform};
pub use plan::Effort;
pub use transforms::{Fft, FftNd, RealFft, RealFftNd};

fn backend_error(message: impl Into<String>) -> Error {
    Error::Backend(message.into().into())
}
