//! The driver for rows, which shares them between the many-rows and the one-row drivers.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::{Data, Extent, Line, ManyRows, Needs, OneRow, POINTS_PER_PIECE, RealRow, Workspace};
use crate::kernels::{self, Ends};
use crate::plan::{Plan, Recipe, RowRecipe, Sharing};
use crate::simd::Isa;
use crate::{Direction, Error, Float};

pub struct Rows<T: 'static> {
    line: Line,
    extent: Extent,
    sharing: Sharing,
    many_rows: Option<Batch<T>>,
    one_row: Option<Single<T>>,
    /// Whether a lone row goes to `one_row`, which is worth knowing ahead for a short one.
    lone: bool,
}

/// The way past [`Rows`] for a call with few rows, since going through it takes as long as a short
/// transform does.
pub struct Shortcut<T: 'static> {
    driver: Arc<OneRow<T>>,
    most_rows: usize,
}

impl<T> Shortcut<T> {
    #[inline(always)]
    pub fn driver_for(&self, rows: usize) -> Option<&OneRow<T>> {
        (1..=self.most_rows).contains(&rows).then_some(&*self.driver)
    }
}

enum Batch<T: 'static> {
    InTiles(Box<ManyRows<T>>),
    /// Rows that are one butterfly each.
    InRegisters(Arc<OneRow<T>>),
}

enum Single<T: 'static> {
    Complex(Arc<OneRow<T>>),
    Real(Arc<RealRow<T>>, Direction),
}

impl<T: Float> Rows<T> {
    /// Makes the tables for a complex transform of so many rows or, with `None`, of any number.
    pub fn complex(plan: &Plan, rows: Option<usize>) -> Result<Self, Error> {
        let one_row = plan.one_row_for(rows).map(OneRow::new).transpose()?;
        let one_row = one_row.map(Arc::new).map(Single::Complex);
        Self::new(Line { len: plan.len, real: None }, plan, rows, one_row)
    }

    /// As [`Rows::complex`], for a real transform: forward, and then inverse.
    pub fn real(len: usize, rows: Option<usize>) -> Result<[Self; 2], Error> {
        let plan = Plan::for_reals::<T>(len)?;
        let driver = |recipe: &RowRecipe| RealRow::new(len, recipe, plan.isa()).map(Arc::new);
        let one_row = plan.one_row_for(rows).map(driver).transpose()?;
        let [forward, inverse] = [Direction::Forward, Direction::Inverse].map(|direction| {
            let one_row = one_row.clone().map(|driver| Single::Real(driver, direction));
            Self::new(Line { len, real: Some(direction) }, &plan, rows, one_row)
        });
        Ok([forward?, inverse?])
    }

    fn new(
        line: Line,
        plan: &Plan,
        rows: Option<usize>,
        one_row: Option<Single<T>>,
    ) -> Result<Self, Error> {
        let many_rows =
            plan.many_rows_for(rows).map(|recipe| Batch::new(line, recipe, plan.isa(), rows));
        let (sharing, extent) = (plan.sharing, line.extent());
        let lone = sharing.rows_in_tiles(1) == 0;
        Ok(Self { line, extent, sharing, many_rows: many_rows.transpose()?, one_row, lone })
    }

    /// For as many complex rows as would all go to one driver, on one thread, and need no tile.
    pub fn shortcut(&self) -> Option<Shortcut<T>> {
        let one_piece = POINTS_PER_PIECE / self.line.len;
        match (&self.one_row, &self.many_rows) {
            (Some(single @ Single::Complex(driver)), tiles) if self.lone => {
                let most_rows = match (single.takes_many(), tiles) {
                    (false, _) => 1,
                    (true, None) => one_piece,
                    (true, Some(_)) => (1..one_piece)
                        .find(|rows| self.sharing.rows_in_tiles(rows + 1) > 0)
                        .unwrap_or(one_piece),
                };
                Some(Shortcut { driver: driver.clone(), most_rows })
            }
            (one_row, Some(Batch::InRegisters(driver))) => {
                let most_rows = if one_row.is_some() { 1 } else { one_piece };
                Some(Shortcut { driver: driver.clone(), most_rows })
            }
            _ => None,
        }
    }

