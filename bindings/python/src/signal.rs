//! `fourier-signal`. Each function takes the rows of a contiguous array to those of one that the package made.

use std::ops::Range;

use fourier::internal::try_collect;
use fourier::{Complex, Float};
use fourier_signal::window::Shape;
use fourier_signal::{
    Average, Czt, Detrend, Error, Hilbert, Mel, MelScale, Pad, Resampler, Scaling, Stft, Welch,
};
use numpy::prelude::*;
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::errors::{Raise, choice};
use crate::slices::{Array, apply, in_precision, parts, row_len};

#[pyfunction]
pub fn window<'py>(
    py: Python<'py>,
    name: &str,
    len: usize,
    parameter: f64,
    symmetric: bool,
) -> PyResult<Bound<'py, PyArray1<f64>>> {
    let shapes = [
        ("blackman", Shape::Blackman),
        ("blackmanharris", Shape::BlackmanHarris),
        ("boxcar", Shape::Tukey(0.0)),
        ("flattop", Shape::FlatTop),
        ("hamming", Shape::Hamming),
        ("hann", Shape::Hann),
        ("kaiser", Shape::Kaiser(parameter)),
        ("tukey", Shape::Tukey(parameter)),
    ];
    let shape = choice("a window that is not given as an array", name, &shapes)?;
    let weights = if symmetric { shape.symmetric(len) } else { shape.periodic(len) };
    Ok(PyArray1::from_vec(py, weights.map_err(Raise::raised)?))
}

#[pyfunction]
pub fn hilbert(x: &Array, out: &Array) -> PyResult<()> {
    let len = row_len(x);
    in_precision!(x, T => apply(x, out, |x, out| Hilbert::<T>::new(len)?.apply_into(x, out)))
}

#[pyfunction]
pub fn resample(x: &Array, out: &Array) -> PyResult<()> {
    let (from, to) = (row_len(x), row_len(out));
    in_precision!(x, T => apply(x, out, |x, out| Resampler::<T>::new(from, to)?.apply_into(x, out)))
}

#[pyfunction]
pub fn czt(x: &Array, out: &Array, w: Complex<f64>, a: Complex<f64>) -> PyResult<()> {
    let (from, to) = (row_len(x), row_len(out));
    apply(x, out, |x, out| Czt::<f64>::new(from, to, w, a)?.apply_into(x, out))
}

#[pyfunction]
pub fn zoom(
    x: &Array,
    out: &Array,
    start: f64,
    end: f64,
    rate: f64,
    endpoint: bool,
) -> PyResult<()> {
    let (from, to) = (row_len(x), row_len(out));
    apply(x, out, |x, out| {
        let czt = if endpoint {
            Czt::<f64>::zoom_inclusive(from, to, start..=end, rate)?
        } else {
            Czt::zoom(from, to, start..end, rate)?
        };
        czt.apply_into(x, out)
    })
}

/// How a signal is cut up.
#[derive(FromPyObject)]
pub struct Frames<'py> {
    window: PyReadonlyArray1<'py, f64>,
    hop: usize,
    fft_len: usize,
    #[pyo3(from_py_with = pad)]
    pad: Option<Pad>,
}

fn pad(mode: &Bound<PyAny>) -> PyResult<Option<Pad>> {
    let pad =
        |mode| choice("pad_mode", mode, &[("constant", Pad::Zeros), ("reflect", Pad::Reflect)]);
    mode.extract::<Option<&str>>()?.map(pad).transpose()
}

impl Frames<'_> {
    /// This copy is not made as the argument is read, where a `MemoryError` would become a `TypeError`.
    fn window<T: Float>(&self) -> PyResult<Vec<T>> {
        let weights = self.window.as_slice()?.iter();
        try_collect(weights.map(|&weight| T::from_f64(weight).unwrap_or_else(T::nan)))
            .map_err(|lack| fourier::Error::from(lack).raised())
    }

    /// What makes the transform, which needs no GIL.
    fn planner<T: Float>(&self) -> PyResult<impl FnOnce() -> Result<Stft<T>, Error> + use<T>> {
        let (window, &Self { hop, fft_len, pad, .. }) = (self.window()?, self);
        Ok(move || {
            let mut stft = Stft::new(&window, hop)?.allowing_gaps();
            if fft_len != window.len() {
                stft = stft.with_fft_len(fft_len)?;
            }
            Ok(pad.into_iter().fold(stft, Stft::centred))
        })
    }
}

