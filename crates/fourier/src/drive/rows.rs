//! The driver for rows, which divides them between tiles of many and the driver for one.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::shortcut::Choices;
use super::{Data, Directed, RowDriver, Scheduler, Workspace, padded, shortcut};
use crate::base::NoMemory;
use crate::kernels::{
    Ends, Folded, Kernels, Precision, RowKernel, RowTiles, Schedule, Select, Tiling, Transfer,
    butterfly_rows, grouped_rows,
};
use crate::plan::{Arrangement, Division, ManyRows, RowRecipe, RowsPlan, TilesPlan};
use crate::problem::Line;
use crate::tables::dense::groups;
use crate::tables::orders;
use crate::tables::real::correction;

pub struct Rows<T: 'static> {
    pub kernels: &'static dyn Kernels<T>,
    pub line: Line,
    pub division: Division,
    many_rows: Option<Batch<T>>,
    /// For rows of several channels, or of split parts.
    other_tiles: Option<Box<Directed<RowTiles<T>>>>,
    row_driver: Option<Arc<RowDriver<T>>>,
    /// That driver wrapped as a kernel, if it is not one, and needs no more scratch than the stack has.
    stack_kernel: Option<Box<RowKernel<T>>>,
    /// For a call on a single row, if the plan has another way for that.
    lone_driver: Option<Arc<RowDriver<T>>>,
}

type MakeRowDriver<T> =
    fn(Line, &RowRecipe, &RowsPlan, Select<T>) -> Result<RowDriver<T>, NoMemory>;

enum Batch<T: 'static> {
    InTiles(Box<Directed<RowTiles<T>>>),
    /// Rows that need no tile.
    InRegisters(Box<RowKernel<T>>),
}

impl<T: Precision> Rows<T> {
    pub fn new(
        plan: &RowsPlan,
        select: Select<T>,
        schedule: Scheduler,
        alone: MakeRowDriver<T>,
    ) -> Result<Self, NoMemory> {
        let (&RowsPlan { line, isa, division, .. }, kernels) = (plan, select(plan.isa));
        let (mut many_rows, mut other_tiles) = (None, None);
        match &plan.many_rows {
            None => {}
            Some(ManyRows::Butterflies) => {
                many_rows = Some(Batch::InRegisters(Box::new(butterfly_rows(kernels, line.len))))
            }
            Some(ManyRows::Grouped) => {
                many_rows = Some(Batch::InRegisters(Box::new(grouped_rows(
                    kernels,
                    groups(line, kernels.lanes())?,
                ))))
            }
            Some(ManyRows::Tiles(tiles)) => {
                let in_tiles = |arrangement| {
                    Directed::new(line, &|line| {
                        row_tiles(
                            line,
                            schedule(line, &tiles.recipe, isa)?,
                            tiles,
                            arrangement,
                            kernels,
                        )
                    })
                    .map(Box::new)
                };
                many_rows = Some(Batch::InTiles(in_tiles(Arrangement::PLAIN)?));
                other_tiles = tiles.other.map(in_tiles).transpose()?;
            }
        }
        let driver = |recipe: &Option<RowRecipe>| {
            recipe
                .as_ref()
                .map(|recipe| alone(line, recipe, plan, select).map(Arc::new))
                .transpose()
        };
        let (row_driver, lone_driver) = (driver(&plan.one_row)?, driver(&plan.lone_row)?);
        let stack_kernel = row_driver.as_ref().and_then(|driver| shortcut::as_kernel(driver, line));
        Ok(Self {
            kernels,
            line,
            division,
            many_rows,
            other_tiles,
            row_driver,
            stack_kernel,
            lone_driver,
        })
    }