    /// The driver for one real row, if there is one and the length is even.
    pub fn for_even_row(&self) -> Option<&RealRow<T>> {
        match &self.one_row {
            Some(Single::Real(driver, _)) if self.line.len.is_multiple_of(2) => Some(driver),
            _ => None,
        }
    }

    pub fn extent(&self) -> Extent {
        self.extent
    }

    pub fn needs(&self) -> Needs {
        let many_rows = self.many_rows.as_ref().map(Batch::needs);
        let one_row = self.one_row.as_ref().map(Single::needs);
        many_rows.unwrap_or_default().union(one_row.unwrap_or_default())
    }

    #[inline]
    pub fn run(&self, data: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match &self.one_row {
            Some(driver) if self.lone && data.output.len() == self.extent.output => {
                driver.run(data, ends, work)
            }
            _ => self.share(data, ends, work),
        }
    }

    #[inline(never)]
    fn share(&self, data: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let row = self.extent;
        if self.line.len == 1 && self.line.real.is_none() && ends.scale == T::one() {
            // Transposing would only slow the copy down.
            if let Some(input) = data.separate_input {
                data.output.copy_from_slice(input);
            }
            return;
        }
        let tiled = self.sharing.rows_in_tiles(data.output.len() / row.output);
        let (tiled, rest) = data.split_at(row * tiled);
        if let Some(driver) = self.many_rows.as_ref().filter(|_| !tiled.output.is_empty()) {
            driver.run(tiled, row, ends, work.reborrow());
        }
        let Some(driver) = &self.one_row else { return };
        let at_once = if driver.takes_many() { Extent::EVERYTHING } else { row };
        work.note_batch(rest.output);
        let pieces = rest.chunks(row * work.per_piece(self.line.len));
        work.share_or_lend(driver.needs(), pieces, |rows, mut work| {
            rows.chunks(at_once).for_each(|rows| driver.run(rows, ends, work.reborrow()));
        });
    }
}

impl<T: Float> Batch<T> {
    fn new(line: Line, recipe: &Recipe, isa: Isa, rows: Option<usize>) -> Result<Self, Error> {
        match recipe.only_radix().filter(|_| line.real.is_none()) {
            Some(radix) => {
                let driver = kernels::select(isa).in_registers(radix, None);
                Ok(Self::InRegisters(Arc::new(OneRow::InRegisters(driver))))
            }
            None => ManyRows::new(line, recipe, isa, rows).map(Box::new).map(Self::InTiles),
        }
    }

    fn needs(&self) -> Needs {
        match self {
            Self::InTiles(driver) => driver.needs(),
            Self::InRegisters(driver) => driver.needs(),
        }
    }

    fn run(&self, rows: Data<'_, T>, row: Extent, ends: Ends<T>, mut work: Workspace<'_, T>) {
        match self {
            Self::InTiles(driver) => driver.run(rows, ends, work),
            Self::InRegisters(driver) => {
                let pieces = rows.chunks(row * work.per_piece(row.output / 2));
                work.share(driver.needs(), pieces, |rows, work| {
                    driver.run(rows.into_pairs(), ends, work)
                });
            }
        }
    }
}

impl<T: Float> Single<T> {
    fn needs(&self) -> Needs {
        match self {
            Self::Complex(driver) => driver.needs(),
            Self::Real(driver, _) => driver.needs(),
        }
    }

    fn takes_many(&self) -> bool {
        matches!(self, Self::Complex(driver) if driver.takes_many())
    }

    #[inline]
    fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::Complex(driver) => driver.run(row.into_pairs(), ends, work),
            Self::Real(driver, direction) => driver.run(*direction, row, ends.scale, work),
        }
    }
}
