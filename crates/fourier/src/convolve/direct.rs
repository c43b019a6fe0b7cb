//! Convolution by its defining sum.

use alloc::vec::Vec;
use core::ops::Range;

use super::sample::internals;
use super::{Sample, copy_padded, range};
use crate::Error;
use crate::base::{Aligned, CACHE_LINE, Element, as_pairs, as_pairs_mut, try_collect, try_reserve};
use crate::kernels::MOST_TAPS;
use crate::plan::Machine;
use crate::simd::VectorSet;

/// The outputs that are made at a time, which stay in the first-level cache.
pub const RUN: usize = 1024;

/// In the units of the planner's cost model.
pub fn cost<S: Sample>(taps: usize, outputs: usize) -> u64 {
    if taps > MOST_TAPS {
        return u64::MAX;
    }
    let products = (taps * S::FOURIER_PARTS.element.reals().pow(2)) as u64;
    let bytes = Machine::current().isa.vector_bytes();
    let vectors = outputs.div_ceil(bytes / size_of::<S::FourierPart>()) as u64;
    // A load feeds each multiply-add, and the wider it is the more often it straddles two cache lines.
    (products * (5 + 4 * bytes / CACHE_LINE) as u64 / 2).saturating_mul(vectors)
}

pub fn convolve<S: Sample>(
    signal: &[S],
    kernel: &[S],
    window: Range<usize>,
) -> Result<Vec<S>, Error> {
    let (reach, run) = (kernel.len() - 1, RUN.min(window.len()));
    let mut taps = Head::new(kernel, run, Machine::current().isa)?;
    let mut padded = Aligned::zeros(run + reach)?;
    let mut output = Vec::new();
    try_reserve(&mut output, window.len())?;
    for start in window.clone().step_by(run) {
        let count = run.min(window.end - start);
        let inside = start.checked_sub(reach).and_then(|first| signal.get(first..start + count));
        if inside.is_none() {
            copy_padded(signal, start, reach, &mut padded);
        }
        output.resize(start - window.start + count, S::default());
        taps.apply(inside.unwrap_or(&padded), &mut output[start - window.start..]);
    }
    if !taps.can_pad() {
        let edges = (0..reach).chain(signal.len()..signal.len() + reach);
        for place in edges.filter(|place| window.contains(place)) {
            let meeting = (place + 1).saturating_sub(signal.len())..kernel.len().min(place + 1);
            let signal = &signal[place + 1 - meeting.end..];
            let output = &mut output[place - window.start..][..1];
            taps.apply_some(meeting, signal, output);
        }
    }
    Ok(output)
}

/// A kernel, ready for the direct sum.
#[derive(Clone, Debug)]
pub struct Taps<S: Sample> {
    isa: VectorSet,
    len: usize,
    /// The real parts in reverse, and then any imaginary parts likewise.
    reversed: Vec<S::FourierPart>,
}

/// Where a sum reads and writes.
pub struct Sum<'a, S: Sample> {
    /// From what the last of the taps meets for the first output.
    pub signal: &'a [S],
    /// The samples from one tap to the next.
    pub step: usize,
    pub output: &'a mut [S],
    /// Whether it is added to the output.
    pub adds: bool,
    /// For complex samples, room for as many as the output has.
    pub spare: &'a mut [S::FourierPart],
}

impl<S: Sample> Taps<S> {
    pub fn new(kernel: &[S], isa: VectorSet) -> Result<Self, Error> {
        let (step, reals) = (S::FOURIER_PARTS.element.reals(), (S::FOURIER_PARTS.of)(kernel));
        let mut reversed = Vec::new();
        try_reserve(&mut reversed, reals.len())?;
        (0..step)
            .for_each(|part| reversed.extend(reals.chunks_exact(step).rev().map(|tap| tap[part])));
        Ok(Self { isa, len: kernel.len(), reversed })
    }

    /// As if the kernel were only these taps, of which there are at most [`MOST_TAPS`].
    pub fn apply(&self, taps: Range<usize>, Sum { signal, step, output, adds, spare }: Sum<'_, S>) {
        let (re, im) = self.reversed.split_at(self.len);
        let taps = self.len - taps.end..self.len - taps.start;
        let (kernels, parts) = ((internals::<S>().sums)(self.isa), S::FOURIER_PARTS);
        let (signal, output, step) =
            ((parts.of)(signal), (parts.of_mut)(output), step * parts.element.reals());
        kernels.correlate(signal, &re[taps.clone()], step, output, adds);
        if parts.element == Element::Complex {
            let turned = &mut spare[..output.len()];
            kernels.correlate(signal, &im[taps], step, turned, false);
            for (sum, turned) in as_pairs_mut(output).iter_mut().zip(as_pairs(turned)) {
                (sum.re, sum.im) = (sum.re - turned.im, sum.im + turned.re);
            }
        }
    }
}

/// A short kernel for one row, with the room that its sums need.
#[derive(Clone, Debug)]
pub struct Head<S: Sample> {
    taps: Taps<S>,
    is_finite: bool,
    spare: Vec<S::FourierPart>,
}

impl<S: Sample> Head<S> {
    /// For up to `outputs` at a time.
    pub fn new(kernel: &[S], outputs: usize, isa: VectorSet) -> Result<Self, Error> {
        let reals = 2 * outputs * (S::FOURIER_PARTS.element.reals() - 1);
        let spare = try_collect((0..reals).map(|_| S::FourierPart::default()))?;
        Ok(Self { taps: Taps::new(kernel, isa)?, is_finite: range::is_finite(kernel), spare })
    }

    pub fn len(&self) -> usize {
        self.taps.len
    }

    /// Whether zeros can stand for the samples beyond a signal's ends: 0·∞ and 0·NaN are not 0.
    pub fn can_pad(&self) -> bool {
        self.is_finite
    }

    /// The signal starts one less than the number of taps before the first output's place.
    pub fn apply(&mut self, signal: &[S], output: &mut [S]) {
        self.apply_some(0..self.len(), signal, output);
    }

    /// Likewise, as if the kernel were only these taps.
    pub fn apply_some(&mut self, taps: Range<usize>, signal: &[S], output: &mut [S]) {
        self.taps.apply(taps, Sum { signal, step: 1, output, adds: false, spare: &mut self.spare });
    }
}
