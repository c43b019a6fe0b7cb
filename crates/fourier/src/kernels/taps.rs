//! The defining sum of a convolution, with neighbouring outputs in the lanes.

use num_traits::zero;

use crate::simd::{Vector, unroll};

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
