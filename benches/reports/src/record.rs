//! What a race found, as plain data. `docs/records.md` describes it as JSON.
//!
//! Every release must read every earlier record, so a new field needs a default, and any other
//! change needs a new [`VERSION`].

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

/// The version that is written.
pub const VERSION: u64 = 1;

/// One run of the benchmark.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    /// Of the format.
    pub version: u64,
    /// In RFC 3339's form.
    pub started: String,
    /// What followed `cargo xtask`, unless that was `bench`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub task: Option<String>,
    /// What followed the task.
    pub arguments: Vec<String>,
    /// The draw of the suite `drawn`, if that ran.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<u64>,
    /// What `git describe` said of the source.
    pub commit: Option<String>,
    /// False while there are cases still to run.
    pub finished: bool,
    /// The machine and the libraries.
    pub setting: Setting,
    /// In the order in which they ran.
    pub heats: Vec<HeatRecord>,
}

/// The machine and the libraries.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// The processor's name.
    pub cpu: String,
    /// What "all threads" comes to.
    pub threads: usize,
    /// The widest instruction set that each of our crates used.
    pub isa: String,
    /// The GPU's name, if one raced.
    pub gpu: Option<String>,
    /// The version of each library.
    pub libraries: BTreeMap<String, String>,
    /// What a reader must know, such as who was absent and the remedy.
    pub notes: Vec<String>,
}

/// Cases that share their contenders, and make one table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatRecord {
    /// Such as "pow2".
    pub suite: String,
    /// Such as "f32".
    pub precision: String,
    /// What was timed, where a suite has more than one way, such as "on the device".
    pub timed: Option<String>,
    /// How its times are shown.
    pub unit: Unit,
    /// Whether its cases differ only in size, so that their times can be averaged.
    pub one_job: bool,
    /// Whether its cases are calls of all kinds, each labelled as `--case` takes it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub drawn: bool,
    /// The first is the one that the verdict is about.
    pub contenders: Vec<Entrant>,
    /// Those that finished.
    pub cases: Vec<CaseRecord>,
}

/// How times are shown. They are always stored as seconds for one call.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Unit {
    /// For work that grows with the data.
    NanosecondsPerPoint,
    /// For a latency.
    MicrosecondsPerCall,
}

/// A contender.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Entrant {
    /// The same in every heat and every run.
    pub name: String,
    /// Whose it is.
    pub side: Side,
    /// The commit that it was built from, if it is ours from another than the record's.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub commit: Option<String>,
}

impl Entrant {
    /// One that is not from another commit.
    pub fn new(name: impl Into<String>, side: Side) -> Self {
        Self { name: name.into(), side, commit: None }
    }

    /// Our code at another commit.
    pub fn earlier(commit: &str) -> Self {
        Self { commit: Some(commit.into()), ..Self::new(format!("ours at {commit}"), Side::Ours) }
    }
}

/// Whose a contender is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// This workspace's.
    Ours,
    /// Another library's.
    Peer,
}

/// The units of rounding past which a peer's row is wrong. Our own bound would keep the fastest
/// peer out of the race: at some lengths IPP's error in `f64` is over a hundred units.
const PEER_ERROR: f64 = 1000.0;

impl Side {
    /// The relative error that a transform is allowed, given our promise and the unit of rounding.
    pub fn bound(self, promise: f64, unit: f64) -> f64 {
        if self == Self::Ours { promise } else { PEER_ERROR * unit }
    }
}

/// One job, done by every contender.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct CaseRecord {
    /// The work and its size, without the rows.
    pub label: String,
    /// Of one row or array.
    pub shape: Vec<u64>,
    /// The rows or arrays in one call.
    pub rows: u64,
    /// Seconds to move the same bytes, in each round.
    pub floor: Vec<f64>,
    /// One for each of the heat's contenders.
    pub outcomes: Vec<Outcome>,
}

/// How a contender did at a case.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Outcome {
    /// Its result was right.
    Timed(Timing),
    /// Its error in units of rounding, if that is a number.
    Wrong(Option<f64>),
    /// The reason.
    CannotRun(String),
}

/// The reason of a contender that is in a drawn heat for its other kinds of call. Reports do not list it.
pub const NOT_ENTERED: &str = "it is entered for other kinds of call";

/// What was measured of a right result.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Timing {
    /// Seconds for one call, in each round.
    pub rounds: Vec<f64>,
    /// Seconds to get ready and produce the first result.
    pub planning: f64,
    /// In units of rounding.
    pub error: f64,
}

