//! Small packed arrays as one kernel: their rows, and then their columns along each other axis, where the rows went.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::rows::{Context, LARGE_STACK, RowFn, StackTile};
use super::{ColumnKernel, Ends, Lines, Place, Repeats, RowKernel};
use crate::base::{Form, Real};

/// The columns along one axis.
pub struct ArrayColumns<T: 'static> {
    /// Forward and then inverse, unless one serves both.
    pub kernels: Vec<Arc<ColumnKernel<T>>>,
    pub form: Form,
    pub len: usize,
    /// So many lie side by side.
    pub width: usize,
}

struct SmallArrays<T: 'static> {
    rows: RowKernel<T>,
    row_count: usize,
    /// Each with the number of its matrices in an array.
    columns: Vec<(ArrayColumns<T>, usize)>,
}

impl<T: Real> ArrayColumns<T> {
    fn lines(&self, first: *mut T) -> Lines<'static, T> {
        let (&Self { form, len, width, .. }, unit) = (self, self.form.unit_stride());
        Lines {
            first: Place::new(first),
            form,
            len,
            step: unit * width as isize,
            count: width,
            lane_step: unit,
            weights: &[],
        }
    }

    /// The reals in one matrix of them.
    fn matrix_len(&self) -> usize {
        self.len * self.width * self.form.unit_stride() as usize
    }
}

/// The kernel whose rows are whole arrays. If a row of the spectrum is the longer, it must only go forward.
///
/// Panics unless each kind of columns makes up a spectrum, and the stack has room for every tile.
pub fn small_arrays<T: Real>(
    rows: RowKernel<T>,
    row_count: usize,
    columns: Vec<ArrayColumns<T>>,
) -> RowKernel<T> {
    let reals = rows.reals().map(|len| len * row_count);
    let columns = Vec::from_iter(columns.into_iter().map(|axis| {
        let (lines, count) = (axis.lines(core::ptr::null_mut()), reals[1] / axis.matrix_len());
        axis.kernels
            .iter()
            .for_each(|kernel| kernel.check(&lines, &lines, LARGE_STACK / size_of::<T>()));
        assert!(
            count * axis.matrix_len() == reals[1]
                && !axis.kernels.is_empty()
                && rows.tile_len() == 0
        );
        (axis, count)
    }));
    let arrays = Arc::new(SmallArrays { rows, row_count, columns });
    // SAFETY: the rows and the columns were just found to keep to the arrays.
    unsafe { RowKernel::new([RowFn::calling(run::<T>); 2], reals, arrays, |arrays, _| arrays) }
}

/// A [`RowFn`] for packed arrays.
unsafe fn run<T: Real>(
    context: &Context<T>,
    from: *const T,
    to: *mut T,
    count: usize,
    ends: Ends<T>,
) {
    // SAFETY: so many arrays are that many rows, which need no scratch, and are all written first.
    unsafe {
        let arrays = &*context.tables::<SmallArrays<T>>();
        let rows = arrays.rows.entry(ends.direction());
        assert!(!ends.inverse || arrays.rows.reals()[0] == arrays.rows.reals()[1]);
        rows.run.call(&rows.context, from, to, count * arrays.row_count, ends);
        run_columns(arrays, to, count, ends.inverse);
    }
}

/// Out of line, so that its tile and that of the rows are not on the stack together.
#[inline(never)]
unsafe fn run_columns<T: Real>(
    arrays: &SmallArrays<T>,
    first: *mut T,
    count: usize,
    inverse: bool,
) {
    let mut stack = StackTile::<LARGE_STACK>::new();
    for (axis, matrices) in &arrays.columns {
        let (kernel, inverse) = match &axis.kernels[..] {
            [_, own] if inverse => (own, false),
            kernels => (&kernels[0], inverse),
        };
        let lines = axis.lines(first);
        let repeats =
            Repeats { count: count * matrices, distances: [axis.matrix_len() as isize; 2] };
        // SAFETY: `small_arrays` checked these lines and this tile, and that arrays are whole matrices.
        unsafe {
            kernel.run_unchecked(
                &lines,
                &lines,
                repeats,
                Ends { inverse, scale: T::one() },
                stack.start(),
            )
        };
    }
}
