//! The measures: each file has the terms of a sum, and the arithmetic that follows it.

pub mod alpha;
mod divergence;
pub mod each;
pub mod entropy;
mod excess;
pub mod f;
mod first_pass;
pub mod form;
mod in_lanes;
pub mod kl;
mod pair;
pub mod pairs;
pub mod scale;
pub mod softmax;
pub mod symmetric;
