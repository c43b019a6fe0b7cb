//! Step 3: who races. Each gets ready for a job, or says why it cannot.

mod axes;
mod cuda;
mod ducc;
mod fft_convolver;
mod fftw;
mod first_result;
mod framed;
mod ipp;
mod lines;
mod loaded;
mod mkl;
mod nd_rust_fft;
#[cfg(feature = "numkong")]
mod num_kong;
pub mod ours;
mod overlap_save;
mod phast_ft;
mod plain_loop;
#[cfg(feature = "pxdct")]
mod px_dct;
mod real_rows;
mod resampled;
mod rust_dct;
mod rust_fft;
#[cfg(feature = "tfhe-fft")]
mod tfhe;
mod tiles;
pub mod versions;
#[cfg(feature = "zaft")]
mod zaft;

use anyhow::{Result, bail};
use reports::record::Side;
use suites::Contender::{self, *};

pub use cuda::{for_gpu_divergences, for_gpu_transforms};

use crate::jobs::{
    ArrayConvolution, Convolution, Divergences, Frames, Precise, Resampling, Transforms,
};
use crate::runner::Runner;
use first_result::FirstResult;
use ours::Ours;

pub fn side(who: Contender) -> Side {
    if who.is_ours() { Side::Ours } else { Side::Peer }
}

fn threads(parallel: bool) -> usize {
    if parallel { rayon::current_num_threads() } else { 1 }
}

pub fn for_transforms<T: Precise>(
    who: Contender,
    job: &mut Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    if let Some(ours) = Ours::of(who)? {
        return ours.transforms(job, false);
    }
    match who {
        OurFft(tier, algorithm) => ours::named(tier, algorithm, job),
        Fftw | NewFftw | FftwEstimate | FftwThreads | OurC | Earlier(_) => {
            fftw::get_ready(who, job)
        }
        RustFft { parallel } => rust_fft::get_ready(threads(parallel), job),
        RealFft => rust_fft::get_ready(1, job),
        NdRustFft { parallel } => nd_rust_fft::get_ready(parallel, job),
        PhastFt => phast_ft::get_ready(job),
        #[cfg(feature = "zaft")]
        Zaft { parallel } => zaft::get_ready(threads(parallel), job),
        #[cfg(feature = "tfhe-fft")]
        TfheFft => tfhe::get_ready(job),
        Ducc { parallel } => {
            ducc::plan(job.call, &job.shape, job.rows, threads(parallel)).map(Transforms::runner)
        }
        Ipp { parallel } => ipp::get_ready(threads(parallel), job),
        Mkl { parallel } => mkl::get_ready(threads(parallel), job),
        RustDct => rust_dct::get_ready(job),
        #[cfg(feature = "pxdct")]
        PxDct => px_dct::get_ready(job),
        _ => bail!("it has no transforms"),
    }
}

pub fn for_first_results<T: Precise>(
    who: Contender,
    _job: &mut Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    Ok(Box::new(FirstResult(who)))
}

pub fn for_frames<T: Precise>(who: Contender, job: &mut Frames<T>) -> Result<Runner<Frames<T>>> {
    match Ours::of(who)? {
        Some(ours) => ours.frames(job),
        None => framed::get_ready(who, job),
    }
}

pub fn for_resampling<T: Precise>(
    who: Contender,
    job: &mut Resampling<T>,
) -> Result<Runner<Resampling<T>>> {
    match Ours::of(who)? {
        Some(ours) => ours.resampling(job),
        None => resampled::get_ready(who, job),
    }
}

pub fn for_array_convolution<T: Precise>(
    who: Contender,
    job: &mut ArrayConvolution<T>,
) -> Result<Runner<ArrayConvolution<T>>> {
    match (Ours::of(who)?, who) {
        (Some(ours), _) => ours.array_convolution(job),
        (_, Ipp { .. }) => ipp::image_convolution(job),
        _ => tiles::get_ready(who, job),
    }
}

pub fn for_convolution<T: Precise>(
    who: Contender,
    job: &mut Convolution<T>,
) -> Result<Runner<Convolution<T>>> {
    match (Ours::of(who)?, who) {
        (Some(ours), _) => ours.convolution(job),
        (_, FftConvolver) => fft_convolver::get_ready(job),
        (_, Ipp { .. }) => ipp::convolution(job),
        (_, Mkl { .. }) => mkl::convolution(job),
        _ => overlap_save::get_ready(who, job),
    }
}

pub fn for_divergences<T: Precise>(
    who: Contender,
    job: &mut Divergences<T>,
) -> Result<Runner<Divergences<T>>> {
    match (Ours::of(who)?, who) {
        (Some(ours), _) => ours.divergences(job),
        (_, PlainLoop { parallel }) => Ok(plain_loop::get_ready(parallel)),
        #[cfg(feature = "numkong")]
        (_, NumKong) => Ok(num_kong::get_ready()),
        _ => bail!("it has no divergences"),
    }
}
