//! The analytic signal, by two real transforms: its real part is the signal itself.

use fourier::RealFft;

use crate::row_blocks::{Plans, RowBlocks};
use crate::{Channels, Complex, Error, Float, zeros};

/// The analytic signal of real samples, as `scipy.signal.hilbert`. Its magnitude is their envelope.
///
/// ```
/// let analytic = fourier_signal::hilbert(&[1.0, 0.0, -1.0, 0.0])?;
/// assert_eq!(Vec::from_iter(analytic.iter().map(|z| z.im)), [0.0, 1.0, 0.0, -1.0]);
/// # Ok::<(), fourier_signal::Error>(())
/// ```
///
/// # Errors
/// As for [`Hilbert::new`].
pub fn hilbert<T: Float>(samples: &[T]) -> Result<Vec<Complex<T>>, Error> {
    let (hilbert, mut analytic) = (Hilbert::new(samples.len())?, zeros(samples.len())?);
    hilbert.apply_into(samples, &mut analytic).map(|()| analytic)
}

/// [`hilbert`] with kept plans and working memory. Threads can share it, and a repeated call allocates nothing.
///
/// ```
/// use fourier_signal::{Channels, Complex, Hilbert};
///
/// let stereo = Hilbert::new(4)?.with_channels(Channels::interleaved(2));
/// let mut analytic = [Complex::default(); 8];
/// stereo.apply_into(&[1.0, 5.0, 0.0, 5.0, -1.0, 5.0, 0.0, 5.0], &mut analytic)?;
/// assert_eq!(analytic[2..4], [Complex::I, Complex::from(5.0)]);
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Hilbert<T: Float> {
    plans: Plans<RealFft<T>>,
    rows: RowBlocks<T>,
}

impl<T: Float> Hilbert<T> {
    /// For rows of `len` samples.
    ///
    /// # Errors
    /// If `len` is 0 or over [`MAX_LEN`](fourier::MAX_LEN), or memory runs out.
    pub fn new(len: usize) -> Result<Self, Error> {
        let plans = Plans::new();
        plans.get(1, |rows| RealFft::for_rows(len, rows))?;
        Ok(Self { plans, rows: RowBlocks::new(len, len) })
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
    pub fn apply_into(&self, samples: &[T], output: &mut [Complex<T>]) -> Result<(), Error> {
        let (len, isa) = (self.rows.lens[0], self.rows.isa);
        let scaled = self.rows.run(samples, output, len, |rows, samples, output, imaginary| {
            let fft = self.plans.get(rows, |rows| RealFft::for_rows(len, rows))?;
            let bins = &mut output[..rows * (len / 2 + 1)];
            fft.forward_into(samples, bins)?;
            // The first bin, and any at half the rate, become imaginary, which the inverse ignores.
            isa.vectorize(
                #[inline(always)]
                || bins.iter_mut().for_each(|bin| *bin = Complex::new(bin.im, -bin.re)),
            );
            fft.inverse_into(bins, imaginary)?;
            isa.vectorize(
                #[inline(always)]
                || join(samples, imaginary, output),
            );
            Ok(())
        })?;
        if scaled { self.restore_real_parts(samples, output) } else { Ok(()) }
    }

    /// Scaling a loud row may have rounded its faintest samples.
    #[cold]
    fn restore_real_parts(&self, samples: &[T], output: &mut [Complex<T>]) -> Result<(), Error> {
        let channels = self.rows.channels;
        let len = channels.samples(samples.len())?;
        let (from, to) = (channels.steps(len), channels.packed().steps(len));
        for channel in 0..channels.count() {
            for j in 0..len {
                output[j * to[0] + channel * to[1]].re = samples[j * from[0] + channel * from[1]];
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn join<T: Float>(real: &[T], imaginary: &[T], output: &mut [Complex<T>]) {
    for (z, (&re, &im)) in output.iter_mut().zip(real.iter().zip(imaginary)) {
        *z = Complex { re, im };
    }
}
