//! Working memory for the drivers.

use core::fmt;

use num_complex::Complex;

use crate::tables::Aligned;
use crate::{Error, Float};

/// Working memory that the caller owns, so that a transform need not allocate or lock.
///
/// [`Fft::make_scratch`](crate::Fft::make_scratch) makes one. It carries nothing from one call to
/// the next.
pub struct Scratch<T> {
    pub(super) tiles: Aligned<T>,
    pub(super) row: Aligned<Complex<T>>,
}

/// The lengths of the two parts of a [`Scratch`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub tiles: usize,
    pub row: usize,
}

impl Needs {
    pub fn union(self, other: Self) -> Self {
        Self { tiles: self.tiles.max(other.tiles), row: self.row.max(other.row) }
    }

    pub fn bytes<T>(self) -> usize {
        self.tiles.saturating_add(2 * self.row).saturating_mul(size_of::<T>())
    }
}

impl<T: Float> Scratch<T> {
    pub(crate) fn new(needs: Needs) -> Result<Self, Error> {
        Ok(Self { tiles: Aligned::zeros(needs.tiles)?, row: Aligned::zeros(needs.row)? })
    }

    pub(crate) fn empty() -> Self {
        Self { tiles: Aligned::default(), row: Aligned::default() }
    }

    pub(crate) fn size(&self) -> Needs {
        Needs { tiles: self.tiles.len(), row: self.row.len() }
    }

    pub(crate) fn meets(&self, needs: Needs) -> bool {
        self.size().union(needs) == self.size()
    }
}

impl<T: Float> fmt::Debug for Scratch<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").field("bytes", &self.size().bytes::<T>()).finish()
    }
}