    /// The kernels that need no scratch: for one row, for few and for more, each with the most rows that it is used for.
    #[inline(never)]
    pub fn whole_kernels(&self) -> Choices<'_, T> {
        let [lone, own] = [&self.lone_driver, &self.row_driver]
            .map(|driver| driver.as_deref()?.kernel().filter(|kernel| kernel.tile_len() == 0));
        let alone =
            own.or(self.stack_kernel.as_deref()).map(|kernel| (kernel, self.division.most_alone));
        let many = match &self.many_rows {
            Some(Batch::InRegisters(kernel))
                if alone.is_some() || self.division.most_alone == 0 =>
            {
                Some((&**kernel, usize::MAX))
            }
            _ => None,
        };
        [lone.map(|kernel| (kernel, 1)), alone, many]
    }

    /// As [`RowKernel::is_helped`], for the rows of a long batch.
    pub fn is_helped(&self) -> bool {
        let kernel = self.row_driver.as_deref().and_then(RowDriver::kernel);
        kernel.is_some_and(RowKernel::is_helped) && self.division.most_alone == usize::MAX
    }

    /// The kernel that does the whole of a call on so many rows, one at a time, if there is one.
    pub fn kernel_for(&self, count: usize) -> Option<&RowKernel<T>> {
        self.row_driver.as_deref()?.kernel().filter(|_| self.division.rows_in_tiles(count) == 0)
    }

    pub fn scratch_len(&self) -> usize {
        let tiles = match &self.many_rows {
            Some(Batch::InTiles(tiles)) => Some(tiles),
            _ => None,
        };
        let lens = tiles
            .into_iter()
            .chain(&self.other_tiles)
            .map(|tiles| padded(tiles.most(RowTiles::tile_len)));
        lens.fold(self.row_driver.as_ref().map_or(0, |driver| driver.scratch_len()), usize::max)
    }

    /// One packed row.
    #[inline]
    pub fn run_row(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match &self.row_driver {
            Some(driver) if self.division.rows_in_tiles(1) == 0 => driver.run(row, ends, work),
            _ => self.run(
                Transfer::row(
                    row.separate_input,
                    row.output,
                    self.line.going(ends.direction()).forms(),
                ),
                ends,
                work,
            ),
        }
    }

    /// The plan's `Division` says how many go in tiles, and the rest go to the row driver. They must be plain.
    pub fn run(&self, mut rows: Transfer<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        if self.line == Line::complex(1)
            && ends.scale == T::one()
            && let Some((input, output)) = rows.as_slices()
        {
            // Transposing would only slow the copy down.
            return input.into_iter().for_each(|input| output.copy_from_slice(input));
        }
        let (count, per_piece) = (rows.count(), work.per_piece(self.line.len));
        let tiled = self.division.rows_in_tiles(count);
        if tiled > 0 {
            self.run_in_tiles(rows.some(0, tiled), false, ends, work.reborrow());
        }
        let Some(driver) = self.row_driver.as_deref().filter(|_| tiled < count) else { return };
        let run = |mut rows: Transfer<'_, T>, mut work: Workspace<'_, T>| match driver.kernel() {
            Some(kernel) => kernel.run(&mut rows, ends, work.scratch, work.streaming),
            None => (0..rows.count()).for_each(|index| {
                let mut row = rows.some(index, 1);
                let (separate_input, output) = row.as_slices().expect("the rows are plain");
                driver.run(Data { separate_input, output }, ends, work.reborrow());
            }),
        };
        match work.helpers {
            Some(helpers) if (count - tiled).div_ceil(per_piece) > helpers.count => {
                work.share(driver.scratch_len(), rows.some(tiled, count).bands(per_piece, 1), run)
            }
            // With too few to go round, each row in turn gets all the threads.
            _ => run(rows.some(tiled, count), work),
        }
    }

    /// A row to each lane. Rows that `are_arranged` have the plan's other arrangement. Panics unless the plan has such tiles.
    pub fn run_in_tiles(
        &self,
        rows: Transfer<'_, T>,
        are_arranged: bool,
        ends: Ends<T>,
        mut work: Workspace<'_, T>,
    ) {
        let tiles = match (&self.many_rows, self.other_tiles.as_ref().filter(|_| are_arranged)) {
            (_, Some(tiles)) | (Some(Batch::InTiles(tiles)), _) => tiles,
            (Some(Batch::InRegisters(kernel)), _) => {
                let pieces = rows.bands(work.per_piece(self.line.len), 1);
                return work.share(0, pieces, |mut rows, work| {
                    kernel.run(&mut rows, ends, work.scratch, work.streaming)
                });
            }
            (None, None) => unreachable!("the division gives rows only to tiles that there are"),
        };
        let (tiles, ends) = tiles.get(ends);
        if work.helpers.is_none() {
            return tiles.run(rows, ends, work.scratch, work.streaming);
        }
        let piece = tiles
            .rows_at_once()
            .saturating_mul(work.per_piece(tiles.rows_at_once() * rows.sink().len));
        work.share(padded(tiles.tile_len()), rows.bands(piece, 1), |rows, work| {
            tiles.run(rows, ends, work.scratch, work.streaming)
        });
    }
}

fn row_tiles<T: Precision>(
    line: Line,
    schedule: Schedule,
    plan: &TilesPlan,
    arrangement: Arrangement,
    kernels: &'static dyn Kernels<T>,
) -> Result<RowTiles<T>, NoMemory> {
    let tiling = |schedule: Schedule, copies: usize| {
        let orders = orders(line, &schedule, copies, arrangement, kernels.lanes())?;
        Tiling::new(
            kernels,
            schedule,
            orders,
            copies * line.extent().larger(),
            plan.gathers && arrangement == Arrangement::PLAIN,
        )
    };
    let (mut folded, correction) = (None, correction(line));
    if let channels @ 2.. = arrangement.channels {
        return Ok(RowTiles {
            kernels,
            single: tiling(schedule.repeated(channels)?, channels)?,
            folded,
            correction,
        });
    }
    if plan.fold > 1 {
        folded = Some(Folded {
            tiling: tiling(schedule.repeated(plan.fold)?, plan.fold)?,
            rows: plan.fold,
            span: schedule.spare(),
        });
    }
    Ok(RowTiles { kernels, single: tiling(schedule, 1)?, folded, correction })
}
