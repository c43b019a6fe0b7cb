//! Short rows times their matrices, with half the products of `dense`.
//!
//! Element j has a mirror image j′, which is n − j or n − 1 − j, and their weights differ only in sign.
//!
//! | Symmetry | A term puts in each two lanes | Each two sums are |
//! |---|---|---|
//! | Of the inputs | x[j] + x[j′] and x[j] − x[j′] | An even output and an odd one |
//! | Of the outputs | An even input and an odd one | e and o, where y[k] and y[k′] are e ± o |
//! | Of both | x[j] + x[j′], and for a second set of sums x[j] − x[j′] | Σ s·cos or Σ d·sin, as in an odd butterfly |
//!
//! The first term, and a last that is its own mirror image, are taken alone.

use num_traits::{one, zero};

use super::matrix::{Matrix, most_dense_vectors};
use crate::base::Symmetry;
use crate::kernels::Ends;
use crate::kernels::butterflies::with_radix;
use crate::kernels::rows::{Context, RowFn};
use crate::simd::{Vector, inlined, keep_branch, unroll};

const MOST_VECTORS: usize = 10;

const INPUTS: u8 = Symmetry::Inputs as u8;
const OUTPUTS: u8 = Symmetry::Outputs as u8;
const BOTH: u8 = Symmetry::Both as u8;

pub fn kernel<V: Vector, const L: usize>(
    token: V::Token,
    symmetry: Symmetry,
    vectors: usize,
) -> RowFn<V::Real> {
    macro_rules! of {
        ($token:ident, $symmetry:ident) => {
            with_radix!($token, N = vectors, in [1, 2, 3, 4, 5, 6, 7, 8, 9, 10],
                if N <= most_dense_vectors(V::SET, L, Symmetry::$symmetry)
                    => rows::<V, L, N, { Symmetry::$symmetry as u8 }>($token))
        };
    }
    match symmetry {
        Symmetry::Inputs => of!(token, Inputs),
        Symmetry::Outputs => of!(token, Outputs),
        _ => of!(token, Both),
    }
}

/// The terms take turns between two sets of sums, where one would leave each waiting for the last.
const fn sets(vectors: usize, symmetry: u8) -> usize {
    if vectors <= if symmetry == BOTH { 2 } else { 4 } { 2 } else { 1 }
}

#[inline(always)]
fn rows<V: Vector, const L: usize, const N: usize, const SYMMETRY: u8>(
    token: V::Token,
) -> RowFn<V::Real> {
    // SAFETY: `dense_rows` checked the matrix against the rows, and all of a row is read before any is written.
    inlined!(let kernel = move |context: &Context<V::Real>, from, to, count, ends: Ends<V::Real>| unsafe {
        let matrix = &*context.tables::<Matrix<V::Real>>();
        let (mirror, is_fourier, outputs) = (matrix.shape.mirror(), SYMMETRY == BOTH || matrix.shape.is_fourier, matrix.shape.reals[1]);
        let (lines, pitch) = (matrix.lines.as_ptr(), N * L * if SYMMETRY == BOTH { 2 } else { 1 });
        let zeros = V::splat(token, zero());
        let signs = zeros.constant(1.0).zip_in_segments(zeros.constant(-1.0)).0;
        let (pairs, is_scaled) = (mirror.div_ceil(2), ends.scale != one());
        for (from, to) in context.rows(from, to, count) {
            inlined!(let real = |j: usize| V::splat(token, *from.add(j)));
            inlined!(let pair = |j: usize| V::splat_pair(token, from.add(2 * j)));
            inlined!(let weights = |term: usize, vector: usize| V::load(token, lines.add(term * pitch + vector * L)));
            // Each set, and in it those of the cosines and of the sines.
            let mut sums = [[[zeros; MOST_VECTORS]; 2]; 2];
            let first = match SYMMETRY {
                BOTH => pair(0),
                _ if is_fourier => real(0),
                INPUTS => real(mirror).mul_add(signs, real(0)),
                _ => pair(0),
            };
            unroll!(k in 0..N => sums[0][0][k] = first * weights(0, k));
            if mirror % 2 == 0 {
                let last = if SYMMETRY == BOTH { pair(pairs) } else { real(if SYMMETRY == INPUTS { pairs } else { 2 * pairs }) };
                let set = sets(N, SYMMETRY) - 1;
                unroll!(k in 0..N => sums[set][0][k] = last.mul_add(weights(pairs, k), sums[set][0][k]));
            }
            inlined!(let add = |set: usize, j: usize| {
                let x = match SYMMETRY {
                    INPUTS => real(mirror - j).mul_add(signs, real(j)),
                    OUTPUTS => pair(j),
                    _ => pair(j) + pair(mirror - j),
                };
                unroll!(k in 0..N => sums[set][0][k] = x.mul_add(weights(j, k), sums[set][0][k]));
                if SYMMETRY == BOTH {
                    let x = pair(j) - pair(mirror - j);
                    unroll!(k in 0..N => sums[set][1][k] = x.mul_add(weights(j, N + k), sums[set][1][k]));
                }
            });
            let mut j = 1;
            if const { sets(N, SYMMETRY) == 2 } {
                while j + 1 < pairs {
                    add(1, j);
                    add(0, j + 1);
                    j += 2;
                }
                if j < pairs {
                    add(1, j);
                }
                unroll!(part in 0..2 => unroll!(k in 0..N => sums[0][part][k] = sums[0][part][k] + sums[1][part][k]));
            } else {
                while j < pairs {
                    add(0, j);
                    j += 1;
                }
            }
            let [mut even, odd] = sums[0];
            if is_scaled {
                keep_branch();
                unroll!(k in 0..N => even[k] = even[k] * V::splat(token, ends.scale));
            }
            unroll!(k in 0..N => if SYMMETRY == INPUTS {
                match k + 1 < N {
                    true => even[k].store(to.add(k * L)),
                    false if N == 1 && L > 4 && outputs < L => even[k].store_halves(to, to.add(outputs - L / 2)),
                    false if outputs % 2 == 1 => even[k].swap_pairs().store(to.add(outputs - L)),
                    false => even[k].store(to.add(outputs - L)),
                }
            } else {
                let low = if k + 1 < N || N == 1 { k * L / 2 } else { mirror / 2 + 1 - L / 2 };
                // Output 0 of a Fourier transform has no mirror image, so its place goes to one that is written again.
                inlined!(let store = |is_shifted: bool| {
                    let (high, last) = (mirror - low + 1 - L / 2 - usize::from(is_shifted), L / 2 - usize::from(!is_shifted));
                    if SYMMETRY == BOTH {
                        let turned = odd[k].swap_pairs() * V::splat(token, ends.scale * ends.sign());
                        let (plus, minus) = (even[k] + turned, even[k] - turned);
                        minus.permuted(minus, inlined!(|lane| (last - lane / 2) % (L / 2) * 2 + lane % 2)).store(to.add(2 * high));
                        plus.store(to.add(2 * low));
                    } else {
                        let both = even[k].mul_add(signs, even[k].swap_pairs());
                        let source = |lane: usize| if lane < L / 2 { (last - lane) % (L / 2) * 2 + 1 } else { 2 * (lane - L / 2) };
                        both.permuted(both, source).store_halves(to.add(high), to.add(low));
                    }
                });
                if k == 0 && is_fourier { store(true) } else { store(false) }
            });
        }
    });
    RowFn::new::<V>(token, kernel)
}
