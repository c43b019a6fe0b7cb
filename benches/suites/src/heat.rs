//! Cases that share their contenders, and make one table.

use crate::options::Precision;
use crate::{Case, Contender, Work, drawn};

#[derive(Clone, Debug)]
pub struct Heat {
    pub suite: &'static str,
    /// What criterion's ids call it.
    pub family: &'static str,
    /// What is timed, where a suite has more than one way.
    pub timed: Option<&'static str>,
    /// Whether times are shown for a call, and not for a point.
    pub per_call: bool,
    /// Whether its cases are a class of calls of all kinds, each labelled as `--case` takes it.
    pub is_drawn: bool,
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
            per_call: false,
            is_drawn: false,
            precision: Precision::F32,
            cases: cases.into(),
            contenders: contenders.into(),
        }
    }

    pub fn per_call(suite: &'static str, cases: &[Case], contenders: &[Contender]) -> Self {
        Self { per_call: true, ..Self::new(suite, cases, contenders) }
    }

    pub fn in_both_precisions(self) -> Vec<Self> {
        [Precision::F32, Precision::F64].map(|precision| Self { precision, ..self.clone() }).into()
    }

    /// Whether this contender of the heat does the kind of work that the case is.
    pub fn enters(&self, contender: Contender, case: &Case) -> bool {
        !self.is_drawn || contender.is_ours() || drawn::peers(case).contains(&contender)
    }

    pub fn label(&self, case: &Case) -> String {
        if self.is_drawn { case.to_string() } else { case.label() }
    }

    /// Whether its cases differ only in length and rows.
    pub fn one_job(&self) -> bool {
        let first = self.cases[0].work;
        !self.is_drawn
            && !matches!(first, Work::Divergence(_))
            && self.cases.iter().all(|case| case.work == first && case.shape.len() == 1)
    }
}
