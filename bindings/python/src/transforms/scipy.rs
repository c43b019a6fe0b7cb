//! The functions of `fourier_rs.fft`, with SciPy's rules for their arguments.

#![allow(clippy::too_many_arguments, reason = "they are SciPy's")]

use fourier::Direction::{self, Forward, Inverse};
use fourier::Kind::{self, *};
use numpy::prelude::*;
use pyo3::exceptions::{PyNotImplementedError, PyRuntimeError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::Family::{self, FromHalf, ToHalf, Whole};
use super::call::Call;
use super::{Extent, Given, Job, integer, length, own_len, parsed_norm};
use crate::package::{Object, array, convert};
use crate::slices::Array;
use crate::strided::Sizes;

type Optional<'a, 'py> = Option<&'a Object<'py>>;

/// Where a call says to transform.
enum Along<'a, 'py> {
    /// `n` and `axis`.
    One(Optional<'a, 'py>, isize),
    /// `s` and `axes`.
    Several(Optional<'a, 'py>, Optional<'a, 'py>),
}

/// The last four arguments are `norm`, `workers`, `plan` and `out`.
fn transform<'py>(
    job: Job,
    x: &Object<'py>,
    along: Along<'_, 'py>,
    overwrite_x: Given,
    [norm, workers, plan, out]: [Optional<'_, 'py>; 4],
) -> PyResult<Object<'py>> {
    if plan.is_some() {
        return Err(PyNotImplementedError::new_err(
            "fourier_rs keeps its own plans, and takes no `plan`",
        ));
    }
    let (x, family) = (array(x)?, job.0);
    let extent = match along {
        Along::One(n, axis) => Extent::of_one_axis(family, &x, n, axis)?,
        Along::Several(s, axes) => extent(family, &x, s, axes)?,
    };
    match family {
        ToHalf | FromHalf if extent.axes.is_empty() => {
            Err(PyValueError::new_err("at least 1 axis must be transformed"))
        }
        _ if extent.axes.is_empty() => match out {
            Some(out) => convert(x.py(), "out", (&x, out)),
            None => Ok(x.into_any()),
        },
        Family::Cosine(Dct1, _) if extent.lens.contains(&1) => {
            Err(PyRuntimeError::new_err("a DCT-I needs at least 2 points"))
        }
        _ => {
            let (norm, overwrites) = (parsed_norm(norm)?, overwrite_x.is_true()?);
            Call { job, x, extent, norm, workers, overwrites, keeps_order: false, out }.run()
        }
    }
}

/// One integer, or any iterable of them.
fn integers(name: &str, given: &Object) -> PyResult<smallvec::SmallVec<[isize; 4]>> {
    let all = match given.try_iter() {
        Ok(items) => items.map(|item| integer(&item?)).collect(),
        Err(_) => integer(given).map(|one| [one][..].into()),
    };
    all.map_err(|error| match error.is_instance_of::<PyTypeError>(given.py()) {
        true => PyValueError::new_err(format!("{name} must be a scalar or iterable of integers")),
        false => error,
    })
}

/// Different axes of an array, counted from the first.
pub fn distinct_axes(x: &Array, given: &Object) -> PyResult<Sizes> {
    let mut axes = Sizes::new();
    for axis in integers("axes", given)? {
        let axis = super::index_of(axis, x)
            .map_err(|_| PyValueError::new_err("axes exceeds dimensionality of input"))?;
        if axes.contains(&axis) {
            return Err(PyValueError::new_err("all axes must be unique"));
        }
        axes.push(axis);
    }
    Ok(axes)
}

fn extent(family: Family, x: &Array, s: Optional, axes: Optional) -> PyResult<Extent> {
    let (rank, s) = (x.ndim(), s.map(|s| integers("shape", s)).transpose()?);
    let axes = match axes {
        Some(axes) => distinct_axes(x, axes)?,
        None => {
            let first = rank.checked_sub(s.as_ref().map_or(rank, |s| s.len()));
            (first
                .ok_or_else(|| PyValueError::new_err("shape requires more axes than are present"))?
                ..rank)
                .collect()
        }
    };
    let mut lens = smallvec::SmallVec::<[isize; 4]>::from_iter(
        axes.iter().map(|&axis| x.shape()[axis] as isize),
    );
    match (s, lens.last_mut()) {
        (_, None) => {}
        (None, Some(last)) => *last = own_len(family, *last as usize).max((*last).min(1)),
        (Some(s), _) if s.len() != axes.len() => {
            return Err(PyValueError::new_err(
                "when given, axes and shape arguments have to be of the same length",
            ));
        }
        (Some(s), _) => {
            lens.iter_mut().zip(s).filter(|(_, n)| *n != -1).for_each(|(len, n)| *len = n)
        }
    }
    if lens.iter().any(|&len| len < 1) {
        return Err(PyValueError::new_err(format!(
            "invalid number of data points ({lens:?}) specified"
        )));
    }
    Ok(Extent { axes, lens: lens.into_iter().map(length).collect::<PyResult<_>>()? })
}

