//! Step 5: what a race found, as plain data. Reports read nothing else.

/// The machine and the libraries.
#[derive(Clone, Debug)]
pub struct Setting {
    pub cpu: String,
    pub threads: usize,
    /// The widest instruction set that each of our crates used.
    pub isa: String,
    pub fftw: String,
    pub rust_fft: String,
}

#[derive(Clone, Debug)]
pub struct HeatRecord {
    pub suite: String,
    /// What its cases share, such as "f32, 16 rows".
    pub detail: String,
    /// Whether its cases differ only in size, so that their times can be averaged.
    pub one_job: bool,
    pub contenders: Vec<(String, Side)>,
    pub cases: Vec<CaseRecord>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    Ours,
    Peer,
}

#[derive(Clone, Debug)]
pub struct CaseRecord {
    pub label: String,
    pub points: usize,
    /// Seconds for one call, in each round.
    pub floor: Vec<f64>,
    /// One for each of the heat's contenders.
    pub outcomes: Vec<Outcome>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Outcome {
    Timed(Timing),
    /// Its error, in units of rounding.
    Wrong(f64),
    /// The reason.
    CannotRun(String),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Timing {
    /// Seconds for one call, in each round.
    pub rounds: Vec<f64>,
    /// Seconds to get ready and produce the first result.
    pub planning: f64,
    /// In units of rounding.
    pub error: f64,
}

impl Outcome {
    pub fn timing(&self) -> Option<&Timing> {
        match self {
            Self::Timed(timing) => Some(timing),
            _ => None,
        }
    }
}

impl HeatRecord {
    pub fn has_wrong_result(&self) -> bool {
        let mut outcomes = self.cases.iter().flat_map(|case| &case.outcomes);
        outcomes.any(|outcome| matches!(outcome, Outcome::Wrong(_)))
    }
}
