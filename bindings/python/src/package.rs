//! The way back to the package, which converts or refuses the arguments that are not plain.

use std::ops::Range;
use std::sync::OnceLock;

use kl_divergence::Error;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt};

use crate::errors::Raise;
use crate::slices::{Array, TINY, detached, turns};

pub type Object<'py> = Bound<'py, PyAny>;

/// The values that are measured in the time that a transform takes for one element.
pub const MEASURED_FOR_EACH: usize = 4;

/// The functions that the package's modules put there as they are imported, by name.
pub fn converters(py: Python<'_>) -> &Bound<'_, PyDict> {
    static CONVERTERS: OnceLock<Py<PyDict>> = OnceLock::new();
    CONVERTERS.get_or_init(|| PyDict::new(py).unbind()).bind(py)
}

pub fn convert<'py>(
    py: Python<'py>,
    name: &str,
    arguments: impl PyCallArgs<'py>,
) -> PyResult<Object<'py>> {
    converters(py).as_any().get_item(name)?.call1(arguments)
}

/// The array of any library, or nested sequences, as NumPy's own type.
pub fn array<'py>(given: &Object<'py>) -> PyResult<Array<'py>> {
    match given.cast_exact() {
        Ok(array) => Ok(Array::clone(array)),
        Err(_) => Ok(convert(given.py(), "array", (given,))?.cast_into()?),
    }
}

/// The same single value, unless it has a mask that taking it as a number would drop.
pub fn unmasked<'a, 'py>(name: &str, value: &'a Object<'py>) -> PyResult<&'a Object<'py>> {
    if value.is_instance_of::<numpy::PyUntypedArray>() {
        convert(value.py(), "single", (name, value))?;
    }
    Ok(value)
}

/// The threads for work on so many values.
#[derive(Clone, Copy)]
pub struct Workers {
    pub count: usize,
    values: usize,
}

impl Workers {
    /// From an argument `workers`.
    pub fn new<'py>(py: Python<'py>, given: Option<&Object<'py>>, values: usize) -> PyResult<Self> {
        let plain = |given: &Object| given.cast_exact::<PyInt>().ok()?.extract().ok();
        let count = match given {
            // No crate wakes a thread for so little, so the default need not be looked up.
            None if values < TINY => 1,
            None => convert(py, "default workers", ())?.extract()?,
            Some(given) => match plain(given) {
                Some(count @ 1..) => count,
                _ => convert(py, "workers", (unmasked("workers", given)?,))?.extract()?,
            },
        };
        Ok(Self { count, values })
    }

    /// Every call of `kl-divergence` goes through this, or it would start rayon's global pool. The work is `dyn`, so
    /// that the way into a pool is not compiled for each pair of types.
    pub fn run<R: Send>(self, py: Python, work: &mut (dyn FnMut() -> R + Send)) -> R {
        /// That crate wakes no thread for fewer values.
        const LEAST_SHARED: usize = 1 << 16;
        let count = if self.values < LEAST_SHARED { 1 } else { self.count };
        detached(py, self.values, || fourier_threads::limited_to(count, work))
    }

    /// Likewise for `count` rows of so many values, a range at a time, so that a signal can end the call.
    pub fn in_turns(
        self,
        py: Python,
        (count, values): (usize, usize),
        work: &mut (dyn FnMut(Range<usize>) -> Result<(), Error> + Send),
    ) -> PyResult<()> {
        turns(py, count, values.div_ceil(MEASURED_FOR_EACH)).try_for_each(|rows| {
            let rows = rows?;
            self.run(py, &mut || work(rows.clone())).map_err(|mut error| {
                if let Error::BadRow { row, .. }
                | Error::BadToken { row, .. }
                | Error::BadLogit { row: Some(row), .. }
                | Error::NoFiniteLogit { row: Some(row), .. } = &mut error
                {
                    *row += rows.start;
                }
                error.raised()
            })
        })
    }
}
