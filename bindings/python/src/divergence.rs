//! `kl-divergence`'s measures of weights, on the rows of contiguous arrays.

use kl_divergence::{Error, Rows, scaled};
use numpy::Element;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::Raise;
use crate::slices::{Array, apply, borrowed, in_precision, row_len};

/// What went wrong, and in which row if there are several.
struct InRow(Option<usize>, Error);

impl Raise for InRow {
    fn raised(self) -> PyErr {
        match self {
            Self(Some(row), error) => {
                PyValueError::new_err(format!("in distribution {row}: {error}"))
            }
            Self(None, error) => error.raised(),
        }
    }
}

fn each_row<T: Element>(
    p: &Array,
    q: &Array,
    out: &Array,
    measure: fn(&[T], &[T]) -> Result<f64, Error>,
) -> PyResult<()> {
    let (len, q) = (row_len(p).max(1), borrowed::<T>(q)?);
    let q = q.as_slice()?;
    apply(p, out, |p, out: &mut [f64]| {
        let is_alone = out.len() == 1;
        p.chunks(len).zip(q.chunks(len)).zip(out).enumerate().try_for_each(
            |(row, ((p, q), out))| {
                measure(p, q)
                    .map(|value| *out = value)
                    .map_err(|error| InRow((!is_alone).then_some(row), error))
            },
        )
    })
}

#[pyfunction]
pub fn entropy(p: &Array, q: Option<&Array>, out: &Array) -> PyResult<()> {
    in_precision!(p, T => match q {
        Some(q) => each_row::<T>(p, q, out, scaled::kl_divergence),
        None => each_row::<T>(p, p, out, |p, _| scaled::entropy(p)),
    })
}

#[pyfunction]
pub fn js_distance(p: &Array, q: &Array, out: &Array) -> PyResult<()> {
    in_precision!(p, T => each_row::<T>(p, q, out, scaled::js_distance))
}

#[pyfunction]
pub fn js_pairs(x: &Array, y: &Array, out: &Array) -> PyResult<()> {
    let (x_len, y_len) = (row_len(x), row_len(y));
    in_precision!(x, T => {
        let y = borrowed::<T>(y)?;
        let y = y.as_slice()?;
        apply(x, out, |x, out| scaled::js_distance_pairs(Rows::new(x, x_len)?, Rows::new(y, y_len)?, out))
    })
}
