//! RustFFT, with its scratch made ahead. It has two ways to keep the input, and gets the faster.

use std::hint::black_box;
use std::sync::Arc;

use anyhow::Result;
use fourier::Complex;
use fourier::internal::Aligned;
use perf_cycles::tick;
use rustfft::{Fft, FftPlanner};

use crate::jobs::{Precise, Transforms};
use crate::race::{Run, Runner};

struct RustFft<T> {
    fft: Arc<dyn Fft<T>>,
    scratch: Aligned<Complex<T>>,
    /// Whether to copy each row and transform it in place, while it is still in the cache.
    copies: bool,
}

pub fn get_ready<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let fft = FftPlanner::new().plan_fft_forward(job.len);
    let scratch =
        Aligned::zeros(fft.get_immutable_scratch_len().max(fft.get_inplace_scratch_len()))?;
    Ok(Box::new(RustFft { fft, scratch, copies: false }))
}

impl<T: Precise> RustFft<T> {
    fn once(&mut self, job: &mut Transforms<T>) {
        if !self.copies {
            return self.fft.process_immutable_with_scratch(
                &job.input,
                &mut job.output,
                &mut self.scratch,
            );
        }
        for (input, output) in job.input.chunks(job.len).zip(job.output.chunks_mut(job.len)) {
            output.copy_from_slice(input);
            self.fft.process_with_scratch(output, &mut self.scratch);
        }
    }
}

impl<T: Precise> Run<Transforms<T>> for RustFft<T> {
    fn run(&mut self, job: &mut Transforms<T>, calls: u32) -> Result<()> {
        (0..calls).for_each(|_| self.once(black_box(job)));
        Ok(())
    }

    fn tune(&mut self, job: &mut Transforms<T>) {
        let fastest = [false, true].repeat(4).into_iter().min_by_key(|&copies| {
            self.copies = copies;
            tick(|job| self.once(job), &mut *job).0
        });
        self.copies = fastest == Some(true);
    }
}
