//! The driver for an axis that is not the last: neighbouring lines go to the lanes, where they lie.

use super::{Data, Extent, Line, Needs, Workspace};
use crate::kernels::{self, Ends, Grid, GridMut, Kernels, Schedule};
use crate::plan::Plan;
use crate::{Error, Float};

pub struct Columns<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    schedule: Schedule<T>,
    line: Line,
    /// The lines that lie side by side in each block of the array.
    width: usize,
}

impl<T: Float> Columns<T> {
    pub fn new(line: Line, width: usize) -> Result<Self, Error> {
        let (isa, recipe) = Plan::for_columns::<T>(line.complex_len(), width);
        let schedule = line.schedule(&recipe, isa)?;
        Ok(Self { kernels: kernels::select(isa), schedule, line, width })
    }

    pub fn extent(&self) -> Extent {
        self.line.extent() * self.width
    }

    pub fn needs(&self) -> Needs {
        Needs::tiles(self.schedule.span() * 2 * self.kernels.lanes())
    }

    pub fn run(&self, data: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let blocks = self.extent() * work.per_piece(self.line.len * self.width);
        work.share_or_lend(self.needs(), data.chunks(blocks), |blocks, mut work| {
            blocks.chunks(self.extent()).for_each(|block| self.block(block, ends, &mut work));
        });
    }

    fn block(&self, block: Data<'_, T>, ends: Ends<T>, work: &mut Workspace<'_, T>) {
        let (kernels, schedule, lanes) = (self.kernels, &self.schedule, self.kernels.lanes());
        let [(from, inputs), (to, outputs)] = self.line.sides();
        let input = block.separate_input.map(|input| Grid::new(input, from, inputs, self.width));
        let band = lanes.saturating_mul(work.per_piece(self.line.len * lanes));
        let bands = GridMut::new(block.output, to, outputs, self.width).bands(band, 1);
        work.share(self.needs(), bands, |(start, mut band), work| {
            for first in (0..band.reading().width()).step_by(lanes) {
                let output = band.columns(first, lanes);
                let input = input.map_or(output.reading(), |all| all.columns(start + first, lanes));
                kernels.transform_columns(input, schedule, work.tiles, ends.swap);
                kernels.store_columns(work.tiles, schedule.outputs(), output, ends);
            }
        });
    }
}
