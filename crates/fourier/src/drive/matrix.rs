//! A row as a matrix that stays where it is: what `cyclic` and `transposing` have in common.

use num_complex::Complex;

use super::{Columns, RecipeRow, Workspace};
use crate::base::NoMemory;
use crate::kernels::{self, Ends, Kernels, Precision, Transfer};
use crate::plan::CyclicRecipe;
use crate::tables::RowTwiddles;
use crate::tables::real::line_schedule;

pub struct Matrix<T: 'static> {
    pub kernels: &'static dyn Kernels<T>,
    /// `None` if it has one line.
    down: Option<(Columns<T>, RowTwiddles<T>)>,
    pub across: RecipeRow<T>,
    pub height: usize,
    pub width: usize,
}

impl<T: Precision> Matrix<T> {
    #[inline(never)]
    pub fn new(recipe: &CyclicRecipe) -> Result<Self, NoMemory> {
        let (height, width) = (recipe.height(), recipe.across.len());
        let down = recipe.down.as_ref().map(|down| {
            Ok((
                Columns::new(down, kernels::select, line_schedule)?,
                RowTwiddles::new(height, width)?,
            ))
        });
        Ok(Self {
            kernels: kernels::select(recipe.isa),
            down: down.transpose()?,
            across: RecipeRow::new(&recipe.across, kernels::select)?,
            height,
            width,
        })
    }

    /// With so many more reals for each line.
    pub fn scratch_len(&self, spare: usize) -> usize {
        (self.across.scratch_len() + spare)
            .max(self.down.as_ref().map_or(0, |(columns, _)| columns.scratch_len()))
    }

    /// With no scale. A matrix of one line must be in place.
    #[inline(never)]
    pub fn transform_columns(
        &self,
        input: Option<&[T]>,
        output: &mut [T],
        inverse: bool,
        work: Workspace<'_, T>,
    ) {
        if let Some((columns, _)) = &self.down {
            columns.run(
                Transfer::columns(input, output, self.height, self.width),
                Ends { inverse, ..Ends::plain() },
                work,
            );
        }
    }

    pub fn twiddle(&self, k: usize, line: &mut [Complex<T>], inverse: bool) {
        if let Some((_, twiddles)) = &self.down {
            self.kernels.twiddle(line, twiddles.of_row(k), inverse);
        }
    }
}
