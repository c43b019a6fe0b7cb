//! Windows, short-time transforms and mel bands.

use fourier::Float;
use fourier::internal::try_collect;
use fourier_signal::window::Shape;
use fourier_signal::{Error, Mel, MelScale, Pad, Stft};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

use super::{Signals, Steps, planned, push_all, words};
use crate::cache::{Recipe, Words, with_plan};
use crate::errors::{Raise, choice};
use crate::package::Object;
use crate::samples::{SampleType, Samples, in_precision};
use crate::slices::{Array, Number, Results, detached, values};

/// Doubles, one after another.
pub struct Weights<'py>(Array<'py>);

impl<'py> FromPyObject<'_, 'py> for Weights<'py> {
    type Error = PyErr;

    /// The package converts them, since a `MemoryError` here would become a `TypeError`.
    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let doubles = SampleType { is_single: false, is_complex: false };
        Ok(Self(Samples::in_type(&*object.cast()?, doubles)?.array))
    }
}

impl Weights<'_> {
    pub fn values(&self) -> &[f64] {
        values(&self.0)
    }
}

pub fn rounded<T: Float>(weights: &[f64]) -> Result<Vec<T>, Error> {
    let rounded = weights.iter().map(|&weight| T::from_f64(weight).unwrap_or_else(T::nan));
    Ok(try_collect(rounded).map_err(fourier::Error::from)?)
}

/// The package's tuple of a name, a parameter, whether the window is symmetric, and its length.
#[derive(Clone, Copy)]
pub struct Named {
    /// Its place in the list of names.
    number: usize,
    parameter: f64,
    is_symmetric: bool,
    len: usize,
}

impl<'py> FromPyObject<'_, 'py> for Named {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        let (name, parameter, is_symmetric, len): (Object, _, _, _) = object.extract()?;
        let names = [
            "hann",
            "hamming",
            "blackman",
            "blackmanharris",
            "boxcar",
            "flattop",
            "kaiser",
            "tukey",
            "bartlett",
            "cosine",
        ];
        let number = choice(
            "window",
            name.extract()?,
            &std::array::from_fn::<_, 10, _>(|at| (names[at], at)),
        )?;
        Ok(Self { number, parameter, is_symmetric, len })
    }
}

impl Named {
    fn weights<T: Float>(self) -> Result<Vec<T>, Error> {
        use Shape::*;
        let x = self.parameter;
        let shape = [
            Hann,
            Hamming,
            Blackman,
            BlackmanHarris,
            Tukey(0.0),
            FlatTop,
            Kaiser(x),
            Tukey(x),
            Bartlett,
            Cosine,
        ][self.number];
        if self.is_symmetric { shape.symmetric(self.len) } else { shape.periodic(self.len) }
    }
}

#[pyfunction]
pub fn window(py: Python<'_>, named: Named) -> PyResult<Object<'_>> {
    copied(py, &[named.len], || named.weights::<f64>())
}

/// A vector as an array, whose memory is NumPy's and so does not count against the cache.
fn copied<'py, T: Number>(
    py: Python<'py>,
    shape: &[usize],
    make: impl FnOnce() -> Result<Vec<T>, Error> + Send,
) -> PyResult<Object<'py>> {
    let mut results = Results::<T>::new(py, shape)?;
    let out = results.values();
    detached(py, out.len(), || make().map(|all| out.copy_from_slice(&all)))
        .map_err(Raise::raised)?;
    results.finish()
}

pub enum Window<W> {
    Named(Named),
    Given(W),
}

impl<'py> FromPyObject<'_, 'py> for Window<Weights<'py>> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, 'py, PyAny>) -> PyResult<Self> {
        match object.is_instance_of::<PyTuple>() {
            true => object.extract().map(Self::Named),
            false => object.extract().map(Self::Given),
        }
    }
}

/// How a signal is cut up: the package's tuple of the window, the hop, the transform's length and any padding.
#[derive(FromPyObject)]
pub struct Frames<'py>(Window<Weights<'py>>, usize, usize, #[pyo3(from_py_with = pad)] Option<Pad>);

