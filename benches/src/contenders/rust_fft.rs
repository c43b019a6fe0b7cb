//! RustFFT, and realfft for real rows, with their scratch made ahead.

use anyhow::Result;
use fourier::Direction;
use fourier::internal::{Aligned, Data, as_pairs, as_pairs_mut};
use realfft::{FftError, RealFftPlanner};
use rustfft::{FftDirection, FftPlanner};
use suites::Kind;

use super::lines::{self, Line, Rows, through_a_copy};
use super::real_rows::Overwriting;
use crate::jobs::{Precise, Transforms};
use crate::runner::{Runner, fastest};

/// It has two ways to keep the input, and gets the faster.
pub fn get_ready<T: Precise>(
    threads: usize,
    job: &mut Transforms<T>,
) -> Result<Runner<Transforms<T>>> {
    let is_all_real = job.call.is_real() && job.sides().len() == 1;
    let ways = [false].into_iter().chain((!is_all_real && !job.call.in_place).then_some(true));
    fastest(job, ways, move |copies, job| match (job.call.is_real(), job.sides().len()) {
        (false, _) => lines::get_ready(threads, job, |line| complex(line, copies)),
        (true, 1) => lines::get_ready(threads, job, real),
        (true, _) => lines::get_ready(threads, job, |line| {
            Ok(match line.kind == Kind::Real {
                true => Box::new(real(line)?) as Box<dyn Rows<T>>,
                false => Box::new(complex(line, copies)?),
            })
        }),
    })
}

/// With `copies`, each row is copied and then transformed in place, while it is still in the cache.
pub fn complex<T: Precise>(line: Line, copies: bool) -> Result<impl Rows<T>> {
    let way = if line.direction == Direction::Forward {
        FftDirection::Forward
    } else {
        FftDirection::Inverse
    };
    let fft = FftPlanner::new().plan_fft(line.len, way);
    let mut scratch = Aligned::zeros(match copies || line.in_place {
        true => fft.get_inplace_scratch_len(),
        false => fft.get_immutable_scratch_len(),
    })?;
    Ok(move |rows: Data<'_, T>| {
        let output = as_pairs_mut(rows.output);
        match rows.separate_input.map(as_pairs) {
            None => fft.process_with_scratch(output, &mut scratch),
            Some(input) if copies => {
                for (input, output) in input.chunks(line.len).zip(output.chunks_mut(line.len)) {
                    output.copy_from_slice(input);
                    fft.process_with_scratch(output, &mut scratch);
                }
            }
            Some(input) => fft.process_immutable_with_scratch(input, output, &mut scratch),
        }
        Ok(())
    })
}

/// realfft overwrites its input.
pub fn real<T: Precise>(line: Line) -> Result<impl Rows<T>> {
    through_a_copy(line, overwriting(line)?)
}

pub fn overwriting<T: Precise>(line: Line) -> Result<Overwriting<T>> {
    let mut planner = RealFftPlanner::new();
    Ok(if line.direction == Direction::Forward {
        let fft = planner.plan_fft_forward(line.len);
        let mut scratch = Aligned::zeros(fft.get_scratch_len())?;
        Box::new(move |samples, bins| {
            Ok(fft.process_with_scratch(samples, as_pairs_mut(bins), &mut scratch)?)
        })
    } else {
        let fft = planner.plan_fft_inverse(line.len);
        let mut scratch = Aligned::zeros(fft.get_scratch_len())?;
        Box::new(move |bins, samples| {
            match fft.process_with_scratch(as_pairs_mut(bins), samples, &mut scratch) {
                // It does the transform, and then complains of any imaginary part that it ignored.
                Err(FftError::InputValues(..)) => Ok(()),
                result => Ok(result?),
            }
        })
    })
}
