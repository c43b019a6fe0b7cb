//! Convolution for a library that has only transforms: overlap-save, at its fastest length.
//!
//! Plans and buffers are made ahead. The kernel is an input, so each call transforms it.

use anyhow::Result;
use fearless_simd::{Level, dispatch};
use fourier::Complex;
use fourier::internal::Aligned;

use crate::jobs::{Convolution, Precise};
use crate::runner::{Runner, fastest};

/// Unscaled real transforms of one length, on aligned buffers. Each may overwrite its input.
pub trait Spectral<T>: Sized + 'static {
    fn new(len: usize) -> Result<Self>;
    fn forward(&mut self, samples: &mut [T], bins: &mut [Complex<T>]) -> Result<()>;
    fn inverse(&mut self, bins: &mut [Complex<T>], samples: &mut [T]) -> Result<()>;
}

pub fn get_ready<T: Precise, F: Spectral<T>>(
    job: &mut Convolution<T>,
) -> Result<Runner<Convolution<T>>> {
    let least = (2 * job.kernel.len()).next_power_of_two();
    let most = (8 * least).max(8192).min(job.signal.len().next_power_of_two()).max(least);
    fastest(job, (least.ilog2()..=most.ilog2()).map(|bits| 1 << bits), |len, _| at::<T, F>(len))
}

fn at<T: Precise, F: Spectral<T>>(len: usize) -> Result<Runner<Convolution<T>>> {
    let (mut fft, mut block, level) = (F::new(len)?, Aligned::<T>::zeros(len)?, Level::new());
    let (mut gains, mut bins) = (Aligned::zeros(len / 2 + 1)?, Aligned::zeros(len / 2 + 1)?);
    let scale = T::narrowed(1.0 / len as f64);
    Ok(Box::new(move |Convolution { signal, kernel, output, .. }: &mut Convolution<T>| {
        load(&mut block, 0, kernel);
        block[..kernel.len()].iter_mut().for_each(|tap| *tap *= scale);
        fft.forward(&mut block, &mut gains)?;

        let overlap = kernel.len() - 1;
        for (index, output) in output.chunks_mut(len - overlap).enumerate() {
            let start = index * (len - overlap);
            load(
                &mut block,
                overlap.saturating_sub(start),
                &signal[start.saturating_sub(overlap)..],
            );
            fft.forward(&mut block, &mut bins)?;
            dispatch!(level, _ => multiply(&mut bins, &gains));
            fft.inverse(&mut bins, &mut block)?;
            output.copy_from_slice(&block[overlap..][..output.len()]);
        }
        Ok(())
    }))
}

/// Fills the block with so many `zeros`, then as many samples as fit, then zeros again.
fn load<T: Precise>(block: &mut [T], zeros: usize, samples: &[T]) {
    let (before, rest) = block.split_at_mut(zeros);
    let (middle, after) = rest.split_at_mut(samples.len().min(rest.len()));
    before.fill(T::zero());
    middle.copy_from_slice(&samples[..middle.len()]);
    after.fill(T::zero());
}

#[inline(always)]
fn multiply<T: Precise>(bins: &mut [Complex<T>], gains: &[Complex<T>]) {
    for (bin, gain) in bins.iter_mut().zip(gains) {
        *bin *= gain;
    }
}
