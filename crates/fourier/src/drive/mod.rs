//! Step 3, move data: walks the caller's rows, and feeds them to the kernels a tile at a time.

mod convolved;
mod four_step;
mod many_rows;
mod scratch;

use convolved::ConvolvedRow;
use four_step::FourStepRow;
use many_rows::ManyRows;
pub use scratch::{Needs, Scratch};

use crate::kernels::Ends;
use crate::plan::{Plan, RowRecipe};
use crate::tables::Hankel;
use crate::{Buffers, Error, Float};

/// A plan's drivers, with their tables.
pub struct Engine<T: 'static> {
    many_rows: Option<ManyRows<T>>,
    one_row: Option<OneRow<T>>,
}

enum OneRow<T: 'static> {
    FourStep(FourStepRow<T>),
    Convolved(ConvolvedRow<T>),
}

impl<T: Float> Engine<T> {
    /// Makes the tables for any number of rows.
    pub fn new(plan: &Plan) -> Result<Self, Error> {
        Self::with_drivers(plan, true, true)
    }

    /// Makes only the tables that so many rows need.
    pub fn for_rows(plan: &Plan, rows: usize) -> Result<Self, Error> {
        let tiled = plan.rows_in_tiles(rows);
        Self::with_drivers(plan, tiled > 0, tiled < rows)
    }

    fn with_drivers(plan: &Plan, many_rows: bool, one_row: bool) -> Result<Self, Error> {
        let many_rows = plan.many_rows.as_ref().filter(|_| many_rows);
        let one_row = plan.one_row.as_ref().filter(|_| one_row);
        Ok(Self {
            many_rows: many_rows
                .map(|(_, recipe)| ManyRows::new(recipe, plan.isa()))
                .transpose()?,
            one_row: one_row.map(|(_, recipe)| OneRow::new(recipe)).transpose()?,
        })
    }

    pub fn needs(&self) -> Needs {
        let many_rows = self.many_rows.as_ref().map(ManyRows::needs);
        let one_row = self.one_row.as_ref().map(OneRow::needs);
        many_rows.unwrap_or_default().union(one_row.unwrap_or_default())
    }

    /// The buffers must be `rows` whole rows, and the scratch must meet [`Engine::needs`].
    pub fn run(
        &self,
        plan: &Plan,
        rows: usize,
        mut buffers: Buffers<'_, T>,
        ends: Ends<T>,
        scratch: &mut Scratch<T>,
    ) {
        let (len, tiled) = (plan.len, plan.rows_in_tiles(rows));
        if len == 1 {
            // Every norm is 1 here, and transposing would only slow the copy down.
            if let Buffers::OutOfPlace(input, output) = buffers {
                output.copy_from_slice(input);
            }
            return;
        }
        if let Some(driver) = self.many_rows.as_ref().filter(|_| tiled > 0) {
            driver.run(buffers.part(0..tiled * len), ends, &mut scratch.tiles);
        }
        if let Some(driver) = &self.one_row {
            for row in tiled..rows {
                driver.run(buffers.part(row * len..(row + 1) * len), ends, scratch);
            }
        }
    }
}

impl<T: Float> OneRow<T> {
    fn new(recipe: &RowRecipe) -> Result<Self, Error> {
        let (hankel, inner) = match recipe {
            RowRecipe::FourStep(plan) => return FourStepRow::new(plan).map(Self::FourStep),
            RowRecipe::Bluestein { len, padded } => (Hankel::Bluestein(*len), padded),
            RowRecipe::Rader { prime, inner } => (Hankel::Rader(*prime), inner),
        };
        ConvolvedRow::new(hankel, inner).map(Self::Convolved)
    }

    fn needs(&self) -> Needs {
        match self {
            Self::FourStep(driver) => driver.needs(),
            Self::Convolved(driver) => driver.needs(),
        }
    }

    fn run(&self, row: Buffers<'_, T>, ends: Ends<T>, scratch: &mut Scratch<T>) {
        match self {
            Self::FourStep(driver) => driver.run(row, ends, &mut scratch.tiles),
            Self::Convolved(driver) => driver.run(row, ends, scratch),
        }
    }
}
