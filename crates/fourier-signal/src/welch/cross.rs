//! What two signals have in common at each frequency.

use super::average::Product;
use super::{Average, Welch};
use crate::frames::{Sample, Signal};
use crate::range::Shift;
use crate::{Complex, Error, Float, nearest};

impl<T: Float> Welch<T> {
    /// Estimates the one-sided cross spectrum, as `scipy.signal.csd`: the average of the conjugate of `x`'s bins
    /// times `y`'s. Zeros pad the shorter signal. A median is taken of the real and the imaginary parts separately.
    ///
    /// ```
    /// use fourier_signal::{Complex, Detrend, Welch};
    ///
    /// let welch = Welch::new(&[1.0; 4], 2, 1.0)?.with_detrend(Detrend::None);
    /// let mut csd = [Complex::default(); 3];
    /// welch.cross_into(&[1.0, 2.0, 3.0, 4.0], &[1.0, 0.0], &mut csd)?;
    /// assert_eq!(csd, [2.5.into(), Complex::new(-1.0, -1.0), (-0.5).into()]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`estimate_into`](Self::estimate_into), but only the longer signal must fill a frame.
    pub fn cross_into(&self, x: &[T], y: &[T], spectrum: &mut [Complex<T>]) -> Result<(), Error> {
        self.cross(x, y, spectrum)
    }

    /// Likewise [both sides](Self::estimate_complex_into), for complex samples.
    ///
    /// # Errors
    /// As for [`cross_into`](Self::cross_into), with [`fft_len`](Self::fft_len) bins.
    pub fn cross_complex_into(
        &self,
        x: &[Complex<T>],
        y: &[Complex<T>],
        spectrum: &mut [Complex<T>],
    ) -> Result<(), Error> {
        self.cross(x, y, spectrum)
    }

    /// Estimates |Pxy|² / (Pxx·Pyy), as `scipy.signal.coherence`, in one trip through both signals. It is 1 where one
    /// is a filtered copy of the other, and NaN where either has no power.
    ///
    /// The averages are always means. If the lengths differ, zeros pad the shorter signal for Pxy alone, as in SciPy.
    ///
    /// ```
    /// use fourier_signal::{Welch, window};
    ///
    /// let x = Vec::from_iter((0..1000).map(|j| f64::from(j * j).sin()));
    /// let y = Vec::from_iter(x.iter().map(|x| -3.0 * x));
    /// let mut coherence = [0.0; 33];
    /// Welch::new(&window::hann(64), 32, 1.0)?.coherence_into(&x, &y, &mut coherence)?;
    /// assert!(coherence.iter().all(|c| (c - 1.0).abs() < 1e-12));
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// If either signal is not whole channels or does not fill a frame, `coherence` does not have the
    /// [`bins`](Self::bins) for each channel, or memory runs out.
    pub fn coherence_into(&self, x: &[T], y: &[T], coherence: &mut [T]) -> Result<(), Error> {
        self.coherence(x, y, coherence)
    }

    /// Likewise [both sides](Self::estimate_complex_into), for complex samples.
    ///
    /// # Errors
    /// As for [`coherence_into`](Self::coherence_into), with [`fft_len`](Self::fft_len) bins.
    pub fn coherence_complex_into(
        &self,
        x: &[Complex<T>],
        y: &[Complex<T>],
        coherence: &mut [T],
    ) -> Result<(), Error> {
        self.coherence(x, y, coherence)
    }

    fn cross<S: Sample<T>>(
        &self,
        x: &[S],
        y: &[S],
        spectrum: &mut [Complex<T>],
    ) -> Result<(), Error> {
        let (x, y) = (Signal::new(x, self.channels)?, Signal::new(y, self.channels)?);
        let bins = S::bins(self.fft.len);
        self.check("spectrum", x.len.max(y.len), spectrum, bins).and(self.gain.check())?;
        self.averages([x, y], [Product::Cross], self.average, |channel, [cross]| {
            let scaled = self.scaler::<S>(cross.unit);
            let pairs = spectrum[channel * bins..].iter_mut().zip(cross.values.as_chunks().0);
            for (bin, (to, &[re, im])) in pairs.enumerate() {
                *to = Complex::new(scaled(bin, re), scaled(bin, im));
            }
        })
    }

    fn coherence<S: Sample<T>>(&self, x: &[S], y: &[S], coherence: &mut [T]) -> Result<(), Error> {
        let (x, y) = (Signal::new(x, self.channels)?, Signal::new(y, self.channels)?);
        let bins = S::bins(self.fft.len);
        self.check("coherence", x.len.min(y.len), coherence, bins)?;
        let products = [Product::Power(0), Product::Power(1), Product::Cross];
        self.averages([x, y], products, Average::Mean, |channel, [x, y, cross]| {
            // The unit of a power is an even power of two.
            let shift = Shift::by(cross.unit - (x.unit + y.unit) / 2);
            let pairs = coherence[channel * bins..].iter_mut().zip(cross.values.as_chunks().0);
            for ((to, &[re, im]), (x, y)) in pairs.zip(x.values.iter().zip(&*y.values)) {
                let size = x.sqrt() * y.sqrt();
                *to = nearest(shift.of(re / size).powi(2) + shift.of(im / size).powi(2));
            }
        })
    }
}
