//! Takes a few short lines that no kernel can reach as they lie, such as halfcomplex or split ones, through a row on the
//! stack. Following the plan's steps, and finding scratch, would take several times as long as the transform does.

#![allow(unsafe_code, reason = "a call's arrays come as addresses")]

use super::Prepared;
use crate::Float;
use crate::base::{Form, Packing};
use crate::drive::{Shortcut, lines_of};
use crate::kernels::{Ends, Kernels, Lines, Place, SMALL_STACK, StackTile};
use crate::plan::{Access, Job, Loop, Step};

/// More lines than this repay the cost of the program.
const MOST_LINES: usize = 3;

/// It is valid for as long as its program lives.
pub struct Relay<T: 'static> {
    /// For packed rows.
    rows: Shortcut<T>,
    kernels: &'static dyn Kernels<T>,
    /// What is read, and what is written.
    sides: [Side<T>; 2],
    ends: Ends<T>,
}

struct Side<T: 'static> {
    /// The caller's first line, with no place. Its lane step leads to the next.
    line: Lines<'static, T>,
    is_packed: bool,
    packing: Option<Packing>,
}

impl<T: Float> Relay<T> {
    /// If the program is for such lines, one to an array.
    pub fn new(program: &Prepared<T>, ends: Ends<T>) -> Option<Self> {
        let (Prepared::Kept(program), problem) = (program, program.plan().problem()) else {
            return None;
        };
        let [Step { job: Job::Lines(lines), .. }] = program.plan().steps() else { return None };
        let is_copied = matches!(lines.access, Access::Tiles(_) | Access::Copies(_));
        let fits = StackTile::<SMALL_STACK>::excess::<T>(lines.line.extent().larger()) == 0;
        (problem.axes.len() == 1 && lines.window.is_none() && is_copied && fits).then_some(())?;
        let direction = lines.packing.and(lines.line.real).unwrap_or(ends.direction());
        let (rows, kernels) = program.rows_shortcut(direction)?;
        let sides = [0, 1].map(|side| {
            // SAFETY: they were found to have no window.
            let line = unsafe {
                lines_of(lines, side, &Loop::ONCE, 1, [Place::new(core::ptr::null()); 2])
            };
            let packed = lines.line.forms()[side];
            let lane_step = problem.every[problem.domains()[side]] * line.form.unit_stride();
            Side {
                is_packed: line.form == packed && line.are_rows(),
                line: Lines { lane_step, ..line },
                packing: lines.packing.filter(|_| packed != Form::Real),
            }
        });
        Some(Self { rows, kernels, sides, ends: Ends::new(direction, ends.scale) })
    }

    /// Takes the call if its lines are few enough, and returns whether it did.
    ///
    /// # Safety
    /// As for [`Runnable::run`](crate::drive::Runnable::run).
    #[inline(never)]
    pub unsafe fn try_lines(&self, from: Place<T>, to: Place<T>, count: usize) -> bool {
        if count > MOST_LINES {
            return false;
        }
        let mut stack = StackTile::<SMALL_STACK>::new();
        let (row, [read, written]) = (stack.start::<T>(), &self.sides);
        // SAFETY: each is one of the call's lines. The row has room for either side, and a kernel can work in place there.
        (0..count as isize).for_each(|index| unsafe {
            let [from, to] =
                [0, 1].map(|side| [from, to][side].moved(index * self.sides[side].line.lane_step));
            let [input, output] = [(read, from), (written, to)]
                .map(|(side, own)| if side.is_packed { own.re } else { row });
            self.carry(read, from, row, true);
            self.rows.run_one(input, output, self.ends);
            self.carry(written, to, row, false);
        });
        true
    }

    #[inline(always)]
    unsafe fn carry(&self, side: &Side<T>, first: Place<T>, row: *mut T, packs: bool) {
        let line = Lines { first, ..side.line };
        // SAFETY: these are a line and its row.
        unsafe {
            match side.packing {
                _ if side.is_packed => {}
                Some(packing) => self.kernels.move_bins(packing, &line, row, packs),
                None => self.kernels.copy(&line, row, line.len, packs),
            }
        }
    }
}
