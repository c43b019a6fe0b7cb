//! The drivers for cosine and sine transforms. Only a program that may have one links this.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::{Columns, Data, Directed, Driver, RecipeRow, RowDriver, Rows, Workspace, padded};
use crate::base::{Direction, Kind, NoMemory, Roots};
use crate::kernels::{
    self, ColumnKernel, CosineKernels, DenseColumns, Ends, Precision, Turns, cosine_blocks,
    cosine_row,
};
use crate::plan::{ColumnsPlan, ColumnsRecipe, LinePlan, OneTile, RowRecipe, RowsPlan};
use crate::problem::Line;
use crate::tables::cosine::{cosine_schedule, end_weight, turns};
use crate::tables::dense::column_matrix;
use crate::tables::real::correction;
use crate::tables::{cosine_tables, schedule};

impl<T: Precision> Driver<T> {
    /// For lines of any kind.
    pub fn any(plan: &LinePlan) -> Result<Self, NoMemory> {
        Ok(match *plan {
            LinePlan::Rows(ref rows) if rows.line.cosine.is_some() => Self::Rows(Arc::new(
                Rows::new(rows, kernels::select, cosine_schedule, CosineRow::driver)?,
            )),
            LinePlan::Columns(ColumnsPlan { line, isa, recipe: ColumnsRecipe::Dense, .. }) => {
                let kernel = |line: Line| {
                    DenseColumns::new(kernels::select_cosines(isa), column_matrix(line), line.len)
                };
                Self::Columns(Arc::new(Columns(Directed::new(line, &|line| {
                    Ok(Arc::new(ColumnKernel::Dense(kernel(line))))
                })?)))
            }
            LinePlan::Columns(ref columns) if columns.line.cosine.is_some() => {
                Self::Columns(Arc::new(Columns::new(columns, kernels::select, cosine_schedule)?))
            }
            LinePlan::Blocks(line, isa) => {
                let matrices = [Direction::Forward, Direction::Inverse]
                    .map(|way| column_matrix(line.going(way)));
                Self::Blocks(Arc::new(cosine_blocks(
                    kernels::select_cosines(isa),
                    matrices,
                    line.kind() == Some(Kind::Dct2),
                )))
            }
            _ => Self::with_kernels(plan, kernels::select_all)?,
        })
    }
}

/// The lists of `tables/cosine.rs`, around a Fourier transform in a row of scratch.
pub struct CosineRow<T: 'static> {
    kernels: &'static dyn CosineKernels<T>,
    inner: RowDriver<T>,
    turns: Directed<(Line, [Turns<T>; 2])>,
    /// The reals in the longer side of that.
    room: usize,
}

impl<T: Precision> CosineRow<T> {
    fn driver(
        line: Line,
        recipe: &RowRecipe,
        plan: &RowsPlan,
        select: kernels::Select<T>,
    ) -> Result<RowDriver<T>, NoMemory> {
        if matches!(recipe, RowRecipe::Dense(dense) if dense.line.cosine.is_some()) {
            return RowDriver::new(line, recipe, plan, select);
        }
        if let (
            &RowRecipe::OneTile(OneTile { isa, ref down, lanes, real: true, .. }),
            Some(kind @ (Kind::Dct2 | Kind::Dct3)),
        ) = (recipe, line.going(Direction::Forward).kind())
        {
            let tables = cosine_tables(&Roots::new(line.len), lanes, end_weight(line))?;
            let row = cosine_row(
                kernels::select(isa),
                kernels::select_cosines(isa),
                schedule(down, isa)?,
                tables,
                kind == Kind::Dct3,
            )?;
            return Ok(RowDriver::Direct(RecipeRow::Whole(row)));
        }
        let kernels = kernels::select_cosines(plan.turns_isa);
        let lanes = plan.turns_isa.vector_bytes() / size_of::<T>();
        let turns = Directed::new(line, &|line| {
            let ([before, after], inner) = (turns(line), line.fourier().extent());
            let before = Turns::new(before, [line.len, inner.input], lanes)?;
            Ok((line.fourier(), [before, Turns::new(after, [inner.output, line.len], lanes)?]))
        })?;
        let room = line.fourier().extent().larger();
        let inner = RowDriver::new(line.fourier(), recipe, plan, select)?;
        Ok(RowDriver::Cosine(Box::new(Self { kernels, inner, turns, room })))
    }

    pub fn scratch_len(&self) -> usize {
        self.inner.scratch_len() + padded(self.room)
    }

    #[inline(never)]
    pub fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let ((inner, [before, after]), Ends { scale, .. }) = self.turns.get(ends);
        let (room, work) = work.take(self.room);
        let direction = inner.real.unwrap_or(Direction::Forward);
        self.kernels.turn(before, row.input(), &mut room[..inner.extent().input], T::one());
        // The turns after it already have the factor that its kernels leave out, so it need not multiply.
        self.inner.run(
            Data::in_place(room),
            Ends::new(direction, correction::<T>(*inner).recip()),
            work,
        );
        self.kernels.turn(after, &room[..inner.extent().output], row.output, scale);
    }
}
