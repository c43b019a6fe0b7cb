//! Where the arguments are. A measure that takes any [`Source`] has the same rules on a GPU.

use super::block::Block;
use super::{Kernel, Total, threads};
use crate::Error;
use crate::input::Input;
use crate::simd::isa::Job;

/// A sum that is this far above the least normal number does not miss the terms that underflowed.
pub const fn least_held(is_f32: bool) -> f64 {
    if is_f32 { 1e-20 } else { 1e-270 }
}

/// How far a sum may cancel. The promises are 17 roundings of `f32` and 90 of `f64`, and a term has two or three.
pub const fn affordable_loss(is_f32: bool) -> f64 {
    if is_f32 { 5.0 } else { 24.0 }
}

/// `M` arguments, and the means to sum over them.
pub trait Source<const M: usize>: Copy {
    fn is_f32(self) -> bool;

    /// Whether a kernel can choose to work in `f32`.
    fn offers_f32(self) -> bool {
        self.is_f32()
    }

    /// The sums of the kernel's terms, or the first bad weight.
    fn sum<K: Kernel<M, N, P>, const N: usize, const P: usize>(
        self,
        kernel: &K,
    ) -> Result<[Total; N], Error>;

    /// Whether a sum made in the input's own precision is clear of its overflow and underflow.
    fn holds(self, sum: f64) -> bool {
        (least_held(self.is_f32())..1e300).contains(&sum.abs())
    }

    /// Whether `result` keeps the promised digits, when it is what is left of numbers of this
    /// `magnitude` that were rounded in the input's own precision.
    fn resolves(self, result: f64, magnitude: f64) -> bool {
        self.holds(result) && magnitude <= affordable_loss(self.is_f32()) * result.abs()
    }
}

impl<const M: usize> Source<M> for Input<'_, M> {
    fn is_f32(self) -> bool {
        matches!(self, Self::F32(_))
    }

    fn sum<K: Kernel<M, N, P>, const N: usize, const P: usize>(
        self,
        kernel: &K,
    ) -> Result<[Total; N], Error> {
        if self.len() <= threads::BLOCK {
            return Block { kernel, input: self, range: 0..self.len() }.dispatch();
        }
        let mut totals = [Total::default(); N];
        threads::map_blocks(
            self.len(),
            |range| Block { kernel, input: self, range }.dispatch(),
            |block| Total::merge_each(&mut totals, block),
        )?;
        Ok(totals)
    }
}
