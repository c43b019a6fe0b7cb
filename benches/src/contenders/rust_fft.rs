//! RustFFT, with its scratch made ahead. It has two ways to keep the input, and gets the faster.

use fourier::Complex;
use fourier::internal::Aligned;
use perf_cycles::tick;
use rustfft::FftPlanner;

use crate::jobs::{Precise, Transforms};
use crate::race::Runner;

#[derive(Clone, Copy)]
enum Way {
    Immutable,
    /// A row at a time, so that the copy is still in the cache.
    CopyThenInPlace,
}

pub fn get_ready<T: Precise>(job: &mut Transforms<T>) -> anyhow::Result<Runner<Transforms<T>>> {
    let fft = FftPlanner::<T>::new().plan_fft_forward(job.len);
    let scratch_len = fft.get_immutable_scratch_len().max(fft.get_inplace_scratch_len());
    let mut scratch = Aligned::<Complex<T>>::zeros(scratch_len)?;
    let mut run = move |way, job: &mut Transforms<T>| match way {
        Way::Immutable => {
            fft.process_immutable_with_scratch(&job.input, &mut job.output, &mut scratch)
        }
        Way::CopyThenInPlace => {
            for (input, output) in job.input.chunks(job.len).zip(job.output.chunks_mut(job.len)) {
                output.copy_from_slice(input);
                fft.process_with_scratch(output, &mut scratch);
            }
        }
    };
    let trials = [Way::Immutable, Way::CopyThenInPlace].repeat(4).into_iter();
    let way =
        trials.min_by_key(|&way| tick(|job| run(way, job), &mut *job).0).unwrap_or(Way::Immutable);
    Ok(Box::new(move |job: &mut Transforms<T>| {
        run(way, job);
        Ok(())
    }))
}
