//! The transforms of real rows and of real arrays. A row is an array of one axis.

use core::fmt;

use num_complex::Complex;

use super::methods::common_methods;
use super::transformer::Transformer;
use crate::base::{as_pairs_mut, as_reals, as_reals_mut};
use crate::plan::Approach;
use crate::problem::{Geometry, check};
use crate::{Direction, Error, Float, Scratch};

/// A transform between rows of n reals and rows of n/2 + 1 bins, as NumPy's `rfft` and `irfft`.
///
/// The inverse ignores the imaginary parts of the first bin and, if n is even, of the last.
///
/// ```
/// use fourier::{Complex, RealFft};
///
/// let fft = RealFft::<f32>::new(4)?;
/// let mut spectrum = vec![Complex::default(); fft.spectrum_len()];
/// fft.forward_into(&[1.0, 2.0, 3.0, 4.0], &mut spectrum)?;
/// assert_eq!(spectrum, [Complex::from(10.0), Complex::new(-2.0, 2.0), Complex::from(-2.0)]);
///
/// let mut samples = [0.0; 4];
/// fft.inverse_into(&spectrum, &mut samples)?;
/// assert_eq!(samples, [1.0, 2.0, 3.0, 4.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct RealFft<T: Float>(Transformer<T>);

/// A transform between real row-major arrays and their spectra, as NumPy's `rfftn` and `irfftn`.
///
/// It has the methods of [`RealFft`], for which a "row" is one whole array. Further data is a batch.
///
/// ```
/// use fourier::{Complex, RealFftNd};
///
/// let fft = RealFftNd::<f32>::new(&[4, 6])?;
/// assert_eq!(fft.spectrum_shape(), [4, 4]);
/// let mut spectrum = vec![Complex::default(); fft.spectrum_len()];
/// fft.forward_into(&[0.5; 24], &mut spectrum)?;
/// assert_eq!(spectrum[0].re, 12.0);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct RealFftNd<T: Float>(pub(super) Transformer<T>);

/// Defines what the two types have in common.
macro_rules! real_transform {
    ($type:ident) => {
        #[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
        impl<T: Float> $type<T> {
            common_methods!();

            /// The bins in one row of the spectrum.
            pub fn spectrum_len(&self) -> usize {
                self.0.geometry().spectrum_len()
            }

            /// Transforms each row of `samples` into a row of `spectrum`.
            ///
            /// # Errors
            /// If the two are not the same whole number of rows, or memory runs out.
            #[inline]
            pub fn forward_into(
                &self,
                samples: &[T],
                spectrum: &mut [Complex<T>],
            ) -> Result<(), Error> {
                self.0.slices(Direction::Forward, Some(samples), as_reals_mut(spectrum), None)
            }

            /// Undoes [`forward_into`](Self::forward_into), and leaves the spectrum alone.
            ///
            /// # Errors
            /// If the two are not the same whole number of rows, or memory runs out.
            #[inline]
            pub fn inverse_into(
                &self,
                spectrum: &[Complex<T>],
                samples: &mut [T],
            ) -> Result<(), Error> {
                self.0.slices(Direction::Inverse, Some(as_reals(spectrum)), samples, None)
            }

            /// Transforms each row where it lies, and returns the bins. Each line of n samples, along
            /// the last axis, must be padded to the room of its bins: 2·(n/2 + 1) reals.
            ///
            /// ```
            /// let fft = fourier::RealFft::<f32>::new(4)?;
            /// let mut padded = [1.0, 2.0, 3.0, 4.0, 0.0, 0.0];
            /// let bins = fft.forward_in_place(&mut padded)?;
            /// assert_eq!(bins[0].re, 10.0);
            /// assert_eq!(fft.inverse_in_place(bins)?[..4], [1.0, 2.0, 3.0, 4.0]);
            /// # Ok::<(), fourier::Error>(())
            /// ```
            ///
            /// # Errors
            /// If that is not a whole number of rows, the transform has layouts or a window or halves
            /// another axis than the last, or memory runs out.
            #[inline]
            pub fn forward_in_place<'a>(
                &self,
                padded: &'a mut [T],
            ) -> Result<&'a mut [Complex<T>], Error> {
                self.0.real_in_place(Direction::Forward, padded)?;
                Ok(as_pairs_mut(padded))
            }

            /// Undoes [`forward_in_place`](Self::forward_in_place), and returns the padded samples. The
            /// padding holds nothing of use.
            ///
            /// # Errors
            /// As for that.
            #[inline]
            pub fn inverse_in_place<'a>(
                &self,
                spectrum: &'a mut [Complex<T>],
            ) -> Result<&'a mut [T], Error> {
                let padded = as_reals_mut(spectrum);
                self.0.real_in_place(Direction::Inverse, padded).map(|()| padded)
            }

            /// [`forward_into`](Self::forward_into) on this thread, with no allocation and no lock.
            ///
            /// # Errors
            /// As for that, or if the scratch does not suit this transform.
            pub fn forward_with_scratch(
                &self,
                samples: &[T],
                spectrum: &mut [Complex<T>],
                scratch: &mut Scratch<T>,
            ) -> Result<(), Error> {
                self.0.slices(
                    Direction::Forward,
                    Some(samples),
                    as_reals_mut(spectrum),
                    Some(&mut scratch.0),
                )
            }

            /// [`inverse_into`](Self::inverse_into) on this thread, with no allocation and no lock.
            ///
            /// # Errors
            /// As for that, or if the scratch does not suit this transform.
            pub fn inverse_with_scratch(
                &self,
                spectrum: &[Complex<T>],
                samples: &mut [T],
                scratch: &mut Scratch<T>,
            ) -> Result<(), Error> {
                self.0.slices(
                    Direction::Inverse,
                    Some(as_reals(spectrum)),
                    samples,
                    Some(&mut scratch.0),
                )
            }
        }

        crate::impl_real_transform!($type);

        impl<T: Float> fmt::Debug for $type<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let (geometry, mut fields) = (self.0.geometry(), f.debug_struct(stringify!($type)));
                fields.field("shape", &geometry.shape()).field("axes", &geometry.axes());
                fields.field("norm", &self.0.norm).finish_non_exhaustive()
            }
        }
    };
}

