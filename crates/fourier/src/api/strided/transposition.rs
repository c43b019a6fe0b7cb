//! Puts the axes of a packed array in another order, where it lies and with little other memory.
//!
//! Any order is reached by a few transpositions, each of matrices whose elements are runs of reals. A square swaps its
//! tiles with their mirror images. Any other matrix is cut along its longer side into *bands*, which fit the room. For a tall
//! one, with bands of h rows:
//!
//! 1. Each band is transposed through the room, so that the h elements of each of its columns are a *piece* with no gaps.
//! 2. The pieces are a smaller matrix. That is transposed by following the cycles of its permutation, with a bit to mark each
//!    piece that has been placed. They are long enough that their scattered order costs little.
//! 3. If some rows are too few for a band, the new rows are spread out, and those become their ends.
//!
//! A wide matrix undoes those steps, in the opposite order.

#![allow(unsafe_code, reason = "a call's arrays come as addresses")]

use core::iter::successors;
use core::ptr::swap_nonoverlapping;

use bytemuck::cast_slice_mut;
use smallvec::SmallVec;

use super::moves::{Matrix, Moves, fetch};
use crate::Float;
use crate::kernels::Kernels;

/// Pieces are this long if they can be.
const PIECE_BYTES: usize = 1 << 10;
/// Longer ones are moved in parts.
const MOST_CARRIED_BYTES: usize = 16 << 10;
/// A matrix of this size stays in the cache, and so is one band.
const CACHED_BYTES: usize = 1 << 20;
/// A band may always be this large.
const SMALL_BAND_BYTES: usize = 128 << 10;
/// No larger band is more than this part of its matrix.
const LEAST_BANDS: usize = 16;
/// So much of a cycle is on its way from memory.
const AHEAD_BYTES: usize = 8 << 10;
/// Of the sizes of a band, in search of one that divides the side.
const MOST_TRIES: usize = 256;

/// Of `count` matrices, one after another, whose elements are `width` reals.
#[derive(Clone, Copy)]
pub struct Transposition {
    count: usize,
    rows: usize,
    columns: usize,
    width: usize,
    /// Of the longer side, in a band.
    band: usize,
}

impl Transposition {
    /// Those that make the moves in place, if neither of their ends has a gap or goes backwards.
    pub fn all<T>(moves: &Moves) -> Option<SmallVec<[Self; 2]>> {
        let in_order = |end: usize| {
            let mut order = SmallVec::<[usize; 4]>::from_iter(0..moves.loops.len());
            order.sort_unstable_by_key(|&index| core::cmp::Reverse(moves.loops[index].steps[end]));
            let mut loops = order.iter().rev().map(|&index| moves.loops[index]);
            let reals = loops.try_fold(moves.width as isize, |step, along| {
                step.checked_mul(along.len as isize).filter(|_| along.steps[end] == step)
            });
            reals.map(|_| order)
        };
        let (mut order, wanted, mut all) = (in_order(0)?, in_order(1)?, SmallVec::new());
        for (place, index) in wanted.into_iter().enumerate() {
            let now = order.iter().position(|&other| other == index)?;
            let [count, rows, columns, inner] =
                [0..place, place..now, now..now + 1, now + 1..order.len()]
                    .map(|some| order[some].iter().map(|&index| moves.loops[index].len).product());
            all.extend(
                (now > place).then(|| Self::new::<T>(count, [rows, columns], inner * moves.width)),
            );
            order[place..=now].rotate_right(1);
        }
        Some(all)
    }

    fn new<T>(count: usize, [rows, columns]: [usize; 2], width: usize) -> Self {
        let (long, short, bytes) =
            (rows.max(columns), rows.min(columns), width.saturating_mul(size_of::<T>()));
        let fitting = |room: usize| room / short.saturating_mul(bytes);
        let most = match fitting(CACHED_BYTES) >= long {
            true => long,
            false => {
                (PIECE_BYTES / bytes).min(long / LEAST_BANDS).max(fitting(SMALL_BAND_BYTES)).max(1)
            }
        };
        // One that divides the side saves a trip through the matrix.
        let band = (most.div_ceil(2)..=most)
            .rev()
            .take(MOST_TRIES)
            .find(|band| long % band == 0)
            .unwrap_or(most);
        Self { count, rows, columns, width, band }
    }

    pub fn undone(&self) -> Self {
        Self { rows: self.columns, columns: self.rows, ..*self }
    }

    /// The reals that it needs.
    pub fn room<T>(&self) -> usize {
        let Self { rows, columns, width, band, .. } = *self;
        if rows == columns {
            let side = Matrix::tile_side::<T>(width).min(rows);
            return if side > 1 { side * side * width } else { 0 };
        }
        let marks = (rows * columns / band).div_ceil(8 * size_of::<T>());
        (marks + carried::<T>(band * width)).max(if band > 1 {
            band * rows.min(columns) * width
        } else {
            0
        })
    }

    /// # Safety
    /// Its matrices must be writable, and apart from the room.
    pub unsafe fn run<T: Float>(&self, kernels: &dyn Kernels<T>, first: *mut T, room: &mut [T]) {
        let room = &mut room[..self.room::<T>()];
        for index in 0..self.count {
            // SAFETY: it is one of the matrices, and the room was found to be enough.
            unsafe {
                let matrix = first.add(index * self.rows * self.columns * self.width);
                if self.rows == self.columns {
                    self.square(kernels, matrix, room.as_mut_ptr())
                } else {
                    self.oblong(kernels, matrix, room)
                }
            }
        }
    }

