//! What an `fftw_plan` points to.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt, process, ptr};

use fourier::internal::List;

use crate::arguments::{Arguments, Arrays};
use crate::planner::{ESTIMATE, Precision, Transform, WISDOM_ONLY};

/// Planning takes under half of this. A thread that has less left is lent a stack, so that 32 KiB will do, as for FFTW.
const PLANNING_STACK: usize = 128 << 10;

pub struct Plan<T: Precision> {
    pub arrays: Arrays<T>,
    is_in_place: bool,
    /// A batch of no arrays has none.
    transform: Option<Transform<T>>,
    pub arguments: Arguments,
    /// For arrays that are in place when its own are not, or the reverse. The manual forbids that, but programs do it.
    /// It is made by the first such call, or by each of several that come at once, so that none waits.
    others: List<Transform<T>>,
}

impl<T: Precision> Plan<T> {
    /// Null if the arguments are refused, or memory runs out. The arrays are not touched.
    pub fn create(
        arrays: Arrays<T>,
        arguments: impl FnOnce(&Arrays<T>) -> Option<Arguments>,
    ) -> *mut Self {
        let create = || {
            let mut arguments = arguments(&arrays)?;
            let is_in_place = arrays.is_in_place();
            let transform = match arguments.axes.is_empty() {
                true => None,
                false => Some(Transform::new(&arguments, is_in_place)?),
            };
            arguments.flags = arguments.flags & !WISDOM_ONLY | ESTIMATE;
            Some(Box::new(Self { arrays, is_in_place, transform, arguments, others: List::new() }))
        };
        catch_unwind(AssertUnwindSafe(|| with_stack_to_plan(create)))
            .ok()
            .flatten()
            .map_or(ptr::null_mut(), Box::into_raw)
    }

    /// # Safety
    /// The arrays must be laid out as those that it was made for.
    #[inline(always)]
    pub unsafe fn execute(&self, arrays: &Arrays<T>) {
        let [[x_re, x_im], [y_re, y_im]] = arrays.parts;
        // SAFETY: its own transform is for arrays that are placed as its own are.
        unsafe {
            match &self.transform {
                Some(own)
                    if arrays.is_in_place() == self.is_in_place && own.try_small(x_re, y_re) => {}
                _ => self.execute_any(x_re, x_im, y_re, y_im),
            }
        }
    }

    /// Its arguments come in registers, so that a small call has nothing to store for it.
    #[inline(never)]
    unsafe fn execute_any(&self, x_re: *mut T, x_im: *mut T, y_re: *mut T, y_im: *mut T) {
        let Some(own) = &self.transform else { return };
        let transform = if (x_re == y_re) == self.is_in_place { own } else { self.other() };
        // SAFETY: the transform is for these arrays' placement.
        if let Err(error) = unsafe { transform.run([x_re, x_im], [y_re, y_im]) } {
            give_up(&error);
        }
    }

    #[cold]
    fn other(&self) -> &Transform<T> {
        self.others.iter().next().unwrap_or_else(|| {
            let other = with_stack_to_plan(|| Transform::new(&self.arguments, !self.is_in_place));
            self.others.push(other.unwrap_or_else(|| give_up(&"there is no memory for a plan")))
        })
    }
}

/// The copy shares the tables and the working memory.
impl<T: Precision> Clone for Plan<T> {
    fn clone(&self) -> Self {
        let (transform, arguments) = (self.transform.clone(), self.arguments.clone());
        Self { transform, arguments, others: List::new(), ..*self }
    }
}

fn with_stack_to_plan<R>(plan: impl FnOnce() -> R) -> R {
    stacker::maybe_grow(PLANNING_STACK, PLANNING_STACK, plan)
}

/// Executing has no way to report a failure, and must not leave a wrong answer.
#[cold]
fn give_up(reason: &dyn fmt::Display) -> ! {
    eprintln!("fourier's libfftw3 cannot execute a plan: {reason}");
    process::abort()
}

impl<T: Precision> fmt::Display for Plan<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.transform {
            Some(transform) => transform.fft.fmt(f),
            None => writeln!(f, "nothing"),
        }
    }
}
