//! The public types. Arguments are checked here, once, before any buffer is written.

pub mod check;
mod error;
mod fft;
mod float;
mod norm;
mod store;
pub mod tiers;
mod transform;

pub use check::MAX_LEN;
pub use error::Error;
pub use fft::Fft;
pub use float::{Float, nearest, widened};
pub use norm::{Norm, scale};
pub use transform::{Buffers, Direction, Transform};
