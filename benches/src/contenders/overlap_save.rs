//! Convolution for a library that has only transforms: overlap-save, at its fastest length.
//!
//! Plans and buffers are made ahead. Unless the kernel is kept, each call transforms it.

use anyhow::Result;
use fearless_simd::{Level, dispatch};
use fourier::internal::{Aligned, as_pairs, as_pairs_mut};
use fourier::{Complex, Direction};
use suites::{Contender, Kind};

use super::real_rows::overwriting;
use crate::jobs::{Convolution, Precise};
use crate::runner::{Runner, fastest};

/// No library's direct sum is tried on a longer kernel: it would lose, and take seconds to.
pub const MOST_DIRECT_TAPS: usize = 1024;

/// The longest block that stays in the nearest caches.
const CACHED: usize = 8192;

pub fn get_ready<T: Precise>(
    who: Contender,
    job: &mut Convolution<T>,
) -> Result<Runner<Convolution<T>>> {
    let [samples, taps] = job.lens();
    let (outputs, overlap, least) = (samples + taps - 1, taps - 1, (2 * taps).next_power_of_two());
    let most = (8 * least).max(CACHED).min(outputs.next_power_of_two()).max(least);
    // Beyond the cache, a longer block can win only by taking fewer operations. FFTW would spend a
    // minute planning those that take more.
    let operations =
        |len: usize| (2 * outputs.div_ceil(len - overlap) + 1) * len * len.ilog2() as usize;
    let can_win = |&len: &usize| len <= CACHED.max(least) || operations(len) < operations(len / 2);
    let lengths = (least.ilog2()..=most.ilog2()).map(|bits| 1 << bits).filter(can_win);
    // Two signals of like lengths are best met in one block, which need not be a power of two.
    let block = |odd: usize| odd * outputs.div_ceil(odd).next_power_of_two().max(2);
    let whole = [3, 5, 9, 15].map(block).into_iter().fold(block(1), usize::min);
    let lengths = lengths.chain((whole < 4 * least && !whole.is_power_of_two()).then_some(whole));
    fastest(job, lengths, move |len, job| at(who, len, job))
}

fn at<T: Precise>(
    who: Contender,
    points: usize,
    job: &Convolution<T>,
) -> Result<Runner<Convolution<T>>> {
    let parts = job.pace.parts();
    let (kind, len, spare) =
        if parts == 1 { (Kind::Real, points, 2) } else { (Kind::Complex, 2 * points, 0) };
    let plan = |direction| overwriting(who, kind, &[points], direction);
    let (mut forward, mut inverse) = (plan(Direction::Forward)?, plan(Direction::Inverse)?);
    let (mut block, level) = (Aligned::<T>::zeros(len)?, Level::new());
    let (mut gains, mut bins) = (Aligned::zeros(len + spare)?, Aligned::zeros(len + spare)?);
    let (scale, mut is_known) = (T::narrowed(1.0 / points as f64), false);
    Ok(Box::new(move |Convolution { pace, signal, kernel, output, .. }: &mut Convolution<T>| {
        if !is_known {
            load(&mut block, 0, kernel);
            block[..kernel.len()].iter_mut().for_each(|tap| *tap *= scale);
            forward(&mut block, &mut gains)?;
            is_known = pace.is_kept();
        }

        // Nothing wraps round in a block that has room for every output.
        let overlap = if len < output.len() { kernel.len() - parts } else { 0 };
        for (index, output) in output.chunks_mut(len - overlap).enumerate() {
            let start = index * (len - overlap);
            load(
                &mut block,
                overlap.saturating_sub(start),
                &signal[start.saturating_sub(overlap)..],
            );
            forward(&mut block, &mut bins)?;
            dispatch!(level, _ => multiply(as_pairs_mut(&mut bins), as_pairs(&gains)));
            inverse(&mut bins, &mut block)?;
            output.copy_from_slice(&block[overlap..][..output.len()]);
        }
        Ok(())
    }))
}

/// Fills the block with so many `zeros`, then as many samples as fit, then zeros again.
fn load<T: Precise>(block: &mut [T], zeros: usize, samples: &[T]) {
    let (before, rest) = block.split_at_mut(zeros);
    let (middle, after) = rest.split_at_mut(samples.len().min(rest.len()));
    before.fill(T::zero());
    middle.copy_from_slice(&samples[..middle.len()]);
    after.fill(T::zero());
}

#[inline(always)]
pub fn multiply<T: Precise>(bins: &mut [Complex<T>], gains: &[Complex<T>]) {
    for (bin, gain) in bins.iter_mut().zip(gains) {
        *bin *= gain;
    }
}
