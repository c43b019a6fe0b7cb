//! The product of a row's spectrum with a fixed one, between two forward transforms.
//!
//! The bins may lie in any order, so a row that overflows the cache is a matrix that is never
//! transposed. With n = height·width, its columns are transformed where they lie. Row k₁ is then
//! twiddled and transformed, which leaves bin k₁ + k₂·height in column k₂. The way back is the same
//! steps in reverse order, so each row is finished while it is in the cache.

use num_complex::Complex;

use super::{Factors, Matrix, Workspace};
use crate::base::{Aligned, Buffers, NoMemory, as_reals_mut};
use crate::kernels::{Ends, Precision};

pub struct Cyclic<T: 'static> {
    pub matrix: Matrix<T>,
    spectrum: Aligned<Complex<T>>,
}

impl<T: Precision> Cyclic<T> {
    /// Takes the row whose spectrum is the fixed one.
    pub fn new(matrix: Matrix<T>, mut spectrum: Aligned<Complex<T>>) -> Result<Self, NoMemory> {
        let mut scratch = Aligned::zeros(matrix.scratch_len(0))?;
        let mut work = Workspace::alone(&mut scratch);
        matrix.transform_columns(None, as_reals_mut(&mut spectrum), false, work.reborrow());
        for (k, line) in spectrum.chunks_mut(matrix.width).enumerate() {
            matrix.twiddle(k, line, false);
            matrix.across.run(Buffers::InPlace(line).into(), Ends::plain(), work.reborrow());
        }
        Ok(Self { matrix, spectrum })
    }

    pub fn len(&self) -> usize {
        self.spectrum.len()
    }

    /// Adds `offset` to every result, and returns the sum of the inputs.
    pub fn run(
        &self,
        row: &mut [Complex<T>],
        offset: Complex<T>,
        work: &mut Workspace<'_, T>,
    ) -> Complex<T> {
        let matrix = &self.matrix;
        matrix.transform_columns(None, as_reals_mut(row), false, work.reborrow());
        let (first, rest) = row.split_at_mut(matrix.width);
        let sum = self.filter_line(0, first, offset, work.reborrow());
        if matrix.height > 1 {
            work.share(
                matrix.across.scratch_len(),
                rest.chunks_mut(matrix.width).enumerate(),
                |(index, line), work| {
                    self.filter_line(1 + index, line, Complex::default(), work);
                },
            );
        }
        matrix.transform_columns(None, as_reals_mut(row), false, work.reborrow());
        sum
    }

    /// Adds `offset` to the first product, and returns the first bin.
    fn filter_line(
        &self,
        k: usize,
        line: &mut [Complex<T>],
        offset: Complex<T>,
        mut work: Workspace<'_, T>,
    ) -> Complex<T> {
        let matrix = &self.matrix;
        matrix.twiddle(k, line, false);
        matrix.across.run(Buffers::InPlace(line).into(), Ends::plain(), work.reborrow());
        let (first, factors) =
            (line[0], Factors::listed(&self.spectrum[k * matrix.width..][..matrix.width]));
        factors.multiply(matrix.kernels, Buffers::InPlace(line), false, Ends::plain(), &mut work);
        line[0] += offset;
        matrix.across.run(Buffers::InPlace(line).into(), Ends::plain(), work);
        matrix.twiddle(k, line, false);
        first
    }
}
