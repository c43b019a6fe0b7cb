//! The way back to `fourier_rs.divergence`, which converts or refuses the arguments that are not plain.

use pyo3::call::PyCallArgs;
use pyo3::prelude::*;

use crate::slices::detached;

pub type Object<'py> = Bound<'py, PyAny>;

/// The crate wakes no thread for fewer values.
const LEAST_SHARED: usize = 1 << 16;

/// This module, to which the package has given its converters.
#[derive(Clone, Copy)]
pub struct Package<'a, 'py>(pub &'a Bound<'py, PyModule>);

impl<'py> Package<'_, 'py> {
    pub fn convert(self, name: &str, arguments: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
        self.0.getattr("converters")?.get_item(name)?.call1(arguments)
    }

    /// The same single value, unless it has a mask that taking it as a number would drop.
    pub fn unmasked<'a>(self, name: &str, value: &'a Object<'py>) -> PyResult<&'a Object<'py>> {
        if value.is_instance_of::<numpy::PyUntypedArray>() {
            self.convert("single", (name, value))?;
        }
        Ok(value)
    }

    /// The threads for work on so many values.
    pub fn workers(self, given: Option<&Object<'py>>, values: usize) -> PyResult<Workers> {
        let count = match given {
            None if values < LEAST_SHARED => 1,
            _ => self.convert("threads", (given,))?.extract()?,
        };
        Ok(Workers { count: if values < LEAST_SHARED { 1 } else { count }, values })
    }
}

#[derive(Clone, Copy)]
pub struct Workers {
    count: usize,
    values: usize,
}

impl Workers {
    /// Every call of the crate goes through this, or it would start rayon's global pool. The work is `dyn`, so that
    /// the way into a pool is not compiled for each pair of types.
    pub fn run<R: Send>(self, py: Python, work: &mut (dyn FnMut() -> R + Send)) -> R {
        detached(py, self.values, || fourier_threads::limited_to(self.count, work))
    }
}
