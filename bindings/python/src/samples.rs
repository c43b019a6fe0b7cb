//! The four types that arrays are transformed in, and copies into them.

use numpy::prelude::*;
use numpy::{Complex32, Complex64, PyArrayDescr, dtype};
use pyo3::prelude::*;

use crate::errors::PrecisionError;
use crate::slices::{Array, row_len};
use crate::strided::{allocated, copy_corner};

#[derive(Clone, Copy, PartialEq)]
pub struct SampleType {
    pub is_single: bool,
    pub is_complex: bool,
}

impl SampleType {
    /// The narrowest that holds an array's floats, or doubles for anything else, and whether the array has it already.
    pub fn of(array: &Array) -> PyResult<(Self, bool)> {
        let own = array.dtype();
        let (is_single, is_complex, is_same) = match (own.kind(), own.itemsize()) {
            (b'f', size @ ..=8) => (size < 8, false, size >= 4),
            (b'c', size @ ..=16) => (size < 16, true, true),
            (b'f' | b'c', _) => {
                return Err(PrecisionError::new_err(format!(
                    "{own} is not supported: convert it to double precision first"
                )));
            }
            _ => (false, false, false),
        };
        Ok((Self { is_single, is_complex }, is_same && own.is_native_byteorder() != Some(false)))
    }

    /// The narrowest that holds both.
    pub fn with(self, other: Self) -> Self {
        Self {
            is_single: self.is_single && other.is_single,
            is_complex: self.is_complex || other.is_complex,
        }
    }

    /// In bytes.
    pub fn size(self) -> usize {
        8 >> usize::from(self.is_single) << usize::from(self.is_complex)
    }

    pub fn dtype(self, py: Python<'_>) -> Bound<'_, PyArrayDescr> {
        match (self.is_single, self.is_complex) {
            (true, false) => dtype::<f32>(py),
            (false, false) => dtype::<f64>(py),
            (true, true) => dtype::<Complex32>(py),
            (false, true) => dtype::<Complex64>(py),
        }
    }

    /// A copy of an array in this type, cut short or padded with zeros to a shape.
    pub fn resized<'py>(
        self,
        array: &Array<'py>,
        shape: &[usize],
        is_fortran: bool,
    ) -> PyResult<Array<'py>> {
        let is_padded = shape.iter().zip(array.shape()).any(|(wanted, given)| wanted > given);
        let copy = allocated(self.dtype(array.py()), shape, is_fortran, is_padded)?;
        copy_corner(array, &copy).map(|()| copy)
    }
}

/// A row-major array in one of those types.
pub struct Samples<'py> {
    pub array: Array<'py>,
    pub sample: SampleType,
}

impl<'py> Samples<'py> {
    /// In the narrowest type that holds the array's own. It is copied only if need be.
    pub fn of(array: &Array<'py>) -> PyResult<Self> {
        Self::in_type(array, SampleType::of(array)?.0)
    }

    /// Likewise in one that holds both.
    pub fn of_both(arrays: [&Array<'py>; 2]) -> PyResult<[Self; 2]> {
        let common = SampleType::of(arrays[0])?.0.with(SampleType::of(arrays[1])?.0);
        Ok([Self::in_type(arrays[0], common)?, Self::in_type(arrays[1], common)?])
    }

    pub fn in_type(array: &Array<'py>, sample: SampleType) -> PyResult<Self> {
        let is_packed = array.is_c_contiguous()
            && array.is_aligned()
            && SampleType::of(array)? == (sample, true);
        let array =
            if is_packed { array.clone() } else { sample.resized(array, array.shape(), false)? };
        Ok(Self { array, sample })
    }

    /// The length of its last axis.
    pub fn row_len(&self) -> usize {
        row_len(&self.array)
    }
}

/// Evaluates the body with a name for the real type of a [`SampleType`].
macro_rules! in_precision {
    ($sample:expr, $real:ident => $body:expr) => {
        if $sample.is_single {
            type $real = f32;
            $body
        } else {
            type $real = f64;
            $body
        }
    };
}
pub(crate) use in_precision;
