//! Every contender that has FFTW's interface: the linked FFTW, a newer one, and our own C library.

mod library;
mod plan;

use std::env;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, ensure};
use fourier::internal::Aligned;
use suites::{AGAINST_VARIABLE, C_LIBRARY_VARIABLE, Contender, NEW_FFTW};

use super::threads;
use crate::jobs::{Precise, Transforms};
use crate::runner::{Runner, fastest};
use library::Library;
use plan::{ESTIMATE, MEASURE, Planner};

type Loaded = LazyLock<Result<Library>>;

static LINKED: Loaded = LazyLock::new(|| checked(Library::linked()?, false));
static NEW: Loaded =
    LazyLock::new(|| checked(Library::load(Path::new(""), &format!("-{NEW_FFTW}.so"))?, false));
static OURS: Loaded = LazyLock::new(|| our_library(C_LIBRARY_VARIABLE, "lib"));
static EARLIER: Loaded = LazyLock::new(|| our_library(AGAINST_VARIABLE, "c-library/lib"));

fn our_library(variable: &str, within: &str) -> Result<Library> {
    let folder = PathBuf::from(env::var_os(variable).context("run `cargo xtask c-bench`")?);
    checked(Library::load(&folder.join(within), ".so.3")?, true)
}

/// Our own library can stand in for an installed FFTW, and is then no peer.
fn checked(library: Library, is_ours: bool) -> Result<Library> {
    ensure!(library.version.contains("fourier") == is_ours, "it is {}", library.version);
    Ok(library)
}

pub fn planner(who: Contender) -> Result<Planner> {
    let (library, effort) = match who {
        Contender::NewFftw => (&NEW, MEASURE),
        Contender::OurC => (&OURS, ESTIMATE),
        Contender::Earlier(_) => (&EARLIER, ESTIMATE),
        Contender::FftwEstimate => (&LINKED, ESTIMATE),
        _ => (&LINKED, MEASURE),
    };
    let library = library.as_ref().map_err(|error| anyhow!("{error:#}"))?;
    Ok(Planner { library, effort, threads: threads(who == Contender::FftwThreads) })
}

/// `None` if this run lacks it.
pub fn version(who: Contender) -> Option<String> {
    let source = match who {
        Contender::NewFftw => "conda-forge",
        _ if cfg!(all(feature = "bundled", not(windows))) => "bundled",
        _ => "installed",
    };
    Some(format!("{} ({source}), planned with MEASURE", planner(who).ok()?.library.version))
}

pub fn get_ready<T: Precise>(
    who: Contender,
    job: &mut Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    let (planner, call) = (planner(who)?, job.call);
    // FFTW's best real inverses overwrite their input, and those of arrays must. They are given a copy.
    let may_copy = call.is_real() && call.inverse && !call.in_place && !who.is_ours();
    let ways = [(!may_copy || job.sides().len() == 1).then_some(false), may_copy.then_some(true)];
    fastest(job, ways.into_iter().flatten(), move |overwrites, job| {
        let plan = planner.plan(call, &job.shape, job.rows, overwrites)?;
        if !overwrites {
            return Ok(Transforms::runner(move |data| plan.run(data)));
        }
        let skipped = call.offset / size_of::<T>();
        let mut copy = Aligned::zeros(skipped + job.input().len())?;
        Ok(Transforms::runner(move |data| {
            copy[skipped..].copy_from_slice(data.input());
            plan.run_overwriting(&mut copy[skipped..], data.output)
        }))
    })
}
