//! Each frame's spectrum, not averaged.
//!
//! A frame whose power shows that a square overflowed or underflowed is done again at a scale of its own.

use super::Welch;
use super::reader::Reader;
use crate::frames::{Channel, Sample, Signal, squared, take_as};
use crate::range::{Shift, excess, is_finite, least_power, peak};
use crate::spare::room_for_all;
use crate::{Complex, Error, Float, nearest, widened};

impl<T: Float> Welch<T> {
    /// A row for each frame with its one-sided spectrum: `scipy.signal.spectrogram`, transposed. The mean of the
    /// rows is the [estimate](Self::estimate_into).
    ///
    /// ```
    /// use fourier_signal::{Scaling, Welch};
    ///
    /// let samples = [1.0, 0.0, -1.0, 0.0, 2.0, -2.0, 2.0, -2.0];
    /// let welch = Welch::new(&[1.0; 4], 4, 1.0)?.with_scaling(Scaling::Spectrum);
    /// let mut spectrogram = vec![0.0; welch.frame_count(samples.len()) * welch.bins()];
    /// welch.frames_into(&samples, &mut spectrogram)?;
    /// assert_eq!(spectrogram, [0.0, 0.5, 0.0, 0.0, 0.0, 4.0]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`estimate_into`](Self::estimate_into), with the bins for each of every channel's
    /// [`frame_count`](Self::frame_count).
    pub fn frames_into(&self, samples: &[T], spectra: &mut [T]) -> Result<(), Error> {
        self.spectrogram(samples, spectra)
    }

    /// Likewise [both sides](Self::estimate_complex_into), for complex samples.
    ///
    /// # Errors
    /// As for [`frames_into`](Self::frames_into), with [`fft_len`](Self::fft_len) bins.
    pub fn frames_complex_into(
        &self,
        samples: &[Complex<T>],
        spectra: &mut [T],
    ) -> Result<(), Error> {
        self.spectrogram(samples, spectra)
    }

    fn spectrogram<S: Sample<T>>(&self, samples: &[S], spectra: &mut [T]) -> Result<(), Error> {
        let signal = Signal::new(samples, self.channels)?;
        let (count, each) = (self.frame_count(signal.len), S::bins(self.fft.len));
        self.check("spectra", signal.len, spectra, count.saturating_mul(each))?;
        self.gain.check()?;
        let at_once = self.at_once::<S>(count);
        self.with_reader(at_once, room_for_all([2 * at_once * each]), |mut reader, mut buffer| {
            let bins = take_as(&mut buffer, at_once * each);
            for (channel, spectra) in spectra.chunks_mut(count * each).enumerate() {
                for (block, rows) in spectra.chunks_mut(at_once * each).enumerate() {
                    let bins = &mut bins[..rows.len()];
                    reader.spectra(signal.channel(channel), block * at_once, bins, rows)?;
                }
            }
            Ok(())
        })
    }
}

impl<T: Float, S: Sample<T>> Reader<'_, T, S> {
    /// Fills `rows` with the spectra of the frames from number `first` on.
    fn spectra(
        &mut self,
        channel: Channel<'_, S>,
        first: usize,
        bins: &mut [Complex<T>],
        rows: &mut [T],
    ) -> Result<(), Error> {
        let (welch, isa) = (self.welch, self.welch.fft.isa);
        let (each, doubled) = (S::bins(welch.fft.len), welch.doubled::<S>());
        let factor = Shift::by(-welch.gain.exponent).of(welch.gain.fraction.recip());
        let factor_fits = factor.is_normal() && excess::<T>(factor) == 0;
        let (factor, least): (T, T) = (nearest(factor), nearest(least_power::<T>()));
        let is_loud = |row: &[T]| row.iter().any(|&power| power >= least);
        let is_finite = |rows: &[T]| is_finite::<T>(isa, rows);
        let scale = |rows: &mut [T]| {
            isa.vectorize(
                #[inline(always)]
                || {
                    for row in rows.chunks_mut(each) {
                        row.iter_mut().for_each(|power| *power *= factor);
                        row[doubled.clone()].iter_mut().for_each(|power| *power += *power);
                    }
                },
            );
        };
        self.read(channel, first, false, bins)?;
        squared(isa, bins, rows);
        if factor_fits && is_finite(rows) && rows.chunks(each).all(is_loud) {
            scale(rows);
            return Ok(());
        }
        for ((row, bins), index) in rows.chunks_mut(each).zip(bins.chunks_mut(each)).zip(first..) {
            if factor_fits && (peak::<T>(isa, bins) == 0.0 || is_finite(row) && is_loud(row)) {
                scale(row);
                continue;
            }
            let scaled = welch.scaler::<S>(2 * self.read(channel, index, true, bins)?);
            for (bin, (to, value)) in row.iter_mut().zip(bins).enumerate() {
                *to = scaled(bin, widened(value.norm_sqr()));
            }
        }
        Ok(())
    }
}
