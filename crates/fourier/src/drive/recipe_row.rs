//! The drivers for one row that a single recipe transforms whole.

use alloc::boxed::Box;
use alloc::sync::Arc;

use super::transposing::TransposingRow;
use super::{ConvolvedRow, Data, FourStepRow, Matrix, Workspace, padded};
use crate::base::{Buffers, NoMemory, Roots, as_reals, as_reals_mut};
use crate::kernels::{
    self, Codelet, ComplexRow, Ends, Precision, RowKernel, Shape, Sink, Source, butterfly_rows,
    dense_rows, interleaved_row, real_row,
};
use crate::plan::{InterleavedRecipe, OneTile, Recipe, RowRecipe};
use crate::tables::dense::row_matrices;
use crate::tables::{
    Hankel, codelet_tables, finish_twiddles, in_order, interleaved_twiddles, real_tables, schedule,
};

/// A driver that needs no other row to fill its vectors.
pub enum RecipeRow<T: 'static> {
    /// A kernel that does the whole of a row by itself, and loops over any number of them.
    Whole(RowKernel<T>),
    /// Likewise, for a row in one tile that is so long that threads share it if there are any.
    Shared(RowKernel<T>, Arc<ComplexRow<T>>),
    /// A matrix, on many tiles.
    FourStep(Box<FourStepRow<T>>),
    /// A matrix that stays where it is.
    Transposing(Box<TransposingRow<T>>),
    /// Rader's or Bluestein's algorithm, around two of the others.
    Convolved(Box<ConvolvedRow<T>>),
}

impl<T: Precision> RecipeRow<T> {
    pub fn new(recipe: &RowRecipe, select: kernels::Select<T>) -> Result<Self, NoMemory> {
        let convolved = |hankel, inner| {
            ConvolvedRow::new(hankel, inner, recipe.takes_reals())
                .map(Box::new)
                .map(Self::Convolved)
        };
        match recipe {
            &RowRecipe::Dense(dense) => {
                let kernels = kernels::select(dense.isa);
                let (forward, inverse) = row_matrices(dense, kernels.lanes())?;
                Ok(Self::Whole(dense_rows(kernels, forward, inverse)))
            }
            &RowRecipe::Codelet(codelet @ Codelet { shape: Shape::RealSplit, .. }, lanes) => {
                let tables = real_tables(&Roots::new(2 * codelet.len(lanes)), lanes)?;
                Ok(Self::Whole(codelet.real_split_kernel(kernels::select(codelet.isa), tables)))
            }
            &RowRecipe::Codelet(codelet, lanes) => Ok(Self::Whole(
                codelet.kernel(kernels::select(codelet.isa), codelet_tables(codelet, lanes)?),
            )),
            &RowRecipe::Butterfly(isa, len) => {
                Ok(Self::Whole(butterfly_rows(kernels::select(isa), len)))
            }
            RowRecipe::OneTile(tile) => Self::in_one_tile(tile),
            RowRecipe::Interleaved(recipe @ InterleavedRecipe { isa, radices, width, real }) => {
                interleaved_row(
                    kernels::select(*isa),
                    radices,
                    *width,
                    *real,
                    interleaved_twiddles(recipe)?,
                )
                .map(Self::Whole)
            }
            RowRecipe::FourStep(plan) => {
                FourStepRow::new(plan, select).map(Box::new).map(Self::FourStep)
            }
            RowRecipe::Transposing(recipe) => Matrix::new(recipe)
                .map(|matrix| Self::Transposing(Box::new(TransposingRow(matrix)))),
            RowRecipe::Bluestein { len, padded, .. } => convolved(Hankel::Bluestein(*len), padded),
            RowRecipe::Rader { prime, inner } => convolved(Hankel::Rader(*prime), inner),
        }
    }