fn pad(mode: &Bound<PyAny>) -> PyResult<Option<Pad>> {
    let pad =
        |mode| choice("pad_mode", mode, &[("constant", Pad::Zeros), ("reflect", Pad::Reflect)]);
    mode.extract::<Option<&str>>()?.map(pad).transpose()
}

impl Frames<'_> {
    pub fn cut(&self) -> Cut<'_> {
        let &Self(ref window, hop, fft_len, pad) = self;
        let window = match window {
            Window::Named(named) => Window::Named(*named),
            Window::Given(weights) => Window::Given(weights.values()),
        };
        Cut { window, hop, fft_len, pad }
    }
}

/// The same, in a form that needs no GIL.
pub struct Cut<'a> {
    window: Window<&'a [f64]>,
    pub hop: usize,
    pub fft_len: usize,
    pad: Option<Pad>,
}

impl Cut<'_> {
    /// Those of a recipe that also has these numbers.
    pub fn words(&self, whole: &[usize], reals: &[f64]) -> PyResult<Words> {
        let mut all = words(whole, reals);
        all.extend(words(
            &[self.hop, self.fft_len, self.pad.map_or(0, |pad| 1 + pad as usize)],
            &[],
        ));
        match self.window {
            // No array has so many weights.
            Window::Named(Named { number, parameter, is_symmetric, len }) => {
                all.extend(words(&[usize::MAX, number, is_symmetric.into(), len], &[parameter]));
            }
            Window::Given(weights) => push_all(&mut all, weights)?,
        }
        Ok(all)
    }

    pub fn window<T: Float>(&self) -> Result<Vec<T>, Error> {
        match self.window {
            Window::Named(named) => named.weights(),
            Window::Given(weights) => rounded(weights),
        }
    }

    fn stft<T: Float>(&self) -> Result<Stft<T>, Error> {
        let window = self.window()?;
        let mut stft = Stft::new(&window, self.hop)?.allowing_gaps();
        if self.fft_len != window.len() {
            stft = stft.with_fft_len(self.fft_len)?;
        }
        Ok(self.pad.into_iter().fold(stft, Stft::centred))
    }

    /// Gives `job` parts of each signal, which make so many elements for each frame.
    pub fn by_frames<'py, X: Number, Y: Number>(
        &self,
        x: &Samples<'py>,
        (each, frame_count): (usize, impl Fn(usize) -> usize + Sync),
        job: impl Fn(&[X], &mut [Y]) -> Result<(), Error> + Sync,
    ) -> PyResult<Object<'py>> {
        let (reach, result) =
            (self.fft_len.div_ceil(self.hop) + 1, [frame_count(x.row_len()), each]);
        let steps = Steps { input: self.hop, output: each, reach, work: self.fft_len };
        Signals::rows(x, &result).in_steps(steps, |len| frame_count(len) * each, job)
    }

    fn with_stft<T: Float, R>(
        &self,
        x: &Samples,
        work: impl FnOnce(&Stft<T>) -> PyResult<R>,
    ) -> PyResult<R> {
        planned(x, self.words(&[], &[])?, || self.stft(), work)
    }
}

/// A product with 0 is NaN unless the number is finite, and sums of those take a whole vector at a time.
fn are_finite<T: Float>(all: &[T]) -> bool {
    let ((runs, rest), mut sums) = (all.as_chunks::<32>(), [T::zero(); 32]);
    for run in runs {
        sums.iter_mut().zip(run).for_each(|(sum, &x)| *sum += x * T::zero());
    }
    sums.iter().chain(rest).all(|x| x.is_finite())
}

