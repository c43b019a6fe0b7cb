//! The driver for an axis that is not the last: neighbouring lines go to the lanes, where they lie.

use super::{Data, Extent, Line, Needs, Panel, Workspace};
use crate::kernels::{self, Ends, Grid, GridMut, Kernels, Prefetch, Schedule};
use crate::plan::{Plan, Recipe};
use crate::simd::Isa;
use crate::{Error, Float};

pub struct Columns<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    schedule: Schedule<T>,
    line: Line,
    /// The lines that lie side by side in each block of the array.
    width: usize,
    panel: Panel,
}

impl<T: Float> Columns<T> {
    pub fn new(line: Line, width: usize) -> Result<Self, Error> {
        let (isa, recipe) = Plan::for_columns::<T>(line.complex_len(), width);
        Self::by(isa, &recipe, line, width)
    }

    pub fn by(isa: Isa, recipe: &Recipe, line: Line, width: usize) -> Result<Self, Error> {
        let schedule = line.schedule(recipe, isa)?;
        let kernels = kernels::select(isa);
        let panel = Panel::new(&schedule, kernels.lanes(), width);
        Ok(Self { kernels, schedule, line, width, panel })
    }

    pub fn extent(&self) -> Extent {
        self.line.extent() * self.width
    }

    pub fn needs(&self) -> Needs {
        self.panel.needs()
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
        let band =
            self.panel.width.saturating_mul(work.per_piece(self.line.len * self.panel.width));
        let bands = GridMut::new(block.output, to, outputs, self.width).bands(band, lanes);
        work.share(self.needs(), bands, |(start, band), work| {
            for (first, output) in band.bands(self.panel.width, lanes) {
                let in_place = output.reading();
                let input =
                    input.map_or(in_place, |all| all.columns(start + first, in_place.width()));
                kernels.transform_columns(
                    input,
                    schedule,
                    work.tiles,
                    ends.swap,
                    &mut Prefetch::none(),
                );
                kernels.store_columns(work.tiles, schedule, output, ends);
            }
        });
    }
}
