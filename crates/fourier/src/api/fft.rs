//! The complex transform.

use core::fmt;

use super::methods::{common_methods, complex_methods};
use super::transformer::Transformer;
use crate::plan::{Algorithm, Approach, Tier};
use crate::problem::{Geometry, check};
use crate::{Buffers, Direction, Error, Float, Scratch};

/// A complex transform of one length, for any number of rows, in either direction.
///
/// Clones share their tables, and any number of threads may use one at once.
///
/// ```
/// use fourier::{Complex, Fft};
///
/// let fft = Fft::<f64>::new(3)?;
/// let mut rows = [1.0, 1.0, 1.0, 6.0, 0.0, 0.0].map(Complex::from);
/// fft.forward(&mut rows)?;
/// assert_eq!(rows, [3.0, 0.0, 0.0, 6.0, 6.0, 6.0].map(Complex::from));
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct Fft<T: Float>(Transformer<T>);

#[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
impl<T: Float> Fft<T> {
    /// The fastest transform of `len` points: the same as [`planned::transform`](crate::planned::transform).
    ///
    /// # Errors
    /// If `len` is 0 or over [`MAX_LEN`](crate::MAX_LEN), or there is no memory for the tables.
    pub fn new(len: usize) -> Result<Self, Error> {
        Self::by(Approach::FASTEST, len)
    }

    /// The same for calls on so many `rows`, which is quicker to make and smaller, because it has only
    /// the tables that those need. It is the one to use for a single call. Any other number of rows
    /// is still transformed correctly, but perhaps more slowly.
    ///
    /// ```
    /// let mut row = vec![fourier::Complex::from(1.0_f32); 1009];
    /// fourier::Fft::for_rows(row.len(), 1)?.forward(&mut row)?;
    /// assert!((row[0].re - 1009.0).abs() < 1e-3);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn for_rows(len: usize, rows: usize) -> Result<Self, Error> {
        Self::by(Approach::for_rows(rows), len)
    }

    /// The named functions, for a caller that has the name as data.
    #[doc(hidden)]
    #[inline]
    pub fn named(tier: Tier, algorithm: Algorithm, len: usize) -> Result<Self, Error> {
        check::length(len)?;
        algorithm.check_supports(len)?;
        let new = match (tier, algorithm) {
            (Tier::Adhoc, _) => Transformer::adhoc,
            (_, Algorithm::Dif2 | Algorithm::DitSplitRadix) => Transformer::with_any_kernels,
            _ => Transformer::new,
        };
        new(Geometry::complex(&[len], None)?, Approach { tier, algorithm, ..Approach::FASTEST })
            .map(Self)
    }

    fn by(approach: Approach, len: usize) -> Result<Self, Error> {
        check::length(len)?;

        Transformer::new(Geometry::complex(&[len], None)?, approach).map(Self)
    }

    common_methods!();
    complex_methods!();
}

crate::impl_transform!(Fft);

impl<T: Float> fmt::Debug for Fft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Fft")
            .field("len", &self.len())
            .field("norm", &self.0.norm)
            .finish_non_exhaustive()
    }
}
