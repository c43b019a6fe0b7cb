//! Keeps a transform's sums within the range of the type, by powers of two, which round nothing.
//!
//! A bin is the sum of a whole block, and so a product of two overflows long before any output does.

use num_traits::{Float as _, one, zero};

use super::Sample;
use crate::Float;
use crate::base::{nearest, widened};
use crate::simd::VectorSet;

/// A signal of this size cannot overflow `f32` in a transform of any length that we allow, with a usual kernel.
const SAFE: f64 = 65536.0;
/// The peak of a usual kernel is within this factor of 1.
const USUAL: f64 = (1_u64 << 40) as f64;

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

/// The largest absolute value, or NaN if there is one.
pub fn peak<T: Float>(isa: VectorSet, reals: &[T]) -> T {
    // Without their signs, floats are in the order of their bits, and a maximum of integers is vectorised.
    isa.vectorize(
        #[inline(always)]
        || {
            nearest(match size_of::<T>() {
                4 => f32::from_bits(
                    bytemuck::cast_slice::<T, u32>(reals)
                        .iter()
                        .fold(0, |most, x| most.max(x << 1))
                        >> 1,
                )
                .into(),
                _ => f64::from_bits(
                    reals.iter().fold(0, |most, &x| most.max(widened(x).to_bits() << 1)) >> 1,
                ),
            })
        },
    )
}

/// The power of two that a kernel with this finite peak is divided by, so that its bins neither overflow nor underflow.
pub fn kernel_excess<T: Float>(peak: T) -> T {
    match widened(peak) {
        large @ USUAL.. => power_of_two_above(nearest(large / USUAL)),
        small if small > 0.0 && small < USUAL.recip() => power_of_two_above::<T>(
            nearest::<T>(small * USUAL).recip().min(T::max_value() / nearest(4.0)),
        )
        .recip(),
        _ => one(),
    }
}

/// The least power of two that a signal with these absolute values can be divided by to be safe.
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