/// The number of signals, each of which has the last `rank` axes.
fn signals(array: &Array, rank: usize) -> usize {
    array.shape().iter().rev().skip(rank).product()
}

#[pyfunction]
pub fn welch(
    x: &Array,
    out: &Array,
    frames: Frames,
    rate: f64,
    detrend: &str,
    scaling: &str,
    average: &str,
) -> PyResult<()> {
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
    let count = signals(x, 1);
    let Frames { hop, fft_len, .. } = frames;
    in_precision!(x, T => {
        let window = frames.window::<T>()?;
        apply(x, out, |x, out| {
            let welch = Welch::new(&window, hop, rate)?.with_fft_len(fft_len)?;
            let welch = welch.with_detrend(detrend).with_scaling(scaling).with_average(average);
            parts(count, x, out).try_for_each(|(x, out)| welch.estimate_into(x, out))
        })
    })
}

#[pyfunction]
pub fn stft(x: &Array, out: &Array, frames: Frames) -> PyResult<()> {
    let count = signals(x, 1);
    in_precision!(x, T => {
        let plan = frames.planner::<T>()?;
        apply(x, out, |x, out| {
            let stft = plan()?;
            parts(count, x, out).try_for_each(|(x, out)| stft.forward_into(x, out))
        })
    })
}

#[pyfunction]
pub fn istft(x: &Array, out: &Array, frames: Frames) -> PyResult<()> {
    let count = signals(x, 2);
    in_precision!(x, T => {
        let plan = frames.planner::<T>()?;
        apply(x, out, |x, out| {
            let stft = plan()?;
            parts(count, x, out).try_for_each(|(x, out)| stft.inverse_into(x, out))
        })
    })
}

/// A bank of mel filters.
#[derive(FromPyObject)]
pub struct Bands {
    rate: f64,
    fft_len: usize,
    lowest: f64,
    highest: f64,
    htk: bool,
    unit_peaks: bool,
    exponent: f64,
}

impl Bands {
    /// The filters, and whether any is empty.
    fn mel<T: Float>(&self, count: usize) -> Result<(Mel<T>, bool), Error> {
        let &Self { rate, fft_len, lowest: start, highest: end, htk, unit_peaks, exponent } = self;
        let scale = if htk { MelScale::Htk } else { MelScale::Slaney };
        let (mel, has_empty) = match Mel::between(rate, fft_len, count, Range { start, end }, scale)
        {
            Err(Error::EmptyBand { .. }) => {
                (Mel::allowing_empty_bands(rate, fft_len, count, start..end, scale)?, true)
            }
            mel => (mel?, false),
        };
        let mel = mel.with_exponent(exponent);
        Ok((if unit_peaks { mel.with_unit_peaks() } else { mel }, has_empty))
    }
}

/// From samples or, with no `frames`, from rows of bins. Returns whether any band is empty.
#[pyfunction]
pub fn mel(x: &Array, out: &Array, bands: Bands, frames: Option<Frames>) -> PyResult<bool> {
    let (count, len) = (signals(x, 1), row_len(out));
    in_precision!(x, T => {
        let plan = frames.as_ref().map(Frames::planner::<T>).transpose()?;
        apply(x, out, |x, out| {
            let (mel, has_empty) = bands.mel::<T>(len)?;
            match plan.map(|plan| plan()).transpose()? {
                Some(stft) => parts(count, x, out).try_for_each(|(x, out)| mel.power_into(&stft, x, out)),
                None => mel.apply_into(x, out),
            }
            .map(|()| has_empty)
        })
    })
}
