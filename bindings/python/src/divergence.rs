//! `kl-divergence`'s measures of weights, along any axis.
//!
//! Each call gives `None` unless its arguments are plain: arrays of one shape, an `int` and a `bool`. The package
//! then makes them so, and calls again.

use fourier_threads::rayon::prelude::*;
use kl_divergence::{Error, Float, Rows, scaled};
use numpy::Element;
use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyInt};
use smallvec::SmallVec;

use crate::errors::Raise;
use crate::reals::{Kind, Reals, Results};
use crate::slices::detached;

pub type Object<'py> = Bound<'py, PyAny>;

/// A stack of matrices with fewer elements each is faster copied into rows than measured a matrix at a time.
const LEAST_MATRIX: usize = 128;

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

#[derive(Clone, Copy)]
enum Measure {
    Entropy,
    KlDivergence,
    JsDistance,
}

impl Measure {
    fn of<T: Float>(self, [p, q]: [Rows<T>; 2], is_down: bool, out: &mut [T]) -> Result<(), Error> {
        match (self, is_down) {
            (Self::Entropy, false) => scaled::entropy_rows(p, out),
            (Self::Entropy, true) => scaled::entropy_columns(p, out),
            (Self::KlDivergence, false) => scaled::kl_divergence_rows(p, q, out),
            (Self::KlDivergence, true) => scaled::kl_divergence_columns(p, q, out),
            (Self::JsDistance, false) => scaled::js_distance_rows(p, q, out),
            (Self::JsDistance, true) => scaled::js_distance_columns(p, q, out),
        }
    }

    /// The arrays are a stack of matrices of `len` rows and so many columns. With one column, they are rows.
    fn of_stack<T: Float>(
        self,
        arrays: [&[T]; 2],
        [len, columns]: [usize; 2],
        out: &mut [T],
    ) -> Result<(), Located> {
        let (is_down, is_alone) = (columns > 1, out.len() == 1);
        let (width, results) = if is_down { (columns, columns) } else { (len, out.len()) };
        let matrix = |(index, out): (usize, &mut [T])| {
            let [p, q] =
                arrays.map(|all| Rows::new(&all[index * results * len..][..results * len], width));
            p.and_then(|p| self.of([p, q?], is_down, out)).map_err(|error| match error {
                Error::BadRow { row: at, cause, .. }
                | Error::BadColumn { column: at, cause, .. } => {
                    Located((!is_alone).then_some(index * results + at), *cause)
                }
                error => Located(None, error),
            })
        };
        if fourier_threads::available() == 1 {
            return out.chunks_mut(results).enumerate().try_for_each(matrix);
        }
        let matrices = out.par_chunks_mut(results).enumerate();
        matrices.find_map_first(|job| matrix(job).err()).map_or(Ok(()), Err)
    }

