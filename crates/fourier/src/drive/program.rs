//! A plan with its tables, ready to run.

#![allow(unsafe_code, reason = "a call's arrays come as addresses")]

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;

use super::shortcut::NOT_PACKED;
use super::small::SmallArrays;
use super::{Columns, Data, Pool, RowDriver, Rows, Shortcut, Store, Workspace, padded};
use crate::base::{Direction, Error, NoMemory};
use crate::kernels::{Ends, Kernels, Place, Precision, RowKernel, Select, SelectWeighing, select};
use crate::plan::{Access, Job, LinePlan, MOST_SMALL_ARRAYS, MOST_SMALL_POINTS, Plan, Step};
use crate::tables::real::line_schedule;

/// A [`Program`], as the public types hold it. Through this, none of it is compiled in their users' crates.
pub trait Runnable<T>: Send + Sync {
    fn plan(&self) -> &Plan;

    /// The reals that one thread needs.
    fn scratch_len(&self) -> usize;

    /// For small calls, if the plan has one. A real problem must be asked for its own direction.
    /// It is valid for as long as the program lives.
    fn shortcut(&self, direction: Direction) -> Option<Shortcut<T>>;

    /// Likewise for packed copies of its lines, if those are all rows of one kind, with the kernels that make such copies.
    fn rows_shortcut(&self, direction: Direction)
    -> Option<(Shortcut<T>, &'static dyn Kernels<T>)>;

    /// The program for another plan, which shares whatever tables it can with this one.
    fn sibling(&self, plan: Plan) -> Result<Arc<dyn Runnable<T>>, NoMemory>;

    /// # Safety
    /// The call's places must be those of so many arrays of the plan's problem. The output must be
    /// writable, and so must an input that is not kept. What is written must have distinct elements,
    /// and may meet the input only if the problem has equal forms and strides, or is in place, and
    /// the two places are the same. A real problem must be run in its own direction, and with its window.
    unsafe fn run(&self, call: &Call<T>, memory: Memory<'_, T>) -> Result<(), Error>;

    /// One row, in either direction. Panics unless the plan is for packed rows.
    fn run_row(&self, row: Data<'_, T>, ends: Ends<T>, scratch: &mut [T]);
}

#[derive(Clone, Copy)]
pub struct Call<T> {
    /// Of the first element of each buffer that a step can name. The caller gives the first two.
    pub places: [Place<T>; 3],
    /// Of arrays or, inside a chunk, of its parts. It is not 0.
    pub count: usize,
    pub ends: Ends<T>,
    /// Of the weights, if the problem has a window.
    pub window: Place<T>,
    pub weighing: Option<SelectWeighing<T>>,
}

/// Where a call's scratch comes from.
pub enum Memory<'a, T> {
    /// It then stays on its thread.
    Callers(&'a mut [T]),
    Stored {
        store: &'a Store,
        pool: Option<&'static Pool>,
    },
}

pub struct Program<T: 'static> {
    plan: Plan,
    /// One for each of the plan's line plans.
    pub(super) drivers: Vec<Driver<T>>,
    make: MakeDriver<T>,
    /// For calls on a few small arrays.
    small: Option<Arc<SmallArrays<T>>>,
    /// The same as a kernel, if the stack has room for its scratch.
    small_kernel: Option<Box<RowKernel<T>>>,
    scratch_len: usize,
    // Asking the plan for these would take as long as a short transform.
    packed_rows: Option<usize>,
    points: usize,
    most_cached_arrays: usize,
}

#[derive(Clone)]
pub enum Driver<T: 'static> {
    Rows(Arc<Rows<T>>),
    Columns(Arc<Columns<T>>),
    Blocks(Arc<RowKernel<T>>),
}

impl<T: Precision> Driver<T> {
    /// For complex or real lines.
    pub fn fourier(plan: &LinePlan) -> Result<Self, NoMemory> {
        Self::with_kernels(plan, select)
    }

    pub(super) fn with_kernels(plan: &LinePlan, select: Select<T>) -> Result<Self, NoMemory> {
        Ok(match plan {
            LinePlan::Rows(rows) => {
                Self::Rows(Arc::new(Rows::new(rows, select, line_schedule, RowDriver::new)?))
            }
            LinePlan::Columns(columns) => {
                Self::Columns(Arc::new(Columns::new(columns, select, line_schedule)?))
            }
            LinePlan::Blocks(..) => unreachable!("blocks are of cosine lines"),
        })
    }
}

type MakeDriver<T> = fn(&LinePlan) -> Result<Driver<T>, NoMemory>;

impl<T: Precision> Program<T> {
    /// `make` must suit the plan's lines, and those of any sibling.
    pub fn prepare(plan: Plan, make: MakeDriver<T>) -> Result<Arc<dyn Runnable<T>>, NoMemory> {
        Self::reusing(plan, make, &[], &[])
    }

    /// Takes any drivers that are `known` already, with their line plans.
    fn reusing(
        plan: Plan,
        make: MakeDriver<T>,
        known: &[Driver<T>],
        their_plans: &[LinePlan],
    ) -> Result<Arc<dyn Runnable<T>>, NoMemory> {
        let mut drivers = Vec::with_capacity(plan.line_plans().len());
        for lines in plan.line_plans() {
            drivers.push(match their_plans.iter().position(|theirs| theirs == lines) {
                Some(index) => known[index].clone(),
                None => make(lines)?,
            });
        }
        let small = SmallArrays::new(&plan, &drivers).map(Arc::new);
        let small_kernel = small
            .as_ref()
            .and_then(|small| small.kernel(plan.problem().packed_reals().unwrap_or(NOT_PACKED)));
        Ok(Arc::new(Self {
            scratch_len: scratch_len(plan.steps(), &drivers)
                .max(small.as_ref().map_or(0, |small| small.scratch_len)),
            small,
            small_kernel,
            packed_rows: plan.packed_rows(),
            points: plan.problem().signal_len(),
            most_cached_arrays: plan.most_cached_arrays(
                matches!(&drivers[..], [Driver::Rows(rows)] if rows.is_helped()),
            ),
            plan,
            drivers,
            make,
        }))
    }

