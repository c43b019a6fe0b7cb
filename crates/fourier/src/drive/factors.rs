//! The product of a row with fixed factors, on all the threads.

use num_complex::Complex;

use super::{Data, Workspace};
use crate::base::Buffers;
use crate::kernels::{Ends, Kernels, Precision};
use crate::problem::Extent;
use crate::tables::RowTwiddles;

pub struct Factors<'a, T> {
    pub len: usize,
    /// All of them, or else those that each run of as many has in common.
    pub listed: &'a [Complex<T>],
    /// The rest of each such run's.
    pub runs: Option<&'a RowTwiddles<T>>,
}

impl<'a, T: Precision> Factors<'a, T> {
    pub fn listed(listed: &'a [Complex<T>]) -> Self {
        Self { len: listed.len(), listed, runs: None }
    }

    /// As [`Kernels::multiply`].
    #[inline(never)]
    pub fn multiply(
        &self,
        kernels: &dyn Kernels<T>,
        buffers: Buffers<'_, T>,
        conjugates_input: bool,
        ends: Ends<T>,
        work: &mut Workspace<'_, T>,
    ) {
        let &Self { len, listed, runs } = self;
        if work.helpers.is_none() && runs.is_none() {
            return kernels.multiply(buffers, &listed[..len], conjugates_input, ends);
        }
        let each = if runs.is_some() { listed.len() } else { work.per_piece(1) };
        let pieces = Data::from(buffers).chunks(Extent::PAIR * each).take(len.div_ceil(each));
        work.share(0, pieces.enumerate(), |(index, piece), _| {
            let (mut piece, count) = (piece.into_pairs(), each.min(len - index * each));
            let first = if runs.is_some() { 0 } else { index * each };
            kernels.multiply(piece.reborrow(), &listed[first..][..count], conjugates_input, ends);
            if let Some(runs) = runs {
                kernels.twiddle(&mut piece.output()[..count], runs.of_row(index), ends.inverse);
            }
        });
    }
}
