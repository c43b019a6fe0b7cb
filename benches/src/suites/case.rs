//! One line of a table: what it is called, what it needs, and the job that it stands for.

use anyhow::Result;

use crate::contenders::Contender;
use crate::jobs::{Divergences, Measure, Precise, Transforms};
use crate::race::{Budget, race};
use crate::record::CaseRecord;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Case {
    pub work: Work,
    pub len: usize,
    pub rows: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Transform,
    Divergence(Measure),
}

impl Case {
    pub fn has_rows(self) -> bool {
        matches!(self.work, Work::Transform | Work::Divergence(Measure::Logits))
    }

    pub fn label(self) -> String {
        let Self { work, len, rows } = self;
        let Work::Divergence(measure) = work else { return len.to_string() };
        let size = if len.is_multiple_of(1_000_000) { format!("{len:e}") } else { len.to_string() };
        match measure {
            Measure::Kl => format!("K-L ({size})"),
            Measure::SparseKl => format!("K-L ({size}) (half zero)"),
            Measure::ScaledKl => format!("K-L ({size}) (scaled)"),
            Measure::Entropy => format!("entropy ({size})"),
            Measure::ScaledEntropy => format!("entropy ({size}) (scaled)"),
            Measure::Logits => format!("logits ({rows} x {size})"),
        }
    }

    /// About the most memory that racing so many contenders on it takes.
    pub fn bytes_needed<T: Precise>(self, contenders: usize) -> Result<u128> {
        Ok(match self.work {
            Work::Transform => {
                fourier::internal::check::length(self.len)?;
                Transforms::<T>::bytes_needed(self.len, self.rows, contenders)
            }
            Work::Divergence(_) => Divergences::<T>::bytes_needed(self.len, self.rows),
        })
    }

    pub fn race<T: Precise>(self, contenders: &[Contender], budget: Budget) -> Result<CaseRecord> {
        let Self { work, len, rows } = self;
        let sides = contenders.iter().map(|&contender| (contender, contender.side()));
        let (floor, outcomes) = match work {
            Work::Transform => race(
                &mut Transforms::<T>::new(len, rows)?,
                sides,
                Contender::for_transforms,
                budget,
            ),
            Work::Divergence(measure) => race(
                &mut Divergences::<T>::new(measure, len, rows),
                sides,
                Contender::for_divergences,
                budget,
            ),
        }?;
        Ok(CaseRecord { label: self.label(), points: len * rows, floor, outcomes })
    }
}
