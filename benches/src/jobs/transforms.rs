//! Forward transforms of some rows, out of place, with the input kept.

use anyhow::Result;
use fourier::internal::Aligned;
use fourier::{Complex, Direction, Float};
use fourier_testkit::reference::Spectra;
use fourier_testkit::{Deviation, error_bound, poison, random_signal, unit_roundoff};
use reports::record::Side;

use super::{Accuracy, Job};
use crate::runner::Runner;

pub struct Transforms<T> {
    pub shape: Vec<usize>,
    /// The points in one row, or one array.
    pub len: usize,
    pub input: Aligned<Complex<T>>,
    pub output: Aligned<Complex<T>>,
    exact: Spectra,
}

impl<T: Float> Transforms<T> {
    /// About the most memory that a race on these rows takes, with `contenders` ready at once.
    pub fn bytes_needed(len: usize, rows: usize, contenders: usize) -> u128 {
        let (len, element) = (len as u128, size_of::<Complex<T>>() as u128);
        // Our two buffers and FFTW's two for planning, then the reference's answer.
        let per_point = 4 * element + 32;
        // A chirp of up to four times the length, in tables and scratch: the reference's, and then
        // the contenders' together.
        let per_row_point = if len.is_power_of_two() { 8 } else { 40 }.max(12 * contenders as u128);
        len * (per_point * rows as u128 + per_row_point * element)
    }

    pub fn new(shape: &[usize], rows: usize) -> Result<Self> {
        let len = shape.iter().product();
        let (mut input, output) = (Aligned::zeros(len * rows)?, Aligned::zeros(len * rows)?);
        input.copy_from_slice(&random_signal(len * rows, len as u64));
        let exact = Spectra::along(&input, shape, &Vec::from_iter(0..shape.len()));
        Ok(Self { shape: shape.into(), len, input, output, exact })
    }
}

impl<T: Float> Job for Transforms<T> {
    fn reset(&mut self) {
        poison(&mut self.output);
    }

    /// Every row must be within the loosest bound that we promise for one row of our own.
    fn check(&self, _side: Side) -> Accuracy {
        let rows: Vec<_> = self.exact.deviations(&self.output, Direction::Forward, 1.0).collect();
        let acceptable =
            rows.iter().all(|row| row.relative() <= 3.0 * error_bound::<T>(self.len, true));
        let error = rows.into_iter().sum::<Deviation>().relative() / unit_roundoff::<T>();
        Accuracy { error, acceptable }
    }

    fn floor(&self) -> Result<Runner<Self>> {
        Ok(Box::new(|job: &mut Self| {
            job.output.copy_from_slice(&job.input);
            Ok(())
        }))
    }
}
