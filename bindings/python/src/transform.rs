//! Every FFT, DCT and DST of an array, where it lies.

#![allow(unsafe_code, reason = "strided arrays go to the engine as addresses")]

use std::any::TypeId;

use fourier::{
    Axis, Complex, Direction, Error, Float, Kind, Norm, Request, Role, Sign, StridedFft,
};
use numpy::prelude::*;
use numpy::{Element, dtype};
use pyo3::exceptions::{PyTypeError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use smallvec::SmallVec;

use crate::cache;
use crate::errors::{Raise, choice};
use crate::slices::{Array, detached, in_precision};
use crate::strided::{are_apart, empty, first, is_regular, is_writable};

pyo3::import_exception!(numpy.exceptions, AxisError);

type Sizes = SmallVec<[usize; 4]>;

#[derive(Clone, Copy, PartialEq)]
enum Family {
    /// Of reals or of complex numbers, to a whole spectrum.
    Whole,
    ToHalf,
    FromHalf,
    Cosine(Kind),
}

/// One of the package's transforms, for any array.
#[pyclass(frozen, module = "fourier_rs._native")]
pub struct Transform {
    family: Family,
    direction: Direction,
    orthogonalize: Option<bool>,
    /// Whether a result is column-major if the input is, as in NumPy.
    keeps_order: bool,
}

#[pymethods]
impl Transform {
    #[new]
    fn new(
        family: &str,
        inverse: bool,
        orthogonalize: Option<bool>,
        keeps_order: bool,
    ) -> PyResult<Self> {
        let cosine =
            Kind::ALL.into_iter().find(|kind| format!("{kind:?}").eq_ignore_ascii_case(family));
        let families = [
            ("whole", Family::Whole),
            ("to half", Family::ToHalf),
            ("from half", Family::FromHalf),
        ];
        let family = cosine
            .map_or_else(|| choice("family", family, &families), |kind| Ok(Family::Cosine(kind)))?;
        let direction = if inverse { Direction::Inverse } else { Direction::Forward };
        Ok(Self { family, direction, orthogonalize, keeps_order })
    }

    /// `len` is that of the last axis of the result, where only half of it is given. `out` is used if it suits.
    fn run<'py>(
        &self,
        x: Array<'py>,
        axes: &Bound<PyTuple>,
        len: Option<usize>,
        norm: &Bound<PyAny>,
        workers: usize,
        out: Option<Array<'py>>,
    ) -> PyResult<Array<'py>> {
        let (rank, is_complex) = (x.ndim() as isize, self.takes(&x).filter(|_| !axes.is_empty()));
        let is_complex = is_complex.ok_or_else(|| {
            PyTypeError::new_err("this transform needs an axis, and another dtype")
        })?;
        let axes = axes.iter_borrowed().map(|axis| match axis.extract::<isize>()? {
            axis if (-rank..rank).contains(&axis) => {
                Ok((if axis < 0 { axis + rank } else { axis }) as usize)
            }
            axis => Err(AxisError::new_err((axis, rank))),
        });
        let (axes, norm) = (axes.collect::<PyResult<Sizes>>()?, parsed_norm(norm)?);
        let x = if is_regular(&x, x.dtype().itemsize()) {
            x
        } else {
            x.call_method0("copy")?.cast_into()?
        };
        let call = Call { transform: self, x: &x, is_complex, axes, len, norm, workers };
        in_precision!(&x, T => call.run::<T>(out))
    }
}

impl Transform {
    /// Whether the array is complex, if its dtype needs no converting.
    fn takes(&self, x: &Array) -> Option<bool> {
        let dtype = x.dtype();
        let is_complex = match (self.family, dtype.char()) {
            (Family::Whole | Family::FromHalf, b'F' | b'D') => true,
            (Family::Whole | Family::ToHalf | Family::Cosine(_), b'f' | b'd') => false,
            _ => return None,
        };
        (dtype.is_native_byteorder() != Some(false)).then_some(is_complex)
    }

    /// With every argument at its default, if the array can be taken as it is.
    pub fn along_last_axis<'py>(&self, x: &Array<'py>) -> Option<Array<'py>> {
        let (is_complex, axes) = (self.takes(x)?, Sizes::from_elem(x.ndim().checked_sub(1)?, 1));
        let call = Call {
            transform: self,
            x,
            is_complex,
            axes,
            len: None,
            norm: Norm::Backward,
            workers: 1,
        };
        in_precision!(x, T => is_regular(x, size_of::<T>() << usize::from(is_complex)).then(|| call.run::<T>(None))?.ok())
    }
}

fn parsed_norm(norm: &Bound<PyAny>) -> PyResult<Norm> {
    match norm.cast::<PyString>().ok().and_then(|text| text.to_str().ok()) {
        None if norm.is_none() => Ok(Norm::Backward),
        Some("backward") => Ok(Norm::Backward),
        Some("ortho") => Ok(Norm::Ortho),
        Some("forward") => Ok(Norm::Forward),
        _ => Err(PyValueError::new_err(format!(
            r#"Invalid norm value {norm:?}, should be "backward", "ortho" or "forward""#
        ))),
    }
}

