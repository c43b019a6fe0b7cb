//! The analytic signal, by two real transforms: its real part is the signal itself.

use fourier::RealFft;
use fourier_simd::Isa;

use crate::range::{Shift, excess, peak};
use crate::{Complex, Error, Float, rows, zeros};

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
    let (mut hilbert, mut analytic) = (Hilbert::new(samples.len())?, zeros(samples.len())?);
    hilbert.apply_into(samples, &mut analytic).map(|()| analytic)
}

/// [`hilbert`] with a kept plan and buffer.
#[derive(Clone, Debug)]
pub struct Hilbert<T: Float> {
    fft: RealFft<T>,
    imaginary: Vec<T>,
    isa: Isa,
}

impl<T: Float> Hilbert<T> {
    /// For rows of `len` samples.
    ///
    /// # Errors
    /// If `len` is 0 or over [`MAX_LEN`](fourier::MAX_LEN), or memory runs out.
    pub fn new(len: usize) -> Result<Self, Error> {
        Ok(Self { fft: RealFft::for_rows(len, 1)?, imaginary: zeros(len)?, isa: Isa::best() })
    }

    /// Takes each row of the samples to a row of `output`.
    ///
    /// # Errors
    /// If the two are not the same whole number of rows, or memory runs out.
    pub fn apply_into(&mut self, samples: &[T], output: &mut [Complex<T>]) -> Result<(), Error> {
        let len = self.fft.len();
        rows(samples, len, output, len)?;
        for (samples, output) in samples.chunks(len).zip(output.chunks_mut(len)) {
            let bins = &mut output[..len / 2 + 1];
            let excess = excess::<T>(peak::<T>(self.isa, samples));
            if excess == 0 {
                self.fft.forward_into(samples, bins)?;
            } else {
                self.imaginary.copy_from_slice(samples);
                Shift::by(-excess).apply::<T>(&mut self.imaginary);
                self.fft.forward_into(&self.imaginary, bins)?;
            }
            // The first bin, and any at half the rate, become imaginary, which the inverse ignores.
            bins.iter_mut().for_each(|bin| *bin = Complex::new(bin.im, -bin.re));
            self.fft.inverse_into(bins, &mut self.imaginary)?;
            if excess != 0 {
                Shift::by(excess).apply::<T>(&mut self.imaginary);
            }
            let parts = samples.iter().zip(&self.imaginary);
            output.iter_mut().zip(parts).for_each(|(z, (&re, &im))| *z = Complex { re, im });
        }
        Ok(())
    }
}