    fn along<'py>(
        self,
        [p, q, axis, keepdims]: [&Object<'py>; 4],
        workers: usize,
    ) -> PyResult<Option<Object<'py>>> {
        let (Some(p), Some(q), Ok(axis), Ok(keepdims)) =
            (Reals::of(p), Reals::of(q), axis.cast_exact::<PyInt>(), keepdims.cast::<PyBool>())
        else {
            return Ok(None);
        };
        let (axis, rank) = (axis.extract().unwrap_or(isize::MAX), p.array.ndim() as isize);
        if p.array.shape() != q.array.shape() || !(-rank..rank).contains(&axis) {
            return Ok(None);
        }
        let axis = (if axis < 0 { axis + rank } else { axis }) as usize;
        let mut shape = SmallVec::<[usize; 4]>::from_slice(p.array.shape());
        if keepdims.is_true() {
            shape[axis] = 1;
        } else {
            shape.remove(axis);
        }
        match wider(&p, &q) {
            Kind::F32 => self.measured::<f32>([p, q], axis, &shape, workers),
            _ => self.measured::<f64>([p, q], axis, &shape, workers),
        }
        .map(Some)
    }

    fn measured<'py, T: Element + Float + From<u8>>(
        self,
        mut given: [Reals<'py>; 2],
        mut axis: usize,
        shape: &[usize],
        workers: usize,
    ) -> PyResult<Object<'py>> {
        let (py, rank, kind) =
            (given[0].array.py(), given[0].array.ndim(), wider(&given[0], &given[1]));
        let mut results = Results::<T>::new(py, shape)?;
        if given[0].array.is_empty() {
            results.values().fill(T::from(0));
            return results.finish();
        }
        let (is_one_array, sides) = (given[0].array.is(&given[1].array), given[0].array.shape());
        if (1..rank - 1).contains(&axis) && sides[axis..].iter().product::<usize>() < LEAST_MATRIX {
            let order = Vec::from_iter((0..rank).filter(|&other| other != axis).chain([axis]));
            for reals in &mut given {
                reals.array = reals.array.call_method1("transpose", (&order,))?.cast_into()?;
            }
            axis = rank - 1;
        }
        // A matrix in Fortran order is read as its transpose.
        let is_fortran =
            matches!(*given[0].array.strides(), [down, across] if 0 < down && down < across);
        let sides = given[0].array.shape();
        let inner = if is_fortran { &sides[..axis] } else { &sides[axis + 1..] };
        let matrix = [sides[axis], inner.iter().product()];
        let p = given[0].packed(kind, is_fortran)?;
        let q = (!is_one_array).then(|| given[1].packed(kind, is_fortran)).transpose()?;
        let (arrays, out) =
            ([&p, q.as_ref().unwrap_or(&p)].map(|it| it.values()), results.values());
        let values = arrays[0].len();
        detached(py, values, || {
            on_workers(workers, values, &mut || self.of_stack(arrays, matrix, out))
        })
        .map_err(Raise::raised)?;
        results.finish()
    }
}

/// The precision in which two arrays of weights are measured.
fn wider(p: &Reals, q: &Reals) -> Kind {
    if p.kind == Kind::F64 || q.kind == Kind::F64 { Kind::F64 } else { Kind::F32 }
}

#[pyfunction]
pub fn entropy<'py>(
    p: &Object<'py>,
    q: Option<&Object<'py>>,
    axis: &Object<'py>,
    keepdims: &Object<'py>,
    workers: usize,
) -> PyResult<Option<Object<'py>>> {
    let measure = if q.is_some() { Measure::KlDivergence } else { Measure::Entropy };
    measure.along([p, q.unwrap_or(p), axis, keepdims], workers)
}

#[pyfunction]
pub fn js_distance<'py>(
    p: &Object<'py>,
    q: &Object<'py>,
    axis: &Object<'py>,
    keepdims: &Object<'py>,
    workers: usize,
) -> PyResult<Option<Object<'py>>> {
    Measure::JsDistance.along([p, q, axis, keepdims], workers)
}

#[pyfunction]
pub fn js_pairs<'py>(
    x: &Object<'py>,
    y: &Object<'py>,
    workers: usize,
) -> PyResult<Option<Object<'py>>> {
    let (py, Some(rows), Some(others)) = (x.py(), Reals::of(x), Reals::of(y)) else {
        return Ok(None);
    };
    let (&[count, len], &[columns, other_len]) = (rows.array.shape(), others.array.shape()) else {
        return Err(PyValueError::new_err(
            "x and y must each have two axes, and a row for each distribution",
        ));
    };
    let (kind, mut results) = (wider(&rows, &others), Results::<f64>::new(py, &[count, columns])?);
    let rows = rows.packed(kind, false)?;
    let others = (!x.is(y)).then(|| others.packed(kind, false)).transpose()?;
    let (others, out) = (others.as_ref().unwrap_or(&rows), results.values());
    let values = out.len().saturating_mul(len);
    macro_rules! of {
        ($real:ty) => {{
            let (x, y) = (rows.values::<$real>(), others.values());
            detached(py, values.max(x.len() + y.len()), || {
                on_workers(workers, values, &mut || {
                    scaled::js_distance_pairs(Rows::new(x, len)?, Rows::new(y, other_len)?, out)
                })
            })
        }};
    }
    if kind == Kind::F32 { of!(f32) } else { of!(f64) }.map_err(Raise::raised)?;
    results.finish().map(Some)
}
