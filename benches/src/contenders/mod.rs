//! Step 3: who races. Each gets ready for a job, or says why it cannot.

mod cuda;
mod fft_convolver;
#[cfg_attr(
    not(any(feature = "system", all(feature = "bundled", not(windows)))),
    path = "no_fftw.rs"
)]
mod fftw;
mod first_result;
mod ipp;
mod mkl;
mod nd_rust_fft;
mod num_kong;
mod our_convolution;
mod our_fft;
pub mod our_kl;
mod overlap_save;
mod phast_ft;
mod plain_loop;
mod real_fft;
mod rust_fft;
pub mod versions;

use anyhow::{Result, bail};
use reports::record::Side;

pub use fourier::internal::{Algorithm, Tier};

use crate::jobs::{Convolution, Divergences, Precise, RealTransforms, Transforms};
use crate::runner::Runner;
use crate::suites::{Case, Work};
use first_result::FirstResult;

/// Gets a contender ready for one kind of job.
pub type GetReady<J> = fn(Contender, &mut J) -> Result<Runner<J>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Contender {
    OurFft(Tier, Algorithm),
    OurParallelFft,
    Fftw,
    FftwEstimate,
    FftwThreads,
    RustFft,
    RustFftRayon,
    PhastFt,
    Ipp,
    Mkl,
    RealFft,
    NdRustFft { parallel: bool },
    FftConvolver,
    OurKl { parallel: bool },
    PlainLoop { parallel: bool },
    NumKong,
    CudaFft(Tier, Algorithm),
    Cufft,
    CudaKl,
}

/// What `fourier` does unless it is told otherwise.
pub const OURS: Contender = Contender::OurFft(Tier::Planned, Algorithm::Fastest);

impl Contender {
    pub fn name(self) -> String {
        match self {
            Self::OurFft(tier, algorithm) => return our_fft::name(tier, algorithm),
            Self::OurParallelFft | Self::OurKl { parallel: true } => "ours all threads",
            Self::Fftw => "FFTW",
            Self::FftwEstimate => "FFTW estimate",
            Self::FftwThreads => "FFTW all threads",
            Self::RustFft => "RustFFT",
            Self::RustFftRayon => "RustFFT rayon",
            Self::PhastFt => "PhastFT",
            Self::Ipp => "IPP",
            Self::Mkl => "MKL",
            Self::RealFft => "realfft",
            Self::NdRustFft { parallel: false } => "ndrustfft",
            Self::NdRustFft { parallel: true } => "ndrustfft rayon",
            Self::FftConvolver => "fft-convolver",
            Self::OurKl { parallel: false } => "ours one thread",
            Self::PlainLoop { parallel: false } => "plain loop",
            Self::PlainLoop { parallel: true } => "rayon loop",
            Self::NumKong => "NumKong",
            Self::CudaFft(tier, algorithm) => return cuda::name(tier, algorithm),
            Self::Cufft => "CUFFT",
            Self::CudaKl => "CUDA",
        }
        .into()
    }

    pub fn side(self) -> Side {
        match self {
            Self::OurFft(..) | Self::OurParallelFft | Self::OurKl { .. } => Side::Ours,
            Self::CudaFft(..) | Self::CudaKl => Side::Ours,
            _ => Side::Peer,
        }
    }

    pub fn is_installed(self) -> bool {
        match self {
            Self::Fftw | Self::FftwEstimate | Self::FftwThreads => fftw::version().is_some(),
            Self::Ipp => ipp::version().is_some(),
            Self::Mkl => mkl::version().is_some(),
            _ => true,
        }
    }

    /// Whether it is known to do this case, without asking it to get ready.
    pub fn enters(self, case: &Case) -> bool {
        match (self, case.work) {
            (Self::NumKong, Work::Divergence(measure)) => num_kong::offers(measure).is_ok(),
            (Self::PhastFt, _) => case.size().is_power_of_two(),
            (Self::RustFftRayon, _) => case.shape.len() == 1,
            _ => true,
        }
    }

    pub fn for_transforms<T: Precise>(
        self,
        job: &mut Transforms<T>,
    ) -> Result<Runner<Transforms<T>>> {
        match self {
            Self::OurParallelFft => our_fft::array(true, job),
            Self::Fftw | Self::FftwEstimate | Self::FftwThreads => fftw::get_ready(self, job),
            Self::NdRustFft { parallel } => Ok(nd_rust_fft::complex(parallel, job)),
            // The contenders above take any shape. Of those below, only our default does.
            OURS if job.geometry.shape().len() > 1 => our_fft::array(false, job),
            _ if job.geometry.shape().len() > 1 => bail!("it has no transforms of several axes"),
            Self::OurFft(tier, algorithm) => our_fft::named(tier, algorithm, job),
            Self::RustFft => rust_fft::on_one_thread(job),
            Self::RustFftRayon => rust_fft::under_rayon(job),
            Self::PhastFt => phast_ft::get_ready(job),
            Self::Ipp => ipp::get_ready(job),
            Self::Mkl => mkl::get_ready(job),
            _ => bail!("it has no complex transforms"),
        }
    }

    pub fn for_first_results<T: Precise>(
        self,
        _job: &mut Transforms<T>,
    ) -> Result<Runner<Transforms<T>>> {
        Ok(Box::new(FirstResult(self)))
    }

    pub fn for_real_transforms<T: Precise>(
        self,
        job: &mut RealTransforms<T>,
    ) -> Result<Runner<RealTransforms<T>>> {
        match self {
            OURS => our_fft::real(job),
            Self::Fftw => fftw::get_ready(self, job),
            Self::RealFft => real_fft::get_ready(job),
            Self::NdRustFft { parallel: false } => Ok(nd_rust_fft::real(job)),
            _ => bail!("it has no real transforms"),
        }
    }

    pub fn for_convolution<T: Precise>(
        self,
        job: &mut Convolution<T>,
    ) -> Result<Runner<Convolution<T>>> {
        match self {
            OURS => our_convolution::get_ready(job),
            Self::Fftw => fftw::convolution(job),
            Self::RealFft => overlap_save::get_ready::<T, real_fft::Pair<T>>(job),
            Self::FftConvolver => fft_convolver::get_ready(job),
            _ => bail!("it has no convolution"),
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
