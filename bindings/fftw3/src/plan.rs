//! What an `fftw_plan` points to.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::{fmt, process, ptr};

use fourier::internal::List;

use crate::pipeline::Pipeline;
use crate::planner::{ESTIMATE, Precision, WISDOM_ONLY};
use crate::request::{Arrays, Request};

/// Planning takes under half of this. A thread that has less left is lent a stack, so that 32 KiB will do, as for FFTW.
const PLANNING_STACK: usize = 128 << 10;

pub struct Plan<T: Precision> {
    pub arrays: Arrays<T>,
    pipeline: Pipeline<T>,
    pub request: Request,
    /// For arrays that are in place when its own are not, or the reverse. The manual forbids that, but programs do it.
    /// It is made by the first such call, or by each of several that come at once, so that none waits.
    other_pipelines: List<Pipeline<T>>,
}

impl<T: Precision> Plan<T> {
    /// Null if the request is refused, or cannot be met. The arrays are not touched.
    pub fn create(
        arrays: Arrays<T>,
        request: impl FnOnce(&Arrays<T>) -> Option<Request>,
    ) -> *mut Self {
        let create = || {
            let mut request = request(&arrays)?;
            let pipeline = Pipeline::new(&request, arrays.is_in_place())?;
            request.flags = request.flags & !WISDOM_ONLY | ESTIMATE;
            Some(Box::new(Self { arrays, pipeline, request, other_pipelines: List::new() }))
        };
        catch_unwind(AssertUnwindSafe(|| with_stack_to_plan(create)))
            .ok()
            .flatten()
            .map_or(ptr::null_mut(), Box::into_raw)
    }

    /// # Safety
    /// The arrays must be laid out as those that it was made for.
    pub unsafe fn execute(&self, arrays: &Arrays<T>) {
        let pipeline = if arrays.is_in_place() == self.arrays.is_in_place() {
            &self.pipeline
        } else {
            self.other()
        };
        // SAFETY: the pipeline is for these arrays' placement.
        if let Err(error) = unsafe { pipeline.run(arrays) } {
            give_up(&error);
        }
    }

    #[cold]
    fn other(&self) -> &Pipeline<T> {
        self.other_pipelines.iter().next().unwrap_or_else(|| {
            let other =
                with_stack_to_plan(|| Pipeline::new(&self.request, !self.arrays.is_in_place()));
            self.other_pipelines
                .push(other.unwrap_or_else(|| give_up(&"there is no memory for a plan")))
        })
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
        match self.pipeline {
            Pipeline::Nothing => writeln!(f, "nothing")?,
            Pipeline::Direct(_) => {}
            Pipeline::Staged(_) => writeln!(f, "by way of a packed copy:")?,
        }
        self.pipeline
            .stages()
            .iter()
            .try_for_each(|stage| write!(f, "{}", stage.plan.description()))
    }
}
