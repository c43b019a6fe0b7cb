//! The many-rows driver: one row to each lane, so that every length runs at full vector width.

use super::Needs;
use crate::kernels::{self, Ends, Kernels, Prefetch, Schedule};
use crate::plan::Recipe;
use crate::simd::Isa;
use crate::{Buffers, Error, Float, tables};

pub struct ManyRows<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    schedule: Schedule<T>,
    /// The passes fetch this tile's output and the next one's input.
    pace: usize,
}

impl<T: Float> ManyRows<T> {
    pub fn new(recipe: &Recipe, isa: Isa) -> Result<Self, Error> {
        let schedule = tables::schedule(recipe, isa)?;
        let pace = Prefetch::pace(isa, 2 * isa.vector_bytes() * schedule.len(), schedule.visits());
        Ok(Self { kernels: kernels::select(isa), schedule, pace })
    }

    pub fn needs(&self) -> Needs {
        Needs { tiles: self.schedule.span() * 2 * self.kernels.lanes(), row: 0 }
    }

    pub fn run(&self, mut buffers: Buffers<'_, T>, ends: Ends<T>, tile: &mut [T]) {
        let Self { kernels, schedule, pace } = self;
        let (total, tile_len) = (buffers.input().len(), schedule.len() * kernels.lanes());
        let pace = if total > tile_len { *pace } else { 0 };
        let mut rows = 0..total.min(tile_len);
        while !rows.is_empty() {
            let streams =
                [buffers.output()[rows.start..].as_ptr(), buffers.input()[rows.end..].as_ptr()];
            kernels.load_rows(&buffers.input()[rows.clone()], schedule.inputs(), tile, ends.swap);
            kernels.run(schedule, tile, Prefetch::new(streams, pace));
            kernels.store_rows(tile, schedule.outputs(), &mut buffers.output()[rows.clone()], ends);
            rows = rows.end..total.min(rows.end + tile_len);
        }
    }
}
