//! Copies lines of any layout into packed rows, and back.

use core::ptr::copy_nonoverlapping;

use super::lines::Lines;
use num_complex::Complex;

use crate::base::{Form, Real};
use crate::kernels::Kernels;
use crate::simd::{Vector, inlined, opaque, strips_of, unroll};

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
                move_elements::<V, true>(token, &lines, rows, row_len);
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
                move_elements::<V, false>(token, &lines, rows, row_len);
            }
        }),
    );
}

/// Copies frames of so many channels to a row for each channel. Panics unless both are the same whole number of frames.
pub fn separate<T: Real>(
    kernels: &dyn Kernels<T>,
    frames: &[Complex<T>],
    channels: usize,
    rows: &mut [Complex<T>],
) {
    assert!(frames.len() == rows.len() && frames.len().is_multiple_of(channels));
    let lines = Lines::columns(frames.as_ptr().cast::<T>(), frames.len() / channels, channels);
    // SAFETY: the lines are just the frames, and the rows were found to have room for them.
    unsafe { kernels.copy(&lines, rows.as_mut_ptr().cast(), lines.len, true) }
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
    let (whole, to) = (weights.len() - weights.len() % V::LANES, opaque(to));
    // SAFETY: each index is below the number of weights.
    unsafe {
        for first in (0..whole / V::LANES).map(|vector| vector * V::LANES) {
            (V::load(token, from.add(first)) * V::load(token, weights.as_ptr().add(first)))
                .store(opaque(to.add(first)));
        }
        for (j, &weight) in (whole..).zip(&weights[whole..]) {
            *opaque(to.add(j)) = *from.add(j) * weight;
        }
    }
}

/// # Safety
/// As for [`copy`].
#[inline(always)]
unsafe fn move_elements<V: Vector, const PACKS: bool>(
    token: V::Token,
    lines: &Lines<'_, V::Real>,
    rows: *mut V::Real,
    row_len: usize,
) {
    let &Lines { first, form, len, step, count, lane_step, .. } = lines;
    let reals = if lines.form == Form::Real { 1 } else { 2 };
    let (pitch, fills) = (row_len * reals, lines.reals() >= V::LANES);
    inlined!(let row = |index: usize| rows.wrapping_add(index * pitch));
    inlined!(let line = |index: usize| first.moved(index as isize * lane_step));
    // SAFETY: each copy is of elements of the lines, and of their rows.
    unsafe {
        if fills
            && form != Form::Split
            && lines.are_neighbours()
            && step == lane_step * count as isize
            && (2..=4).contains(&count)
        {
            let (frames, reals) = (first.re, lines.reals());
            return match (count, form) {
                (2, Form::Real) => channels::<V, 2, 1, PACKS>(token, frames, row, reals),
                (3, Form::Real) => channels::<V, 3, 1, PACKS>(token, frames, row, reals),
                (_, Form::Real) => channels::<V, 4, 1, PACKS>(token, frames, row, reals),
                (2, _) => channels::<V, 2, 2, PACKS>(token, frames, row, reals),
                (3, _) => channels::<V, 3, 2, PACKS>(token, frames, row, reals),
                _ => channels::<V, 4, 2, PACKS>(token, frames, row, reals),
            };
        }
        if fills && lines.are_rows() {
            for index in 0..count {
                let (row, line) = (row(index), line(index));
                inlined!(let part = |part: usize| [line.re, line.im][part]);
                match (form, PACKS) {
                    (Form::Split, true) => channels::<V, 2, 1, false>(token, row, part, len),
                    (Form::Split, false) => channels::<V, 2, 1, true>(token, row, part, len),
                    _ => channels::<V, 1, 1, PACKS>(token, line.re, inlined!(|_| row), len * reals),
                }
            }
            return;
        }
        one_by_one::<V::Real, PACKS>(lines, rows, pitch);
    }
}

/// # Safety
/// As for [`copy`], with rows that are so many reals apart.
#[inline(never)]
unsafe fn one_by_one<T: Real, const PACKS: bool>(lines: &Lines<'_, T>, rows: *mut T, pitch: usize) {
    let &Lines { first, form, len, step, count, lane_step, .. } = lines;
    // SAFETY: each copy is of an element of the lines, and of its row.
    unsafe {
        // The address is forgotten at each step, or the compiler would make each loop many times as long.
        inlined!(let carry = |line: *mut T, row: *mut T, reals: usize| match PACKS {
            true => copy_nonoverlapping(line, opaque(row), reals),
            false => copy_nonoverlapping(opaque(row), line, reals),
        });
        inlined!(let all = |form: Form| for start in (0..len).step_by(ELEMENTS_AT_ONCE) {
            for index in 0..count {
                let (mut at, row) = (first.moved(index as isize * lane_step + start as isize * step), rows.add(index * pitch));
                for j in start..len.min(start + ELEMENTS_AT_ONCE) {
                    match form {
                        Form::Real => carry(at.re, row.add(j), 1),
                        Form::Interleaved => carry(at.re, row.add(2 * j), 2),
                        Form::Split => {
                            carry(at.re, row.add(2 * j), 1);
                            carry(at.im, row.add(2 * j + 1), 1);
                        }
                    }
                    at = at.moved(step);
                }
            }
        });
        match form {
            Form::Real => all(Form::Real),
            Form::Interleaved => all(Form::Interleaved),
            Form::Split => all(Form::Split),
        }
    }
}

/// Takes frames of `N` elements, each of `E` reals, to a row for each channel if it `SEPARATES`, and otherwise back.
///
/// # Safety
/// Each row must have so many reals, which fill a vector, and the frames `N` times as many. They must be apart.
#[inline(always)]
unsafe fn channels<V: Vector, const N: usize, const E: usize, const SEPARATES: bool>(
    token: V::Token,
    frames: *mut V::Real,
    row: impl Fn(usize) -> *mut V::Real,
    reals: usize,
) {
    for first in strips_of(0..reals, V::LANES) {
        // SAFETY: each strip is within the rows, and N times as far into the frames.
        unsafe {
            inlined!(let place = |vector: usize, in_frames: bool| if in_frames { frames.add(first * N + vector * V::LANES) } else { row(vector).add(first) });
            let mut loaded = [V::load(token, place(0, SEPARATES)); N];
            unroll!(vector in 0..N => loaded[vector] = V::load(token, place(vector, SEPARATES)));
            unroll!(vector in 0..N => {
                // Counting through all that were loaded.
                inlined!(let source = |lane: usize| match (SEPARATES, (vector * V::LANES + lane) / E) {
                    (true, _) => (lane / E * N + vector) * E + lane % E,
                    (false, element) => element % N * V::LANES + element / N * E + lane % E,
                });
                let mut picked = loaded[0];
                unroll!(other in 0..N - 1 => picked = picked.permuted(loaded[other + 1], inlined!(|lane| match source(lane) / V::LANES {
                    0 if other == 0 => source(lane),
                    from if from == other + 1 => V::LANES + source(lane) % V::LANES,
                    _ => lane,
                })));
                picked.store(place(vector, !SEPARATES));
            });
        }
    }
}
