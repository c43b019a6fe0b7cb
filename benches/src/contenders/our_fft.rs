//! The `fourier` crate, by any of its named functions.

use anyhow::{Result, bail};
use fourier::{adhoc, planned, preprocessed};

use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tier {
    Adhoc,
    Preprocessed,
    Planned,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Algorithm {
    Auto,
    Dit2,
    Dif2,
    SplitRadix,
    Chirp2,
    Chirp235,
    Decompose,
}

pub fn name(tier: Tier, algorithm: Algorithm) -> String {
    format!("ours {algorithm:?} {tier:?}").replace("SplitRadix", "split-radix").to_lowercase()
}

pub fn get_ready<T: Precise>(
    tier: Tier,
    algorithm: Algorithm,
    job: &Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    use {Algorithm::*, Tier::*};

    let make = match (algorithm, tier) {
        (Auto, Adhoc) => adhoc::transform,
        (Auto, Planned) => planned::transform,
        (Dit2, Adhoc) => adhoc::dit2,
        (Dit2, Preprocessed) => preprocessed::dit2,
        (Dit2, Planned) => planned::dit2,
        (Dif2, Preprocessed) => preprocessed::dif2,
        (SplitRadix, Adhoc) => adhoc::dit_split_radix,
        (SplitRadix, Preprocessed) => preprocessed::dit_split_radix,
        (SplitRadix, Planned) => planned::dit_split_radix,
        (Chirp2, Adhoc) => adhoc::chirp2,
        (Chirp2, Planned) => planned::chirp2,
        (Chirp235, Adhoc) => adhoc::chirp235,
        (Chirp235, Planned) => planned::chirp235,
        (Decompose, Planned) => planned::decompose,
        _ => bail!("no suite enters it"),
    };
    let fft = make(job.len)?;
    Ok(Box::new(move |job: &mut Transforms<T>| Ok(fft.forward_into(&job.input, &mut job.output)?)))
}
