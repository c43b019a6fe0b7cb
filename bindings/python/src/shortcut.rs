//! The way from a short, plain call straight to its transform. A Python frame would add half as much again.

use numpy::prelude::*;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyTuple};

use crate::slices::{Array, TINY};
use crate::transform::Transform;

/// Stands for a function of the package, and takes those of its calls that have just a tiny array.
#[pyclass(frozen, dict, module = "fourier_rs._native")]
pub struct Shortcut {
    function: Py<PyAny>,
    /// What the function does by default, along the last axis.
    transform: Py<Transform>,
}

#[pymethods]
impl Shortcut {
    #[new]
    fn new(function: Py<PyAny>, transform: Py<Transform>) -> Self {
        Self { function, transform }
    }

    #[pyo3(signature = (*args, **kwargs))]
    fn __call__<'py>(
        &self,
        args: &Bound<'py, PyTuple>,
        kwargs: Option<&Bound<'py, PyDict>>,
    ) -> PyResult<Bound<'py, PyAny>> {
        // Whatever goes wrong here, the function converts the array or raises its own exception.
        // A subclass goes to the function too, since it may have an `__array_function__`.
        if kwargs.is_none()
            && args.len() == 1
            && let Ok(x) = args.get_borrowed_item(0)?.cast_exact()
            && let Some(result) = self.run(&x)
        {
            return Ok(result.into_any());
        }
        self.function.bind(args.py()).call(args, kwargs)
    }

    /// With this, `inspect` and `help` take it for a built-in function.
    fn __get__<'py>(
        this: Bound<'py, Self>,
        _instance: &Bound<PyAny>,
        _owner: &Bound<PyAny>,
    ) -> Bound<'py, Self> {
        this
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        self.function.bind(py).getattr("__qualname__")
    }

    fn __repr__(&self, py: Python) -> String {
        format!("{:?}", self.function.bind(py))
    }
}

impl Shortcut {
    fn run<'py>(&self, x: &Array<'py>) -> Option<Array<'py>> {
        // It is too small to be given threads.
        (x.len() < TINY).then(|| self.transform.get().along_last_axis(x))?
    }
}
