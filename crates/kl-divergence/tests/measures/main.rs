//! The crate's promises, checked through its public functions.

mod accuracy;
mod comparison;
// CUDA has no 32-bit hosts.
#[cfg(target_pointer_width = "64")]
mod cuda;
mod errors;
mod extremes;
mod gradient;
mod logits;
mod many;
mod pairs;
mod properties;
mod reference;
mod report;
mod short_logits;
mod stack;
mod support;
