//! Spectra by Welch's method.

use fourier_signal::{Average, Detrend, Scaling, Welch};
use numpy::prelude::*;
use pyo3::prelude::*;

use super::frames::Frames;
use super::{Signals, planned};
use crate::errors::choice;
use crate::package::Object;
use crate::samples::{Samples, in_precision};
use crate::slices::{Array, values};

#[derive(Clone, Copy, PartialEq)]
enum Product {
    Power,
    /// Each frame's power, and not their average.
    Frames,
    Cross,
    Coherence,
}

/// `y` has as many rows as `x`, and only a product of two signals reads it. Complex samples give both sides.
#[pyfunction]
#[allow(clippy::too_many_arguments, reason = "they are SciPy's")]
pub fn welch<'py>(
    product: &str,
    x: Array<'py>,
    y: Array<'py>,
    frames: Frames,
    rate: f64,
    detrend: &str,
    scaling: &str,
    average: &str,
) -> PyResult<Object<'py>> {
    use Product::*;
    let product = choice(
        "product",
        product,
        &[("power", Power), ("frames", Frames), ("cross", Cross), ("coherence", Coherence)],
    )?;
    let trends =
        [("none", Detrend::None), ("constant", Detrend::Constant), ("linear", Detrend::Linear)];
    let detrend = choice("detrend", detrend, &trends)?;
    let scaling = choice(
        "scaling",
        scaling,
        &[("density", Scaling::Density), ("spectrum", Scaling::Spectrum)],
    )?;
    let average =
        choice("average", average, &[("mean", Average::Mean), ("median", Average::Median)])?;
    let [x, y] = &match x.is(&y) {
        true => Samples::of(&x).map(|x| [Samples { array: x.array.clone(), ..x }, x]),
        false => Samples::of_both([&x, &y]),
    }?;
    assert_eq!(x.array.len() * y.row_len(), y.array.len() * x.row_len());

    let (cut, len) = (frames.cut(), y.row_len());
    let words = cut.words(&[detrend as usize, scaling as usize, average as usize], &[rate])?;
    in_precision!(x.sample, T => {
        let make = || {
            let welch = Welch::<T>::new(&cut.window()?, cut.hop, rate)?.with_fft_len(cut.fft_len)?;
            Ok(welch.with_detrend(detrend).with_scaling(scaling).with_average(average))
        };
        planned(x, words, make, |plan| {
            let count = plan.frame_count(x.row_len().max(len));
            let bins = [if x.sample.is_complex { cut.fft_len } else { plan.bins() }];
            let rows = Signals { work: count.saturating_mul(cut.fft_len), ..Signals::rows(x, &bins) };
            let each = (bins[0], |len| plan.frame_count(len));
            macro_rules! of_two {
                ($call:ident) => {{
                    let others = values(&y.array);
                    rows.each(|row, x, out| plan.$call(x, &others[row * len..][..len], out))
                }};
            }
            match (product, x.sample.is_complex) {
                (Power, false) => rows.each(|_, x, out| plan.estimate_into(x, out)),
                (Power, true) => rows.each(|_, x, out| plan.estimate_complex_into(x, out)),
                (Frames, false) => cut.by_frames(x, each, |x, out| plan.frames_into(x, out)),
                (Frames, true) => cut.by_frames(x, each, |x, out| plan.frames_complex_into(x, out)),
                (Cross, false) => of_two!(cross_into),
                (Cross, true) => of_two!(cross_complex_into),
                (Coherence, false) => of_two!(coherence_into),
                (Coherence, true) => of_two!(coherence_complex_into),
            }
        })
    })
}