    unsafe fn square<T: Float>(&self, kernels: &dyn Kernels<T>, matrix: *mut T, room: *mut T) {
        let Self { rows: len, width, .. } = *self;
        let (side, pitch) = (Matrix::tile_side::<T>(width), len * width);
        let at = |row: usize, column: usize| matrix.wrapping_add(row * pitch + column * width);
        for row in (0..len).step_by(side) {
            for column in (row..len).step_by(side) {
                let ([tall, wide], [upper, lower]) = (
                    [row, column].map(|start| side.min(len - start)),
                    [at(row, column), at(column, row)],
                );
                // SAFETY: both tiles end within the square. They are the same or apart, and the room holds one.
                unsafe {
                    if side == 1 {
                        swap_nonoverlapping(upper, lower, if row == column { 0 } else { width });
                        continue;
                    }
                    if len * pitch * size_of::<T>() > CACHED_BYTES {
                        for line in 0..side {
                            fetch(at(row + line, column + side), side * width);
                            fetch(at(column + side + line, row), side * width);
                        }
                    }
                    Matrix::transposing([tall, wide], width, [pitch, tall * width])
                        .copy_tile(kernels, [upper, room]);
                    if row != column {
                        Matrix::transposing([wide, tall], width, [pitch; 2])
                            .copy_tile(kernels, [lower, upper]);
                    }
                    for line in 0..wide {
                        lower
                            .add(line * pitch)
                            .copy_from_nonoverlapping(room.add(line * tall * width), tall * width);
                    }
                }
            }
        }
    }

    unsafe fn oblong<T: Float>(&self, kernels: &dyn Kernels<T>, matrix: *mut T, room: &mut [T]) {
        let Self { rows, columns, width, band, .. } = *self;
        let (long, short, is_tall) = (rows.max(columns), rows.min(columns), rows > columns);
        let (bands, left) = (long / band, long % band);
        // Reals along the long side: in all the bands, and in all.
        let [banded, whole] = [long - left, long].map(|len| len * width);
        let transposed = |[rows, columns]: [usize; 2], pitches, ends| {
            // SAFETY: each use is between the room and at most a band's worth of the matrix.
            unsafe { Matrix::transposing([rows, columns], width, pitches).copy(kernels, ends) }
        };
        // SAFETY: each step stays within the matrix, and within a band's worth of the room.
        unsafe {
            let each_band = |room: *mut T| {
                let ([rows, columns], reals) =
                    (if is_tall { [band, short] } else { [short, band] }, band * short * width);
                for start in
                    (0..if band > 1 { bands } else { 0 }).map(|index| matrix.add(index * reals))
                {
                    room.copy_from_nonoverlapping(start, reals);
                    transposed([rows, columns], [columns * width, rows * width], [room, start]);
                }
            };
            let (spread, tail) = (1..if left > 0 { short } else { 0 }, matrix.add(short * banded));
            if is_tall {
                each_band(room.as_mut_ptr());
                follow_cycles(matrix, [bands, short], band * width, room);
                room.as_mut_ptr().copy_from_nonoverlapping(tail, left * short * width);
                spread.rev().for_each(|row| {
                    matrix.add(row * whole).copy_from(matrix.add(row * banded), banded)
                });
                transposed(
                    [left, short],
                    [short * width, whole],
                    [room.as_mut_ptr(), matrix.add(banded)],
                );
            } else {
                transposed(
                    [short, left],
                    [whole, short * width],
                    [matrix.add(banded), room.as_mut_ptr()],
                );
                spread.for_each(|row| {
                    matrix.add(row * banded).copy_from(matrix.add(row * whole), banded)
                });
                tail.copy_from_nonoverlapping(room.as_ptr(), left * short * width);
                follow_cycles(matrix, [short, bands], band * width, room);
                each_band(room.as_mut_ptr());
            }
        }
    }
}

/// The reals of a piece that are moved at a time.
fn carried<T>(reals: usize) -> usize {
    reals.min(MOST_CARRIED_BYTES / size_of::<T>())
}

/// Transposes a matrix of pieces of so many reals. Panics unless the room has what is carried of one, and a bit for each.
///
/// # Safety
/// The matrix must be writable.
unsafe fn follow_cycles<T: Float>(
    matrix: *mut T,
    [rows, columns]: [usize; 2],
    reals: usize,
    room: &mut [T],
) {
    let (first, marks) = room.split_at_mut(carried::<T>(reals));
    let marks = &mut cast_slice_mut::<T, u8>(marks)[..(rows * columns).div_ceil(8)];
    for offset in (0..if rows > 1 && columns > 1 { reals } else { 0 }).step_by(first.len()) {
        let (len, part) = (first.len().min(reals - offset), |index: usize| {
            matrix.wrapping_add(index * reals + offset)
        });
        marks.fill(0);
        for start in 0..rows * columns {
            if marks[start / 8] >> (start % 8) & 1 == 1 {
                continue;
            }
            // Each place takes the piece that belongs there, whose own place is then free.
            let source =
                |&to: &usize| Some(to % rows * columns + to / rows).filter(|&from| from != start);
            let cycle = successors(source(&start), source);
            let mut ahead = cycle.clone().skip(AHEAD_BYTES.div_ceil(size_of_val(first)));
            // SAFETY: each copy is between two different pieces, or one and the room.
            unsafe {
                first.as_mut_ptr().copy_from_nonoverlapping(part(start), len);
                let last = cycle.fold(start, |to, from| {
                    ahead.next().into_iter().for_each(|later| fetch(part(later), len));
                    marks[from / 8] |= 1 << (from % 8);
                    part(to).copy_from_nonoverlapping(part(from), len);
                    from
                });
                part(last).copy_from_nonoverlapping(first.as_ptr(), len);
            }
        }
    }
}
