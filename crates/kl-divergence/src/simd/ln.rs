//! The logarithm of a ratio, with one division and without forming the ratio.
//!
//! The bits of x and y give a k for which y′ = 2ᵏ·y is within a factor 3/2 of x. Then
//! ln(x/y) = k·ln 2 + 2·atanh(u/2), where u is x − y′ over their mean. The subtraction is exact, so the
//! result is good to a few roundings however close the two are, and no ratio can overflow.

use std::f64::consts::LN_2;

use super::format::Format;
use super::{Mask, Vector, power_of_two};

/// ln(x/y) = k·ln 2 + 2·atanh(u/2), reduced but not yet evaluated.
#[derive(Clone, Copy)]
pub struct Ln<V> {
    pub k: V,
    pub u: V,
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

    /// Like [`Self::of_ratio`] in fewer steps, for an x that is 1 or the weight. Where the weight is under the
    /// [`floor`](Vector::floor) it may be off by some tens, which only a sum about to underflow notices.
    #[inline(always)]
    pub fn of_ratio_quickly(x: V, y: V, weight: V) -> Self {
        if y.simd_lt(weight.min(x.least_normal())).any_true() {
            cold();
            return Self::of_any_ratio(x, y, !weight.is_zero());
        }
        Self::of_plain_ratio(x, y)
    }

    /// Right for a normal y, and an x from the floor up. Within an octave of overflow it may be NaN.
    #[inline(always)]
    pub fn of_plain_ratio(x: V, y: V) -> Self {
        let (x, octave) = (x.max(x.floor()), 1_u64 << V::FRACTION_BITS);
        let distance = x.to_bits() - y.to_bits() + x.integer(octave / 2);
        let d = x - V::from_bits(y.to_bits() + (distance & x.integer(!(octave - 1))));
        Self { k: x.octaves(distance), u: over_mean(x, d) }
    }

    #[inline(always)]
    fn of_any_ratio(x: V, y: V, wanted: V::Mask) -> Self {
        let lift = x.constant(power_of_two(V::FRACTION_BITS as i32));
        let octaves = x.constant(V::FRACTION_BITS.into());
        let (x_small, y_small) = (x.simd_lt(x.least_normal()), y.simd_lt(y.least_normal()));
        let Self { k, u } =
            Self::of_normal_ratio(x_small.select(x * lift, x), y_small.select(y * lift, y));
        let k = k + octaves.only_where(y_small) - octaves.only_where(x_small);
        Self { k: (y.is_zero() & wanted).select(x.constant(f64::INFINITY), k), u }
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
        Self { k, u: (x - y) / y.mul_add(x.constant(0.5), x * x.constant(0.5)) }
    }

    #[inline(always)]
    pub fn value(self) -> V {
        let Self { k, u } = self;
        u.mul_add((u * u).mul_add(self.series(), u.constant(1.0)), k * k.constant(LN_2))
    }

    /// The value times a weight.
    #[inline(always)]
    pub fn times(self, weight: V) -> V {
        let Self { k, u } = self;
        if V::IS_SINGLE {
            return weight * self.value();
        }
        // This leaves only one step to wait for the longer series.
        (weight * u * (u * u)).mul_add(self.series(), weight * k.mul_add(k.constant(LN_2), u))
    }

    /// 2·atanh(u/2) − u, for callers that cancel the leading term exactly.
    #[inline(always)]
    pub fn tail(self) -> V {
        self.u * (self.u * self.u) * self.series()
    }

    #[inline(always)]
    fn series(self) -> V {
        (self.u * self.u).polynomial(V::Real::LN_SERIES)
    }
}

/// The difference of x and another number, over their mean, which cannot overflow as their sum could.
#[inline(always)]
pub fn over_mean<V: Vector>(x: V, difference: V) -> V {
    difference / difference.mul_add(x.constant(-0.5), x)
}

/// x − ln(1 + x) for |x| ≤ 1/3, without cancellation.
pub fn x_minus_ln_1p(x: f64) -> f64 {
    let u = x / (1.0 + 0.5 * x);
    let series = f64::LN_SERIES.iter().fold(0.0, |sum, c| sum * (u * u) + c);
    0.5 * x * u - u * u * u * series
}

/// Marks the branch that calls it as rare.
#[cold]
pub fn cold() {}
