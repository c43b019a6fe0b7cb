//! How the rows of a call are shared between the two drivers.

use super::cost::{Cost, Model};

#[derive(Clone, Copy, Debug)]
pub enum Sharing {
    NoTiles,
    AllTiles,
    /// By what a tile and a single row cost.
    ByCount {
        model: Model,
        tile: Cost,
        row: Cost,
    },
}

impl Sharing {
    pub fn new(model: Model, tile: Option<Cost>, row: Cost) -> Self {
        let Some(tile) = tile else { return Self::NoTiles };
        let by_count = Self::ByCount { model, tile, row };
        match (by_count.rows_in_tiles(1), by_count.rows_in_tiles(1 << 20)) {
            (0, 0) => Self::NoTiles,
            (1.., 1..) => Self::AllTiles,
            _ => by_count,
        }
    }

    /// How many of `rows` go to the many-rows driver. The rest go one at a time.
    pub fn rows_in_tiles(self, rows: usize) -> usize {
        let (model, tile, row) = match self {
            Self::NoTiles => return 0,
            Self::AllTiles => return rows,
            Self::ByCount { model, tile, row } => (model, tile, row),
        };
        let lanes = model.lanes();
        let score = |tiled: usize| model.score(tile * tiled.div_ceil(lanes) + row * (rows - tiled));
        let better = |a, b| if score(b) < score(a) { b } else { a };
        better(better(0, rows - rows % lanes), rows)
    }
}
