//! RustFFT, with its scratch made ahead. It has two ways to keep the input, and gets the faster.

use anyhow::Result;
use fourier::Complex;
use fourier::internal::Aligned;
use rayon::prelude::*;
use rustfft::{Fft, FftPlanner};

use crate::jobs::{Precise, Transforms};
use crate::runner::{Runner, fastest};

#[derive(Clone, Copy)]
enum Way {
    OutOfPlace,
    /// Copies each row and transforms it in place, while it is still in the cache.
    Copying,
}

impl Way {
    fn scratch<T: Precise>(self, fft: &dyn Fft<T>) -> Result<Aligned<Complex<T>>> {
        Ok(Aligned::zeros(match self {
            Self::OutOfPlace => fft.get_immutable_scratch_len(),
            Self::Copying => fft.get_inplace_scratch_len(),
        })?)
    }

    fn transform<T: Precise>(
        self,
        fft: &dyn Fft<T>,
        input: &[Complex<T>],
        output: &mut [Complex<T>],
        scratch: &mut [Complex<T>],
    ) {
        match self {
            Self::OutOfPlace => fft.process_immutable_with_scratch(input, output, scratch),
            Self::Copying => {
                let len = fft.len();
                for (input, output) in input.chunks(len).zip(output.chunks_mut(len)) {
                    output.copy_from_slice(input);
                    fft.process_with_scratch(output, scratch);
                }
            }
        }
    }
}

pub fn on_one_thread<T: Precise>(job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let fft = FftPlanner::new().plan_fft_forward(job.len);
    fastest(job, [Way::OutOfPlace, Way::Copying], move |way, _| {
        let (fft, mut scratch) = (fft.clone(), way.scratch(&*fft)?);
        Ok(Box::new(move |job: &mut Transforms<T>| {
            way.transform(&*fft, &job.input, &mut job.output, &mut scratch);
            Ok(())
        }))
    })
}

/// The rows are shared out in a few pieces for each thread, and each piece has its own scratch.
pub fn under_rayon<T: Precise>(job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let fft = FftPlanner::new().plan_fft_forward(job.len);
    let piece = job.len * job.rows().div_ceil(4 * rayon::current_num_threads());
    fastest(job, [Way::OutOfPlace, Way::Copying], move |way, job| {
        let scratches = job.input.chunks(piece).map(|_| way.scratch(&*fft));
        let (mut scratches, fft) = (scratches.collect::<Result<Vec<_>>>()?, fft.clone());
        Ok(Box::new(move |job: &mut Transforms<T>| {
            let pieces = job.input.par_chunks(piece).zip(job.output.par_chunks_mut(piece));
            pieces.zip(&mut scratches).for_each(|((input, output), scratch)| {
                way.transform(&*fft, input, output, scratch);
            });
            Ok(())
        }))
    })
}
