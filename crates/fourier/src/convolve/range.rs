//! Keeps a transform's sums within the range of the type, by powers of two, which round nothing.
//!
//! A bin is the sum of a whole block, and so a product of two overflows long before any output does.

use alloc::vec::Vec;

use num_traits::{Float as _, one, zero};

use super::Sample;
use crate::base::{nearest, try_collect};
use crate::{Error, Float};

/// Two operands of this size cannot overflow `f32` in a transform of any length that we allow.
const SAFE: f64 = 65536.0;

/// The absolute value of each real number in `samples`.
#[inline(always)]
pub fn sizes<S: Sample>(samples: &[S]) -> impl Iterator<Item = S::FourierPart> {
    (S::FOURIER_PARTS.of)(samples).iter().map(|part| part.abs())
}

/// Whether nothing is NaN or larger than `limit`. It never stops early, so that it is vectorised.
#[inline(always)]
pub fn is_within<S: Sample>(samples: &[S], limit: S::FourierPart) -> bool {
    sizes(samples).fold(true, |within, size| within & (size <= limit))
}

#[inline(always)]
pub fn is_finite<S: Sample>(samples: &[S]) -> bool {
    is_within(samples, S::FourierPart::max_value())
}

pub fn scale<S: Sample>(samples: &mut [S], factor: S::FourierPart) {
    (S::FOURIER_PARTS.of_mut)(samples).iter_mut().for_each(|part| *part *= factor);
}

/// The least power of two that an operand's finite numbers can be divided by to be safe.
pub fn excess<S: Sample>(operand: &[S]) -> S::FourierPart {
    if is_within(operand, nearest(SAFE)) { one() } else { excess_of(sizes(operand)) }
}

/// Likewise, given the absolute values.
pub fn excess_of<T: Float>(sizes: impl Iterator<Item = T>) -> T {
    let largest = sizes.filter(|size| size.is_finite()).fold(zero(), T::max);
    power_of_two_above(largest / nearest(SAFE))
}

fn power_of_two_above<T: Float>(size: T) -> T {
    let mut power: T = one();
    while power < size {
        power += power;
    }
    power
}

pub fn divided<S: Sample>(operand: &[S], excess: S::FourierPart) -> Result<Vec<S>, Error> {
    let mut copy = try_collect(operand.iter().copied())?;
    scale(&mut copy, excess.recip());
    Ok(copy)
}
