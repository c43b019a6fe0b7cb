//! Overlap-save, for every rank: fused convolutions of blocks, each less the outputs that wrapped round.
//!
//! A block that is one run of the caller's samples is read and written where it lies. Any other goes through a box.
#![allow(unsafe_code, reason = "threads write interleaved blocks of one output")]

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::axis::ConvolvedAxis;
use super::cuts::{Block, Cut, Cuts, OnStack, Outputs};
use super::range;
use super::sides::Sides;
use crate::base::{Aligned, nearest, try_reserve};
use crate::drive::Workspace;
use crate::drive::fused::{enter, leave, travel};
use crate::kernels::{FusedBlock, Place, Prefetch, Trip, WIDEST, Window};
use crate::plan::Model;
use crate::{Error, Float};

pub struct Blocks<T: 'static> {
    pub cuts: Cuts<T>,
    fused: Arc<FusedBlock<T>>,
    model: Model,
    /// The axis along which a block is one run of the signal and of the output, if there is one.
    line: Option<usize>,
    /// The bins of each of the paired axes' kernels, divided by its excess.
    responses: Aligned<T>,
    /// One for each of those, so that a huge kernel does not make another underflow. It is empty if all are 1.
    excesses: Vec<T>,
}

impl<T: Float> Blocks<T> {
    /// The kernel must be finite. It is `usual` if each of the paired axes' kernels is known to need no scaling.
    pub fn new(
        axes: &[ConvolvedAxis],
        (sides, fused): (&Sides, Arc<FusedBlock<T>>),
        parts: usize,
        kernel: &[T],
        usual: bool,
        model: Model,
    ) -> Result<Self, Error> {
        let internals = T::FOURIER_INTERNALS;
        let all = axes
            .iter()
            .zip(&sides.lens)
            .map(|(axis, &len)| Cut::wrapping(axis, len, sides.unit))
            .collect();
        let cuts = Cuts::new((internals.sums)(model.machine.isa), all, parts, true);
        let last = axes.len() - 1;
        let line = (sides.across && sides.lens[last] * parts == cuts.box_len).then_some(last);
        let mut this =
            Self { cuts, fused, model, line, responses: Aligned::default(), excesses: Vec::new() };
        this.set_responses(kernel, usual)?;
        Ok(this)
    }

    fn set_responses(&mut self, kernel: &[T], usual: bool) -> Result<(), Error> {
        let (Self { cuts, fused, excesses, line, model, .. }, work) =
            (&mut *self, &mut Workspace::alone(&mut []));
        let mut responses =
            Aligned::zeros(cuts.kernel_starts().len().saturating_mul(fused.reals()))?;
        // The neighbours in the lanes each get a copy.
        let side = |Cut { axis, len, stride, .. }: &Cut| match axis.taps() {
            1 => [*len, 0, *stride],
            taps => [taps, axis.strides[1], *stride],
        };
        let sides = OnStack::from_iter(cuts.all.iter().map(side));
        let len =
            sides.iter().fold(cuts.element, |len, [count, _, stride]| len + (count - 1) * stride);
        let mut placed = Aligned::zeros(if usual && line.is_some() { 0 } else { len })?;
        try_reserve(excesses, if usual { 0 } else { cuts.kernel_starts().len() })?;
        let points = fused.shape.slots * if fused.shape.across { model.lanes() } else { 1 };
        for (start, bins) in cuts.kernel_starts().zip(responses.chunks_mut(fused.reals())) {
            if !placed.is_empty() {
                // SAFETY: the box is borrowed here alone.
                unsafe {
                    cuts.copy(
                        &mut sides.clone(),
                        Some(&kernel[start..]),
                        Outputs::new(&mut placed),
                        0,
                    )
                };
            }
            if !usual {
                let excess = range::kernel_excess(range::peak(model.machine.isa, &placed));
                range::scale(&mut placed, excess.recip());
                excesses.push(excess);
            }
            enter(
                fused,
                0,
                if placed.is_empty() { &kernel[start..][..len] } else { &placed },
                bins,
                work,
            );
            travel(
                fused,
                Trip::Down(nearest(1.0 / points as f64)),
                bins,
                &mut Prefetch::none(),
                work,
            );
        }
        if excesses.iter().all(T::is_one) {
            excesses.clear();
        }
        self.responses = responses;
        Ok(())
    }

    /// In reals: the tile, the bins that a bank shares, and the box.
    fn scratch_lens(&self, careful: bool) -> [usize; 3] {
        let tile = self.fused.reals();
        [
            tile,
            if self.cuts.members > 1 { tile } else { 0 },
            if careful || self.line.is_none() {
                self.cuts.box_len.next_multiple_of(WIDEST)
            } else {
                0
            },
        ]
    }

    pub fn scratch_len(&self, careful: bool) -> usize {
        self.scratch_lens(careful).map(crate::drive::padded).iter().sum()
    }

    /// Whether only a careful run gives the right outputs.
    pub fn needs_care(&self) -> bool {
        !self.excesses.is_empty()
    }

