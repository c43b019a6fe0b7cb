//! The choice of driver for one complex row.

use super::{ConvolvedRow, FourStepRow, Needs, Workspace};
use crate::kernels::{self, Ends, Kernels};
use crate::plan::RowRecipe;
use crate::tables::Hankel;
use crate::{Buffers, Error, Float};

pub enum OneRow<T: 'static> {
    /// This one takes any number of rows.
    InRegisters {
        kernels: &'static dyn Kernels<T>,
        len: usize,
    },
    FourStep(FourStepRow<T>),
    Convolved(ConvolvedRow<T>),
}

impl<T: Float> OneRow<T> {
    pub fn new(recipe: &RowRecipe) -> Result<Self, Error> {
        let (hankel, inner) = match recipe {
            &RowRecipe::Stockham { len, isa } => {
                return Ok(Self::InRegisters { kernels: kernels::select(isa), len });
            }
            RowRecipe::FourStep(plan) => return FourStepRow::new(plan).map(Self::FourStep),
            RowRecipe::Bluestein { len, padded } => (Hankel::Bluestein(*len), padded),
            RowRecipe::Rader { prime, inner } => (Hankel::Rader(*prime), inner),
        };
        ConvolvedRow::new(hankel, inner).map(Self::Convolved)
    }

    pub fn needs(&self) -> Needs {
        match self {
            Self::InRegisters { .. } => Needs::default(),
            Self::FourStep(driver) => driver.needs(),
            Self::Convolved(driver) => driver.needs(),
        }
    }

    #[inline]
    pub fn run(&self, row: Buffers<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::InRegisters { kernels, len } => kernels.in_registers(row, *len, ends),
            Self::FourStep(driver) => driver.run(row, ends, work),
            Self::Convolved(driver) => driver.run(row, ends, work),
        }
    }
}
