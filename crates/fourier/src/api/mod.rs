//! The public types. Each checks its arguments before any buffer is written, and states a problem.

#[cfg(feature = "ndarray")]
mod arrays;
mod channels;
mod dct;
mod fft;
mod fft_nd;
mod float;
mod helpers;
mod mdct;
mod methods;
mod mirror;
mod norm;
mod real;
mod scratch;
mod strided;
pub mod tiers;
mod transform;
mod transformer;
mod variants;

pub use channels::Channels;
pub use dct::{Dct, DctNd};
pub use fft::Fft;
pub use fft_nd::FftNd;
pub use float::{Float, Internals};
pub use helpers::*;
pub use mdct::Mdct;
pub use mirror::complete_spectrum;
pub use norm::{Norm, scale};
pub use real::{RealFft, RealFftNd};
pub use scratch::Scratch;
#[cfg(feature = "std")]
pub use strided::trials::Candidate;
pub use strided::{Parts, Request, Sign, StridedFft};
pub use transform::{RealTransform, Transform};
