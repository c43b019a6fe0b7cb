//! From samples to mel bands, a few frames at a time.
//!
//! A bin's power may be out of range although its band, or the band's decibels, are not. The bands show when
//! that may have happened, and such a frame is done again at a scale of its own.

use fourier::{Dct, Kind, Norm};

use super::Mel;
use crate::frames::{block_frames, kept, squared};
use crate::range::{Shift, is_finite, peak};
use crate::spare::{room_for_all, take};
use crate::stft::Reader;
use crate::{Complex, Error, Float, Stft, decibels, nearest, widened};

#[derive(Clone, Copy, PartialEq)]
enum Unit {
    Power,
    Decibels,
}

impl<T: Float> Mel<T> {
    /// A row of the bands' power for each frame of the samples: `librosa.feature.melspectrogram`. The samples have the
    /// [channels](Stft::with_channels) of `stft`.
    ///
    /// # Errors
    /// If the two are for transforms of different lengths, the samples make no frame, `power` does not have
    /// the bands for each of their frames, or memory runs out.
    pub fn power_into(&self, stft: &Stft<T>, samples: &[T], power: &mut [T]) -> Result<(), Error> {
        self.spectrogram(stft, samples, power, Unit::Power, None)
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
        self.spectrogram(stft, samples, decibels, Unit::Decibels, None)
    }

    /// A row of so many mel-frequency cepstral coefficients for each frame: the first of the orthonormal DCT-II of its
    /// [decibels](Self::decibels_into).
    ///
    /// That is `librosa.feature.mfcc(S=power_to_db(melspectrogram, top_db=None))`. Given samples, librosa first raises
    /// every band to within 80 dB of the whole signal's loudest. Here no frame depends on another.
    ///
    /// ```
    /// use fourier_signal::{Mel, Stft, window};
    ///
    /// let (stft, mel) = (Stft::new(&window::hann::<f32>(400), 160)?, Mel::new(16_000.0, 400, 64)?);
    /// let mut mfcc = vec![0.0; stft.frame_count(16_000) * 13];
    /// mel.cepstrum_into(&stft, &[0.0; 16_000], 13, &mut mfcc)?;
    /// // Silence is −100 dB in each of the 64 bands.
    /// assert_eq!(mfcc[0].round(), -800.0);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// If there are no coefficients or more than there are bands, and as for [`power_into`](Self::power_into).
    pub fn cepstrum_into(
        &self,
        stft: &Stft<T>,
        samples: &[T],
        coefficients: usize,
        cepstrum: &mut [T],
    ) -> Result<(), Error> {
        let bands = self.bands();
        Error::unless(
            (1..=bands).contains(&coefficients),
            "the number of coefficients",
            coefficients as f64,
            format_args!("from 1 to the number of bands, {bands}"),
        )?;
        let dct = kept(&self.dct, || Ok(Dct::new(bands, Kind::Dct2)?.with_norm(Norm::Ortho)))?;
        self.spectrogram(stft, samples, cepstrum, Unit::Decibels, Some((dct, coefficients)))
    }

    /// A row of the output is the bands or, for a cepstrum, so many of the first coefficients of their transform.
    fn spectrogram(
        &self,
        stft: &Stft<T>,
        samples: &[T],
        output: &mut [T],
        unit: Unit,
        cepstrum: Option<(&Dct<T>, usize)>,
    ) -> Result<(), Error> {
        let (mel_len, stft_len, bands) = (self.triangles.fft_len, stft.fft_len(), self.bands());
        if mel_len != stft_len {
            return Err(Error::UnequalTransforms { mel_len, stft_len });
        }
        let each = cepstrum.map_or(bands, |(_, coefficients)| coefficients);
        let framed = stft.check("output", samples, output, each)?;
        let at_once = block_frames::<T>(stft.bins()).min(framed.count);
        let lens = [at_once * stft.bins(), cepstrum.map_or(0, |_| at_once.saturating_mul(bands))];
        self.spare.lend(room_for_all(lens), |mut buffer| {
            let [power, levels] = lens.map(|len| take(&mut buffer, len));
            stft.each_block(&framed, |rows, bins, reader| {
                let output = &mut output[rows.start * each..rows.end * each];
                let power = &mut power[..bins.len()];
                let Some((dct, _)) = cepstrum else {
                    return self.block(reader, rows.start, bins, power, output, unit);
                };
                let levels = &mut levels[..rows.len() * bands];
                self.block(reader, rows.start, bins, power, levels, unit)?;
                dct.forward(levels)?;
                for (row, all) in output.chunks_mut(each).zip(levels.chunks(bands)) {
                    row.copy_from_slice(&all[..each]);
                }
                Ok(())
            })
        })
    }

    /// Fills `rows` with the bands of the frames from row `first` on, which have these bins.
    fn block(
        &self,
        reader: &mut Reader<'_, T, T>,
        first: usize,
        bins: &mut [Complex<T>],
        power: &mut [T],
        rows: &mut [T],
        unit: Unit,
    ) -> Result<(), Error> {
        let is_loud = |row: &[T]| row.iter().any(|&band| band >= self.least_band);
        let is_finite = |rows: &[T]| is_finite::<T>(self.isa, rows);
        let finish = |rows: &mut [T]| {
            if unit == Unit::Decibels {
                decibels::on(self.isa, rows);
            }
        };
        self.raise(bins, power);
        self.sum(power, rows);
        if is_finite(rows) && rows.chunks(self.bands()).all(is_loud) {
            finish(rows);
            return Ok(());
        }
        let frames = bins.chunks_mut(self.triangles.fft_len / 2 + 1);
        for ((row, bins), index) in rows.chunks_mut(self.bands()).zip(frames).zip(first..) {
            if peak::<T>(self.isa, bins) == 0.0 || is_finite(row) && is_loud(row) {
                finish(row);
            } else {
                let scale = reader.rescaled(index, bins)?;
                self.sum_rescaled(bins, scale, row, unit);
            }
        }
        Ok(())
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
