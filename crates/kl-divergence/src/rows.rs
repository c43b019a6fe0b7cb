//! A slice seen as a matrix.

use crate::{Error, Logit};

/// Equally long rows in one slice, for the functions that take many.
#[derive(Clone, Copy, Debug)]
pub struct Rows<'a, T> {
    values: &'a [T],
    len: usize,
    stride: usize,
}

impl<'a, T: Logit> Rows<'a, T> {
    /// Rows of `len` values, one after another. An empty slice is no rows.
    ///
    /// # Errors
    /// If `len` is 0, or the slice is not whole rows.
    ///
    /// ```
    /// # use kl_divergence::Rows;
    /// assert_eq!(Rows::new(&[0.0; 6], 3)?.count(), 2);
    /// assert!(Rows::new(&[0.0; 7], 3).is_err());
    /// # Ok::<(), kl_divergence::Error>(())
    /// ```
    pub fn new(values: &'a [T], len: usize) -> Result<Self, Error> {
        Self::strided(values, len, len)
    }

    /// Rows of `len` values that start `stride` apart, as for a padded vocabulary. The padding may
    /// hold anything, and the last row may come with all of its padding or with none.
    ///
    /// # Errors
    /// If `len` is 0 or more than `stride`, or the slice is not whole rows.
    ///
    /// ```
    /// # use kl_divergence::Rows;
    /// let padded = [1.0, 2.0, f32::NAN, 3.0, 4.0, f32::NAN];
    /// assert_eq!(Rows::strided(&padded, 2, 3)?.count(), 2);
    /// # Ok::<(), kl_divergence::Error>(())
    /// ```
    pub fn strided(values: &'a [T], len: usize, stride: usize) -> Result<Self, Error> {
        if (1..=stride).contains(&len) && [0, len].contains(&(values.len() % stride)) {
            Ok(Self { values, len, stride })
        } else {
            Err(Error::BadShape { values: values.len(), len, stride })
        }
    }

    /// The number of rows.
    pub fn count(&self) -> usize {
        self.values.len().div_ceil(self.stride)
    }

    pub(crate) fn row_len(&self) -> usize {
        self.len
    }

    /// The slice, and the stride.
    pub(crate) fn parts(&self) -> (&'a [T], usize) {
        (self.values, self.stride)
    }

    pub(crate) fn is(&self, other: &Self) -> bool {
        std::ptr::eq(self.values, other.values)
            && (self.len, self.stride) == (other.len, other.stride)
    }
}
