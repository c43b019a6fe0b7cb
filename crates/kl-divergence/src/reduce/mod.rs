//! The blocked, compensated sum that every measure is made by.
//!
//! Terms are added lane by lane for a short run. Each run goes into a compensated `f64` sum, and
//! the sums of the blocks are merged in order. The error therefore does not grow with the length.

mod block;
mod compensated;
mod lanes;
mod maxima;
mod scale;
mod source;
mod staged;
pub mod threads;

pub use compensated::{Sum, Total};
pub use lanes::{RUN, for_each_vector, in_two_loops};
pub use maxima::maxima;
pub use scale::Scale;
pub use source::{Source, affordable_loss, least_held};
pub use staged::Staged;

use crate::Error;
use crate::simd::Vector;

/// What the values of an input are.
#[derive(PartialEq)]
pub enum Domain {
    /// Checked as they are summed.
    Weights,
    /// Already checked, by [`maxima`].
    Logits,
}

impl Domain {
    /// The value of an outcome that cannot happen, which fills the last vector.
    const fn impossible(self) -> f64 {
        match self {
            Self::Weights => 0.0,
            Self::Logits => f64::NEG_INFINITY,
        }
    }
}

/// The precision in which the terms of `f32` input are made.
#[derive(PartialEq)]
pub enum Work {
    /// `f32`, which is twice as fast.
    Native,
    Double,
    /// As [`Kernel::is_native`] says. A GPU always takes `f64`.
    Chosen,
}

impl Work {
    pub const fn native_if(is_native: bool) -> Self {
        if is_native { Self::Native } else { Self::Double }
    }
}

/// Makes the terms of `N` sums from the values of `M` slices, by way of `P` prepared values.
///
/// The two steps are run [`in_two_loops`]. Both must be `#[inline(always)]`, and an impossible outcome must give
/// terms of 0.
pub trait Kernel<const M: usize, const N: usize, const P: usize = M>: Sync + Sized {
    const WORK: Work = Work::Double;
    /// Whether the size of its rounding errors is wanted, as [`Total::squares`].
    const MAY_CANCEL: bool = false;
    /// Whether to compensate for each addition, and not only for each run.
    const EXACT: bool = false;
    const DOMAIN: Domain = Domain::Weights;
    /// The CUDA type that makes the same terms on a GPU, if there is one.
    #[cfg_attr(not(feature = "cuda"), expect(dead_code))]
    const TWIN: Option<&str> = None;

    fn is_native(&self) -> bool {
        Self::WORK == Work::Native
    }

    /// By default, the values themselves.
    #[inline(always)]
    fn prepare<V: Vector>(&self, values: [V; M]) -> [V; P] {
        let mut prepared = [values[0]; P];
        prepared.copy_from_slice(&values);
        prepared
    }

    fn terms<V: Vector>(&self, prepared: [V; P]) -> [V; N];

    /// The scale of each argument, for the twin.
    #[cfg_attr(not(feature = "cuda"), expect(dead_code))]
    fn scales(&self) -> [Scale; 2] {
        [Scale::ONE; 2]
    }

    fn compensated_sums(&self, input: impl Source<M>) -> Result<[Sum; N], Error> {
        Ok(input.sum(self)?.map(|total| total.sum))
    }

    fn sums(&self, input: impl Source<M>) -> Result<[f64; N], Error> {
        Ok(self.compensated_sums(input)?.map(Sum::value))
    }
}
