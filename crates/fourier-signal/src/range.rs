//! Keeping numbers inside the range of their type.
//!
//! A result may fit its type although a sum or a square on the way to it does not. Multiplying by a power of
//! two changes no digit, so a pipeline can move its data to the middle of the range, work there, and move
//! the result back. Ordinary data needs none of this, and pays only for a look at its size.

use fourier_simd::Isa;

use crate::{Complex, Float, nearest, widened};

/// A real or a complex number.
pub trait Parts<T>: Copy {
    /// The real and the imaginary part, or a real number twice.
    fn parts(self) -> [T; 2];
    fn map_parts(self, change: impl Fn(T) -> T) -> Self;
}

impl<T: Float> Parts<T> for T {
    #[inline(always)]
    fn parts(self) -> [T; 2] {
        [self; 2]
    }

    #[inline(always)]
    fn map_parts(self, change: impl Fn(T) -> T) -> Self {
        change(self)
    }
}

impl<T: Float> Parts<T> for Complex<T> {
    #[inline(always)]
    fn parts(self) -> [T; 2] {
        [self.re, self.im]
    }

    #[inline(always)]
    fn map_parts(self, change: impl Fn(T) -> T) -> Self {
        Self::new(change(self.re), change(self.im))
    }
}

/// The largest size of any part, or NaN if one is NaN.
pub fn peak<T: Float>(isa: Isa, numbers: &[impl Parts<T>]) -> f64 {
    isa.vectorize(
        #[inline(always)]
        || inlined_peak(numbers),
    )
}

/// The same, for code that is vectorised already.
#[inline(always)]
pub fn inlined_peak<T: Float>(numbers: &[impl Parts<T>]) -> f64 {
    // Without their signs, floats are in the order of their bits, and a maximum of integers is vectorised.
    let parts = numbers.iter().map(|number| number.parts());
    if size_of::<T>() == size_of::<f32>() {
        let bits = |x: T| (widened(x) as f32).to_bits() as i32 & i32::MAX;
        let most = parts.fold(0, |most, [a, b]| most.max(bits(a).max(bits(b))));
        f32::from_bits(most as u32).into()
    } else {
        let bits = |x: T| widened(x).to_bits() as i64 & i64::MAX;
        f64::from_bits(parts.fold(0, |most, [a, b]| most.max(bits(a).max(bits(b)))) as u64)
    }
}

/// Whether there is no NaN, and no part with a greater [`exponent`]. With AVX2 this is quicker than a [`peak`] of `f64`.
fn has_none_above<T: Float>(isa: Isa, numbers: &[impl Parts<T>], exponent: i32) -> bool {
    // Added to the bits of a number that is too large, this carries into the sign.
    let (parts, room) =
        (numbers.iter().map(|number| number.parts()), top_exponent::<T>() + 1 - exponent);
    isa.vectorize(
        #[inline(always)]
        || {
            if size_of::<T>() == size_of::<f32>() {
                let raised =
                    |x: T| (widened(x) as f32).abs().to_bits().wrapping_add((room as u32) << 23);
                parts.fold(0, |any, [a, b]| any | raised(a) | raised(b)) >> 31 == 0
            } else {
                let raised = |x: T| widened(x).abs().to_bits().wrapping_add((room as u64) << 52);
                parts.fold(0, |any, [a, b]| any | raised(a) | raised(b)) >> 63 == 0
            }
        },
    )
}

pub fn is_finite<T: Float>(isa: Isa, numbers: &[impl Parts<T>]) -> bool {
    has_none_above(isa, numbers, top_exponent::<T>())
}

/// Whether they are finite, and their peak has no [`excess`] upwards.
pub fn is_below_loud<T: Float>(isa: Isa, numbers: &[impl Parts<T>]) -> bool {
    has_none_above(isa, numbers, top_exponent::<T>() / 2)
}

/// ⌊log₂|x|⌋, or 0 if that is not finite.
#[inline]
pub fn exponent(x: f64) -> i32 {
    match (x.to_bits() >> 52) as i32 & 0x7ff {
        0x7ff => 0,
        0 if x == 0.0 => 0,
        0 => x.abs().to_bits().ilog2() as i32 - 1074,
        biased => biased - 1023,
    }
}

/// f and e, where x = f·2ᵉ and e is its [`exponent`].
pub fn split(x: f64) -> (f64, i32) {
    (Shift::by(-exponent(x)).of(x), exponent(x))
}

/// The exponent of the largest finite number.
pub fn top_exponent<T: Float>() -> i32 {
    exponent(widened(T::max_value()))
}

/// The exponent to which a frame is raised before it is transformed. It is high so that the frame's small
/// samples survive, and leaves room for a sum of n² terms.
pub fn frame_exponent<T: Float>() -> i32 {
    top_exponent::<T>() - 60
}

/// The least peak of a power spectrum at which whatever underflowed is below the transform's rounding errors.
pub fn least_power<T: Float>() -> f64 {
    widened(T::min_positive_value() / T::epsilon() / T::epsilon())
}

/// The exponent of a peak, or 0 if it is in the middle half of the range, where any transform is safe.
#[inline]
pub fn excess<T: Float>(peak: f64) -> i32 {
    if exponent(peak).abs() <= top_exponent::<T>() / 2 { 0 } else { exponent(peak) }
}

/// Gives the numbers' peak the exponent `target`. Returns e, where they were 2ᵉ times what they are now.
pub fn rescale<T: Float>(isa: Isa, numbers: &mut [impl Parts<T>], target: i32) -> i32 {
    /// Zeros have an exponent so low that they never decide the scale of a sum.
    const OF_ZEROS: i32 = -10_000;

    let peak = peak(isa, numbers);
    let removed = if peak == 0.0 { OF_ZEROS } else { exponent(peak) - target };
    Shift::by(-removed).apply(numbers);
    removed
}

/// A power of two, as three factors, so that it can take any double to any other.
#[derive(Clone, Copy)]
pub struct Shift([f64; 3]);

impl Shift {
    #[inline]
    pub fn by(exponent: i32) -> Self {
        let exponent = exponent.clamp(-3000, 3000);
        let power = |exponent: i32| f64::from_bits(((exponent + 1023) as u64) << 52);
        Self([power(exponent / 3), power(exponent / 3), power(exponent - exponent / 3 * 2)])
    }

    #[inline]
    pub fn of(self, x: f64) -> f64 {
        x * self.0[0] * self.0[1] * self.0[2]
    }

    pub fn apply<T: Float>(self, numbers: &mut [impl Parts<T>]) {
        for number in numbers {
            *number = number.map_parts(|x| nearest(self.of(widened(x))));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T: Float>(isa: Isa) {
        let loud: T = nearest(Shift::by(top_exponent::<T>() / 2 + 1).of(1.0));
        let under = loud * (T::one() - T::epsilon() / nearest(2.0));
        let sizes = [T::zero(), under, loud, T::max_value(), T::infinity(), T::nan()];
        for (rank, size) in sizes.into_iter().enumerate() {
            for (place, x) in [(0, size), (37, -size), (99, size)] {
                let mut numbers = [Complex::new(T::one(), -T::one()); 100];
                numbers[place].im = x;
                assert_eq!(is_below_loud::<T>(isa, &numbers), rank < 2);
                assert_eq!(is_finite::<T>(isa, &numbers), rank < 4);
            }
        }
    }

    #[test]
    fn each_limit_is_exact_for_either_sign() {
        for isa in Isa::best().and_narrower() {
            check::<f32>(isa);
            check::<f64>(isa);
        }
    }
}
