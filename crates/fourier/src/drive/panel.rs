//! How many strips of columns to take at a time.

use super::Needs;
use crate::kernels::Schedule;
use crate::plan::L2_BYTES;

/// A run of this many bytes from each row is long enough for the processor to fetch ahead.
const RUN_BYTES: usize = 1024;

/// The second-level cache, with an eighth to spare so that padding does not cost a panel a tile.
const PANEL_BYTES: usize = L2_BYTES + L2_BYTES / 8;

/// The tiles that are filled, transformed and emptied together.
#[derive(Clone, Copy, Default)]
pub struct Panel {
    /// The columns in each panel but the last, which also takes any that would not fill a strip.
    pub width: usize,
    pub tile_len: usize,
    tiles: usize,
}

impl Panel {
    /// For a matrix of `width` columns, each of which takes `schedule`.
    pub fn new<T>(schedule: &Schedule<T>, lanes: usize, width: usize) -> Self {
        let tile_len = schedule.span_in_panel() * 2 * lanes;
        let (strips, tile_bytes) = (width.div_ceil(lanes), tile_len * size_of::<T>());
        let cached = strips.saturating_mul(tile_bytes) <= L2_BYTES;
        let wanted = RUN_BYTES / (2 * lanes * size_of::<T>());
        let tiles = if cached { 1 } else { wanted.min(PANEL_BYTES / tile_bytes).max(1) };
        let overlapping = usize::from(!width.is_multiple_of(lanes));
        Self { width: tiles * lanes, tile_len, tiles: strips.min(tiles + overlapping) }
    }

    pub fn needs(self) -> Needs {
        Needs::tiles(self.tiles * self.tile_len)
    }
}
