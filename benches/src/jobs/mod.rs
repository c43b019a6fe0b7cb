//! Step 2: the work of one case. A job owns the buffers, the right answer and the floor.

mod transforms;

pub use transforms::{Precise, Transforms};

/// How far a result is from the right one, in units of rounding.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    pub error: f64,
    pub acceptable: bool,
}

pub trait Job {
    /// Spoils the output, so that a contender cannot pass on what the last one left.
    fn reset(&mut self);

    /// Judges the output of the last run.
    fn check(&self) -> Accuracy;

    /// Moves the same bytes and computes nothing.
    fn floor(&mut self);
}
