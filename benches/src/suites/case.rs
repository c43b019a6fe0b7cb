//! One line of a table: what it is called, what it needs, and the job that it stands for.

use anyhow::Result;
use fourier::internal::Geometry;

use crate::contenders::{Contender, GetReady};
use crate::jobs::{Divergences, Job, Measure, Precise, Transforms};
use crate::options::Precision;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub work: Work,
    /// Of one row or array.
    pub shape: Vec<usize>,
    pub rows: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Complex,
    Divergence(Measure),
}

/// Something to do with a case's job, whose type depends on the case.
pub trait Visitor {
    type Output;

    fn visit<J: Job>(self, job: J, get_ready: GetReady<J>) -> Result<Self::Output>;
}

impl Case {
    pub fn new(work: Work, shape: &[usize], rows: usize) -> Self {
        Self { work, shape: shape.into(), rows }
    }

    /// The points in one row or array.
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn has_rows(&self) -> bool {
        matches!(self.work, Work::Complex | Work::Divergence(Measure::Logits))
    }

    pub fn label(&self) -> String {
        let sides = Vec::from_iter(self.shape.iter().map(usize::to_string)).join("x");
        let Work::Divergence(measure) = self.work else { return sides };
        let len = self.size();
        let size = if len.is_multiple_of(1_000_000) { format!("{len:e}") } else { sides };
        match measure {
            Measure::Kl => format!("K-L ({size})"),
            Measure::SparseKl => format!("K-L ({size}) (half zero)"),
            Measure::ScaledKl => format!("K-L ({size}) (scaled)"),
            Measure::Entropy => format!("entropy ({size})"),
            Measure::ScaledEntropy => format!("entropy ({size}) (scaled)"),
            Measure::Logits => format!("logits ({size})"),
        }
    }

    /// About the most memory that racing so many contenders on it takes.
    pub fn bytes_needed<T: Precise>(&self, contenders: usize) -> Result<u128> {
        Ok(match self.work {
            Work::Complex => {
                let len = Geometry::complex(&self.shape, None)?.len();
                Transforms::<T>::bytes_needed(len, self.rows, contenders)
            }
            Work::Divergence(_) => Divergences::<T>::bytes_needed(self.size(), self.rows),
        })
    }

    /// Makes the job, and hands it over.
    pub fn visit<V: Visitor>(&self, precision: Precision, visitor: V) -> Result<V::Output> {
        match precision {
            Precision::F32 => self.visit_in::<f32, V>(visitor),
            Precision::F64 => self.visit_in::<f64, V>(visitor),
        }
    }

    fn visit_in<T: Precise, V: Visitor>(&self, visitor: V) -> Result<V::Output> {
        let Self { work, ref shape, rows } = *self;
        match work {
            Work::Complex => {
                visitor.visit(Transforms::<T>::new(shape, rows)?, Contender::for_transforms)
            }
            Work::Divergence(measure) => visitor.visit(
                Divergences::<T>::new(measure, self.size(), rows),
                Contender::for_divergences,
            ),
        }
    }
}
