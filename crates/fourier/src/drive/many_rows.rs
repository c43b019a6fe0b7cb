//! The many-rows driver: one row to each lane, so that every length runs at full vector width.
//!
//! Short rows go several to a lane, which fills the squares that they are transposed in and shares
//! the cost of starting each pass. The arithmetic on a row is the same either way.

use super::{Data, Extent, Line, Needs, Workspace};
use crate::kernels::{self, Element, Ends, Kernels, Prefetch, RowSchedule, RowTile, Schedule};
use crate::plan::{L1_BYTES, Recipe};
use crate::simd::Isa;
use crate::{Error, Float};

/// Rows are folded up to this many slots, which leaves the tile well inside L1.
const FOLDED_SLOTS: usize = 192;

pub struct ManyRows<T: 'static> {
    line: Line,
    single: Tiling<T>,
    folded: Option<Tiling<T>>,
}

/// One way to fill a tile.
struct Tiling<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    passes: RowSchedule<T>,
    /// Of all the rows in a tile.
    extent: Extent,
    /// The passes fetch the next tile's input and output.
    pace: usize,
}

impl<T: Float> ManyRows<T> {
    /// For so many rows or, with `None`, for any number.
    pub fn new(line: Line, recipe: &Recipe, isa: Isa, rows: Option<usize>) -> Result<Self, Error> {
        let schedule = line.schedule(recipe, isa)?;
        let fold = FOLDED_SLOTS / schedule.span();
        let tiles = rows.map_or(usize::MAX, |rows| rows / (isa.vector_bytes() / size_of::<T>()));
        let fold = 1 << fold.min(tiles).max(1).ilog2();
        let folded = (fold > 1).then(|| schedule.repeated(fold)).transpose()?;
        let folded = folded.map(|schedule| Tiling::new(schedule, line, fold, isa)).transpose()?;
        Ok(Self { line, single: Tiling::new(schedule, line, 1, isa)?, folded })
    }

    fn largest(&self) -> &Tiling<T> {
        self.folded.as_ref().unwrap_or(&self.single)
    }

    pub fn needs(&self) -> Needs {
        Needs::tiles(self.largest().passes.schedule.span() * 2 * self.single.kernels.lanes())
    }

    pub fn run(&self, data: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let (tile, elements) = (self.largest().extent, self.line.slot_elements());
        let pieces = data.chunks(tile * work.per_piece(tile.output / 2 + 1));
        work.share(self.needs(), pieces, |mut rows, work| {
            if let Some(folded) = self.folded.as_ref().filter(|_| rows.output.len() >= tile.output)
            {
                let (count, whole) = (rows.output.len() / tile.output, rows);
                let (whole, rest) = whole.split_at(tile * count);
                folded.run(whole, elements, ends, work.tiles);
                rows = rest;
            }
            self.single.run(rows, elements, ends, work.tiles);
        });
    }
}

impl<T: Float> Tiling<T> {
    fn new(schedule: Schedule<T>, line: Line, fold: usize, isa: Isa) -> Result<Self, Error> {
        let (kernels, lane) = (kernels::select(isa), line.extent() * fold);
        let bytes = isa.vector_bytes() * lane.input.max(lane.output);
        let pace = Prefetch::pace(isa, bytes, schedule.visits());
        // The passes take the elements out of order, so the rows must stay in the cache.
        let gathers = kernels.gathers()
            && bytes <= L1_BYTES / 2
            && line.slot_elements() == [Element::Complex; 2];
        let passes = RowSchedule::new(schedule, gathers.then(|| line.complex_len()))?;
        Ok(Self { kernels, passes, extent: lane * kernels.lanes(), pace })
    }

    fn run(&self, data: Data<'_, T>, elements: [Element; 2], ends: Ends<T>, tile: &mut [T]) {
        let Self { kernels, passes, extent, pace } = self;
        let pace = if data.output.len() > extent.output { *pace } else { 0 };
        let mut by = RowTile { passes, elements, tile, ends, ahead: Prefetch::none() };
        for rows in data.chunks(*extent) {
            by.ahead = Prefetch::new(
                [rows.output.as_ptr_range().end, rows.input().as_ptr_range().end],
                pace,
            );
            kernels.rows_in_lanes(rows.separate_input, rows.output, &mut by);
        }
    }
}
