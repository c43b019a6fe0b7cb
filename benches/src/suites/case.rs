//! One line of a table: what it is called, what it needs, and the job that it stands for.

use anyhow::Result;

use crate::contenders::{Contender, GetReady};
use crate::gpu::Place;
use crate::jobs::{BLOCK, Convolution, Divergences, Job, Measure, Pace, Precise, Transforms};
use crate::jobs::{GpuDivergences, GpuTransforms};
use crate::options::Precision;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub work: Work,
    /// Of one row or array or, for a convolution, of its kernel.
    pub shape: Vec<usize>,
    pub rows: usize,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Complex,
    /// Planning a complex transform, and running it once.
    FirstResult,
    Real,
    Convolution(Pace),
    Divergence(Measure),
}

/// Something to do with a case's job, whose type depends on the case.
pub trait Visitor {
    type Output;

    fn visit<J: Job>(self, job: J, get_ready: GetReady<J>) -> Result<Self::Output>;
}

impl Case {
    pub fn new(work: Work, shape: &[usize], rows: usize) -> Self {
        Self { work, shape: shape.into(), rows, place: Place::Cpu }
    }

    /// The points in one row or array.
    pub fn size(&self) -> usize {
        self.shape.iter().product()
    }

    pub fn has_rows(&self) -> bool {
        match self.work {
            Work::Complex | Work::FirstResult | Work::Real => true,
            Work::Convolution(_) => false,
            Work::Divergence(measure) => measure == Measure::Logits,
        }
    }

    pub fn label(&self) -> String {
        let sides = Vec::from_iter(self.shape.iter().map(usize::to_string)).join("x");
        let measure = match self.work {
            Work::Real if self.shape.len() > 1 => return format!("real {sides}"),
            Work::Complex | Work::FirstResult | Work::Real => return sides,
            Work::Convolution(_) => return format!("{sides} taps"),
            Work::Divergence(measure) => measure,
        };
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
            Work::Complex if self.place != Place::Cpu => {
                GpuTransforms::<T>::bytes_needed(self.size(), self.rows, self.place, contenders)?
            }
            Work::Complex | Work::FirstResult | Work::Real => {
                Transforms::<T>::bytes_needed(&self.shape, self.rows, contenders)?
            }
            Work::Convolution(pace) => Convolution::<T>::bytes_needed(samples(pace), self.size()),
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
        let Self { work, ref shape, rows, place } = *self;
        match work {
            Work::Complex if place != Place::Cpu => visitor.visit(
                GpuTransforms::<T>::new(self.size(), rows, place)?,
                Contender::for_gpu_transforms,
            ),
            Work::Divergence(measure) if place != Place::Cpu => visitor.visit(
                GpuDivergences::<T>::new(measure, self.size(), place)?,
                Contender::for_gpu_divergences,
            ),
            Work::Complex => {
                visitor.visit(Transforms::<T>::new(shape, rows)?, Contender::for_transforms)
            }
            Work::FirstResult => {
                visitor.visit(Transforms::<T>::new(shape, rows)?, Contender::for_first_results)
            }
            Work::Real => visitor
                .visit(Transforms::<T, T>::real(shape, rows)?, Contender::for_real_transforms),
            Work::Convolution(pace) => visitor.visit(
                Convolution::<T>::new(pace, samples(pace), self.size())?,
                Contender::for_convolution,
            ),
            Work::Divergence(measure) => visitor.visit(
                Divergences::<T>::new(measure, self.size(), rows),
                Contender::for_divergences,
            ),
        }
    }
}

/// The length of a convolution's signal. A stream has enough blocks for a 99.9th percentile.
fn samples(pace: Pace) -> usize {
    if pace == Pace::Whole { 1_000_000 } else { 4096 * BLOCK }
}
