//! Overlap-save: cyclic convolutions of blocks, each less the outputs that wrapped round.

use alloc::vec::Vec;
use core::ops::Range;

use num_traits::one;

use super::spectral::Spectral;
use super::{Sample, copy_padded, range};
use crate::base::{Aligned, try_reserve};
use crate::plan::{Machine, lengths};
use crate::{Error, MAX_LEN};

/// Guessing at every candidate costs about this much, in the model's units, and planning one this much.
const COST_OF_GUESSING: u64 = 10_000;
const COST_OF_PLANNING: u64 = 50_000;

/// Candidates are planned, to compare them better, for up to one part in this many of a call's time.
const SHARE_FOR_CHOOSING: u64 = 64;

/// Three to an octave, up from the kernel's length. Beyond them, the overlap no longer matters.
const LENGTHS_TRIED: usize = 16;

/// One block for everything is weighed only if it is at most this many kernels long.
const MOST_KERNELS_IN_ONE: usize = 32;

#[derive(Clone, Copy, Debug)]
pub struct Blocks {
    pub len: usize,
    /// The outputs to drop from the start of each. It is 0 if one block holds everything.
    pub overlap: usize,
}

impl Blocks {
    /// The cheapest blocks, if they cost less than `limit`.
    pub fn cheaper_than<S: Sample>(
        limit: u64,
        signal: usize,
        taps: usize,
        window: &Range<usize>,
    ) -> Option<Self> {
        if limit < COST_OF_GUESSING + COST_OF_PLANNING {
            return None;
        }
        let whole = signal + taps - 1;
        let lengths = (taps.ilog2().max(5)..).flat_map(|bits| [4, 5, 6].map(|n| n << (bits - 2)));
        let lengths = lengths.filter(|&len| len > taps + taps / 4).take_while(|&len| len < whole);
        let overlapping = lengths.take(LENGTHS_TRIED).map(|len| Self { len, overlap: taps - 1 });
        let holding = [8, 9, 10, 12, 14, 16].into_iter().map(|n| n << (whole.ilog2().max(5) - 3));
        let single = holding.filter(|&len| len >= whole && whole <= MOST_KERNELS_IN_ONE * taps);
        let candidates = overlapping.chain(single.map(|len| Self { len, overlap: 0 }));

        let machine = Machine::current();
        let cost = |blocks: Self, model: fn(usize, usize, Machine, usize) -> u64| {
            let points = blocks.len * S::FOURIER_PARTS.element.reals() / 2;
            model(
                points,
                window.len().div_ceil(blocks.len - blocks.overlap),
                machine,
                size_of::<S::FourierPart>(),
            )
        };
        let mut guessed = Vec::from_iter(
            (candidates.filter(|blocks| blocks.len <= MAX_LEN))
                .map(|blocks| (cost(blocks, lengths::convolution_guess), blocks)),
        );
        guessed.sort_unstable_by_key(|&(guess, _)| guess);
        let &(guess, likeliest) = guessed.first().filter(|(guess, _)| *guess < limit)?;
        match guess / (SHARE_FOR_CHOOSING * COST_OF_PLANNING) {
            0 | 1 => Some(likeliest),
            affordable => (guessed.into_iter().take(affordable as usize).map(|(_, blocks)| blocks))
                .min_by_key(|&blocks| cost(blocks, lengths::convolution_cost)),
        }
    }

    /// Also tells whether every output is finite.
    pub fn convolve<S: Sample>(
        self,
        signal: &[S],
        kernel: &[S],
        window: Range<usize>,
    ) -> Result<(Vec<S>, bool), Error> {
        let (output, is_finite) = self.overlap_save(signal, kernel, window.clone())?;
        if is_finite {
            return Ok((output, true));
        }
        // Overflow is rare, and looking for it afterwards saves a pass over the signal.
        let excess = [signal, kernel].map(range::excess);
        if excess == [one(); 2] {
            return Ok((output, false));
        }
        drop(output);
        let signal = range::divided(signal, excess[0])?;
        let kernel = range::divided(kernel, excess[1])?;
        let (mut output, _) = self.overlap_save(&signal, &kernel, window)?;
        excess.into_iter().for_each(|factor| range::scale(&mut output, factor));
        let is_finite = range::is_finite(&output);
        Ok((output, is_finite))
    }

    /// Likewise, with no remedy for overflow.
    fn overlap_save<S: Sample>(
        self,
        signal: &[S],
        kernel: &[S],
        window: Range<usize>,
    ) -> Result<(Vec<S>, bool), Error> {
        let Self { len, overlap } = self;
        let mut fft = Spectral::<S>::new(len, Machine::current())?;
        let mut block = Aligned::zeros(len)?;
        let mut response = Aligned::zeros(fft.bins())?;
        block[..kernel.len()].copy_from_slice(kernel);
        fft.forward(&block, &mut response);

        let (mut output, mut is_finite) = (Vec::new(), true);
        try_reserve(&mut output, window.len())?;
        let first = if overlap == 0 { 0 } else { window.start };
        for start in (first..window.end).step_by(len - overlap) {
            let inside = start.checked_sub(overlap).and_then(|from| signal.get(from..from + len));
            if inside.is_none() {
                copy_padded(signal, start, overlap, &mut block);
            }
            fft.filter(inside, &response, &mut block);
            let wanted =
                window.start.saturating_sub(start)..(window.end - start).min(len - overlap);
            let wanted = &block[overlap..][wanted];
            is_finite &= range::is_finite(wanted);
            output.extend_from_slice(wanted);
        }
        Ok((output, is_finite))
    }
}
