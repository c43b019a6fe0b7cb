//! One long row, as a matrix that is transformed and transposed where it lies, so that it needs little other memory.
//!
//! With n = s·b·s, the row is s lines of b·s points. Its columns are transformed, and then each line k₁ is twiddled and
//! transformed, which gives bin k₁ + s·(k₂ + b·k₃) at its own k₂ + b·k₃. Each line is stored with that at s·k₂ + k₃. The
//! matrix is then b squares side by side, and transposing each puts every bin in its place.

use num_complex::Complex;

use super::{Columns, Data, RecipeRow, Workspace, padded};
use crate::base::{Buffers, NoMemory, as_pairs_mut};
use crate::kernels::{
    self, Ends, FINE_TWIDDLES, Kernels, Precision, Transfer, separate, square_bands,
};
use crate::plan::CyclicRecipe;
use crate::tables::RowTwiddles;
use crate::tables::real::line_schedule;

pub struct TransposingRow<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    down: Columns<T>,
    twiddles: RowTwiddles<T>,
    across: RecipeRow<T>,
    side: usize,
    width: usize,
}

impl<T: Precision> TransposingRow<T> {
    pub fn new(recipe: &CyclicRecipe) -> Result<Self, NoMemory> {
        let (side, width) = (recipe.height(), recipe.across.len());
        Ok(Self {
            kernels: kernels::select(recipe.isa),
            down: Columns::new(
                recipe.down.as_ref().expect("a square has columns"),
                kernels::select,
                line_schedule,
            )?,
            twiddles: RowTwiddles::new(side, width)?,
            across: RecipeRow::new(&recipe.across, kernels::select)?,
            side,
            width,
        })
    }

    pub fn scratch_len(&self) -> usize {
        self.down.scratch_len().max(self.across.scratch_len() + padded(4 * self.width))
    }

    pub fn run(&self, row: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let columns =
            Transfer::columns(row.separate_input, &mut *row.output, self.side, self.width);
        self.down.run(columns, Ends { scale: T::one(), ..ends }, work.reborrow());
        let matrix = as_pairs_mut(row.output);
        work.share(
            self.scratch_len(),
            matrix.chunks_mut(self.width).enumerate(),
            |(k, line), work| {
                let (spare, work) = work.take_row(2 * self.width);
                self.twiddle(k, line, ends.inverse, spare);
                if self.width == self.side {
                    return self.across.run(Buffers::InPlace(line).into(), ends, work);
                }
                let bins = &mut spare[..self.width];
                self.across.run(Buffers::OutOfPlace(line, bins).into(), ends, work);
                separate(self.kernels, bins, self.width / self.side, line);
            },
        );
        work.share(0, square_bands(matrix, self.side), |band, _| self.kernels.swap_band(band));
    }

    fn twiddle(&self, k: usize, line: &mut [Complex<T>], inverse: bool, spare: &mut [Complex<T>]) {
        let (fine, coarse) = self.twiddles.of_row(k);
        let factors = fine.iter().chain(coarse).map(|w| if inverse { w.conj() } else { *w });
        spare.iter_mut().zip(factors).for_each(|(to, w)| *to = w);
        let (fine, coarse) = spare[..fine.len() + coarse.len()].split_at(FINE_TWIDDLES);
        self.kernels.twiddle(line, fine, coarse);
        // The kernel takes only whole runs.
        let (runs, rest) = line.as_chunks_mut::<FINE_TWIDDLES>();
        rest.iter_mut().zip(fine).for_each(|(x, w)| *x *= w * coarse[runs.len()]);
    }
}
