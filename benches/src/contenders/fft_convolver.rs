//! fft-convolver, uniform or in two stages, at whichever block sizes suit what is timed.

use anyhow::{Result, ensure};
use fft_convolver::{FFTConvolver, TwoStageFFTConvolver};
use suites::{BLOCK, Pace, Statistic};

use crate::jobs::{Convolution, Precise, Stream};
use crate::runner::{Runner, fastest};

pub fn get_ready<T: Precise>(job: &mut Convolution<T>) -> Result<Runner<Convolution<T>>> {
    ensure!(job.pace.parts() == 1, "it has no complex samples");
    let Pace::Blocks(statistic) = job.pace else {
        let taps = job.kernel.len().next_power_of_two();
        let bits = (taps / 16).max(32).ilog2()..=(4 * taps).max(4096).ilog2();
        return fastest(job, bits.map(|bits| 1 << bits), whole);
    };
    let tail_blocks = [4096, 2048, 8192, 1024, 16384, 65536].map(Some).into_iter().chain([None]);
    fastest(job, tail_blocks, move |tail_block, job| stream(tail_block, statistic, job))
}

fn uniform<T: Precise>(block: usize, kernel: &[T]) -> Result<FFTConvolver<T>> {
    let mut convolver = FFTConvolver::default();
    convolver.init(block, kernel)?;
    Ok(convolver)
}

fn whole<T: Precise>(block: usize, job: &mut Convolution<T>) -> Result<Runner<Convolution<T>>> {
    let mut convolver = uniform(block, &job.kernel)?;
    let silence = vec![T::zero(); job.kernel.len() - 1];
    Ok(Box::new(move |job: &mut Convolution<T>| {
        convolver.reset();
        if !job.pace.is_kept() {
            convolver.set_response(&job.kernel)?;
        }
        let (body, tail) = job.output.split_at_mut(job.signal.len());
        convolver.process(&job.signal, body)?;
        Ok(convolver.process(&silence, tail)?)
    }))
}

fn stream<T: Precise>(
    tail_block: Option<usize>,
    statistic: Statistic,
    job: &Convolution<T>,
) -> Result<Runner<Convolution<T>>> {
    let Some(tail_block) = tail_block else {
        return Ok(Stream::runner(Box::new(Theirs(uniform(BLOCK, &job.kernel)?)), statistic));
    };
    let mut convolver = TwoStageFFTConvolver::default();
    convolver.init(BLOCK, tail_block, &job.kernel)?;
    Ok(Stream::runner(Box::new(Theirs(convolver)), statistic))
}

struct Theirs<F>(F);

/// Its two types have the same methods, and no trait for them.
macro_rules! impl_filter {
    ($filter:ident) => {
        impl<T: Precise> entry::Filter<T> for Theirs<$filter<T>> {
            fn reset(&mut self) {
                self.0.reset();
            }

            fn process(&mut self, block: &[T], filtered: &mut [T]) -> entry::Result<()> {
                Ok(self.0.process(block, filtered)?)
            }
        }
    };
}

impl_filter!(FFTConvolver);
impl_filter!(TwoStageFFTConvolver);
