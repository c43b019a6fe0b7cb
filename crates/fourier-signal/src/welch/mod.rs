//! Welch's estimate of a power spectrum: the average over overlapping frames.

mod average;
mod cross;
mod detrend;
mod reader;
mod spectrogram;

use std::ops::Range;

use average::Product;
pub use detrend::Detrend;
use fourier::RealFft;
use fourier_simd::Isa;

use crate::frames::{FrameFft, Framing, Sample, Signal, check_frames};
use crate::range::{Shift, rescale, split};
use crate::spare::Spare;
use crate::window::Shape;
use crate::{Channels, Complex, Error, Float, collected, nearest, or_panic, widened, zeros};

/// The unit of a spectrum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Scaling {
    /// Power in each hertz, which suits noise.
    #[default]
    Density,
    /// Power, so that a tone's peak is its mean square.
    Spectrum,
}

/// How the frames are combined.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Average {
    /// Their mean.
    #[default]
    Mean,
    /// Their median, corrected for its bias. It ignores bursts, but keeps every frame's power in memory.
    Median,
}

/// The one-sided power spectral density of real samples, as `scipy.signal.welch` with `nperseg = frame`.
///
/// Bin k is at k·`sample_rate`/`frame` hertz.
///
/// ```
/// let tone = Vec::from_iter((0..8000).map(|j| (std::f64::consts::TAU * j as f64 / 8.0).sin()));
/// let density = fourier_signal::welch(&tone, 8000.0, 256)?;
/// assert!(density.iter().all(|&power| power <= density[32]));
/// # Ok::<(), fourier_signal::Error>(())
/// ```
///
/// # Errors
/// As for [`Welch::new`] and [`Welch::estimate_into`].
pub fn welch<T: Float>(samples: &[T], sample_rate: f64, frame: usize) -> Result<Vec<T>, Error> {
    if samples.len() < frame {
        return Err(Error::TooFewSamples { len: samples.len(), needed: frame });
    }
    let welch = Welch::new(&Shape::Hann.periodic(frame)?, frame.div_ceil(2).max(1), sample_rate)?;
    let mut spectrum = zeros(welch.bins())?;
    welch.estimate_into(samples, &mut spectrum).map(|()| spectrum)
}

/// [`welch`] with a kept plan, and with SciPy's other choices.
#[derive(Clone, Debug)]
pub struct Welch<T: Float> {
    /// Its window has a peak near 1, since the scale cancels.
    fft: FrameFft<T>,
    framing: Framing,
    sample_rate: f64,
    gain: Gain,
    detrend: Detrend,
    average: Average,
    channels: Channels,
    spare: Spare<T>,
}

/// What divides the power: `fraction`·2^`exponent`.
#[derive(Clone, Copy, Debug)]
struct Gain {
    fraction: f64,
    exponent: i32,
}

impl Gain {
    fn new<T: Float>(window: &[T], sample_rate: f64, scaling: Scaling) -> Self {
        let weights = window.iter().copied().map(widened);
        let [(a, a_exponent), (b, b_exponent)] = match scaling {
            Scaling::Density => [sample_rate, weights.map(|weight| weight * weight).sum()],
            Scaling::Spectrum => [weights.sum(); 2],
        }
        .map(split);
        let (fraction, exponent) = split(a * b);
        Self { fraction, exponent: exponent + a_exponent + b_exponent }
    }

    fn check(self) -> Result<(), Error> {
        Error::unless(self.fraction > 0.0, "the gain of the window", self.fraction, "above 0")
    }
}

impl<T: Float> Welch<T> {
    /// For frames as long as the window, which start `hop` samples apart.
    ///
    /// # Errors
    /// If the hop is 0, the window is empty or not finite, the rate is not above 0, or the transform cannot
    /// be made.
    pub fn new(window: &[T], hop: usize, sample_rate: f64) -> Result<Self, Error> {
        check_frames(window, hop, window.len()).and(Error::unless_rate(sample_rate))?;
        let (len, mut window) = (window.len(), collected(window.iter().copied())?);
        rescale::<T>(Isa::best(), &mut window, 0);
        Ok(Self {
            gain: Gain::new(&window, sample_rate, Scaling::default()),
            fft: FrameFft::new(RealFft::new(len)?, window.into(), len)?,
            framing: Framing { len, hop },
            sample_rate,
            detrend: Detrend::default(),
            average: Average::default(),
            channels: Channels::ONE,
            spare: Spare::default(),
        })
    }

    /// The same with a longer transform. Zeros pad each frame.
    ///
    /// # Errors
    /// If the window is longer than `fft_len`, or the transform cannot be made.
    pub fn with_fft_len(self, fft_len: usize) -> Result<Self, Error> {
        check_frames(&self.fft.window, self.framing.hop, fft_len)?;
        let fft = FrameFft::new(RealFft::new(fft_len)?, self.fft.window, self.framing.len)?;
        Ok(Self { fft, ..self })
    }

    /// The same with another trend taken from each frame.
    #[must_use]
    pub fn with_detrend(self, detrend: Detrend) -> Self {
        Self { detrend, ..self }
    }

