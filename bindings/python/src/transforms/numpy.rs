//! The functions of `fourier_rs.numpy_fft`, with NumPy's rules for their arguments.

use std::ffi::CStr;

use fourier::Direction::{Forward, Inverse};
use numpy::PyUntypedArray;
use numpy::prelude::*;
use pyo3::exceptions::{PyDeprecationWarning, PyIndexError, PyTypeError, PyValueError};
use pyo3::prelude::*;

use super::Family::{self, FromHalf, ToHalf, Whole};
use super::call::Call;
use super::{Extent, Given, Job, index_of, integer, length, own_len, parsed_norm};
use crate::package::{Object, array, convert};
use crate::slices::Array;
use crate::strided::Sizes;

type Optional<'a, 'py> = Option<&'a Object<'py>>;

/// The result of NumPy's own function, if an argument's type takes that over.
fn overridden<'py>(
    name: &str,
    a: &Object<'py>,
    (lens, along): (Optional<'_, 'py>, impl IntoPyObject<'py>),
    [norm, out]: [Optional<'_, 'py>; 2],
) -> PyResult<Option<Object<'py>>> {
    let is_plain = |given: &Object| given.is_exact_instance_of::<PyUntypedArray>();
    if is_plain(a) && out.is_none_or(is_plain) {
        return Ok(None);
    }
    let results = convert(a.py(), "overridden", (name, a, lens, along, norm, out))?;
    results.try_iter()?.next().transpose()
}

fn of_one_axis<'py>(
    (name, job): (&str, Job),
    a: &Object<'py>,
    (n, axis): (Optional<'_, 'py>, isize),
    options: [Optional<'_, 'py>; 2],
) -> PyResult<Object<'py>> {
    if let Some(result) = overridden(name, a, (n, axis), options)? {
        return Ok(result);
    }
    let x = array(a)?;
    transform(job, Extent::of_one_axis(job.0, &x, n, axis)?, x, options)
}

fn of_axes<'py>(
    (name, job @ (family, direction)): (&str, Job),
    a: &Object<'py>,
    (s, axes): (Optional<'_, 'py>, Optional<'_, 'py>),
    options @ [norm, _]: [Optional<'_, 'py>; 2],
) -> PyResult<Object<'py>> {
    if let Some(result) = overridden(name, a, (s, axes), options)? {
        return Ok(result);
    }
    let mut x = array(a)?;
    let Extent { axes, lens } = extent(family, &x, s, axes)?;
    match axes.len() {
        0 if family == Whole => return Ok(x.into_any()),
        0 => return Err(PyIndexError::new_err("a real transform needs an axis")),
        count if (1..count).all(|index| !axes[..index].contains(&axes[index])) => {
            return transform(job, Extent { axes, lens }, x, options);
        }
        _ => {}
    }
    // An axis that is listed twice is transformed twice.
    let last = axes.len() - 1;
    let step = |turn: usize, x, options| {
        let index = if family == FromHalf { turn } else { last - turn };
        let extent = Extent { axes: [axes[index]][..].into(), lens: [lens[index]][..].into() };
        transform(if index == last { job } else { (Whole, direction) }, extent, x, options)
    };
    for turn in 0..last {
        x = step(turn, x, [norm, None])?.cast_into()?;
    }
    step(last, x, options)
}

fn extent(family: Family, x: &Array, s: Optional, axes: Optional) -> PyResult<Extent> {
    let py = x.py();
    let deprecated = |text: &CStr| PyErr::warn(py, &py.get_type::<PyDeprecationWarning>(), text, 1);
    let item =
        |n: PyResult<Object>| Some(n?).filter(|n| !n.is_none()).map(|n| integer(&n)).transpose();
    let s = s.map(|s| s.try_iter()?.map(item).collect::<PyResult<Vec<_>>>()).transpose()?;
    if s.is_some() && axes.is_none() {
        deprecated(c"`axes` should not be `None` if `s` is given")?;
    }
    if s.as_ref().is_some_and(|s| s.contains(&None)) {
        deprecated(c"passing an array containing `None` values to `s` is deprecated")?;
    }
    let count = s.as_ref().map_or(x.ndim(), Vec::len) as isize;
    let axes: Sizes = match axes {
        Some(axes) => {
            axes.try_iter()?.map(|axis| index_of(axis?.extract()?, x)).collect::<PyResult<_>>()
        }
        None => (-count..0).map(|axis| index_of(axis, x)).collect(),
    }?;
    if s.as_ref().is_some_and(|s| s.len() != axes.len()) {
        return Err(PyValueError::new_err("s and axes have different lengths"));
    }
    let len = |(index, &axis): (usize, &usize)| match s.as_ref().and_then(|s| s[index]) {
        None if index + 1 == axes.len() => length(own_len(family, x.shape()[axis])),
        None | Some(-1) => length(x.shape()[axis] as isize),
        Some(n) => length(n),
    };
    Ok(Extent { lens: axes.iter().enumerate().map(len).collect::<PyResult<_>>()?, axes })
}

