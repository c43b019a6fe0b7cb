//! tfhe-fft's ordered transform, which is in place, in `f64`, and planned by measuring.

use std::time::Duration;

use anyhow::Result;
use bytemuck::cast_slice_mut;
use dyn_stack::PodStack;
use fourier::Direction;
use fourier::internal::{Aligned, as_pairs_mut};
use tfhe_fft::ordered::{Method, Plan};

use super::lines::{self, in_its_output};
use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

pub fn get_ready<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    lines::get_ready(1, job, |line| {
        let plan = Plan::new(line.len, Method::Measure(Duration::from_millis(2)));
        let mut scratch = Aligned::zeros(plan.fft_scratch().unaligned_bytes_required())?;
        Ok(in_its_output(line, move |row: &mut [T]| {
            let (row, stack) = (as_pairs_mut(cast_slice_mut(row)), PodStack::new(&mut scratch));
            match line.direction {
                Direction::Forward => plan.fwd(row, stack),
                Direction::Inverse => plan.inv(row, stack),
            }
            Ok(())
        }))
    })
}
