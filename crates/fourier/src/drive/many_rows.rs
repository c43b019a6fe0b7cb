//! The many-rows driver: one row to each lane, so that every length runs at full vector width.

use super::Needs;
use crate::kernels::{Ends, Kernels, Schedule};
use crate::plan::Recipe;
use crate::simd::Isa;
use crate::{Buffers, Error, Float, tables};

pub struct ManyRows<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    schedule: Schedule<T>,
}

impl<T: Float> ManyRows<T> {
    pub fn new(recipe: &Recipe, isa: Isa) -> Result<Self, Error> {
        Ok(Self { kernels: T::kernels(isa), schedule: tables::schedule(recipe, isa)? })
    }

    pub fn needs(&self) -> Needs {
        Needs { tiles: self.schedule.span() * 2 * self.kernels.lanes(), row: 0 }
    }

    pub fn run(&self, mut buffers: Buffers<'_, T>, ends: Ends<T>, tile: &mut [T]) {
        let Self { kernels, schedule } = self;
        let (total, tile_len) = (buffers.input().len(), schedule.len() * kernels.lanes());
        for start in (0..total).step_by(tile_len) {
            let rows = start..total.min(start + tile_len);
            let mut ahead = buffers.ahead(rows.clone()).over(schedule.visits());
            kernels.load_rows(&buffers.input()[rows.clone()], schedule.inputs(), tile, ends.swap);
            kernels.run(schedule, tile, &mut ahead);
            kernels.store_rows(tile, schedule.outputs(), &mut buffers.output()[rows], ends);
        }
    }
}