    /// The same in another unit.
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self { gain: Gain::new(&self.fft.window, self.sample_rate, scaling), ..self }
    }

    /// The same with another average.
    #[must_use]
    pub fn with_average(self, average: Average) -> Self {
        Self { average, ..self }
    }

    /// The same for signals of several channels, which never affect one another. An output has all that is for one
    /// channel, and then all for the next. Each channel of one signal is compared with the same channel of another.
    ///
    /// ```
    /// use fourier_signal::{Channels, Welch};
    ///
    /// let welch = Welch::new(&[1.0; 2], 2, 1.0)?.with_channels(Channels::interleaved(2));
    /// let mut spectra = [0.0; 2 * 2];
    /// welch.estimate_into(&[1.0, 3.0, -1.0, -3.0], &mut spectra)?;
    /// assert_eq!(spectra, [0.0, 2.0, 0.0, 18.0]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    #[must_use]
    pub fn with_channels(self, channels: Channels) -> Self {
        Self { channels, ..self }
    }

    /// The length of the transform, which is also the bins in a spectrum of complex samples.
    pub fn fft_len(&self) -> usize {
        self.fft.len
    }

    /// The frames that so many samples of one channel make.
    pub fn frame_count(&self, samples: usize) -> usize {
        self.framing.count(samples)
    }

    /// The bins in a spectrum of real samples.
    pub fn bins(&self) -> usize {
        self.fft.len / 2 + 1
    }

    /// The frequency of each, in hertz.
    ///
    /// # Panics
    /// If memory runs out. [`try_frequencies`](Self::try_frequencies) returns an error instead.
    #[track_caller]
    pub fn frequencies(&self) -> Vec<f64> {
        or_panic(self.try_frequencies())
    }

    /// The same, for bins that may be too many for memory.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn try_frequencies(&self) -> Result<Vec<f64>, Error> {
        collected((0..self.bins()).map(|bin| self.hertz(bin as f64)))
    }

    /// The frequency in hertz of each bin of complex samples: those from 0 upwards, and then the negative ones.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn complex_frequencies(&self) -> Result<Vec<f64>, Error> {
        let len = self.fft.len;
        let signed = |bin: usize| bin as f64 - if 2 * bin < len { 0.0 } else { len as f64 };
        collected((0..len).map(|bin| self.hertz(signed(bin))))
    }

    fn hertz(&self, bin: f64) -> f64 {
        let (rate, exponent) = split(self.sample_rate);
        Shift::by(exponent).of(bin * rate / self.fft.len as f64)
    }

    /// Estimates the one-sided spectrum of the samples.
    ///
    /// # Errors
    /// If they are not whole channels or do not fill a frame, `spectrum` does not have the [`bins`](Self::bins) for
    /// each channel, the window sums to 0 where the scaling divides by that, or memory runs out.
    pub fn estimate_into(&self, samples: &[T], spectrum: &mut [T]) -> Result<(), Error> {
        self.estimate(samples, spectrum)
    }

    /// Estimates both sides of the spectrum of complex samples, as SciPy's `return_onesided=False`. The first such
    /// call plans the transform.
    ///
    /// ```
    /// use fourier_signal::{Complex, Welch};
    ///
    /// let (welch, mut spectrum) = (Welch::<f64>::new(&[1.0; 4], 2, 1.0)?, [0.0; 4]);
    /// welch.estimate_complex_into(&[0, 1, 2, 3].map(|j| Complex::I.powi(j)), &mut spectrum)?;
    /// assert_eq!(spectrum, [0.0, 4.0, 0.0, 0.0]);
    /// assert_eq!(welch.complex_frequencies()?, [0.0, 0.25, -0.5, -0.25]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`estimate_into`](Self::estimate_into), with [`fft_len`](Self::fft_len) bins.
    pub fn estimate_complex_into(
        &self,
        samples: &[Complex<T>],
        spectrum: &mut [T],
    ) -> Result<(), Error> {
        self.estimate(samples, spectrum)
    }

    fn estimate<S: Sample<T>>(&self, samples: &[S], spectrum: &mut [T]) -> Result<(), Error> {
        let (signal, bins) = (Signal::new(samples, self.channels)?, S::bins(self.fft.len));
        self.check("spectrum", signal.len, spectrum, bins).and(self.gain.check())?;
        self.averages([signal], [Product::Power(0)], self.average, |channel, [power]| {
            let scaled = self.scaler::<S>(power.unit);
            let pairs = spectrum[channel * bins..].iter_mut().zip(&*power.values);
            pairs.enumerate().for_each(|(bin, (to, &average))| *to = scaled(bin, average));
        })
    }

    /// Refuses channels of `len` samples if they make no frame, and an output unless it has so many elements for each.
    fn check<X>(
        &self,
        name: &'static str,
        len: usize,
        output: &[X],
        each: usize,
    ) -> Result<(), Error> {
        if len < self.framing.len {
            return Err(Error::TooFewSamples { len, needed: self.framing.len });
        }
        Error::unless_len(name, output, each.saturating_mul(self.channels.count()))
    }

    /// The bins that also stand for their negative frequency.
    fn doubled<S: Sample<T>>(&self) -> Range<usize> {
        if S::PARTS == 1 { 1..self.fft.len.div_ceil(2) } else { 0..0 }
    }

    /// What makes a result of a bin's number and a product of bins in units of 2^`unit`.
    fn scaler<S: Sample<T>>(&self, unit: i32) -> impl Fn(usize, f64) -> T + use<T, S> {
        let (gain, doubled) = (self.gain, self.doubled::<S>());
        let shift = Shift::by(unit - gain.exponent);
        move |bin, product| {
            let sides = if doubled.contains(&bin) { 2.0 } else { 1.0 };
            nearest(shift.of(product / gain.fraction) * sides)
        }
    }
}
