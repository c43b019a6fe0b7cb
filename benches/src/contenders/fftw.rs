//! FFTW, with one measured plan for all the rows.

use anyhow::Result;
use fourier_fftw::internal::{Plan, Shape};
use fourier_fftw::{Buffers, Direction, Effort};

use crate::jobs::{Precise, Transforms};
use crate::race::Runner;

pub fn get_ready<T: Precise>(job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let shape =
        Shape::of(job.len, Direction::Forward, &Buffers::OutOfPlace(&job.input, &mut job.output));
    let plan = Plan::new(shape, Effort::Measure)?;
    Ok(Box::new(move |job: &mut Transforms<T>| {
        plan.execute(Buffers::OutOfPlace(&job.input, &mut job.output));
        Ok(())
    }))
}
