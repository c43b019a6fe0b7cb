//! Short lines of reals, each times the matrix of its transform. Filling and emptying a tile would take longer.
//!
//! Along a row, each input is put in every lane, and adds its line of the matrix to a few vectors of outputs. The last
//! of those overlaps the one before, since not every processor can store part of a vector. Down columns, the lanes are
//! the lines, and each entry of the matrix is put in every lane.

use alloc::sync::Arc;

use num_traits::{one, zero};

use crate::base::{Aligned, NoMemory, Real};
use crate::kernels::butterflies::no_butterfly;
use crate::kernels::rows::{Context, RowFn};
use crate::kernels::{CosineKernels, Ends, Kernels, Lines, Repeats, RowKernel};
use crate::simd::{Vector, VectorSet, inlined, keep_branch, kernel_type, strips, unroll};

/// The most vectors in a row's outputs. Each keeps a register.
const MOST_DENSE_VECTORS: usize = 8;
/// Likewise, the most elements in a column.
pub const LONGEST_DENSE_COLUMN: usize = 8;
/// A row of up to so many points has a kernel with no loop, which would take as long as its sums.
pub const LONGEST_UNROLLED: usize = 8;

/// Without a fused multiply-add, a longer row is no faster this way.
pub const fn most_dense_vectors(isa: VectorSet) -> usize {
    if isa.has_fma() { MOST_DENSE_VECTORS } else { 4 }
}

/// What each input of a row adds to each output, in one direction.
pub struct Matrix<T> {
    /// The line of each input, in whole vectors.
    lines: Aligned<T>,
    terms: usize,
    /// The reals after the first input that are ignored. A zero weight would let a NaN in.
    skipped: usize,
    outputs: usize,
}

impl<T: Real> Matrix<T> {
    /// `line` is given the number of each input that counts, and writes its weight in each output.
    pub fn new(
        terms: usize,
        skipped: usize,
        outputs: usize,
        lanes: usize,
        line: &mut dyn FnMut(usize, &mut [T]),
    ) -> Result<Self, NoMemory> {
        let width = outputs.next_multiple_of(lanes);
        let mut lines = Aligned::zeros(terms * width)?;
        for (input, weights) in lines.chunks_mut(width).enumerate() {
            line(input, &mut weights[..outputs]);
            if outputs > lanes {
                weights.copy_within(outputs - lanes..outputs, width - lanes);
            }
        }
        Ok(Self { lines, terms, skipped, outputs })
    }
}

/// Takes the matrix of each direction. Panics unless they are for these vectors, and for rows of so many reals.
pub fn dense_rows<T: Real>(
    kernels: &dyn Kernels<T>,
    matrices: [Matrix<T>; 2],
    reals: [usize; 2],
) -> RowKernel<T> {
    let run = [0, 1].map(|way| {
        let &Matrix { ref lines, terms, skipped, outputs } = &matrices[way];
        let lanes = kernels.lanes();
        assert!(
            terms > 0
                && outputs == reals[1 - way]
                && terms + skipped <= reals[way]
                && lines.len() == terms * outputs.next_multiple_of(lanes)
        );
        kernels.dense(terms, outputs)
    });
    // SAFETY: each matrix was just found to keep to its rows.
    unsafe {
        RowKernel::new(run, reals, Arc::new(matrices), |matrices, way| {
            &raw const matrices[way as usize]
        })
    }
}

/// Only the narrowest vectors are ever given fewer outputs than they have lanes.
pub fn row_kernel<V: Vector, const L: usize>(
    token: V::Token,
    terms: usize,
    outputs: usize,
) -> RowFn<V::Real> {
    let vectors = strips(outputs, L).len();
    macro_rules! unrolled {
        ($($terms:literal)*) => {$(
            if const { $terms <= LONGEST_UNROLLED && ($terms + 2 >= L || L <= 4) } && terms == $terms {
                const FEWEST: usize = $terms;
                if const { FEWEST >= L || size_of::<V>() == 16 } && outputs == FEWEST {
                    return rows::<V, L, 0, $terms, FEWEST>(token);
                } else if const { FEWEST / 2 * 2 + 2 >= L || size_of::<V>() == 16 } && outputs == FEWEST / 2 * 2 + 2 {
                    return rows::<V, L, 0, $terms, { FEWEST / 2 * 2 + 2 }>(token);
                }
            }
        )*};
    }
    unrolled!(1 2 3 4 5 6 7 8);
    macro_rules! looped {
        ($($count:literal)*) => {
            match vectors {
                $($count if const { $count <= most_dense_vectors(V::SET) } && outputs >= L && terms >= 4 => rows::<V, L, $count, 0, 0>(token),)*
                _ => no_butterfly(outputs),
            }
        };
    }
    looped!(1 2 3 4 5 6 7 8)
}

