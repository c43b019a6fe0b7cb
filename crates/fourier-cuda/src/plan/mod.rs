//! Step 1, choose: from a length to the kernels that transform it. Integers only.
//!
//! A row is cut into as few passes of Stockham's algorithm as shared memory allows, usually one. A
//! pass whose radix is awkward is wrapped in a correlation, which is itself one pass or several.

mod block;
mod choose;
mod factors;
mod padding;
mod step;

use std::fmt;

pub use block::{Block, Method, Stage};
use cuda_jit::Limits;
use fourier::internal::{Algorithm, Tier, check};
use fourier::{Complex, Error, Float};
pub use padding::Layout;
pub use step::{Memory, Pass, Place, Port, Step, Wrap};

/// The kernels that a transform runs, in order. Its text may change.
#[derive(Clone, Debug)]
pub struct Plan {
    pub(crate) len: usize,
    pub(crate) target: Target,
    /// Run once in each call, to make the filter of a tier that keeps no tables.
    pub(crate) preparation: Vec<Step>,
    pub(crate) steps: Vec<Step>,
}

/// What every kernel of a plan is made for.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    pub limits: Limits,
    /// The size of a complex number.
    pub point_bytes: usize,
    pub tabulated: bool,
}

impl Plan {
    pub(crate) fn all_steps(&self) -> impl Iterator<Item = &Step> {
        self.preparation.iter().chain(&self.steps)
    }

    #[doc(hidden)]
    pub fn new<T: Float>(
        tier: Tier,
        algorithm: Algorithm,
        len: usize,
        limits: Limits,
    ) -> Result<Self, Error> {
        check::length(len)?;
        algorithm.check_supports(len)?;
        let point_bytes = size_of::<Complex<T>>();
        let target = Target { limits, point_bytes, tabulated: tier != Tier::Adhoc };
        Ok(choose::Planner::new(target, tier, algorithm).plan(len))
    }
}

impl fmt::Display for Plan {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let steps: Vec<_> = self.all_steps().map(Step::to_string).collect();
        f.write_str(&steps.join("\n"))
    }
}
