//! A block of outputs from a window of samples.
//!
//! A vector of outputs is Σₖ band\[k\] · x\[start + k\]: each row of its band times one sample, in every lane. Several
//! periods share each row that is loaded, and each has its own sum, so that no product waits for another.
//!
//! A zero weight changes no sum, and an output is summed in the same order whichever others are wanted. So a stream
//! gets the same bits as one call does. But a zero weight does spread a NaN, so an output that is not finite is made
//! again from its own terms alone. That also recovers a sum that overflowed on the way.

use std::hint::black_box;
use std::ops::Range;

use fourier_simd::Isa;

use super::bank::{Bands, Bank};
use crate::lanes::multiply_add;
use crate::range::{Shift, exponent, is_finite, peak};
use crate::steps::scatter;
use crate::{Float, nearest, widened};

/// The periods that share a row. Two units that each take four cycles need eight sums.
pub const PERIODS: usize = 8;
/// The vectors that are summed together where there are fewer periods. Each loads its own rows.
const NEIGHBOURS: usize = 4;

/// A long sum goes in parts of so many terms, so that its roundings do not pile up.
#[inline(always)]
fn part_len(terms: usize) -> usize {
    if terms <= 64 * 64 { 64 } else { terms.isqrt() }
}

impl<T: Float> Bank<T> {
    /// Writes the `wanted` outputs of a block to every `step`th element of `output`. `work` has room for them.
    pub fn fill(
        &self,
        window: &[T],
        wanted: Range<usize>,
        output: &mut [T],
        step: usize,
        work: &mut [T],
    ) {
        let packed =
            if step == 1 { &mut output[..wanted.len()] } else { &mut work[..wanted.len()] };
        let mut block = Block { bank: self, window, first: wanted.start, output: packed };
        match (self.isa, size_of::<T>()) {
            (Isa::Avx512, 4) => block.sum_with::<16, true>(Isa::Avx512),
            (Isa::Avx512, _) => block.sum_with::<8, true>(Isa::Avx512),
            (Isa::Avx2, 4) => block.sum_with::<8, true>(Isa::Avx2),
            (Isa::Avx2, _) => block.sum_with::<4, true>(Isa::Avx2),
            (_, 4) => block.sum_with::<4, { Isa::Baseline.has_fma() }>(Isa::Baseline),
            (_, _) => block.sum_with::<2, { Isa::Baseline.has_fma() }>(Isa::Baseline),
        }
        if !is_finite::<T>(self.isa, packed) {
            for (index, y) in wanted.clone().zip(packed).filter(|(_, y)| !y.is_finite()) {
                *y = self.careful_sum(window, index);
            }
        }
        if step != 1 {
            scatter(&work[..wanted.len()], output, step);
        }
    }

    /// One output, with no padding, and scaled so that no partial sum can overflow.
    #[cold]
    fn careful_sum(&self, window: &[T], output: usize) -> T {
        let [weights, samples] = self.terms(window, output);
        let peaks = [weights, samples].map(|factors| peak::<T>(self.isa, factors));
        let terms = weights.iter().zip(samples).map(|(&w, &x)| (widened(w), widened(x)));
        if peaks[1].is_nan() {
            return T::nan();
        } else if peaks[1].is_infinite() {
            return nearest(terms.filter(|(_, x)| x.is_infinite()).map(|(w, x)| w * x).sum());
        }
        let exponents = peaks.map(exponent);
        let shifts = exponents.map(|exponent| Shift::by(-exponent));
        // This is Kahan's sum, which carries each rounding into the next term.
        let (sum, _) = terms.fold((0.0, 0.0), |(sum, lost), (w, x)| {
            let term = shifts[0].of(w) * shifts[1].of(x) + lost;
            (sum + term, term - ((sum + term) - sum))
        });
        nearest(Shift::by(exponents[0] + exponents[1]).of(sum))
    }
}

/// Some of a block's outputs, from its `first` on.
struct Block<'a, T> {
    bank: &'a Bank<T>,
    window: &'a [T],
    first: usize,
    output: &'a mut [T],
}