    fn in_one_tile(
        &OneTile { isa, ref down, lanes, real, options }: &OneTile,
    ) -> Result<Self, NoMemory> {
        let kernels = kernels::select(isa);
        let roots = Roots::new((down.len() * lanes) << usize::from(real));
        let down = match down {
            Recipe::Product(product) if product.in_order => in_order::schedule(product, &roots)?,
            _ => schedule(down, isa)?,
        };
        if real {
            return real_row(kernels, down, real_tables(&roots, lanes)?).map(Self::Whole);
        }
        let row = Arc::new(ComplexRow::new(
            kernels,
            down,
            finish_twiddles(&roots, lanes, options.lookup)?,
            options,
        )?);
        Ok(if options.shared {
            Self::Shared(row.clone().kernel(), row)
        } else {
            Self::Whole(row.kernel())
        })
    }

    pub fn scratch_len(&self) -> usize {
        match self {
            Self::Whole(kernel) | Self::Shared(kernel, _) => padded(kernel.tile_len()),
            Self::FourStep(driver) => driver.scratch_len(),
            Self::Transposing(driver) => driver.scratch_len(),
            Self::Convolved(driver) => driver.scratch_len(),
        }
    }

    pub fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        match self {
            Self::Shared(_, shared) if work.helpers.is_some() && shared.divisible().is_some() => {
                share_one_tile(shared, row.into_pairs(), ends, work)
            }
            Self::Whole(kernel) | Self::Shared(kernel, _) => {
                kernel.run_row(row.separate_input, row.output, ends, work.scratch, work.streaming)
            }
            Self::FourStep(driver) => driver.run(row.into_pairs(), ends, work),
            Self::Transposing(driver) => driver.run(row, ends, work),
            Self::Convolved(driver) => driver.run(row, ends, work),
        }
    }
}

#[inline(never)]
fn share_one_tile<T: Precision>(
    shared: &ComplexRow<T>,
    mut row: Buffers<'_, T>,
    ends: Ends<T>,
    work: Workspace<'_, T>,
) {
    let passes = shared.divisible().expect("only a row that can be shared is");
    let height = shared.height();
    let lanes = shared.lanes();
    let (slots, (tile, mut work)) = (work.per_piece(lanes), work.take(shared.tile_len()));
    let input = Source::columns(as_reals(row.input()), height, lanes);
    work.share(0, passes.first_pass(input, tile, slots), |piece, _| piece.run());
    work.share(0, passes.other_passes(tile), |piece, _| piece.run());
    let output = Sink::columns(as_reals_mut(row.output()), lanes, height);
    work.share(0, output.bands(slots, lanes), |(first, band), _| {
        shared.finish_band(tile, first, band, ends)
    });
}

#[test]
fn threads_can_share_a_long_row() {
    use crate::plan::{Algorithm, Approach, LinePlan, Machine, Plan};
    use crate::problem::{Geometry, Problem};

    for isa in Machine::current().isa.and_narrower() {
        // A prime's own transform is never cut up, so there must be more of them than lanes.
        let primes = [16, 32, 48].into_iter().filter(|&count| 4 * count > isa.vector_bytes());
        for len in primes.map(|count| count * 65_537).chain([1 << 20, 1_000_000]) {
            let problem = Problem::packed(
                &Geometry::complex(&[len], None).unwrap(),
                crate::base::Direction::Forward,
            );
            let approach = Approach { algorithm: Algorithm::Decompose, ..Approach::FASTEST };
            let plan = Plan::new(problem, approach, Machine::with(isa), 4);
            let LinePlan::Rows(rows) = &plan.line_plans()[0] else { panic!("they are rows") };
            let is_shared =
                match RecipeRow::<f32>::new(rows.one_row.as_ref().unwrap(), kernels::select)
                    .unwrap()
                {
                    RecipeRow::Shared(_, row) => row.divisible().is_some(),
                    driver => matches!(driver, RecipeRow::FourStep(_) | RecipeRow::Transposing(_)),
                };
            assert!(is_shared, "{len} on {isa}");
        }
    }
}