/// Whether a matrix of a constant size fits the registers, and so is loaded once for all the rows.
const fn is_kept<V: Vector>(terms: usize, outputs: usize) -> bool {
    terms > 0 && terms * outputs.div_ceil(V::LANES) <= 16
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
            let (terms, outputs) =
                if TERMS > 0 { (TERMS, OUTPUTS) } else { (matrix.terms, matrix.outputs) };
            let (lines, skipped, scale) =
                (matrix.lines.as_ptr(), matrix.skipped, V::splat(token, ends.scale));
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
                    false if TERMS > 0 && OUTPUTS < L => sums[0][k].store_first(to, OUTPUTS),
                    false => sums[0][k].store(to.add(outputs - L)),
                });
            }
        }),
    )
}

/// Line j has what input j adds to each output.
pub type ColumnMatrix<T> = [[T; LONGEST_DENSE_COLUMN]; LONGEST_DENSE_COLUMN];

pub struct DenseColumns<T> {
    kernel: DenseColumnsFn<T>,
    matrix: ColumnMatrix<T>,
    pub(in crate::kernels) len: usize,
}

kernel_type! {
    /// Each repeat must be plain columns of reals, as a `Transfer` has them, and no longer than the matrix.
    pub struct DenseColumnsFn<T>(fn(matrix: &ColumnMatrix<T>, from: &Lines<'_, T>, to: &Lines<'_, T>, repeats: &Repeats, scale: T));
}

impl<T: Real> DenseColumns<T> {
    pub fn new(kernels: &dyn CosineKernels<T>, matrix: ColumnMatrix<T>, len: usize) -> Self {
        assert!(len <= LONGEST_DENSE_COLUMN);
        Self { kernel: kernels.dense_columns(), matrix, len }
    }

    /// # Safety
    /// As for a [`DenseColumnsFn`].
    #[inline]
    pub(in crate::kernels) unsafe fn run(
        &self,
        from: &Lines<'_, T>,
        to: &Lines<'_, T>,
        repeats: Repeats,
        scale: T,
    ) {
        // SAFETY: these are its conditions.
        unsafe { self.kernel.call(&self.matrix, from, to, &repeats, scale) }
    }
}

pub fn column_kernel<V: Vector>(token: V::Token) -> DenseColumnsFn<V::Real> {
    DenseColumnsFn::new::<V>(
        token,
        inlined!(move |matrix: &ColumnMatrix<V::Real>,
                       from: &Lines<'_, V::Real>,
                       to: &Lines<'_, V::Real>,
                       repeats: &Repeats,
                       scale| {
            let (from, to, scale) = (*from, *to, V::splat(token, scale));
            // SAFETY: the strip is within the columns, and is all read before any of it is written.
            inlined!(let strip = |input: *mut V::Real, mut output: *mut V::Real, count: usize| unsafe {
                let mut sums = [V::splat(token, zero()); LONGEST_DENSE_COLUMN];
                for j in 0..from.len {
                    let (x, weights) = (V::load_first(token, input.offset(j as isize * from.step), count), matrix.get_unchecked(j));
                    unroll!(k in 0..LONGEST_DENSE_COLUMN => sums[k] = x.mul_add(V::splat(token, weights[k]), sums[k]));
                }
                unroll!(k in 0..LONGEST_DENSE_COLUMN => if k < from.len {
                    (sums[k] * scale).store_first(output, count);
                    output = output.wrapping_offset(to.step);
                });
            });
            let whole = from.count - from.count % V::LANES;
            for [input, output] in repeats.of(from.first.re, to.first.re) {
                for first in (0..whole / V::LANES).map(|strip| strip * V::LANES) {
                    strip(input.wrapping_add(first), output.wrapping_add(first), V::LANES);
                }
                if whole < from.count {
                    strip(
                        input.wrapping_add(whole),
                        output.wrapping_add(whole),
                        from.count - whole,
                    );
                }
            }
        }),
    )
}
