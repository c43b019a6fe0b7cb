//! Moves elements from one layout to another, with no transform and no copy in between.

#![allow(unsafe_code, reason = "a slice over a strided array would alias its neighbours")]

use smallvec::SmallVec;

use super::spans::Spans;
use crate::Float;
use crate::base::{CACHE_LINE, Form};
use crate::kernels::{Kernels, Lines, Place};
use crate::simd::prefetch_far;

/// Along each side of a tile. Memory is slow in shorter runs, and longer ones overflow the first-level cache.
const TILE_BYTES: usize = 512;

#[derive(Clone, Copy)]
pub struct Loop {
    pub len: usize,
    /// In reals, where it reads and where it writes.
    pub steps: [isize; 2],
}

/// Nested loops that each move `width` neighbouring reals at a time.
pub struct Moves {
    /// From the outermost in the output.
    pub loops: SmallVec<[Loop; 4]>,
    pub width: usize,
}

impl Moves {
    /// Between two sides of one shape. Unless both are interleaved, it is for one part of their complex numbers.
    pub fn new([from, to]: [&Spans; 2]) -> Self {
        let pairs = [from.form, to.form] == [Form::Interleaved; 2];
        let mut loops: SmallVec<[Loop; 4]> = (from.spans.iter().zip(&to.spans))
            .map(|(from, to)| Loop { len: from.len, steps: [from.step, to.step] })
            .chain(pairs.then_some(Loop { len: 2, steps: [1; 2] }))
            .filter(|along| along.len > 1)
            .collect();
        loops.dedup_by(|inner, outer| {
            let joins =
                inner.steps.map(|step| step.wrapping_mul(inner.len as isize)) == outer.steps;
            if joins {
                (outer.len, outer.steps) = (outer.len * inner.len, inner.steps);
            }
            joins
        });
        let run = loops.last().filter(|along| along.steps == [1; 2]).map(|along| along.len);
        loops.truncate(loops.len() - usize::from(run.is_some()));
        Self { loops, width: run.unwrap_or(1) }
    }

    /// # Safety
    /// All that the loops reach must be readable at the first, and writable at the second. The two must be apart.
    pub unsafe fn run<T: Float>(mut self, kernels: &dyn Kernels<T>, ends: [*mut T; 2]) {
        const ONCE: Loop = Loop { len: 1, steps: [0; 2] };
        let columns = self.loops.pop().unwrap_or(ONCE);
        // A matrix has the shortest steps of both sides, so that it uses each cache line whole.
        let nearest =
            (0..self.loops.len()).min_by_key(|&index| self.loops[index].steps[0].unsigned_abs());
        let rows = nearest.map_or(ONCE, |index| self.loops.remove(index));
        let matrix = Matrix { sides: [rows, columns], width: self.width };
        for mut index in 0..self.loops.iter().map(|along| along.len).product() {
            let mut ends = ends;
            for along in self.loops.iter().rev() {
                (ends, index) = (along.moved(ends, index % along.len), index / along.len);
            }
            // SAFETY: they were moved to an index within each of the other loops.
            unsafe { matrix.copy(kernels, ends) };
        }
    }
}

impl Loop {
    fn moved<T>(&self, ends: [*mut T; 2], index: usize) -> [*mut T; 2] {
        [0, 1].map(|end| ends[end].wrapping_offset(index as isize * self.steps[end]))
    }
}

/// Two loops of [`Moves`].
#[derive(Clone, Copy)]
pub struct Matrix {
    pub sides: [Loop; 2],
    pub width: usize,
}

impl Matrix {
    /// From a matrix with these lengths to its transpose, given the reals from one row to the next on either end.
    pub fn transposing([rows, columns]: [usize; 2], width: usize, pitches: [usize; 2]) -> Self {
        let ([from, to], next) = (pitches.map(|pitch| pitch as isize), width as isize);
        Self {
            sides: [
                Loop { len: rows, steps: [from, next] },
                Loop { len: columns, steps: [next, to] },
            ],
            width,
        }
    }

    /// The elements along a side of a square tile.
    pub fn tile_side<T>(width: usize) -> usize {
        // Wider elements go one by one, and so need all the rows of their tile to stay in the cache.
        (if width <= 2 { TILE_BYTES } else { TILE_BYTES / 2 } / size_of::<T>() / width).max(1)
    }

    /// # Safety
    /// As for [`Moves::run`].
    pub unsafe fn copy<T: Float>(&self, kernels: &dyn Kernels<T>, ends: [*mut T; 2]) {
        let ([rows, columns], side) = (self.sides, Self::tile_side::<T>(self.width));
        let [tall, wide] = [columns, rows].map(|other| side * (side / other.len.max(1)).max(1));
        for row in (0..rows.len).step_by(tall) {
            for column in (0..columns.len).step_by(wide) {
                let sides = [
                    Loop { len: tall.min(rows.len - row), ..rows },
                    Loop { len: wide.min(columns.len - column), ..columns },
                ];
                // SAFETY: the tile ends within both loops.
                unsafe {
                    Self { sides, ..*self }
                        .copy_tile(kernels, columns.moved(rows.moved(ends, row), column))
                };
            }
        }
    }

    /// # Safety
    /// As for [`Moves::run`].
    pub unsafe fn copy_tile<T: Float>(&self, kernels: &dyn Kernels<T>, ends: [*mut T; 2]) {
        let (width, [a, b]) = (self.width as isize, self.sides);
        // The kernels carry numbers or pairs between any lines and the rows of one end, best where those rows are long.
        for [along, across] in if a.len > b.len { [[a, b], [b, a]] } else { [[b, a], [a, b]] } {
            let has_rows = |&end: &usize| {
                width <= 2
                    && along.steps[end] == width
                    && across.steps[end] >= 0
                    && across.steps[end] % width == 0
            };
            let Some(end) = [1, 0].into_iter().find(has_rows) else { continue };
            let form = if width == 1 { Form::Real } else { Form::Interleaved };
            let (first, step, lane_step) =
                (Place::new(ends[1 - end]), along.steps[1 - end], across.steps[1 - end]);
            let lines = Lines {
                first,
                form,
                len: along.len,
                step,
                count: across.len,
                lane_step,
                weights: &[],
            };
            // SAFETY: the lines are one end's elements, and the rows start with the other's.
            return unsafe {
                kernels.copy(&lines, ends[end], (across.steps[end] / width) as usize, end == 1)
            };
        }
        // SAFETY: the loops reach each element.
        unsafe {
            match self.width {
                // A call to copy so few would take most of the time.
                1 => self.each(ends, 1),
                2 => self.each(ends, 2),
                3 => self.each(ends, 3),
                4 => self.each(ends, 4),
                width => self.each(ends, width),
            }
        }
    }

    #[inline(always)]
    unsafe fn each<T>(&self, ends: [*mut T; 2], width: usize) {
        let [rows, columns] = self.sides;
        for row in 0..rows.len {
            for column in 0..columns.len {
                let [from, to] = columns.moved(rows.moved(ends, row), column);
                // SAFETY: both are elements.
                unsafe { to.copy_from_nonoverlapping(from, width) };
            }
        }
    }
}

/// Starts to bring so many reals into the cache. They need not exist.
pub fn fetch<T>(first: *const T, reals: usize) {
    (0..reals * size_of::<T>())
        .step_by(CACHE_LINE)
        .for_each(|offset| prefetch_far(first.wrapping_byte_add(offset)));
}
