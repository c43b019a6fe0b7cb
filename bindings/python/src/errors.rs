//! The crates' errors, as Python's.

use pyo3::exceptions::{PyMemoryError, PyTypeError, PyValueError};
use pyo3::prelude::*;

pyo3::create_exception!(fourier_rs, LengthError, PyValueError, "A length is over `MAX_LEN`.");
pyo3::create_exception!(
    fourier_rs,
    PrecisionError,
    PyTypeError,
    "An array has long doubles, which there are no transforms of."
);

pub trait Raise {
    fn raised(self) -> PyErr;
}

impl Raise for fourier::Error {
    fn raised(self) -> PyErr {
        match self {
            Self::OutOfMemory { .. } => PyMemoryError::new_err(self.to_string()),
            Self::TooLong { .. } => LengthError::new_err(self.to_string()),
            _ => PyValueError::new_err(self.to_string()),
        }
    }
}

impl Raise for fourier_signal::Error {
    fn raised(self) -> PyErr {
        match self {
            Self::Transform(error) => error.raised(),
            Self::OutOfMemory { .. } => PyMemoryError::new_err(self.to_string()),
            _ => PyValueError::new_err(self.to_string()),
        }
    }
}

impl Raise for kl_divergence::Error {
    fn raised(self) -> PyErr {
        match self {
            Self::OutOfMemory { .. } => PyMemoryError::new_err(self.to_string()),
            _ => PyValueError::new_err(self.to_string()),
        }
    }
}

/// The value that an argument's text stands for.
pub fn choice<X: Copy>(name: &str, given: &str, choices: &[(&str, X)]) -> PyResult<X> {
    let found = choices.iter().find(|(word, _)| *word == given).map(|&(_, value)| value);
    found.ok_or_else(|| {
        let words = Vec::from_iter(choices.iter().map(|(word, _)| word));
        PyValueError::new_err(format!("{name} must be one of {words:?}, not {given:?}"))
    })
}
