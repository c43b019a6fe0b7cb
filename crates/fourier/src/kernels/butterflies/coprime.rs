//! Butterflies whose radix is a product of two coprime ones, by Good-Thomas. Never twiddled.
//!
//! Input j·B + k·A mod R is at (j, k) of an A × B array, and output k is at (k mod A, k mod B).

use super::{Untwiddled, dit};
use crate::simd::{ComplexVector, Vector, unroll};

/// Each radix that has such a butterfly, with its two factors.
pub const PRODUCTS: [(usize, [usize; 2]); 5] =
    [(6, [2, 3]), (10, [2, 5]), (12, [4, 3]), (14, [2, 7]), (15, [3, 5])];

/// Any untwiddled butterfly, of these radices or of the others.
#[inline(always)]
pub fn untwiddled<V: Vector, const R: usize>(x: [ComplexVector<V>; R]) -> [ComplexVector<V>; R] {
    macro_rules! among {
        ($($index:literal)*) => {$(
            if const { R == PRODUCTS[$index].0 } {
                return product::<V, { PRODUCTS[$index].1[0] }, { PRODUCTS[$index].1[1] }, R>(x);
            }
        )*};
    }
    among!(0 1 2 3 4);
    dit(x, Untwiddled)
}

#[inline(always)]
fn product<V: Vector, const A: usize, const B: usize, const R: usize>(
    mut x: [ComplexVector<V>; R],
) -> [ComplexVector<V>; R] {
    let mut rows = [[x[0]; B]; A];
    unroll!(k in 0..B => {
        let mut column = [x[0]; A];
        unroll!(j in 0..A => column[j] = x[(j * B + k * A) % R]);
        column = dit(column, Untwiddled);
        unroll!(j in 0..A => rows[j][k] = column[j]);
    });
    unroll!(j in 0..A => rows[j] = dit(rows[j], Untwiddled));
    unroll!(k in 0..R => x[k] = rows[k % A][k % B]);
    x
}
