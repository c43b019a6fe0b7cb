//! The defining sum along plain lines, with one finite kernel. Most short kernels come here, so it does little else.
//!
//! The sums read the signal where it lies. Near an end they read a copy, with zeros beyond the end.
#![allow(unsafe_code, reason = "threads write parts of one output, which may be new memory")]

use core::ops::Range;

use super::axis::ConvolvedAxis;
use super::cuts::Outputs;
use super::taps::{LONGEST_RUN, TapAxis, Taps};
use crate::drive::Workspace;
use crate::kernels::{PATCH_ROWS, SumKernels, TERM_TAPS, TapSums, WIDEST};
use crate::plan::Model;
use crate::{Error, Float};

/// The reals of a line that a thread takes at a time, and of those near an end that share a copy.
const PIECE: usize = 1 << 15;
const STRIP: usize = 4 * PATCH_ROWS * WIDEST;

/// Every length counts reals.
pub struct Line<T: 'static> {
    kernels: &'static dyn SumKernels<T>,
    taps: Taps<T>,
    is_complex: bool,
    /// From one sample of a channel to the next.
    step: usize,
    /// Of a line of the signal, and of the output.
    lens: [usize; 2],
    /// From the first sample of a sum to its last, and from the start of the signal to the last of the first sum.
    reach: usize,
    first: usize,
}

impl<T: Float> Line<T> {
    /// For an axis whose indices are so many reals apart.
    pub fn new(
        axis: &ConvolvedAxis,
        step: usize,
        parts: usize,
        kernel: &[T],
        model: Model,
    ) -> Result<Self, Error> {
        let along = TapAxis { taps: axis.taps(), step: parts, strides: [step; 2] };
        Ok(Self {
            kernels: (T::FOURIER_INTERNALS.sums)(model.machine.isa),
            taps: Taps::new(kernel, &mut (0..1), parts, (&[], None, along), model.lanes())?,
            is_complex: parts == 2,
            step,
            lens: [axis.lens[0] * step, axis.lens[2] * step],
            reach: (axis.taps() - 1) * step,
            first: axis.first * step,
        })
    }

    pub fn scratch_len(&self) -> usize {
        self.reach + STRIP
    }

    pub fn run(&self, signals: &[T], outputs: Outputs<'_, T>, work: &mut Workspace<'_, T>) {
        let ([len, output_len], pieces) = (self.lens, self.lens[1].div_ceil(PIECE));
        let lines = if signals.len() == len { 1 } else { signals.len() / len };
        work.share_or_lend(self.scratch_len(), lines * pieces, |number, work| {
            let (line, piece) =
                if pieces == 1 { (number, 0) } else { (number / pieces, number % pieces) };
            let (signal, piece) =
                (&signals[line * len..][..len], piece * PIECE..output_len.min((piece + 1) * PIECE));
            // SAFETY: no other piece has these outputs.
            unsafe {
                self.sum(signal, piece, outputs.at(line * output_len, output_len), work.scratch)
            }
        });
    }

    /// # Safety
    /// Those outputs of the line that starts at `to` must be writable.
    #[inline]
    unsafe fn sum(
        &self,
        signal: &[T],
        Range { mut start, end }: Range<usize>,
        to: *mut T,
        copy: &mut [T],
    ) {
        let &Self {
            kernels,
            taps: Taps { ref terms, ref weights, .. },
            is_complex,
            step,
            reach,
            ..
        } = self;
        let sums =
            TapSums { terms, layout: 0, step, weights, is_complex, rows: None, width: 0, spare: 0 };
        while start < end {
            // The first sum's samples are from `reach` before this place.
            let place = self.first + start;
            let (from, width, terms) = if (reach..signal.len()).contains(&place) {
                (&signal[place - reach..], (signal.len() - place).min(end - start), sums.terms)
            } else {
                let width = reach
                    .checked_sub(place + 1)
                    .map_or(STRIP, |early| (early + 1).next_multiple_of(WIDEST));
                let width = width.min(STRIP).min(end - start);
                let zeros = reach.saturating_sub(place);
                let samples = &signal[place + zeros - reach..signal.len().min(place + width)];
                // Terms that meet only zeros are left out. No tap of one is further than this from its first.
                let extent = TERM_TAPS * WIDEST + LONGEST_RUN * step;
                let used = zeros.saturating_sub(width + extent)..zeros + samples.len();
                let before = |real: usize| terms.partition_point(|term| term.offsets[0] < real);
                copy[used.start..zeros].fill(T::zero());
                copy[zeros..used.end].copy_from_slice(samples);
                copy[used.end..(used.end + extent).min(reach) + width].fill(T::zero());
                (&*copy, width, &terms[before(used.start)..before(used.end)])
            };
            // SAFETY: the samples of these terms are in the signal or in the copy.
            unsafe {
                kernels.sum_taps(
                    &TapSums { terms, width, ..sums },
                    from[..reach + width].as_ptr(),
                    to.add(start),
                )
            };
            start += width;
        }
    }
}
