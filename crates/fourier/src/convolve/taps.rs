//! A kernel as the terms of a direct sum.
//!
//! Zeros stand for the samples beyond a signal's ends, but 0·∞ and 0·NaN are not 0. So such a *bad* tap has a finite
//! stand-in of its own sign, and its products are added afterwards to just the sums that they are in.
#![allow(unsafe_code, reason = "the kernel indexes without checks")]

use alloc::vec::Vec;

use super::sample::{SampleParts, internals};
use super::{Sample, range};
use crate::base::{try_list, try_push, try_reserve};
use crate::kernels::{MOST_RUNS, SumKernels, TERM_TAPS, TapSums, Term};
use crate::simd::VectorSet;
use crate::{Error, Float};

/// The most taps that can be summed within the promised error.
pub const MOST_TAPS: usize = 1024;
/// The most that are summed in turn.
pub const LONGEST_RUN: usize = 16;

/// The taps along one axis: their number, the reals from each to the next in the kernel, and the reals between the
/// samples that they meet in each of two layouts.
#[derive(Clone, Copy)]
pub struct TapAxis {
    pub taps: usize,
    pub step: usize,
    pub strides: [usize; 2],
}

#[derive(Clone, Debug, Default)]
pub struct Taps<T> {
    /// In the order of their offsets.
    pub terms: Vec<Term>,
    /// Those of each kernel in turn.
    pub weights: Vec<T>,
    /// The index in the kernels of each bad tap, and its parts.
    pub bad: Vec<(usize, [T; 2])>,
}

/// The longest run that keeps every product within 17 roundings or, for the parts of complex
/// samples, whose errors can be √2 times as large, within 12.
fn run_len(taps: usize, parts: usize) -> usize {
    let (taps, roundings) = (taps.min(MOST_TAPS), if parts == 1 { 16 } else { 11 });
    let fits =
        |&run: &usize| run + taps.div_ceil(run).next_power_of_two().ilog2() as usize <= roundings;
    [LONGEST_RUN, 15, 12, 8].into_iter().find(fits).unwrap_or(TERM_TAPS)
}

impl<T: Float> Taps<T> {
    /// For each kernel that starts at one of `starts`. With no axis for the `rows` of a patch, its rows are vectors of so
    /// many lanes along the line.
    pub fn new(
        kernels: &[T],
        starts: &mut dyn ExactSizeIterator<Item = usize>,
        parts: usize,
        (outer, rows, line): (&[TapAxis], Option<TapAxis>, TapAxis),
        lanes: usize,
    ) -> Result<Self, Error> {
        let plane = line.taps * rows.map_or(1, |rows| rows.taps);
        let (planes, mut this) =
            (outer.iter().map(|axis| axis.taps).product::<usize>(), Self::default());
        let last: usize =
            outer.iter().chain(&rows).chain([&line]).map(|axis| (axis.taps - 1) * axis.step).sum();
        let width = match (rows, line.strides[1]) {
            (None, step) if lanes.is_multiple_of(step) => line.taps.min(lanes / step),
            _ => line.taps,
        };
        let rows = rows.unwrap_or(TapAxis {
            taps: line.taps.div_ceil(width),
            step: width * line.step,
            strides: [lanes; 2],
        });
        let (bands, longest) = (rows.taps.div_ceil(TERM_TAPS), run_len(planes * plane, parts));
        let most_terms = planes
            * bands
            * (2 + width * rows.taps.div_ceil(bands)
                / (longest + 1 - TERM_TAPS).max(rows.taps.div_ceil(bands)));
        if most_terms >= MOST_RUNS {
            return Err(Error::TooLong { len: planes * plane, limit: MOST_RUNS });
        }
        try_reserve(&mut this.terms, most_terms)?;
        try_reserve(&mut this.weights, starts.len() * planes * plane * parts)?;
        for (number, start) in starts.enumerate() {
            let mut run = 0;
            for (index, band) in (0..planes * bands).map(|at| (at / bands, at % bands)) {
                // The sum takes the taps from the last, and the samples from the first.
                let [top, bottom] = [band, band + 1].map(|band| (band * rows.taps).div_ceil(bands));
                let (mut tap, mut offsets, mut left) = (
                    start + last - top * rows.step,
                    rows.strides.map(|stride| top * stride),
                    index,
                );
                for axis in outer.iter().rev() {
                    let own = left % axis.taps;
                    (tap, left) = (tap - own * axis.step, left / axis.taps);
                    offsets = [0, 1].map(|layout| offsets[layout] + own * axis.strides[layout]);
                }
                // In a line, the last row may be short.
                let (mut column, end, tall) =
                    (0, width.min(plane - top * width), plane - (bottom - 1) * width);
                while column < end {
                    let (len, end) = if column < tall {
                        (bottom - top, end.min(tall))
                    } else {
                        (bottom - top - 1, end)
                    };
                    let starts_run = run + len > longest;
                    run = if starts_run { 0 } else { run };
                    let columns = (end - column).min((longest - run) / len);
                    if number == 0 {
                        this.terms
                            .last_mut()
                            .into_iter()
                            .for_each(|before| before.ends_run = starts_run);
                        let offsets =
                            [0, 1].map(|layout| offsets[layout] + column * line.strides[layout]);
                        let first = this.weights.len();
                        try_push(
                            &mut this.terms,
                            Term {
                                offsets,
                                first,
                                columns: columns as u8,
                                rows: len as u8,
                                ends_run: false,
                            },
                        )?;
                    }
                    for column in column..column + columns {
                        for at in (0..len).map(|row| tap - column * line.step - row * rows.step) {
                            this.weights.push(kernels[at]);
                            if parts == 2 {
                                this.weights.push(kernels[at + 1]);
                            }
                        }
                    }
                    (column, run) = (column + columns, run + columns * len);
                }
            }
        }
        if !range::is_finite(kernels) {
            this.weights
                .iter_mut()
                .filter(|part| !part.is_finite())
                .for_each(|part| *part = T::one().copysign(*part));
            let bad = (0..)
                .step_by(parts)
                .zip(kernels.chunks(parts))
                .filter(|(_, tap)| !range::is_finite(tap));
            this.bad = try_list(bad.map(|(at, tap)| (at, [tap[0], tap[parts - 1]])))?;
        }
        Ok(this)
    }
}

