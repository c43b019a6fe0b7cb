//! Step 3: who races. Each gets ready for a job, or says why it cannot.

mod fftw;
mod ours;
mod rust_fft;

use anyhow::Result;

pub use ours::{Algorithm, Tier};

use crate::jobs::{Precise, Transforms};
use crate::race::Runner;
use crate::record::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    Ours(Tier, Algorithm),
    Fftw,
    RustFft,
}

impl Contender {
    pub fn name(self) -> String {
        match self {
            Self::Ours(tier, algorithm) => ours::name(tier, algorithm),
            Self::Fftw => "FFTW".into(),
            Self::RustFft => "RustFFT".into(),
        }
    }

    pub fn side(self) -> Side {
        if matches!(self, Self::Ours(..)) { Side::Ours } else { Side::Peer }
    }

    pub fn get_ready<T: Precise>(self, job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
        match self {
            Self::Ours(tier, algorithm) => ours::get_ready(tier, algorithm, job),
            Self::Fftw => fftw::get_ready(job),
            Self::RustFft => rust_fft::get_ready(job),
        }
    }
}
