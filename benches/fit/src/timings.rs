//! Times candidates, and keeps each processor's timings in a file for each set of vectors, with a problem to a line.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use anyhow::{Context, Result};
use fourier::Float;
use fourier::internal::{Aligned, VectorSet};
use perf_cycles::turns::{self, Entrant};

use crate::problem::{Lie, Problem};

/// The likeliest so many of a problem's candidates are timed.
const MOST_CANDIDATES: usize = 10;
const ROUNDS: usize = 9;
/// In seconds.
const TURN: f64 = 5e-5;

/// The name of each candidate, with its time in nanoseconds.
pub type Times = Vec<(String, f32)>;

pub struct Timings {
    pub processor: String,
    pub isa: VectorSet,
    pub problems: Vec<(Problem, Times)>,
}

fn folder() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("timings")
}

impl Timings {
    pub fn measured(processor: &str, isa: VectorSet, problems: &[Problem]) -> Result<Self> {
        let timed = |&problem: &Problem| {
            Ok((problem, if problem.0 == 32 { times::<f32> } else { times::<f64> }(problem, isa)?))
        };
        let mut problems = problems.iter().map(timed).collect::<Result<Vec<_>>>()?;
        // The chosen plan of any other is the best, whatever the weights.
        problems.retain(|(_, times)| times.len() > 1);
        Ok(Self { processor: processor.into(), isa, problems })
    }

    pub fn label(&self) -> String {
        format!("{}.{}", self.processor, self.isa)
    }

    pub fn store(&self) -> Result<()> {
        let lines = self.problems.iter().map(|problem| Ok(serde_json::to_string(problem)? + "\n"));
        Ok(fs::write(folder().join(self.label() + ".jsonl"), lines.collect::<Result<String>>()?)?)
    }

    pub fn stored() -> Result<Vec<Self>> {
        let mut paths =
            folder().read_dir()?.map(|entry| Ok(entry?.path())).collect::<Result<Vec<_>>>()?;
        paths.retain(|path| path.extension().is_some_and(|ending| ending == "jsonl"));
        paths.sort();
        paths
            .iter()
            .map(|path| {
                Self::read(path).with_context(|| format!("could not read {}", path.display()))
            })
            .collect()
    }

    fn read(path: &Path) -> Result<Self> {
        let label = path.file_stem().unwrap_or_default().to_string_lossy();
        let sets =
            [VectorSet::Avx512, VectorSet::Neon].into_iter().flat_map(VectorSet::and_narrower);
        let mut named =
            sets.filter_map(|isa| Some((label.strip_suffix(&format!(".{isa}"))?.into(), isa)));
        let (processor, isa) = named
            .next()
            .context("its name must end with a set of vectors, as in zen5.avx2.jsonl")?;
        let problems = serde_json::Deserializer::from_slice(&fs::read(path)?)
            .into_iter()
            .collect::<Result<_, _>>()?;
        Ok(Self { processor, isa, problems })
    }
}

/// The least of several turns, on zeros.
fn times<T: Float>(problem: Problem, isa: VectorSet) -> Result<Times> {
    let (mut candidates, count) = (problem.candidates(isa)?, problem.request()?.1);
    candidates.truncate(MOST_CANDIDATES);
    let transforms = candidates
        .iter()
        .map(|(_, candidate)| candidate.transform::<T>())
        .collect::<Result<Vec<_>, _>>()?;
    let (input, mut output) =
        (Aligned::<T>::zeros(problem.reals())?, Aligned::<T>::zeros(problem.reals())?);
    let to = output.as_mut_ptr();
    let from = if problem.3 == Lie::Rows { input.as_ptr() } else { to };
    let time = |index: usize, calls: u64| -> Result<f64> {
        let start = Instant::now();
        for _ in 0..calls {
            #[allow(
                unsafe_code,
                reason = "the calls on slices would add their checks to the time"
            )]
            // SAFETY: both buffers hold the problem's arrays, and are the same just if it is in place.
            unsafe {
                transforms[index].run_raw([from; 2], [to; 2], count)?
            };
        }
        Ok(start.elapsed().as_secs_f64())
    };
    let entrants = (0..transforms.len()).map(|index| {
        Entrant::calibrated(TURN, f64::INFINITY, Vec::new(), |calls| time(index, calls))
    });
    let mut entrants = entrants.collect::<Result<Vec<_>>>()?;
    for _ in 0..ROUNDS {
        // The first call brings the candidate's tables back into the cache.
        turns::round(&mut entrants, |index, entrant| {
            time(index, 1)
                .and_then(|_| time(index, entrant.calls))
                .map(|all| all / entrant.calls as f64)
        })?;
    }
    let least = |entrant: &Entrant| {
        (entrant.rounds.iter().copied().fold(f64::INFINITY, f64::min) * 1e10).round() as f32 / 10.0
    };
    Ok(candidates.into_iter().map(|(name, _)| name).zip(entrants.iter().map(least)).collect())
}
