//! Resampling for a library that has only transforms, with its plans and buffers made ahead.

use anyhow::Result;
use fearless_simd::{Level, dispatch};
use fourier::Direction;
use fourier::internal::{Aligned, Data};
use suites::{Contender, Kind};

use super::lines::Line;
use super::real_rows::{keeping, overwriting};
use crate::jobs::{Precise, Resampling};
use crate::runner::Runner;

pub fn get_ready<T: Precise>(who: Contender, job: &Resampling<T>) -> Result<Runner<Resampling<T>>> {
    let ([from, to], level) = (job.lens, Level::new());
    let [before, after] = job.lens.map(|len| 2 * (len / 2 + 1));
    let (rows, kept, scale) =
        (job.output.len() / to, before.min(after), T::narrowed(1.0 / from as f64));
    let mut forward = keeping(who, Line::real(from, Direction::Forward), rows)?;
    let mut inverse = overwriting(who, Kind::Real, &[to], Direction::Inverse)?;
    // A row that starts out of line with the first is made apart, since FFTW's plan is for that one.
    let (mut spectra, mut bins, mut apart) =
        (Aligned::zeros(rows * before)?, Aligned::<T>::zeros(after)?, Aligned::zeros(to)?);
    Ok(Box::new(move |Resampling { samples, output, .. }: &mut Resampling<T>| {
        forward(Data::new(samples, &mut spectra))?;
        for (spectrum, output) in spectra.chunks(before).zip(output.chunks_mut(to)) {
            dispatch!(level, _ => bins.iter_mut().zip(spectrum).for_each(|(to, &x)| *to = x * scale));
            bins[kept..].fill(T::zero());
            if from != to && from.min(to).is_multiple_of(2) {
                bins[kept - 2] *= T::narrowed(if to < from { 2.0 } else { 0.5 });
                bins[kept - 1] = T::zero();
            }
            if output.as_ptr().addr().is_multiple_of(16) {
                inverse(&mut bins, output)?;
            } else {
                inverse(&mut bins, &mut apart)?;
                output.copy_from_slice(&apart);
            }
        }
        Ok(())
    }))
}
