//! Welch's estimate of a power spectrum: the average over overlapping frames.
//!
//! The frames are first taken as they are. If their average shows that a square overflowed or underflowed,
//! they are taken again, each at a scale of its own.

mod detrend;

pub use detrend::Detrend;
use fourier::RealFft;
use fourier_simd::Isa;

use crate::range::{Shift, frame_exponent, least_power, peak, rescale, split};
use crate::stft::{block_frames, check_frames, squared};
use crate::window::Shape;
use crate::{Complex, Error, Float, collected, nearest, or_panic, widened, zeros};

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
    /// With a peak near 1, since its scale cancels.
    window: Vec<T>,
    fft: RealFft<T>,
    fft_len: usize,
    hop: usize,
    sample_rate: f64,
    detrend: Detrend,
    scaling: Scaling,
    average: Average,
    isa: Isa,
}

impl<T: Float> Welch<T> {
    /// For frames as long as the window, which start `hop` samples apart.
    ///
    /// # Errors
    /// If the hop is 0, the window is empty or not finite, the rate is not above 0, or the transform cannot
    /// be made.
    pub fn new(window: &[T], hop: usize, sample_rate: f64) -> Result<Self, Error> {
        check_frames(window, hop, window.len()).and(Error::unless_rate(sample_rate))?;
        let (isa, mut window) = (Isa::best(), collected(window.iter().copied())?);
        rescale::<T>(isa, &mut window, 0);
        let fft = RealFft::new(window.len())?.with_window(&window)?;
        let (detrend, scaling, average) = Default::default();
        Ok(Self {
            fft_len: window.len(),
            window,
            fft,
            hop,
            sample_rate,
            detrend,
            scaling,
            average,
            isa,
        })
    }

    /// The same with a longer transform. Zeros pad each frame.
    ///
    /// # Errors
    /// If the window is longer than `fft_len`, or the transform cannot be made.
    pub fn with_fft_len(self, fft_len: usize) -> Result<Self, Error> {
        check_frames(&self.window, self.hop, fft_len)?;
        Ok(Self { fft: RealFft::new(fft_len)?.with_window(&self.window)?, fft_len, ..self })
    }

    /// The same with another trend taken from each frame.
    #[must_use]
    pub fn with_detrend(self, detrend: Detrend) -> Self {
        Self { detrend, ..self }
    }

    /// The same in another unit.
    #[must_use]
    pub fn with_scaling(self, scaling: Scaling) -> Self {
        Self { scaling, ..self }
    }

    /// The same with another average.
    #[must_use]
    pub fn with_average(self, average: Average) -> Self {
        Self { average, ..self }
    }

    /// The bins in a spectrum.
    pub fn bins(&self) -> usize {
        self.fft.spectrum_len()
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
        let (rate, exponent) = split(self.sample_rate);
        let hertz = |bin: usize| Shift::by(exponent).of(bin as f64 * rate / self.fft_len as f64);
        collected((0..self.bins()).map(hertz))
    }

    /// Estimates the one-sided spectrum of the samples.
    ///
    /// # Errors
    /// If they do not fill a frame, `spectrum` does not have the [`bins`](Self::bins), the window sums to 0
    /// where the scaling divides by that, or memory runs out.
    pub fn estimate_into(&self, samples: &[T], spectrum: &mut [T]) -> Result<(), Error> {
        let (len, bins, (gain, gain_exponent)) = (self.window.len(), self.bins(), self.gain());
        let room = samples
            .len()
            .checked_sub(len)
            .ok_or(Error::TooFewSamples { len: samples.len(), needed: len })?;
        Error::unless_len("spectrum", spectrum, bins)?;
        Error::unless(gain > 0.0, "the gain of the window", gain, "above 0")?;
        let count = room / self.hop + 1;
        let average = |rescales| match self.average {
            Average::Mean => self.means(samples, count, rescales),
            // In this unit, twice the median fits the type if the result does.
            Average::Median => self.medians(samples, count, rescales.then_some(gain_exponent + 2)),
        };
        let (mut averages, mut unit) = average(false)?;
        if !(least_power::<T>()..=f64::MAX).contains(&peak::<f64>(self.isa, &averages))
            && peak::<T>(self.isa, samples) != 0.0
        {
            (averages, unit) = average(true)?;
        }
        let shift = Shift::by(unit - gain_exponent);
        for (bin, (power, average)) in spectrum.iter_mut().zip(averages).enumerate() {
            // Every other bin also stands for its negative frequency.
            let sides = if bin == 0 || 2 * bin == self.fft_len { 1.0 } else { 2.0 };
            *power = nearest(shift.of(average / gain) * sides);
        }
        Ok(())
    }

