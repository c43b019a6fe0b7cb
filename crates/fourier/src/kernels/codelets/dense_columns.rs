//! Short columns of reals, each times the matrix of its transform. The lanes are the columns, and each entry of the
//! matrix is put in every lane.

use core::mem::MaybeUninit;

use alloc::boxed::Box;
use num_traits::zero;

use crate::base::Real;
use crate::kernels::butterflies::with_radix;
use crate::kernels::{CosineKernels, Lines, Repeats};
use crate::simd::{Vector, inlined, kernel_type, opaque, unroll};

/// The most elements in a column.
pub const LONGEST_DENSE_COLUMN: usize = 24;

/// The outputs that are summed together. Each keeps a register.
pub const fn dense_column_block(len: usize) -> usize {
    len.div_ceil(len.div_ceil(12)).next_multiple_of(2)
}

/// Line j has what input j adds to each output.
pub type ColumnMatrix<T> = [[T; LONGEST_DENSE_COLUMN]; LONGEST_DENSE_COLUMN];

pub struct DenseColumns<T> {
    kernel: DenseColumnsFn<T>,
    matrix: Box<ColumnMatrix<T>>,
    pub(in crate::kernels) len: usize,
}

kernel_type! {
    /// Each repeat must be plain columns of reals, as a `Transfer` has them, of the length that it was chosen for.
    pub struct DenseColumnsFn<T>(fn(matrix: &ColumnMatrix<T>, from: &Lines<'_, T>, to: &Lines<'_, T>, repeats: &Repeats, scale: T));
}

impl<T: Real> DenseColumns<T> {
    pub fn new(kernels: &dyn CosineKernels<T>, matrix: Box<ColumnMatrix<T>>, len: usize) -> Self {
        assert!(len <= LONGEST_DENSE_COLUMN);
        Self { kernel: kernels.dense_columns(len), matrix, len }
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

pub fn kernel<V: Vector>(token: V::Token, len: usize) -> DenseColumnsFn<V::Real> {
    with_radix!(token, N = dense_column_block(len), in [2, 4, 6, 8, 10, 12], if true => in_blocks::<V, N>(token))
}

#[inline(always)]
fn in_blocks<V: Vector, const N: usize>(token: V::Token) -> DenseColumnsFn<V::Real> {
    inlined!(let kernel = move |matrix: &ColumnMatrix<V::Real>, from: &Lines<'_, V::Real>, to: &Lines<'_, V::Real>, repeats: &Repeats, scale| {
        let (from, to, scale) = (*from, *to, V::splat(token, scale));
        // SAFETY: the strip is within the columns, and is all read before any of it is written. Two blocks cover it.
        inlined!(let strip = |input: *mut V::Real, output: *mut V::Real, count: usize| unsafe {
            let mut earlier = MaybeUninit::<[V; N]>::uninit();
            let mut first = if from.len > N { N } else { 0 };
            loop {
                let mut sums = [V::splat(token, zero()); N];
                for j in 0..from.len {
                    let (x, weights) = (V::load_first(token, input.offset(j as isize * from.step), count), matrix.get_unchecked(j).as_ptr().add(first));
                    unroll!(k in 0..N => sums[k] = x.mul_add(V::splat(token, *weights.add(k)), sums[k]));
                }
                if first == 0 {
                    unroll!(k in 0..N => if k + 1 < N || k < from.len {
                        (sums[k] * scale).store_first(output.offset(k as isize * to.step), count);
                    });
                    break;
                }
                (_, first) = (earlier.write(sums), 0);
            }
            for k in N..from.len {
                (*opaque(earlier.as_ptr().cast::<V>().add(k - N)) * scale).store_first(output.offset(k as isize * to.step), count);
            }
        });
        let whole = from.count - from.count % V::LANES;
        for [input, output] in repeats.of(from.first.re, to.first.re) {
            for first in (0..whole / V::LANES).map(|strip| strip * V::LANES) {
                strip(input.wrapping_add(first), output.wrapping_add(first), V::LANES);
            }
            if whole < from.count {
                strip(input.wrapping_add(whole), output.wrapping_add(whole), from.count - whole);
            }
        }
    });
    DenseColumnsFn::new::<V>(token, kernel)
}
