//! Cosine transforms of types II and III along both axes of packed 8×8 blocks.
//!
//! Each axis is Arai, Agui and Nakajima's factoring down the columns, and then a transpose. That leaves output k of type
//! II times 2·cos(kπ/16), or times 1 for the first, so one product at the end mends both axes. Type III is the transpose,
//! and has the product at its start. Vectors of 16 take two blocks, one in each half.

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::array::from_fn;
use core::f64::consts::FRAC_1_SQRT_2;

use num_traits::Float;

use super::dense_columns::ColumnMatrix;
use crate::base::{Real, nearest, root, widened};
use crate::kernels::rows::{Context, RowFn};
use crate::kernels::{CosineKernels, Ends, RowKernel};
use crate::simd::{
    Vector, VectorSet, inlined, spill_aligned, transposed, transposed_halves, unroll,
};

/// The points along each axis.
pub const BLOCK_SIDE: usize = 8;

/// Of π/8.
const COS: f64 = root(1, 16).re;
const TAN: f64 = -root(1, 16).im / COS;

/// What multiplies each coefficient. Each row is there twice, for two blocks.
#[repr(align(64))]
struct Weights<T>([[T; 2 * BLOCK_SIDE]; BLOCK_SIDE]);

/// Whether there are kernels for vectors of so many lanes.
pub const fn has_blocks(isa: VectorSet, lanes: usize) -> bool {
    isa.has_all_kernels() && lanes >= 4
}