    /// Tells whether every output is sure to be finite. If it is `careful`, it takes a NaN or an infinity for a zero, and
    /// scales whatever would overflow.
    pub fn run(
        &self,
        signals: &[T],
        outputs: Outputs<'_, T>,
        careful: bool,
        work: &mut Workspace<'_, T>,
    ) -> bool {
        let (all_finite, lens) = (AtomicBool::new(true), self.scratch_lens(careful));
        let members = if careful { 1 } else { self.cuts.members };
        let streams = self.line.is_some()
            && (size_of::<T>() * self.fused.reals()..size_of_val(signals))
                .contains(&self.model.machine.streaming_bytes());
        work.share_or_lend(
            self.scratch_len(careful),
            self.cuts.blocks(signals) / members,
            |number, work| {
                let (tile, work) = work.take(lens[0]);
                let (bins, work) = work.take(lens[1]);
                let (packed, mut work) = work.take(lens[2]);
                let (work, block, fused) = (&mut work, &mut Block::default(), &*self.fused);
                self.cuts.find(number * members, block);
                if careful {
                    return self.carefully(block, signals, outputs, [tile, packed], work);
                }
                let mut ahead = Prefetch::none();
                let (zeros, samples) = match self.line.map(|line| block.reaches[line]) {
                    Some(reach) => {
                        let (samples, next) = (
                            &signals[block.sample..][..reach.samples * self.cuts.element],
                            reach.outputs * self.cuts.element,
                        );
                        if streams {
                            ahead = Prefetch::new(
                                [samples.as_ptr_range().end, outputs.at(block.output + next, 0)],
                                self.model.machine.isa.vector_bytes(),
                            );
                        }
                        (block.zeros, samples)
                    }
                    None => {
                        self.gather(block, signals, packed);
                        (0, &*packed)
                    }
                };
                enter(fused, zeros, samples, if members > 1 { bins } else { tile }, work);
                if members > 1 {
                    travel(fused, Trip::Down(T::one()), bins, &mut Prefetch::none(), work);
                }
                for member in 0..members {
                    if member > 0 {
                        self.cuts.find(number * members + member, block);
                    }
                    let response = self.response(block);
                    travel(
                        fused,
                        if members > 1 { Trip::Back(bins, response) } else { Trip::Both(response) },
                        tile,
                        &mut ahead,
                        work,
                    );
                    if !self.store(block, tile, packed, outputs, work) {
                        all_finite.store(false, Relaxed);
                    }
                }
            },
        );
        all_finite.into_inner()
    }

    /// The box is padded with zeros to whole vectors.
    fn gather(&self, block: &Block, signals: &[T], packed: &mut [T]) {
        packed.last_chunk_mut::<WIDEST>().into_iter().for_each(|last| last.fill(T::zero()));
        self.cuts.gather(block, signals, packed);
    }

    fn response(&self, block: &Block) -> &[T] {
        &self.responses[block.kernel * self.fused.reals()..]
    }

    /// The reals of a box before its first output.
    fn skipped(&self) -> usize {
        self.cuts.all.iter().map(|cut| cut.skipped * cut.stride).sum()
    }

    /// Tells whether the block is sure to be finite.
    fn store(
        &self,
        block: &Block,
        tile: &[T],
        packed: &mut [T],
        outputs: Outputs<'_, T>,
        work: &mut Workspace<'_, T>,
    ) -> bool {
        let Some(line) = self.line else {
            let is_finite = self.unload(tile, packed, work);
            // SAFETY: no other block has these outputs.
            unsafe { self.cuts.scatter(block, &packed[self.skipped()..], outputs) };
            return is_finite;
        };
        let (first, len) = (self.skipped(), block.reaches[line].outputs * self.cuts.element);
        let to =
            Window { start: Place::new(outputs.at(block.output, len)), valid: first..first + len };
        // SAFETY: likewise.
        unsafe { leave(&self.fused, tile, &to, work) }
    }

    /// Likewise to a whole box.
    fn unload(&self, tile: &[T], packed: &mut [T], work: &mut Workspace<'_, T>) -> bool {
        let to = Window { valid: 0..packed.len(), start: Place::new(packed.as_mut_ptr()) };
        // SAFETY: the window is the slice.
        unsafe { leave(&self.fused, tile, &to, work) }
    }

    /// A block that needs no care comes out the same to the bit. Each of the neighbours in the lanes is divided by its own
    /// excess, so that a huge one does not make another underflow.
    #[cold]
    fn carefully(
        &self,
        block: &Block,
        signals: &[T],
        outputs: Outputs<'_, T>,
        [tile, packed]: [&mut [T]; 2],
        work: &mut Workspace<'_, T>,
    ) {
        let (parts, mut excesses) = (self.cuts.element, [T::one(); WIDEST]);
        let excesses =
            &mut excesses[..if self.fused.shape.across { 1 } else { self.model.lanes() }];
        let scale = |packed: &mut [T], excesses: &[T], factor: fn(T) -> T| {
            let factors = excesses.iter().map(|&excess| factor(excess)).cycle();
            packed
                .chunks_mut(parts)
                .zip(factors)
                .for_each(|(sample, factor)| range::scale(sample, factor));
        };
        for scales in [false, true] {
            self.gather(block, signals, packed);
            packed
                .iter_mut()
                .for_each(|part| *part = if part.is_finite() { *part } else { T::zero() });
            if scales {
                let step = parts * excesses.len();
                for (lane, excess) in excesses.iter_mut().enumerate() {
                    *excess = range::excess_of(
                        packed[lane * parts..]
                            .chunks(step)
                            .flat_map(|run| range::sizes(&run[..parts])),
                    );
                }
                scale(packed, excesses, T::recip);
            }
            enter(&self.fused, 0, packed, tile, work);
            travel(
                &self.fused,
                Trip::Both(self.response(block)),
                tile,
                &mut Prefetch::none(),
                work,
            );
            if self.unload(tile, packed, work) {
                break;
            }
        }
        // A small factor goes first, since the outputs may fit only once they have both.
        let kernel_excess = self.excesses.get(block.kernel).copied().unwrap_or(T::one());
        range::scale(packed, kernel_excess.min(T::one()));
        if !excesses.iter().all(T::is_one) {
            scale(packed, excesses, |excess| excess);
        }
        range::scale(packed, kernel_excess.max(T::one()));
        // SAFETY: no other block has these outputs.
        unsafe { self.cuts.scatter(block, &packed[self.skipped()..], outputs) };
    }
}
