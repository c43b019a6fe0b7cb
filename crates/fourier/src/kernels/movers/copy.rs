//! Copies lines of any layout into packed rows, and back.

use core::ptr::copy_nonoverlapping;

use super::lines::Lines;
use num_complex::Complex;

use crate::base::{CACHE_LINE, Form, Real};
use crate::kernels::Kernels;
use crate::simd::{Interleaved, Vector, inlined, load_transposed, opaque, strips_of, unroll};

/// Of each line in turn. Their neighbours in the other lines are then still in the cache.
const ELEMENTS_AT_ONCE: usize = 32;
/// A loop across fewer lines than this would take longer to start than to run.
const LEAST_ACROSS: usize = 4;
/// Their rows can all be in one set of the cache, which has no more ways than this.
const LINES_AT_ONCE: usize = 8;

/// Copies the lines to rows of `row_len` elements if it `packs`, and otherwise from there. Split parts are interleaved
/// in the rows. Weights apply both ways, and may be left in the rows. A row's further elements are left alone, but are
/// zeros on the way in if there are weights.
///
/// # Safety
/// The rows must be writable and no shorter than the lines, which must be readable if it `packs` and otherwise
/// writable. The two must not overlap.
pub unsafe fn copy<V: Vector, const L: usize>(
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
                move_elements::<V, L, true>(token, &lines, rows, row_len);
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
                move_elements::<V, L, false>(token, &lines, rows, row_len);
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
unsafe fn move_elements<V: Vector, const L: usize, const PACKS: bool>(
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
        let has_squares = form != Form::Split && (reals + 1..=count * reals).contains(&V::LANES);
        if fills && has_squares && lines.are_neighbours() {
            let (theirs, ours) = ((first.re, step, len), (rows, pitch as isize, count));
            let sides = if PACKS { [theirs, ours] } else { [ours, theirs] };
            return transpose::<V, L>(token, sides, form == Form::Interleaved);
        }
        one_by_one::<V::Real>(lines, rows, pitch, PACKS);
    }
}

/// Copies one matrix to another that is its transpose. Each has an address, the reals from row to row, and its rows.
///
/// # Safety
/// They must be apart, with rows that fill a vector.
#[inline(never)]
unsafe fn transpose<V: Vector, const L: usize>(
    token: V::Token,
    [(from, from_pitch, height), (to, to_pitch, width)]: [(*mut V::Real, isize, usize); 2],
    is_complex: bool,
) {
    V::vectorize(
        token,
        // SAFETY: each square is within both matrices.
        inlined!(move || unsafe {
            let (reals, side) = if is_complex { (2, L / 2) } else { (1, L) };
            let (long, short) = (width.max(height), width.min(height));
            // Narrow vectors take several squares to fill a cache line, which must not be evicted in between.
            let block = long.min(CACHE_LINE / size_of::<V::Real>() / reals);
            for start in strips_of(0..long, block) {
                for across in strips_of(0..short, side) {
                    for along in strips_of(start..start + block, side) {
                        let (row, column) =
                            if width < height { (along, across) } else { (across, along) };
                        let from =
                            opaque(from.offset(row as isize * from_pitch).add(column * reals));
                        let to = opaque(to.offset(column as isize * to_pitch).add(row * reals));
                        inlined!(let source = |line: usize| from.offset(line as isize * from_pitch).cast_const());
                        if is_complex {
                            let mut square = [V::load(token, from); L];
                            unroll!(line in 0..L / 2 => square[line] = V::load(token, source(line)));
                            Interleaved::transpose(&mut square);
                            unroll!(line in 0..L / 2 => square[line].store(to.offset(line as isize * to_pitch)));
                        } else {
                            let square = load_transposed::<V, L>(token, source);
                            unroll!(line in 0..L => square[line].store(to.offset(line as isize * to_pitch)));
                        }
                    }
                }
            }
        }),
    );
}

/// # Safety
/// As for [`copy`], with rows that are so many reals apart.
#[inline(never)]
unsafe fn one_by_one<T: Real>(lines: &Lines<'_, T>, rows: *mut T, pitch: usize, packs: bool) {
    let &Lines { first, form, len, step, count, lane_step, .. } = lines;
    let order = |theirs, ours| if packs { [theirs, ours] } else { [ours, theirs] };
    let along = (len, order(step, if form == Form::Real { 1 } else { 2 }));
    let across = (count, order(lane_step, pitch as isize));
    // The inner loop takes the shorter steps through the caller's memory, which the processor can then fetch ahead.
    let is_across = count >= LEAST_ACROSS && lane_step.unsigned_abs() < step.unsigned_abs();
    let (loops, run) = if is_across {
        ([along, across], LINES_AT_ONCE)
    } else {
        ([across, along], ELEMENTS_AT_ONCE)
    };
    let ends = |theirs, ours| if packs { [theirs, ours] } else { [ours, theirs] };
    // SAFETY: the loops reach each element of the lines, and its place in their rows.
    unsafe {
        if form == Form::Interleaved {
            return carry::<T, 2>(ends(first.re, rows), loops, run);
        }
        carry::<T, 1>(ends(first.re, rows), loops, run);
        if form == Form::Split {
            carry::<T, 1>(ends(first.im, rows.add(1)), loops, run);
        }
    }
}

/// Copies elements of `E` reals by an outer loop and an inner one, a `run` of the inner at a time. Each loop has a
/// count, and a step on either side.
///
/// # Safety
/// All that the loops reach must be readable on the first side, and writable on the second.
#[inline(never)]
unsafe fn carry<T: Real, const E: usize>(
    [from, to]: [*mut T; 2],
    [(count, outer), (len, [read, write])]: [(usize, [isize; 2]); 2],
    run: usize,
) {
    const AT_ONCE: usize = 4;
    for start in (0..len).step_by(run) {
        for index in 0..count as isize {
            let mut from = from.wrapping_offset(index * outer[0] + start as isize * read);
            let mut to = to.wrapping_offset(index * outer[1] + start as isize * write);
            let mut left = run.min(len - start);
            // The address is forgotten at each step, or the compiler would make each loop many times as long.
            inlined!(let advance = |from: &mut *mut T, to: &mut *mut T, elements: usize| {
                for j in 0..elements as isize {
                    // SAFETY: the loops reach both.
                    unsafe { copy_nonoverlapping(from.offset(j * read), to.offset(j * write), E) };
                }
                (*from, *to) = (from.wrapping_offset(elements as isize * read), opaque(to.wrapping_offset(elements as isize * write)));
            });
            while left >= AT_ONCE {
                advance(&mut from, &mut to, AT_ONCE);
                left -= AT_ONCE;
            }
            (0..left).for_each(|_| advance(&mut from, &mut to, 1));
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
