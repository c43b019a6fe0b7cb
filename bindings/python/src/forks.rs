//! Does on import what PyO3, rust-numpy and NumPy would do under a lock on first use.
//!
//! A thread may wait for the GIL while it holds such a lock. If the GIL's holder forks just then, the child inherits
//! the lock, and hangs on its own first use.

use numpy::prelude::*;
use numpy::{Complex64, PyArray1};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::transforms::AxisError;

/// Has an argument of each type whose conversion keeps something for later calls.
#[pyfunction]
fn convert(_flag: bool, _number: Complex64, _list: Vec<usize>) {}

pub fn use_everything_once(py: Python) -> PyResult<()> {
    py.import("numpy.fft")?;
    py.import("numpy.ma")?;
    py.get_type::<AxisError>();
    let array = PyArray1::from_slice(py, &[0_usize]);
    array.dtype().itemsize();
    array.try_readonly()?;

    let (convert, numpy) = (wrap_pyfunction!(convert, py)?, py.import("numpy")?);
    let (flag, number) = (numpy.getattr("True_")?, numpy.getattr("complex64")?.call0()?);
    convert.call1((flag, number, array))?;
    // Raising an error has such a first time too.
    match convert.call1((0, 0, 0)) {
        Err(error) if !error.is_instance_of::<PyTypeError>(py) => Err(error),
        _ => Ok(()),
    }
}
