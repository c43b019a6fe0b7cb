//! The excess of p over q, p·ln(p/q) − p + q, which is never negative. Divergences are sums of such terms.
//!
//! Let q′ = 2ᵏ·q, with k the whole octaves from q to p, rounded towards 0. With d = p − q′ and u = d/(p − d/2),
//! ln(p/q′) = 2·atanh(u/2) = u + u³·P(u²), and the excess is
//!
//! u·(d/2 + p·u²·P(u²)) + (p·k·ln 2 + q − q′).
//!
//! Neither part is negative, and neither cancels more than a few bits. So the input's own precision is enough,
//! however close p and q are.

use std::f64::consts::LN_2;

use crate::simd::format::Format;
use crate::simd::{Mask, Vector, over_mean};

/// The excess, reduced but not yet evaluated: p, d, u, and the part that has k.
pub type Reduced<V> = [V; 4];

/// `difference` is p − q, from before they were rounded. Unless p is 0 or negligible, q must not be under the [floor](Vector::floor).
#[inline(always)]
pub fn reduce<V: Vector>(p: V, q: V, difference: V) -> Reduced<V> {
    let (x, y, octave) = (p.max(p.floor()), q.max(p.floor()), 1_u64 << V::FRACTION_BITS);
    let towards_zero = V::from_bits(p.integer(octave - 1)).only_where(x.simd_lt(y)).to_bits();
    let octaves = (x.to_bits() - y.to_bits() + towards_zero) & p.integer(!(octave - 1));
    let moved = V::from_bits(y.to_bits() + octaves);
    let d = moved.simd_eq(y).select(difference, x - moved);
    let k = p.octaves(octaves);
    [p, d, over_mean(x, d), p.mul_add(k * p.constant(LN_2), y - moved)]
}

/// The same for a p that is from q to twice that, which needs no octaves.
#[inline(always)]
pub fn reduce_near<V: Vector>(p: V, difference: V) -> Reduced<V> {
    [p, difference, over_mean(p.max(p.floor()), difference), p.constant(-0.0)]
}

#[inline(always)]
pub fn value<V: Vector>([p, d, u, of_octaves]: Reduced<V>) -> V {
    let series = (u * u).polynomial(V::Real::EXCESS_SERIES);
    u.mul_add((p * (u * u)).mul_add(series, d * d.constant(0.5)), of_octaves)
}
