//! Resampling by the Fourier method: the spectrum is cut short, or padded with zeros.

use bytemuck::cast_slice_mut;
use fourier::{Fft, Norm, RealFft};

use crate::range::{Shift, exponent, peak};
use crate::row_blocks::{Plans, RowBlocks};
use crate::{Channels, Complex, Error, Float, collected, nearest, zeros};

/// A window whose peak has an exponent up to this size cannot take an ordinary row out of the range.
const ORDINARY_GAIN: i32 = 16;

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
    let (resampler, mut output) = (Resampler::new(samples.len(), len)?, zeros(len)?);
    resampler.apply_into(samples, &mut output).map(|()| output)
}

/// [`resample`] with kept plans and working memory. Threads can share it, and a repeated call allocates nothing.
///
/// ```
/// let smoother = fourier_signal::Resampler::new(4, 4)?.with_window(&[1.0, 0.5, 0.0, 0.5])?;
/// let mut output = [0.0; 4];
/// smoother.apply_into(&[1.0, 2.0, 3.0, 4.0], &mut output)?;
/// assert_eq!(output, [2.0, 2.0, 3.0, 3.0]);
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Resampler<T: Float> {
    /// The forward transform, which scales, and the inverse, which does not.
    real: Plans<[RealFft<T>; 2]>,
    complex: Plans<[Fft<T>; 2]>,
    /// A weight for each bin of a complex row, or none.
    window: Vec<T>,
    /// The same for a real row, whose bins stand for a frequency and its negative.
    folded: Vec<T>,
    rows: RowBlocks<T>,
}

impl<T: Float> Resampler<T> {
    /// From rows of `input_len` samples to rows of `output_len`.
    ///
    /// # Errors
    /// If either is 0 or over [`MAX_LEN`](fourier::MAX_LEN), or memory runs out.
    pub fn new(input_len: usize, output_len: usize) -> Result<Self, Error> {
        let real = Plans::new();
        real.get(1, |rows| real_plans([input_len, output_len], rows))?;
        let rows = RowBlocks::new(input_len, output_len);
        Ok(Self { real, complex: Plans::new(), window: Vec::new(), folded: Vec::new(), rows })
    }

    /// The same with each bin of the input's spectrum multiplied by a weight, as by an array for SciPy's `window`.
    /// The weights are in the order of a transform's bins. Real samples take the mean of the weights of a
    /// frequency and its negative.
    ///
    /// # Errors
    /// If there is not a weight for each sample of an input row, or memory runs out.
    pub fn with_window(mut self, weights: &[T]) -> Result<Self, Error> {
        let len = self.rows.lens[0];
        Error::unless_len("weights", weights, len)?;
        let gain = exponent(peak::<T>(self.rows.isa, weights));
        self.rows.gain = if gain.abs() <= ORDINARY_GAIN { 0 } else { gain };
        self.window = collected(weights.iter().copied())?;
        Shift::by(-self.rows.gain).apply::<T>(&mut self.window);
        let mean = |k: usize| (self.window[k] + self.window[(len - k) % len]) * nearest(0.5);
        self.folded = collected((0..len / 2 + 1).map(mean))?;
        Ok(self)
    }

    /// The same for samples with these channels, each of which is a whole number of rows. The output is laid out as
    /// [`channels.packed()`](Channels::packed).
    #[must_use]
    pub fn with_channels(mut self, channels: Channels) -> Self {
        self.rows.channels = channels;
        self
    }

