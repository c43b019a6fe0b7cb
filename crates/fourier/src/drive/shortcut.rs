//! The way from a small call straight to the kernel that its plan names. Following the plan's steps, and finding
//! scratch, would take as long as the transform does.

#![allow(unsafe_code, reason = "a call's arrays come as addresses")]

use alloc::boxed::Box;
use alloc::sync::Arc;
use core::slice::{from_raw_parts, from_raw_parts_mut};

use super::{Data, RowDriver, Workspace};
use crate::base::Direction;
use crate::kernels::{Context, Ends, Entry, Precision, RowFn, RowKernel, StackTile};
use crate::problem::Line;

/// The most scratch that a driver for one row is given on the stack, in bytes. It has to be cleared on each call.
const STACK_SCRATCH: usize = 2048;

/// The reals of an array that is not packed. No buffers have them, so their lengths never count such arrays.
pub const NOT_PACKED: [usize; 2] = [usize::MAX; 2];

/// For one direction. It is valid for as long as its program lives.
#[derive(Clone, Copy)]
pub struct Shortcut<T> {
    /// In one array of the input, and of the output.
    reals: [usize; 2],
    /// The first is for one array, and each of the others is for more than the one before.
    choices: [Choice<T>; 3],
}

/// Kernels for ever more arrays, each with the most that it is used for.
pub(super) type Choices<'a, T> = [Option<(&'a RowKernel<T>, usize)>; 3];

/// A kernel, and the most arrays that it is used for. `RecipeRow::new`, `RowDriver::new` or `Program::reusing` made it from
/// the plan, so the printed plan names it.
#[derive(Clone, Copy)]
struct Choice<T> {
    entry: Entry<T>,
    most_arrays: usize,
}

