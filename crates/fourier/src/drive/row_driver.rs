//! The drivers for one row of any kind.

use alloc::boxed::Box;

use super::{Data, Directed, MirroredRow, RecipeRow, Workspace, padded};
use crate::base::{Direction, Error};
use crate::kernels::{self, Ends, Kernels, Precision, Turns, dense_rows};
use crate::plan::{RowRecipe, RowsPlan};
use crate::problem::Line;
use crate::tables::cosine::turns;
use crate::tables::dense::row_matrices;
use crate::tables::real::correction;

pub enum RowDriver<T: 'static> {
    /// It takes the row as it is, whether complex or real.
    Direct(RecipeRow<T>),
    Mirrored(MirroredRow<T>),
    Cosine(Box<CosineRow<T>>),
}

impl<T: Precision> RowDriver<T> {
    pub fn new(line: Line, recipe: &RowRecipe, plan: &RowsPlan) -> Result<Self, Error> {
        match (line.real, recipe) {
            (_, &RowRecipe::Dense(isa, _)) => {
                let (kernels, reals) =
                    (kernels::select(isa), line.extent().both().map(|reals| reals as usize));
                Ok(Self::Direct(RecipeRow::Whole(dense_rows(
                    kernels,
                    row_matrices(line, kernels.lanes())?,
                    reals,
                ))))
            }
            _ if line.cosine.is_some() => {
                CosineRow::new(line, recipe, plan).map(Box::new).map(Self::Cosine)
            }
            (real, _) if real.is_none() || recipe.takes_reals() => {
                RecipeRow::new(recipe).map(Self::Direct)
            }
            _ => MirroredRow::new(line.len, recipe, kernels::select(plan.mirror_isa))
                .map(Self::Mirrored),
        }
    }

    pub fn scratch_len(&self) -> usize {
        match self {
            Self::Direct(driver) => driver.scratch_len(),
            Self::Mirrored(driver) => driver.scratch_len(),
            Self::Cosine(driver) => driver.inner.scratch_len() + 2 * padded(driver.room),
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

/// The lists of `tables/cosine.rs`, around a Fourier transform from one row of scratch to another.
pub struct CosineRow<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    inner: RowDriver<T>,
    turns: Directed<(Line, [Turns<T>; 2])>,
    /// The reals in the longer of those rows.
    room: usize,
}

impl<T: Precision> CosineRow<T> {
    fn new(line: Line, recipe: &RowRecipe, plan: &RowsPlan) -> Result<Self, Error> {
        let kernels = kernels::select(plan.turns_isa);
        let turns = Directed::new(line, &|line| {
            let ([before, after], inner, lanes) =
                (turns(line), line.fourier().extent(), kernels.lanes());
            let before = Turns::new(before, [line.len, inner.input], lanes)?;
            Ok((line.fourier(), [before, Turns::new(after, [inner.output, line.len], lanes)?]))
        })?;
        let room = line.fourier().extent().larger();
        Ok(Self { kernels, inner: RowDriver::new(line.fourier(), recipe, plan)?, turns, room })
    }

    #[inline(never)]
    fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let ((inner, [before, after]), Ends { scale, .. }) = self.turns.get(ends);
        let (input, work) = work.take(inner.extent().input);
        let (output, work) = work.take(inner.extent().output);
        let direction = inner.real.unwrap_or(Direction::Forward);
        self.kernels.turn(before, row.input(), input, T::one());
        // The turns after it already have the factor that its kernels leave out, so it need not multiply.
        self.inner.run(
            Data::new(input, output),
            Ends::new(direction, correction::<T>(*inner).recip()),
            work,
        );
        self.kernels.turn(after, output, row.output, scale);
    }
}
