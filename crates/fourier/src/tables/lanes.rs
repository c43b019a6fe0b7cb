//! Split vectors of exp(−2πi·jk/n), with a column j to each lane, for k = 0, 1, 2, …
//!
//! They are as many numbers as the row has, so each vector is made as the product of two from short
//! tables. That is done in `f64`, which leaves an `f32` twiddle as good as one made by itself.

use alloc::vec::Vec;
use core::array::from_fn;

use num_complex::Complex;

use crate::base::{Aligned, NoMemory, Real, Roots, nearest, try_reserve};
use crate::simd::{VectorSet, inlined, position_in_memory};

/// The most fine factors.
const FINE: usize = 32;

/// Which column each lane has.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LaneOrder {
    Natural,
    /// As splitting interleaved numbers leaves them.
    Unzipped,
}

/// The first `count` vectors, each times its factor if there are any.
pub fn lane_roots<T: Real>(
    roots: &Roots,
    lanes: usize,
    order: LaneOrder,
    count: usize,
    factors: Option<&[Complex<f64>]>,
) -> Result<Aligned<T>, NoMemory> {
    let mut vectors = Aligned::zeros(count * 2 * lanes)?;
    // Each is compiled just for the instruction set whose vectors it makes.
    macro_rules! on {
        ($set:ident, $bytes:literal) => {
            VectorSet::$set.vectorize(
                #[inline(always)]
                || match const { size_of::<T>() } {
                    4 => fill::<T, { $bytes / 4 }>(&mut vectors, roots, order, factors),
                    _ => fill::<T, { $bytes / 8 }>(&mut vectors, roots, order, factors),
                },
            )
        };
    }
    match lanes * size_of::<T>() {
        64 if cfg!(target_arch = "x86_64") => on!(Avx512, 64),
        32 if cfg!(target_arch = "x86_64") => on!(Avx2, 32),
        _ => on!(BASELINE, 16),
    }?;
    Ok(vectors)
}

/// A split vector.
type SplitVector<T, const L: usize> = [[T; L]; 2];

#[inline(always)]
fn fill<T: Real, const L: usize>(
    vectors: &mut [T],
    roots: &Roots,
    order: LaneOrder,
    factors: Option<&[Complex<f64>]>,
) -> Result<(), NoMemory> {
    let columns: [usize; L] = from_fn(|lane| match order {
        LaneOrder::Natural => lane,
        LaneOrder::Unzipped => position_in_memory::<T>(L, lane),
    });
    // For `f32`, errors in `f64` may add up, so each factor is made from the one before.
    inlined!(let next = |before: &SplitVector<f64, L>, step: &SplitVector<f64, L>, k: usize| match size_of::<T>() < size_of::<f64>() {
        true => product(before, step),
        false => exactly(roots, &columns, k),
    });
    let vectors = vectors.as_chunks_mut::<L>().0.as_chunks_mut::<2>().0;
    let (run, ones) = (vectors.len().isqrt().clamp(1, FINE), [[1.0; L], [0.0; L]]);
    let mut fine = Vec::new();
    try_reserve(&mut fine, run + 1)?;
    fine.extend([ones, exactly(roots, &columns, 1)]);
    for k in 2..run + 1 {
        fine.push(next(&fine[k - 1], &fine[1], k));
    }
    let mut coarse = ones;
    for (index, vectors) in vectors.chunks_mut(run).enumerate() {
        let first = index * run;
        if first > 0 {
            coarse = next(&coarse, &fine[run], first);
        }
        for (k, (vector, fine)) in vectors.iter_mut().zip(&fine).enumerate() {
            let mut root = product(&coarse, fine);
            if let Some(factor) = factors.map(|factors| factors[first + k]) {
                root = product(&root, &[[factor.re; L], [factor.im; L]]);
            }
            for (to, &part) in vector.as_flattened_mut().iter_mut().zip(root.as_flattened()) {
                *to = nearest(part);
            }
        }
    }
    Ok(())
}

#[inline(never)]
fn exactly<const L: usize>(roots: &Roots, columns: &[usize; L], k: usize) -> SplitVector<f64, L> {
    let [mut re, mut im] = [[0.0; L]; 2];
    let mut in_order = [Complex::ONE; L];
    roots.fill(&mut in_order[1..], k, k);
    for (lane, column) in columns.iter().enumerate() {
        Complex { re: re[lane], im: im[lane] } = in_order[column % L];
    }
    [re, im]
}

#[inline(always)]
fn product<const L: usize>(
    [a, b]: &SplitVector<f64, L>,
    [c, d]: &SplitVector<f64, L>,
) -> SplitVector<f64, L> {
    let [mut re, mut im] = [[0.0; L]; 2];
    for i in 0..L {
        (re[i], im[i]) = (a[i] * c[i] - b[i] * d[i], a[i] * d[i] + b[i] * c[i]);
    }
    [re, im]
}
