//! The exponentials of ordinary logits, which need no test in any lane.

use std::f64::consts::LN_2;

use super::lift;
use crate::simd::{Exp, Temperature, Vector};

/// In units of the temperature. Its exponential and the reciprocal of that are normal in `f32`.
pub const SPAN: f64 = 85.0;
/// Likewise. Up to here, the rounding of a difference is too small to move it out of its octave.
pub const LARGEST: f64 = 32768.0;

/// Makes numbers in proportion to exp(x/T), with no rounding in their exponents.
///
/// Subtracting the maximum would round, unless that is far from 0. Whole octaves of it come off the power.
#[derive(Clone, Copy)]
pub struct Weights<V> {
    pub shift: V,
    pub lift: V,
}

impl<V: Vector> Weights<V> {
    /// From here on, a logit that has any weight is within a factor of 2 of the maximum.
    const FAR: f64 = if V::IS_SINGLE { 200.0 } else { 1500.0 };

    #[inline(always)]
    pub fn new(maximum: V, temperature: Temperature) -> Self {
        let shift = maximum
            .only_where(maximum.constant(Self::FAR * temperature.value).simd_lt(maximum.abs()));
        Self {
            shift,
            lift: shift.constant(lift::<V>().into()) - temperature.octaves(maximum - shift),
        }
    }

    #[inline(always)]
    pub fn reduce(self, logits: V, temperature: Temperature) -> Exp<V> {
        temperature.reduce(logits - self.shift, None, self.lift).0
    }

    #[inline(always)]
    pub fn of(self, logits: V, temperature: Temperature) -> V {
        self.reduce(logits, temperature).value()
    }
}

/// b − a − centre, and what rounding took from that.
#[inline(always)]
pub fn centred<V: Vector>(a: V, b: V, centre: V) -> (V, V) {
    let (difference, lost) = two_difference(b, a);
    let (centred, also_lost) = two_difference(difference, centre);
    (centred, lost + also_lost)
}

/// As [`two_sum`](crate::simd::two_sum) of a and −b, with no instruction for the sign.
#[inline(always)]
fn two_difference<V: Vector>(a: V, b: V) -> (V, V) {
    let difference = a - b;
    let b_kept = a - difference;
    (difference, (a - (difference + b_kept)) + (b_kept - b))
}

/// eᵗ for t = (centred + lost)/T, reduced but not yet evaluated.
#[derive(Clone, Copy)]
pub struct Odds<V> {
    pub exp: Exp<V>,
    /// eᵗ − 1 − t, but for the tail of the series. For small t it is exactly 0.
    pub linear: V,
}

impl<V: Vector> Odds<V> {
    #[inline(always)]
    pub fn new(centred: V, lost: V, temperature: Temperature) -> Self {
        let (exp, k) = temperature.reduce(centred, Some(lost), lost.constant(0.0));
        // t is k·ln 2 + r.
        let less_one = exp.power - k.constant(1.0);
        Self { exp, linear: less_one.mul_add(exp.r, k.mul_add(k.constant(-LN_2), less_one)) }
    }

    /// eᵗ − 1 − t.
    #[inline(always)]
    pub fn excess(self) -> V {
        self.exp.power.mul_add(self.exp.tail(), self.linear)
    }
}
