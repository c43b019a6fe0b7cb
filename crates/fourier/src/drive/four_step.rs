//! The one-row driver: the row is a matrix, and the lanes take its columns, and then its rows.
//!
//! All the input is in tiles before any output is written, so working in place costs nothing.

use super::Needs;
use crate::kernels::{self, Ends, Grid, Kernels, Prefetch, Schedule, Turn};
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

    pub fn needs(&self) -> Needs {
        let across = self.tables.across.as_ref().map_or(0, Schedule::span) * 2 * self.lanes;
        Needs { tiles: self.width.div_ceil(self.lanes) * self.column_tile_len() + across, row: 0 }
    }

    pub fn run(&self, mut row: Buffers<'_, T>, ends: Ends<T>, tiles: &mut [T]) {
        let &Self { kernels, ref tables, lanes, width } = self;
        let FourStepTables { down, across, twiddles } = tables;
        let (height, tile_len) = (down.len(), self.column_tile_len());
        let (column_tiles, row_tile) = tiles.split_at_mut(strips(width, lanes).len() * tile_len);

        for (index, first) in strips(width, lanes).enumerate() {
            let columns =
                Grid { data: &row.input()[first..], stride: width, width: lanes.min(width) };
            let tile = &mut column_tiles[index * tile_len..];
            kernels.transform_columns(columns, down, tile, ends.swap);
        }

        let Some(across) = across else {
            let from = Turn { tile: column_tiles, outputs: down.outputs(), first: 0, twiddles };
            return kernels.finish_row(from, row.output(), ends);
        };
        for (strip, first) in strips(height, lanes).enumerate() {
            for (index, column) in strips(width, lanes).enumerate() {
                let tile = &column_tiles[index * tile_len..];
                let twiddles = &twiddles[(strip * width + column) * 2 * lanes..];
                let from = Turn { tile, outputs: down.outputs(), first, twiddles };
                kernels.turn(from, &across.inputs()[column..][..lanes.min(width)], row_tile);
            }
            kernels.run(across, row_tile, Prefetch::NOTHING);
            let to =
                Grid { data: &mut row.output()[first..], stride: height, width: lanes.min(height) };
            kernels.store_columns(row_tile, across.outputs(), to, ends);
        }
    }
}
