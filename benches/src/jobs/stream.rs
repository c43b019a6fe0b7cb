//! Feeds a convolution's signal to a filter a block at a time, and times each block.

use anyhow::{Context, Error, Result};
use entry::Filter;
use perf_cycles::{Cycles, Summary, tick_action};
use suites::{BLOCK, Statistic};

use super::{Convolution, Precise};
use crate::runner::{Run, Runner};

pub struct Stream<T> {
    filter: Box<dyn Filter<T>>,
    statistic: Statistic,
}

impl<T: Precise> Stream<T> {
    pub fn runner(filter: Box<dyn Filter<T>>, statistic: Statistic) -> Runner<Convolution<T>> {
        Box::new(Self { filter, statistic })
    }
}

impl<T: Precise> Run<Convolution<T>> for Stream<T> {
    fn run(&mut self, job: &mut Convolution<T>, passes: u64) -> Result<()> {
        self.time(job, passes).map(drop)
    }

    fn time(&mut self, job: &mut Convolution<T>, passes: u64) -> Result<f64> {
        let (mut summary, mut times) =
            (Summary::new(), Vec::with_capacity(job.signal.len() / BLOCK));
        for _ in 0..passes {
            self.filter.reset();
            for (block, filtered) in job.signal.chunks(BLOCK).zip(job.output.chunks_mut(BLOCK)) {
                let (cycles, result) = tick_action(|| self.filter.process(block, filtered));
                result.map_err(Error::from_boxed)?;
                times.push(cycles);
            }
            // Only between passes, as it would push the filter out of the cache.
            summary.extend(times.drain(..));
        }
        let ticks = match self.statistic {
            Statistic::Mean => summary.mean(),
            Statistic::Tail => summary.quantile(0.999),
        };
        // A block can take less than one tick of a slow counter, so the fraction is kept.
        let seconds_per_tick = Cycles(1_000_000_000).to_duration().as_secs_f64() / 1e9;
        Ok(ticks.context("no block was timed")? * seconds_per_tick)
    }
}
