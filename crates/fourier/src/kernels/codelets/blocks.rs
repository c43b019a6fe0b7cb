//! Cosine transforms of types II and III along both axes of packed 8×8 blocks.
//!
//! Each axis is a product with its matrix down the columns, and then a transpose. Inputs j and 7 − j of type II meet the
//! even outputs with the same weight, and the odd ones with opposite weights, which halves the products. Type III is
//! the transpose of that.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::dense_columns::ColumnMatrix;
use crate::base::Real;
use crate::kernels::rows::{Context, RowFn};
use crate::kernels::{CosineKernels, Ends, RowKernel};
use crate::simd::{Vector, VectorSet, inlined, spill_aligned, transposed, unroll};

/// The points along each axis.
pub const BLOCK_SIDE: usize = 8;

/// Whether there are kernels for vectors of so many lanes.
pub const fn has_blocks(isa: VectorSet, lanes: usize) -> bool {
    isa.has_all_kernels() && matches!(lanes, 4 | 8)
}

/// Takes the matrix of each direction, and whether the forward one is of type II.
pub fn cosine_blocks<T: Real>(
    kernels: &dyn CosineKernels<T>,
    matrices: [Box<ColumnMatrix<T>>; 2],
    is_type_two: bool,
) -> RowKernel<T> {
    let run = [is_type_two, !is_type_two].map(|folds| kernels.block(folds));
    let reals = [BLOCK_SIDE * BLOCK_SIDE; 2];
    // SAFETY: each kernel takes one matrix, and rows of that length.
    unsafe {
        RowKernel::new(run, reals, Arc::new(matrices), |matrices, way| {
            &raw const *matrices[way as usize]
        })
    }
}

pub fn kernel<V: Vector, const L: usize>(token: V::Token, is_type_two: bool) -> RowFn<V::Real> {
    if const { has_blocks(V::SET, L) } {
        if is_type_two { of_type::<V, L, true>(token) } else { of_type::<V, L, false>(token) }
    } else {
        unreachable!("{} has no kernel for blocks", V::SET)
    }
}

#[inline(always)]
fn of_type<V: Vector, const L: usize, const TWO: bool>(token: V::Token) -> RowFn<V::Real> {
    RowFn::new::<V>(
        token,
        // SAFETY: these are whole blocks, and all of each is read before any is written.
        inlined!(move |context: &Context<V::Real>, from, to, count, ends: Ends<V::Real>| unsafe {
            spill_aligned::<V>(2 * BLOCK_SIDE);
            let matrix = context.tables::<ColumnMatrix<V::Real>>();
            let scale = V::splat(token, ends.scale);
            for (from, to) in context.rows(from, to, count) {
                // Each strip of L columns, as its 8 vectors.
                let mut block = [[scale; BLOCK_SIDE]; 2];
                unroll!(strip in 0..BLOCK_SIDE / L => unroll!(j in 0..BLOCK_SIDE => {
                    block[strip][j] = V::load(token, from.add(j * BLOCK_SIDE + strip * L));
                }));
                unroll!(_axis in 0..2 => {
                    let before = block;
                    unroll!(strip in 0..BLOCK_SIDE / L => {
                        let lines = product::<V, TWO>(&*matrix, before[strip]);
                        unroll!(square in 0..BLOCK_SIDE / L => {
                            let mut part = [scale; L];
                            unroll!(k in 0..L => part[k] = lines[square * L + k]);
                            let part = transposed(part);
                            unroll!(k in 0..L => block[square][strip * L + k] = part[k]);
                        });
                    });
                });
                unroll!(strip in 0..BLOCK_SIDE / L => unroll!(k in 0..BLOCK_SIDE => {
                    (block[strip][k] * scale).store(to.add(k * BLOCK_SIDE + strip * L));
                }));
            }
        }),
    )
}

#[inline(always)]
fn product<V: Vector, const TWO: bool>(
    matrix: &ColumnMatrix<V::Real>,
    x: [V; BLOCK_SIDE],
) -> [V; BLOCK_SIDE] {
    let mut y = x;
    inlined!(let add = |j: usize, k: usize, x: V, sum: Option<V>| {
        let weight = V::splat(x.token(), matrix[j][k]);
        Some(if let Some(sum) = sum { x.mul_add(weight, sum) } else { x * weight })
    });
    unroll!(pair in 0..BLOCK_SIDE / 2 => {
        let (mut even, mut odd) = (None, None);
        unroll!(j in 0..BLOCK_SIDE / 2 => if TWO {
            even = add(j, 2 * pair, x[j] + x[BLOCK_SIDE - 1 - j], even);
            odd = add(j, 2 * pair + 1, x[j] - x[BLOCK_SIDE - 1 - j], odd);
        } else {
            even = add(2 * j, pair, x[2 * j], even);
            odd = add(2 * j + 1, pair, x[2 * j + 1], odd);
        });
        let (even, odd) = (even.unwrap_or(x[0]), odd.unwrap_or(x[0]));
        match TWO {
            true => (y[2 * pair], y[2 * pair + 1]) = (even, odd),
            false => (y[pair], y[BLOCK_SIDE - 1 - pair]) = (even + odd, even - odd),
        }
    });
    y
}
