//! Overlap-save on arrays: cyclic convolutions of blocks, each less the outputs that wrapped round.
//!
//! Blocks that share their places along the outer axes make a *band*, which is one run of the output, so
//! that threads can take a band each.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use num_traits::{Float as _, one};

use super::axis::{ConvolvedAxis, sizes};
use super::sample::internals;
use super::{Sample, range};
use crate::base::{Aligned, Element, as_pairs, as_pairs_mut, nearest, try_reserve};
use crate::drive::{Runnable, Workspace, padded};
use crate::kernels::Ends;
use crate::plan::{Approach, Machine, Plan, lengths};
use crate::problem::{Geometry, Placement, Problem};
use crate::{Buffers, Direction, Error};

/// A block takes so many neighbours along a last axis that is not convolved, if it has a vector of them.
const NEIGHBOURS: core::ops::RangeInclusive<usize> = 8..=64;

/// An axis, as blocks divide it.
struct Cut {
    axis: ConvolvedAxis,
    /// Of a block, and the elements in it from one index to the next.
    len: usize,
    stride: usize,
    /// The index in a block of its first output, and how many it gives.
    skipped: usize,
    kept: usize,
}

pub struct ArrayBlocks<S: Sample> {
    cuts: Vec<Cut>,
    /// Forward, and then inverse.
    programs: [Arc<dyn Runnable<S::FourierPart>>; 2],
    machine: Machine,
    /// The reals in a block, and in its spectrum.
    reals: [usize; 2],
    /// A spectrum for each index along the paired axes, of the kernel divided by its excess.
    responses: Aligned<S::FourierPart>,
    /// One for each of those, so that a huge kernel does not make another underflow.
    kernel_excesses: Vec<S::FourierPart>,
    scale: S::FourierPart,
}

impl Cut {
    fn new(axis: &ConvolvedAxis, len: usize) -> Self {
        // One block needs room only for what would wrap round onto the outputs.
        let (skipped, kept) = match len >= whole(axis) {
            true if axis.taps() > 1 => (axis.first, axis.lens[2]),
            _ => (axis.taps() - 1, (len + 1 - axis.taps()).min(axis.lens[2])),
        };
        Self { axis: axis.clone(), len, stride: 0, skipped, kept }
    }

    fn blocks(&self) -> usize {
        self.axis.lens[2].div_ceil(self.kept)
    }

    /// Unless it is the last along which a block has any length.
    fn is_outer(&self) -> bool {
        self.stride > 1 || self.len == 1
    }

    /// Of the block whose first output is element `at` of an array.
    fn reach(&self, at: usize) -> Reach {
        let place = self.axis.place(self.axis.index(at));
        let zeros = self.skipped.saturating_sub(place);
        let first = place.saturating_sub(self.skipped);
        Reach { zeros, first, count: self.axis.lens[0].saturating_sub(first).min(self.len - zeros) }
    }

    /// Likewise.
    fn outputs(&self, at: usize) -> usize {
        self.kept.min(self.axis.lens[2] - self.axis.index(at))
    }
}

/// The least length of a block that gives all the outputs along an axis.
fn whole(ConvolvedAxis { lens: [len, taps, outputs], first, .. }: &ConvolvedAxis) -> usize {
    (len + taps - 1 - first).max(first + outputs).max(*taps).max(*len)
}

/// The cheapest length of a block along each axis, with their cost in the units of the planner's model.
pub fn cheapest<S: Sample>(axes: &[ConvolvedAxis], machine: Machine) -> (Vec<usize>, u64) {
    let choices = Vec::from_iter(axes.iter().enumerate().map(|(index, axis)| match axis.taps() {
        1 if index + 1 == axes.len() && !axis.is_paired && axis.lens[2] >= *NEIGHBOURS.start() => {
            Vec::from([axis.lens[2].min(*NEIGHBOURS.end())])
        }
        1 => Vec::from([1]),
        taps => lengths::block_lengths(taps, whole(axis), machine),
    }));
    let cost = |lens: &[usize]| {
        let blocks = axes.iter().zip(lens).map(|(axis, &len)| Cut::new(axis, len).blocks() as u64);
        let reals = S::FOURIER_PARTS.element.reals();
        blocks.fold(
            lengths::block_cost(lens, reals, machine, size_of::<S::FourierPart>()),
            u64::saturating_mul,
        )
    };
    // One axis at a time, until none gains.
    let mut lens = Vec::from_iter(choices.iter().map(|lens| lens[lens.len().min(7) - 1]));
    let mut least = cost(&lens);
    loop {
        let before = least;
        for (axis, &len) in choices
            .iter()
            .enumerate()
            .flat_map(|(axis, lens)| lens.iter().map(move |len| (axis, len)))
        {
            let kept = core::mem::replace(&mut lens[axis], len);
            match cost(&lens) {
                lower if lower < least => least = lower,
                _ => lens[axis] = kept,
            }
        }
        if least == before {
            return (lens, least);
        }
    }
}

