//! Step 2: the work of one case. A job owns the buffers, the right answer and the floor.

mod array_convolution;
mod convolution;
mod divergences;
mod frames;
mod gpu;
mod resampling;
mod stream;
mod transforms;

pub use array_convolution::{ArrayConvolution, Part};
pub use convolution::Convolution;
pub use divergences::Divergences;
pub use frames::Frames;
pub use gpu::{GpuDivergences, GpuTransforms};
pub use resampling::Resampling;
pub use stream::Stream;
pub use transforms::{Convention, Transforms};

use anyhow::Result;
use entry::{Entries, Entry};
use fourier_cuda::cudarc::driver::{DeviceRepr, ValidAsZeroBits};
use fourier_testkit::{Deviation, error_bound, unit_roundoff};
use reports::record::Side;

use crate::runner::Runner;

/// A precision that every contender has.
pub trait Precise:
    fourier::Float
    + kl_divergence::Float
    + rustfft::FftNum
    + bytemuck::Pod
    + DeviceRepr
    + ValidAsZeroBits
{
    fn narrowed(value: f64) -> Self;

    fn entry(entries: &Entries) -> &Entry<Self>;
}

impl Precise for f32 {
    fn narrowed(value: f64) -> Self {
        value as Self
    }

    fn entry(entries: &Entries) -> &Entry<Self> {
        &entries.single
    }
}

impl Precise for f64 {
    fn narrowed(value: f64) -> Self {
        value
    }

    fn entry(entries: &Entries) -> &Entry<Self> {
        &entries.double
    }
}

/// How far a result is from the right one, in units of rounding.
#[derive(Clone, Copy, Debug)]
pub struct Accuracy {
    pub error: f64,
    pub acceptable: bool,
}

impl Accuracy {
    /// Every row of ours must be within the loosest bound that we promise for a transform of so many points.
    fn of_rows<T: fourier::Float>(
        rows: impl Iterator<Item = Deviation>,
        points: usize,
        side: Side,
    ) -> Self {
        let bound = side.bound(3.0 * error_bound::<T>(points, true), unit_roundoff::<T>());
        let rows = Vec::from_iter(rows);
        let acceptable = rows.iter().all(|row| row.relative() <= bound);
        Self {
            error: rows.into_iter().sum::<Deviation>().relative() / unit_roundoff::<T>(),
            acceptable,
        }
    }
}

/// The floor of a job in place: a shift by whole cache lines reads and writes each number once.
fn shift<T: Copy>(data: &mut [T]) {
    data.copy_within(..data.len().saturating_sub(16), 16.min(data.len()));
}

pub trait Job: Sized + 'static {
    /// Spoils the output, so that a contender cannot pass on what the last one left.
    fn reset(&mut self);

    /// Judges the output of the last run.
    fn check(&self, side: Side) -> Accuracy;

    /// Makes it safe to run any number of times, until the next reset.
    fn make_repeatable(&mut self) {}

    /// Moves the same bytes and computes nothing.
    fn floor(&self) -> Result<Runner<Self>>;
}
