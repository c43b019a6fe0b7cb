//! FFTW, with one measured plan for all the rows. It plans on its first run, which is not a timed one.

use anyhow::Result;
use fourier_fftw::{Effort, Fft};

use crate::jobs::{Precise, Transforms};
use crate::race::Runner;

pub fn get_ready<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let fft = Fft::new(job.len)?.with_effort(Effort::Measure);
    Ok(Box::new(move |job: &mut Transforms<T>| Ok(fft.forward_into(&job.input, &mut job.output)?)))
}
