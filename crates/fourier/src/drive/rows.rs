//! The driver for rows, which shares them between the many-rows and the one-row drivers.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::{Data, Extent, Line, ManyRows, Needs, OneRow, RealRow, Workspace};
use crate::kernels::Ends;
use crate::plan::Plan;
use crate::{Direction, Error, Float};

pub struct Rows<T: 'static> {
    line: Line,
    plan: Plan,
    many_rows: Option<ManyRows<T>>,
    one_row: Option<Single<T>>,
}

enum Single<T: 'static> {
    Complex(Box<OneRow<T>>),
    Real(Arc<RealRow<T>>, Direction),
}

impl<T: Float> Rows<T> {
    /// Makes the tables for a complex transform of so many rows or, with `None`, of any number.
    pub fn complex(plan: &Plan, rows: Option<usize>) -> Result<Self, Error> {
        let tiled = |rows| plan.rows_in_tiles(rows);
        let one_row = plan.one_row.as_ref().filter(|_| rows.is_none_or(|rows| tiled(rows) < rows));
        let one_row = one_row.map(|(_, recipe)| OneRow::new(recipe)).transpose()?;
        let tiles = rows.is_none_or(|rows| tiled(rows) > 0);
        Self::new(
            Line { len: plan.len, real: None },
            plan,
            tiles,
            one_row.map(Box::new).map(Single::Complex),
        )
    }

    /// Makes the tables for a real transform, forward and then inverse.
    pub fn real(plan: &Plan, len: usize) -> Result<[Self; 2], Error> {
        let one_row =
            plan.one_row.as_ref().map(|(_, recipe)| RealRow::new(len, recipe, plan.isa()));
        let one_row = one_row.transpose()?.map(Arc::new);
        let [forward, inverse] = [Direction::Forward, Direction::Inverse].map(|direction| {
            let one_row = one_row.clone().map(|driver| Single::Real(driver, direction));
            Self::new(Line { len, real: Some(direction) }, plan, true, one_row)
        });
        Ok([forward?, inverse?])
    }

    fn new(
        line: Line,
        plan: &Plan,
        tiles: bool,
        one_row: Option<Single<T>>,
    ) -> Result<Self, Error> {
        let many_rows = plan.many_rows.as_ref().filter(|_| tiles);
        let many_rows = many_rows.map(|(_, recipe)| ManyRows::new(line, recipe, plan.isa()));
        Ok(Self { line, plan: plan.clone(), many_rows: many_rows.transpose()?, one_row })
    }

    pub fn extent(&self) -> Extent {
        self.line.extent()
    }

    pub fn needs(&self) -> Needs {
        let many_rows = self.many_rows.as_ref().map(ManyRows::needs);
        let one_row = self.one_row.as_ref().map(Single::needs);
        many_rows.unwrap_or_default().union(one_row.unwrap_or_default())
    }

    pub fn run(&self, data: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let row = self.extent();
        if self.line.len == 1 && self.line.real.is_none() && ends.scale == T::one() {
            // Transposing would only slow the copy down.
            if let Some(input) = data.separate_input {
                data.output.copy_from_slice(input);
            }
            return;
        }
        let tiled = self.plan.rows_in_tiles(data.output.len() / row.output);
        let (tiled, rest) = data.split_at(row * tiled);
        if let Some(driver) = self.many_rows.as_ref().filter(|_| !tiled.output.is_empty()) {
            driver.run(tiled, ends, work.reborrow());
        }
        let Some(driver) = &self.one_row else { return };
        if work.threads == 1 {
            return rest.chunks(row).for_each(|row| driver.run(row, ends, work.reborrow()));
        }
        let pieces = rest.chunks(row * work.per_piece(self.line.len));
        work.share_or_lend(driver.needs(), pieces, |rows, mut work| {
            rows.chunks(row).for_each(|row| driver.run(row, ends, work.reborrow()));
        });
    }
}

impl<T: Float> Single<T> {
    fn needs(&self) -> Needs {
        match self {
            Self::Complex(driver) => driver.needs(),
            Self::Real(driver, _) => driver.needs(),
        }
    }

    fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::Complex(driver) => driver.run(row.into_pairs(), ends, work),
            Self::Real(driver, direction) => driver.run(*direction, row, ends.scale, work),
        }
    }
}
