//! Moves whole rows into the lanes of a tile, and back.
//!
//! L reals from each of L rows are a square. Its transpose is L/2 complex vectors, already split
//! into real and imaginary parts. The last square overlaps the one before it, and rows shorter than
//! a square pass through one on the stack. With fewer than L rows, the spare lanes repeat the last.
//!
//! `PARTS` is the reals in an element. If it is 1, they are real parts, and the imaginary are zero.

use num_traits::{one, zero};

use super::tile::Tile;
use super::{Ends, Slots};
use crate::simd::{Vector, load_transposed, store_transposed, strips, unroll};

pub fn load<V: Vector, const L: usize, const PARTS: usize>(
    token: V::Token,
    rows: &[V::Real],
    slots: &Slots,
    tile: &mut [V::Real],
    swap: bool,
) {
    let tile = Tile::<V>::for_writing(token, tile, slots.span());
    let (len, last_row) = (slots.len() * PARTS, last_row(rows, slots.len() * PARTS));
    let (rows, slots) = (rows.as_ptr(), &slots[..]);
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let (tile, slots, swap) = (tile, slots, swap);
            let starts = row_starts::<L>(len, last_row);
            // SAFETY: the starts are of whole rows, each square is inside its rows, and the tile
            // has the span of the slots.
            unsafe {
                if len < L {
                    let mut short = [V::splat(token, zero()); L];
                    unroll!(lane in 0..L => short[lane] = V::load_first(token, rows.add(starts[lane]), len));
                    let square = load_transposed(token, |lane| short.as_ptr().add(lane).cast());
                    return put::<V, L, PARTS>(square, tile, slots, swap);
                }
                for first in strips(slots.len(), L / PARTS) {
                    let corner = rows.add(first * PARTS);
                    let square = load_transposed(token, |lane| corner.add(starts[lane]));
                    put::<V, L, PARTS>(square, tile, &slots[first..][..L / PARTS], swap);
                }
            }
        },
    );
}

pub fn store<V: Vector, const L: usize, const PARTS: usize>(
    token: V::Token,
    tile: &[V::Real],
    slots: &Slots,
    rows: &mut [V::Real],
    ends: Ends<V::Real>,
) {
    let tile = Tile::<V>::for_reading(token, tile, slots.span());
    let (len, last_row) = (slots.len() * PARTS, last_row(rows, slots.len() * PARTS));
    let (rows, slots) = (rows.as_mut_ptr(), &slots[..]);
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let (tile, slots, ends) = (tile, slots, ends);
            let starts = row_starts::<L>(len, last_row);
            // SAFETY: as for `load`.
            unsafe {
                if len < L {
                    let mut short = [V::splat(token, zero()); L];
                    let short_rows = short.as_mut_ptr();
                    store_transposed(take::<V, L, PARTS>(tile, slots, ends), |lane| {
                        short_rows.add(lane).cast()
                    });
                    return unroll!(lane in 0..L => short[lane].store_first(rows.add(starts[lane]), len));
                }
                for first in strips(slots.len(), L / PARTS) {
                    let (corner, square) = (
                        rows.add(first * PARTS),
                        take::<V, L, PARTS>(tile, &slots[first..][..L / PARTS], ends),
                    );
                    store_transposed(square, |lane| corner.add(starts[lane]));
                }
            }
        },
    );
}

/// Stores the first columns of a transposed square.
///
/// # Safety
/// The slots must be within the tile's span.
#[inline(always)]
unsafe fn put<V: Vector, const L: usize, const PARTS: usize>(
    square: [V; L],
    tile: Tile<'_, V>,
    slots: &[u32],
    swap: bool,
) {
    let (re, im) = part_offsets::<L>(swap);
    unroll!(column in 0..L / PARTS => if let Some(&slot) = slots.get(column) {
        // SAFETY: the caller's slots.
        unsafe {
            square[PARTS * column].store(tile.address(slot as usize).add(re));
            let imaginary = if PARTS == 2 { square[PARTS * column + 1] } else { V::splat(tile.token, zero()) };
            imaginary.store(tile.address(slot as usize).add(im));
        }
    });
}

/// The inverse of [`put`], with the output's scaling.
///
/// # Safety
/// The slots must be within the tile's span.
#[inline(always)]
unsafe fn take<V: Vector, const L: usize, const PARTS: usize>(
    tile: Tile<'_, V>,
    slots: &[u32],
    ends: Ends<V::Real>,
) -> [V; L] {
    let (re, im) = part_offsets::<L>(ends.swap);
    let mut square = [V::splat(tile.token, zero()); L];
    unroll!(column in 0..L / PARTS => if let Some(&slot) = slots.get(column) {
        let from = tile.address(slot as usize);
        // SAFETY: the caller's slots.
        unsafe {
            square[PARTS * column] = V::load(tile.token, from.add(re));
            if PARTS == 2 {
                square[PARTS * column + 1] = V::load(tile.token, from.add(im));
            }
        }
    });
    if ends.scale != one() {
        unroll!(part in 0..L => square[part] = square[part] * V::splat(tile.token, ends.scale));
    }
    square
}

/// Panics unless there is a whole row.
fn last_row<X>(rows: &[X], len: usize) -> usize {
    rows.len().checked_sub(len).expect("a tile has at least one row")
}

#[inline(always)]
fn row_starts<const L: usize>(len: usize, last_row: usize) -> [usize; L] {
    let mut starts = [0; L];
    unroll!(lane in 0..L => starts[lane] = last_row.min(lane * len));
    starts
}

/// Where in a slot the caller's real and imaginary parts are kept.
#[inline(always)]
fn part_offsets<const L: usize>(swap: bool) -> (usize, usize) {
    if swap { (L, 0) } else { (0, L) }
}
