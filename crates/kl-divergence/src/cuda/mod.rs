//! K-L divergence and entropy on an NVIDIA GPU.
//!
//! ```no_run
//! let gpu = kl_divergence::cuda::Gpu::new()?;
//! let copied = gpu.kl_divergence(&[1.0_f32, 0.0], &[0.5, 0.5])?;
//!
//! let p = gpu.stream().clone_htod(&[1.0_f32, 0.0])?;
//! let q = gpu.stream().clone_htod(&[0.5_f32, 0.5])?;
//! assert_eq!(gpu.kl_divergence_device(&p, &q)?, copied);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! The rules for zeros, bad input and [accuracy](crate#accuracy) are the CPU's. The order of the
//! additions depends only on the length, so a call gives the same bits every time.
//!
//! **The kernels have been compiled and emulated, but not yet run on hardware.**

#[allow(unsafe_code, reason = "launches kernels")]
mod gpu;
mod reduction;
mod resident;

pub use cuda_jit::{self, cudarc};
pub use gpu::Gpu;

/// For the tests. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use super::reduction::Reduction;
    pub use super::resident::{Resident, Run};
    pub use crate::measures::form::Form;
}
