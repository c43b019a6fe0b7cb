//! NumPy's arrays as addresses and strides.

#![allow(unsafe_code, reason = "the `numpy` crate's views cost as much as a short transform")]

use std::ops::Range;
use std::ptr::null_mut;

use numpy::PyArrayDescr;
use numpy::npyffi::{
    _PyArray_GET_ITEM_DATA, NPY_ARRAY_WRITEABLE, NpyTypes, PY_ARRAY_API, PyArrayObject_fields,
    get_type_object,
};
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::slices::Array;

/// NumPy takes longer to set up a copy than a plain loop takes over so many elements.
const FEW_ELEMENTS: usize = 128;

pub type Sizes = smallvec::SmallVec<[usize; 4]>;

/// As `Sizes::from_slice`, whose call of `memcpy` takes longer than the few sizes do.
#[inline(always)]
pub fn sizes(all: &[usize]) -> Sizes {
    match all.len() {
        len @ ..=4 => Sizes::from_buf_and_len(
            std::array::from_fn(|at| all.get(at).copied().unwrap_or(0)),
            len,
        ),
        _ => Sizes::from_slice(all),
    }
}

fn fields<'a>(array: &'a Array) -> &'a PyArrayObject_fields {
    // SAFETY: it is a live array.
    unsafe { &*_PyArray_GET_ITEM_DATA(array.as_array_ptr()) }
}

/// The address of its first element.
pub fn first<T>(array: &Array) -> *mut T {
    fields(array).data.cast()
}

pub fn is_writable(array: &Array) -> bool {
    fields(array).flags & NPY_ARRAY_WRITEABLE != 0
}

/// Whether it is aligned, and its strides are whole elements of this size.
pub fn is_regular(array: &Array, size: usize) -> bool {
    array.is_aligned() && array.strides().iter().all(|stride| stride & (size as isize - 1) == 0)
}

/// Whether the two lie in ranges of memory that do not meet.
pub fn are_apart(arrays: [&Array; 2]) -> bool {
    let [a, b] = arrays.map(|array| -> Range<isize> {
        let start = first::<u8>(array).addr() as isize;
        let reaches = array
            .shape()
            .iter()
            .zip(array.strides())
            .map(|(&len, stride)| (len as isize - 1).saturating_mul(*stride));
        reaches.fold(start..start + array.dtype().itemsize() as isize, |range, reach| {
            range.start.saturating_add(reach.min(0))..range.end.saturating_add(reach.max(0))
        })
    });
    a.end <= b.start || b.end <= a.start
}

/// As `numpy.zeros` if it `is_cleared`, and otherwise as `numpy.empty`.
pub fn allocated<'py>(
    dtype: Bound<'py, PyArrayDescr>,
    shape: &[usize],
    is_fortran: bool,
    is_cleared: bool,
) -> PyResult<Array<'py>> {
    let (py, rank, lens) = (dtype.py(), shape.len() as _, shape.as_ptr().cast_mut().cast());
    // SAFETY: NumPy only reads so many lengths, takes over the dtype, and gives an array or an exception.
    unsafe {
        let array = match (dtype.into_dtype_ptr(), is_cleared) {
            (dtype, true) => PY_ARRAY_API.PyArray_Zeros(py, rank, lens, dtype, is_fortran.into()),
            (dtype, false) => PY_ARRAY_API.PyArray_Empty(py, rank, lens, dtype, is_fortran.into()),
        };
        Ok(Bound::from_owned_ptr_or_err(py, array)?.cast_into_unchecked())
    }
}

pub fn empty<'py>(
    dtype: Bound<'py, PyArrayDescr>,
    shape: &[usize],
    is_fortran: bool,
) -> PyResult<Array<'py>> {
    allocated(dtype, shape, is_fortran, false)
}

/// Converts the elements whose indices both arrays have. They are of one rank, and `to` is a new array of numbers.
pub fn copy_corner<'py>(from: &Array<'py>, to: &Array<'py>) -> PyResult<()> {
    assert!(from.ndim() == to.ndim() && is_writable(to));
    let (py, shape) =
        (from.py(), Sizes::from_iter(from.shape().iter().zip(to.shape()).map(|(a, b)| *a.min(b))));
    if shape.iter().product::<usize>() <= FEW_ELEMENTS && from.dtype().is(to.dtype()) {
        let sides = [from, to].map(|array| (first::<u8>(array), array.strides()));
        // SAFETY: both arrays have those indices, and elements of that size.
        unsafe { copy_elements(&shape, sides, to.dtype().itemsize()) };
        return Ok(());
    }
    // SAFETY: each view lies within an array that outlives it. NumPy only reads so many lengths and strides, and takes
    // over the dtype.
    unsafe {
        let corner = |array: &Array<'py>| match array.shape() == &shape[..] {
            true => Ok(array.clone().into_any()),
            false => Bound::from_owned_ptr_or_err(
                py,
                PY_ARRAY_API.PyArray_NewFromDescr(
                    py,
                    get_type_object(py, NpyTypes::PyArray_Type),
                    array.dtype().into_dtype_ptr(),
                    shape.len() as _,
                    shape.as_ptr().cast_mut().cast(),
                    array.strides().as_ptr().cast_mut(),
                    first(array),
                    fields(array).flags & NPY_ARRAY_WRITEABLE,
                    null_mut(),
                ),
            ),
        };
        let (from, to) = (corner(from)?, corner(to)?);
        match PY_ARRAY_API.PyArray_CopyInto(py, to.as_ptr().cast(), from.as_ptr().cast()) {
            0 => Ok(()),
            _ => Err(PyErr::fetch(py)),
        }
    }
}

/// # Safety
/// Each side is an address and the strides of an array of this shape. The second is writable, and apart from the first.
unsafe fn copy_elements(
    shape: &[usize],
    [(from, reads), (to, writes)]: [(*mut u8, &[isize]); 2],
    size: usize,
) {
    // SAFETY: each index is within the shape.
    unsafe {
        match *shape {
            [] => to.copy_from_nonoverlapping(from, size),
            [len] if [reads[0], writes[0]] == [size as isize; 2] => {
                to.copy_from_nonoverlapping(from, len * size)
            }
            [len, ref inner @ ..] => (0..len as isize).for_each(|index| {
                let (from, to) =
                    (from.wrapping_offset(index * reads[0]), to.wrapping_offset(index * writes[0]));
                match (inner, size) {
                    ([], 4) => to.copy_from_nonoverlapping(from, 4),
                    ([], 8) => to.copy_from_nonoverlapping(from, 8),
                    ([], 16) => to.copy_from_nonoverlapping(from, 16),
                    _ => copy_elements(inner, [(from, &reads[1..]), (to, &writes[1..])], size),
                }
            }),
        }
    }
}