/// Takes the matrix of each direction, and whether the forward one is of type II.
pub fn cosine_blocks<T: Real>(
    kernels: &dyn CosineKernels<T>,
    matrices: [Box<ColumnMatrix<T>>; 2],
    is_type_two: bool,
) -> RowKernel<T> {
    let types = [is_type_two, !is_type_two];
    let weights = [0, 1].map(|way| {
        // Every coefficient but the first has the same whole factor before its cosine.
        let entry =
            |k: usize| widened(if types[way] { matrices[way][0][k] } else { matrices[way][k][0] });
        let gain = |k: usize| {
            if k == 0 {
                entry(0)
            } else {
                Float::round(entry(1) / root(1, 32).re) / (2.0 * root(k, 32).re)
            }
        };
        Weights(from_fn(|row| {
            from_fn(|column| nearest::<T>(gain(row) * gain(column % BLOCK_SIDE)))
        }))
    });
    let (run, reals) = (types.map(|two| kernels.block(two)), [BLOCK_SIDE * BLOCK_SIDE; 2]);
    // SAFETY: each kernel takes its weights, and rows of that length.
    unsafe {
        RowKernel::new(run, reals, Arc::new(weights), |weights, way| {
            &raw const weights[way as usize]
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
    // SAFETY: these are whole blocks, and all of each is read before any is written.
    inlined!(let kernel = move |context: &Context<V::Real>, from: *const V::Real, to: *mut V::Real, count: usize, ends: Ends<V::Real>| unsafe {
        spill_aligned::<V>(2 * BLOCK_SIDE);
        let (scale, Weights(listed)) = (V::splat(token, ends.scale), &*context.tables::<Weights<V::Real>>());
        // Each strip of L columns, as its 8 vectors.
        let mut weights = [[scale; BLOCK_SIDE]; 2];
        unroll!(strip in 0..BLOCK_SIDE.div_ceil(L) => unroll!(k in 0..BLOCK_SIDE => {
            weights[strip][k] = V::load(token, listed[k].as_ptr().add(strip * L)) * scale;
        }));
        let (at_once, distances) = (L.div_ceil(BLOCK_SIDE), context.distances);
        for first in (0..count).step_by(at_once) {
            // A last block that has no partner is its own.
            let pair = [first as isize, (first + at_once).min(count) as isize - 1];
            let (from, to) = ([from.offset(pair[0] * distances[0]), from.offset(pair[1] * distances[0])], [to.offset(pair[0] * distances[1]), to.offset(pair[1] * distances[1])]);
            let mut block = weights;
            unroll!(strip in 0..BLOCK_SIDE.div_ceil(L) => unroll!(j in 0..BLOCK_SIDE => if L <= BLOCK_SIDE {
                block[strip][j] = V::load(token, from[0].add(j * BLOCK_SIDE + strip * L));
            } else if j & 1 == 0 {
                (block[0][j], block[0][j | 1]) = V::load_pair(token, from[0].add(j * BLOCK_SIDE), from[1].add(j * BLOCK_SIDE));
            }));
            inlined!(let weigh = |block: &mut [[V; BLOCK_SIDE]; 2]| unroll!(strip in 0..BLOCK_SIDE.div_ceil(L) => unroll!(k in 0..BLOCK_SIDE => {
                block[strip][k] = block[strip][k] * weights[strip][k];
            })));
            if !TWO {
                weigh(&mut block);
            }
            unroll!(_axis in 0..2 => {
                let before = block;
                unroll!(strip in 0..BLOCK_SIDE.div_ceil(L) => {
                    let lines = if TWO { type_two(before[strip]) } else { type_three(before[strip]) };
                    if const { L > BLOCK_SIDE } {
                        block[0] = transposed_halves(lines);
                    }
                    unroll!(square in 0..BLOCK_SIDE / L => {
                        let mut part = [scale; L];
                        unroll!(k in 0..L => part[k] = lines[(square * L + k) % BLOCK_SIDE]);
                        let part = transposed(part);
                        unroll!(k in 0..L => block[square][(strip * L + k) % BLOCK_SIDE] = part[k]);
                    });
                });
            });
            if TWO {
                weigh(&mut block);
            }
            unroll!(strip in 0..BLOCK_SIDE.div_ceil(L) => unroll!(k in 0..BLOCK_SIDE => if L <= BLOCK_SIDE {
                block[strip][k].store(to[0].add(k * BLOCK_SIDE + strip * L));
            } else if k & 1 == 0 {
                let (own, other) = block[0][k].trade_halves(block[0][k | 1]);
                own.store(to[0].add(k * BLOCK_SIDE));
                other.store(to[1].add(k * BLOCK_SIDE));
            }));
        }
    });
    RowFn::new::<V>(token, kernel)
}

/// `centre ± factor·x`
#[inline(always)]
fn around<V: Vector>(centre: V, factor: f64, x: V) -> (V, V) {
    (x.mul_add(x.constant(factor), centre), x.negated_mul_add(x.constant(factor), centre))
}

#[inline(always)]
fn type_two<V: Vector>(x: [V; BLOCK_SIDE]) -> [V; BLOCK_SIDE] {
    let (sums, differences) = (
        [x[0] + x[7], x[1] + x[6], x[2] + x[5], x[3] + x[4]],
        [x[0] - x[7], x[1] - x[6], x[2] - x[5], x[3] - x[4]],
    );
    let (outer, inner, fall) = (sums[0] + sums[3], sums[1] + sums[2], sums[0] - sums[3]);
    let (y2, y6) = around(fall, FRAC_1_SQRT_2, fall + (sums[1] - sums[2]));
    let (early, late, tan) =
        (differences[0] + differences[1], differences[2] + differences[3], x[0].constant(TAN));
    let (high, low) = around(differences[0], FRAC_1_SQRT_2, differences[1] + differences[2]);
    let ((y1, y7), (y5, y3)) = (
        around(high, COS, late.mul_add(tan, early)),
        around(low, COS, early.negated_mul_add(tan, late)),
    );
    [outer + inner, y1, y2, y3, outer - inner, y5, y6, y7]
}

#[inline(always)]
fn type_three<V: Vector>(y: [V; BLOCK_SIDE]) -> [V; BLOCK_SIDE] {
    let [tan, cos, half] = [y[0].constant(TAN), y[0].constant(COS), y[0].constant(FRAC_1_SQRT_2)];
    let (outer, inner, turned) = (y[0] + y[4], y[0] - y[4], (y[2] - y[6]) * half);
    let fall = y[2] + y[6] + turned;
    let sums = [outer + fall, inner + turned, inner - turned, outer - fall];
    let (high, low, first, second) = (y[1] + y[7], y[5] + y[3], y[1] - y[7], y[5] - y[3]);
    let (early, late, middle) =
        (second.negated_mul_add(tan, first), first.mul_add(tan, second), (high - low) * half);
    let differences =
        [early.mul_add(cos, high + low), early.mul_add(cos, middle), late.mul_add(cos, middle)];
    let (x3, x4) = around(sums[3], COS, late);
    [
        sums[0] + differences[0],
        sums[1] + differences[1],
        sums[2] + differences[2],
        x3,
        x4,
        sums[2] - differences[2],
        sums[1] - differences[1],
        sums[0] - differences[0],
    ]
}
