//! The driver for lines that are neighbours in memory: they go to the lanes, where they lie.

use alloc::sync::Arc;

use super::{Directed, Scheduler, Workspace, padded};
use crate::base::NoMemory;
use crate::kernels::{
    ColumnButterflies, ColumnKernel, Ends, PanelPasses, Panels, Precision, Select, Transfer,
};
use crate::plan::{ColumnsPlan, ColumnsRecipe, PanelSize};

use crate::tables::real::correction;

pub struct Columns<T: 'static>(pub Directed<Arc<ColumnKernel<T>>>);

impl<T: Precision> Columns<T> {
    pub fn new(
        &ColumnsPlan { line, isa, ref recipe, .. }: &ColumnsPlan,
        select: Select<T>,
        schedule: Scheduler,
    ) -> Result<Self, NoMemory> {
        let kernels = select(isa);
        let kernel = Directed::new(line, &|line| {
            Ok(Arc::new(match *recipe {
                ColumnsRecipe::Butterfly => {
                    ColumnKernel::Butterflies(ColumnButterflies::new(kernels, line.len))
                }
                ColumnsRecipe::Dense => unreachable!("only cosine lines are dense"),
                ColumnsRecipe::Panels(ref recipe, PanelSize { width, tiles, overflows }) => {
                    let passes = PanelPasses::new(
                        schedule(line, recipe, isa)?,
                        kernels,
                        line.len.is_multiple_of(2),
                        recipe.is_in_order(),
                    )?;
                    ColumnKernel::Panels(Panels {
                        passes,
                        width,
                        tiles,
                        overflows,
                        correction: correction(line),
                    })
                }
            }))
        });
        kernel.map(Self)
    }

    #[inline(never)]
    pub fn scratch_len(&self) -> usize {
        padded(self.0.most(|kernel| kernel.tile_len()))
    }

    pub fn run(&self, lines: Transfer<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let (kernel, ends) = self.0.get(ends);
        let [unit, least] = kernel.widths();
        let band = work.band_width(lines.count(), lines.sink().len, unit);
        work.share(self.scratch_len(), lines.bands(band, least), |mut band, work| {
            kernel.run(&mut band, ends, work.scratch)
        });
    }
}