impl<S: Sample> ArrayBlocks<S> {
    /// The kernel must have some length along an axis that is not paired.
    pub fn new(
        axes: &[ConvolvedAxis],
        lens: &[usize],
        kernel: &[S],
        machine: Machine,
    ) -> Result<Self, Error> {
        let convolved = Vec::from_iter((0..axes.len()).filter(|&axis| axes[axis].taps() > 1));
        let geometry = match S::FOURIER_PARTS.element {
            Element::Real => Geometry::real(lens, Some(&convolved)),
            Element::Complex => Geometry::complex(lens, Some(&convolved)),
        }?;
        let mut cuts =
            Vec::from_iter(axes.iter().zip(lens).map(|(axis, &len)| Cut::new(axis, len)));
        cuts.iter_mut().rfold(1, |stride, cut| {
            cut.stride = stride;
            stride * cut.len
        });
        let problem = Problem::packed(&geometry, Direction::Forward);
        let forward = (internals::<S>().prepare)(Plan::new(
            problem,
            Approach::for_rows(geometry.len() / lens[convolved[convolved.len() - 1]]),
            machine,
            size_of::<S::FourierPart>(),
        ))?;
        let back = Problem {
            placement: Placement::Overwritten,
            ..Problem::packed(&geometry, Direction::Inverse)
        };
        let inverse = forward.sibling(forward.plan().sibling(back))?;
        let extent = geometry.extent(Direction::Forward);
        let mut this = Self {
            cuts,
            programs: [forward, inverse],
            machine,
            reals: [extent.input, extent.output],
            responses: Aligned::default(),
            kernel_excesses: Vec::new(),
            scale: nearest(1.0 / geometry.points() as f64),
        };
        this.set_responses(kernel)?;
        Ok(this)
    }

    pub fn shape(&self) -> Vec<usize> {
        self.cuts.iter().map(|cut| cut.len).collect()
    }

    fn paired(&self) -> impl Iterator<Item = &ConvolvedAxis> {
        self.cuts.iter().map(|cut| &cut.axis).filter(|axis| axis.is_paired)
    }

    fn set_responses(&mut self, kernel: &[S]) -> Result<(), Error> {
        let count: usize = self.paired().map(|axis| axis.lens[1]).product();
        let mut responses = Aligned::zeros(count.saturating_mul(self.reals[1]))?;
        try_reserve(&mut self.kernel_excesses, count)?;
        let is_safe = range::excess(kernel) == one();
        let mut scratch = Aligned::zeros(self.scratch_len())?;
        let (block, rest) = scratch.split_at_mut(padded(self.reals[0]));
        let block = &mut block[..self.reals[0]];
        for (mut index, response) in responses.chunks_mut(self.reals[1]).enumerate() {
            let mut first = 0;
            for axis in self.paired() {
                (first, index) =
                    (first + index % axis.lens[1] * axis.strides[1], index / axis.lens[1]);
            }
            let samples = (S::FOURIER_PARTS.samples_mut)(block);
            samples.fill(S::default());
            place_kernel(&self.cuts, &kernel[first..], samples);
            let excess = if is_safe { one() } else { range::excess(samples) };
            range::scale(samples, excess.recip());
            self.kernel_excesses.push(excess);
            self.programs[0].run_array(block, response, Ends::plain(), Workspace::alone(rest));
        }
        self.responses = responses;
        Ok(())
    }

    /// In reals.
    pub fn scratch_len(&self) -> usize {
        self.reals.map(padded).iter().sum::<usize>()
            + self.programs.iter().fold(0, |most, program| program.scratch_len().max(most))
    }

