//! Convolution of arrays by the defining sum: each line of the output is a sum of convolutions of lines.
//!
//! Zeros stand for the samples beyond a line's ends only if its taps are all finite. So a NaN or an
//! infinity spoils only the sums that it is in.

use alloc::vec::Vec;

use super::axis::ConvolvedAxis;
use super::direct::{self, RUN, Sum, Taps};
use super::{Sample, copy_padded, range};
use crate::Error;
use crate::base::try_collect;
use crate::drive::Workspace;
use crate::kernels::MOST_TAPS;
use crate::simd::VectorSet;

/// Adding up more lines than this could pass the promised error.
const MOST_LINES: usize = 9;
/// Starting a sum, in the units of the planner's cost model.
const CALL: u64 = 200;
/// Near the ends of a line, so many outputs are summed together, on a copy that is padded with zeros.
const GROUP: usize = 128;
/// With fewer taps than this, that copy costs more than summing each output alone.
const LEAST_TAPS_TO_PAD: usize = 8;

pub struct Sums<S: Sample> {
    /// Those outside the lines.
    outer: Vec<ConvolvedAxis>,
    /// The last one that the kernel has any length along. Each of its places is a run of neighbours.
    line: ConvolvedAxis,
    taps: Taps<S>,
    /// For each line of the kernel, whether it can meet zeros. It is empty if no line is padded.
    can_pad: Vec<bool>,
}

/// The axes outside the lines, and the one along them.
fn parted(axes: &[ConvolvedAxis]) -> (&[ConvolvedAxis], ConvolvedAxis) {
    let last = axes.iter().rposition(|axis| axis.lens[1] > 1).unwrap_or(0);
    match &axes[last] {
        // With a kernel for each run, a line is one run.
        paired @ ConvolvedAxis { is_paired: true, .. } => {
            (&axes[..=last], ConvolvedAxis { lens: [1; 3], is_paired: false, ..*paired })
        }
        line => (&axes[..last], line.clone()),
    }
}

impl<S: Sample> Sums<S> {
    /// In the units of the planner's cost model, or `u64::MAX` if it could pass the promised error.
    pub fn cost(axes: &[ConvolvedAxis]) -> u64 {
        let (outer, line) = parted(axes);
        let lines = outer
            .iter()
            .fold(1_usize, |lines, axis| lines.saturating_mul(axis.taps().min(axis.lens[0])));
        if lines > MOST_LINES {
            return u64::MAX;
        }
        let edges = (2 * (line.taps() - 1)).min(line.lens[2]) as u64;
        let edge = direct::cost::<S>(line.taps(), line.strides[2]).saturating_add(CALL);
        let each = direct::cost::<S>(line.taps(), line.lens[2] * line.strides[2])
            .saturating_add(edge.saturating_mul(edges + 1));
        outer.iter().fold(each.saturating_mul(lines as u64), |cost, axis| {
            cost.saturating_mul(axis.lens[2] as u64)
        })
    }

    pub fn new(axes: &[ConvolvedAxis], kernel: &[S], isa: VectorSet) -> Result<Self, Error> {
        let (outer, line) = parted(axes);
        let can_pad = if line.strides[2] == 1 && line.taps() >= LEAST_TAPS_TO_PAD {
            try_collect(kernel.chunks(line.taps()).map(range::is_finite))?
        } else {
            Vec::new()
        };
        Ok(Self { outer: outer.into(), line, taps: Taps::new(kernel, isa)?, can_pad })
    }

    /// In reals.
    pub fn scratch_len(&self) -> usize {
        2 * (RUN + GROUP + MOST_TAPS)
    }

    pub fn run(
        &self,
        signals: &[S],
        [signal_len, output_len]: [usize; 2],
        outputs: &mut [S],
        work: &mut Workspace<'_, S::FourierPart>,
    ) {
        let line_len = self.line.lens[2] * self.line.strides[2];
        let per_piece = work.per_piece(1).min(outputs.len());
        let pieces = outputs.chunks_mut(per_piece.next_multiple_of(RUN)).enumerate();
        work.share(self.scratch_len(), pieces, |(index, mut piece), work| {
            let mut at = index * per_piece.next_multiple_of(RUN);
            while !piece.is_empty() {
                let start = at % line_len;
                let signal = &signals[at / output_len * signal_len..][..signal_len];
                let output;
                (output, piece) =
                    piece.split_at_mut((line_len - start).min(RUN - at % RUN).min(piece.len()));
                let mut adds = false;
                self.each_line(&self.outer, at % output_len, [0, 0], &mut |[first, tap]| {
                    let (signal, spare) = (&signal[first..], &mut *work.scratch);
                    self.sum_line(
                        tap,
                        start,
                        Sum { signal, step: self.line.strides[2], output, adds, spare },
                    );
                    adds = true;
                });
                at += output.len();
            }
        });
    }

