//! From a case to its job, and to the way that contenders get ready for that.

use anyhow::Result;
use suites::options::Precision;
use suites::{Case, Contender, Place, Work};

use crate::contenders;
use crate::jobs::{
    ArrayConvolution, Convolution, Divergences, Frames, GpuDivergences, GpuTransforms, Job,
    Precise, Resampling, Transforms,
};
use crate::runner::Runner;

/// Gets a contender ready for one kind of job.
pub type GetReady<J> = fn(Contender, &mut J) -> Result<Runner<J>>;

/// Something to do with a case's job, whose type depends on the case.
pub trait Visitor {
    type Output;

    fn visit<J: Job>(self, job: J, get_ready: GetReady<J>) -> Result<Self::Output>;
}

/// Makes the job, and hands it over.
pub fn visit<V: Visitor>(case: &Case, precision: Precision, visitor: V) -> Result<V::Output> {
    match precision {
        Precision::F32 => visit_in::<f32, V>(case, visitor),
        Precision::F64 => visit_in::<f64, V>(case, visitor),
    }
}

fn visit_in<T: Precise, V: Visitor>(case: &Case, visitor: V) -> Result<V::Output> {
    let Case { work, ref shape, rows, columns, place, .. } = *case;
    match work {
        Work::Transform(_) if place != Place::Cpu => {
            visitor.visit(GpuTransforms::<T>::new(case)?, contenders::for_gpu_transforms)
        }
        Work::Divergence(measure) if place != Place::Cpu => visitor.visit(
            GpuDivergences::<T>::new(measure, case.size(), place)?,
            contenders::for_gpu_divergences,
        ),
        Work::Transform(call) => {
            visitor.visit(Transforms::<T>::new(call, shape, rows)?, contenders::for_transforms)
        }
        Work::FirstResult(call) => {
            visitor.visit(Transforms::<T>::new(call, shape, rows)?, contenders::for_first_results)
        }
        Work::Resampling { to } => visitor
            .visit(Resampling::<T>::new([case.size(), to], rows)?, contenders::for_resampling),
        Work::Frames { hop, power } => {
            visitor.visit(Frames::<T>::new(case.size(), hop, rows, power)?, contenders::for_frames)
        }
        Work::ArrayConvolution { .. } => visitor.visit(
            ArrayConvolution::<T>::new(&case.array(), shape)?,
            contenders::for_array_convolution,
        ),
        Work::Convolution(pace) => {
            visitor.visit(Convolution::<T>::new(pace, case.size())?, contenders::for_convolution)
        }
        Work::Divergence(measure) => visitor.visit(
            Divergences::<T>::new(measure, case.size(), rows, columns),
            contenders::for_divergences,
        ),
    }
}