fn transform<'py>(
    job: Job,
    extent: Extent,
    x: Array<'py>,
    [norm, out]: [Optional<'_, 'py>; 2],
) -> PyResult<Object<'py>> {
    let (dtype, one) = (x.dtype(), 1_u8.into_pyobject(x.py())?.into_any());
    if !b"biufc".contains(&dtype.kind()) {
        return Err(PyTypeError::new_err(format!("an array of {dtype} has no Fourier transform")));
    }
    let is_half =
        job.0 == FromHalf && dtype.char() == b'e' && extent.axes.len() == 1 && out.is_none();
    let (norm, workers) = (parsed_norm(norm)?, Some(&one));
    let result =
        Call { job, x, extent, norm, workers, overwrites: false, keeps_order: true, out }.run()?;
    if is_half { result.call_method1("astype", ("float16",)) } else { Ok(result) }
}

/// Defines the function of one axis for each transform, and any of two axes and of all.
macro_rules! functions {
    ($add:ident: $($one:ident $($two:ident $any:ident)? = $job:tt, $what:literal;)*) => {
        $(
            #[doc = doc!($what, "one axis", "n", $one)]
            #[pyfunction]
            #[pyo3(signature = (a, n=None, axis=-1, norm=None, out=None), text_signature = "(a, n=None, axis=-1, norm=None, out=None)")]
            fn $one<'py>(
                a: &Object<'py>, n: Optional<'_, 'py>, axis: isize, norm: Optional<'_, 'py>, out: Optional<'_, 'py>,
            ) -> PyResult<Object<'py>> {
                of_one_axis((stringify!($one), $job), a, (n, axis), [norm, out])
            }
            $(
                #[doc = doc!($what, "the last two axes or those given", "s", $two)]
                #[pyfunction]
                #[pyo3(
                    signature = (a, s=None, axes=Given::Nothing, norm=None, out=None),
                    text_signature = "(a, s=None, axes=(-2, -1), norm=None, out=None)"
                )]
                fn $two<'py>(
                    a: &Object<'py>, s: Optional<'_, 'py>, axes: Given<'py>, norm: Optional<'_, 'py>, out: Optional<'_, 'py>,
                ) -> PyResult<Object<'py>> {
                    of_axes((stringify!($two), $job), a, (s, axes.or_last_two(a.py())?.as_ref()), [norm, out])
                }

                #[doc = doc!($what, "all the axes or those given", "s", $any)]
                #[pyfunction]
                #[pyo3(signature = (a, s=None, axes=None, norm=None, out=None))]
                fn $any<'py>(
                    a: &Object<'py>, s: Optional<'_, 'py>, axes: Optional<'_, 'py>, norm: Optional<'_, 'py>, out: Optional<'_, 'py>,
                ) -> PyResult<Object<'py>> {
                    of_axes((stringify!($any), $job), a, (s, axes), [norm, out])
                }
            )?
        )*
        adder!($add: $($one $($two $any)?)*);
    };
}

macro_rules! doc {
    ($what:literal, $along:literal, $lens:literal, $name:ident) => {
        concat!(
            $what, ", along ", $along, ", as ``numpy.fft.", stringify!($name), "``.\n\n``", $lens,
            "`` cuts or pads the signal. ``norm`` is \"backward\", \"ortho\" or \"forward\". The result goes to ``out`` if that\n",
            "is given, which may be the input."
        )
    };
}

functions! { add_all:
    fft fft2 fftn = (Whole, Forward), "The discrete Fourier transform";
    ifft ifft2 ifftn = (Whole, Inverse), "The inverse Fourier transform";
    rfft rfft2 rfftn = (ToHalf, Forward), "The first half of the spectrum of reals";
    irfft irfft2 irfftn = (FromHalf, Inverse), "The reals that have this half spectrum";
    hfft = (FromHalf, Forward), "The real spectrum of a Hermitian signal, from half of it";
    ihfft = (ToHalf, Inverse), "Half of the signal with this real spectrum";
}

pub fn filled(module: Bound<PyModule>) -> PyResult<Bound<PyModule>> {
    add_all(&module).map(|()| module)
}