    /// Takes each row of the samples to a row of `output`.
    ///
    /// # Errors
    /// If the two are not the same whole number of rows in each channel, or memory runs out.
    pub fn apply_into(&self, samples: &[T], output: &mut [T]) -> Result<(), Error> {
        let [from, to] = self.rows.lens;
        let (given, needed, shorter) = (from / 2 + 1, to / 2 + 1, from.min(to));
        let job = |rows: usize, samples: &[T], output: &mut [T], work: &mut [T]| {
            let [forward, inverse] = self.real.get(rows, |rows| real_plans([from, to], rows))?;
            let bins: &mut [Complex<T>] = cast_slice_mut(work);
            forward.forward_into(samples, &mut bins[..rows * given])?;
            self.weigh(&mut bins[..rows * given], &self.folded);
            for turn in 0..rows {
                // In this order, no row is overwritten before it has moved.
                let row = if to < from { turn } else { rows - 1 - turn };
                if row > 0 {
                    bins.copy_within(row * given..=row * given + shorter / 2, row * needed);
                }
                let bins = &mut bins[row * needed..][..needed];
                bins[shorter / 2 + 1..].fill(Complex::default());
                // The bin at half the lower rate is one frequency in the shorter row, and two in the longer.
                if from != to && shorter.is_multiple_of(2) {
                    bins[shorter / 2] *= nearest::<T>(if to < from { 2.0 } else { 0.5 });
                }
            }
            Ok(inverse.inverse_into(&bins[..rows * needed], output)?)
        };
        self.rows.run(samples, output, 2 * given.max(needed), job).map(drop)
    }

    /// The same for complex samples. The first such call makes their plans.
    ///
    /// ```
    /// use fourier_signal::{Complex, Resampler};
    ///
    /// let turn = [0.0, 1.0, 2.0].map(|j| Complex::cis(j * std::f64::consts::TAU / 3.0));
    /// let mut output = [Complex::default(); 4];
    /// Resampler::new(3, 4)?.apply_complex_into(&turn, &mut output)?;
    /// assert!((output[1] - Complex::I).norm() < 1e-15);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`apply_into`](Self::apply_into).
    pub fn apply_complex_into(
        &self,
        samples: &[Complex<T>],
        output: &mut [Complex<T>],
    ) -> Result<(), Error> {
        let [from, to] = self.rows.lens;
        let shorter = from.min(to);
        let (half, negative) = (shorter / 2, (shorter - 1) / 2);
        let job = |rows, samples: &[Complex<T>], output: &mut [Complex<T>], work: &mut [T]| {
            let [forward, inverse] = self.complex.get(rows, |rows| {
                let fft = |len| Fft::for_rows(len, rows).map(|fft| fft.with_norm(Norm::Forward));
                Ok([fft(from)?, fft(to)?])
            })?;
            let bins: &mut [Complex<T>] = cast_slice_mut(work);
            forward.forward_into(samples, bins)?;
            self.weigh(bins, &self.window);
            for (given, needed) in bins.chunks(from).zip(output.chunks_mut(to)) {
                needed[..=half].copy_from_slice(&given[..=half]);
                needed[half + 1..to - negative].fill(Complex::default());
                needed[to - negative..].copy_from_slice(&given[from - negative..]);
                if shorter.is_multiple_of(2) && to < from {
                    needed[half] += given[from - half];
                } else if shorter.is_multiple_of(2) && from < to {
                    needed[half] *= nearest::<T>(0.5);
                    needed[to - half] = needed[half];
                }
            }
            Ok(inverse.inverse(output)?)
        };
        self.rows.run(samples, output, 2 * from, job).map(drop)
    }

    /// Multiplies each row of bins by the weights, if there are any.
    #[inline]
    fn weigh(&self, bins: &mut [Complex<T>], weights: &[T]) {
        if !weights.is_empty() {
            self.rows.isa.vectorize(
                #[inline(always)]
                || {
                    for row in bins.chunks_mut(weights.len()) {
                        row.iter_mut().zip(weights).for_each(|(bin, &weight)| *bin *= weight);
                    }
                },
            );
        }
    }
}

fn real_plans<T: Float>(lens: [usize; 2], rows: usize) -> Result<[RealFft<T>; 2], fourier::Error> {
    let fft = |len| RealFft::for_rows(len, rows).map(|fft| fft.with_norm(Norm::Forward));
    Ok([fft(lens[0])?, fft(lens[1])?])
}
