//! Arrays that the compiler keeps as vectors.

use std::ops::Range;

use crate::{Error, Float, zeros};

/// `a·b + sum`, which is fused only where that is one instruction.
#[inline(always)]
pub fn multiply_add<T: Float, const LANES: usize, const FMA: bool>(
    a: [T; LANES],
    b: [T; LANES],
    mut sum: [T; LANES],
) -> [T; LANES] {
    for lane in 0..LANES {
        sum[lane] =
            if FMA { a[lane].mul_add(b[lane], sum[lane]) } else { a[lane] * b[lane] + sum[lane] };
    }
    sum
}

/// Rows of weights, the first of which is aligned for a vector.
#[derive(Clone, Debug)]
pub struct Table<T> {
    weights: Vec<T>,
    used: Range<usize>,
}

impl<T: Float> Table<T> {
    pub fn zeros(len: usize, lanes: usize) -> Result<Self, Error> {
        let weights: Vec<T> = zeros(len.saturating_add(lanes))?;
        let start = weights.as_ptr().addr().wrapping_neg() / size_of::<T>() % lanes;
        Ok(Self { weights, used: start..start + len })
    }

    #[inline(always)]
    pub fn all(&self) -> &[T] {
        &self.weights[self.used.clone()]
    }

    pub fn all_mut(&mut self) -> &mut [T] {
        &mut self.weights[self.used.clone()]
    }
}
