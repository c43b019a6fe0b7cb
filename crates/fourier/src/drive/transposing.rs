//! One long row, as a matrix that is transformed and transposed where it lies, so that it needs little other memory.
//!
//! With n = s·b·s, the row is s lines of b·s points. Its columns are transformed, and then each line k₁ is twiddled and
//! transformed, which gives bin k₁ + s·(k₂ + b·k₃) at its own k₂ + b·k₃. Each line is stored with that at s·k₂ + k₃. The
//! matrix is then b squares side by side, and transposing each puts every bin in its place.

use super::{Data, Matrix, Workspace, padded};
use crate::base::{Buffers, as_pairs_mut};
use crate::kernels::{Ends, Precision, separate, square_bands};

pub struct TransposingRow<T: 'static>(pub Matrix<T>);

impl<T: Precision> TransposingRow<T> {
    pub fn scratch_len(&self) -> usize {
        self.0.scratch_len(padded(2 * self.0.width))
    }

    pub fn run(&self, row: Data<'_, T>, ends: Ends<T>, mut work: Workspace<'_, T>) {
        let &Matrix { kernels, ref across, height: side, width, .. } = &self.0;
        self.0.transform_columns(row.separate_input, row.output, ends.inverse, work.reborrow());
        let matrix = as_pairs_mut(row.output);
        work.share(self.scratch_len(), matrix.chunks_mut(width).enumerate(), |(k, line), work| {
            self.0.twiddle(k, line, ends.inverse);
            if width == side {
                return across.run(Buffers::InPlace(line).into(), ends, work);
            }
            let (bins, work) = work.take_row(width);
            across.run(Buffers::OutOfPlace(line, bins).into(), ends, work);
            separate(kernels, bins, width / side, line);
        });
        work.share(0, square_bands(matrix, side), |band, _| kernels.swap_band(band));
    }
}
