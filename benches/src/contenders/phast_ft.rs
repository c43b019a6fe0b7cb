//! PhastFT, on powers of two. It works on separate real and imaginary parts, and its own function
//! for interleaved data allocates them in each call, so they are kept for it here.

use anyhow::{Result, ensure};
use bytemuck::cast_slice_mut;
use fearless_simd::{Level, dispatch};
use fourier::Complex;
use fourier::internal::Aligned;
use phastft::planner::{Direction::Forward, PlannerDit32, PlannerDit64};
use phastft::{fft_f32_dit_with_planner, fft_f64_dit_with_planner};

use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

pub fn get_ready<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    ensure!(job.len.is_power_of_two(), "it has only powers of two");
    if size_of::<T>() == 4 {
        let planner = PlannerDit32::new(job.len);
        on_parts(job.len, move |re, im| fft_f32_dit_with_planner(re, im, Forward, &planner))
    } else {
        let planner = PlannerDit64::new(job.len);
        on_parts(job.len, move |re, im| fft_f64_dit_with_planner(re, im, Forward, &planner))
    }
}

/// `Real` is `T`, by the name that PhastFT's functions have for it.
fn on_parts<T: Precise, Real: Precise>(
    len: usize,
    transform: impl Fn(&mut [Real], &mut [Real]) + 'static,
) -> Result<Runner<Transforms<T>>> {
    let (mut re, mut im, level) = (Aligned::zeros(len)?, Aligned::zeros(len)?, Level::new());
    Ok(Box::new(move |job: &mut Transforms<T>| {
        for (input, output) in job.each_row() {
            dispatch!(level, _ => split(input, &mut re, &mut im));
            transform(cast_slice_mut(&mut re), cast_slice_mut(&mut im));
            dispatch!(level, _ => join(&re, &im, output));
        }
        Ok(())
    }))
}

#[inline(always)]
fn split<T: Copy>(row: &[Complex<T>], re: &mut [T], im: &mut [T]) {
    for ((point, re), im) in row.iter().zip(re).zip(im) {
        (*re, *im) = (point.re, point.im);
    }
}

#[inline(always)]
fn join<T: Copy>(re: &[T], im: &[T], row: &mut [Complex<T>]) {
    for ((point, &re), &im) in row.iter_mut().zip(re).zip(im) {
        *point = Complex::new(re, im);
    }
}
