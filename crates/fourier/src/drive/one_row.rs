//! The choice of driver for one complex row.

use super::{ConvolvedRow, FourStepRow, Needs, Workspace};
use crate::kernels::{self, Ends, InRegisters};
use crate::plan::RowRecipe;
use crate::tables::{Hankel, lane_twiddles};
use crate::{Buffers, Error, Float};

pub enum OneRow<T: 'static> {
    /// This one takes any number of rows.
    InRegisters(InRegisters<T>),
    FourStep(FourStepRow<T>),
    Convolved(ConvolvedRow<T>),
}

impl<T: Float> OneRow<T> {
    pub fn new(recipe: &RowRecipe) -> Result<Self, Error> {
        let (hankel, inner) = match recipe {
            &RowRecipe::InRegisters { height, isa } => {
                let kernels = kernels::select(isa);
                let twiddles = lane_twiddles(height, kernels.lanes())?;
                return Ok(Self::InRegisters(kernels.in_registers(height, Some(twiddles))));
            }
            RowRecipe::FourStep(plan) => return FourStepRow::new(plan).map(Self::FourStep),
            RowRecipe::Bluestein { len, padded } => (Hankel::Bluestein(*len), padded),
            RowRecipe::Rader { prime, inner } => (Hankel::Rader(*prime), inner),
        };
        ConvolvedRow::new(hankel, inner).map(Self::Convolved)
    }

    pub fn needs(&self) -> Needs {
        match self {
            Self::InRegisters(_) => Needs::default(),
            Self::FourStep(driver) => driver.needs(),
            Self::Convolved(driver) => driver.needs(),
        }
    }

    #[inline(always)]
    pub fn run(&self, row: Buffers<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::InRegisters(driver) => driver.run(row, ends),
            Self::FourStep(driver) => driver.run(row, ends, work),
            Self::Convolved(driver) => driver.run(row, ends, work),
        }
    }
}
