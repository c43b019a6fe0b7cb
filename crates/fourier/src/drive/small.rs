//! Runs a small array from a flat list of calls, whose lines were worked out and checked when it was made.
#![allow(unsafe_code, reason = "a call's arrays come as addresses")]

use alloc::boxed::Box;
use alloc::sync::Arc;
use alloc::vec::Vec;
use core::slice::from_raw_parts_mut;

use super::walk::lines_of;
use super::{Columns, Driver, Rows, Workspace, padded};
use crate::base::Direction;
use crate::kernels::{
    Context, Ends, Entry, Kernels, Lines, Place, Precision, Repeats, RowFn, RowKernel, SMALL_STACK,
    StackTile, Transfer,
};
use crate::plan::{Access, Loop, Plan, SmallStep};

/// The spare starts the scratch, and the copies and then the drivers' own follow it.
const SCRATCH: usize = crate::plan::Buffer::Spare as usize;

pub struct SmallArrays<T: 'static> {
    calls: Vec<SmallCall<T>>,
    /// The reals from one array to the next, in the input and in the output.
    distances: [isize; 2],
    /// Where the drivers' scratch starts, and where it ends.
    lent: usize,
    pub scratch_len: usize,
}

struct SmallCall<T: 'static> {
    work: Work<T>,
    /// What is read, and what is written. Each starts so many reals into its buffer.
    sides: [(usize, usize, Lines<'static, T>); 2],
    repeats: Repeats,
    scales: bool,
}

enum Work<T: 'static> {
    /// Rows that need no scratch, in each direction. Their driver keeps the kernel alive.
    Kernel([Entry<T>; 2], #[allow(dead_code, reason = "it is only kept")] Arc<Rows<T>>),
    Rows(Arc<Rows<T>>),
    Columns(Arc<Columns<T>>),
    /// Between the caller's lines and packed rows: to those if it is true.
    Copy(&'static dyn Kernels<T>, bool),
}

impl<T: Precision> SmallArrays<T> {
    pub fn new(plan: &Plan, drivers: &[Driver<T>]) -> Option<Self> {
        let ((steps, spare_len), problem) = (plan.small_steps()?, plan.problem());
        let distances = problem
            .domains()
            .map(|domain| problem.every[domain] * problem.forms[domain].unit_stride());
        let (mut calls, mut lent, mut own) = (Vec::new(), padded(spare_len), 0);
        for SmallStep { lines, loops: [along, outer] } in steps {
            let elements = lines.line.sides();
            let mut sides = [0, 1].map(|side| {
                // SAFETY: a small step has no window.
                (lines.buffers[side] as usize, 0, unsafe {
                    lines_of(lines, side, &along, along.len, [Place::new(core::ptr::null()); 2])
                })
            });
            let repeats = |along: Loop| Repeats {
                count: along.len,
                distances: along.strides_in(lines.buffers),
            };
            let mut push = |work, sides, repeats| {
                calls.push(SmallCall { work, sides, repeats, scales: lines.scales })
            };
            match (&drivers[lines.plan], lines.access) {
                (Driver::Columns(columns), _) => {
                    // A real problem is run only in its own direction.
                    for way in if problem.is_halved() {
                        [problem.direction; 2]
                    } else {
                        [Direction::Forward, Direction::Inverse]
                    } {
                        columns.0.get(Ends::new(way, T::one())).0.check(
                            &sides[0].2,
                            &sides[1].2,
                            columns.scratch_len(),
                        );
                    }
                    own = own.max(columns.scratch_len());
                    push(Work::Columns(columns.clone()), sides, repeats(outer));
                }
                (Driver::Rows(rows), Access::Rows) => {
                    push(Work::of_rows(rows, &sides, &mut own), sides, repeats(outer))
                }
                (Driver::Rows(rows), _) => {
                    let (mut start, count) = (padded(spare_len), along.len * outer.len);
                    let copies = [0, 1].map(|side| {
                        let copy = Lines::rows(
                            core::ptr::null(),
                            lines.forms[side],
                            elements[side].1,
                            count,
                        );
                        sides[side].2.len *= outer.len;
                        let first = start;
                        start += padded(copy.reals() * count);
                        (SCRATCH, first, copy)
                    });
                    lent = lent.max(start);
                    push(Work::Copy(rows.kernels, true), [sides[0], copies[0]], Repeats::ONCE);
                    push(Work::of_rows(rows, &copies, &mut own), copies, Repeats::ONCE);
                    push(Work::Copy(rows.kernels, false), [sides[1], copies[1]], Repeats::ONCE);
                }
                (Driver::Blocks(_), _) => return None,
            }
        }
        Some(Self { calls, distances, lent, scratch_len: lent + own })
    }

    /// As a kernel whose rows are whole arrays of so many reals, if the stack has room for its scratch and that need not
    /// be cleared.
    pub fn kernel(self: &Arc<Self>, reals: [usize; 2]) -> Option<Box<RowKernel<T>>> {
        unsafe fn run<T: Precision>(
            context: &Context<T>,
            from: *const T,
            to: *mut T,
            count: usize,
            ends: Ends<T>,
        ) {
            let mut stack = StackTile::<SMALL_STACK>::new();
            // SAFETY: the scratch was found to fit, and no slice is made of it.
            unsafe {
                (*context.tables::<SmallArrays<T>>()).run(
                    from.cast_mut(),
                    to,
                    count,
                    ends,
                    stack.start(),
                )
            }
        }
        let fits = StackTile::<SMALL_STACK>::excess::<T>(self.scratch_len) == 0;
        let makes_slices = self.calls.iter().any(|call| matches!(call.work, Work::Rows(_)));
        // SAFETY: it keeps to the arrays of its problem, as a shortcut's caller has them.
        (fits && !makes_slices).then(|| unsafe {
            Box::new(RowKernel::new(
                [RowFn::calling(run::<T>); 2],
                reals,
                self.clone(),
                |this, _| this,
            ))
        })
    }

    /// # Safety
    /// As for [`Runnable::run`](super::Runnable::run), with scratch of its length.
    #[inline(never)]
    pub unsafe fn run(
        &self,
        from: *mut T,
        to: *mut T,
        count: usize,
        ends: Ends<T>,
        scratch: *mut T,
    ) {
        let lent = scratch.wrapping_add(self.lent);
        for [from, to] in (Repeats { count, distances: self.distances }).of(from, to) {
            let starts = [from, to, scratch];
            for SmallCall { work, sides, repeats, scales } in &self.calls {
                let ends = Ends { scale: if *scales { ends.scale } else { T::one() }, ..ends };
                let [from, to] =
                    [0, 1].map(|side| starts[sides[side].0].wrapping_add(sides[side].1));
                let lines = |side: usize, first: *mut T| Lines {
                    first: Place::new(first),
                    ..sides[side].2
                };
                // SAFETY: these are the lines of the plan's steps, or copies that the scratch has room for. `new` checked
                // them against the kernels.
                unsafe {
                    match work {
                        Work::Kernel(entries, _) => {
                            let Entry { run, context } = &entries[usize::from(ends.inverse)];
                            for [from, to] in repeats.of(from, to) {
                                run.call(context, from, to, sides[0].2.count, ends);
                            }
                        }
                        Work::Rows(rows) => {
                            for [from, to] in repeats.of(from, to) {
                                let work = Workspace::alone(from_raw_parts_mut(
                                    lent,
                                    self.scratch_len - self.lent,
                                ));
                                rows.run(Transfer::new(lines(0, from), lines(1, to)), ends, work);
                            }
                        }
                        Work::Columns(columns) => {
                            let (kernel, ends) = columns.0.get(ends);
                            kernel.run_unchecked(
                                &lines(0, from),
                                &lines(1, to),
                                *repeats,
                                ends,
                                lent,
                            );
                        }
                        &Work::Copy(kernels, packs) => {
                            kernels.copy(&lines(0, from), to, sides[0].2.len, packs)
                        }
                    }
                }
            }
        }
    }
}

impl<T: Precision> Work<T> {
    /// Raises `scratch_len` to what it needs.
    fn of_rows(
        rows: &Arc<Rows<T>>,
        sides: &[(usize, usize, Lines<'static, T>); 2],
        scratch_len: &mut usize,
    ) -> Self {
        let [from, to] = sides.each_ref().map(|side| &side.2);
        let Some((kernel, _)) =
            rows.whole_kernels().into_iter().flatten().find(|&(_, most)| from.count <= most)
        else {
            *scratch_len = rows.scratch_len().max(*scratch_len);
            return Self::Rows(rows.clone());
        };
        assert!(
            [from, to].iter().all(|side| side.are_rows() && kernel.reals().contains(&side.reals()))
        );
        let entries = [Direction::Forward, Direction::Inverse].map(|way| {
            let mut entry = *kernel.entry(way);
            entry.context.distances = [from.lane_step, to.lane_step];
            entry
        });
        Self::Kernel(entries, rows.clone())
    }
}
