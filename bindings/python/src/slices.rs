//! Contiguous arrays as slices, for the calls that take no strides, and work on them without the GIL.

#![allow(unsafe_code, reason = "the `numpy` crate's views cost as much as a short call")]

use std::marker::PhantomData;
use std::ops::Range;

use fourier::Complex;
use numpy::npyffi::PY_ARRAY_API;
use numpy::prelude::*;
use numpy::{Element, PyUntypedArray, dtype};
use pyo3::marker::Ungil;
use pyo3::prelude::*;

use crate::errors::Raise;
use crate::strided::{empty, first};

pub type Array<'py> = Bound<'py, PyUntypedArray>;

/// On fewer elements than this, the work takes less time than getting the GIL back might.
pub const TINY: usize = 2048;
/// A long call looks for signals, such as Ctrl-C, after work on about so many elements.
pub const BETWEEN_SIGNALS: usize = 1 << 24;

/// Does work on so many elements without the GIL, unless it is tiny.
#[inline]
pub fn detached<R: Ungil>(py: Python, elements: usize, work: impl FnOnce() -> R + Ungil) -> R {
    if elements < TINY { work() } else { py.detach(work) }
}

/// The ranges that `count` things of so many elements each are taken in, with a look for signals between them. There
/// is one even if it is empty.
pub fn turns(
    py: Python<'_>,
    count: usize,
    elements: usize,
) -> impl Iterator<Item = PyResult<Range<usize>>> {
    let turn = BETWEEN_SIGNALS.div_ceil(elements.max(1));
    (0..count.max(1)).step_by(turn).map(move |start| {
        if start > 0 {
            py.check_signals()?;
        }
        Ok(start..count.min(start + turn))
    })
}

/// Does `work` on each of those that is not empty.
pub fn in_turns<E: Raise + Send>(
    py: Python,
    (count, elements): (usize, usize),
    work: &mut (dyn FnMut(Range<usize>) -> Result<(), E> + Send),
) -> PyResult<()> {
    turns(py, count, elements).take_while(|_| count > 0).try_for_each(|things| {
        let things = things?;
        detached(py, things.len().saturating_mul(elements), || work(things)).map_err(Raise::raised)
    })
}

/// A type of which any bits are a value.
pub trait Number: Element + Copy {}

impl Number for f32 {}
impl Number for f64 {}
impl Number for Complex<f32> {}
impl Number for Complex<f64> {}

/// The elements of an array that has been packed in this type.
pub fn values<'a, X: Number>(array: &'a Array) -> &'a [X] {
    if array.is_empty() {
        // NumPy calls it aligned, wherever it is.
        return &[];
    }
    assert!(
        array.is_c_contiguous() && array.is_aligned() && array.dtype().itemsize() == size_of::<X>()
    );
    // SAFETY: that was just checked.
    unsafe { std::slice::from_raw_parts(first(array), array.len()) }
}

/// A new array that nothing else refers to. A lack of memory for it is NumPy's `MemoryError`.
pub struct Results<'py, T> {
    array: Array<'py>,
    kind: PhantomData<T>,
}

impl<'py, T: Number> Results<'py, T> {
    pub fn new(py: Python<'py>, shape: &[usize]) -> PyResult<Self> {
        Ok(Self { array: empty(dtype::<T>(py), shape, false)?, kind: PhantomData })
    }

    /// The crates write each before they read any.
    pub fn values(&mut self) -> &mut [T] {
        // SAFETY: NumPy made it contiguous and aligned, and any bits are a valid `T`.
        unsafe { std::slice::from_raw_parts_mut(first(&self.array), self.array.len()) }
    }

    /// A scalar, if it has no axes.
    pub fn finish(self) -> PyResult<Bound<'py, PyAny>> {
        let py = self.array.py();
        // SAFETY: NumPy takes over the array, and gives an object or an exception.
        unsafe {
            Bound::from_owned_ptr_or_err(
                py,
                PY_ARRAY_API.PyArray_Return(py, self.array.into_ptr().cast()),
            )
        }
    }
}

/// The length of its last axis.
pub fn row_len(array: &Array) -> usize {
    array.shape().last().copied().unwrap_or(1)
}
