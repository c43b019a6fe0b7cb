//! The transform of a spiral that stays near the unit circle, with factors that are kept.
//!
//! Where there are few outputs, the inputs are cut into runs. Every run takes the same short transform, and the one that
//! starts at input J adds (wᵏ/a)ᴶ times its result to output k. The time is then n·log m for n inputs and m outputs.
//! Each such weight is a fine one times a coarse one, which keeps the tables short and the sums shallow.

use super::Czt;
use super::logarithm::Logarithm;
use crate::frames::{reals, take_as};
use crate::range::{excess, inlined_peak};
use crate::spare::room_for_all;
use crate::{Complex, Error, Float, collected, nearest, widened};

/// A run with its outputs is so many times as long as they are, and no shorter than that.
const RUN_TIMES: usize = 8;
const SHORTEST_RUN: usize = 1 << 11;

/// The inputs in a run.
pub fn run_len([inputs, outputs]: [usize; 2]) -> usize {
    let run = outputs.saturating_mul(RUN_TIMES).max(SHORTEST_RUN) - (outputs - 1);
    if inputs < 2 * run { inputs } else { run }
}

#[derive(Clone, Debug)]
pub struct Factors<T> {
    /// For the inputs of a run, and for the outputs.
    pub before: Vec<Complex<T>>,
    pub after: Vec<Complex<T>>,
    /// A row of weights for each run of a group, and one for each group. There are none for a single run.
    pub runs: [Vec<Complex<f64>>; 2],
}

/// The weights of so many runs of that length.
pub fn run_weights(
    w: Logarithm,
    a: Logarithm,
    [runs, len, outputs]: [usize; 3],
) -> Result<[Vec<Complex<f64>>; 2], Error> {
    let rows = |count: usize, step: usize| {
        let weight = |at: usize| {
            (w.times((at % outputs) as u64) + -a).times((at / outputs * step) as u64).exp()
        };
        collected((0..if runs > 1 { count * outputs } else { 0 }).map(weight))
    };
    Ok([rows(runs.isqrt(), len)?, rows(runs.div_ceil(runs.isqrt()), runs.isqrt() * len)?])
}

impl<T: Float> Czt<T> {
    /// Transforms a row, if its terms are of a size that is safe.
    pub(super) fn by_factors(
        &self,
        Factors { before, after, runs: [fine, coarse] }: &Factors<T>,
        samples: &[Complex<T>],
        output: &mut [Complex<T>],
    ) -> Result<bool, Error> {
        let (room, wide) =
            (self.chirp.room(self.sides), if fine.is_empty() { 0 } else { output.len() });
        let sums = reals::<T, Complex<f64>>(wide);
        self.spare.lend(room_for_all([2 * room, sums, sums]), |mut buffer| {
            let terms = take_as::<T, Complex<T>>(&mut buffer, room);
            let [group, total] = [(); 2].map(|()| take_as::<T, Complex<f64>>(&mut buffer, wide));
            self.isa.vectorize(
                #[inline(always)]
                || {
                    if fine.is_empty() {
                        let is_safe = is_safe::<T>(weigh(samples, before, terms));
                        if is_safe {
                            multiply(
                                self.chirp.apply(terms, samples.len(), self.sides)?,
                                after,
                                output,
                            );
                        }
                        return Ok(is_safe);
                    }
                    let mut peak = 0.0_f64;
                    total.fill(Complex::ZERO);
                    for (samples, weights) in
                        samples.chunks(fine.len() / wide * before.len()).zip(coarse.chunks(wide))
                    {
                        group.fill(Complex::ZERO);
                        for (run, weights) in samples.chunks(before.len()).zip(fine.chunks(wide)) {
                            let size = weigh(run, before, terms);
                            if !size.is_finite() || excess::<T>(size) > 0 {
                                return Ok(false);
                            }
                            peak = peak.max(size);
                            for ((sum, y), &weight) in group
                                .iter_mut()
                                .zip(self.chirp.apply(terms, run.len(), self.sides)?)
                                .zip(weights)
                            {
                                *sum += Complex::new(widened(y.re), widened(y.im)) * weight;
                            }
                        }
                        total
                            .iter_mut()
                            .zip(&*group)
                            .zip(weights)
                            .for_each(|((sum, &y), &weight)| *sum += y * weight);
                    }
                    for ((y, sum), &factor) in output.iter_mut().zip(&*total).zip(after) {
                        *y = Complex::<T>::new(nearest(sum.re), nearest(sum.im)) * factor;
                    }
                    Ok(is_safe::<T>(peak))
                },
            )
        })
    }
}

fn is_safe<T: Float>(peak: f64) -> bool {
    peak.is_normal() && excess::<T>(peak) == 0
}

/// Returns the peak of the terms.
#[inline(always)]
fn weigh<T: Float>(
    samples: &[Complex<T>],
    factors: &[Complex<T>],
    terms: &mut [Complex<T>],
) -> f64 {
    multiply(samples, factors, terms);
    inlined_peak::<T>(bytemuck::cast_slice::<_, T>(&terms[..samples.len()]))
}

/// As far as the shortest goes.
#[inline(always)]
fn multiply<T: Float>(a: &[Complex<T>], b: &[Complex<T>], products: &mut [Complex<T>]) {
    products.iter_mut().zip(a).zip(b).for_each(|((product, &a), &b)| *product = a * b);
}
