//! Resampling by the Fourier method: the spectrum is cut short, or padded with zeros.

use fourier::{Norm, RealFft};
use fourier_simd::Isa;

use crate::range::{Shift, excess, peak};
use crate::{Complex, Error, Float, collected, nearest, rows, zeros};

/// `len` samples over the same span of time, as `scipy.signal.resample`. The signal is taken to be periodic.
///
/// ```
/// let six = fourier_signal::resample(&[1.0_f64, 2.0, 3.0, 4.0], 6)?;
/// let back = fourier_signal::resample(&six, 4)?;
/// assert!(back.iter().zip([1.0, 2.0, 3.0, 4.0]).all(|(a, b)| (a - b).abs() < 1e-14));
/// # Ok::<(), fourier_signal::Error>(())
/// ```
///
/// # Errors
/// As for [`Resampler::new`].
pub fn resample<T: Float>(samples: &[T], len: usize) -> Result<Vec<T>, Error> {
    let (mut resampler, mut output) = (Resampler::new(samples.len(), len)?, zeros(len)?);
    resampler.apply_into(samples, &mut output).map(|()| output)
}

/// [`resample`] with kept plans and a kept buffer.
#[derive(Clone, Debug)]
pub struct Resampler<T: Float> {
    /// Only the first scales.
    forward: RealFft<T>,
    inverse: RealFft<T>,
    bins: Vec<Complex<T>>,
    isa: Isa,
}

impl<T: Float> Resampler<T> {
    /// From rows of `input_len` samples to rows of `output_len`.
    ///
    /// # Errors
    /// If either is 0 or over [`MAX_LEN`](fourier::MAX_LEN), or memory runs out.
    pub fn new(input_len: usize, output_len: usize) -> Result<Self, Error> {
        let fft = |len| RealFft::for_rows(len, 1).map(|fft| fft.with_norm(Norm::Forward));
        Ok(Self {
            forward: fft(input_len)?,
            inverse: fft(output_len)?,
            bins: zeros(input_len.max(output_len) / 2 + 1)?,
            isa: Isa::best(),
        })
    }

    /// Takes each row of the samples to a row of `output`.
    ///
    /// # Errors
    /// If the two are not the same whole number of rows, or memory runs out.
    pub fn apply_into(&mut self, samples: &[T], output: &mut [T]) -> Result<(), Error> {
        let (from, to) = (self.forward.len(), self.inverse.len());
        rows(samples, from, output, to)?;
        for (samples, output) in samples.chunks(from).zip(output.chunks_mut(to)) {
            match excess::<T>(peak::<T>(self.isa, samples)) {
                0 => self.row(samples, output)?,
                excess => {
                    let mut scaled = collected(samples.iter().copied())?;
                    Shift::by(-excess).apply::<T>(&mut scaled);
                    self.row(&scaled, output)?;
                    Shift::by(excess).apply::<T>(output);
                }
            }
        }
        Ok(())
    }

    fn row(&mut self, samples: &[T], output: &mut [T]) -> Result<(), Error> {
        let (from, to) = (samples.len(), output.len());
        // Any bins past these are never written, so they are still zeros.
        self.forward.forward_into(samples, &mut self.bins[..from / 2 + 1])?;
        // The bin at half the lower rate is one frequency in the shorter row, and two in the longer.
        if from != to && from.min(to).is_multiple_of(2) {
            self.bins[from.min(to) / 2] *= nearest::<T>(if to < from { 2.0 } else { 0.5 });
        }
        Ok(self.inverse.inverse_into(&self.bins[..to / 2 + 1], output)?)
    }
}