/// Adds the product of a sample and a bad tap to a sum.
pub fn add_product<T: Float>(sum: &mut [T], sample: &[T], [re, im]: [T; 2]) {
    match (sum, sample) {
        ([sum_re, sum_im], &[x, y]) => {
            (*sum_re, *sum_im) = (*sum_re + (x * re - y * im), *sum_im + (x * im + y * re))
        }
        (sum, _) => sum[0] += sample[0] * re,
    }
}

/// The first taps of a filter.
#[derive(Clone)]
pub struct Head<S: Sample> {
    kernels: &'static dyn SumKernels<S::FourierPart>,
    taps: Taps<S::FourierPart>,
    len: usize,
}

impl<S: Sample> Head<S> {
    pub fn new(kernel: &[S], isa: VectorSet) -> Result<Self, Error> {
        let (SampleParts { of, element, .. }, len) = (S::FOURIER_PARTS, kernel.len());
        let line = TapAxis { taps: len, step: element.reals(), strides: [element.reals(); 2] };
        let lanes = isa.vector_bytes() / size_of::<S::FourierPart>();
        let taps = Taps::new(of(kernel), &mut (0..1), element.reals(), (&[], None, line), lanes)?;
        Ok(Self { kernels: (internals::<S>().sums)(isa), taps, len })
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The signal starts one less than the number of taps before the first output's place. Only the last `seen` of those
    /// are samples of the stream.
    pub fn apply(&self, signal: &[S], seen: usize, output: &mut [S]) {
        let (SampleParts { of, of_mut, element, .. }, Taps { terms, weights, bad }) =
            (S::FOURIER_PARTS, &self.taps);
        let (parts, reach) = (element.reals(), self.len - 1);
        let (signal, output) = (of(&signal[..reach + output.len()]), of_mut(output));
        let sums = TapSums {
            terms,
            layout: 0,
            step: parts,
            weights,
            is_complex: parts == 2,
            rows: None,
            width: output.len(),
            spare: 0,
        };
        // SAFETY: the terms are those of one line of so many taps, and the signal was just cut to what they meet.
        unsafe { self.kernels.sum_taps(&sums, signal.as_ptr(), output.as_mut_ptr()) };
        for &(at, tap) in bad {
            let pairs = output.chunks_mut(parts).zip(signal[reach * parts - at..].chunks(parts));
            pairs
                .skip((at / parts).saturating_sub(seen))
                .for_each(|(sum, sample)| add_product(sum, sample, tap));
        }
    }
}
