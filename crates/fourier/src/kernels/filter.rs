//! The two sums that a convolution is made of: over taps, and over partitions of a long kernel.

use num_complex::Complex;
use num_traits::zero;

use super::tile::Tile;
use crate::simd::{ComplexVector, Vector, unroll};

/// The vectors of output that are summed at once, enough to hide the latency of a multiply-add.
const SUMS: usize = 8;

/// Summing so many taps at a time keeps rounding errors that are all alike from piling up.
const TAPS_PER_SUM: usize = 32;

/// output[i] = Σ taps[t]·signal[i + t·step]
pub fn correlate<V: Vector>(
    token: V::Token,
    signal: &[V::Real],
    taps: &[V::Real],
    step: usize,
    output: &mut [V::Real],
) {
    let (len, reach) = (output.len(), taps.len().saturating_sub(1).saturating_mul(step));
    assert!(len.saturating_add(reach) <= signal.len());
    let (from, to) = (signal.as_ptr(), output.as_mut_ptr());
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let mut done = 0;
            // SAFETY: each run ends within the output, and the signal covers that and the taps.
            unsafe {
                while len - done >= SUMS * V::LANES {
                    run::<V, SUMS>(token, from.add(done), taps, step, to.add(done), V::LANES);
                    done += SUMS * V::LANES;
                }
                if len - done >= 4 * V::LANES {
                    run::<V, 4>(token, from.add(done), taps, step, to.add(done), V::LANES);
                    done += 4 * V::LANES;
                }
                for done in (done..len).step_by(V::LANES) {
                    let count = V::LANES.min(len - done);
                    run::<V, 1>(token, from.add(done), taps, step, to.add(done), count);
                }
            }
        },
    );
}

/// # Safety
/// `N` vectors of `count` lanes must be writable at `to`, and readable at each tap from `from`.
#[inline(always)]
unsafe fn run<V: Vector, const N: usize>(
    token: V::Token,
    from: *const V::Real,
    taps: &[V::Real],
    step: usize,
    to: *mut V::Real,
    count: usize,
) {
    let mut sums = [V::splat(token, zero()); N];
    // SAFETY: the caller's ranges.
    unsafe {
        let mut at = from;
        for taps in taps.chunks(TAPS_PER_SUM) {
            let mut parts = [V::splat(token, zero()); N];
            for &tap in taps {
                unroll!(i in 0..N => {
                    let at = at.add(i * V::LANES);
                    let samples = if N > 1 { V::load(token, at) } else { V::load_first(token, at, count) };
                    parts[i] = samples.mul_add(V::splat(token, tap), parts[i]);
                });
                at = at.wrapping_add(step);
            }
            unroll!(i in 0..N => sums[i] = sums[i] + parts[i]);
        }
        unroll!(i in 0..N => if N > 1 { sums[i].store(to.add(i * V::LANES)) } else { sums[i].store_first(to, count) });
    }
}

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
    let blocks = Tile::<V>::for_writing(token, blocks, span);
    let kernel = Tile::<V>::for_reading(token, kernel, span);
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            for (vector, bins) in bins.chunks_exact_mut(V::LANES).enumerate() {
                let first = vector * count;
                // Two sums, so that each waits for half as many products.
                let mut sums = [ComplexVector::zero(token); 2];
                // SAFETY: both tiles have `count` slots for each whole vector of bins.
                unsafe {
                    let block = ComplexVector::load_interleaved(token, bins.as_ptr(), V::LANES);
                    blocks.store(first + newest, block);
                    for (partition, age) in (newest..count).chain(0..newest).enumerate() {
                        let (x, h) = (blocks.load(first + age), kernel.load(first + partition));
                        sums = [sums[1], x.mul_add(h, sums[0])];
                    }
                    (sums[0] + sums[1]).store_interleaved(bins.as_mut_ptr(), V::LANES);
                }
            }
        },
    );
}
