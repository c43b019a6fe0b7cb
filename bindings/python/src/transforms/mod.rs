//! Every FFT, DCT and DST. `scipy` and `numpy` each read their library's arguments, and `call` does the work.

/// Defines a function that adds these to a module.
macro_rules! adder {
    ($add:ident: $($function:ident)*) => {
        fn $add(module: &Bound<PyModule>) -> PyResult<()> {
            $(module.add_function(wrap_pyfunction!($function, module)?)?;)*
            Ok(())
        }
    };
}

mod call;
mod numpy;
mod scipy;

use ::numpy::prelude::*;
use fourier::{Direction, Kind, MAX_LEN, Norm};
use pyo3::exceptions::{PyOverflowError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyString;

pub use self::scipy::distinct_axes;
use crate::errors::LengthError;
use crate::package::Object;
use crate::slices::Array;
use crate::strided::{Sizes, sizes};

pyo3::import_exception!(numpy.exceptions, AxisError);

#[derive(Clone, Copy, PartialEq)]
enum Family {
    /// Of reals or of complex numbers, to a whole spectrum.
    Whole,
    ToHalf,
    FromHalf,
    /// With its `orthogonalize`.
    Cosine(Kind, Option<bool>),
}

/// What a function does.
type Job = (Family, Direction);

/// The axes to transform, and the signal's length along each.
struct Extent {
    axes: Sizes,
    lens: Sizes,
}

impl Extent {
    fn of_one_axis(family: Family, x: &Array, n: Option<&Object>, axis: isize) -> PyResult<Self> {
        let axis = index_of(axis, x)?;
        let len = n.map_or_else(|| length(own_len(family, x.shape()[axis])), given_length)?;
        Ok(Self { axes: sizes(&[axis]), lens: sizes(&[len]) })
    }
}

/// The length of the signal that so many elements of the last axis stand for.
fn own_len(family: Family, elements: usize) -> isize {
    if family == Family::FromHalf { 2 * (elements as isize - 1) } else { elements as isize }
}

fn index_of(axis: isize, x: &Array) -> PyResult<usize> {
    let rank = x.ndim() as isize;
    match axis {
        _ if !(-rank..rank).contains(&axis) => Err(AxisError::new_err((axis, rank))),
        ..0 => Ok((axis + rank) as usize),
        _ => Ok(axis as usize),
    }
}

/// Any integer, as the nearest `isize`.
fn integer(given: &Object) -> PyResult<isize> {
    given.extract().or_else(|error: PyErr| {
        match error.is_instance_of::<PyOverflowError>(given.py()) {
            true => Ok(if given.lt(0)? { isize::MIN } else { isize::MAX }),
            false => Err(error),
        }
    })
}

fn given_length(n: &Object) -> PyResult<usize> {
    length(integer(n)?)
}

/// Refuses a length before any memory is taken for it.
fn length(n: isize) -> PyResult<usize> {
    match usize::try_from(n) {
        Ok(n @ 1..=MAX_LEN) => Ok(n),
        Ok(1..) => {
            Err(LengthError::new_err(format!("a length of {n} is over the limit of {MAX_LEN}")))
        }
        // The first words are NumPy's, and the last are SciPy's. Programs look for each.
        _ => Err(PyValueError::new_err(format!(
            "Invalid number of FFT data points: an invalid number of data points ({n}) specified"
        ))),
    }
}

fn parsed_norm(norm: Option<&Object>) -> PyResult<Norm> {
    let Some(norm) = norm else { return Ok(Norm::Backward) };
    match norm.cast::<PyString>().ok().and_then(|text| text.to_str().ok()) {
        Some("backward") => Ok(Norm::Backward),
        Some("ortho") => Ok(Norm::Ortho),
        Some("forward") => Ok(Norm::Forward),
        _ => Err(PyValueError::new_err(format!(
            r#"Invalid norm value {norm:?}, should be "backward", "ortho" or "forward""#
        ))),
    }
}

/// An argument that is left out, which `None` does not stand for.
enum Given<'py> {
    Nothing,
    Value(Object<'py>),
}

impl<'py> FromPyObject<'_, 'py> for Given<'py> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        Ok(Self::Value(object.to_owned()))
    }
}

impl<'py> Given<'py> {
    fn is_true(&self) -> PyResult<bool> {
        match self {
            Self::Nothing => Ok(false),
            Self::Value(flag) => flag.is_truthy(),
        }
    }

    /// As the `axes` of a function such as `fft2`.
    fn or_last_two(self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        match self {
            Self::Nothing => Ok(Some((-2, -1).into_pyobject(py)?.into_any())),
            Self::Value(axes) => Ok(Some(axes).filter(|axes| !axes.is_none())),
        }
    }
}

/// Makes the modules that the package takes these functions from. Each is named as their public home, for `pickle`.
pub fn register(native: &Bound<PyModule>) -> PyResult<()> {
    let (py, package) = (native.py(), native.getattr("__package__")?);
    let modules = py.import("sys")?.getattr("modules")?;
    let [as_scipy, as_numpy] =
        ["fourier_rs.fft", "fourier_rs.numpy_fft"].map(|name| PyModule::new(py, name));
    modules.set_item(format!("{package}._as_scipy"), scipy::filled(as_scipy?)?)?;
    modules.set_item(format!("{package}._as_numpy"), numpy::filled(as_numpy?)?)
}
