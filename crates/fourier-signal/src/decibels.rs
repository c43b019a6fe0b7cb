//! Power in decibels.

use std::f64::consts::{FRAC_1_SQRT_2, LOG10_2, LOG10_E};

use fourier_simd::Isa;

use crate::lanes::multiply_add;
use crate::{Float, nearest, widened};

/// The least power that counts.
const FLOOR: f64 = 1e-10;

/// Replaces each power with 10·log₁₀ of it, and of 10⁻¹⁰ if it is less. That is librosa's `power_to_db`
/// with `top_db=None`.
///
/// ```
/// let mut power = [1.0_f32, 100.0, 0.0];
/// fourier_signal::to_decibels(&mut power);
/// assert_eq!(power.map(f32::round), [0.0, 20.0, -100.0]);
/// ```
pub fn to_decibels<T: Float>(power: &mut [T]) {
    on(Isa::best(), power);
}

pub fn on<T: Float>(isa: Isa, power: &mut [T]) {
    if isa.has_fma() { with::<T, true>(isa, power) } else { with::<T, false>(isa, power) }
}

fn with<T: Float, const FMA: bool>(isa: Isa, power: &mut [T]) {
    let floor = nearest(FLOOR);
    isa.vectorize(
        #[inline(always)]
        || {
            for x in power {
                let floored = if *x < floor { floor } else { *x };
                *x = if floored.is_finite() { of_normal::<T, FMA>(floored) } else { floored };
            }
        },
    );
}

/// Those of `power`·2^`doublings`, which need not fit a double.
pub fn of_scaled(power: f64, doublings: f64) -> f64 {
    let bels = power.log10() + doublings * LOG10_2;
    10.0 * bels.clamp(FLOOR.log10(), f64::INFINITY)
}

/// Of a positive normal number, with no branch or table, so that a loop over it is vectorised.
#[inline(always)]
fn of_normal<T: Float, const FMA: bool>(x: T) -> T {
    let (exponent, fraction) = parted(x);
    let multiply_add = |a, b, sum| multiply_add::<T, 1, FMA>([a], [b], [sum])[0];
    // ln f = 2·(s + s³/3 + s⁵/5 + …), and s is at most 0.172.
    let s = (fraction - T::one()) / (fraction + T::one());
    let last = if size_of::<T>() == size_of::<f32>() { 4 } else { 10 };
    let weight = |k: i32| nearest(20.0 * LOG10_E / f64::from(2 * k + 1));
    let series = (0..last).rfold(weight(last), |sum, k| multiply_add(sum, s * s, weight(k)));
    multiply_add(exponent, nearest(10.0 * LOG10_2), s * series)
}

/// e and f, where x = 2ᵉ·f and f is from √½ to √2.
#[inline(always)]
fn parted<T: Float>(x: T) -> (T, T) {
    if size_of::<T>() == size_of::<f32>() {
        let bits = (widened(x) as f32).to_bits() as i32;
        let exponent = bits.wrapping_sub((FRAC_1_SQRT_2 as f32).to_bits() as i32) >> 23;
        let fraction = f32::from_bits(bits.wrapping_sub(exponent << 23) as u32);
        return (nearest(f64::from(exponent as f32)), nearest(fraction.into()));
    }
    let bits = widened(x).to_bits() as i64;
    let exponent = bits.wrapping_sub(FRAC_1_SQRT_2.to_bits() as i64) >> 52;
    (
        nearest(f64::from(exponent as i32)),
        nearest(f64::from_bits(bits.wrapping_sub(exponent << 52) as u64)),
    )
}
