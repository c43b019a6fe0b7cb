//! Arrays of weights and of logits.

#![allow(unsafe_code, reason = "the `numpy` crate's views cost more than a short measure")]

use numpy::npyffi::{
    NPY_ARRAY_ALIGNED, NPY_ARRAY_C_CONTIGUOUS, NPY_ARRAY_F_CONTIGUOUS, PY_ARRAY_API,
};
use numpy::prelude::*;
use numpy::{PyArrayDescr, dtype};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;

use crate::slices::Array;
use crate::strided::first;

/// The narrowest type that the crate reads and that holds an array's numbers.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    F16,
    Bf16,
    F32,
    F64,
}

impl Kind {
    fn size(self) -> usize {
        match self {
            Self::F16 | Self::Bf16 => 2,
            Self::F32 => 4,
            Self::F64 => 8,
        }
    }
}

/// That of `ml_dtypes`, or the record of one field that the package gives a tensor of another library.
fn is_bfloat16(dtype: &Bound<PyArrayDescr>) -> bool {
    let is_record = || dtype.names().is_some_and(|names| names == ["bfloat16"]);
    dtype.typeobj().name().is_ok_and(|name| name == "bfloat16") || is_record()
}

/// A NumPy array of real numbers, with at least one axis.
pub struct Reals<'py> {
    pub array: Array<'py>,
    pub kind: Kind,
}

impl<'py> Reals<'py> {
    /// Two arrays that the package has converted.
    pub fn converted(both: [&Bound<'py, PyAny>; 2]) -> PyResult<[Self; 2]> {
        match both.map(Self::of) {
            [Some(first), Some(second)] => Ok([first, second]),
            _ => Err(PyTypeError::new_err("weights and logits must be arrays of real numbers")),
        }
    }

    /// `None` leaves anything else to the package, which converts or refuses it. A subclass may have a mask.
    pub fn of(object: &Bound<'py, PyAny>) -> Option<Self> {
        let array: &Array = object.cast_exact().ok()?;
        let own = array.dtype();
        let kind = match (own.char(), own.kind()) {
            (b'f', _) => Kind::F32,
            (b'd', _) | (_, b'i' | b'u' | b'b') => Kind::F64,
            (b'e', _) => Kind::F16,
            _ if is_bfloat16(&own) && own.itemsize() == 2 => Kind::Bf16,
            _ => return None,
        };
        let is_plain = array.ndim() > 0 && own.is_native_byteorder() != Some(false);
        is_plain.then(|| Self { array: array.clone(), kind })
    }

    /// Contiguous, in this order and in a type that is at least as wide as its own. It is copied only if need be.
    pub fn packed(&self, kind: Kind, is_fortran: bool) -> PyResult<Packed<'py>> {
        let (py, array) = (self.array.py(), &self.array);
        let to: Bound<PyArrayDescr> = match kind {
            Kind::F32 => dtype::<f32>(py),
            Kind::F64 => dtype::<f64>(py),
            Kind::F16 | Kind::Bf16 => array.dtype(),
        };
        assert_eq!(to.itemsize(), kind.size());
        let order = if is_fortran { NPY_ARRAY_F_CONTIGUOUS } else { NPY_ARRAY_C_CONTIGUOUS };
        // SAFETY: NumPy takes over the dtype, and gives an array or an exception.
        let array = unsafe {
            let flags = order | NPY_ARRAY_ALIGNED;
            let new = PY_ARRAY_API.PyArray_FromArray(
                py,
                array.as_array_ptr(),
                to.into_dtype_ptr(),
                flags,
            );
            Bound::from_owned_ptr_or_err(py, new)?.cast_into_unchecked()
        };
        Ok(Packed { array, kind })
    }
}

pub struct Packed<'py> {
    pub array: Array<'py>,
    pub kind: Kind,
}

impl Packed<'_> {
    /// Its elements, in the order of memory.
    pub fn values<T: kl_divergence::Logit>(&self) -> &[T] {
        assert_eq!(size_of::<T>(), self.kind.size());
        if self.array.is_empty() {
            // NumPy calls it aligned, wherever it is.
            return &[];
        }
        // SAFETY: the array is contiguous and aligned, and its elements are numbers of this size.
        unsafe { std::slice::from_raw_parts(first(&self.array), self.array.len()) }
    }
}
