//! Entropy and divergences of one long distribution, or of many short ones.
//!
//! Functions take slices of `f32` or `f64` and return an `f64`, in nats. Those at the root measure
//! the numbers as given, those in [`scaled`] divide each argument by its total, and those in
//! [`logits`] take its softmax. With the default feature `half`, logits may also be `f16` or `bf16`.
//!
//! ```
//! use kl_divergence as kl;
//!
//! let given = kl::kl_divergence(&[0.5, 0.5], &[0.25, 0.75])?;
//! let counts = kl::scaled::kl_divergence(&[20.0, 20.0], &[1.0, 3.0])?;
//! let logits = kl::logits::kl_divergence(&[0.0, 0.0], &[0.0, 3_f64.ln()])?;
//! assert!((given - counts).abs() < 1e-15 && (given - logits).abs() < 1e-15);
//! # Ok::<(), kl::Error>(())
//! ```
//!
//! For many distributions, [`entropy_rows`], [`kl_divergence_columns`] and their kin are far faster than a loop.
//!
//! # Accuracy
//!
//! No epsilon is ever added. Subnormals, and ratios and totals that overflow, come out right. On
//! independent random distributions of any length, the relative error is under 1e-14 for `f64`
//! input and 1e-6 for `f32`.
//!
//! # Errors
//!
//! Every function refuses empty or unequally long slices, and a weight that is negative, NaN or
//! infinite. The [`Error`] names the argument and the first bad index.
//!
//! # Threads
//!
//! With the default feature `rayon`, long inputs use the caller's pool. Its size changes no bit of
//! any result.
//!
//! # Stack
//!
//! In an optimised build, every call fits a stack of 64 KiB.
//!
//! # GPUs
//!
//! The feature `cuda` adds the module `cuda`: K-L divergence and entropy on an NVIDIA GPU.

mod as_given;
#[cfg(feature = "cuda")]
pub mod cuda;
mod error;
mod input;
mod logit;
pub mod logits;
mod many;
mod measures;
mod reduce;
mod rows;
pub mod scaled;
mod short;
mod simd;

pub use as_given::{
    alpha_divergence, cross_entropy, entropy, entropy_columns, entropy_rows, f_divergence,
    hellinger, js_distance, js_distance_columns, js_distance_rows, js_divergence, kl_divergence,
    kl_divergence_columns, kl_divergence_rows, scale,
};
pub use error::{Argument, Error};
#[cfg(feature = "half")]
pub use half;
pub use input::Float;
pub use logit::Logit;
pub use rows::Rows;
// For tests and benchmarks; outside the compatibility promise.
#[doc(hidden)]
pub use simd::isa::Isa;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
