//! FFTW, with one plan for all the rows.

use anyhow::Result;
use fourier::Complex;
use fourier::internal::{Data, Geometry, as_reals_mut};
use fourier_fftw::internal::{Call, Plan};
pub use fourier_fftw::wisdom::forget;
use fourier_fftw::{Direction, Effort};

use super::Contender;
use super::overlap_save::{self, Spectral};
use crate::jobs::{Convolution, Point, Precise, Transforms};
use crate::runner::Runner;

pub fn version() -> Option<String> {
    let source = if cfg!(all(feature = "bundled", not(windows))) { "bundled" } else { "installed" };
    Some(format!("{} ({source}), planned with MEASURE", fourier_fftw::version()))
}

fn data<T: Precise, S: Point<T>>(job: &mut Transforms<T, S>) -> Data<'_, T> {
    Data::new(S::reals(&job.input), as_reals_mut(&mut job.output))
}

pub fn get_ready<T: Precise, S: Point<T>>(
    who: Contender,
    job: &mut Transforms<T, S>,
) -> Result<Runner<Transforms<T, S>>> {
    let effort = if who == Contender::FftwEstimate { Effort::Estimate } else { Effort::Measure };
    let threads = if who == Contender::FftwThreads { rayon::current_num_threads() } else { 1 };
    let call = Call { threads, ..Call::of(job.rows(), Direction::Forward, &data(job)) };
    let plan = Plan::new(&job.geometry, call, effort)?;
    Ok(Box::new(move |job: &mut Transforms<T, S>| {
        plan.execute(data(job));
        Ok(())
    }))
}

pub fn convolution<T: Precise>(job: &mut Convolution<T>) -> Result<Runner<Convolution<T>>> {
    overlap_save::get_ready::<T, Pair<T>>(job)
}

/// Measured plans, which are free to overwrite their inputs.
struct Pair<T: Precise>([Plan<T>; 2]);

impl<T: Precise> Spectral<T> for Pair<T> {
    fn new(len: usize) -> Result<Self> {
        let geometry = Geometry::real(&[len], None)?;
        let plan = |direction| {
            let (input_offset, output_offset) = (Some(0), 0);
            let call = Call {
                rows: 1,
                direction,
                input_offset,
                output_offset,
                overwrites: true,
                threads: 1,
            };
            Plan::new(&geometry, call, Effort::Measure)
        };
        Ok(Self([plan(Direction::Forward)?, plan(Direction::Inverse)?]))
    }

    fn forward(&mut self, samples: &mut [T], bins: &mut [Complex<T>]) -> Result<()> {
        self.0[0].execute_overwriting(samples, as_reals_mut(bins));
        Ok(())
    }

    fn inverse(&mut self, bins: &mut [Complex<T>], samples: &mut [T]) -> Result<()> {
        self.0[1].execute_overwriting(as_reals_mut(bins), samples);
        Ok(())
    }
}
