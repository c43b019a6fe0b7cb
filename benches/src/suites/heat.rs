//! Cases that share their contenders, and make one table.

use reports::record::{Entrant, HeatRecord, Unit};

use super::{Case, Work};
use crate::contenders::Contender;
use crate::options::Precision;

#[derive(Clone, Debug)]
pub struct Heat {
    pub suite: &'static str,
    /// What criterion's ids call it.
    pub family: &'static str,
    /// What is timed, where a suite has more than one way.
    pub timed: Option<&'static str>,
    pub unit: Unit,
    pub precision: Precision,
    pub cases: Vec<Case>,
    /// The first is the one that the verdict is about.
    pub contenders: Vec<Contender>,
}

impl Heat {
    pub fn new(suite: &'static str, cases: &[Case], contenders: &[Contender]) -> Self {
        Self {
            suite,
            family: suite,
            timed: None,
            unit: Unit::NanosecondsPerPoint,
            precision: Precision::F32,
            cases: cases.into(),
            contenders: contenders.into(),
        }
    }

    pub fn in_both_precisions(self) -> Vec<Self> {
        [Precision::F32, Precision::F64].map(|precision| Self { precision, ..self.clone() }).into()
    }

    /// Whether its cases differ only in length and rows.
    pub fn one_job(&self) -> bool {
        let first = self.cases[0].work;
        !matches!(first, Work::Divergence(_))
            && self.cases.iter().all(|case| case.work == first && case.shape.len() == 1)
    }

    /// Its record, before any case has run.
    pub fn empty_record(&self) -> HeatRecord {
        let entrant =
            |contender: &Contender| Entrant { name: contender.name(), side: contender.side() };
        HeatRecord {
            suite: self.suite.into(),
            precision: self.precision.to_string(),
            timed: self.timed.map(String::from),
            unit: self.unit,
            one_job: self.one_job(),
            contenders: self.contenders.iter().map(entrant).collect(),
            cases: Vec::new(),
        }
    }
}
