//! The complex transform of an array.

use core::fmt;

use super::methods::{common_methods, complex_methods};
use super::transformer::Transformer;
use crate::plan::Approach;
use crate::problem::Geometry;
use crate::{Buffers, Direction, Error, Float, Scratch};

/// A complex transform of a row-major array, along all its axes or some. Further data is a batch.
///
/// It has the methods of [`Fft`](crate::Fft), for which a "row" is one whole array. Its scratch is
/// a few lines for each thread, however many the array has.
///
/// ```
/// use fourier::{Complex, FftNd};
///
/// let mut image = [1.0, 2.0, 3.0, 4.0].map(Complex::from);
/// FftNd::<f64>::new(&[2, 2])?.forward(&mut image)?;
/// assert_eq!(image, [10.0, -2.0, -4.0, 0.0].map(Complex::from));
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct FftNd<T: Float>(pub(super) Transformer<T>);

#[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
impl<T: Float> FftNd<T> {
    /// A transform along every axis of `shape`.
    ///
    /// # Errors
    /// If the shape is empty, holds a 0 or overflows, an axis is longer than
    /// [`MAX_LEN`](crate::MAX_LEN), or there is no memory for the tables.
    pub fn new(shape: &[usize]) -> Result<Self, Error> {
        Transformer::new(Geometry::complex(shape, None)?, Approach::FASTEST).map(Self)
    }

    /// A transform along the given axes only.
    ///
    /// ```
    /// use fourier::{Complex, FftNd};
    ///
    /// let mut image = [1.0, 2.0, 3.0, 4.0].map(Complex::from);
    /// FftNd::<f32>::along(&[2, 2], &[0])?.forward(&mut image)?; // down the columns
    /// assert_eq!(image, [4.0, 6.0, -2.0, -2.0].map(Complex::from));
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`FftNd::new`], or if there is no axis, or one is repeated or out of range.
    pub fn along(shape: &[usize], axes: &[usize]) -> Result<Self, Error> {
        Transformer::new(Geometry::complex(shape, Some(axes))?, Approach::FASTEST).map(Self)
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.0.geometry().shape()
    }

    common_methods!();
    complex_methods!();
}

crate::impl_transform!(FftNd);

impl<T: Float> fmt::Debug for FftNd<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("FftNd");
        fields.field("shape", &self.shape()).field("axes", &self.0.geometry().axes());
        fields.field("norm", &self.0.norm).finish_non_exhaustive()
    }
}