fn cosine(
    kinds: [Kind; 4],
    number: Given,
    orthogonalize: Optional,
    direction: Direction,
) -> PyResult<Job> {
    let kind = match number {
        Given::Nothing => kinds[1],
        Given::Value(number) => match number.extract::<f64>() {
            Ok(whole @ (1.0 | 2.0 | 3.0 | 4.0)) => kinds[whole as usize - 1],
            _ => {
                let name = if kinds[0] == Dct1 { "DCT" } else { "DST" };
                return Err(PyValueError::new_err(format!(
                    "invalid {name} type {number:?}: it must be 1, 2, 3 or 4"
                )));
            }
        },
    };
    Ok((Family::Cosine(kind, orthogonalize.map(|flag| flag.is_truthy()).transpose()?), direction))
}

/// Defines the functions of one axis, of two and of any, for each Fourier transform.
macro_rules! fourier {
    ($add:ident: $($one:ident $two:ident $any:ident = $job:expr, $what:literal;)*) => {
        $(
            #[doc = doc!($what, "one axis", "n", $one)]
            #[pyfunction]
            #[pyo3(
                signature = (x, n=None, axis=-1, norm=None, overwrite_x=Given::Nothing, workers=None, *, plan=None, out=None),
                text_signature = "(x, n=None, axis=-1, norm=None, overwrite_x=False, workers=None, *, plan=None, out=None)"
            )]
            fn $one<'py>(
                x: &Object<'py>, n: Optional<'_, 'py>, axis: isize, norm: Optional<'_, 'py>, overwrite_x: Given,
                workers: Optional<'_, 'py>, plan: Optional<'_, 'py>, out: Optional<'_, 'py>,
            ) -> PyResult<Object<'py>> {
                transform($job, x, Along::One(n, axis), overwrite_x, [norm, workers, plan, out])
            }

            #[doc = doc!($what, "the last two axes or those given", "s", $two)]
            #[pyfunction]
            #[pyo3(
                signature = (x, s=None, axes=Given::Nothing, norm=None, overwrite_x=Given::Nothing, workers=None, *, plan=None, out=None),
                text_signature = "(x, s=None, axes=(-2, -1), norm=None, overwrite_x=False, workers=None, *, plan=None, out=None)"
            )]
            fn $two<'py>(
                x: &Object<'py>, s: Optional<'_, 'py>, axes: Given<'py>, norm: Optional<'_, 'py>, overwrite_x: Given,
                workers: Optional<'_, 'py>, plan: Optional<'_, 'py>, out: Optional<'_, 'py>,
            ) -> PyResult<Object<'py>> {
                let axes = axes.or_last_two(x.py())?;
                transform($job, x, Along::Several(s, axes.as_ref()), overwrite_x, [norm, workers, plan, out])
            }

            #[doc = doc!($what, "all the axes or those given", "s", $any)]
            #[pyfunction]
            #[pyo3(
                signature = (x, s=None, axes=None, norm=None, overwrite_x=Given::Nothing, workers=None, *, plan=None, out=None),
                text_signature = "(x, s=None, axes=None, norm=None, overwrite_x=False, workers=None, *, plan=None, out=None)"
            )]
            fn $any<'py>(
                x: &Object<'py>, s: Optional<'_, 'py>, axes: Optional<'_, 'py>, norm: Optional<'_, 'py>, overwrite_x: Given,
                workers: Optional<'_, 'py>, plan: Optional<'_, 'py>, out: Optional<'_, 'py>,
            ) -> PyResult<Object<'py>> {
                transform($job, x, Along::Several(s, axes), overwrite_x, [norm, workers, plan, out])
            }
        )*
        adder!($add: $($one $two $any)*);
    };
}

