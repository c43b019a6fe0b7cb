//! realfft, with its scratch made ahead.

use std::sync::Arc;

use anyhow::Result;
use fourier::Complex;
use fourier::internal::Aligned;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};

use super::overlap_save::Spectral;
use crate::jobs::{Precise, RealTransforms};
use crate::runner::Runner;

/// It overwrites its input, so each row is copied to a buffer that stays in the cache.
pub fn get_ready<T: Precise>(job: &RealTransforms<T>) -> Result<Runner<RealTransforms<T>>> {
    let fft = RealFftPlanner::new().plan_fft_forward(job.len);
    let (mut row, mut scratch) = (Aligned::zeros(job.len)?, Aligned::zeros(fft.get_scratch_len())?);
    Ok(Box::new(move |job: &mut RealTransforms<T>| {
        job.each_row().try_for_each(|(samples, bins)| {
            row.copy_from_slice(samples);
            Ok(fft.process_with_scratch(&mut row, bins, &mut scratch)?)
        })
    }))
}

pub struct Pair<T> {
    forward: Arc<dyn RealToComplex<T>>,
    inverse: Arc<dyn ComplexToReal<T>>,
    scratch: Aligned<Complex<T>>,
}

impl<T: Precise> Spectral<T> for Pair<T> {
    fn new(len: usize) -> Result<Self> {
        let mut planner = RealFftPlanner::new();
        let (forward, inverse) = (planner.plan_fft_forward(len), planner.plan_fft_inverse(len));
        let scratch = Aligned::zeros(forward.get_scratch_len().max(inverse.get_scratch_len()))?;
        Ok(Self { forward, inverse, scratch })
    }

    fn forward(&mut self, samples: &mut [T], bins: &mut [Complex<T>]) -> Result<()> {
        Ok(self.forward.process_with_scratch(samples, bins, &mut self.scratch)?)
    }

    fn inverse(&mut self, bins: &mut [Complex<T>], samples: &mut [T]) -> Result<()> {
        Ok(self.inverse.process_with_scratch(bins, samples, &mut self.scratch)?)
    }
}