impl<T: Copy> Shortcut<T> {
    /// None is used for more than `most` arrays.
    #[inline(never)]
    pub(super) fn new(kernels: Choices<'_, T>, direction: Direction, most: usize) -> Option<Self>
    where
        T: Precision,
    {
        let kernels = kernels.map(|kernel| kernel.filter(|&(_, own)| own.min(most) > 0));
        let first = kernels[0].or(kernels[1]).or(kernels[2])?;
        let choices = kernels.map(|kernel| {
            let (kernel, own) = kernel.unwrap_or(first);
            Choice { entry: *kernel.entry(direction), most_arrays: own.min(most) }
        });
        Some(Self { reals: direction.order(first.0.reals()), choices })
    }

    /// The same, for arrays that are not packed.
    #[inline]
    pub fn laid_out(self) -> Self {
        Self { reals: NOT_PACKED, ..self }
    }

    /// A copy for real rows in place, each 2·(n/2 + 1) reals after the last. `self` must be for real rows.
    pub(super) fn padded(&self) -> Self {
        let reals = [self.reals[0].max(self.reals[1]); 2];
        let mut this = Self { reals, ..*self };
        this.choices
            .iter_mut()
            .for_each(|choice| choice.entry.context.distances = [reals[0] as isize; 2]);
        this
    }

    /// Takes a real call in place if it is on a whole number of rows that is small enough, and returns whether it did.
    ///
    /// # Safety
    /// So many reals must be writable. It must be for rows, and not for arrays, and the ends must have its direction.
    #[inline(always)]
    pub unsafe fn try_padded(&self, rows: *mut T, reals: usize, ends: Ends<T>) -> bool {
        let room = self.reals[usize::from(!ends.inverse)];
        // SAFETY: a kernel for rows works in place, in the room of their bins.
        unsafe {
            if reals == room {
                return self.try_one(rows, rows, self.reals, ends);
            }
            let count = quotient(reals, room);
            let Some(&Entry { run, mut context }) =
                self.entry_for(count).filter(|_| reals == count * room)
            else {
                return false;
            };
            context.distances = [room as isize; 2];
            run.call(&context, rows, rows, count, ends);
        }
        true
    }

    /// Takes the call if its buffers have the reals of just one array, and returns whether it did.
    ///
    /// # Safety
    /// So many reals must be readable at `from`, and writable at `to`. The two must be apart, or else the same with
    /// room for the longer. The ends must have its direction.
    #[inline(always)]
    unsafe fn try_one(&self, from: *const T, to: *mut T, reals: [usize; 2], ends: Ends<T>) -> bool {
        let is_one = reals[0] == self.reals[0] && reals[1] == self.reals[1];
        if is_one {
            // SAFETY: they were found to be one array.
            unsafe { self.run_one(from, to, ends) };
        }
        is_one
    }

    /// # Safety
    /// As for [`Shortcut::try_one`], with the reals of one array.
    #[inline(always)]
    pub unsafe fn run_one(&self, from: *const T, to: *mut T, ends: Ends<T>) {
        let Entry { run, context } = &self.choices[0].entry;
        // SAFETY: the kernel needs no scratch, and this is one of its rows.
        unsafe { run.call(context, from, to, 1, ends) }
    }

    /// Likewise if they have the reals of any whole number of arrays that is small enough.
    ///
    /// # Safety
    /// As for [`Shortcut::try_one`].
    #[inline(always)]
    pub unsafe fn try_slices(
        &self,
        from: *const T,
        to: *mut T,
        reals: [usize; 2],
        ends: Ends<T>,
    ) -> bool {
        // SAFETY: the buffers are found to be just so many arrays.
        unsafe {
            self.try_one(from, to, reals, ends) || {
                let count = quotient(reals[0], self.reals[0]);
                reals[0] == count * self.reals[0]
                    && reals[1] == count * self.reals[1]
                    && self.try_arrays(from, to, count, ends)
            }
        }
    }

    /// Likewise for so many arrays, if they are few enough.
    ///
    /// # Safety
    /// As for [`Shortcut::try_one`].
    #[inline(always)]
    pub unsafe fn try_arrays(
        &self,
        from: *const T,
        to: *mut T,
        count: usize,
        ends: Ends<T>,
    ) -> bool {
        // SAFETY: the kernels need no scratch, and these are their rows.
        self.entry_for(count)
            .map(|Entry { run, context }| unsafe { run.call(context, from, to, count, ends) })
            .is_some()
    }

    #[inline(always)]
    fn entry_for(&self, count: usize) -> Option<&Entry<T>> {
        self.choices
            .iter()
            .find(|choice| count.wrapping_sub(1) < choice.most_arrays)
            .map(|choice| &choice.entry)
    }
}

/// A short division is quicker. It is wrong for a longer buffer, which then fails its check.
#[inline(always)]
fn quotient(reals: usize, each: usize) -> usize {
    (reals as u32).checked_div(each as u32).unwrap_or(0) as usize
}

/// A driver for one row as a kernel that needs no scratch, if it is not a kernel already, and the stack has room for what
/// it does need.
pub(super) fn as_kernel<T: Precision>(
    driver: &Arc<RowDriver<T>>,
    line: Line,
) -> Option<Box<RowKernel<T>>> {
    if driver.kernel().is_some() {
        return None;
    }
    let scratch_len = driver.scratch_len();
    let reals = line.extent().both().map(|reals| reals as usize);
    (scratch_len * size_of::<T>() <= STACK_SCRATCH).then(|| {
        let tables = Arc::new(OnStack { driver: driver.clone(), reals, scratch_len });
        // SAFETY: it makes slices of just those rows, and of scratch that was found to fit.
        Box::new(unsafe {
            RowKernel::new([RowFn::calling(on_stack::<T>); 2], reals, tables, |tables, _| tables)
        })
    })
}

struct OnStack<T: 'static> {
    driver: Arc<RowDriver<T>>,
    reals: [usize; 2],
    scratch_len: usize,
}

/// A [`RowFn`].
unsafe fn on_stack<T: Precision>(
    context: &Context<T>,
    from: *const T,
    to: *mut T,
    count: usize,
    ends: Ends<T>,
) {
    let mut stack = StackTile::<STACK_SCRATCH>::new();
    // SAFETY: the scratch is cleared before it is a slice, and a row in place is made only one.
    unsafe {
        let &OnStack { ref driver, reals, scratch_len } = &*context.tables::<OnStack<T>>();
        let scratch = stack.start::<T>();
        if scratch_len > 0 {
            scratch.write_bytes(0, scratch_len);
        }
        let [input, output] = ends.direction().order(reals);
        let scratch = from_raw_parts_mut(scratch, scratch_len);
        for (from, to) in context.rows(from, to, count) {
            let row = match from == to {
                true => Data::in_place(from_raw_parts_mut(to, input.max(output))),
                false => Data::new(from_raw_parts(from, input), from_raw_parts_mut(to, output)),
            };
            driver.run(row, ends, Workspace::alone(scratch));
        }
    }
}
