//! The four-step driver: the row is a matrix, and the lanes take its columns, and then its rows.
//!
//! All the input is in tiles before any output is written, so working in place costs nothing.

use super::{Needs, Panel, Workspace};
use crate::kernels::{
    self, Divisible, Element, Ends, Grid, GridMut, Kernels, OneTile, Prefetch, Schedule, Turn,
    as_reals, as_reals_mut,
};
use crate::plan::{FourStep, L2_BYTES};
use crate::simd::strips;
use crate::tables::FourStepTables;
use crate::{Buffers, Error, Float};

/// Up to this size, moving one tile between the cores costs more than sharing its work saves.
const SHARED_BYTES: usize = 2 << 20;

pub struct FourStepRow<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    tables: FourStepTables<T>,
    lanes: usize,
    width: usize,
    columns: Panel,
    /// Each thread has its own.
    rows: Panel,
    /// Of fetching the next panel's tiles or, with one tile, the next row of a batch.
    pace: usize,
}

impl<T: Float> FourStepRow<T> {
    pub fn new(plan: &FourStep) -> Result<Self, Error> {
        let kernels = kernels::select(plan.isa);
        let (lanes, width) = (kernels.lanes(), plan.across.len());
        let tables = FourStepTables::new(plan, lanes)?;
        let columns = Panel::new(&tables.down, lanes, width);
        let rows = tables.across.as_ref().map(|across| Panel::new(across, lanes, plan.down.len()));
        let rows = rows.unwrap_or_default();
        let (height, slot_bytes) = (plan.down.len(), 2 * plan.isa.vector_bytes());
        let (bytes, visits) = (height * slot_bytes, tables.down.visits());
        let pace = match plan.in_registers {
            true if bytes <= L2_BYTES / 4 => Prefetch::pace(plan.isa, bytes, visits + height),
            // The first pass is part of loading a panel, which does its own fetching.
            false if width.div_ceil(lanes) * bytes > L2_BYTES => {
                Prefetch::pace(plan.isa, bytes / 2, visits.saturating_sub(height))
            }
            _ => 0,
        };
        Ok(Self { kernels, tables, lanes, width, columns, rows, pace })
    }

    fn column_tiles_len(&self) -> usize {
        Needs::whole_lines(strips(self.width, self.lanes).len() * self.columns.tile_len)
    }

    pub fn needs(&self) -> Needs {
        let rows = self.rows.needs();
        Needs { tiles: self.column_tiles_len() + rows.tiles, ..rows }
    }

    #[inline(always)]
    pub fn run(&self, mut row: Buffers<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let FourStepTables { down, across, twiddles } = &self.tables;
        if let Some(across) = across {
            return self.run_in_tiles(across, row, ends, work);
        }
        if work.threads > 1
            && size_of_val(row.input()) > SHARED_BYTES
            && let Some(down) = Divisible::new(down)
        {
            return self.share_one_tile(down, row, ends, work);
        }
        let streams = [row.output().as_ptr_range().end, row.input().as_ptr_range().end];
        let ahead = &mut Prefetch::new(streams, if work.streaming { self.pace } else { 0 });
        let (input, output) = row.into_parts();
        self.kernels.four_step_in_tile(
            input,
            output,
            OneTile { down, twiddles, tile: work.tiles, ends, ahead },
        );
    }

    #[inline(never)]
    fn share_one_tile(
        &self,
        passes: Divisible<'_, T>,
        mut row: Buffers<'_, T>,
        ends: Ends<T>,
        work: Workspace<'_, T>,
    ) {
        let (kernels, lanes, FourStepTables { down, twiddles, .. }) =
            (self.kernels, self.lanes, &self.tables);
        let (tile, mut work) = (work.tiles, Workspace { tiles: &mut [], ..work });
        let (slots, nothing) = (work.per_piece(lanes), Needs::default());
        let input = Grid::new(as_reals(row.input()), Element::Complex, down.len(), lanes);
        work.share(nothing, passes.first_pass(input, ends.swap, tile, slots), |piece, _| {
            kernels.run_piece(piece)
        });
        work.share(nothing, passes.other_passes(tile), |piece, _| kernels.run_piece(piece));
        let output = GridMut::new(as_reals_mut(row.output()), Element::Complex, lanes, down.len());
        work.share(nothing, output.bands(slots, lanes), |band, _| {
            kernels.finish_band(tile, down.outputs(), twiddles, band, ends)
        });
    }

    #[inline(never)]
    fn run_in_tiles(
        &self,
        across: &Schedule<T>,
        mut row: Buffers<'_, T>,
        ends: Ends<T>,
        work: Workspace<'_, T>,
    ) {
        let &Self { kernels, ref tables, lanes, width, columns, rows, .. } = self;
        let (FourStepTables { down, twiddles, .. }, height) = (tables, tables.down.len());
        let (tiles, rest) = work.tiles.split_at_mut(self.column_tiles_len());
        let input = Grid::new(as_reals(row.input()), Element::Complex, height, width);
        let mut work = Workspace { tiles: rest, ..work };
        let panels = tiles.chunks_mut(columns.tile_len * (columns.width >> lanes.trailing_zeros()));
        let panels = panels.zip((0..width).step_by(columns.width));
        work.share(Needs::default(), panels, |(tiles, first), _| {
            let input = input.columns(first.min(width.saturating_sub(lanes)), columns.width);
            let next = tiles.as_ptr_range().end;
            let ahead = &mut Prefetch::new([next, next.wrapping_add(tiles.len() / 2)], self.pace);
            kernels.transform_columns(input, down, tiles, ends.swap, ahead);
        });

        let output = GridMut::new(as_reals_mut(row.output()), Element::Complex, width, height);
        let band = rows.width.saturating_mul(work.per_piece(rows.width * width));
        let strip_twiddles = (lanes + strips(width, lanes).len()) * 2 * lanes;
        work.share(rows.needs(), output.bands(band, lanes), |(start, band), work| {
            for (offset, output) in band.bands(rows.width, lanes) {
                for (strip, first) in strips(output.reading().width(), lanes).enumerate() {
                    let (first, tile) =
                        (start + offset + first, &mut work.tiles[strip * rows.tile_len..]);
                    let twiddles = &twiddles
                        [((first + lanes - 1) >> lanes.trailing_zeros()) * strip_twiddles..];
                    kernels.turn(Turn { tiles, down, first, twiddles }, across.inputs(), tile);
                    kernels.run(across, tile, &mut Prefetch::none());
                }
                kernels.store_columns(work.tiles, across, output, ends);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::plan::{Algorithm, Plan, RowRecipe, Tier};
    use crate::simd::Isa;

    #[test]
    fn threads_can_share_a_long_row() {
        for cap in Isa::best().and_narrower() {
            // A prime's own transform is never cut up, so there must be more of them than lanes.
            let primes = [16, 32, 48].into_iter().filter(|&count| 4 * count > cap.vector_bytes());
            for len in primes.map(|count| count * 65_537).chain([1 << 20, 1_000_000]) {
                let plan = cap.cap(|| Plan::new::<f32>(Tier::Planned, Algorithm::Decompose, len));
                let Some(RowRecipe::FourStep(plan)) = plan.unwrap().one_row_for(None).cloned()
                else {
                    panic!("{len} has factors");
                };
                // Only the tables: a driver would have the unit tests compile every kernel again.
                let tables =
                    FourStepTables::<f32>::new(&plan, plan.isa.vector_bytes() / 4).unwrap();
                let shared = tables.across.is_some() || Divisible::new(&tables.down).is_some();
                assert!(shared, "{len} on {cap}");
            }
        }
    }
}
