//! Any contender's transform, planned anew for every call.

use anyhow::Result;
use perf_cycles::{Cycles, tick};
use suites::Contender;

use super::ours::Ours;
use super::{fftw, for_transforms};
use crate::jobs::{Precise, Transforms};
use crate::runner::Run;

pub struct FirstResult(pub Contender);

impl<T: Precise> Run<Transforms<T>> for FirstResult {
    fn run(&mut self, job: &mut Transforms<T>, calls: u64) -> Result<()> {
        self.time(job, calls).map(drop)
    }

    /// Freeing a plan is not timed.
    fn time(&mut self, job: &mut Transforms<T>, calls: u64) -> Result<f64> {
        let (ours, fftw) = (Ours::of(self.0)?, fftw::planner(Contender::FftwEstimate).ok());
        let plan_and_run = |job: &mut Transforms<T>| {
            let mut runner = match &ours {
                Some(ours) => ours.transforms(job, true),
                None => for_transforms(self.0, job),
            }?;
            runner.run(job, 1).map(|()| runner)
        };
        let times = (0..calls).map(|_| {
            fftw.inspect(|fftw| fftw.forget::<T>());
            let (cycles, runner) = tick(plan_and_run, &mut *job);
            runner.map(|_| cycles)
        });
        Ok(times.sum::<Result<Cycles>>()?.to_duration().as_secs_f64() / calls as f64)
    }
}
