//! What is done to whole rows: resampling, the analytic signal and the chirp z-transform.

use fourier::Complex;
use fourier_signal::{Czt, Hilbert, Polyphase, Resampler};
use pyo3::prelude::*;

use super::frames::{Weights, rounded};
use super::{Signals, Steps, planned, push_all, words};
use crate::package::Object;
use crate::samples::{SampleType, Samples, in_precision};
use crate::slices::Array;

#[pyfunction]
pub fn hilbert<'py>(x: &Array<'py>) -> PyResult<Object<'py>> {
    let x = &Samples::of(x)?;
    let len = x.row_len();
    in_precision!(x.sample, T => planned(x, words(&[len], &[]), || Hilbert::<T>::new(len), |plan| {
        Signals::rows(x, &[len]).together(&|_, x, out| plan.apply_into(x, out))
    }))
}

/// Any `window` weighs the bins.
#[pyfunction]
pub fn resample<'py>(x: &Array<'py>, to: usize, window: Option<Weights>) -> PyResult<Object<'py>> {
    let (x, window) = (&Samples::of(x)?, window.as_ref().map(Weights::values));
    let (from, result) = (x.row_len(), [to]);
    let (mut words, rows) = (words(&[from, to], &[]), Signals::rows(x, &result));
    window.map_or(Ok(()), |window| push_all(&mut words, window))?;
    in_precision!(x.sample, T => {
        let make = || match (Resampler::<T>::new(from, to)?, window) {
            (plain, None) => Ok(plain),
            (plain, Some(window)) => plain.with_window(&rounded(window)?),
        };
        planned(x, words, make, |plan| match x.sample.is_complex {
            true => rows.together(&|_, x, out| plan.apply_complex_into(x, out)),
            false => rows.together(&|_, x, out| plan.apply_into(x, out)),
        })
    })
}

/// With no `taps`, the filter is SciPy's default. The ratio is in its lowest terms.
#[pyfunction]
pub fn resample_poly<'py>(
    x: &Array<'py>,
    up: usize,
    down: usize,
    taps: Option<Weights>,
) -> PyResult<Object<'py>> {
    let (x, taps, mut words) =
        (&Samples::of(x)?, taps.as_ref().map(Weights::values), words(&[up, down], &[]));
    taps.map_or(Ok(()), |taps| push_all(&mut words, taps))?;
    in_precision!(x.sample, T => {
        let make = || match taps {
            None => Polyphase::<T>::new(up, down),
            Some(taps) => Polyphase::with_taps(up, down, &rounded(taps)?),
        };
        planned(x, words, make, |plan| {
            let (result, len) = ([plan.output_len(x.row_len())], |len| plan.output_len(len));
            let taps = taps.map_or(20 * up.max(down), <[f64]>::len);
            let steps = Steps { input: down, output: up, reach: taps / (up * down) + 2, work: up.max(down).max(taps / 32) };
            match (Signals::rows(x, &result), x.sample.is_complex) {
                (rows, true) => rows.in_steps(steps, len, |x, out| plan.apply_complex_into(x, out)),
                (rows, false) => rows.in_steps(steps, len, |x, out| plan.apply_into(x, out)),
            }
        })
    })
}

#[pyfunction]
pub fn czt<'py>(
    x: &Array<'py>,
    to: usize,
    w: Complex<f64>,
    a: Complex<f64>,
) -> PyResult<Object<'py>> {
    chirp(x, [to, 0], &[w.re, w.im, a.re, a.im], &|from| Czt::new(from, to, w, a))
}

#[pyfunction]
pub fn zoom<'py>(
    x: &Array<'py>,
    to: usize,
    start: f64,
    end: f64,
    rate: f64,
    endpoint: bool,
) -> PyResult<Object<'py>> {
    chirp(x, [to, 1 + usize::from(endpoint)], &[start, end, rate], &|from| match endpoint {
        true => Czt::zoom_inclusive(from, to, start..=end, rate),
        false => Czt::zoom(from, to, start..end, rate),
    })
}

/// `way` tells the constructors apart. As in SciPy, the work is in double precision.
fn chirp<'py>(
    x: &Array<'py>,
    [to, way]: [usize; 2],
    numbers: &[f64],
    make: &(dyn Fn(usize) -> Result<Czt<f64>, fourier_signal::Error> + Sync),
) -> PyResult<Object<'py>> {
    let x = &Samples::in_type(x, SampleType { is_single: false, is_complex: true })?;
    let from = x.row_len();
    planned(
        x,
        words(&[from, to, way], numbers),
        || make(from),
        |plan| Signals::rows(x, &[to]).together(&|_, x, out| plan.apply_into(x, out)),
    )
}
