//! The transform of a spiral that stays near the unit circle, with factors that are kept.
//!
//! Where there are few outputs, the inputs are cut into runs. Every run takes the same short transform, and the one that
//! starts at input J adds (wᵏ/a)ᴶ times its result to output k. The time is then n·log m for n inputs and m outputs.
//! Each such weight is a fine one times a coarse one, which keeps the tables short and the sums shallow.

use super::Czt;
use super::logarithm::Logarithm;
use crate::frames::take_as;
use crate::range::{excess, inlined_peak};
use crate::spare::room_for_all;
use crate::{Complex, Error, Float, collected, nearest, widened};

/// A run with its outputs is so many times as long as they are, and no shorter than that.
const RUN_TIMES: usize = 8;
const SHORTEST_RUN: usize = 1 << 10;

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
        let (outputs, wide) = (output.len(), if fine.is_empty() { 0 } else { output.len() });
        let reals = 16 / size_of::<T>() * wide;
        self.spare.lend(room_for_all([2 * before.len(), reals, reals]), |mut buffer| {
            let terms = take_as::<T, Complex<T>>(&mut buffer, before.len());
            let [group, total] = [(); 2].map(|()| take_as::<T, Complex<f64>>(&mut buffer, wide));
            self.isa.vectorize(
                #[inline(always)]
                || {
                    total.fill(Complex::ZERO);
                    let (mut peak, each) = (0.0_f64, fine.len() / outputs);
                    for (number, samples) in samples.chunks(before.len() * each.max(1)).enumerate()
                    {
                        group.fill(Complex::ZERO);
                        for (index, run) in samples.chunks(before.len()).enumerate() {
                            terms
                                .iter_mut()
                                .zip(run)
                                .zip(before)
                                .for_each(|((term, &x), &factor)| *term = x * factor);
                            terms[run.len()..].fill(Complex::default());
                            let size = inlined_peak::<T>(bytemuck::cast_slice::<_, T>(terms));
                            if !size.is_finite() || excess::<T>(size) > 0 {
                                return Ok(false);
                            }
                            peak = peak.max(size);
                            self.chirp.apply_into(terms, output)?;
                            for ((sum, &y), &weight) in
                                group.iter_mut().zip(&*output).zip(&fine[index * wide..])
                            {
                                *sum += Complex::new(widened(y.re), widened(y.im)) * weight;
                            }
                        }
                        total
                            .iter_mut()
                            .zip(&*group)
                            .zip(&coarse[number * wide..])
                            .for_each(|((sum, &y), &weight)| *sum += y * weight);
                    }
                    output
                        .iter_mut()
                        .zip(&*total)
                        .for_each(|(y, sum)| *y = Complex::new(nearest(sum.re), nearest(sum.im)));
                    output.iter_mut().zip(after).for_each(|(y, &factor)| *y *= factor);
                    Ok(peak.is_normal() && excess::<T>(peak) == 0)
                },
            )
        })
    }
}
