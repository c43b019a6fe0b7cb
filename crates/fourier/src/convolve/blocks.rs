//! Overlap-save: cyclic convolutions of blocks, each less the outputs that wrapped round.

use alloc::vec::Vec;
use core::ops::Range;

use super::spectral::Spectral;
use super::{Sample, copy_padded};
use crate::plan::Plan;
use crate::tables::{Aligned, try_reserve};
use crate::{Error, MAX_LEN};

/// Planning and weighing the candidates costs about this much, in the model's units.
const COST_OF_CHOOSING: u64 = 100_000;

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
        if limit < COST_OF_CHOOSING {
            return None;
        }
        let whole = signal + taps - 1;
        let lengths = (taps.ilog2().max(5)..).flat_map(|bits| [4, 5, 6].map(|n| n << (bits - 2)));
        let lengths = lengths.filter(|&len| len > taps + taps / 4).take_while(|&len| len < whole);
        let overlapping = lengths.take(LENGTHS_TRIED).map(|len| Self { len, overlap: taps - 1 });
        let one = (whole <= (MOST_KERNELS_IN_ONE * taps).min(MAX_LEN)).then(|| Self {
            len: 2 * Plan::fastest_len::<S::FourierPart>(whole.div_ceil(2)),
            overlap: 0,
        });
        let candidates = overlapping.chain(one).filter(|blocks| blocks.len <= MAX_LEN);
        let costed = candidates.map(|blocks| (blocks.cost::<S>(window.len()), blocks));
        costed.min_by_key(|&(cost, _)| cost).filter(|&(cost, _)| cost < limit).map(|(_, best)| best)
    }

    fn cost<S: Sample>(self, outputs: usize) -> u64 {
        let points = self.len * S::FOURIER_PARTS.element.reals() / 2;
        Plan::convolution_cost::<S::FourierPart>(points, outputs.div_ceil(self.len - self.overlap))
    }

    pub fn convolve<S: Sample>(
        self,
        signal: &[S],
        kernel: &[S],
        window: Range<usize>,
    ) -> Result<Vec<S>, Error> {
        let Self { len, overlap } = self;
        let mut fft = Spectral::<S>::new(len)?;
        let mut block = Aligned::zeros(len)?;
        let (mut bins, mut response) =
            (Aligned::zeros(fft.working_bins())?, Aligned::zeros(fft.bins())?);
        block[..kernel.len()].copy_from_slice(kernel);
        fft.forward(&block, &mut response);

        let mut output = Vec::new();
        try_reserve(&mut output, window.len())?;
        let first = if overlap == 0 { 0 } else { window.start };
        for start in (first..window.end).step_by(len - overlap) {
            let inside = start.checked_sub(overlap).and_then(|from| signal.get(from..from + len));
            if inside.is_none() {
                copy_padded(signal, start, overlap, &mut block);
            }
            fft.filter(inside, &response, &mut bins, &mut block);
            let wanted =
                window.start.saturating_sub(start)..(window.end - start).min(len - overlap);
            output.extend_from_slice(&block[overlap..][wanted]);
        }
        Ok(output)
    }
}
