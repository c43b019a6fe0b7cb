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

/// What it takes to reduce exp(x/T) with no rounding of x/T.
#[derive(Clone, Copy)]
pub struct Temperature {
    pub value: f64,
    pub reciprocal: f64,
    /// T·ln 2, as its first 15 bits and the rest.
    octave: [f64; 2],
}

impl Temperature {
    pub const ONE: Self = Self { value: 1.0, reciprocal: 1.0, octave: [LN_2_HIGH, LN_2_LOW] };

    pub fn new(value: f64) -> Self {
        if value == 1.0 {
            return Self::ONE;
        }
        let high = f64::from_bits((LN_2_HIGH * value).to_bits() & !0 << (53 - 15));
        Self {
            value,
            reciprocal: value.recip(),
            octave: [high, LN_2_HIGH.mul_add(value, -high) + LN_2_LOW * value],
        }
    }

    /// The integer nearest x/(T·ln 2).
    #[inline(always)]
    pub fn octaves<V: Vector>(self, x: V) -> V {
        let rounder = x.constant(1.5 * power_of_two(V::FRACTION_BITS as i32));
        x.mul_add(x.constant(LOG2_E * self.reciprocal), rounder) - rounder
    }

    /// 2^lift·exp((x + x_low)/T), which must be a normal number, and its k. In `f32`, x/T must be within ±350.
    #[inline(always)]
    pub fn reduce<V: Vector>(self, x: V, x_low: Option<V>, lift: V) -> (Exp<V>, V) {
        // Adding this rounds to an integer, and leaves the biased exponent in the lowest bits.
        let rounder =
            x.constant(1.5 * power_of_two(V::FRACTION_BITS as i32) + f64::from(V::BIAS)) + lift;
        let rounded = x.mul_add(x.constant(LOG2_E * self.reciprocal), rounder);
        let (k, low) = (rounded - rounder, x.constant(-self.octave[1]));
        let exact = k.mul_add(x.constant(-self.octave[0]), x);
        let r = match x_low {
            Some(x_low) => exact + k.mul_add(low, x_low),
            None => k.mul_add(low, exact),
        };
        let power = V::from_bits(rounded.to_bits() << V::FRACTION_BITS);
        (Exp { power, r: r * x.constant(self.reciprocal) }, k)
    }
}

/// eˣ − 1 − x, without cancellation.
pub fn exp_m1_minus_x(x: f64) -> f64 {
    match x.abs() < 0.5 * LN_2 {
        true => x * x * f64::EXP_SERIES.iter().fold(0.0, |sum, c| sum * x + c),
        false => x.exp_m1() - x,
    }
}

impl<V: Vector> Exp<V> {
    /// 2^lift·exp(x + x_low), which must not overflow, where `x_low` is a rounding error of x.
    /// It is 0 where it would be subnormal, and where x is −∞ or NaN.
    #[inline(always)]
    pub fn new(x: V, x_low: V, lift: i32) -> Self {
        let in_range = x.constant(f64::from(1 - V::BIAS - lift) * LN_2).simd_lt(x);
        let (Self { power, r }, _) =
            Temperature::ONE.reduce(x, Some(x_low), x.constant(lift.into()));
        Self { power: power.only_where(in_range), r: r.only_where(in_range) }
    }

    #[inline(always)]
    pub fn value(self) -> V {
        self.power.mul_add(self.r + self.tail(), self.power)
    }

    /// eʳ − 1 − r, for callers that cancel the leading terms exactly.
    #[inline(always)]
    pub fn tail(self) -> V {
        self.r * self.r * self.r.polynomial(V::Real::EXP_SERIES)
    }
}