/// The seconds that a clock could give. Any ratio of two is finite.
const TIMES: RangeInclusive<f64> = 1e-15..=1e9;

/// Reports compare a heat's contenders in pairs, and repeat names on every line.
const MOST_CONTENDERS: usize = 64;
const LONGEST_NAME: usize = 200;

impl Record {
    /// Reads JSON, and checks all that the reports rely on.
    pub fn parse(bytes: &[u8]) -> Result<Self> {
        #[derive(Deserialize)]
        #[serde(expecting = "an object with \"version\"")]
        struct Versioned {
            version: u64,
        }

        let (text, _, is_malformed) = encoding_rs::UTF_8.decode(bytes);
        ensure!(!is_malformed, "it is not UTF-8 text");
        let Versioned { version } = from_json(&text)?;
        ensure!(
            version == VERSION,
            "it is a version {version} record, and this release reads version {VERSION}"
        );
        let record: Self = from_json(&text)?;
        for (index, heat) in record.heats.iter().enumerate() {
            heat.check().with_context(|| format!("in heats[{index}]"))?;
            for (number, case) in heat.cases.iter().enumerate() {
                case.check(heat.contenders.len())
                    .with_context(|| format!("in heats[{index}].cases[{number}]"))?;
            }
        }
        Ok(record)
    }

    /// Such as `cargo xtask bench`.
    pub fn command(&self) -> String {
        format!(
            "cargo xtask {}",
            shlex::try_quote(self.task.as_deref().unwrap_or("bench")).unwrap_or_default()
        )
    }

    /// Whether any contender failed a check.
    pub fn has_wrong_result(&self) -> bool {
        let cases = self.heats.iter().flat_map(|heat| &heat.cases);
        cases.flat_map(|case| &case.outcomes).any(|outcome| matches!(outcome, Outcome::Wrong(_)))
    }
}

fn from_json<T: DeserializeOwned>(text: &str) -> Result<T> {
    let mut json = serde_json::Deserializer::from_str(text);
    let value = serde_path_to_error::deserialize(&mut json).map_err(|error| {
        let cause = if error.inner().is_eof() { "cut short" } else { "not a benchmark record" };
        anyhow!("it is {cause}: {error}")
    })?;
    json.end().context("more follows the record")?;
    Ok(value)
}

impl HeatRecord {
    fn check(&self) -> Result<()> {
        let count = self.contenders.len();
        ensure!(
            (1..=MOST_CONTENDERS).contains(&count),
            "it has {count} contenders, and a heat has 1 to {MOST_CONTENDERS}"
        );
        let names = [&self.suite, &self.precision].into_iter().chain(&self.timed);
        let names = names.chain(self.contenders.iter().map(|entrant| &entrant.name));
        for name in names.chain(self.cases.iter().map(|case| &case.label)) {
            let bytes = name.len();
            ensure!(
                bytes <= LONGEST_NAME,
                "a name has {bytes} bytes, and the limit is {LONGEST_NAME}"
            );
        }
        Ok(())
    }
}

impl CaseRecord {
    /// The points in one row or array.
    pub fn size(&self) -> f64 {
        self.shape.iter().map(|&side| side as f64).product()
    }

    fn check(&self, contenders: usize) -> Result<()> {
        let Self { outcomes, floor, .. } = self;
        let points = self.size() * self.rows as f64;
        ensure!((1.0..1e20).contains(&points), "its shape and rows come to {points:e} points");
        ensure!(outcomes.len() == contenders, "{} outcomes, not {contenders}", outcomes.len());
        ensure!(!floor.is_empty(), "the floor has no rounds");
        let mut times = floor.clone();
        for Timing { rounds, planning, error } in outcomes.iter().filter_map(Outcome::timing) {
            let (own, all) = (rounds.len(), floor.len());
            ensure!(own == all, "a contender has {own} rounds, and the floor has {all}");
            ensure!(*error >= 0.0, "an error of {error} is negative");
            times.extend(rounds.iter().chain([planning]));
        }
        if let Some(time) = times.iter().find(|time| !TIMES.contains(time)) {
            bail!("{time:?} seconds is no possible time");
        }
        Ok(())
    }
}

impl Outcome {
    /// What was measured, if anything.
    pub fn timing(&self) -> Option<&Timing> {
        match self {
            Self::Timed(timing) => Some(timing),
            _ => None,
        }
    }
}