/// Likewise of one axis and of any, for each cosine or sine transform.
macro_rules! cosine {
    ($add:ident: $($one:ident $any:ident = $kinds:expr, $direction:ident, $what:literal;)*) => {
        $(
            #[doc = doc!($what, "one axis", "n", $one)]
            #[doc = "``orthogonalize`` weighs the ends so that the matrix is orthogonal, as \"ortho\" does by default."]
            #[pyfunction]
            #[pyo3(
                signature = (x, r#type=Given::Nothing, n=None, axis=-1, norm=None, overwrite_x=Given::Nothing, workers=None, orthogonalize=None, *, out=None),
                text_signature = "(x, type=2, n=None, axis=-1, norm=None, overwrite_x=False, workers=None, orthogonalize=None, *, out=None)"
            )]
            fn $one<'py>(
                x: &Object<'py>, r#type: Given, n: Optional<'_, 'py>, axis: isize, norm: Optional<'_, 'py>, overwrite_x: Given,
                workers: Optional<'_, 'py>, orthogonalize: Optional, out: Optional<'_, 'py>,
            ) -> PyResult<Object<'py>> {
                let job = cosine($kinds, r#type, orthogonalize, $direction)?;
                transform(job, x, Along::One(n, axis), overwrite_x, [norm, workers, None, out])
            }

            #[doc = doc!($what, "all the axes or those given", "s", $any)]
            #[doc = "``orthogonalize`` weighs the ends so that the matrix is orthogonal, as \"ortho\" does by default."]
            #[pyfunction]
            #[pyo3(
                signature = (x, r#type=Given::Nothing, s=None, axes=None, norm=None, overwrite_x=Given::Nothing, workers=None, orthogonalize=None, *, out=None),
                text_signature = "(x, type=2, s=None, axes=None, norm=None, overwrite_x=False, workers=None, orthogonalize=None, *, out=None)"
            )]
            fn $any<'py>(
                x: &Object<'py>, r#type: Given, s: Optional<'_, 'py>, axes: Optional<'_, 'py>, norm: Optional<'_, 'py>,
                overwrite_x: Given, workers: Optional<'_, 'py>, orthogonalize: Optional, out: Optional<'_, 'py>,
            ) -> PyResult<Object<'py>> {
                let job = cosine($kinds, r#type, orthogonalize, $direction)?;
                transform(job, x, Along::Several(s, axes), overwrite_x, [norm, workers, None, out])
            }
        )*
        adder!($add: $($one $any)*);
    };
}

macro_rules! doc {
    ($what:literal, $along:literal, $lens:literal, $name:ident) => {
        concat!(
            $what, ", along ", $along, ", as ``scipy.fft.", stringify!($name), "``.\n\n``", $lens,
            "`` cuts or pads the signal. ``norm`` is \"backward\", \"ortho\" or \"forward\". ``overwrite_x`` lets the result\n",
            "replace ``x``. ``workers`` is the most threads to use. The result goes to ``out`` if that is given, as in NumPy."
        )
    };
}

fourier! { add_fourier:
    fft fft2 fftn = (Whole, Forward), "The discrete Fourier transform";
    ifft ifft2 ifftn = (Whole, Inverse), "The inverse Fourier transform";
    rfft rfft2 rfftn = (ToHalf, Forward), "The first half of the spectrum of reals";
    irfft irfft2 irfftn = (FromHalf, Inverse), "The reals that have this half spectrum";
    hfft hfft2 hfftn = (FromHalf, Forward), "The real spectrum of a Hermitian signal, from half of it";
    ihfft ihfft2 ihfftn = (ToHalf, Inverse), "Half of the signal with this real spectrum";
}

cosine! { add_cosine:
    dct dctn = [Dct1, Dct2, Dct3, Dct4], Forward, "The discrete cosine transform of type 1, 2, 3 or 4";
    idct idctn = [Dct1, Dct2, Dct3, Dct4], Inverse, "The inverse cosine transform of type 1, 2, 3 or 4";
    dst dstn = [Dst1, Dst2, Dst3, Dst4], Forward, "The discrete sine transform of type 1, 2, 3 or 4";
    idst idstn = [Dst1, Dst2, Dst3, Dst4], Inverse, "The inverse sine transform of type 1, 2, 3 or 4";
}

pub fn filled(module: Bound<PyModule>) -> PyResult<Bound<PyModule>> {
    add_fourier(&module).and_then(|()| add_cosine(&module)).map(|()| module)
}
