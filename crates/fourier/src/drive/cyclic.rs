//! The product of a row's spectrum with a fixed one, between two forward transforms.
//!
//! The bins may lie in any order, so a row that overflows the cache is a matrix that is never
//! transposed. With n = height·width, its columns are transformed where they lie. Row k₁ is then
//! twiddled and transformed, which leaves bin k₁ + k₂·height in column k₂. The way back is the same
//! steps in reverse order, so each row is finished while it is in the cache.

use num_complex::Complex;

use super::{Columns, Data, RecipeRow, Workspace};
use crate::base::{Aligned, Buffers, NoMemory, as_reals_mut};
use crate::kernels::{self, Ends, Kernels, Precision, Transfer};
use crate::plan::CyclicRecipe;
use crate::problem::Extent;
use crate::tables::real::line_schedule;
use crate::tables::{Hankel, RowTwiddles};

pub struct Cyclic<T: 'static> {
    pub kernels: &'static dyn Kernels<T>,
    /// `None` if the matrix has one row.
    down: Option<(Columns<T>, RowTwiddles<T>)>,
    across: RecipeRow<T>,
    width: usize,
    spectrum: Aligned<Complex<T>>,
}

impl<T: Precision> Cyclic<T> {
    pub fn new(hankel: Hankel, recipe: &CyclicRecipe) -> Result<Self, NoMemory> {
        let width = recipe.across.len();
        let down = recipe.down.as_ref().map(|down| {
            Ok((
                Columns::new(down, kernels::select, line_schedule)?,
                RowTwiddles::new(down.line.len, width)?,
            ))
        });
        let mut this = Self {
            kernels: kernels::select(recipe.isa),
            down: down.transpose()?,
            across: RecipeRow::new(&recipe.across, kernels::select)?,
            width,
            spectrum: Aligned::default(),
        };
        this.spectrum = hankel.spectrum(recipe.len(), &|matrix| {
            let mut scratch = Aligned::zeros(this.scratch_len())?;
            this.transform_columns(matrix, Workspace::alone(&mut scratch));
            for (k, row) in matrix.chunks_mut(width).enumerate() {
                this.twiddle(k, row);
                this.across.run(
                    Buffers::InPlace(row).into(),
                    Ends::plain(),
                    Workspace::alone(&mut scratch),
                );
            }
            Ok(())
        })?;
        Ok(this)
    }

    pub fn len(&self) -> usize {
        self.spectrum.len()
    }

    pub fn scratch_len(&self) -> usize {
        self.across
            .scratch_len()
            .max(self.down.as_ref().map_or(0, |(columns, _)| columns.scratch_len()))
    }

    /// Adds `offset` to every result, and returns the sum of the inputs.
    pub fn run(
        &self,
        matrix: &mut [Complex<T>],
        offset: Complex<T>,
        work: &mut Workspace<'_, T>,
    ) -> Complex<T> {
        self.transform_columns(matrix, work.reborrow());
        let (first, rest) = matrix.split_at_mut(self.width);
        let sum = self.filter_row(0, first, offset, work.reborrow());
        if self.down.is_some() {
            let rows = rest.chunks_mut(self.width).enumerate();
            work.share(self.across.scratch_len(), rows, |(index, row), work| {
                self.filter_row(1 + index, row, Complex::default(), work);
            });
        }
        self.transform_columns(matrix, work.reborrow());
        sum
    }

    /// Adds `offset` to the first product, and returns the first bin.
    fn filter_row(
        &self,
        k: usize,
        row: &mut [Complex<T>],
        offset: Complex<T>,
        mut work: Workspace<'_, T>,
    ) -> Complex<T> {
        self.twiddle(k, row);
        self.across.run(Buffers::InPlace(row).into(), Ends::plain(), work.reborrow());
        let (first, factors) = (row[0], &self.spectrum[k * self.width..][..self.width]);
        self.multiply(Buffers::InPlace(row), factors, false, Ends::plain(), &mut work);
        row[0] += offset;
        self.across.run(Buffers::InPlace(row).into(), Ends::plain(), work);
        self.twiddle(k, row);
        first
    }

    #[inline(never)]
    fn transform_columns(&self, matrix: &mut [Complex<T>], work: Workspace<'_, T>) {
        if let Some((columns, _)) = &self.down {
            let height = matrix.len() / self.width;
            columns.run(
                Transfer::columns(None, as_reals_mut(matrix), height, self.width),
                Ends::plain(),
                work,
            );
        }
    }

    fn twiddle(&self, k: usize, row: &mut [Complex<T>]) {
        if let Some((_, twiddles)) = &self.down {
            let (fine, coarse) = twiddles.of_row(k);
            self.kernels.twiddle(row, fine, coarse);
        }
    }

    /// As [`Kernels::multiply`], on all the threads.
    pub fn multiply(
        &self,
        buffers: Buffers<'_, T>,
        factors: &[Complex<T>],
        conjugates_input: bool,
        ends: Ends<T>,
        work: &mut Workspace<'_, T>,
    ) {
        if work.helpers.is_none() {
            return self.kernels.multiply(buffers, factors, conjugates_input, ends);
        }
        let count = work.per_piece(1);
        let pieces = factors.chunks(count).zip(Data::from(buffers).chunks(Extent::PAIR * count));
        work.share(0, pieces, |(factors, data), _| {
            self.kernels.multiply(data.into_pairs(), factors, conjugates_input, ends);
        });
    }
}
