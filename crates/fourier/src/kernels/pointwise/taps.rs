//! The defining sum of a convolution, with neighbouring outputs in the lanes.
//!
//! Each addition that a product goes through can cost a rounding. So only a short run of taps is
//! summed in turn, and the runs' sums are added in pairs, as the digits of a binary counter carry.

use core::mem::MaybeUninit;

use num_traits::zero;

use crate::simd::{Vector, unroll};

/// The vectors of output that are summed at once, enough to hide the latency of a multiply-add.
const SUMS: usize = 8;

/// The most taps that can be summed within the promised error.
pub const MOST_TAPS: usize = 1024;

/// The longest run that keeps every product within 16 roundings or, for the parts of complex
/// samples, whose errors can be √2 times as large, within 11.
fn run_len(taps: usize, step: usize) -> usize {
    let roundings = if step == 1 { 16 } else { 11 };
    let fits =
        |&run: &usize| run + taps.div_ceil(run).next_power_of_two().ilog2() as usize <= roundings;
    [16, 8, 4].into_iter().find(fits).unwrap_or(2)
}

/// output[i] = Σ taps[t]·signal[i + t·step], plus what it was if this `adds`.
pub fn correlate<V: Vector>(
    token: V::Token,
    signal: &[V::Real],
    taps: &[V::Real],
    step: usize,
    output: &mut [V::Real],
    adds: bool,
) {
    assert!((1..=MOST_TAPS).contains(&taps.len()));
    let (len, reach) = (output.len(), (taps.len() - 1).saturating_mul(step));
    assert!(len.saturating_add(reach) <= signal.len());
    let (from, to) = (signal.as_ptr(), output.as_mut_ptr());
    let taps = TapSums { values: taps, step, run: run_len(taps.len(), step), adds };
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let mut done = 0;
            // SAFETY: each strip ends within the output, and the signal covers that and the taps.
            unsafe {
                while len - done >= SUMS * V::LANES {
                    strip::<V, SUMS>(token, from.add(done), taps, to.add(done), V::LANES);
                    done += SUMS * V::LANES;
                }
                if len - done >= 4 * V::LANES {
                    strip::<V, 4>(token, from.add(done), taps, to.add(done), V::LANES);
                    done += 4 * V::LANES;
                }
                for done in (done..len).step_by(V::LANES) {
                    let count = V::LANES.min(len - done);
                    strip::<V, 1>(token, from.add(done), taps, to.add(done), count);
                }
            }
        },
    );
}

#[derive(Clone, Copy)]
struct TapSums<'a, T> {
    values: &'a [T],
    step: usize,
    run: usize,
    adds: bool,
}

/// # Safety
/// `N` vectors of `count` lanes must be writable at `to`, and readable at each tap from `from`.
#[inline(always)]
unsafe fn strip<V: Vector, const N: usize>(
    token: V::Token,
    mut from: *const V::Real,
    TapSums { mut values, step, run, adds }: TapSums<'_, V::Real>,
    to: *mut V::Real,
    count: usize,
) {
    // The sums that still lack a partner, from the largest to the smallest.
    let mut waiting = [MaybeUninit::<[V; N]>::uninit(); MOST_TAPS.ilog2() as usize];
    let (mut held, mut runs) = (0, 0_usize);
    // SAFETY: `correlate` checked the signal and the output, and the first `held` sums are written.
    unsafe {
        let mut sums = loop {
            let (taps, rest) = values.split_at(run.min(values.len()));
            let mut sums = [V::splat(token, zero()); N];
            for &tap in taps {
                unroll!(i in 0..N => {
                    let at = from.add(i * V::LANES);
                    let samples = if N > 1 { V::load(token, at) } else { V::load_first(token, at, count) };
                    sums[i] = samples.mul_add(V::splat(token, tap), sums[i]);
                });
                from = from.wrapping_add(step);
            }
            (values, runs) = (rest, runs + 1);
            let left = if values.is_empty() { 0 } else { held - runs.trailing_zeros() as usize };
            while held > left {
                held -= 1;
                let partner = waiting[held].assume_init_ref();
                unroll!(i in 0..N => sums[i] = sums[i] + partner[i]);
            }
            if values.is_empty() {
                break sums;
            }
            waiting[held].write(sums);
            held += 1;
        };
        if adds {
            unroll!(i in 0..N => sums[i] = sums[i] + V::load_first(token, to.add(i * V::LANES), if N > 1 { V::LANES } else { count }));
        }
        unroll!(i in 0..N => if N > 1 { sums[i].store(to.add(i * V::LANES)) } else { sums[i].store_first(to, count) });
    }
}