    /// Tells whether every block came out finite at the first try.
    pub fn run(
        &self,
        signals: &[S],
        [signal_len, output_len]: [usize; 2],
        outputs: &mut [S],
        work: &mut Workspace<'_, S::FourierPart>,
    ) -> bool {
        let all_finite = AtomicBool::new(true);
        let outer = self.cuts.iter().position(|cut| cut.len > 1).unwrap_or(0);
        let (cut, inner) = (&self.cuts[outer], &self.cuts[outer + 1..]);
        let slab_len = sizes(core::slice::from_ref(&cut.axis))[2];
        let band_len = cut.kept * cut.axis.strides[2];
        let count = outputs.len() / slab_len * cut.blocks();
        let per_band = inner.iter().map(Cut::blocks).product::<usize>();
        let bands = outputs.chunks_mut(slab_len).enumerate().flat_map(|(slab, outputs)| {
            outputs
                .chunks_mut(band_len)
                .enumerate()
                .map(move |(band, outputs)| (slab * slab_len + band * band_len, outputs))
        });
        let job = |(at, band): (usize, &mut [S]), mut work: Workspace<'_, S::FourierPart>| {
            let signal = &signals[at / output_len * signal_len..][..signal_len];
            for mut block in 0..per_band {
                let mut offset = 0;
                for cut in inner.iter().rev() {
                    (offset, block) = (
                        offset + block % cut.blocks() * cut.kept * cut.axis.strides[2],
                        block / cut.blocks(),
                    );
                }
                let (at, output) = (at % output_len + offset, &mut band[offset..]);
                if !self.convolve_block(signal, at, output, work.reborrow()) {
                    all_finite.store(false, Relaxed);
                }
            }
        };
        match work.helpers {
            Some(helpers) if count > helpers.count => work.share(self.scratch_len(), bands, job),
            // With too few to go round, each transform in turn gets all the threads.
            _ => bands.for_each(|band| job(band, work.reborrow())),
        }
        all_finite.into_inner()
    }

    /// The block whose first output is element `at` of an array, and the first of `output`. Tells whether it
    /// came out finite at the first try.
    fn convolve_block(
        &self,
        signal: &[S],
        at: usize,
        output: &mut [S],
        work: Workspace<'_, S::FourierPart>,
    ) -> bool {
        let (block, work) = work.take(self.reals[0]);
        let (bins, mut work) = work.take(self.reals[1]);

        let (response, _) = self
            .paired()
            .fold((0, 1), |(sum, unit), axis| (sum + axis.index(at) * unit, unit * axis.lens[1]));
        let kernel_excess = self.kernel_excesses[response];
        let response = as_pairs(&self.responses[response * self.reals[1]..][..self.reals[1]]);
        let samples = S::FOURIER_PARTS.samples_mut;
        let kernels = (internals::<S>().kernels)(self.machine.isa);
        let mut filter = |block: &mut [S::FourierPart]| {
            self.programs[0].run_array(block, bins, Ends::plain(), work.reborrow());
            kernels.multiply(Buffers::InPlace(as_pairs_mut(bins)), response, false, Ends::plain());
            self.programs[1].run_array(
                bins,
                block,
                Ends::new(Direction::Inverse, self.scale),
                work.reborrow(),
            );
        };
        gather(&self.cuts, at, signal, samples(block));
        filter(block);
        // Overflow is rare, and looking for it afterwards saves a pass over the signal.
        let is_finite = self.machine.isa.vectorize(
            #[inline(always)]
            || range::is_finite(block),
        );
        if !is_finite {
            gather(&self.cuts, at, signal, samples(block));
            let last = &self.cuts[self.cuts.len() - 1];
            let neighbours = if last.axis.taps() == 1 { last.len } else { 1 };
            scaled_down(samples(block), neighbours, &mut filter);
        }
        if kernel_excess != one() {
            range::scale(samples(block), kernel_excess);
        }
        scatter(&self.cuts, at, self.cuts[0].outputs(at), samples(block), output);
        is_finite
    }
}

