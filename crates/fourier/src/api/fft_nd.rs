//! The complex transform of an array.

use alloc::sync::Arc;
use core::fmt;

use super::settings::{Call, Settings, setters};
use super::{Geometry, check};
use crate::drive::Axes;
use crate::{Buffers, Direction, Error, Float, Scratch};

/// A complex transform of a row-major array, along all its axes or some. Further data is a batch.
///
/// It has the methods of [`Fft`](crate::Fft), for which a "row" is one whole array. Its scratch is
/// a tile of lines for each thread, never the whole array.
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
pub struct FftNd<T: Float> {
    pub(super) shared: Arc<(Geometry, Axes<T>)>,
    pub(super) settings: Settings<T>,
}

#[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
impl<T: Float> FftNd<T> {
    /// A transform along every axis of `shape`.
    ///
    /// # Errors
    /// If the shape is empty, holds a 0 or overflows, an axis is longer than
    /// [`MAX_LEN`](crate::MAX_LEN), or there is no memory for the tables.
    pub fn new(shape: &[usize]) -> Result<Self, Error> {
        Self::of(Geometry::complex(shape, None)?)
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
        Self::of(Geometry::complex(shape, Some(axes))?)
    }

    fn of(geometry: Geometry) -> Result<Self, Error> {
        let axes = Axes::new(&geometry)?;
        Ok(Self { settings: Settings::new(geometry.points()), shared: Arc::new((geometry, axes)) })
    }

    setters!();

    /// The elements in one array.
    pub fn len(&self) -> usize {
        self.shared.0.len()
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.shared.0.shape()
    }

    crate::transform_shorthands!(pub);

    /// Transforms each array. An empty buffer is no arrays.
    ///
    /// # Errors
    /// If the buffers differ in length or are not a whole number of arrays, or memory runs out.
    pub fn run(&self, direction: Direction, buffers: Buffers<'_, T>) -> Result<(), Error> {
        self.execute(direction, buffers, None)
    }

    /// Working memory for [`FftNd::run_with_scratch`]. It is empty if there is no memory for it.
    pub fn make_scratch(&self) -> Scratch<T> {
        Scratch::or_empty(self.shared.1.needs())
    }

    /// [`FftNd::run`] on this thread, with no allocation and no lock.
    ///
    /// # Errors
    /// As for [`FftNd::run`], or if the scratch does not suit this transform.
    pub fn run_with_scratch(
        &self,
        direction: Direction,
        buffers: Buffers<'_, T>,
        scratch: &mut Scratch<T>,
    ) -> Result<(), Error> {
        self.execute(direction, buffers, Some(scratch))
    }

    fn execute(
        &self,
        direction: Direction,
        buffers: Buffers<'_, T>,
        scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error> {
        let (geometry, axes) = &*self.shared;
        let points = check::rows(self.len(), &buffers)? * self.len();
        let ends = self.settings.ends(direction);
        let call = Call { needs: axes.needs(), points, longest_line: geometry.longest_side() };
        self.settings.run(call, scratch, |work| axes.run(buffers.into(), ends, work))
    }
}

crate::impl_transform!(FftNd);

impl<T: Float> fmt::Debug for FftNd<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("FftNd");
        fields.field("shape", &self.shape()).field("axes", &self.shared.0.axes());
        fields.field("norm", &self.settings.norm()).finish_non_exhaustive()
    }
}
