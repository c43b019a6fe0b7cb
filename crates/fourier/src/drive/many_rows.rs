//! The many-rows driver: one row to each lane, so that every length runs at full vector width.

use super::{Data, Line, Needs, Workspace};
use crate::kernels::{self, Ends, Kernels, Prefetch, Schedule};
use crate::plan::Recipe;
use crate::simd::Isa;
use crate::{Error, Float};

pub struct ManyRows<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    schedule: Schedule<T>,
    line: Line,
    /// The passes fetch this tile's output and the next one's input.
    pace: usize,
}

impl<T: Float> ManyRows<T> {
    pub fn new(line: Line, recipe: &Recipe, isa: Isa) -> Result<Self, Error> {
        let schedule = line.schedule(recipe, isa)?;
        let bytes = isa.vector_bytes() * line.extent().input.max(line.extent().output);
        let pace = Prefetch::pace(isa, bytes, schedule.visits());
        Ok(Self { kernels: kernels::select(isa), schedule, line, pace })
    }

    pub fn needs(&self) -> Needs {
        Needs::tiles(self.schedule.span() * 2 * self.kernels.lanes())
    }

    pub fn run(&self, data: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let lanes = self.kernels.lanes();
        let piece = self.line.extent() * lanes * work.per_piece(self.line.len * lanes);
        work.share(self.needs(), data.chunks(piece), |rows, work| {
            self.tiles(rows, ends, work.tiles)
        });
    }

    fn tiles(&self, data: Data<'_, T>, ends: Ends<T>, tile: &mut [T]) {
        let Self { kernels, schedule, line, pace } = self;
        let (extent, [from, to]) = (line.extent() * kernels.lanes(), line.slot_elements());
        let pace = if data.output.len() > extent.output { *pace } else { 0 };
        for rows in data.chunks(extent) {
            let streams = [rows.output.as_ptr(), rows.input().as_ptr_range().end];
            kernels.load_rows(rows.input(), from, schedule.inputs(), tile, ends.swap);
            kernels.run(schedule, tile, Prefetch::new(streams, pace));
            kernels.store_rows(tile, schedule.outputs(), rows.output, to, ends);
        }
    }
}
