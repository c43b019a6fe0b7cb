//! Short rows of reals, each times the matrix of its transform. Filling and emptying a tile would take longer.
//!
//! Each input is a term. `folded` takes half the products, where the matrix has a symmetry.

use num_traits::{one, zero};

use super::matrix::{Matrix, most_dense_vectors};
use crate::base::Symmetry;
use crate::kernels::Ends;
use crate::kernels::butterflies::no_butterfly;
use crate::kernels::rows::{Context, RowFn};
use crate::simd::{Vector, VectorSet, inlined, keep_branch, strips, unroll};

const MOST_DENSE_VECTORS: usize = 8;

/// A row of up to so many points has a kernel with no loop, which would take as long as its sums.
pub const fn longest_unrolled(isa: VectorSet) -> usize {
    if isa.has_all_kernels() { 8 } else { 4 }
}

/// Only the narrowest vectors are ever given outputs that do not fill half of one.
pub fn row_kernel<V: Vector, const L: usize>(
    token: V::Token,
    terms: usize,
    outputs: usize,
) -> RowFn<V::Real> {
    let vectors = strips(outputs, L).len();
    macro_rules! unrolled {
        ($($terms:literal)*) => {$(
            if const { $terms <= longest_unrolled(V::SET) && $terms + 2 >= L / 2 } && terms == $terms {
                const FEWEST: usize = $terms;
                if const { FEWEST >= L / 2 || size_of::<V>() == 16 } && outputs == FEWEST {
                    return rows::<V, L, 0, $terms, FEWEST>(token);
                } else if const { FEWEST / 2 * 2 + 2 >= L / 2 || size_of::<V>() == 16 } && outputs == FEWEST / 2 * 2 + 2 {
                    return rows::<V, L, 0, $terms, { FEWEST / 2 * 2 + 2 }>(token);
                }
            }
        )*};
    }
    unrolled!(1 2 3 4 5 6 7 8);
    macro_rules! looped {
        ($($count:literal)*) => {
            match vectors {
                $($count if const { $count <= most_dense_vectors(V::SET, L, Symmetry::None) } && outputs >= L / 2 && terms >= 4 => rows::<V, L, $count, 0, 0>(token),)*
                _ => no_butterfly(outputs),
            }
        };
    }
    looped!(1 2 3 4 5 6 7 8)
}

/// Whether a matrix of a constant size fits the registers, and so is loaded once for all the rows.
const fn is_kept<V: Vector>(terms: usize, outputs: usize) -> bool {
    terms > 0
        && terms * outputs.div_ceil(V::LANES) + 4 <= V::SET.registers()
        && terms * outputs.div_ceil(V::LANES) <= 16
}

/// The terms take turns among so many sums, where there is room, so that each waits for fewer products.
const fn sum_sets(vectors: usize, terms: usize) -> usize {
    match (vectors, terms) {
        (_, 1) | (5.., _) => 1,
        (..=2, 0) => 4,
        _ => 2,
    }
}

/// Either the terms and the outputs are constants, or they are 0 and the vectors of outputs are.
#[inline(always)]
fn rows<
    V: Vector,
    const L: usize,
    const VECTORS: usize,
    const TERMS: usize,
    const OUTPUTS: usize,
>(
    token: V::Token,
) -> RowFn<V::Real> {
    RowFn::new::<V>(
        token,
        // SAFETY: `dense_rows` checked the matrix against the rows, and all of a row is read before any is written.
        inlined!(move |context: &Context<V::Real>, from, to, count, ends: Ends<V::Real>| unsafe {
            let matrix = &*context.tables::<Matrix<V::Real>>();
            let vectors = const { VECTORS + OUTPUTS.div_ceil(L) };
            let (terms, outputs) = if TERMS > 0 {
                (TERMS, OUTPUTS)
            } else {
                (matrix.shape.len, matrix.shape.reals[1])
            };
            let (lines, scale) = (matrix.lines.as_ptr(), V::splat(token, ends.scale));
            // A real inverse ignores the imaginary part of bin 0, and a zero weight would let a NaN in.
            let skipped = usize::from(matrix.shape.reals[0] > terms);
            inlined!(let line = |term: usize, k: usize| V::load(token, lines.add((term * vectors + k) * L)));
            let is_scaled = ends.scale != one();
            let mut kept = [scale; 16];
            let sets = const { sum_sets(VECTORS + OUTPUTS.div_ceil(L), TERMS) };
            unroll!(index in 0..if is_kept::<V>(TERMS, OUTPUTS) { TERMS * OUTPUTS.div_ceil(L) } else { 0 } => kept[index] = line(0, index));
            if const { is_kept::<V>(TERMS, OUTPUTS) } && is_scaled {
                keep_branch();
                unroll!(index in 0..if is_kept::<V>(TERMS, OUTPUTS) { TERMS * OUTPUTS.div_ceil(L) } else { 0 } => kept[index] = kept[index] * scale);
            }
            for (from, to) in context.rows(from, to, count) {
                let mut sums = [[scale; MOST_DENSE_VECTORS]; 4];
                inlined!(let add = |set: usize, term: usize, starts: bool| {
                    let x = V::splat(token, *from.add(if starts && set == 0 { 0 } else { skipped + term }));
                    unroll!(k in 0..VECTORS + OUTPUTS.div_ceil(L) => {
                        let weights = if const { is_kept::<V>(TERMS, OUTPUTS) } { kept[term * vectors + k] } else { line(term, k) };
                        sums[set][k] = if starts { x * weights } else { x.mul_add(weights, sums[set][k]) };
                    });
                });
                if const { TERMS > 0 } {
                    unroll!(term in 0..TERMS => add(term % sets, term, term < sets));
                } else {
                    unroll!(set in 0..sum_sets(VECTORS, 0) => add(set, set, true));
                    let mut term = sets;
                    while term + sets <= terms {
                        unroll!(set in 0..sum_sets(VECTORS, 0) => add(set, term + set, false));
                        term += sets;
                    }
                    unroll!(set in 0..sum_sets(VECTORS, 0) - 1 => if term + set < terms {
                        add(set, term + set, false);
                    });
                }
                unroll!(k in 0..VECTORS + OUTPUTS.div_ceil(L) => sums[0][k] = match sets {
                    1 => sums[0][k],
                    2 => sums[0][k] + sums[1][k],
                    _ => (sums[0][k] + sums[1][k]) + (sums[2][k] + sums[3][k]),
                });
                if !const { is_kept::<V>(TERMS, OUTPUTS) } && is_scaled {
                    keep_branch();
                    unroll!(k in 0..VECTORS + OUTPUTS.div_ceil(L) => sums[0][k] = sums[0][k] * scale);
                }
                unroll!(k in 0..VECTORS + OUTPUTS.div_ceil(L) => match k + 1 < vectors {
                    true => sums[0][k].store(to.add(k * L)),
                    false if size_of::<V>() == 16 && TERMS > 0 && OUTPUTS < L => sums[0][k].store_first(to, OUTPUTS),
                    false if size_of::<V>() > 16 && OUTPUTS == L / 2 => sums[0][k].store_halves(to, [zero(); L].as_mut_ptr()),
                    false if size_of::<V>() > 16 && k == 0 && outputs < L => sums[0][k].store_halves(to, to.add(outputs - L / 2)),
                    false => sums[0][k].store(to.add(outputs - L)),
                });
            }
        }),
    )
}
