//! A signal convolved with a kernel: whole, or as a stream of blocks.

use anyhow::{Result, ensure};
use entry::Filter;
use fourier::Complex;
use fourier_testkit::unit_roundoff;
use reports::record::Side;
use rustfft::FftPlanner;
use suites::Pace;

use super::{Accuracy, Job, Precise, Stream};
use crate::runner::Runner;

pub struct Convolution<T> {
    pub pace: Pace,
    pub signal: Vec<T>,
    pub kernel: Vec<T>,
    pub output: Vec<T>,
    exact: Vec<f64>,
}

/// Samples are those of 16-bit audio, so that the right answer can be had exactly.
const FULL_SCALE: f64 = 32768.0;

impl<T: Precise> Convolution<T> {
    pub fn new(pace: Pace, taps: usize) -> Result<Self> {
        let (samples, parts) = (pace.samples(), pace.parts());
        let kept = if let Pace::Blocks(_) = pace { samples } else { samples + taps - 1 };
        Self::of(pace, [samples * parts, taps * parts], |signal, kernel| {
            let mut sums = of_integers(signal, kernel, parts)?;
            sums.truncate(kept * parts);
            Ok(sums)
        })
    }

    /// Draws a signal and a kernel of integers, for which `exact` gives the outputs.
    pub(super) fn of(
        pace: Pace,
        lens: [usize; 2],
        exact: impl FnOnce(&[f64], &[f64]) -> Result<Vec<f64>>,
    ) -> Result<Self> {
        let mut rng = fastrand::Rng::with_seed(lens[1] as u64);
        let [signal, kernel] =
            lens.map(|len| Vec::from_iter((0..len).map(|_| f64::from(rng.i16(..)))));
        let mut exact = exact(&signal, &kernel)?;
        exact.iter_mut().for_each(|sum| *sum /= FULL_SCALE * FULL_SCALE);
        let [signal, kernel] = [signal, kernel]
            .map(|values| values.iter().map(|value| T::narrowed(value / FULL_SCALE)).collect());
        Ok(Self { pace, signal, kernel, output: vec![T::nan(); exact.len()], exact })
    }

    /// The samples of the signal and of the kernel. Panics unless the output has room for their whole convolution.
    pub fn lens(&self) -> [usize; 2] {
        let parts = self.pace.parts();
        assert_eq!(self.output.len(), self.signal.len() + self.kernel.len() - parts);
        [self.signal.len(), self.kernel.len()].map(|len| len / parts)
    }
}

/// The sums are integers, so rounding a transform's result makes it exact, and shows if it was not.
pub(super) fn of_integers(a: &[f64], b: &[f64], parts: usize) -> Result<Vec<f64>> {
    let len = (a.len() + b.len()) / parts - 1;
    let fft = FftPlanner::new().plan_fft_forward(len.next_power_of_two());
    let [mut a, b] = [a, b].map(|values| {
        let mut bins =
            Vec::from_iter(values.chunks(parts).map(|z| Complex::new(z[0], z[1..].iter().sum())));
        bins.resize(fft.len(), Complex::ZERO);
        fft.process(&mut bins);
        bins
    });
    a.iter_mut().zip(b).for_each(|(a, b)| *a = (*a * b).conj() / fft.len() as f64);
    fft.process(&mut a);
    let sums =
        a[..len].iter().flat_map(|sum: &Complex<f64>| [sum.re, -sum.im].into_iter().take(parts));
    let rounded = sums.map(|sum| {
        ensure!((sum - sum.round()).abs() < 0.1, "the reference convolution is not exact");
        Ok(sum.round())
    });
    rounded.collect()
}

fn norm(values: impl Iterator<Item = f64>) -> f64 {
    values.map(|value| value * value).sum::<f64>().sqrt()
}

impl<T: Precise> Job for Convolution<T> {
    fn reset(&mut self) {
        self.output.fill(T::nan());
    }

    /// Everyone is held to the bound that we promise.
    fn check(&self, _side: Side) -> Accuracy {
        let distance =
            norm(self.output.iter().zip(&self.exact).map(|(&y, exact)| y.into() - exact))
                / unit_roundoff::<T>();
        let gain: f64 = self
            .kernel
            .chunks(self.pace.parts())
            .map(|tap| norm(tap.iter().map(|&part| part.into())))
            .sum();
        let bound = 20.0 * norm(self.signal.iter().map(|&sample| sample.into())) * gain;
        Accuracy {
            error: distance / norm(self.exact.iter().copied()),
            acceptable: self.output.len() == self.exact.len() && distance <= bound,
        }
    }

    fn floor(&self) -> Result<Runner<Self>> {
        Ok(match self.pace {
            Pace::Blocks(statistic) => Stream::runner(Box::new(Wire), statistic),
            _ => Box::new(|job: &mut Self| {
                job.output[..job.signal.len()].copy_from_slice(&job.signal);
                Ok(())
            }),
        })
    }
}

/// The filter that only copies.
struct Wire;

impl<T: Precise> Filter<T> for Wire {
    fn reset(&mut self) {}

    fn process(&mut self, block: &[T], filtered: &mut [T]) -> entry::Result<()> {
        filtered.copy_from_slice(block);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_direct_sum_is_exactly_right_and_one_bad_sample_is_wrong() {
        let mut job = Convolution::<f64>::new(Pace::Whole(300), 41).unwrap();
        assert!(!job.check(Side::Peer).acceptable);
        job.output.fill(0.0);
        for (start, sample) in job.signal.iter().enumerate() {
            job.output[start..].iter_mut().zip(&job.kernel).for_each(|(y, tap)| *y += sample * tap);
        }
        let Accuracy { error, acceptable } = job.check(Side::Peer);
        assert!(acceptable && error == 0.0);

        job.output[339] += 1e-11;
        assert!(!job.check(Side::Peer).acceptable);
    }
}
