//! Copies lines of any layout into packed rows, and back.

use core::ptr::copy_nonoverlapping;

use super::lines::{Lines, Place};
use crate::base::{Form, Real};
use crate::simd::{Vector, inlined, unroll};

/// Of each line in turn. Their neighbours in the other lines are then still in the cache.
const ELEMENTS_AT_ONCE: usize = 32;

/// Copies the lines to rows of `row_len` elements if it `packs`, and otherwise from there. Split parts are interleaved
/// in the rows. A row's further elements are zeros on the way in, and are dropped on the way out. Weights apply both
/// ways, and may be left in the rows.
///
/// # Safety
/// The rows must be writable and no shorter than the lines, which must be readable if it `packs` and otherwise
/// writable. The two must not overlap.
pub unsafe fn copy<V: Vector>(
    token: V::Token,
    lines: &Lines<'_, V::Real>,
    rows: *mut V::Real,
    row_len: usize,
    packs: bool,
) {
    V::vectorize(
        token,
        // SAFETY: each weighs one of the lines or one of the rows, and a side that is only read is not written.
        inlined!(move || unsafe {
            let (lines, is_weighed) = (*lines, !lines.weights.is_empty());
            // Weighing a row is a copy too.
            let is_direct = is_weighed && lines.are_rows();
            if packs && !is_direct {
                lines.each_element::<true>(rows, row_len);
            }
            for index in 0..if is_weighed { lines.count } else { 0 } {
                let row = rows.add(index * row_len);
                let line = if is_direct {
                    lines.first.re.offset(index as isize * lines.lane_step)
                } else {
                    row
                };
                let [from, to] = if packs { [line, row] } else { [row, line] };
                weigh::<V>(token, from, lines.weights, to);
                if packs && lines.len < row_len {
                    row.add(lines.len).write_bytes(0, row_len - lines.len);
                }
            }
            if !packs && !is_direct {
                lines.each_element::<false>(rows, row_len);
            }
        }),
    );
}

/// # Safety
/// Both must have a real for each weight, and be the same or apart.
#[inline(always)]
unsafe fn weigh<V: Vector>(
    token: V::Token,
    from: *const V::Real,
    weights: &[V::Real],
    to: *mut V::Real,
) {
    let whole = weights.len() - weights.len() % V::LANES;
    // SAFETY: each index is below the number of weights.
    unsafe {
        for first in (0..whole).step_by(V::LANES) {
            (V::load(token, from.add(first)) * V::load(token, weights.as_ptr().add(first)))
                .store(to.add(first));
        }
        for (j, &weight) in weights.iter().enumerate().skip(whole).take(V::LANES - 1) {
            *to.add(j) = *from.add(j) * weight;
        }
    }
}

impl<T: Real> Lines<'_, T> {
    /// # Safety
    /// As for [`copy`].
    #[inline(always)]
    unsafe fn each_element<const PACKS: bool>(self, rows: *mut T, row_len: usize) {
        let Place { re, im } = self.first;
        // SAFETY: `each` gives only the offsets of elements of the lines, and of the rows.
        unsafe {
            inlined!(let carry = |line: *mut T, row: *mut T, reals: usize| match PACKS {
                true => copy_nonoverlapping(line, row, reals),
                false => copy_nonoverlapping(row, line, reals),
            });
            match self.form {
                Form::Real => self
                    .each::<1>(row_len, inlined!(|at, to| carry(re.offset(at), rows.add(to), 1))),
                Form::Interleaved => self.each::<2>(
                    row_len,
                    inlined!(|at, to| carry(re.offset(at), rows.add(2 * to), 2)),
                ),
                Form::Split => self.each_line::<1>(
                    row_len,
                    inlined!(|at, to| {
                        carry(re.offset(at), rows.add(2 * to), 1);
                        carry(im.offset(at), rows.add(2 * to + 1), 1);
                    }),
                ),
            }
        }
    }

    /// Visits each element, with its offset in the lines and its index in the rows. Neighbours in
    /// memory are `STEP` apart. The compiler vectorises the loops whose strides are constant.
    #[inline(always)]
    fn each<const STEP: isize>(self, row_len: usize, visit: impl Fn(isize, usize)) {
        match self.count {
            _ if self.lane_step != STEP || self.step != self.count as isize * STEP => {
                self.each_line::<STEP>(row_len, visit)
            }
            2 => self.each_frame::<STEP, 2>(row_len, visit),
            3 => self.each_frame::<STEP, 3>(row_len, visit),
            4 => self.each_frame::<STEP, 4>(row_len, visit),
            _ => self.each_line::<STEP>(row_len, visit),
        }
    }

    /// For `N` channels with no gap between them.
    #[inline(always)]
    fn each_frame<const STEP: isize, const N: usize>(
        self,
        row_len: usize,
        visit: impl Fn(isize, usize),
    ) {
        for j in 0..self.len {
            unroll!(line in 0..N => visit((j * N + line) as isize * STEP, line * row_len + j));
        }
    }

    #[inline(always)]
    fn each_line<const STEP: isize>(self, row_len: usize, visit: impl Fn(isize, usize)) {
        let Self { len, step: stride, count, lane_step: distance, .. } = self;
        inlined!(let run = |first: usize, end: usize, stride: isize| for line in 0..count {
            for j in first..end {
                visit(line as isize * distance + j as isize * stride, line * row_len + j);
            }
        });
        if stride == STEP {
            return run(0, len, STEP);
        }
        for first in (0..len).step_by(ELEMENTS_AT_ONCE) {
            run(first, len.min(first + ELEMENTS_AT_ONCE), stride);
        }
    }
}
