//! FFTW, with one measured plan for all the rows.

use anyhow::Result;
use fourier::internal::{Data, Geometry, as_reals, as_reals_mut};
use fourier_fftw::internal::{Call, Plan};
use fourier_fftw::{Direction, Effort};

use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

fn data<T: Precise>(job: &mut Transforms<T>) -> Data<'_, T> {
    Data::new(as_reals(&job.input), as_reals_mut(&mut job.output))
}

pub fn get_ready<T: Precise>(job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let geometry = Geometry::complex(&job.shape, None)?;
    let call = Call::of(job.input.len() / job.len, Direction::Forward, &data(job));
    let plan = Plan::new(&geometry, call, Effort::Measure)?;
    Ok(Box::new(move |job: &mut Transforms<T>| {
        plan.execute(data(job));
        Ok(())
    }))
}
