//! pxdct, with its scratch made ahead.

use anyhow::Result;
use bytemuck::{cast_slice, cast_slice_mut};
use fourier::internal::{Aligned, Data};
use pxdct::Pxdct;
use suites::{Cosine, Kind};

use super::lines::{self, Line, Rows, in_its_output};
use crate::jobs::{Convention, Precise, Transforms};
use crate::runner::{Runner, fastest};

/// Its own transform of a matrix leaves that transposed, and it gets the faster.
pub fn get_ready<T: Precise>(job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let is_matrix = job.shape.len() == 2 && !job.call.channels && job.call.padding == 0;
    fastest(job, [false].into_iter().chain(is_matrix.then_some(true)), |transposed, job| {
        let runner = if transposed {
            let (len, kind) = (job.shape[0] * job.shape[1], job.call.kind);
            let line = Line { len, kind, direction: job.direction, in_place: job.call.in_place };
            Transforms::runner(plan(line, Some(job.shape[0]))?)
        } else {
            lines::get_ready(1, job, |line| plan(line, None))?
        };
        let convention = Convention { halved: true, transposed, orthonormal: false };
        Ok(Transforms::in_convention(runner, convention))
    })
}

/// With a `height`, each row is a matrix.
fn plan<T: Precise>(line: Line, height: Option<usize>) -> Result<Box<dyn Rows<T>>> {
    // Its functions have a name for each precision.
    macro_rules! plan {
        ($two:ident $three:ident $four:ident $matrices:ident) => {{
            let plan = match line.kind {
                Kind::Cosine(Cosine::Two) => Pxdct::$two,
                Kind::Cosine(Cosine::Three) => Pxdct::$three,
                _ => Pxdct::$four,
            };
            if let Some(height) = height {
                let dct = Pxdct::$matrices(plan(line.len / height)?, plan(height)?)?;
                let mut scratch = Aligned::zeros(dct.scratch_size())?;
                return Ok(Box::new(in_its_output(line, move |matrix| {
                    Ok(dct.execute_with_scratch(cast_slice_mut(matrix), &mut scratch)?)
                })));
            }
            let dct = plan(line.len)?;
            let mut scratch = Aligned::zeros(dct.scratch_size())?;
            Box::new(move |rows: Data<'_, T>| {
                let output = cast_slice_mut(rows.output);
                Ok(match rows.separate_input.map(cast_slice) {
                    Some(input) => dct.execute_into_with_scratch(input, output, &mut scratch),
                    None => dct.execute_with_scratch(output, &mut scratch),
                }?)
            })
        }};
    }
    Ok(match size_of::<T>() {
        4 => plan!(make_dct2_f32 make_dct3_f32 make_dct4_f32 make_2d_dct_f32),
        _ => plan!(make_dct2_f64 make_dct3_f64 make_dct4_f64 make_2d_dct_f64),
    })
}
