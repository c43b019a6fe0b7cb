//! The `fourier` crate's transforms.

use anyhow::{Result, bail};
use fourier::{Fft, FftNd, RealFft, RealFftNd, RealTransform, Transform};
use fourier::{adhoc, planned, preprocessed};

use super::{Algorithm, Tier};
use crate::jobs::{Precise, RealTransforms, Transforms};
use crate::runner::Runner;

pub fn name(tier: Tier, algorithm: Algorithm) -> String {
    let name = format!("ours {algorithm:?} {tier:?}").to_lowercase();
    name.replace("fastest", "auto").replace("ditsplitradix", "split-radix")
}

pub fn named<T: Precise>(
    tier: Tier,
    algorithm: Algorithm,
    job: &Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    use {Algorithm::*, Tier::*};

    let make = match (algorithm, tier) {
        (Fastest, Adhoc) => adhoc::transform,
        (Fastest, Planned) => planned::transform,
        (Dit2, Adhoc) => adhoc::dit2,
        (Dit2, Preprocessed) => preprocessed::dit2,
        (Dit2, Planned) => planned::dit2,
        (Dif2, Preprocessed) => preprocessed::dif2,
        (DitSplitRadix, Adhoc) => adhoc::dit_split_radix,
        (DitSplitRadix, Preprocessed) => preprocessed::dit_split_radix,
        (DitSplitRadix, Planned) => planned::dit_split_radix,
        (Chirp2, Adhoc) => adhoc::chirp2,
        (Chirp2, Planned) => planned::chirp2,
        (Chirp235, Adhoc) => adhoc::chirp235,
        (Chirp235, Planned) => planned::chirp235,
        (Decompose, Planned) => planned::decompose,
        _ => bail!("no suite enters it"),
    };
    Ok(complex_runner(make(job.len)?))
}

/// The default transform of the job's shape.
pub fn array<T: Precise>(parallel: bool, job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    Ok(match (job.geometry.shape(), parallel) {
        (&[len], true) => complex_runner(Fft::new(len)?.parallel()),
        (shape, true) => complex_runner(FftNd::new(shape)?.parallel()),
        (shape, false) => complex_runner(FftNd::new(shape)?),
    })
}

pub fn real<T: Precise>(job: &RealTransforms<T>) -> Result<Runner<RealTransforms<T>>> {
    Ok(match job.geometry.shape() {
        &[len] => real_runner(RealFft::new(len)?),
        shape => real_runner(RealFftNd::new(shape)?),
    })
}

fn complex_runner<T: Precise>(fft: impl Transform<T> + 'static) -> Runner<Transforms<T>> {
    Box::new(move |job: &mut Transforms<T>| Ok(fft.forward_into(&job.input, &mut job.output)?))
}

fn real_runner<T: Precise>(fft: impl RealTransform<T> + 'static) -> Runner<RealTransforms<T>> {
    Box::new(move |job: &mut RealTransforms<T>| Ok(fft.forward_into(&job.input, &mut job.output)?))
}
