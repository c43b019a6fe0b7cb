//! The products and sums that convolutions are made of.

pub mod few_taps;
pub mod folds;
pub mod partitions;
pub mod products;
pub mod taps;
pub mod turns;
