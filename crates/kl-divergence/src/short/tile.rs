//! Very short rows, transposed so that a vector has one outcome of each.

#![allow(unsafe_code, reason = "vector loads that are checked once for a whole strip")]

use std::mem::MaybeUninit;

use fourier_simd::{SEGMENT_BYTES, prefetch_near, unroll};

use super::STRIPS;
use super::panel::holds;
use crate::simd::Vector;

const TILE_BYTES: usize = 8 << 10;

/// Room for the transposed rows of each argument.
pub struct Tiles(pub(super) [Tile; 2]);

#[repr(align(64))]
pub(super) struct Tile([MaybeUninit<u8>; TILE_BYTES]);

/// The outcomes that are transposed at a time.
const fn segment<V: Vector>() -> usize {
    SEGMENT_BYTES / size_of::<V::Real>()
}

/// How many strips of rows of this length a tile holds.
#[inline(always)]
pub fn strips<V: Vector>(len: usize) -> usize {
    TILE_BYTES / size_of::<V>() / len.next_multiple_of(segment::<V>())
}

impl Tiles {
    pub const NEW: Self = Self([const { Tile([MaybeUninit::uninit(); _]) }; 2]);
}

impl Tile {
    /// Writes a vector for each outcome of each strip. Returns where they are, and the distance between strips.
    #[inline(never)]
    pub fn transpose<V: Vector>(
        &mut self,
        token: V::Token,
        values: &[V::Real],
        stride: usize,
        [count, len]: [usize; 2],
    ) -> (*const V::Real, usize) {
        let (tile, padded) =
            (self.0.as_mut_ptr().cast::<V::Real>(), len.next_multiple_of(segment::<V>()));
        assert!(count.div_ceil(V::LANES) * padded * size_of::<V>() <= TILE_BYTES);
        // Whole segments are read, and what is beyond the rows is never used.
        let strips = count.div_ceil(V::LANES);
        let whole = (1..=strips)
            .rfind(|strips| holds(values, stride, strips * V::LANES, padded))
            .unwrap_or(0);
        V::vectorize(
            token,
            #[inline(always)]
            move || {
                for first in (0..whole).map(|strip| strip * V::LANES) {
                    // SAFETY: the slice holds a padded row for each lane, and the tile has room for the strip.
                    unsafe {
                        squares::<V>(
                            token,
                            values.as_ptr().add(first * stride),
                            stride,
                            padded,
                            V::LANES - 1,
                            tile.add(first * padded),
                        )
                    };
                }
            },
        );
        for first in (whole..strips).map(|strip| strip * V::LANES) {
            let shape = [V::LANES.min(count - first), len];
            // SAFETY: the tile has room for the strip.
            unsafe {
                last_strip::<V>(
                    token,
                    &values[first * stride..],
                    stride,
                    shape,
                    tile.add(first * padded),
                )
            };
        }
        (tile, padded * V::LANES)
    }
}

/// Transposes a strip that is too near the end of its slice to be read in whole segments.
///
/// # Safety
/// The tile must have room for it.
#[inline(never)]
unsafe fn last_strip<V: Vector>(
    token: V::Token,
    rows: &[V::Real],
    stride: usize,
    [count, len]: [usize; 2],
    tile: *mut V::Real,
) {
    let padded = len.next_multiple_of(segment::<V>());
    let whole = (1..=count).rfind(|&count| holds(rows, stride, count, padded)).unwrap_or(0);
    // SAFETY: the slice holds so many padded rows, and only the strip's vectors are written.
    unsafe {
        if whole == 0 {
            tile.write_bytes(0, len * V::LANES);
        } else {
            V::vectorize(
                token,
                #[inline(always)]
                move || squares::<V>(token, rows.as_ptr(), stride, padded, whole - 1, tile),
            );
        }
        for lane in whole..count {
            for (outcome, &value) in rows[lane * stride..][..len].iter().enumerate() {
                tile.add(outcome * V::LANES + lane).write(value);
            }
        }
    }
}

/// Transposes one strip. The lanes after row `last` repeat it.
///
/// # Safety
/// The rows up to that must have `padded` values each, and the tile must have room for as many vectors.
#[inline(always)]
unsafe fn squares<V: Vector>(
    token: V::Token,
    rows: *const V::Real,
    stride: usize,
    padded: usize,
    last: usize,
    tile: *mut V::Real,
) {
    for outcome in (0..padded).step_by(segment::<V>()) {
        let (from, mut square) = (rows.wrapping_add(outcome), [V::filled(token, 0.0); 4]);
        prefetch_near(rows.wrapping_add((STRIPS * stride + outcome) * V::LANES));
        // SAFETY: these segments are within the rows.
        unroll!(row in 0..segment::<V>() => square[row] = unsafe {
            V::load_segments(token, #[inline(always)] |at| from.add(last.min(at * segment::<V>() + row) * stride))
        });
        if V::IS_SINGLE {
            (square[0], square[2]) = square[0].zip_in_segments(square[2]);
            (square[1], square[3]) = square[1].zip_in_segments(square[3]);
            (square[2], square[3]) = square[2].zip_in_segments(square[3]);
        }
        (square[0], square[1]) = square[0].zip_in_segments(square[1]);
        // SAFETY: these are the tile's vectors.
        unroll!(row in 0..segment::<V>() => unsafe { square[row].store(tile.add((outcome + row) * V::LANES)) });
    }
}