/// As librosa does, it refuses a NaN or an infinity.
fn audio<'py>(x: &Array<'py>) -> PyResult<Samples<'py>> {
    let x = Samples::of(x)?;
    let is_finite = in_precision!(x.sample, T => {
        let all = values::<T>(&x.array);
        detached(x.array.py(), all.len() / 8, || are_finite(all))
    });
    is_finite
        .then_some(x)
        .ok_or_else(|| PyValueError::new_err("the audio is not finite everywhere"))
}

#[pyfunction]
pub fn stft<'py>(x: &Array<'py>, frames: Frames) -> PyResult<Object<'py>> {
    let (x, cut) = (&audio(x)?, frames.cut());
    in_precision!(x.sample, T => cut.with_stft::<T, _>(x, |stft| {
        cut.by_frames(x, (stft.bins(), |len| stft.frame_count(len)), |x, out| stft.forward_into(x, out))
    }))
}

/// Each signal has a row of bins for each frame, and gives so many samples.
#[pyfunction]
pub fn istft<'py>(x: &Array<'py>, frames: Frames, len: usize) -> PyResult<Object<'py>> {
    let x = &Samples::in_type(x, SampleType { is_complex: true, ..SampleType::of(x)?.0 })?;
    in_precision!(x.sample, T => frames.cut().with_stft::<T, _>(x, |stft| {
        Signals { rank: 2, ..Signals::rows(x, &[len]) }.each(|_, x, out| stft.inverse_into(x, out))
    }))
}

/// A bank of mel filters: the package's tuple of the same name.
#[derive(Clone, Copy, FromPyObject)]
pub struct Bands(f64, usize, usize, f64, f64, bool, bool, f64);

impl Bands {
    /// Lends `work` the filters, and also returns whether any is empty.
    fn with_mel<'py, T: Float>(
        self,
        py: Python<'py>,
        work: impl FnOnce(&Mel<T>) -> PyResult<Object<'py>>,
    ) -> PyResult<(Object<'py>, bool)> {
        let Self(rate, fft_len, count, lowest, highest, htk, unit_peaks, exponent) = self;
        let words = words(
            &[fft_len, count, htk.into(), unit_peaks.into()],
            &[rate, lowest, highest, exponent],
        );
        let make = |_: &Recipe| {
            let scale = if htk { MelScale::Htk } else { MelScale::Slaney };
            let (mel, has_empty) = match Mel::between(rate, fft_len, count, lowest..highest, scale)
            {
                Err(Error::EmptyBand { .. }) => {
                    (Mel::allowing_empty_bands(rate, fft_len, count, lowest..highest, scale)?, true)
                }
                mel => (mel?, false),
            };
            let mel = mel.with_exponent(exponent);
            Ok::<_, Error>((if unit_peaks { mel.with_unit_peaks() } else { mel }, has_empty))
        };
        with_plan(py, (Recipe::Job(words), fft_len), make, |(mel, has_empty)| {
            Ok((work(mel)?, *has_empty))
        })
    }
}

/// The bands as a matrix, and whether any is empty.
#[pyfunction]
pub fn mel_weights(py: Python<'_>, bands: Bands) -> PyResult<(Object<'_>, bool)> {
    bands.with_mel::<f64>(py, |mel| copied(py, &[mel.bands(), bands.1 / 2 + 1], || mel.weights()))
}

/// The bands of samples or, with no `frames`, of rows of bins, and whether any is empty.
#[pyfunction]
pub fn mel<'py>(
    x: &Array<'py>,
    bands: Bands,
    frames: Option<Frames>,
) -> PyResult<(Object<'py>, bool)> {
    let x = &if frames.is_some() { audio(x) } else { Samples::of(x) }?;
    in_precision!(x.sample, T => bands.with_mel::<T>(x.array.py(), |mel| match frames.as_ref().map(Frames::cut) {
        None => Signals::rows(x, &[mel.bands()]).together(&|_, x, out| mel.apply_into(x, out)),
        Some(cut) => cut.with_stft(x, |stft| {
            cut.by_frames(x, (mel.bands(), |len| stft.frame_count(len)), |x, out| mel.power_into(stft, x, out))
        }),
    }))
}
