//! The public types. Arguments are checked here, once, before any buffer is written.

#[cfg(feature = "ndarray")]
mod arrays;
pub mod check;
mod error;
mod fft;
mod fft_nd;
mod float;
mod geometry;
mod helpers;
mod norm;
mod real;
mod settings;
mod store;
pub mod tiers;
mod transform;

pub use check::MAX_LEN;
pub use error::Error;
pub use fft::Fft;
pub use fft_nd::FftNd;
pub use float::{Float, nearest, widened};
pub use geometry::Geometry;
pub use helpers::*;
pub use norm::{Norm, scale};
pub use real::{RealFft, RealFftNd};
pub use transform::{Buffers, Direction, RealTransform, Transform};
