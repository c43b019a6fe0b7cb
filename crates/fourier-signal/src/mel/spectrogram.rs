//! From samples to mel bands, a few frames at a time.
//!
//! A bin's power may be out of range although its band, or the band's decibels, are not. The bands show when
//! that may have happened, and such a frame is done again at a scale of its own.

use super::Mel;
use crate::range::{Shift, least_power, peak};
use crate::stft::squared;
use crate::{Complex, Error, Float, Stft, decibels, nearest, widened, zeros};

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Power,
    Decibels,
}

impl<T: Float> Mel<T> {
    /// A row of the bands' power for each frame of the samples: `librosa.feature.melspectrogram`.
    ///
    /// # Errors
    /// If the two are for transforms of different lengths, the samples make no frame, `power` does not have
    /// the bands for each of their frames, or memory runs out.
    pub fn power_into(&self, stft: &Stft<T>, samples: &[T], power: &mut [T]) -> Result<(), Error> {
        self.spectrogram(stft, samples, power, Unit::Power)
    }

    /// Likewise [in decibels](crate::to_decibels): a log-mel spectrogram.
    ///
    /// # Errors
    /// As for [`power_into`](Self::power_into).
    pub fn decibels_into(
        &self,
        stft: &Stft<T>,
        samples: &[T],
        decibels: &mut [T],
    ) -> Result<(), Error> {
        self.spectrogram(stft, samples, decibels, Unit::Decibels)
    }

    fn spectrogram(
        &self,
        stft: &Stft<T>,
        samples: &[T],
        output: &mut [T],
        unit: Unit,
    ) -> Result<(), Error> {
        let (mel_len, stft_len, bands) = (self.triangles.fft_len, stft.fft_len(), self.bands());
        if mel_len != stft_len {
            return Err(Error::UnequalTransforms { mel_len, stft_len });
        }
        stft.check("output", samples, output, bands)?;
        let least = self.least_band(stft.bins());
        let is_loud = |row: &[T]| row.iter().any(|&band| band >= least);
        let is_finite = |rows: &[T]| peak::<T>(self.isa, rows).is_finite();
        let finish = |rows: &mut [T]| {
            if unit == Unit::Decibels {
                decibels::on(self.isa, rows);
            }
        };
        let mut power = zeros(stft.block_frames() * stft.bins())?;
        stft.each_block(samples, |frames, bins| {
            let rows = &mut output[frames.start * bands..frames.end * bands];
            let power = &mut power[..bins.len()];
            self.raise(bins, power);
            self.sum(power, rows);
            if is_finite(rows) && rows.chunks(bands).all(is_loud) {
                finish(rows);
                return Ok(());
            }
            for ((index, row), bins) in
                frames.zip(rows.chunks_mut(bands)).zip(bins.chunks(stft.bins()))
            {
                if peak::<T>(self.isa, bins) == 0.0 || is_finite(row) && is_loud(row) {
                    finish(row);
                } else {
                    let (bins, scale) = stft.rescaled_bins(samples, index)?;
                    self.sum_rescaled(&bins, scale, row, unit);
                }
            }
            Ok(())
        })
    }

    /// A frame that has a band as large as this has lost nothing to underflow.
    fn least_band(&self, bins: usize) -> T {
        // A negative exponent makes the most of the very squares that underflow.
        if self.exponent < 0.0 {
            return T::infinity();
        }
        let least = least_power::<T>().powf(self.exponent.min(2.0) / 2.0);
        nearest(least * (self.highest * bins as f64).max(1.0))
    }

    /// Raises the magnitude of each bin to the exponent.
    fn raise(&self, bins: &[Complex<T>], power: &mut [T]) {
        squared(self.isa, bins, power);
        if self.exponent == 1.0 {
            self.isa.vectorize(
                #[inline(always)]
                || power.iter_mut().for_each(|power| *power = power.sqrt()),
            );
        } else if self.exponent != 2.0 {
            let half = nearest(self.exponent / 2.0);
            power.iter_mut().for_each(|power| *power = power.powf(half));
        }
    }

    /// The bands of a frame whose bins are in units of 2^`scale`.
    fn sum_rescaled(&self, bins: &[Complex<T>], scale: i32, row: &mut [T], unit: Unit) {
        let whole = (f64::from(scale) * self.exponent).round();
        let rest = f64::from(scale).mul_add(self.exponent, -whole).exp2();
        let power = |bin: usize| {
            let square = Complex::new(widened(bins[bin].re), widened(bins[bin].im)).norm_sqr();
            if self.exponent == 2.0 { square } else { square.powf(self.exponent / 2.0) }
        };
        for (band, output) in row.iter_mut().enumerate() {
            let sum = self.triangles.sum(band, power) * rest;
            *output = nearest(match unit {
                Unit::Power => Shift::by(whole as i32).of(sum),
                Unit::Decibels => decibels::of_scaled(sum, whole),
            });
        }
    }
}
