//! The distances between all pairs of distributions.

use std::ops::Range;

use kl_divergence::{Float, Rows, scaled};
use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::divergence::wider;
use crate::package::{MEASURED_FOR_EACH, Object, Workers, convert};
use crate::reals::{Kind, Reals};
use crate::slices::{BETWEEN_SIGNALS, Results};

/// The Jensen-Shannon distance of each row of ``x`` from each row of ``y``, or of ``x`` again.
///
/// The result is in double precision, as that of ``scipy.spatial.distance.cdist(x, y, "jensenshannon")``.
#[pyfunction]
#[pyo3(signature = (x, y=None, *, workers=None))]
pub fn pairwise_js<'py>(
    py: Python<'py>,
    x: &Object<'py>,
    y: Option<&Object<'py>>,
    workers: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let y = y.unwrap_or(x);
    let given = match [x, y].map(Reals::of) {
        [Some(x), Some(y)] => [x, y],
        _ => {
            let (x, y): (Object, Object) = convert(py, "pairwise_js", (x, y))?.extract()?;
            Reals::converted([&x, &y])?
        }
    };
    let (&[count, len], &[columns, other_len]) = (given[0].array.shape(), given[1].array.shape())
    else {
        return Err(PyValueError::new_err(
            "x and y must each have two axes, and a row for each distribution",
        ));
    };
    let (kind, mut results) = (wider(&given), Results::<f64>::new(py, &[count, columns])?);
    let rows = given[0].packed(kind, false)?;
    let others = (!x.is(y)).then(|| given[1].packed(kind, false)).transpose()?;
    let (others, out) = (others.as_ref().unwrap_or(&rows), results.values());
    let workers = Workers::new(py, workers, out.len().max(count + columns).saturating_mul(len))?;
    let pairs = Pairs { workers, shapes: [[count, len], [columns, other_len]] };
    match kind {
        Kind::F32 => pairs.measure::<f32>(py, [rows.values(), others.values()], out),
        _ => pairs.measure::<f64>(py, [rows.values(), others.values()], out),
    }?;
    results.finish()
}

struct Pairs {
    workers: Workers,
    shapes: [[usize; 2]; 2],
}

impl Pairs {
    /// Each turn scales all the other rows again, which counts for little once it has so many of its own.
    const LEAST_ROWS: usize = 64;

    fn measure<T: Float>(self, py: Python, [x, y]: [&[T]; 2], out: &mut [f64]) -> PyResult<()> {
        let ([[count, len], [columns, other_len]], is_one) = (self.shapes, std::ptr::eq(x, y));
        let is_one = is_one && self.shapes[0] == self.shapes[1];
        let cost =
            columns.saturating_mul(len).min(MEASURED_FOR_EACH * BETWEEN_SIGNALS / Self::LEAST_ROWS);
        self.workers.in_turns(py, (count, cost), &mut |Range { start, end }| {
            // Among one set of rows, the pairs with earlier ones are known already.
            let known = if is_one { start } else { 0 };
            let (rows, others) = (
                Rows::new(&x[start * len..end * len], len)?,
                Rows::new(&y[known * other_len..], other_len)?,
            );
            let width = columns - known;
            scaled::js_distance_pairs(
                rows,
                others,
                &mut out[start * columns..][..(end - start) * width],
            )?;
            for row in (start..end).rev().filter(|_| known > 0) {
                let packed = start * columns + (row - start) * width;
                out.copy_within(packed..packed + width, row * columns + known);
            }
            for column in 0..if is_one && end - start < count { end } else { 0 } {
                (start.max(column + 1)..end)
                    .for_each(|row| out[row * columns + column] = out[column * columns + row]);
            }
            Ok(())
        })
    }
}
