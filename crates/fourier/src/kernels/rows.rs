//! Moves whole rows into the lanes of a tile, and back.
//!
//! L reals from each of L rows are a square. Its transpose is L/2 complex vectors, already split
//! into real and imaginary parts. With fewer than L rows, the spare lanes repeat the last row.

use num_complex::Complex;
use num_traits::{one, zero};

use super::tile::Tile;
use super::{Ends, Slots};
use crate::simd::{Vector, transpose, unroll};

pub fn load<V: Vector, const L: usize>(
    token: V::Token,
    rows: &[Complex<V::Real>],
    slots: &Slots,
    tile: &mut [V::Real],
    swap: bool,
) {
    let tile = Tile::<V>::for_writing(token, tile, slots.span());
    let starts = row_starts::<L>(rows.len(), slots.len());
    let (re, im) = part_offsets::<L>(swap);
    let rows = rows.as_ptr();
    for_each_square::<V>(
        token,
        slots,
        #[inline(always)]
        move |column, slots| {
            let mut square = [V::splat(token, zero()); L];
            unroll!(lane in 0..L => {
                // SAFETY: `row_starts` gives whole rows, and these columns are inside a row.
                square[lane] = unsafe {
                    let from = rows.add(starts[lane] + column).cast();
                    match 2 * slots.len() {
                        count if count == L => V::load(token, from),
                        count => V::load_first(token, from, count),
                    }
                };
            });
            transpose(&mut square);
            unroll!(element in 0..L / 2 => if let Some(&slot) = slots.get(element) {
                let to = tile.address(slot as usize);
                // SAFETY: the tile has the span of the slots.
                unsafe {
                    square[2 * element].store(to.add(re));
                    square[2 * element + 1].store(to.add(im));
                }
            });
        },
    );
}

pub fn store<V: Vector, const L: usize>(
    token: V::Token,
    tile: &[V::Real],
    slots: &Slots,
    rows: &mut [Complex<V::Real>],
    ends: Ends<V::Real>,
) {
    let tile = Tile::<V>::for_reading(token, tile, slots.span());
    let starts = row_starts::<L>(rows.len(), slots.len());
    let (re, im) = part_offsets::<L>(ends.swap);
    let rows = rows.as_mut_ptr();
    for_each_square::<V>(
        token,
        slots,
        #[inline(always)]
        move |column, slots| {
            let mut square = [V::splat(token, zero()); L];
            unroll!(element in 0..L / 2 => if let Some(&slot) = slots.get(element) {
                let from = tile.address(slot as usize);
                // SAFETY: the tile has the span of the slots.
                unsafe {
                    square[2 * element] = V::load(token, from.add(re));
                    square[2 * element + 1] = V::load(token, from.add(im));
                }
            });
            if ends.scale != one() {
                unroll!(part in 0..L => square[part] = square[part] * V::splat(token, ends.scale));
            }
            transpose(&mut square);
            unroll!(lane in 0..L => {
                // SAFETY: `row_starts` gives whole rows, and these columns are inside a row.
                unsafe {
                    let to = rows.add(starts[lane] + column).cast();
                    match 2 * slots.len() {
                        count if count == L => square[lane].store(to),
                        count => square[lane].store_first(to, count),
                    }
                }
            });
        },
    );
}

/// Where each lane's row starts. Panics unless there is a whole row.
#[inline(always)]
fn row_starts<const L: usize>(elements: usize, len: usize) -> [usize; L] {
    let last = elements.checked_sub(len).expect("a tile has at least one row");
    core::array::from_fn(|lane| (lane * len).min(last))
}

/// Where in a slot the caller's real and imaginary parts are kept.
#[inline(always)]
fn part_offsets<const L: usize>(swap: bool) -> (usize, usize) {
    if swap { (L, 0) } else { (0, L) }
}

/// Calls `square` with the first column of each square and the slots of its columns.
///
/// The last square overlaps the one before, so only a row shorter than a square has a short one.
#[inline(always)]
fn for_each_square<V: Vector>(token: V::Token, slots: &[u32], square: impl Fn(usize, &[u32])) {
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let (square, width) = (square, V::LANES / 2);
            let Some(last) = slots.len().checked_sub(width) else { return square(0, slots) };
            for index in 0..slots.len().div_ceil(width) {
                let column = last.min(index * width);
                square(column, &slots[column..][..width]);
            }
        },
    );
}
