//! `kl-divergence`'s measures of weights, along any axis.

use std::ops::Range;

use fourier_threads::rayon::prelude::*;
use kl_divergence::{Error, Float, Rows, scaled};
use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyInt;
use smallvec::SmallVec;

use crate::errors::{Raise, choice};
use crate::package::{MEASURED_FOR_EACH, Object, Workers, convert, unmasked};
use crate::reals::{Kind, Reals};
use crate::slices::{Number, Results, turns};

/// A stack of matrices with fewer elements each is faster copied into rows than measured a matrix at a time.
const LEAST_MATRIX: usize = 128;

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

#[derive(Clone, Copy, PartialEq)]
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
        let is_down = columns > 1;
        let (width, results) = if is_down { (columns, columns) } else { (len, out.len()) };
        let matrix = |(index, out): (usize, &mut [T])| {
            let [p, q] =
                arrays.map(|all| Rows::new(&all[index * results * len..][..results * len], width));
            p.and_then(|p| self.of([p, q?], is_down, out)).map_err(|error| match error {
                Error::BadRow { row: at, cause, .. }
                | Error::BadColumn { column: at, cause, .. } => {
                    Located(Some(index * results + at), *cause)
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
}

/// An argument `axis`, which may also be a tuple or `None`.
#[derive(IntoPyObject)]
pub enum Axis<'py> {
    Index(isize),
    Other(Object<'py>),
}

impl<'py> FromPyObject<'_, 'py> for Axis<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let index = object.cast_exact::<PyInt>().ok().and_then(|index| index.extract().ok());
        Ok(index.map_or_else(|| Self::Other(object.to_owned()), Self::Index))
    }
}

/// The arguments that `entropy` and `jensenshannon` share.
struct Call<'a, 'py> {
    measure: Measure,
    base: Option<&'a Object<'py>>,
    keepdims: Option<&'a Object<'py>>,
    workers: Option<&'a Object<'py>>,
}

impl<'py> Call<'_, 'py> {
    fn along(
        &self,
        given: [&Object<'py>; 2],
        axis: Axis<'py>,
        omits: bool,
    ) -> PyResult<Object<'py>> {
        let keepdims =
            self.keepdims.map_or(Ok(false), |flag| unmasked("keepdims", flag)?.is_truthy())?;
        if let ([Some(p), Some(q)], &Axis::Index(axis), false) =
            (given.map(Reals::of), &axis, omits)
            && let rank = p.array.ndim() as isize
            && p.array.shape() == q.array.shape()
            && (-rank..rank).contains(&axis)
        {
            let axis = (if axis < 0 { axis + rank } else { axis }) as usize;
            let mut shape = SmallVec::<[usize; 4]>::from_slice(p.array.shape());
            if keepdims {
                shape[axis] = 1;
            } else {
                shape.remove(axis);
            }
            return self.of_plain([p, q], axis, &shape);
        }
        let converter =
            if self.measure == Measure::JsDistance { "jensenshannon" } else { "entropy" };
        let plain = convert(given[0].py(), converter, (given[0], given[1], axis, keepdims, omits))?;
        let (p, q, axis, shape): (Object, Object, usize, Vec<usize>) = plain.extract()?;
        self.of_plain(Reals::converted([&p, &q])?, axis, &shape)
    }

    /// What the results are divided by, for the base.
    fn unit(&self) -> PyResult<Option<f64>> {
        let Some(base) = self.base else { return Ok(None) };
        let nats = unmasked("base", base)?.extract::<f64>()?.ln();
        let (unit, least) =
            if self.measure == Measure::JsDistance { (nats.sqrt(), 1) } else { (nats, 0) };
        if unit.is_nan() || unit == f64::NEG_INFINITY {
            return Err(PyValueError::new_err(format!(
                "`base` must be a positive number, above {least}, or None"
            )));
        }
        Ok(Some(unit))
    }

    /// The two have one shape, and `shape` has a place for each of their distributions.
    fn of_plain(
        &self,
        given: [Reals<'py>; 2],
        axis: usize,
        shape: &[usize],
    ) -> PyResult<Object<'py>> {
        match wider(&given) {
            Kind::F32 => self.measured(given, axis, shape, |value| value as f32),
            _ => self.measured(given, axis, shape, |value| value),
        }
    }

    fn measured<T: Number + Float>(
        &self,
        mut given: [Reals<'py>; 2],
        mut axis: usize,
        shape: &[usize],
        round: impl Fn(f64) -> T,
    ) -> PyResult<Object<'py>> {
        let (py, rank, kind) = (given[0].array.py(), given[0].array.ndim(), wider(&given));
        let (unit, workers) = (self.unit()?, Workers::new(py, self.workers, given[0].array.len())?);
        let mut results = Results::<T>::new(py, shape)?;
        if given[0].array.is_empty() {
            results.values().fill(round(0.0));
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
        let (matrix, measure) = ([sides[axis], inner.iter().product()], self.measure);
        let p = given[0].packed(kind, is_fortran)?;
        let q = (!is_one_array).then(|| given[1].packed(kind, is_fortran)).transpose()?;
        let (arrays, out) = ([p.values(), q.as_ref().unwrap_or(&p).values()], results.values());
        let ([len, columns], is_alone) = (matrix, out.len() == 1);
        for turn in turns(py, out.len() / columns, (len * columns).div_ceil(MEASURED_FOR_EACH)) {
            let Range { start, end } = turn?;
            let arrays = arrays.map(|all| &all[start * columns * len..end * columns * len]);
            let out = &mut out[start * columns..end * columns];
            workers.run(py, &mut || measure.of_stack(arrays, matrix, out)).map_err(
                |Located(index, error)| {
                    Located(index.filter(|_| !is_alone).map(|index| start * columns + index), error)
                        .raised()
                },
            )?;
        }
        if let Some(unit) = unit {
            out.iter_mut().for_each(|value| *value = round((*value).into() / unit));
        }
        results.finish()
    }
}

/// The precision in which two arrays of weights are measured.
pub fn wider(both: &[Reals; 2]) -> Kind {
    if both.iter().any(|reals| reals.kind == Kind::F64) { Kind::F64 } else { Kind::F32 }
}

/// The entropy of the weights ``pk``, or their K-L divergence from ``qk``, as ``scipy.stats.entropy``.
///
/// Each is first divided by its total along ``axis``, which may be a tuple. A NaN is an error, unless
/// ``nan_policy`` is ``"omit"``. That leaves its outcome out of both.
#[pyfunction]
#[pyo3(
    signature = (pk, qk=None, base=None, axis=Axis::Index(0), *, nan_policy="propagate", keepdims=None, workers=None),
    text_signature = "(pk, qk=None, base=None, axis=0, *, nan_policy='propagate', keepdims=False, workers=None)"
)]
#[allow(clippy::too_many_arguments, reason = "they are SciPy's")]
pub fn entropy<'py>(
    pk: &Object<'py>,
    qk: Option<&Object<'py>>,
    base: Option<&Object<'py>>,
    axis: Axis<'py>,
    nan_policy: &str,
    keepdims: Option<&Object<'py>>,
    workers: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let omits = choice(
        "nan_policy",
        nan_policy,
        &[("propagate", false), ("raise", false), ("omit", true)],
    )?;
    let measure = if qk.is_some() { Measure::KlDivergence } else { Measure::Entropy };
    Call { measure, base, keepdims, workers }.along([pk, qk.unwrap_or(pk)], axis, omits)
}

/// The Jensen-Shannon distance of two sets of weights, as ``scipy.spatial.distance.jensenshannon``.
///
/// They must be equally long along ``axis``, which may be a tuple. The other axes broadcast.
#[pyfunction]
#[pyo3(
    signature = (p, q, base=None, *, axis=Axis::Index(0), keepdims=None, workers=None),
    text_signature = "(p, q, base=None, *, axis=0, keepdims=False, workers=None)"
)]
pub fn jensenshannon<'py>(
    p: &Object<'py>,
    q: &Object<'py>,
    base: Option<&Object<'py>>,
    axis: Axis<'py>,
    keepdims: Option<&Object<'py>>,
    workers: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    Call { measure: Measure::JsDistance, base, keepdims, workers }.along([p, q], axis, false)
}
