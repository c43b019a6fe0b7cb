//! zaft, with its scratch made ahead. Its own 2-d transforms leave their result transposed.

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};
use fourier::Direction;
use fourier::internal::{Aligned, Data, as_pairs, as_pairs_mut};
use suites::Kind;
use zaft::Zaft;

use super::lines::{self, Line, Rows, through_a_copy};
use crate::jobs::{Precise, Transforms};
use crate::runner::Runner;

pub fn get_ready<T: Precise>(threads: usize, job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    lines::get_ready(threads, job, plan)
}

pub fn plan<T: Precise>(line: Line) -> Result<Box<dyn Rows<T>>> {
    if line.kind == Kind::Real && line.in_place {
        let mut apart = plan(Line { in_place: false, ..line })?;
        return Ok(Box::new(through_a_copy(line, move |from, to| apart(Data::new(from, to)))?));
    }
    // Its functions have a name for each precision.
    macro_rules! plan {
        ($forward:ident $inverse:ident $r2c:ident $c2r:ident) => {
            match (line.kind == Kind::Real, line.direction) {
                (false, direction) => {
                    let make = if direction == Direction::Forward {
                        Zaft::$forward
                    } else {
                        Zaft::$inverse
                    };
                    let fft = make(line.len)?;
                    let mut scratch = Aligned::zeros(match line.in_place {
                        true => fft.scratch_length(),
                        false => fft.out_of_place_scratch_length(),
                    })?;
                    Box::new(move |rows: Data<'_, T>| {
                        let output = as_pairs_mut(cast_slice_mut(rows.output));
                        Ok(match rows.separate_input.map(cast_slice).map(as_pairs) {
                            None => fft.execute_with_scratch(output, &mut scratch),
                            Some(input) => {
                                fft.execute_out_of_place_with_scratch(input, output, &mut scratch)
                            }
                        }?)
                    })
                }
                (true, Direction::Forward) => {
                    let fft = Zaft::$r2c(line.len)?;
                    let mut scratch = Aligned::zeros(fft.complex_scratch_length())?;
                    Box::new(move |rows: Data<'_, T>| {
                        let samples = cast_slice(rows.separate_input.unwrap_or_default());
                        let bins = as_pairs_mut(cast_slice_mut(rows.output));
                        Ok(fft.execute_with_scratch(samples, bins, &mut scratch)?)
                    })
                }
                (true, Direction::Inverse) => {
                    let fft = Zaft::$c2r(line.len)?;
                    let mut scratch = Aligned::zeros(fft.complex_scratch_length())?;
                    Box::new(move |rows: Data<'_, T>| {
                        let bins = as_pairs(cast_slice(rows.separate_input.unwrap_or_default()));
                        Ok(fft.execute_with_scratch(
                            bins,
                            cast_slice_mut(rows.output),
                            &mut scratch,
                        )?)
                    })
                }
            }
        };
    }
    Ok(match size_of::<T>() {
        4 => plan!(make_forward_fft_f32 make_inverse_fft_f32 make_r2c_fft_f32 make_c2r_fft_f32),
        _ => plan!(make_forward_fft_f64 make_inverse_fft_f64 make_r2c_fft_f64 make_c2r_fft_f64),
    })
}
