//! Our crates, at this commit or at an earlier one. The package `entry` has the calls to them.

#![allow(unsafe_code, reason = "it loads the earlier commit")]

use std::env::{self, consts};
use std::path::PathBuf;
use std::sync::LazyLock;

use anyhow::{Context, Error, Result, anyhow};
use entry::{ENTRIES, Entries, Entry, Measurer, Plan, Purpose};
use fourier::internal;
use fourier::{Fft, Norm};
use suites::{AGAINST_VARIABLE, Algorithm, Contender, Pace, Tier};

use super::loaded;
use crate::jobs::{
    ArrayConvolution, Convolution, Divergences, Frames, Precise, Resampling, Stream, Transforms,
};
use crate::runner::{Run, Runner};

/// The folder that `xtask` has built the earlier commit in, which is named after it.
fn earlier_folder() -> Result<PathBuf> {
    Ok(env::var_os(AGAINST_VARIABLE).context("only `cargo xtask` can build another commit")?.into())
}

pub fn earlier_commit() -> Result<String> {
    Ok(earlier_folder()?.file_name().unwrap_or_default().display().to_string())
}

static EARLIER: LazyLock<Result<&Entries>> = LazyLock::new(|| {
    let name = format!("entry/target/release/{}entry{}", consts::DLL_PREFIX, consts::DLL_SUFFIX);
    let library = loaded::open_apart(&earlier_folder()?.join(name))?;
    // SAFETY: `xtask` has just built it, from the same source as our `entry` and by the same compiler.
    unsafe { loaded::function(Some(library), "ENTRIES") }
});

pub fn earlier() -> Result<&'static Entries> {
    EARLIER.as_ref().copied().map_err(|error| anyhow!("{error:#}"))
}

/// One of our contenders.
pub struct Ours<T: 'static> {
    entry: &'static Entry<T>,
    parallel: bool,
}

impl<T: Precise> Ours<T> {
    /// `None` unless it is the default code of our crates.
    pub fn of(who: Contender) -> Result<Option<Self>> {
        let (entries, parallel) = match (who, who.entry()) {
            (Contender::Earlier(suites::Entry::Crates { parallel }), _) => (earlier()?, parallel),
            (_, Some(suites::Entry::Crates { parallel })) => (&ENTRIES, parallel),
            _ => return Ok(None),
        };
        Ok(Some(Self { entry: T::entry(entries), parallel }))
    }

    pub fn transforms(&self, job: &Transforms<T>, once: bool) -> Result<Runner<Transforms<T>>> {
        let purpose =
            if once { Purpose::OneCall } else { Purpose::ManyCalls { parallel: self.parallel } };
        runner((self.entry.transform)(job.call, &job.shape, job.rows, purpose), |job| {
            let data = job.data();
            (data.separate_input, data.output)
        })
    }

    pub fn frames(&self, job: &Frames<T>) -> Result<Runner<Frames<T>>> {
        let plan = (self.entry.frames)(&job.window, job.hop, job.power);
        runner(plan, |job| (Some(&job.samples), &mut job.output))
    }

    pub fn resampling(&self, job: &Resampling<T>) -> Result<Runner<Resampling<T>>> {
        let plan = (self.entry.resampler)(job.lens[0], job.lens[1]);
        runner(plan, |job| (Some(&job.samples), &mut job.output))
    }

    pub fn array_convolution(
        &self,
        job: &ArrayConvolution<T>,
    ) -> Result<Runner<ArrayConvolution<T>>> {
        let plan = (self.entry.convolver)(&job.arrays.kernel, &job.shapes[1], &job.shapes[0]);
        runner(plan, |job| (Some(&job.arrays.signal), &mut job.arrays.output))
    }

    pub fn convolution(&self, job: &Convolution<T>) -> Result<Runner<Convolution<T>>> {
        let Entry { filter, convolve, kept, .. } = *self.entry;
        Ok(match job.pace {
            Pace::Blocks(statistic) => {
                Stream::runner(filter(&job.kernel).map_err(Error::from_boxed)?, statistic)
            }
            Pace::Kept { samples, .. } => {
                runner(kept(&job.kernel, samples, job.pace.parts()), |job: &mut Convolution<T>| {
                    (Some(&job.signal), &mut job.output)
                })?
            }
            Pace::Whole(_) => Box::new(move |job: &mut Convolution<T>| {
                job.output = convolve(&job.signal, &job.kernel).map_err(Error::from_boxed)?;
                Ok(())
            }),
        })
    }

    pub fn divergences(&self, job: &Divergences<T>) -> Result<Runner<Divergences<T>>> {
        let measurer = (self.entry.measurer)(job.measure, self.parallel);
        Ok(Box::new(Measuring(measurer.map_err(Error::from_boxed)?)))
    }
}

/// Gives a job's input, unless it is in place, and its output.
type Buffers<J, T> = for<'a> fn(&'a mut J) -> (Option<&'a [T]>, &'a mut [T]);

fn runner<J: 'static, T: Precise>(
    plan: entry::Result<Plan<T>>,
    buffers: Buffers<J, T>,
) -> Result<Runner<J>> {
    Ok(Box::new(Planned(plan.map_err(Error::from_boxed)?, buffers)))
}

struct Planned<J, T>(Plan<T>, Buffers<J, T>);

impl<J, T> Run<J> for Planned<J, T> {
    fn run(&mut self, job: &mut J, calls: u64) -> Result<()> {
        let (input, output) = self.1(job);
        self.0(input, output, calls).map_err(Error::from_boxed)
    }
}

struct Measuring<T>(Measurer<T>);

impl<T: Precise> Run<Divergences<T>> for Measuring<T> {
    fn run(&mut self, job: &mut Divergences<T>, calls: u64) -> Result<()> {
        self.0(job.weights(), calls).map_err(Error::from_boxed)
    }
}

pub fn in_its_terms(tier: Tier, algorithm: Algorithm) -> (internal::Tier, internal::Algorithm) {
    let tier = match tier {
        Tier::Adhoc => internal::Tier::Adhoc,
        Tier::Preprocessed => internal::Tier::Preprocessed,
        Tier::Planned => internal::Tier::Planned,
    };
    let algorithm = match algorithm {
        Algorithm::Fastest => internal::Algorithm::Fastest,
        Algorithm::Dit2 => internal::Algorithm::Dit2,
        Algorithm::Dif2 => internal::Algorithm::Dif2,
        Algorithm::DitSplitRadix => internal::Algorithm::DitSplitRadix,
        Algorithm::Chirp2 => internal::Algorithm::Chirp2,
        Algorithm::Chirp235 => internal::Algorithm::Chirp235,
        Algorithm::Decompose => internal::Algorithm::Decompose,
    };
    (tier, algorithm)
}

pub fn named<T: Precise>(
    tier: Tier,
    algorithm: Algorithm,
    job: &Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    let ((tier, algorithm), direction) = (in_its_terms(tier, algorithm), job.direction);
    let fft = Fft::named(tier, algorithm, job.shape[0])?.with_norm(Norm::None);
    Ok(Transforms::runner(move |data| Ok(fft.run(direction, data.into_pairs())?)))
}
