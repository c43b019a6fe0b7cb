//! The choice of driver for one complex row.

use super::{ConvolvedRow, FourStepRow, Needs, Workspace};
use crate::kernels::Ends;
use crate::plan::RowRecipe;
use crate::tables::Hankel;
use crate::{Buffers, Error, Float};

pub enum OneRow<T: 'static> {
    FourStep(FourStepRow<T>),
    Convolved(ConvolvedRow<T>),
}

impl<T: Float> OneRow<T> {
    pub fn new(recipe: &RowRecipe) -> Result<Self, Error> {
        let (hankel, inner) = match recipe {
            RowRecipe::FourStep(plan) => return FourStepRow::new(plan).map(Self::FourStep),
            RowRecipe::Bluestein { len, padded } => (Hankel::Bluestein(*len), padded),
            RowRecipe::Rader { prime, inner } => (Hankel::Rader(*prime), inner),
        };
        ConvolvedRow::new(hankel, inner).map(Self::Convolved)
    }

    pub fn needs(&self) -> Needs {
        match self {
            Self::FourStep(driver) => driver.needs(),
            Self::Convolved(driver) => driver.needs(),
        }
    }

    pub fn run(&self, row: Buffers<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::FourStep(driver) => driver.run(row, ends, work),
            Self::Convolved(driver) => driver.run(row, ends, work),
        }
    }
}
