//! Forward transforms of some rows or arrays, complex or real, out of place, with the input kept.

use anyhow::Result;
use fourier::internal::{Aligned, Geometry, as_reals, as_reals_mut};
use fourier::{Complex, Direction, Float};
use fourier_testkit::reference::Spectra;
use fourier_testkit::{Deviation, error_bound, poison, random_reals, random_signal, unit_roundoff};
use reports::record::Side;

use super::{Accuracy, Job};
use crate::runner::Runner;

pub struct Transforms<T, S = Complex<T>> {
    pub geometry: Geometry,
    /// The points in one row, or one array.
    pub len: usize,
    pub input: Aligned<S>,
    pub output: Aligned<Complex<T>>,
    exact: Spectra,
}

/// The units of rounding past which a peer's row is wrong. Our own bound would keep the fastest
/// peer out of the race: at some lengths IPP's error in `f64` is over a hundred units.
const PEER_ERROR: f64 = 1000.0;

pub type RealTransforms<T> = Transforms<T, T>;

/// A point of the input: real or complex.
pub trait Point<T>: Copy + Default + 'static {
    fn reals(points: &[Self]) -> &[T];
}

impl<T: Float> Point<T> for T {
    fn reals(points: &[T]) -> &[T] {
        points
    }
}

impl<T: Float> Point<T> for Complex<T> {
    fn reals(points: &[Self]) -> &[T] {
        as_reals(points)
    }
}

impl<T: Float> Transforms<T> {
    /// About the most memory that a race on these rows takes, with `contenders` ready at once.
    pub fn bytes_needed(shape: &[usize], rows: usize, contenders: usize) -> Result<u128> {
        let len = Geometry::complex(shape, None)?.len() as u128;
        let element = size_of::<Complex<T>>() as u128;
        // Our two buffers and FFTW's two for planning, then the reference's answer.
        let per_point = 4 * element + 32;
        // A chirp of up to four times the length, in tables and scratch: the reference's, and then
        // the contenders' together.
        let side = shape.iter().fold(1, |longest, &side| side.max(longest)) as u128;
        let tables = if side.is_power_of_two() { 8 } else { 40 }.max(12 * contenders as u128);
        Ok((len * per_point).saturating_mul(rows as u128).saturating_add(side * tables * element))
    }

    pub fn new(shape: &[usize], rows: usize) -> Result<Self> {
        let geometry = Geometry::complex(shape, None)?;
        let input = random_signal(geometry.len() * rows, geometry.len() as u64);
        let exact = Spectra::along(&input, shape, geometry.axes());
        Self::of(geometry, &input, exact)
    }
}

impl<T: Float> RealTransforms<T> {
    pub fn real(shape: &[usize], rows: usize) -> Result<Self> {
        let geometry = Geometry::real(shape, None)?;
        let input = random_reals(geometry.len() * rows, geometry.len() as u64);
        let exact = Spectra::of_reals(&input, shape, geometry.axes());
        Self::of(geometry, &input, exact)
    }
}

impl<T: Float, S: Point<T>> Transforms<T, S> {
    fn of(geometry: Geometry, points: &[S], exact: Spectra) -> Result<Self> {
        let (len, mut input) = (geometry.len(), Aligned::zeros(points.len())?);
        input.copy_from_slice(points);
        let output = Aligned::zeros(points.len() / len * geometry.spectrum_len())?;
        Ok(Self { geometry, len, input, output, exact })
    }

    pub fn rows(&self) -> usize {
        self.input.len() / self.len
    }

    /// Every row of ours must be within the loosest bound that we promise for one row.
    pub fn judge(&self, output: &[Complex<T>], side: Side) -> Accuracy {
        let bound = match side {
            Side::Ours => 3.0 * error_bound::<T>(self.len, true),
            Side::Peer => PEER_ERROR * unit_roundoff::<T>(),
        };
        let rows: Vec<_> = self.exact.deviations(output, Direction::Forward, 1.0).collect();
        let acceptable = rows.iter().all(|row| row.relative() <= bound);
        let error = rows.into_iter().sum::<Deviation>().relative() / unit_roundoff::<T>();
        Accuracy { error, acceptable }
    }

    /// The input and the output of each row.
    pub fn each_row(&mut self) -> impl Iterator<Item = (&[S], &mut [Complex<T>])> {
        self.input.chunks(self.len).zip(self.output.chunks_mut(self.geometry.spectrum_len()))
    }
}

impl<T: Float, S: Point<T>> Job for Transforms<T, S> {
    fn reset(&mut self) {
        poison(&mut self.output);
    }

    fn check(&self, side: Side) -> Accuracy {
        self.judge(&self.output, side)
    }

    fn floor(&self) -> Result<Runner<Self>> {
        Ok(Box::new(|job: &mut Self| {
            let input = S::reals(&job.input);
            as_reals_mut(&mut job.output)[..input.len()].copy_from_slice(input);
            Ok(())
        }))
    }
}