impl<T: Float> RealFft<T> {
    /// A transform of `len` reals, even or odd.
    ///
    /// # Errors
    /// If `len` is 0 or over [`MAX_LEN`](crate::MAX_LEN), or there is no memory for the tables.
    pub fn new(len: usize) -> Result<Self, Error> {
        Self::by(Approach::FASTEST, len)
    }

    /// The same with only the tables for calls on so many `rows`, as [`Fft::for_rows`](crate::Fft::for_rows).
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn for_rows(len: usize, rows: usize) -> Result<Self, Error> {
        Self::by(Approach::for_rows(rows), len)
    }

    /// The same transform of rows that have a sample for each weight of `window`. Each sample is multiplied
    /// by its weight on the way in, and a shorter window's rows are padded at the end with zeros. The
    /// inverse gives just those samples, each times its weight again, as overlap-add needs them.
    ///
    /// ```
    /// use fourier::{Complex, Layout, RealFft};
    ///
    /// // Frames of 3 samples, each 2 after the last, by a transform of 4 points.
    /// let fft = RealFft::<f32>::new(4)?.with_window(&[0.5, 1.0, 0.5])?;
    /// let fft = fft.with_layouts(Layout::packed().every(2), Layout::packed())?;
    /// let mut spectra = [Complex::default(); 2 * 3];
    /// fft.forward_into(&[1.0, 2.0, 3.0, 4.0, 5.0], &mut spectra)?;
    /// assert_eq!([spectra[0].re, spectra[3].re], [4.0, 8.0]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the window is empty or longer than the transform, or memory runs out.
    pub fn with_window(self, window: &[T]) -> Result<Self, Error> {
        self.0.with_window(window).map(Self)
    }

    fn by(approach: Approach, len: usize) -> Result<Self, Error> {
        check::length(len)?;
        Transformer::new(Geometry::real(&[len], None)?, approach).map(Self)
    }
}

real_transform!(RealFft);

impl<T: Float> RealFftNd<T> {
    /// A transform along every axis of `shape`. The last is halved.
    ///
    /// # Errors
    /// As for [`FftNd::new`](crate::FftNd::new).
    pub fn new(shape: &[usize]) -> Result<Self, Error> {
        Transformer::new(Geometry::real(shape, None)?, Approach::FASTEST).map(Self)
    }

    /// A transform along the given axes only. The last that is listed is halved.
    ///
    /// ```
    /// let fft = fourier::RealFftNd::<f64>::along(&[8, 480, 640], &[2, 1])?;
    /// assert_eq!(fft.spectrum_shape(), [8, 241, 640]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`FftNd::along`](crate::FftNd::along).
    pub fn along(shape: &[usize], axes: &[usize]) -> Result<Self, Error> {
        Transformer::new(Geometry::real(shape, Some(axes))?, Approach::FASTEST).map(Self)
    }

    /// The length of each axis of the samples.
    pub fn shape(&self) -> &[usize] {
        self.0.geometry().shape()
    }

    /// The length of each axis of the spectrum.
    pub fn spectrum_shape(&self) -> &[usize] {
        self.0.geometry().spectrum_shape()
    }

    /// [`inverse_into`](Self::inverse_into), but working in the spectrum itself and not in a copy
    /// of one array. It leaves nothing of use there.
    ///
    /// ```
    /// let fft = fourier::RealFftNd::<f64>::new(&[2, 2])?;
    /// let mut spectrum = [10.0, -2.0, -4.0, 0.0].map(fourier::Complex::from);
    /// let mut image = [0.0; 4];
    /// fft.inverse_overwriting(&mut spectrum, &mut image)?;
    /// assert_eq!(image, [1.0, 2.0, 3.0, 4.0]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the two are not the same whole number of arrays, or memory runs out.
    pub fn inverse_overwriting(
        &self,
        spectrum: &mut [Complex<T>],
        samples: &mut [T],
    ) -> Result<(), Error> {
        self.0.real_overwriting(as_reals_mut(spectrum), samples)
    }
}

real_transform!(RealFftNd);
