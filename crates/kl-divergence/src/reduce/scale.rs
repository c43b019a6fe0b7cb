//! The factors that weights are multiplied by as they are read: one over their total, and a power
//! of two that keeps sums clear of overflow and underflow.

use std::f64::consts::LN_2;

use super::Sum;
use crate::simd::{Vector, power_of_two, two_sum};

/// The factor 2^exponent/total. The two are kept apart, since their product may not be a double.
#[derive(Clone, Copy)]
pub struct Scale {
    pub exponent: i32,
    pub total: Sum,
    pub reciprocal: f64,
}

impl Scale {
    pub const ONE: Self = Self::shift(0);

    pub const fn shift(exponent: i32) -> Self {
        Self { exponent, total: Sum { high: 1.0, low: 0.0 }, reciprocal: 1.0 }
    }

    /// The scale of weights that sum to `total` once multiplied by 2^exponent.
    pub fn new(exponent: i32, total: Sum) -> Self {
        let (high, low) = two_sum(total.high, total.low);
        Self { exponent, total: Sum { high, low }, reciprocal: 1.0 / high }
    }

    /// The same, for weights that are to sum to `total` and not to 1.
    pub fn to(self, total: f64) -> Self {
        Self { reciprocal: self.reciprocal * total, ..self }
    }

    /// The scaled weights, and what rounding took from them.
    #[inline(always)]
    pub fn apply<V: Vector>(self, weights: V) -> (V, V) {
        // Only sums in `f64` are ever shifted.
        let shifted = if V::IS_SINGLE {
            weights
        } else {
            weights * weights.constant(power_of_two(self.exponent))
        };
        let reciprocal = weights.constant(self.reciprocal);
        let scaled = shifted * reciprocal;
        (scaled, shifted.product_error(reciprocal, scaled))
    }

    /// The logarithm of this factor over `other`.
    pub fn ln_over(self, other: Self) -> f64 {
        f64::from(self.exponent - other.exponent) * LN_2
            + (other.total.high.ln() - self.total.high.ln())
    }
}
