//! Whole jobs: frames, resampling and convolution.

use fourier::Float;
use fourier::convolve::{self, Convolver, Mode};
use fourier::internal::{as_pairs, as_pairs_mut};
use fourier_signal::{Resampler, Stft};
use suites::BLOCK;

use crate::transforms::apart;
use crate::{Plan, Result};

pub fn frames<T: Float>(window: &[T], hop: usize, power: bool) -> Result<Plan<T>> {
    let stft = Stft::new(window, hop)?;
    if power {
        return apart(move |samples, frames| stft.power_into(samples, frames));
    }
    apart(move |samples, frames| stft.forward_into(samples, as_pairs_mut(frames)))
}

pub fn resampler<T: Float>(from: usize, to: usize) -> Result<Plan<T>> {
    #[allow(unused_mut, reason = "at the release it took `&mut self`")]
    let mut resampler = Resampler::new(from, to)?;
    apart(move |samples, output| resampler.apply_into(samples, output))
}

pub fn convolver<T: Float>(kernel: &[T], taps: &[usize], shape: &[usize]) -> Result<Plan<T>> {
    let convolver = Convolver::new(kernel, taps, shape, Mode::Valid)?;
    apart(move |signal, output| convolver.apply_into(signal, output))
}

/// The whole convolution of so many samples, each of so many reals.
pub fn kept<T: Float>(kernel: &[T], samples: usize, parts: usize) -> Result<Plan<T>> {
    let (taps, shape) = (&[kernel.len() / parts], &[samples]);
    if parts == 1 {
        let convolver = Convolver::new(kernel, taps, shape, Mode::Full)?;
        return apart(move |signal, output| convolver.apply_into(signal, output));
    }
    let convolver = Convolver::new(as_pairs(kernel), taps, shape, Mode::Full)?;
    apart(move |signal, output| convolver.apply_into(as_pairs(signal), as_pairs_mut(output)))
}

/// It is charged for its planning and its new `Vec`.
pub fn convolve<T: Float>(signal: &[T], kernel: &[T]) -> Result<Vec<T>> {
    Ok(convolve::linear(signal, kernel, Mode::Full)?)
}

/// A convolution of a stream of blocks.
pub trait Filter<T> {
    /// Forgets the samples so far.
    fn reset(&mut self);

    fn process(&mut self, block: &[T], filtered: &mut [T]) -> Result<()>;
}

impl<T: Float> Filter<T> for convolve::Filter<T> {
    fn reset(&mut self) {
        Self::reset(self);
    }

    fn process(&mut self, block: &[T], filtered: &mut [T]) -> Result<()> {
        Ok(Self::process(self, block, filtered)?)
    }
}

pub fn filter<T: Float>(kernel: &[T]) -> Result<Box<dyn Filter<T>>> {
    Ok(Box::new(convolve::Filter::new(kernel, BLOCK)?))
}