    fn only_rows(&self) -> &Rows<T> {
        match (self.packed_rows, &self.drivers[0]) {
            (Some(_), Driver::Rows(rows)) => rows,
            _ => unreachable!("only a plan for packed rows is asked for them"),
        }
    }
}

fn scratch_len<T: Precision>(steps: &[Step], drivers: &[Driver<T>]) -> usize {
    let each = steps.iter().map(|step| match &step.job {
        Job::Chunks(chunks) => padded(chunks.spare_len) + scratch_len(&chunks.steps, drivers),
        Job::Blocks(_) => 0,
        Job::Lines(lines) => match (&drivers[lines.plan], lines.access) {
            (Driver::Columns(columns), _) => columns.scratch_len(),
            (Driver::Rows(rows), Access::Tiles(copies) | Access::Copies(copies)) => {
                let own = &copies.lens[usize::from(copies.in_place)..];
                own.iter().map(|&len| padded(len)).sum::<usize>() + rows.scratch_len()
            }
            (Driver::Rows(rows), _) => rows.scratch_len(),
            (Driver::Blocks(_), _) => 0,
        },
    });
    each.max().unwrap_or(0)
}

impl<T: Precision> Runnable<T> for Program<T> {
    fn plan(&self) -> &Plan {
        &self.plan
    }

    fn scratch_len(&self) -> usize {
        self.scratch_len
    }

    fn shortcut(&self, direction: Direction) -> Option<Shortcut<T>> {
        let problem = self.plan.problem();
        if let (true, [Driver::Rows(rows)]) = (problem.is_padded_rows(), &self.drivers[..]) {
            return Shortcut::new(rows.whole_kernels(), direction, MOST_SMALL_POINTS / self.points)
                .map(|own| own.padded());
        }
        if let Some(kernel) = &self.small_kernel {
            return Shortcut::new(
                [Some((kernel, MOST_SMALL_ARRAYS)), None, None],
                direction,
                MOST_SMALL_POINTS / self.points,
            );
        }
        let reals = problem.packed_reals()?;
        let kernels = match &self.drivers[..] {
            [Driver::Blocks(kernel)] => [Some((&**kernel, usize::MAX)), None, None],
            [Driver::Rows(rows)] if self.packed_rows == Some(1) => rows.whole_kernels(),
            _ => return None,
        };
        let is_whole = kernels.iter().flatten().all(|(kernel, _)| kernel.reals() == reals);
        Shortcut::new(kernels, direction, MOST_SMALL_POINTS / self.points).filter(|_| is_whole)
    }

    fn rows_shortcut(
        &self,
        direction: Direction,
    ) -> Option<(Shortcut<T>, &'static dyn Kernels<T>)> {
        let [Driver::Rows(rows)] = &self.drivers[..] else { return None };
        Some((Shortcut::new(rows.whole_kernels(), direction, 1)?, rows.kernels))
    }

    fn sibling(&self, plan: Plan) -> Result<Arc<dyn Runnable<T>>, NoMemory> {
        Self::reusing(plan, self.make, &self.drivers, self.plan.line_plans())
    }

    unsafe fn run(&self, call: &Call<T>, memory: Memory<'_, T>) -> Result<(), Error> {
        let is_small =
            call.count <= MOST_SMALL_ARRAYS && call.count * self.points <= MOST_SMALL_POINTS;
        let small = self.small.as_ref().filter(|_| is_small);
        let scratch_len = small.map_or(self.scratch_len, |small| small.scratch_len);
        let run = |scratch: &mut [T], helpers| {
            let scratch = &mut scratch[..scratch_len];
            if let Some(small) = small {
                // SAFETY: the conditions of this method are its own.
                return unsafe {
                    small.run(
                        call.places[0].re,
                        call.places[1].re,
                        call.count,
                        call.ends,
                        scratch.as_mut_ptr(),
                    )
                };
            }
            let streaming = call.count > self.most_cached_arrays;
            let work = Workspace { scratch, helpers, streaming };
            // SAFETY: the conditions of this method are those of `walk`. For packed rows, they make the arrays that many
            // rows, one after another.
            unsafe {
                match self.packed_rows {
                    Some(each) => self.only_rows().run_packed(
                        [call.places[0].re, call.places[1].re],
                        each * call.count,
                        call.ends,
                        work,
                    ),
                    None => self.walk(self.plan.steps(), call, work),
                }
            }
        };
        match memory {
            Memory::Callers(scratch) if scratch.len() < self.scratch_len => {
                let needed_bytes = self.scratch_len.saturating_mul(size_of::<T>());
                return Err(Error::WrongScratch { bytes: size_of_val(scratch), needed_bytes });
            }
            Memory::Callers(scratch) => run(scratch, None),
            Memory::Stored { store, pool } => {
                let helpers = pool
                    .filter(|_| self.plan.is_shared(call.count))
                    .and_then(|pool| pool.helpers(call.count.saturating_mul(self.points), store));
                store.lend(scratch_len, |scratch| run(scratch, helpers))?;
            }
        }
        Ok(())
    }

    fn run_row(&self, row: Data<'_, T>, ends: Ends<T>, scratch: &mut [T]) {
        self.only_rows().run_row(row, ends, Workspace::alone(scratch));
    }
}
