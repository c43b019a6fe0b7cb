//! Convolution of arrays.

use fourier::Complex;
use fourier::convolve::{Convolution, Method, Mode, Sample};
use numpy::prelude::*;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::cache::{Recipe, with_plan};
use crate::errors::{Raise, choice};
use crate::package::{Object, array, convert};
use crate::samples::{Samples, in_precision};
use crate::slices::{BETWEEN_SIGNALS, Number, Results, detached, in_turns, values};
use crate::strided::Sizes;
use crate::transforms::distinct_axes;

/// The convolution of two arrays along ``axes``, as ``scipy.signal.fftconvolve``.
///
/// ``mode`` is "full", "same" or "valid". Along any other axis the two are broadcast, whatever the mode. A short kernel
/// is summed directly, where that is faster. A NaN or an infinity spoils only the outputs whose sums it is in.
#[pyfunction]
#[pyo3(signature = (in1, in2, mode="full", axes=None))]
pub fn fftconvolve<'py>(
    in1: &Object<'py>,
    in2: &Object<'py>,
    mode: &str,
    axes: Option<&Object>,
) -> PyResult<Object<'py>> {
    convolve(in1, in2, mode, axes, "auto")
}

/// The same as ``fftconvolve``, which goes by blocks wherever they are faster, as ``scipy.signal.oaconvolve``.
#[pyfunction]
#[pyo3(signature = (in1, in2, mode="full", axes=None))]
pub fn oaconvolve<'py>(
    in1: &Object<'py>,
    in2: &Object<'py>,
    mode: &str,
    axes: Option<&Object>,
) -> PyResult<Object<'py>> {
    convolve(in1, in2, mode, axes, "auto")
}

/// In floating point.
#[pyfunction]
pub fn convolve<'py>(
    in1: &Object<'py>,
    in2: &Object<'py>,
    mode: &str,
    axes: Option<&Object>,
    method: &str,
) -> PyResult<Object<'py>> {
    let (py, first, second) = (in1.py(), array(in1)?, array(in2)?);
    let modes = [("full", Mode::Full), ("same", Mode::Same), ("valid", Mode::Valid)];
    let is_usual = first.ndim() == second.ndim()
        && first.ndim() > 0
        && !first.is_empty()
        && !second.is_empty();
    let Some((word, mode)) = modes.into_iter().find(|(word, _)| is_usual && *word == mode) else {
        return convert(py, "degenerate", (first, second, mode));
    };
    let method = choice(
        "method",
        method,
        &[("auto", Method::Auto), ("direct", Method::Direct), ("fft", Method::Fft)],
    )?;
    let axes =
        axes.map_or_else(|| Ok((0..first.ndim()).collect()), |axes| distinct_axes(&first, axes))?;
    if axes.is_empty() {
        return Err(PyValueError::new_err("when provided, axes cannot be empty"));
    }
    // The smaller is the kernel, unless the mode tells the two apart.
    let is_swapped = mode != Mode::Same && second.len() > first.len();
    let operands =
        Samples::of_both(if is_swapped { [&second, &first] } else { [&first, &second] })?;
    let sample = operands[0].sample;
    let run =
        in_precision!(sample, T => if sample.is_complex { run::<Complex<T>> } else { run::<T> });
    let result = run(&operands, &axes, mode, method);
    let is_product = axes.iter().all(|&axis| first.shape()[axis] == 1 || second.shape()[axis] == 1);
    let are_integers = || [&first, &second].iter().all(|it| b"iu".contains(&it.dtype().kind()));
    match result {
        Err(error) if error.get_type(py).is(py.get_type::<PyValueError>()) => {
            convert(py, "mismatched", (first, second, word, axes.to_vec(), error))
        }
        Ok(result) if is_product && are_integers() => {
            convert(py, "product", (first, second, result))
        }
        result => result,
    }
}

fn run<'py, S: Sample + Number>(
    [signal, kernel]: &[Samples<'py>; 2],
    axes: &Sizes,
    mode: Mode,
    method: Method,
) -> PyResult<Object<'py>> {
    let (py, shape, kernel_shape) = (signal.array.py(), signal.array.shape(), kernel.array.shape());
    let (signal, kernel) = (values::<S>(&signal.array), values::<S>(&kernel.array));
    let words = [&[mode as usize, method as usize, shape.len()], shape, kernel_shape, axes];
    let recipe = Recipe::Job(words.into_iter().flatten().map(|&word| word as u64).collect());
    let make = |_: &Recipe| Convolution::<S>::along(kernel_shape, shape, axes, mode, method);
    with_plan(py, (recipe, kernel.len()), make, |plan| {
        let mut results = Results::<S>::new(py, plan.output_shape())?;
        let output = results.values();
        let (rows, elements) = (plan.output_shape()[0], signal.len().max(output.len()));
        let row = output.len() / rows;
        // A row's cost is in elements of a transform, each of which takes as long as about 128 products of a direct sum.
        let taps: usize = axes.iter().map(|&axis| shape[axis].min(kernel_shape[axis])).product();
        let (cost, least) = match method {
            Method::Direct => (row.saturating_mul(taps.div_ceil(128)), 1),
            _ => (row.div_ceil(4), if axes.contains(&0) { 8 * kernel_shape[0] } else { 1 }),
        };
        let cost = cost.min(BETWEEN_SIGNALS / least).max(1);
        if rows.saturating_mul(cost) <= BETWEEN_SIGNALS {
            detached(py, elements, || plan.apply_into(kernel, signal, output))
                .map_err(Raise::raised)?;
        } else {
            in_turns(py, (rows, cost), &mut |part| {
                plan.apply_part_into(
                    kernel,
                    signal,
                    part.clone(),
                    &mut output[part.start * row..part.end * row],
                )
            })?;
        }
        results.finish()
    })
}
