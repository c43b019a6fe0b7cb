//! Convolution of arrays by the defining sum, a block of outputs at a time.
//!
//! A block reads the signal where it lies. Near an end it reads a copy in a box, with zeros beyond the end.
#![allow(unsafe_code, reason = "threads write interleaved blocks of one output")]

use super::axis::ConvolvedAxis;
use super::cuts::{Block, Cut, Cuts, OnStack, Outputs, PerAxis, each_index};
use super::taps::{MOST_TAPS, TapAxis, Taps, add_product};
use crate::drive::{Workspace, padded};
use crate::kernels::{PATCH_ROWS, TapSums};
use crate::plan::Model;
use crate::{Error, Float};

/// The bytes of a block's outputs, where it may need a box, and of each of its rows.
const BOX_BYTES: usize = 128 << 10;
const ROW_BYTES: usize = 8 << 10;
/// A shorter line is copied whole, if any of it must be.
const SHORT_BYTES: usize = 1 << 10;
pub struct Sums<T: 'static> {
    cuts: Cuts<T>,
    taps: Taps<T>,
    parts: usize,
    /// The axis along the lanes, and any whose indices are the rows of a patch.
    line: usize,
    rows: Option<usize>,
    /// Whether the elements of a line are neighbours, in the signal and in the output.
    are_packed: [bool; 2],
    /// The reals of a box for the samples, and of one for the outputs.
    lens: [usize; 2],
}

/// The axes that are cut, and the reals at each of their indices. A few channels are one element.
pub fn with_element(
    axes: &[ConvolvedAxis],
    parts: usize,
    lanes: usize,
) -> (&[ConvolvedAxis], usize) {
    match axes {
        [.., line, last]
            if last.lens[1] == 1 && !line.is_paired && last.lens[0] * parts < 4 * lanes =>
        {
            (&axes[..axes.len() - 1], last.lens[0] * parts)
        }
        _ => (axes, parts),
    }
}

impl<T: Float> Sums<T> {
    /// In the units of the planner's cost model, or `u64::MAX` if it could pass the promised error.
    pub fn cost(axes: &[ConvolvedAxis], parts: usize, model: Model) -> u64 {
        let ((axes, element), lanes) = (with_element(axes, parts, model.lanes()), model.lanes());
        let (taps, outputs) = axes.iter().fold((1_usize, 1_usize), |(taps, outputs), axis| {
            (taps * axis.taps(), outputs * axis.lens[2])
        });
        let line = axes.iter().rfind(|axis| !axis.is_paired).filter(|_| taps <= MOST_TAPS);
        line.map_or(u64::MAX, |line| {
            let vectors =
                (outputs / line.lens[2]) as u64 * (line.lens[2] * element).div_ceil(lanes) as u64;
            let copies =
                if line.strides[2] == element { 0 } else { 2 * model.block_copy(outputs, element) };
            // Where no two taps share a load, it is the loads that take the time.
            let loads = if taps == line.taps() { (taps.min(lanes) / 4 + 2) / parts } else { 0 };
            // Runs are added up, and each further axis has edges to copy.
            let further = axes.iter().filter(|axis| axis.taps() > 1).count().saturating_sub(1);
            let rest = taps * (parts + 3 * further) / 8;
            model
                .tap_products(vectors.saturating_mul(((taps + loads + rest) * parts) as u64))
                .saturating_add(copies)
        })
    }

    /// Some axis must not be paired.
    pub fn new(
        axes: &[ConvolvedAxis],
        parts: usize,
        kernel: &[T],
        model: Model,
    ) -> Result<Self, Error> {
        let ((axes, element), lanes) = (with_element(axes, parts, model.lanes()), model.lanes());
        let mut unpaired = (0..axes.len()).rev().filter(|&axis| !axes[axis].is_paired);
        let line = unpaired.next().expect("an axis is added if all are paired");
        let is_short = axes[line].lens[2] * element < PATCH_ROWS * lanes;
        let rows = unpaired.next().filter(|&rows| axes[rows].taps() > 1 || is_short);
        let are_packed = [0, 2].map(|array| axes[line].strides[array] == element);

        let mut all = PerAxis::from_iter(axes.iter().map(|axis| Cut::giving(axis, 1)));
        let elements =
            |bytes: usize| (bytes / size_of::<T>() / element).next_multiple_of(lanes).max(lanes);
        all[line] = line_cut(&axes[line], elements(ROW_BYTES), elements(SHORT_BYTES), lanes);
        let mut room = (elements(BOX_BYTES) / all[line].kept).max(1);
        for index in (0..line).rev().filter(|&axis| !axes[axis].is_paired) {
            let most =
                if rows == Some(index) { room.next_multiple_of(PATCH_ROWS) } else { room.max(1) };
            all[index] = Cut::giving(&axes[index], most.min(axes[index].lens[2]));
            room /= all[index].kept;
        }
        let cuts = Cuts::new((T::FOURIER_INTERNALS.sums)(model.machine.isa), all, element, false);

        let along = |index: usize| {
            let Cut { axis, stride, .. } = &cuts.all[index];
            TapAxis {
                taps: axis.taps(),
                step: axis.strides[1],
                strides: [axis.strides[0], *stride],
            }
        };
        let outer = PerAxis::from_iter(
            (0..rows.unwrap_or(line)).filter(|&axis| axes[axis].taps() > 1).map(along),
        );
        let taps = Taps::new(
            kernel,
            &mut cuts.kernel_starts(),
            parts,
            (&outer, rows.map(along), along(line)),
            lanes,
        )?;
        let lens =
            [cuts.box_len.saturating_add(lanes), if are_packed[1] { 0 } else { cuts.box_len }];
        Ok(Self { cuts, taps, parts, line, rows, are_packed, lens })
    }