    /// What divides the power, as a fraction and an exponent.
    fn gain(&self) -> (f64, i32) {
        let weights = self.window.iter().copied().map(widened);
        let [(a, a_exponent), (b, b_exponent)] = match self.scaling {
            Scaling::Density => [self.sample_rate, weights.map(|weight| weight * weight).sum()],
            Scaling::Spectrum => [weights.sum(); 2],
        }
        .map(split);
        let (gain, exponent) = split(a * b);
        (gain, exponent + a_exponent + b_exponent)
    }

    /// Each bin's mean power in units of 2ᵉ, and e.
    fn means(&self, samples: &[T], count: usize, rescales: bool) -> Result<(Vec<f64>, i32), Error> {
        let (mut totals, mut highest) = (zeros::<f64>(self.bins())?, None);
        self.each_block(samples, count, rescales, |_, power, unit| {
            // The totals are in the unit of the loudest frame so far.
            let highest = highest.get_or_insert(unit);
            if unit > *highest {
                Shift::by(*highest - unit).apply::<f64>(&mut totals);
                *highest = unit;
            } else if unit < *highest {
                Shift::by(unit - *highest).apply::<T>(power);
            }
            self.isa.vectorize(
                #[inline(always)]
                || {
                    for frame in power.chunks(totals.len()) {
                        totals
                            .iter_mut()
                            .zip(frame)
                            .for_each(|(total, &power)| *total += widened(power));
                    }
                },
            );
        })?;
        totals.iter_mut().for_each(|total| *total /= count as f64);
        Ok((totals, highest.unwrap_or(0)))
    }

    /// Likewise each bin's median. Given an e, it rescales the frames. One that then overflows or underflows
    /// is still on the right side of the median.
    fn medians(
        &self,
        samples: &[T],
        count: usize,
        common_unit: Option<i32>,
    ) -> Result<(Vec<f64>, i32), Error> {
        let mut by_bin = zeros::<T>(count.saturating_mul(self.bins()))?;
        self.each_block(samples, count, common_unit.is_some(), |first, power, unit| {
            if let Some(common_unit) = common_unit {
                Shift::by(unit - common_unit).apply::<T>(power);
            }
            for (bin, powers) in by_bin.chunks_mut(count).enumerate() {
                powers[first..]
                    .iter_mut()
                    .zip(power[bin..].iter().step_by(self.bins()))
                    .for_each(|(to, &from)| *to = from);
            }
        })?;
        // The median of so many exponential variables, over their mean.
        let bias = 1.0
            + (1..=(count - 1) / 2)
                .map(|k| 1.0 / (2 * k + 1) as f64 - 1.0 / (2 * k) as f64)
                .sum::<f64>();
        let median = |powers: &mut [T]| {
            if powers.iter().any(|power| power.is_nan()) {
                return f64::NAN;
            }
            let (lower, &mut upper, _) = powers
                .select_nth_unstable_by(count / 2, |&a, &b| widened(a).total_cmp(&widened(b)));
            let lower = lower.iter().copied().reduce(T::max).filter(|_| count.is_multiple_of(2));
            f64::midpoint(widened(lower.unwrap_or(upper)), widened(upper)) / bias
        };
        Ok((collected(by_bin.chunks_mut(count).map(median))?, common_unit.unwrap_or(0)))
    }

    /// Visits the power of a few frames at a time, in units of 2ᵉ, with the number of the first and with e.
    /// That is 0 unless it rescales the frames, which it does one by one.
    fn each_block(
        &self,
        samples: &[T],
        count: usize,
        rescales: bool,
        mut visit: impl FnMut(usize, &mut [T], i32),
    ) -> Result<(), Error> {
        let at_once = if rescales { 1 } else { block_frames::<T>(self.bins()).min(count) };
        let len = self.window.len();
        let (mut frames, mut power) = (zeros(at_once * len)?, zeros(at_once * self.bins())?);
        let mut bins = zeros::<Complex<T>>(power.len())?;
        let mut scaled = zeros(if rescales { len } else { 0 })?;
        for first in (0..count).step_by(at_once) {
            let taken = at_once.min(count - first);
            let (frames, bins) = (&mut frames[..taken * len], &mut bins[..taken * self.bins()]);
            let (mut source, mut unit) = (&samples[first * self.hop..], 0);
            if rescales {
                scaled.copy_from_slice(&source[..len]);
                unit = rescale::<T>(self.isa, &mut scaled, frame_exponent::<T>());
                source = &scaled;
            }
            self.isa.vectorize(
                #[inline(always)]
                || {
                    for (index, frame) in frames.chunks_mut(len).enumerate() {
                        self.detrend.apply(&source[index * self.hop..][..len], frame);
                    }
                },
            );
            self.fft.forward_into(frames, bins)?;
            if rescales {
                unit += rescale::<T>(self.isa, bins, 0);
            }
            squared(self.isa, bins, &mut power);
            visit(first, &mut power[..bins.len()], 2 * unit);
        }
        Ok(())
    }
}
