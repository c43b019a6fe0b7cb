//! The exponential: eˣ = 2ᵏ·eʳ, with k the integer nearest x/ln 2 and a polynomial for eʳ.

use std::f64::consts::{LN_2, LOG2_E};

use super::format::Format;
use super::{Vector, power_of_two};

/// The first 15 bits of ln 2, whose product with any k is exact in either precision.
const LN_2_HIGH: f64 = 0.693145751953125;
const LN_2_LOW: f64 = 1.4286068203094173e-6;

/// power·eʳ, reduced but not yet evaluated.
#[derive(Clone, Copy)]
pub struct Exp<V> {
    pub power: V,
    pub r: V,
}

impl<V: Vector> Exp<V> {
    /// 2^lift·exp(x + x_low), which must not overflow, where `x_low` is a rounding error of x.
    /// It is 0 where it would be subnormal, and where x is −∞ or NaN.
    #[inline(always)]
    pub fn new(x: V, x_low: V, lift: i32) -> Self {
        let bias = f64::from(V::BIAS + lift);
        let in_range = x.constant((1.0 - bias) * LN_2).simd_lt(x);

        // Adding this rounds to an integer, and leaves the biased exponent in the lowest bits.
        let rounder = x.constant(1.5 * power_of_two(V::FRACTION_BITS as i32) + bias);
        let rounded = x.mul_add(x.constant(LOG2_E), rounder);
        let power = V::from_bits(rounded.to_bits() << V::FRACTION_BITS);
        let k = rounded - rounder;
        let r = k.mul_add(x.constant(-LN_2_HIGH), x) + k.mul_add(x.constant(-LN_2_LOW), x_low);
        Self { power: power.only_where(in_range), r: r.only_where(in_range) }
    }

    #[inline(always)]
    pub fn value(self) -> V {
        self.power.mul_add(self.r + self.tail(), self.power)
    }

    /// eʳ − 1 − r, for callers that cancel the leading terms exactly.
    #[inline(always)]
    pub fn tail(self) -> V {
        self.r * self.r * self.r.polynomial(V::Element::EXP_SERIES)
    }
}
