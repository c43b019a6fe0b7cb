//! RustFFT, with its scratch made ahead. It has two ways to keep the input, and gets the faster.

use anyhow::Result;
use fourier::Complex;
use fourier::internal::Aligned;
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

pub fn get_ready<T: Precise>(job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let fft = FftPlanner::new().plan_fft_forward(job.len);
    fastest(job, [Way::OutOfPlace, Way::Copying], move |way, _| {
        let (fft, mut scratch) = (fft.clone(), way.scratch(&*fft)?);
        Ok(Box::new(move |job: &mut Transforms<T>| {
            way.transform(&*fft, &job.input, &mut job.output, &mut scratch);
            Ok(())
        }))
    })
}
