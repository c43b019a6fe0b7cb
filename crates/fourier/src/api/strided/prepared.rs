//! A plan that can be run: with its tables, or with the means to make them for each call.

#![allow(unsafe_code, reason = "a call's arrays come as addresses")]

use alloc::sync::Arc;

use crate::api::float::Prepare;
use crate::base::NoMemory;
use crate::drive::{Call, Memory, Pool, Runnable, Shortcut, Store};
use crate::plan::{Approach, Machine};
use crate::problem::Problem;
use crate::{Direction, Error, Float, Plan};

type PrepareOnce<T> = fn(&Plan, usize) -> Result<Arc<dyn Runnable<T>>, NoMemory>;

#[derive(Clone)]
pub enum Prepared<T> {
    Kept(Arc<dyn Runnable<T>>),
    /// Each call makes just the tables that it needs, by this function of the plan and the count of its arrays.
    Adhoc(Arc<Plan>, PrepareOnce<T>),
}

impl<T: Float> Prepared<T> {
    pub fn new(problem: Problem, approach: Approach, prepare: Prepare<T>) -> Result<Self, Error> {
        Ok(Self::Kept(prepare(Plan::new(problem, approach, Machine::current(), size_of::<T>()))?))
    }

    pub fn adhoc(plan: Plan) -> Self {
        Self::Adhoc(Arc::new(plan), |plan, count| {
            (T::FOURIER_INTERNALS.prepare_any)(plan.clone().for_count(count))
        })
    }

    pub fn plan(&self) -> &Plan {
        match self {
            Self::Kept(program) => program.plan(),
            Self::Adhoc(plan, _) => plan,
        }
    }

    /// For another problem by the same approach, with any tables that still serve.
    pub fn sibling(&self, problem: Problem) -> Result<Self, Error> {
        self.sharing_tables(self.plan().sibling(problem))
    }

    pub fn sharing_tables(&self, plan: Plan) -> Result<Self, Error> {
        match self {
            Self::Kept(program) => Ok(Self::Kept(program.sibling(plan)?)),
            &Self::Adhoc(_, prepare) => Ok(Self::Adhoc(Arc::new(plan), prepare)),
        }
    }

    pub fn shortcut(&self, direction: Direction) -> Option<Shortcut<T>> {
        match self {
            Self::Kept(program) => program.shortcut(direction),
            Self::Adhoc(..) => None,
        }
    }

    pub fn scratch_len(&self) -> usize {
        match self {
            Self::Kept(program) => program.scratch_len(),
            Self::Adhoc(..) => 0,
        }
    }

    /// # Safety
    /// As for [`Runnable::run`].
    #[inline(always)]
    pub unsafe fn run(&self, call: &Call<T>, memory: Memory<'_, T>) -> Result<(), Error> {
        // SAFETY: these are the conditions of both.
        unsafe {
            match (self, memory) {
                (Self::Kept(program), memory) => program.run(call, memory),
                (Self::Adhoc(plan, prepare), Memory::Stored { pool, .. }) => {
                    run_once(plan, *prepare, call, pool)
                }
                (Self::Adhoc(plan, prepare), Memory::Callers(_)) => {
                    run_once(plan, *prepare, call, None)
                }
            }
        }
    }
}

/// Frees the tables with the scratch.
#[inline(never)]
unsafe fn run_once<T: Float>(
    plan: &Plan,
    prepare: PrepareOnce<T>,
    call: &Call<T>,
    pool: Option<&'static Pool>,
) -> Result<(), Error> {
    let program = prepare(plan, call.count)?;
    // SAFETY: narrowing a plan leaves its problem as it was.
    unsafe { program.run(call, Memory::Stored { store: &Store::default(), pool }) }
}
