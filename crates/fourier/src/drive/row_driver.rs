//! The drivers for one row of any kind.

use alloc::boxed::Box;

use super::{CosineRow, Data, MirroredRow, RecipeRow, Workspace};
use crate::base::NoMemory;
use crate::kernels::{self, Ends, Precision, RowKernel};
use crate::plan::{RowRecipe, RowsPlan};
use crate::problem::Line;

pub enum RowDriver<T: 'static> {
    /// It takes the row as it is, whether complex or real.
    Direct(RecipeRow<T>),
    Mirrored(MirroredRow<T>),
    Cosine(Box<CosineRow<T>>),
}

impl<T: Precision> RowDriver<T> {
    /// A cosine line must be dense.
    pub fn new(
        line: Line,
        recipe: &RowRecipe,
        plan: &RowsPlan,
        select: kernels::Select<T>,
    ) -> Result<Self, NoMemory> {
        match (line.real, recipe) {
            (real, _) if real.is_none() || recipe.takes_reals() => {
                RecipeRow::new(recipe, select).map(Self::Direct)
            }
            _ => MirroredRow::new(line.len, recipe, kernels::select(plan.mirror_isa))
                .map(Self::Mirrored),
        }
    }

    /// The kernel that does all its work, if there is one.
    #[inline]
    pub fn kernel(&self) -> Option<&RowKernel<T>> {
        if let Self::Direct(RecipeRow::Whole(kernel)) = self { Some(kernel) } else { None }
    }

    pub fn scratch_len(&self) -> usize {
        match self {
            Self::Direct(driver) => driver.scratch_len(),
            Self::Mirrored(driver) => driver.scratch_len(),
            Self::Cosine(driver) => driver.scratch_len(),
        }
    }

    #[inline]
    pub fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::Direct(driver) => driver.run(row, ends, work),
            Self::Mirrored(driver) => driver.run(row, ends, work),
            Self::Cosine(driver) => driver.run(row, ends, work),
        }
    }
}
