//! The cosine and sine transforms of rows and of arrays. A row is an array of one axis.

use alloc::vec::Vec;
use core::fmt;

use super::methods::common_methods;
use super::transformer::Transformer;
use crate::plan::Approach;
use crate::problem::check;
use crate::{Direction, Error, Float, Kind, Scratch};

/// A cosine or sine transform of rows of reals, as `scipy.fft`'s `dct` and `dst` and their inverses.
///
/// A [`Norm`](crate::Norm) divides by 2n where a Fourier transform's divides by n. For a DCT-I that is
/// 2(n − 1), and for a DST-I it is 2(n + 1).
///
/// ```
/// use fourier::{Dct, Kind, Norm};
///
/// let dct = Dct::<f64>::new(4, Kind::Dct2)?.with_norm(Norm::Ortho);
/// let mut row = [1.0; 4];
/// dct.forward(&mut row)?;
/// assert!((row[0] - 2.0).abs() < 1e-15 && row[1..].iter().all(|y| y.abs() < 1e-15));
/// dct.inverse(&mut row)?;
/// assert!(row.iter().all(|x| (x - 1.0).abs() < 1e-15));
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct Dct<T: Float>(pub(super) Transformer<T>);

/// Cosine and sine transforms along the axes of row-major arrays, as `scipy.fft`'s `dctn` and `dstn`.
///
/// It has the methods of [`Dct`], for which a "row" is one whole array. Further data is a batch.
///
/// ```
/// use fourier::{DctNd, Kind, Norm};
///
/// let jpeg = DctNd::<f32>::new(&[8, 8], Kind::Dct2)?.with_norm(Norm::Ortho);
/// let mut blocks = [0.5; 3 * 64];
/// jpeg.forward(&mut blocks)?;
/// assert!((blocks[64] - 4.0).abs() < 1e-5);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct DctNd<T: Float>(pub(super) Transformer<T>);

/// Defines what the two types have in common.
macro_rules! cosine_transform {
    ($type:ident) => {
        #[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
        impl<T: Float> $type<T> {
            common_methods!();

            /// The same transform with or without SciPy's `orthogonalize`, which otherwise comes with
            /// [`Norm::Ortho`](crate::Norm::Ortho) alone. It makes the matrix a multiple of an orthogonal one,
            /// by a factor of √2 on the first or last elements of a DCT-I, and of types II and III.
            ///
            /// A change of that makes new tables. If there is no memory for them, each call tries again.
            #[must_use]
            pub fn orthogonalize(mut self, orthogonalize: bool) -> Self {
                let norm = self.0.norm;
                self.0.orthogonalize = Some(orthogonalize);
                self.with_norm(norm)
            }

            /// Transforms each row in place.
            ///
            /// # Errors
            /// If the data is not a whole number of rows, or memory runs out.
            #[inline]
            pub fn forward(&self, data: &mut [T]) -> Result<(), Error> {
                self.0.slices(Direction::Forward, None, data, None)
            }

            /// Undoes [`forward`](Self::forward).
            ///
            /// # Errors
            /// As for that.
            #[inline]
            pub fn inverse(&self, data: &mut [T]) -> Result<(), Error> {
                self.0.slices(Direction::Inverse, None, data, None)
            }

            /// Transforms each row of `input` into a row of `output`.
            ///
            /// # Errors
            /// If the two are not the same whole number of rows, or memory runs out.
            #[inline]
            pub fn forward_into(&self, input: &[T], output: &mut [T]) -> Result<(), Error> {
                self.0.slices(Direction::Forward, Some(input), output, None)
            }

            /// Undoes [`forward_into`](Self::forward_into).
            ///
            /// # Errors
            /// As for that.
            #[inline]
            pub fn inverse_into(&self, input: &[T], output: &mut [T]) -> Result<(), Error> {
                self.0.slices(Direction::Inverse, Some(input), output, None)
            }

            /// Any of those four on this thread, with no allocation and no lock. With no `input`, it is
            /// in place.
            ///
            /// # Errors
            /// As for those, or if the scratch does not suit this transform.
            pub fn run_with_scratch(
                &self,
                direction: Direction,
                input: Option<&[T]>,
                output: &mut [T],
                scratch: &mut Scratch<T>,
            ) -> Result<(), Error> {
                self.0.slices(direction, input, output, Some(&mut scratch.0))
            }
        }

        impl<T: Float> fmt::Debug for $type<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let (geometry, mut fields) = (self.0.geometry(), f.debug_struct(stringify!($type)));
                fields.field("shape", &geometry.shape()).field("axes", &geometry.axes());
                fields.field("kinds", &geometry.cosines());
                fields.field("norm", &self.0.norm).finish_non_exhaustive()
            }
        }
    };
}

impl<T: Float> Dct<T> {
    /// A transform of `len` points, which takes O(n log n) steps whatever that is.
    ///
    /// # Errors
    /// If `len` is 0, is 1 for a DCT-I or is over [`MAX_LEN`](crate::MAX_LEN), or there is no memory for
    /// the tables.
    pub fn new(len: usize, kind: Kind) -> Result<Self, Error> {
        Self::by(Approach::FASTEST, len, kind)
    }

    /// The same with only the tables for calls on so many `rows`, as [`Fft::for_rows`](crate::Fft::for_rows).
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn for_rows(len: usize, kind: Kind, rows: usize) -> Result<Self, Error> {
        Self::by(Approach::for_rows(rows), len, kind)
    }

    fn by(approach: Approach, len: usize, kind: Kind) -> Result<Self, Error> {
        check::length(len)?;
        Transformer::cosine(&[len], &[(0, kind)], approach).map(Self)
    }
}

cosine_transform!(Dct);

impl<T: Float> DctNd<T> {
    /// A transform of one kind along every axis of `shape`.
    ///
    /// # Errors
    /// As for [`FftNd::new`](crate::FftNd::new), or if an axis of a DCT-I has one point.
    pub fn new(shape: &[usize], kind: Kind) -> Result<Self, Error> {
        Self::along(shape, &Vec::from_iter((0..shape.len()).map(|axis| (axis, kind))))
    }

    /// A transform along the given axes only, each of its own kind.
    ///
    /// ```
    /// use fourier::{DctNd, Kind};
    ///
    /// // A channel whose walls are held at zero, and whose ends let nothing through.
    /// let modes = DctNd::<f64>::along(&[63, 256], &[(0, Kind::Dst1), (1, Kind::Dct2)])?;
    /// assert_eq!(modes.len(), 63 * 256);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`DctNd::new`], or if there is no axis, or one is repeated or out of range.
    pub fn along(shape: &[usize], kinds: &[(usize, Kind)]) -> Result<Self, Error> {
        Transformer::cosine(shape, kinds, Approach::FASTEST).map(Self)
    }

    /// The length of each axis.
    pub fn shape(&self) -> &[usize] {
        self.0.geometry().shape()
    }
}

cosine_transform!(DctNd);
