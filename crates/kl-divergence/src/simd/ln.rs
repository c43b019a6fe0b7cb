//! The logarithm of a ratio, with one division and without forming the ratio.
//!
//! The bits of x and y give a k for which y′ = 2ᵏ·y is within a factor 3/2 of x. Then
//! ln(x/y) = k·ln 2 + 2·atanh s, with s = (x − y′)/(x + y′). The subtraction is exact, so the
//! result is good to a few roundings however close the two are, and no ratio can overflow.

use std::f64::consts::LN_2;

use super::format::Format;
use super::{Mask, Vector, power_of_two};

/// ln(x/y) = k·ln 2 + 2·atanh s, reduced but not yet evaluated.
#[derive(Clone, Copy)]
pub struct Ln<V> {
    pub k: V,
    pub s: V,
}

impl<V: Vector> Ln<V> {
    /// ln(x/y) for finite x > 0 and y ≥ 0, in the lanes where `weight` is not zero. In the others
    /// it is some finite number, whatever x and y are, so that the weight can multiply it.
    #[inline(always)]
    pub fn of_ratio(x: V, y: V, weight: V) -> Self {
        let wanted = !weight.is_zero();
        if (x.min(y).simd_lt(x.least_normal()) & wanted).any_true() {
            cold();
            return Self::of_any_ratio(x, y, wanted);
        }
        Self::of_normal_ratio(x, y)
    }

    /// Like [`Self::of_ratio`] with a cheaper test, for an x that is 1 or the weight. Where the
    /// weight is subnormal it may be off by some tens, which only a sum about to underflow notices.
    #[inline(always)]
    pub fn of_ratio_quickly(x: V, y: V, weight: V) -> Self {
        if y.simd_lt(weight.min(x.least_normal())).any_true() {
            cold();
            return Self::of_any_ratio(x, y, !weight.is_zero());
        }
        Self::of_normal_ratio(x, y)
    }

    #[inline(always)]
    fn of_any_ratio(x: V, y: V, wanted: V::Mask) -> Self {
        let lift = x.constant(power_of_two(V::FRACTION_BITS as i32));
        let octaves = x.constant(V::FRACTION_BITS.into());
        let (x_small, y_small) = (x.simd_lt(x.least_normal()), y.simd_lt(y.least_normal()));
        let Self { k, s } =
            Self::of_normal_ratio(x_small.select(x * lift, x), y_small.select(y * lift, y));
        let k = k + octaves.only_where(y_small) - octaves.only_where(x_small);
        Self { k: (y.is_zero() & wanted).select(x.constant(f64::INFINITY), k), s }
    }

    /// Right for positive normal numbers, and finite for all others.
    #[inline(always)]
    pub fn of_normal_ratio(x: V, y: V) -> Self {
        let octave = 1_u64 << V::FRACTION_BITS;
        let (fraction, one) = (x.integer(octave - 1), V::BIAS as u64 * octave);

        // The difference of the bits is roughly log₂(x/y), in fixed point. Half an octave makes the
        // shift round it.
        let distance = x.to_bits() - y.to_bits() + x.integer(octave / 2);
        let k = x.octaves(distance);

        // Both move next to 1, where their sum and difference are normal numbers.
        let x_bits = (x.to_bits() & fraction) | x.integer(one);
        let y_bits = x_bits + x.integer(octave / 2) - (distance & fraction);
        let (x, y) = (V::from_bits(x_bits), V::from_bits(y_bits));
        Self { k, s: (x - y) / (x + y) }
    }

    #[inline(always)]
    pub fn value(self) -> V {
        let Self { k, s } = self;
        let over_s = (s * s).mul_add((s * s).polynomial(V::Real::ATANH_SERIES), s.constant(2.0));
        s.mul_add(over_s, k * k.constant(LN_2))
    }

    /// 2·atanh s − 2s, for callers that cancel the leading term exactly.
    #[inline(always)]
    pub fn tail(self) -> V {
        let square = self.s * self.s;
        self.s * square * square.polynomial(V::Real::ATANH_SERIES)
    }
}

/// x − ln(1 + x) for |x| ≤ 1/3, without cancellation.
pub fn x_minus_ln_1p(x: f64) -> f64 {
    let s = x / (2.0 + x);
    let series = f64::ATANH_SERIES.iter().fold(0.0, |sum, c| sum * (s * s) + c);
    x * s - s * s * s * series
}

/// Marks the branch that calls it as rare.
#[cold]
pub fn cold() {}
