//! The defining sum along plain lines, with one finite kernel. Most short kernels come here, so it does little else.
//!
//! The sums read the signal where it lies. Near an end they read a copy, with zeros beyond the end.
#![allow(unsafe_code, reason = "threads write parts of one output, which may be new memory")]

use core::ops::Range;

use super::axis::ConvolvedAxis;
use super::cuts::Outputs;
use super::taps::{LONGEST_RUN, TapAxis, Taps};
use crate::drive::Workspace;
use crate::kernels::{
    FEW_WEIGHTS, LEAST_FEW_WIDTH, PATCH_ROWS, SumKernels, TERM_TAPS, TapSums, WIDEST, few_reach,
};
use crate::plan::Model;
use crate::{Error, Float};

/// The reals of a line that a thread takes at a time, and of those near an end that share a copy.
const PIECE: usize = 1 << 15;
const STRIP: usize = 8 * PATCH_ROWS * WIDEST;

/// Every length counts reals.
pub struct Line<T: 'static> {
    kernels: &'static dyn SumKernels<T>,
    /// `None` if the kernel stays in the registers.
    taps: Option<Taps<T>>,
    is_complex: bool,
    /// From one sample of a channel to the next.
    step: usize,
    /// Of a line of the signal, and of the output.
    lens: [usize; 2],
    /// From the first real that a sum reads to its last sample, and from the start of the signal to the last of the first sum.
    reach: usize,
    first: usize,
}

impl<T: Float> Line<T> {
    /// For an axis whose indices are so many reals apart.
    #[inline]
    pub fn new(
        axis: &ConvolvedAxis,
        step: usize,
        parts: usize,
        kernel: &[T],
        model: Model,
    ) -> Result<Self, Error> {
        let along = TapAxis { taps: axis.taps(), step: parts, strides: [step; 2] };
        let reach = (axis.taps() - 1) * step;
        let taps = (step > parts || kernel.len() > FEW_WEIGHTS)
            .then(|| Taps::new(kernel, &mut (0..1), parts, (&[], None, along), model.lanes()));
        Ok(Self {
            kernels: (T::FOURIER_INTERNALS.sums)(model.machine.isa),

            is_complex: parts == 2,
            step,
            lens: [axis.lens[0] * step, axis.lens[2] * step],
            reach: if taps.is_some() { reach } else { few_reach(reach) },
            first: axis.first * step,
            taps: taps.transpose()?,
        })
    }

    pub fn scratch_len(&self) -> usize {
        self.reach + STRIP
    }

    /// The kernel is the one that it was made for.
    pub fn run(
        &self,
        kernel: &[T],
        signals: &[T],
        outputs: Outputs<'_, T>,
        work: &mut Workspace<'_, T>,
    ) {
        let ([len, output_len], pieces) = (self.lens, self.lens[1].div_ceil(PIECE));
        assert!(kernel.len() <= self.reach + self.step);
        let lines = if signals.len() == len { 1 } else { signals.len() / len };
        work.share_or_lend(self.scratch_len(), lines * pieces, |number, work| {
            let (line, piece) =
                if pieces == 1 { (number, 0) } else { (number / pieces, number % pieces) };
            let (signal, piece) =
                (&signals[line * len..][..len], piece * PIECE..output_len.min((piece + 1) * PIECE));
            // SAFETY: no other piece has these outputs.
            unsafe {
                self.sum(
                    [kernel, signal],
                    piece,
                    outputs.at(line * output_len, output_len),
                    work.scratch,
                )
            }
        });
    }

    /// # Safety
    /// Those outputs of the line that starts at `to` must be writable.
    #[inline]
    unsafe fn sum(
        &self,
        [kernel, signal]: [&[T]; 2],
        Range { mut start, end }: Range<usize>,
        to: *mut T,
        copy: &mut [T],
    ) {
        let &Self { kernels, ref taps, is_complex, step, reach, .. } = self;
        let (terms, weights) =
            taps.as_ref().map_or((&[][..], kernel), |taps| (&taps.terms, &taps.weights));
        let sums =
            TapSums { terms, layout: 0, step, weights, is_complex, rows: None, width: 0, spare: 0 };
        // The ends of a short line would each leave a patch nearly empty, so all of it is copied.
        let is_short = end - start <= STRIP && reach < STRIP / 8;

        while start < end {
            // The first sum's samples are from `reach` before this place.
            let place = self.first + start;
            let inside = signal.len().saturating_sub(place).min(end - start);
            let (from, width, terms) = if place >= reach
                && inside >= LEAST_FEW_WIDTH
                && (!is_short || inside == end - start)
            {
                (&signal[place - reach..], inside, terms)
            } else {
                let early = reach.saturating_sub(place);
                let width = if is_short || early == 0 {
                    STRIP
                } else {
                    early.next_multiple_of(WIDEST).min(STRIP)
                };
                let width = width.min(end - start);
                let samples = &signal[place + early - reach..signal.len().min(place + width)];
                // Terms that meet only zeros are left out. No tap of one is further than this from its first.
                let extent = TERM_TAPS * WIDEST + LONGEST_RUN * step;
                let used = early.saturating_sub(width + extent)..early + samples.len();
                let before = |real: usize| terms.partition_point(|term| term.offsets[0] < real);
                copy[used.start..early].fill(T::zero());
                copy[early..used.end].copy_from_slice(samples);
                copy[used.end..(used.end + extent).min(reach) + width].fill(T::zero());
                (&*copy, width, &terms[before(used.start)..before(used.end)])
            };
            let (from, to) =
                (from[..reach + width.max(LEAST_FEW_WIDTH)].as_ptr(), to.wrapping_add(start));
            // SAFETY: the samples of these sums are in the signal or in the copy.
            unsafe {
                if taps.is_some() {
                    kernels.sum_taps(&TapSums { terms, width, ..sums }, from, to);
                } else {
                    kernels.sum_few_taps(kernel, is_complex, (from, to), width);
                }
            }
            start += width;
        }
    }
}
