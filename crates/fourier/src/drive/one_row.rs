//! The choice of driver for one complex row.

use alloc::boxed::Box;

use super::{ConvolvedRow, FourStepRow, Needs, Workspace};
use crate::kernels::{self, Ends, InRegisters, ShortRow};
use crate::plan::RowRecipe;
use crate::tables::{Hankel, lane_twiddles, stage_twiddles};
use crate::{Buffers, Error, Float};

pub enum OneRow<T: 'static> {
    InRegisters(InRegisters<T>),
    Short(ShortRow<T>),
    FourStep(Box<FourStepRow<T>>),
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
            RowRecipe::Short(stages) => {
                let kernels = kernels::select(stages.isa);
                let twiddles = stage_twiddles(stages, kernels.lanes() / 2)?;
                return kernels.short_row(stages, twiddles).map(Self::Short);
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
