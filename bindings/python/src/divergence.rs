//! `kl-divergence`'s measures of weights, along any axis of contiguous arrays.

use fourier_threads::rayon::prelude::*;
use kl_divergence::{Error, Float, Rows, scaled};
use numpy::Element;
use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::errors::Raise;
use crate::slices::{Array, apply, borrowed, in_precision, row_len};

/// The crate wakes no thread for fewer values.
const LEAST_SHARED: usize = 1 << 16;

/// Every call of the crate goes through this, or it would start rayon's global pool. The work is `dyn`, so that
/// the way into a pool is not compiled for each pair of types.
pub fn on_workers<R: Send>(
    workers: usize,
    values: usize,
    work: &mut (dyn FnMut() -> R + Send),
) -> R {
    fourier_threads::limited_to(if values < LEAST_SHARED { 1 } else { workers }, work)
}

/// What went wrong, and in which distribution if there are several.
struct Located(Option<usize>, Error);

impl Raise for Located {
    fn raised(self) -> PyErr {
        match self {
            Self(Some(index), error) => {
                PyValueError::new_err(format!("in distribution {index}: {error}"))
            }
            Self(None, error) => error.raised(),
        }
    }
}

type OfMany<T> = fn(Rows<T>, Rows<T>, &mut [T]) -> Result<(), Error>;

/// Along the last axis the array is one matrix of rows. Along another it is a stack of matrices of columns.
fn along<T: Element + Float>(
    [p, q, out]: [&Array; 3],
    axis: usize,
    workers: usize,
    [of_rows, of_columns]: [OfMany<T>; 2],
) -> PyResult<()> {
    let (len, columns) = (p.shape()[axis], p.shape()[axis + 1..].iter().product());
    let (measure, width, results) =
        if columns == 1 { (of_rows, len, out.len()) } else { (of_columns, columns, columns) };
    let (q, is_alone, size) = (borrowed::<T>(q)?, out.len() == 1, results * len);
    let q = q.as_slice()?;
    apply(p, out, |p, out: &mut [T]| {
        let matrix = |(index, out): (usize, &mut [T])| {
            let [p, q] = [p, q].map(|all| Rows::new(&all[index * size..][..size], width));
            p.and_then(|p| measure(p, q?, out)).map_err(|error| match error {
                Error::BadRow { row: at, cause, .. }
                | Error::BadColumn { column: at, cause, .. } => {
                    Located((!is_alone).then_some(index * results + at), *cause)
                }
                error => Located(None, error),
            })
        };
        on_workers(workers, p.len(), &mut || match fourier_threads::available() {
            1 => out.chunks_mut(results).enumerate().try_for_each(matrix),
            _ => (out.par_chunks_mut(results).enumerate())
                .find_map_first(|job| matrix(job).err())
                .map_or(Ok(()), Err),
        })
    })
}

/// An entropy is given its one argument twice.
#[pyfunction]
pub fn entropy(p: &Array, q: &Array, axis: usize, workers: usize, out: &Array) -> PyResult<()> {
    in_precision!(p, T => along::<T>([p, q, out], axis, workers, [
        |p, _, out| scaled::entropy_rows(p, out),
        |p, _, out| scaled::entropy_columns(p, out),
    ]))
}

#[pyfunction]
pub fn kl(p: &Array, q: &Array, axis: usize, workers: usize, out: &Array) -> PyResult<()> {
    in_precision!(p, T => {
        along::<T>([p, q, out], axis, workers, [scaled::kl_divergence_rows, scaled::kl_divergence_columns])
    })
}

#[pyfunction]
pub fn js_distance(p: &Array, q: &Array, axis: usize, workers: usize, out: &Array) -> PyResult<()> {
    in_precision!(p, T => {
        along::<T>([p, q, out], axis, workers, [scaled::js_distance_rows, scaled::js_distance_columns])
    })
}

#[pyfunction]
pub fn js_pairs(x: &Array, y: &Array, workers: usize, out: &Array) -> PyResult<()> {
    let (x_len, y_len, values) = (row_len(x), row_len(y), out.len().saturating_mul(row_len(x)));
    in_precision!(x, T => {
        let y = borrowed::<T>(y)?;
        let y = y.as_slice()?;
        apply(x, out, |x, out| on_workers(workers, values, &mut || {
            scaled::js_distance_pairs(Rows::new(x, x_len)?, Rows::new(y, y_len)?, out)
        }))
    })
}