/// Filters a block with each of its interleaved neighbours divided by its own excess, so that a huge one does not
/// make another underflow.
#[cold]
fn scaled_down<S: Sample>(
    block: &mut [S],
    neighbours: usize,
    filter: &mut dyn FnMut(&mut [S::FourierPart]),
) {
    let mut excesses = [one::<S::FourierPart>(); *NEIGHBOURS.end()];
    for (first, excess) in excesses[..neighbours].iter_mut().enumerate() {
        *excess = range::excess_of(
            block[first..].chunks(neighbours).flat_map(|run| range::sizes(&run[..1])),
        );
    }
    let scale = |block: &mut [S], factors: [S::FourierPart; *NEIGHBOURS.end()]| {
        for (sample, &factor) in block.chunks_mut(1).zip(factors[..neighbours].iter().cycle()) {
            range::scale(sample, factor);
        }
    };
    scale(block, excesses.map(|excess| excess.recip()));
    filter((S::FOURIER_PARTS.of_mut)(block));
    scale(block, excesses);
}

/// Puts the kernel in a corner of the block, and again for each neighbour that shares it.
fn place_kernel<S: Sample>(cuts: &[Cut], kernel: &[S], block: &mut [S]) {
    let Some((Cut { axis, len, stride, .. }, inner)) = cuts.split_first() else {
        return block[0] = kernel[0];
    };
    let (count, step) = if axis.taps() > 1 { (axis.taps(), axis.strides[1]) } else { (*len, 0) };
    (0..count).for_each(|index| {
        place_kernel(inner, &kernel[index * step..], &mut block[index * stride..])
    });
}

/// Along one axis of a block: the zeros before its samples, the index of the first, and their number.
#[derive(Clone, Copy)]
struct Reach {
    zeros: usize,
    first: usize,
    count: usize,
}

/// Fills a block with the samples that its outputs need, and with zeros beyond the signal's ends.
fn gather<S: Sample>(cuts: &[Cut], at: usize, signal: &[S], block: &mut [S]) {
    gather_by(cuts, at, cuts[0].reach(at), signal, block);
}

/// Each axis works out the next one's reach, since its divisions take as long as copying a short line.
fn gather_by<S: Sample>(
    cuts: &[Cut],
    at: usize,
    Reach { zeros, first, count }: Reach,
    signal: &[S],
    block: &mut [S],
) {
    let (cut @ &Cut { ref axis, stride, .. }, inner) = (&cuts[0], &cuts[1..]);
    let (leading, block) = block.split_at_mut(zeros * stride);
    let (block, trailing) = block.split_at_mut(count * stride);
    [leading, trailing]
        .into_iter()
        .filter(|zeros| !zeros.is_empty())
        .for_each(|zeros| zeros.fill(S::default()));
    let mut signal = signal.get(first * axis.strides[0]..).unwrap_or_default();
    let step = axis.strides[0];
    if let Some(next) = inner.first().filter(|_| cut.is_outer()) {
        let reach = next.reach(at);
        return (0..count).for_each(|index| {
            gather_by(
                inner,
                at,
                reach,
                &signal[index * step..],
                &mut block[index * stride..][..stride],
            )
        });
    }
    // Whatever axes are left have one index in a block.
    for Cut { axis, .. } in inner {
        signal = signal.get(axis.place(axis.index(at)) * axis.strides[0]..).unwrap_or_default();
    }
    match step {
        1 => block.copy_from_slice(&signal[..count]),
        _ => block.iter_mut().zip(signal.iter().step_by(step)).for_each(|(to, &from)| *to = from),
    }
}

/// Copies out what a block keeps, which is `count` indices of the first axis.
fn scatter<S: Sample>(cuts: &[Cut], at: usize, count: usize, block: &[S], output: &mut [S]) {
    let (cut @ &Cut { ref axis, stride, skipped, .. }, inner) = (&cuts[0], &cuts[1..]);
    let (block, step) = (&block[skipped * stride..][..count * stride], axis.strides[2]);
    match inner.first().filter(|_| cut.is_outer()).map(|next| next.outputs(at)) {
        Some(next) => (0..count).for_each(|index| {
            scatter(inner, at, next, &block[index * stride..], &mut output[index * step..])
        }),
        None if step == 1 => output[..count].copy_from_slice(block),
        None => output.iter_mut().step_by(step).zip(block).for_each(|(to, &from)| *to = from),
    }
}