    /// Visits the start of each line of the signal that meets the output at `at`, with that of its taps.
    fn each_line(
        &self,
        axes: &[ConvolvedAxis],
        at: usize,
        starts: [usize; 2],
        visit: &mut dyn FnMut([usize; 2]),
    ) {
        let Some((axis, inner)) = axes.split_first() else { return visit(starts) };
        let output = axis.index(at);
        for tap in axis.meeting(output) {
            let indices = [axis.place(output) - tap, if axis.is_paired { output } else { tap }];
            self.each_line(
                inner,
                at,
                [0, 1].map(|array| starts[array] + indices[array] * axis.strides[array]),
                visit,
            );
        }
    }

    /// For the outputs from number `start` of a line on, and the line of taps from `first_tap` on.
    fn sum_line(&self, first_tap: usize, mut start: usize, sum: Sum<'_, S>) {
        let (line, Sum { signal, step, output: mut outputs, adds, spare }) = (&self.line, sum);
        while !outputs.is_empty() {
            // A division takes as long as a short sum.
            let (place, offset) = if step == 1 { (start, 0) } else { (start / step, start % step) };
            let meeting = line.meeting(place);
            let is_near_end = meeting.len() < line.taps();
            if is_near_end && !self.can_pad.is_empty() && self.can_pad[first_tap / line.taps()] {
                let sum = Sum { signal, step, output: outputs, adds, spare };
                let count = self.sum_group(first_tap, start, sum);
                (start, outputs) = (start + count, &mut outputs[count..]);
                continue;
            }
            // Away from the ends, every place up to the signal's last takes all the taps.
            let end = if is_near_end { place + 1 } else { line.lens[0] - line.first };
            let output;
            (output, outputs) = outputs.split_at_mut((end * step - start).min(outputs.len()));
            for first in meeting.clone().step_by(MOST_TAPS) {
                let end = meeting.end.min(first + MOST_TAPS);
                let signal = &signal[(line.first + 1 + place - end) * step + offset..];
                let adds = adds || first > meeting.start;
                self.taps.apply(
                    first_tap + first..first_tap + end,
                    Sum { signal, step, output, adds, spare },
                );
            }
            start += output.len();
        }
    }

    /// Likewise near an end of the line, as far as the end of one group. Returns the number of outputs.
    fn sum_group(&self, first_tap: usize, start: usize, sum: Sum<'_, S>) -> usize {
        let (line, Sum { signal, step, output, adds, spare }) = (&self.line, sum);
        // Groups are fixed in the line, so that the order of a sum does not depend on where a piece starts.
        let (group, place) = (start / GROUP * GROUP, line.place(start));
        let meeting = line.meeting(group).start..line.meeting(group + GROUP - 1).end;
        let until_all_taps = (line.taps() - 1).checked_sub(place).filter(|&count| count > 0);
        let count = output.len().min(group + GROUP - start).min(until_all_taps.unwrap_or(GROUP));
        let (spare, padded) = spare.split_at_mut(2 * RUN);
        let padded = (S::FOURIER_PARTS.samples_mut)(&mut padded[..2 * (GROUP + MOST_TAPS)]);
        for first in meeting.clone().step_by(MOST_TAPS) {
            let end = meeting.end.min(first + MOST_TAPS);
            let padded = &mut padded[..count + end - first - 1];
            copy_padded(&signal[..line.lens[0]], place, end - 1, padded);
            let adds = adds || first > meeting.start;
            self.taps.apply(
                first_tap + first..first_tap + end,
                Sum { signal: padded, step, output: &mut output[..count], adds, spare },
            );
        }
        count
    }
}
