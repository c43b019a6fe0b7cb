//! The one-row driver: the row is a matrix, and the lanes take its columns, and then its rows.
//!
//! All the input is in tiles before any output is written, so working in place costs nothing.

use super::Needs;
use crate::kernels::{Ends, Grid, Kernels, Prefetch, Schedule, Turn};
use crate::plan::FourStep;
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
        let kernels = T::kernels(plan.isa);
        let (lanes, width) = (kernels.lanes(), plan.across.len());
        Ok(Self { kernels, tables: FourStepTables::new(plan, lanes)?, lanes, width })
    }

    /// The length of each tile of columns. An odd number of slots keeps the same slot of
    /// successive tiles in different sets of the cache.
    fn column_tile_len(&self) -> usize {
        (self.tables.down.span() | 1) * 2 * self.lanes
    }

    fn strips(&self, count: usize) -> impl Iterator<Item = usize> {
        FourStepTables::<T>::strips(count, self.lanes)
    }

    pub fn needs(&self) -> Needs {
        let across = self.tables.across.as_ref().map_or(0, Schedule::span) * 2 * self.lanes;
        Needs { tiles: self.width.div_ceil(self.lanes) * self.column_tile_len() + across, row: 0 }
    }

    pub fn run(&self, mut row: Buffers<'_, T>, ends: Ends<T>, tiles: &mut [T], ahead: Prefetch) {
        let Self { kernels, tables: FourStepTables { down, across, twiddles }, lanes, width } =
            self;
        let (lanes, width, height) = (*lanes, *width, down.len());
        let (tile_len, tile_count) = (self.column_tile_len(), width.div_ceil(lanes));
        let (column_tiles, row_tile) = tiles.split_at_mut(tile_count * tile_len);
        let mut ahead = ahead.over(tile_count * down.visits().saturating_sub(height));

        for (first, tile) in self.strips(width).zip(column_tiles.chunks_exact_mut(tile_len)) {
            let columns =
                Grid { data: &row.input()[first..], stride: width, width: lanes.min(width) };
            kernels.transform_columns(columns, down, tile, ends.swap, &mut ahead);
        }

        let Some(across) = across else {
            let from = Turn { tile: column_tiles, outputs: down.outputs(), first: 0, twiddles };
            return kernels.finish_row(from, row.output(), ends, &mut ahead);
        };
        for (first, twiddles) in self.strips(height).zip(twiddles.chunks_exact(width * 2 * lanes)) {
            for (column, tile) in self.strips(width).zip(column_tiles.chunks_exact(tile_len)) {
                let twiddles = &twiddles[column * 2 * lanes..];
                let to_slots = &across.inputs()[column..][..lanes.min(width)];
                kernels.turn(
                    Turn { tile, outputs: down.outputs(), first, twiddles },
                    to_slots,
                    row_tile,
                );
            }
            kernels.run(across, row_tile, &mut ahead);
            let to =
                Grid { data: &mut row.output()[first..], stride: height, width: lanes.min(height) };
            kernels.store_columns(row_tile, across.outputs(), to, ends);
        }
    }
}