impl<T: Float> Block<'_, T> {
    #[inline(always)]
    fn sum_with<const LANES: usize, const FMA: bool>(&mut self, isa: Isa) {
        isa.vectorize(
            #[inline(always)]
            || match &self.bank.bands {
                Some(bands) => self.by_bands::<LANES, FMA>(bands),
                None => self.by_dots::<LANES, FMA>(),
            },
        );
    }

    #[inline(always)]
    fn by_bands<const LANES: usize, const FMA: bool>(&mut self, bands: &Bands<T>) {
        let Bands { rows, period, advance, ref starts, .. } = *bands;
        let (table, window) = (bands.table.all().as_chunks::<LANES>().0, self.window);
        let (first, end) = (self.first, self.first + self.output.len());

        // Whole periods go together.
        let whole = first.div_ceil(period);
        let shared = whole..whole + (end / period).saturating_sub(whole) / PERIODS * PERIODS;
        // If the compiler knew these to be evenly spaced, it would add them up again for every row.
        let offsets: [usize; PERIODS] = black_box(std::array::from_fn(|k| k * advance));
        for at in shared.clone().step_by(PERIODS) {
            for (band, &start) in starts.iter().enumerate() {
                let mut runs = [window; PERIODS];
                for (run, offset) in runs.iter_mut().zip(offsets) {
                    *run = &window[at * advance + start + offset..][..rows];
                }
                let sums = band_sums::<T, LANES, PERIODS, FMA>(
                    [&table[band * rows..][..rows]; PERIODS],
                    runs,
                );
                for (k, sums) in sums.iter().enumerate() {
                    self.store(sums, (at + k) * period + band * LANES, period - band * LANES);
                }
            }
        }

        // So do neighbouring vectors before and after them. The last is repeated where there are too few.
        for rest in [first..end.min(shared.start * period), shared.end * period..end] {
            if rest.is_empty() {
                continue;
            }
            let vector_of = |output: usize| (output / period, output % period / LANES);
            let (mut next, last) = (vector_of(rest.start), vector_of(rest.end - 1));
            while next <= last {
                let mut vectors = [last; NEIGHBOURS];
                let (mut weights, mut runs) = ([table; NEIGHBOURS], [window; NEIGHBOURS]);
                for k in 0..NEIGHBOURS {
                    let (at, band) = next.min(last);
                    vectors[k] = (at, band);
                    weights[k] = &table[band * rows..][..rows];
                    runs[k] = &window[at * advance + starts[band]..][..rows];
                    next = if band + 1 < starts.len() { (at, band + 1) } else { (at + 1, 0) };
                }
                let sums = band_sums::<T, LANES, NEIGHBOURS, FMA>(weights, runs);
                for (sums, (at, band)) in sums.iter().zip(vectors) {
                    self.store(sums, at * period + band * LANES, period - band * LANES);
                }
            }
        }
    }

    /// Keeps what is wanted of a vector that starts at output `at`, and has no more than `valid` outputs.
    #[inline(always)]
    fn store<const LANES: usize>(&mut self, sums: &[T; LANES], at: usize, valid: usize) {
        let end = self.first + self.output.len();
        if valid >= LANES && at >= self.first && at + LANES <= end {
            self.output[at - self.first..][..LANES].copy_from_slice(sums);
        } else {
            let (from, to) = (at.max(self.first), end.min(at + valid.min(LANES)));
            self.output[from - self.first..to - self.first]
                .copy_from_slice(&sums[from - at..to - at]);
        }
    }

    #[inline(always)]
    fn by_dots<const LANES: usize, const FMA: bool>(&mut self) {
        let Bank { up, down, padded_run, ref phases, .. } = *self.bank;
        let (part, (mut start, mut phase)) =
            (part_len(padded_run / LANES), self.bank.place(self.first));
        let (whole_step, phase_step) = (down / up, down % up);
        for output in self.output.iter_mut() {
            let weights = phases.all()[phase * padded_run..][..padded_run].as_chunks::<LANES>().0;
            let samples = self.window[start..][..padded_run].as_chunks::<LANES>().0;
            let mut total = [T::zero(); LANES];
            for (weights, samples) in weights.chunks(part).zip(samples.chunks(part)) {
                let mut sum = [T::zero(); LANES];
                for (weights, samples) in weights.iter().zip(samples) {
                    sum = multiply_add::<T, LANES, FMA>(*weights, *samples, sum);
                }
                total = add(total, sum);
            }
            // Without this, the compiler would split the vectors above to suit the sum of their lanes.
            let mut total = black_box(total);
            for half in [8, 4, 2, 1] {
                for lane in 0..if half < LANES { half } else { 0 } {
                    total[lane] += total[lane + half];
                }
            }
            *output = total[0];
            let carry = phase + phase_step >= up;
            start += whole_step + usize::from(carry);
            phase = phase + phase_step - if carry { up } else { 0 };
        }
    }
}

/// The vector of outputs for each band and its run of samples. All have the same length.
#[inline(always)]
fn band_sums<T: Float, const LANES: usize, const N: usize, const FMA: bool>(
    bands: [&[[T; LANES]]; N],
    runs: [&[T]; N],
) -> [[T; LANES]; N] {
    /// In a loop over `k`, the compiler would keep the sums in memory.
    macro_rules! unrolled {
        ($k:ident => $step:expr) => {
            unrolled!($k => $step; 0 1 2 3 4 5 6 7)
        };
        ($k:ident => $step:expr; $($index:literal)*) => {
            $(if $index < N { let $k = $index; $step; })*
        };
    }
    const { assert!(N <= 8) };

    let (rows, mut totals) = (runs[0].len(), [[T::zero(); LANES]; N]);
    let (part, mut first) = (part_len(rows), 0);
    while first < rows {
        let (len, mut sums) = (part.min(rows - first), [[T::zero(); LANES]; N]);
        let (mut bands, mut runs) = (bands, runs);
        unrolled!(k => (bands[k], runs[k]) = (&bands[k][first..][..len], &runs[k][first..][..len]));
        for row in 0..len {
            unrolled!(k => {
                sums[k] = multiply_add::<T, LANES, FMA>(bands[k][row], [runs[k][row]; LANES], sums[k]);
            });
        }
        unrolled!(k => totals[k] = add(totals[k], sums[k]));
        // With the totals in memory, the compiler sees which lanes make a vector.
        black_box(&mut totals);
        first += len;
    }
    totals
}

#[inline(always)]
fn add<T: Float, const LANES: usize>(mut a: [T; LANES], b: [T; LANES]) -> [T; LANES] {
    for lane in 0..LANES {
        a[lane] += b[lane];
    }
    a
}
