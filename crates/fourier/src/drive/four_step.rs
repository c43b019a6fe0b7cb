//! The one-row driver: the row is a matrix, and the lanes take its columns, and then its rows.
//!
//! All the input is in tiles before any output is written, so working in place costs nothing.

use super::{Needs, Workspace};
use crate::kernels::{
    self, Element, Ends, Grid, GridMut, Kernels, Prefetch, Schedule, Turn, as_reals, as_reals_mut,
};
use crate::plan::FourStep;
use crate::simd::strips;
use crate::tables::FourStepTables;
use crate::{Buffers, Error, Float};

pub struct FourStepRow<T: 'static> {
    pub kernels: &'static dyn Kernels<T>,
    tables: FourStepTables<T>,
    lanes: usize,
    width: usize,
}

impl<T: Float> FourStepRow<T> {
    pub fn new(plan: &FourStep) -> Result<Self, Error> {
        let kernels = kernels::select(plan.isa);
        let (lanes, width) = (kernels.lanes(), plan.across.len());
        Ok(Self { kernels, tables: FourStepTables::new(plan, lanes)?, lanes, width })
    }

    /// The length of each tile of columns. An odd number of slots keeps the same slot of
    /// successive tiles in different sets of the cache.
    fn column_tile_len(&self) -> usize {
        (self.tables.down.span() | 1) * 2 * self.lanes
    }

    fn column_tiles_len(&self) -> usize {
        Needs::whole_lines(strips(self.width, self.lanes).len() * self.column_tile_len())
    }

    /// Each thread has its own tile of rows.
    fn row_tile(&self) -> Needs {
        Needs::tiles(self.tables.across.as_ref().map_or(0, Schedule::span) * 2 * self.lanes)
    }

    pub fn needs(&self) -> Needs {
        Needs { tiles: self.column_tiles_len() + self.row_tile().tiles, ..self.row_tile() }
    }

    pub fn run(&self, mut row: Buffers<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let &Self { kernels, ref tables, lanes, width } = self;
        let FourStepTables { down, across, twiddles } = tables;
        let (height, tile_len) = (down.len(), self.column_tile_len());
        let (column_tiles, tiles) = work.tiles.split_at_mut(self.column_tiles_len());
        let input = Grid::new(as_reals(row.input()), Element::Complex, height, width);

        let Some(across) = across else {
            kernels.transform_columns(input, down, column_tiles, ends.swap);
            let from = Turn { tile: column_tiles, outputs: down.outputs(), first: 0, twiddles };
            return kernels.finish_row(from, row.output(), ends);
        };
        let mut work = Workspace { tiles, ..work };
        let pieces = column_tiles.chunks_mut(tile_len).zip(strips(width, lanes));
        work.share(Needs::default(), pieces, |(tile, first), _| {
            kernels.transform_columns(input.columns(first, lanes), down, tile, ends.swap);
        });

        // The last strip overlaps the one before it, so the two must be in the same band.
        let output = GridMut::new(as_reals_mut(row.output()), Element::Complex, width, height);
        let bands = output.bands(lanes.saturating_mul(work.per_piece(lanes * width)), lanes);
        work.share(self.row_tile(), bands, |(start, mut band), work| {
            for first in strips(band.reading().width(), lanes) {
                self.turn(column_tiles, start + first, across, work.tiles);
                kernels.run(across, work.tiles, Prefetch::NOTHING);
                kernels.store_columns(
                    work.tiles,
                    across.outputs(),
                    band.columns(first, lanes),
                    ends,
                );
            }
        });
    }

    /// Fills a tile with the twiddled rows of the matrix from number `first` on.
    fn turn(&self, column_tiles: &[T], first: usize, across: &Schedule<T>, row_tile: &mut [T]) {
        let &Self { kernels, ref tables, lanes, width } = self;
        let strip = (first + lanes - 1) >> lanes.trailing_zeros();
        for (column, tile) in strips(width, lanes).zip(column_tiles.chunks(self.column_tile_len()))
        {
            let twiddles = &tables.twiddles[(strip * width + column) * 2 * lanes..];
            let from = Turn { tile, outputs: tables.down.outputs(), first, twiddles };
            kernels.turn(from, &across.inputs()[column..][..lanes.min(width)], row_tile);
        }
    }
}
