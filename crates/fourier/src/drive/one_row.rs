//! The choice of driver for one complex row.

use alloc::boxed::Box;

use super::{ConvolvedRow, FourStepRow, Needs, Workspace};
use crate::kernels::{self, Ends, InRegisters, ShortRow};
use crate::plan::RowRecipe;
use crate::tables::{Hankel, lane_twiddles, short_twiddles};
use crate::{Buffers, Error, Float};

/// A driver that needs no other row to fill its vectors. The first two also loop over many rows.
pub enum OneRow<T: 'static> {
    /// Up to 16 vectors, with no tile.
    InRegisters(InRegisters<T>),
    /// Any length that fits in the cache, on interleaved vectors.
    Short(ShortRow<T>),
    /// A matrix, on split tiles.
    FourStep(Box<FourStepRow<T>>),
    /// Rader's or Bluestein's algorithm, around two of the others.
    Convolved(Box<ConvolvedRow<T>>),
}

impl<T: Float> OneRow<T> {
    pub fn new(recipe: &RowRecipe) -> Result<Self, Error> {
        let (hankel, inner) = match recipe {
            &RowRecipe::InRegisters { height, lanes, isa } => {
                let kernels = kernels::select(isa);
                let twiddles = lane_twiddles(height, lanes)?;
                return Ok(Self::InRegisters(kernels.in_registers(height, Some(twiddles))));
            }
            RowRecipe::Short(short) => {
                let kernels = kernels::select(short.isa);
                let twiddles = short_twiddles(short, kernels.lanes() / 2)?;
                return kernels.short_row(short, twiddles).map(Self::Short);
            }
            RowRecipe::FourStep(plan) => {
                return FourStepRow::new(plan).map(Box::new).map(Self::FourStep);
            }
            RowRecipe::Bluestein { len, padded } => (Hankel::Bluestein(*len), padded),
            RowRecipe::Rader { prime, inner } => (Hankel::Rader(*prime), inner),
        };
        ConvolvedRow::new(hankel, inner).map(Box::new).map(Self::Convolved)
    }

    pub fn needs(&self) -> Needs {
        match self {
            Self::InRegisters(_) => Needs::default(),
            Self::Short(driver) => Needs::tiles(driver.tile_len()),
            Self::FourStep(driver) => driver.needs(),
            Self::Convolved(driver) => driver.needs(),
        }
    }

    /// Whether [`OneRow::run`] takes any number of rows.
    pub fn takes_many(&self) -> bool {
        matches!(self, Self::InRegisters(_) | Self::Short(_))
    }

    #[inline(always)]
    pub fn run(&self, row: Buffers<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::InRegisters(driver) => driver.run(row, ends),
            Self::Short(driver) => driver.run(row, ends, work.tiles, work.streaming),
            Self::FourStep(driver) => driver.run(row, ends, work),
            Self::Convolved(driver) => driver.run(row, ends, work),
        }
    }
}
