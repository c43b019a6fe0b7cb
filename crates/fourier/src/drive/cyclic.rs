//! The product of a row's spectrum with a fixed one, between two forward transforms.
//!
//! The bins may lie in any order, so a row that overflows the cache is a matrix that is never
//! transposed. With n = height·width, its columns are transformed where they lie. Row k₁ is then
//! twiddled and transformed, which leaves bin k₁ + k₂·height in column k₂. The way back is the same
//! steps in reverse order, so each row is finished while it is in the cache.

use num_complex::Complex;

use super::{Columns, Data, Extent, Line, Needs, OneRow, Scratch, Workspace};
use crate::kernels::{self, Ends, Kernels};
use crate::plan::CyclicRecipe;
use crate::simd::Isa;
use crate::tables::{Aligned, Hankel, RowTwiddles};
use crate::{Buffers, Error, Float};

pub struct Cyclic<T: 'static> {
    kernels: &'static dyn Kernels<T>,
    /// `None` if the matrix has one row.
    down: Option<(Columns<T>, RowTwiddles<T>)>,
    across: OneRow<T>,
    width: usize,
    spectrum: Aligned<Complex<T>>,
}

impl<T: Float> Cyclic<T> {
    pub fn new(hankel: Hankel, recipe: &CyclicRecipe) -> Result<Self, Error> {
        let width = recipe.across.len();
        let down = recipe.down.as_ref().map(|(isa, down)| {
            let columns = Columns::by(*isa, down, Line { len: down.len(), real: None }, width)?;
            Ok((columns, RowTwiddles::new(down.len(), width)?))
        });
        let mut this = Self {
            kernels: kernels::select(Isa::best()),
            down: down.transpose()?,
            across: OneRow::new(&recipe.across)?,
            width,
            spectrum: Aligned::default(),
        };
        this.spectrum = hankel.spectrum(recipe.len(), |matrix| {
            let mut scratch = Scratch::new(this.needs())?;
            this.transform_columns(matrix, scratch.lend(1));
            for (k, row) in matrix.chunks_mut(width).enumerate() {
                this.twiddle(k, row);
                this.across.run(Buffers::InPlace(row), Ends::plain(), scratch.lend(1));
            }
            Ok(())
        })?;
        Ok(this)
    }

    pub fn len(&self) -> usize {
        self.spectrum.len()
    }

    pub fn needs(&self) -> Needs {
        let row = self.across.needs();
        self.down
            .as_ref()
            .map_or(row, |(columns, _)| columns.needs().union(Needs::tiles(row.tiles)))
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
            work.share(self.across.needs(), rows, |(index, row), work| {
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
        self.across.run(Buffers::InPlace(row), Ends::plain(), work.reborrow());
        let (first, factors) = (row[0], &self.spectrum[k * self.width..][..self.width]);
        self.multiply(Buffers::InPlace(row), factors, false, Ends::plain(), &mut work);
        row[0] += offset;
        self.across.run(Buffers::InPlace(row), Ends::plain(), work);
        self.twiddle(k, row);
        first
    }

    fn transform_columns(&self, matrix: &mut [Complex<T>], work: Workspace<'_, T>) {
        if let Some((columns, _)) = &self.down {
            columns.run(Buffers::InPlace(matrix).into(), Ends::plain(), work);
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
        swap_first: bool,
        ends: Ends<T>,
        work: &mut Workspace<'_, T>,
    ) {
        let count = work.per_piece(1);
        let pieces = factors.chunks(count).zip(Data::from(buffers).chunks(Extent::PAIR * count));
        work.share(Needs::default(), pieces, |(factors, data), _| {
            self.kernels.multiply(data.into_pairs(), factors, swap_first, ends);
        });
    }
}