    /// In reals.
    pub fn scratch_len(&self) -> usize {
        padded(self.lens[0]) + padded(self.lens[1])
    }

    pub fn run(&self, signals: &[T], outputs: Outputs<'_, T>, work: &mut Workspace<'_, T>) {
        work.share_or_lend(self.scratch_len(), self.cuts.blocks(signals), |number, work| {
            let (samples, work) = work.take(self.lens[0]);
            let (block, (sums, _)) = (&mut Block::default(), work.take(self.lens[1]));
            self.cuts.find(number, block);
            let (layout, from) = if block.is_inside && self.are_packed[0] {
                (0, &signals[block.sample..])
            } else {
                self.cuts.gather(block, signals, samples);
                (1, &*samples)
            };
            // SAFETY: no other block has these outputs, and the box is this thread's own.
            unsafe {
                if self.are_packed[1] {
                    self.sum(
                        block,
                        (layout, from),
                        |cut| cut.axis.strides[2],
                        outputs,
                        block.output,
                    );
                } else {
                    self.sum(block, (layout, from), |cut| cut.stride, Outputs::new(sums), 0);
                    self.cuts.scatter(block, sums, outputs);
                }
                if !self.taps.bad.is_empty() {
                    self.add_bad_taps(block, signals, outputs);
                }
            }
        });
    }

    /// # Safety
    /// Nothing else may use the outputs, which start at `first`.
    unsafe fn sum(
        &self,
        block: &Block,
        (layout, from): (usize, &[T]),
        to_stride: fn(&Cut) -> usize,
        to: Outputs<'_, T>,
        first: usize,
    ) {
        let (Self { cuts, taps, .. }, Block { reaches, .. }) = (self, block);
        let stride = |cut: &Cut| [cut.axis.strides[0], cut.stride][layout];
        let mut sides =
            cuts.sides(block, |cut, reach| [reach.outputs, stride(cut), to_stride(cut)]);
        let mut ends = [cuts.element; 2];
        for (cut, reach) in cuts.all.iter().zip(reaches) {
            ends[0] += (reach.len - 1) * stride(cut);
            ends[1] += (reach.outputs - 1) * to_stride(cut);
        }
        let each = taps
            .terms
            .last()
            .map_or(0, |last| last.first + usize::from(last.columns * last.rows) * self.parts);
        let sums = TapSums {
            terms: &taps.terms,
            layout,
            step: cuts.element,
            weights: &taps.weights[block.kernel * each..][..each],
            is_complex: self.parts == 2,
            rows: self.rows.map(|rows| sides[rows]),
            width: reaches[self.line].outputs * cuts.element,
            spare: from[ends[0]..].len(),
        };
        let (from, to) = (from.as_ptr(), to.at(first, ends[1]));
        sides.truncate(self.rows.unwrap_or(self.line));
        let last: usize = sides.iter().map(|side| (side[0] - 1) * side[1]).sum();
        // SAFETY: the block's samples and outputs were just found to be within the two.
        each_index(&sides, [0; 2], &mut |[at, to_at]| unsafe {
            cuts.kernels.sum_taps(
                &TapSums { spare: sums.spare + last - at, ..sums },
                from.add(at),
                to.add(to_at),
            )
        });
    }

    /// # Safety
    /// The block's outputs must be written, and nothing else may use them.
    #[cold]
    unsafe fn add_bad_taps(&self, block: &Block, signals: &[T], outputs: Outputs<'_, T>) {
        let Self { cuts, parts, .. } = self;
        'taps: for &(at, tap) in &self.taps.bad {
            let (mut starts, mut sides) = ([block.sample, block.output], OnStack::new());
            for (Cut { axis, skipped, .. }, reach) in cuts.all.iter().zip(&block.reaches) {
                let index = at / axis.strides[1] % axis.lens[1];
                // Output j of the block has the tap at that index of its box, and j more.
                let place = if axis.is_paired { 0 } else { skipped - index };
                let met = reach.zeros.saturating_sub(place)
                    ..(reach.zeros + reach.samples).saturating_sub(place).min(reach.outputs);
                if met.is_empty() || axis.is_paired && index != reach.output {
                    continue 'taps;
                }
                starts[0] += (met.start + place - reach.zeros) * axis.strides[0];
                starts[1] += met.start * axis.strides[2];
                sides.push([met.len(), axis.strides[0], axis.strides[2]]);
            }
            sides.push([cuts.element / parts, *parts, *parts]);
            each_index(&sides, starts, &mut |[sample, output]| {
                // SAFETY: it is one of the block's outputs.
                let sum =
                    unsafe { core::slice::from_raw_parts_mut(outputs.at(output, *parts), *parts) };
                add_product(sum, &signals[sample..][..*parts], tap);
            });
        }
    }
}

/// A line of more than `short` outputs has blocks of their own for those near its ends.
fn line_cut(axis: &ConvolvedAxis, most: usize, short: usize, lanes: usize) -> Cut {
    let (outputs, reach) = (axis.lens[2], axis.taps() - 1);
    let start = reach.saturating_sub(axis.first).next_multiple_of(lanes);
    let end = match axis.lens[0].saturating_sub(axis.first) {
        inside if inside >= outputs => outputs,
        inside => start + inside.saturating_sub(start) / lanes * lanes,
    };
    if start >= end || outputs <= short && end - start < outputs {
        return Cut::giving(axis, outputs.min(most.max(reach)));
    }
    let kept = (end - start)
        .div_ceil((end - start).div_ceil(most))
        .next_multiple_of(lanes)
        .min(end - start);
    let longest = start.max(outputs - end).max(kept);
    Cut { len: reach + longest, regular: start..end, ..Cut::giving(axis, kept) }
}
