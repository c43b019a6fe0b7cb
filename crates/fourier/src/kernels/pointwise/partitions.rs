//! The sum over the partitions of a long kernel, in the frequency domain.

use num_complex::Complex;

use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Vector};

/// So many products are added plainly. The runs are added by Kahan's method, which carries each
/// rounding into the next, so that the error does not grow with the kernel.
const RUN: usize = 8;

/// The spectra of a stream's last blocks and of a kernel's partitions, `count` of each.
///
/// Each is a tile with `count` slots for each vector of bins, so that a sum reads straight through.
pub struct Partitions<'a, T> {
    /// A ring, from the newest block to the oldest.
    pub blocks: &'a mut [T],
    pub newest: usize,
    pub kernel: &'a [T],
    pub count: usize,
}

/// Keeps `bins`, which are whole vectors, as the newest block, and replaces them with
/// Σ blocks[newest + p]·kernel[p].
pub fn sum_partitions<V: Vector>(
    token: V::Token,
    bins: &mut [Complex<V::Real>],
    partitions: Partitions<'_, V::Real>,
) {
    let Partitions { blocks, newest, kernel, count } = partitions;
    assert!(newest < count);
    let span = (bins.len() / V::LANES).saturating_mul(count);
    let blocks = Tile::<V>::checked(token, &raw mut *blocks, span);
    let kernel = Tile::<V>::checked(token, kernel, span);
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            for (vector, bins) in bins.chunks_exact_mut(V::LANES).enumerate() {
                let first = vector * count;
                let zero = ComplexVector::zero(token);
                let (mut total, mut lost, mut age) = (zero, zero, newest);
                // SAFETY: both tiles have `count` slots for each whole vector of bins.
                unsafe {
                    let block = ComplexVector::load_interleaved(token, bins.as_ptr(), V::LANES);
                    blocks.store(first + newest, block);
                    for run in (0..count).step_by(RUN) {
                        // Two sums, so that each waits for half as many products.
                        let mut sums = [zero; 2];
                        for partition in run..count.min(run + RUN) {
                            let (x, h) = (blocks.load(first + age), kernel.load(first + partition));
                            sums = [sums[1], x.mul_add(h, sums[0])];
                            age = if age + 1 == count { 0 } else { age + 1 };
                        }
                        let (before, part) = (total, sums[0] + sums[1] + lost);
                        total = before + part;
                        lost = part - (total - before);
                    }
                    total.store_interleaved(bins.as_mut_ptr(), V::LANES);
                }
            }
        },
    );
}
