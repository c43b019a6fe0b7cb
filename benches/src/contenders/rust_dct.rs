//! rustdct, with its scratch made ahead. It has only rows in place.

use anyhow::Result;
use fourier::internal::Data;
use rustdct::DctPlanner;
use suites::{Cosine, Kind};

use super::lines::{self, Line, Rows, in_its_output, row_by_row};
use crate::jobs::{Convention, Precise, Transforms};
use crate::runner::{Runner, fastest};

/// A matrix may be quicker to transpose whole, there and back, and it gets the faster.
pub fn get_ready<T: Precise>(job: &mut Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let is_matrix = job.shape.len() == 2 && !job.call.channels && job.call.padding == 0;
    fastest(job, [false].into_iter().chain(is_matrix.then_some(true)), |transposes, job| {
        let runner = if transposes { matrices(job)? } else { lines::get_ready(1, job, plan)? };
        Ok(Transforms::in_convention(runner, Convention { halved: true, ..Convention::default() }))
    })
}

fn plan<T: Precise>(line: Line) -> Result<Box<dyn Rows<T>>> {
    macro_rules! rows {
        ($plan:ident $process:ident) => {{
            let dct = DctPlanner::new().$plan(line.len);
            let mut scratch = vec![T::zero(); dct.get_scratch_len()];
            Box::new(in_its_output(line, move |row| {
                dct.$process(row, &mut scratch);
                Ok(())
            }))
        }};
    }
    Ok(match line.kind {
        Kind::Cosine(Cosine::Two) => rows!(plan_dct2 process_dct2_with_scratch),
        Kind::Cosine(Cosine::Three) => rows!(plan_dct3 process_dct3_with_scratch),
        _ => rows!(plan_dct4 process_dct4_with_scratch),
    })
}

fn matrices<T: Precise>(job: &Transforms<T>) -> Result<Runner<Transforms<T>>> {
    let (height, width) = (job.shape[0], job.shape[1]);
    let line = |len| Line { len, kind: job.call.kind, direction: job.direction, in_place: true };
    let (mut rows, mut columns) = (plan(line(width))?, plan(line(height))?);
    let mut turned = vec![T::zero(); height * width];
    Ok(Transforms::runner(row_by_row(line(height * width), move |mut matrix: Data<'_, T>| {
        rows(matrix.reborrow())?;
        transpose::transpose(matrix.output, &mut turned, width, height);
        columns(Data::in_place(&mut turned))?;
        transpose::transpose(&turned, matrix.output, height, width);
        Ok(())
    })))
}
