//! Working memory for the drivers.

use core::fmt;

use num_complex::Complex;

use super::Workspace;
use crate::tables::Aligned;
use crate::{Error, Float};

/// Working memory that the caller owns, so that a transform need not allocate or lock.
///
/// [`Fft::make_scratch`](crate::Fft::make_scratch) makes one. It carries nothing from one call to
/// the next.
#[derive(Clone)]
pub struct Scratch<T> {
    tiles: Aligned<T>,
    row: Aligned<Complex<T>>,
}

/// The lengths of the two parts of a [`Scratch`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub(super) tiles: usize,
    pub(super) row: usize,
    /// More of the tiles, for each further thread that is to work inside the same line.
    pub(super) per_helper: usize,
}

impl Needs {
    /// Rounds up, so that whatever follows in the scratch starts on a cache line.
    pub(super) fn whole_lines(len: usize) -> usize {
        len.next_multiple_of(16)
    }

    pub(super) fn tiles(len: usize) -> Self {
        let tiles = Self::whole_lines(len);
        Self { tiles, row: 0, per_helper: tiles }
    }

    pub fn and_row(self, len: usize) -> Self {
        Self { row: self.row + Self::whole_lines(len), ..self }
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            tiles: self.tiles.max(other.tiles),
            row: self.row.max(other.row),
            per_helper: self.per_helper.max(other.per_helper),
        }
    }

    /// For threads that each take their own lines, or else work inside the same ones.
    pub fn for_threads(self, threads: usize, own_lines: bool) -> Self {
        if own_lines {
            Self {
                tiles: self.tiles.saturating_mul(threads),
                row: self.row.saturating_mul(threads),
                ..self
            }
        } else {
            Self {
                tiles: self.tiles.saturating_add(self.per_helper.saturating_mul(threads - 1)),
                ..self
            }
        }
    }

    pub fn bytes<T>(self) -> usize {
        self.tiles.saturating_add(self.row.saturating_mul(2)).saturating_mul(size_of::<T>())
    }
}

impl<T: Float> Scratch<T> {
    pub(crate) fn new(needs: Needs) -> Result<Self, Error> {
        Ok(Self { tiles: Aligned::zeros(needs.tiles)?, row: Aligned::zeros(needs.row)? })
    }

    pub(crate) fn empty() -> Self {
        Self { tiles: Aligned::default(), row: Aligned::default() }
    }

    pub(crate) fn or_empty(needs: Needs) -> Self {
        Self::new(needs).unwrap_or_else(|_| Self::empty())
    }

    pub(crate) fn lend(&mut self, threads: usize) -> Workspace<'_, T> {
        Workspace { tiles: &mut self.tiles, row: &mut self.row, threads, streaming: false }
    }

    pub(crate) fn size(&self) -> Needs {
        Needs { tiles: self.tiles.len(), row: self.row.len(), per_helper: 0 }
    }

    pub(crate) fn meets(&self, needs: Needs) -> bool {
        self.tiles.len() >= needs.tiles && self.row.len() >= needs.row
    }
}

impl<T: Float> fmt::Debug for Scratch<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").field("bytes", &self.size().bytes::<T>()).finish()
    }
}
