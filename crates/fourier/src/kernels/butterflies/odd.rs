//! Butterflies of odd radix.
//!
//! Inputs j and R−j meet conjugate roots, so with s = x[j] + x[R−j] and d = x[j] − x[R−j],
//! y[k] and y[R−k] are (x[0] + Σ s·cos) ∓ i·Σ d·sin: a quarter of the products of the plain sum.

use super::{Twiddles, constant_root};
use crate::simd::{ComplexVector, Vector, unroll};

/// Twiddle number j − 1 is wʲ.
#[inline(always)]
pub fn dit<V: Vector, const R: usize>(
    mut x: [ComplexVector<V>; R],
    twiddles: impl Twiddles<V>,
) -> [ComplexVector<V>; R] {
    let mut y = x;
    unroll!(pair in 0..R / 2 => {
        let (low, high) = (pair + 1, R - 1 - pair);
        (x[low], x[high]) = match (twiddles.get(low - 1), twiddles.get(high - 1)) {
            (Some(w_low), Some(w_high)) => (x[low] * w_low).plus_minus(x[high], w_high),
            _ => (x[low] + x[high], x[low] - x[high]),
        };
        y[0] = y[0] + x[low];
    });
    unroll!(pair in 0..R / 2 => (y[pair + 1], y[R - 1 - pair]) = mirrored_outputs(&x, pair + 1));
    y
}

/// y[k] and y[R−k], from the sums in the low half of `folded` and the differences in the high.
#[inline(always)]
fn mirrored_outputs<V: Vector, const R: usize>(
    folded: &[ComplexVector<V>; R],
    k: usize,
) -> (ComplexVector<V>, ComplexVector<V>) {
    let token = folded[0].token();
    let root = constant_root::<V, R>(token, k);
    let mut even = folded[1].scale_add(root.re, folded[0]);
    let mut odd = folded[R - 1].scaled(root.im);
    unroll!(term in 0..(R / 2).saturating_sub(1) => {
        let j = term + 2;
        let root = constant_root::<V, R>(token, j * k);
        even = folded[j].scale_add(root.re, even);
        odd = folded[R - j].scale_add(root.im, odd);
    });
    (even - odd.times_minus_i(), even + odd.times_minus_i())
}
