//! How the rows of a call are divided between the way for many at a time and the way for one.

/// A *tile* here is any way to take many rows at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Division {
    /// The rows that go in tiles together.
    pub(super) lanes: usize,
    /// In a call of up to so many rows, none goes in a tile.
    pub most_alone: usize,
    /// In any other, the fewest that are worth a tile of their own.
    pub(super) fewest: usize,
}

impl Division {
    pub(super) const ALONE: Self = Self { lanes: 1, most_alone: usize::MAX, fewest: 1 };

    /// The cheapest, given the costs of one row, of a tile of `lanes` rows, and of the way to any tiles.
    pub(super) fn cheapest(row: u64, tile: u64, lanes: usize, entry: u64) -> Self {
        let as_dear = |cost: u64| (cost / row.max(1)) as usize;
        let Some(saving) =
            row.saturating_mul(lanes as u64).checked_sub(tile).filter(|&saving| saving > 0)
        else {
            return Self { lanes, most_alone: usize::MAX, fewest: 1 };
        };
        // So many full tiles do not yet pay for the way to them.
        let most_alone = as_dear(entry + tile * (entry / saving + 1));
        Self { lanes, most_alone, fewest: as_dear(tile) + 1 }
    }

    /// How many of `rows` go in tiles. The rest go one at a time.
    #[inline]
    pub fn rows_in_tiles(self, rows: usize) -> usize {
        match rows {
            _ if rows <= self.most_alone => 0,
            _ if self.fewest > 1 && rows % self.lanes < self.fewest => rows - rows % self.lanes,
            _ => rows,
        }
    }

    pub(super) fn all_alone(self) -> Self {
        Self { most_alone: usize::MAX, ..self }
    }

    pub(super) fn all_in_tiles(self) -> Self {
        Self { most_alone: 0, fewest: 1, ..self }
    }

    pub fn in_full_tiles(self) -> Self {
        Self { most_alone: self.lanes - 1, fewest: self.lanes, ..self }
    }
}
