//! One plan by FFTW's guru interface, for all the rows of a call.

#![allow(unsafe_code, reason = "calls C")]

use std::ffi::{c_int, c_uint};
use std::marker::PhantomData;
use std::sync::{Mutex, PoisonError};

use anyhow::{Result, ensure};
use fourier::internal::Data;
use suites::{Arrays, Call, Cosine, Kind};

use super::library::{Dimension, Execute, Functions, Library, Pointer};

pub const MEASURE: c_uint = 0;
pub const ESTIMATE: c_uint = 1 << 6;
const DESTROY_INPUT: c_uint = 1;
const PRESERVE_INPUT: c_uint = 1 << 4;

/// A plan suits any arrays that are as far past a multiple of this as those that it was made on.
const ALIGNMENT: usize = 16;

/// Only running a plan is safe on several threads at once.
static PLANNER: Mutex<()> = Mutex::new(());

#[derive(Clone, Copy)]
pub struct Planner {
    pub library: &'static Library,
    pub effort: c_uint,
    pub threads: usize,
}

pub struct Plan<T> {
    raw: Pointer,
    execute: Execute,
    functions: &'static Functions,
    /// Of the input and of the output.
    reals: [usize; 2],
    in_place: bool,
    overwrites: bool,
    precision: PhantomData<T>,
}

// SAFETY: a plan belongs to no thread, and dropping it takes the lock.
unsafe impl<T> Send for Plan<T> {}

impl Planner {
    /// If it `overwrites`, a separate input is not kept.
    pub fn plan<T>(
        self,
        call: Call,
        shape: &[usize],
        rows: usize,
        overwrites: bool,
    ) -> Result<Plan<T>> {
        let (functions, rank) =
            (self.library.functions::<T>(), shape.len() - usize::from(call.channels));
        let mut arrays = call.arrays(shape, rows);
        let lens = arrays[0].shape.clone();
        arrays.rotate_left(usize::from(call.inverse));
        let dimension = |axis: usize| -> Dimension {
            [lens[axis], arrays[0].strides[axis], arrays[1].strides[axis]].map(|it| it as isize)
        };
        let along = Vec::from_iter((1..=rank).map(dimension));
        let batch = Vec::from_iter([0].into_iter().chain(rank + 1..lens.len()).map(dimension));

        // Measuring overwrites the arrays, so it gets its own. Estimating never touches them.
        assert!(call.offset.is_multiple_of(ALIGNMENT));
        let reals = arrays.each_ref().map(Arrays::reals);
        let mut stand_ins =
            reals.map(|reals| Vec::<u8>::with_capacity(reals * size_of::<T>() + 128));
        let [from, to] = stand_ins.each_mut().map(|bytes| {
            let start = bytes.as_mut_ptr();
            start.wrapping_add(start.addr().wrapping_neg() % 64 + call.offset).cast()
        });
        let (from, keeping) = match (call.in_place, overwrites) {
            (true, _) => (to, 0),
            (false, true) => (from, DESTROY_INPUT),
            (false, false) => (from, PRESERVE_INPUT),
        };

        macro_rules! plan {
            ($pair:expr $(, $extra:expr)?) => {{
                let ((plan, execute), flags) = ($pair, self.effort | keeping);
                let ranks = [&along, &batch].map(|axes| axes.len() as c_int);
                (plan(ranks[0], along.as_ptr(), ranks[1], batch.as_ptr(), from, to, $($extra,)? flags), execute)
            }};
        }
        let _planner = PLANNER.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: we hold the lock, and each array has room for all the rows.
        let (raw, execute) = unsafe {
            if let Some((_, plan_with_threads)) = functions.threads {
                plan_with_threads(self.threads.try_into()?);
            }
            match call.kind {
                Kind::Complex => plan!(functions.complex, if call.inverse { 1 } else { -1 }),
                Kind::Real => plan!(functions.real[usize::from(call.inverse)]),
                Kind::Cosine(cosine) => plan!(functions.cosine, vec![kind(cosine); rank].as_ptr()),
            }
        };
        ensure!(!raw.is_null(), "it has no plan for this call");
        let in_place = call.in_place;
        Ok(Plan { raw, execute, functions, reals, in_place, overwrites, precision: PhantomData })
    }

    pub fn forget<T>(self) {
        let _planner = PLANNER.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: we hold the lock.
        unsafe { (self.library.functions::<T>().forget_wisdom)() }
    }
}

/// `REDFT10`, `REDFT01` and `REDFT11`.
fn kind(cosine: Cosine) -> c_int {
    match cosine {
        Cosine::Two => 5,
        Cosine::Three => 4,
        Cosine::Four => 6,
    }
}

impl<T> Plan<T> {
    /// Panics unless the call is the one that it was made for.
    #[inline(always)]
    pub fn run(&self, Data { separate_input, output }: Data<'_, T>) -> Result<()> {
        assert!(!self.overwrites && self.in_place == separate_input.is_none());
        let output: *mut [T] = output;
        self.execute(separate_input.map_or(output, |input| (&raw const *input).cast_mut()), output)
    }

    /// Likewise, for a plan that overwrites its input.
    #[inline(always)]
    pub fn run_overwriting(&self, input: &mut [T], output: &mut [T]) -> Result<()> {
        assert!(!self.in_place);
        self.execute(input, output)
    }

    #[inline(always)]
    fn execute(&self, from: *mut [T], to: *mut [T]) -> Result<()> {
        assert!(
            [from.len(), to.len()] == self.reals
                && (from.addr() | to.addr()).is_multiple_of(ALIGNMENT)
        );
        // SAFETY: the sizes, placement and alignment are the plan's, and `PRESERVE_INPUT` keeps it from
        // writing to an input that is only lent.
        unsafe { (self.execute)(self.raw, from.cast(), to.cast()) };
        Ok(())
    }
}

impl<T> Drop for Plan<T> {
    fn drop(&mut self) {
        let _planner = PLANNER.lock().unwrap_or_else(PoisonError::into_inner);
        // SAFETY: we hold the lock, and the plan is ours.
        unsafe { (self.functions.destroy)(self.raw) }
    }
}
