//! Step 3: who races. Each gets ready for a job, or says why it cannot.

mod fftw;
mod num_kong;
mod our_fft;
pub mod our_kl;
mod plain_loop;
mod rust_fft;

use anyhow::{Result, bail};
use reports::record::Side;

pub use our_fft::{Algorithm, Tier};

use crate::jobs::{Divergences, Precise, Transforms};
use crate::runner::Runner;
use crate::suites::{Case, Work};

/// Gets a contender ready for one kind of job.
pub type GetReady<J> = fn(Contender, &mut J) -> Result<Runner<J>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    OurFft(Tier, Algorithm),
    Fftw,
    RustFft,
    OurKl { parallel: bool },
    PlainLoop { parallel: bool },
    NumKong,
}

impl Contender {
    pub fn name(self) -> String {
        match self {
            Self::OurFft(tier, algorithm) => return our_fft::name(tier, algorithm),
            Self::Fftw => "FFTW",
            Self::RustFft => "RustFFT",
            Self::OurKl { parallel: false } => "ours one thread",
            Self::OurKl { parallel: true } => "ours all threads",
            Self::PlainLoop { parallel: false } => "plain loop",
            Self::PlainLoop { parallel: true } => "rayon loop",
            Self::NumKong => "NumKong",
        }
        .into()
    }

    pub fn side(self) -> Side {
        if matches!(self, Self::OurFft(..) | Self::OurKl { .. }) { Side::Ours } else { Side::Peer }
    }

    /// Whether it is known to do this case, without asking it to get ready.
    pub fn enters(self, case: &Case) -> bool {
        match (self, case.work) {
            (Self::NumKong, Work::Divergence(measure)) => num_kong::offers(measure).is_ok(),
            _ => true,
        }
    }

    pub fn for_transforms<T: Precise>(
        self,
        job: &mut Transforms<T>,
    ) -> Result<Runner<Transforms<T>>> {
        match self {
            Self::OurFft(tier, algorithm) => our_fft::get_ready(tier, algorithm, job),
            Self::Fftw => fftw::get_ready(job),
            Self::RustFft => rust_fft::get_ready(job),
            _ => bail!("it has no transforms"),
        }
    }

    pub fn for_divergences<T: Precise>(
        self,
        job: &mut Divergences<T>,
    ) -> Result<Runner<Divergences<T>>> {
        match self {
            Self::OurKl { parallel } => our_kl::get_ready(parallel),
            Self::PlainLoop { parallel } => Ok(plain_loop::get_ready(parallel)),
            Self::NumKong => num_kong::get_ready(job),
            _ => bail!("it has no divergences"),
        }
    }
}
