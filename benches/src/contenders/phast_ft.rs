//! PhastFT, on powers of two. It works on separate real and imaginary parts, and its own function
//! for interleaved data allocates them in each call, so they are kept for it here.

use anyhow::{Result, ensure};
use bytemuck::{cast_slice, cast_slice_mut};
use fearless_simd::{Level, dispatch};
use fourier::internal::{Aligned, Data, as_pairs, as_pairs_mut};
use fourier::{Complex, Direction};
use phastft::options::Options;
use phastft::planner::{
    Direction::Forward, PlannerDit32, PlannerDit64, PlannerR2c32, PlannerR2c64,
};
use suites::Kind;

use super::lines::{self, Line, Rows, row_by_row};
use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

/// Its real transforms make their twiddles by a recurrence in `f64`. Past this length, the drift of
/// that is more than the race allows a peer.
const LONGEST_REAL_F64: usize = 8192;

pub fn get_ready<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    lines::get_ready(1, job, plan)
}

pub fn plan<T: Precise>(line: Line) -> Result<Box<dyn Rows<T>>> {
    ensure!(
        line.kind != Kind::Real || size_of::<T>() == 4 || line.len <= LONGEST_REAL_F64,
        "its real f64 transforms of over {LONGEST_REAL_F64} points are not accurate enough"
    );
    if size_of::<T>() == 4 { single(line) } else { double(line) }
}

/// Its functions have a name for each precision, and `T` is the one that they are for.
macro_rules! plan {
    ($name:ident: $complex:ident $real:ident $fft:ident $r2c:ident $c2r:ident) => {
        fn $name<T: Precise>(line: Line) -> Result<Box<dyn Rows<T>>> {
            let (len, level) = (line.len, Level::new());
            let bins = if line.kind == Kind::Real { len / 2 + 1 } else { len };
            let (mut re, mut im) = (Aligned::<T>::zeros(bins)?, Aligned::<T>::zeros(bins)?);
            Ok(match (line.kind == Kind::Real, line.direction) {
                (false, direction) => {
                    let planner = $complex::new(len);
                    Box::new(row_by_row(line, move |row: Data<'_, T>| {
                        dispatch!(level, _ => split(as_pairs(row.input()), &mut re, &mut im));
                        // Its own inverse exchanges the parts too, and then scales.
                        let (a, b) = if direction == Direction::Forward { (&mut re, &mut im) } else { (&mut im, &mut re) };
                        phastft::$fft(cast_slice_mut(a), cast_slice_mut(b), Forward, &planner);
                        dispatch!(level, _ => join(&re, &im, as_pairs_mut(row.output)));
                        Ok(())
                    }))
                }
                (true, Direction::Forward) => {
                    let planner = $real::new(len);
                    Box::new(row_by_row(line, move |row: Data<'_, T>| {
                        phastft::$r2c(cast_slice(&row.input()[..len]), cast_slice_mut(&mut re), cast_slice_mut(&mut im), &planner);
                        dispatch!(level, _ => join(&re, &im, as_pairs_mut(row.output)));
                        Ok(())
                    }))
                }
                (true, Direction::Inverse) => {
                    let (planner, options) = ($real::new(len), Options::guess_options(len / 2));
                    let (mut a, mut b) = (Aligned::zeros(len / 2)?, Aligned::zeros(len / 2)?);
                    Box::new(row_by_row(line, move |row: Data<'_, T>| {
                        dispatch!(level, _ => split(as_pairs(row.input()), &mut re, &mut im));
                        let samples = cast_slice_mut(&mut row.output[..len]);
                        phastft::$c2r(cast_slice(&re), cast_slice(&im), samples, &planner, &options, &mut a, &mut b);
                        // It has no unscaled real inverse.
                        row.output[..len].iter_mut().for_each(|sample| *sample *= T::narrowed(len as f64));
                        Ok(())
                    }))
                }
            })
        }
    };
}

plan!(single: PlannerDit32 PlannerR2c32 fft_f32_dit_with_planner r2c_fft_f32_with_planner c2r_fft_f32_with_planner_and_opts);
plan!(double: PlannerDit64 PlannerR2c64 fft_f64_dit_with_planner r2c_fft_f64_with_planner c2r_fft_f64_with_planner_and_opts);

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

#[test]
fn it_declines_just_the_real_lengths_that_it_would_get_wrong() {
    use reports::record::{Outcome, Side};

    let outcome = |len, get_ready: fn(&Transforms<f64>) -> Result<Runner<Transforms<f64>>>| {
        let call = suites::Call { inverse: true, ..suites::Call::REAL };
        let (job, profiler) = (&mut Transforms::new(call, &[len], 1).unwrap(), &Default::default());
        crate::race::admit(job, Side::Peer, |job| get_ready(job), profiler).unwrap().0
    };
    assert!(matches!(outcome(LONGEST_REAL_F64, get_ready), Outcome::Timed(_)));
    assert!(matches!(outcome(2 * LONGEST_REAL_F64, get_ready), Outcome::CannotRun(_)));
    let regardless = outcome(2 * LONGEST_REAL_F64, |job| lines::get_ready(1, job, double));
    assert!(matches!(regardless, Outcome::Wrong(_)));
}