/// Its arguments have been checked, and `x` has a dtype for the family and regular strides.
struct Call<'a, 'py> {
    transform: &'a Transform,
    x: &'a Array<'py>,
    is_complex: bool,
    axes: Sizes,
    len: Option<usize>,
    norm: Norm,
    workers: usize,
}

impl<'py> Call<'_, 'py> {
    fn run<T: Float + Element>(&self, out: Option<Array<'py>>) -> PyResult<Array<'py>>
    where
        Complex<T>: Element,
    {
        let (py, x, family) = (self.x.py(), self.x, self.transform.family);
        let (dtype, size) = match family {
            Family::Whole | Family::ToHalf => (dtype::<Complex<T>>(py), size_of::<Complex<T>>()),
            Family::FromHalf | Family::Cosine(_) => (dtype::<T>(py), size_of::<T>()),
        };
        let shape = self.result_shape()?;
        let sizes = [size_of::<T>() << usize::from(self.is_complex), size];
        let suits = |out: &Array| {
            let is_input =
                sizes[0] == sizes[1] && first::<T>(out) == first(x) && out.strides() == x.strides();
            (out.shape() == &shape[..] && out.dtype().is_equiv_to(&dtype) && !x.is_empty())
                && (is_writable(out) && is_regular(out, size) && (is_input || are_apart([x, out])))
        };
        let is_fortran =
            self.transform.keeps_order && x.is_fortran_contiguous() && !x.is_c_contiguous();
        let out = match out.filter(suits) {
            Some(out) => out,
            None => empty(dtype, &shape, is_fortran)?,
        };
        if out.is_empty() {
            return Ok(out);
        }
        let (request, count) = self.request(&out, sizes).map_err(Raise::raised)?;
        let (key, workers) = ((request, TypeId::of::<T>()), self.workers);
        let addresses = [x, &out].map(|array| first::<T>(array).expose_provenance());
        let known = cache::find::<T>(py, &key);
        let new = detached(py, out.len(), || {
            let ([from, to], mut new) =
                (addresses.map(std::ptr::with_exposed_provenance_mut::<T>), None);
            let plan = match &known {
                Some(plan) => plan,
                None => &*new.insert(StridedFft::new(&key.0)?),
            };
            // SAFETY: the request has the arrays' own shapes and strides, and `out` is new or was found to suit.
            unsafe {
                plan.run_raw_on(workers, [from.cast_const(); 2], [to; 2], count).map(|()| new)
            }
        });
        if let Some(plan) = new.map_err(Raise::raised)? {
            cache::keep(py, key, plan);
        }
        cache::trim(py);
        Ok(out)
    }

    /// The engine's. A real transform has only one, and goes the other way by changing its sign.
    fn direction(&self) -> Direction {
        match self.transform.family {
            Family::Whole if !self.is_complex => Direction::Forward,
            Family::ToHalf => Direction::Forward,
            Family::FromHalf => Direction::Inverse,
            Family::Whole | Family::Cosine(_) => self.transform.direction,
        }
    }

    fn result_shape(&self) -> PyResult<Sizes> {
        let (mut shape, last) = (Sizes::from(self.x.shape()), self.axes[self.axes.len() - 1]);
        let given = shape[last];
        if self.transform.family == Family::FromHalf {
            shape[last] = self.len.unwrap_or(2 * given.saturating_sub(1));
        }
        if self.axes.iter().any(|&axis| shape[axis] == 0) {
            return Err(PyValueError::new_err("invalid number of data points (0) specified"));
        }
        match self.transform.family {
            Family::ToHalf => shape[last] = given / 2 + 1,
            Family::FromHalf if shape[last] / 2 + 1 != given => {
                return Err(PyValueError::new_err("the spectrum does not suit that length"));
            }
            _ => {}
        }
        Ok(shape)
    }

    /// `sizes` has the bytes in an element of `x`, and in one of `out`.
    fn request(&self, out: &Array, sizes: [usize; 2]) -> Result<(Request, usize), Error> {
        let mut sides = [(self.x, sizes[0]), (out, sizes[1])];
        if self.direction() == Direction::Inverse {
            sides.reverse();
        }
        let axis = |axis| Axis {
            role: match self.transform.family {
                _ if !self.axes.contains(&axis) => Role::Batch,
                Family::Cosine(kind) => Role::Cosine(kind),
                Family::Whole if self.is_complex => Role::Complex,
                _ if Some(&axis) == self.axes.last() => Role::Halved,
                _ => Role::Complex,
            },
            len: sides[0].0.shape()[axis],
            strides: sides.map(|(array, size)| array.strides()[axis] >> size.trailing_zeros()),
        };
        let axes: SmallVec<[Axis; 4]> = (0..self.x.ndim()).map(axis).collect();
        let (mut request, count) = Request::new(&axes, self.direction())?;
        request = match self.norm {
            norm if self.direction() == self.transform.direction => request.with_norm(norm),
            Norm::Backward => request.with_norm(Norm::Forward).with_sign(Sign::Plus),
            Norm::Forward => request.with_norm(Norm::Backward).with_sign(Sign::Plus),
            norm => request.with_norm(norm).with_sign(Sign::Plus),
        };
        if let Some(orthogonalize) = self.transform.orthogonalize {
            request = request.orthogonalize(orthogonalize);
        }
        if self.transform.family == Family::Whole {
            request = request.with_whole_spectrum();
        }
        Ok((request, count))
    }
}
