//! Moves whole rows into the lanes of a tile, and back.
//!
//! L reals from each of L rows are a square. Each vector of its transpose has one real of every row, and goes where an
//! [`Order`] says. The last square overlaps the one before it, and rows shorter than a square pass through one on the
//! stack. With fewer than L rows, the spare lanes repeat the last.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use num_traits::{one, zero};

use super::lines::Lines;
use crate::base::Form;
use crate::simd::{
    Vector, inlined, keep_branch, load_transposed, opaque, store_transposed, strips_of, unroll,
};

/// For each real of a row, where its vector starts in the tile, in reals. Split rows have all their real parts first. Any
/// vectors that a row is too short to fill get zeros.
pub struct Order {
    starts: Vec<u32>,
    last: usize,
}

impl Order {
    pub fn new(starts: Vec<u32>) -> Self {
        Self { last: starts.iter().copied().max().unwrap_or(0) as usize, starts }
    }

    /// The reals that a tile of vectors with so many lanes needs.
    pub fn tile_len(&self, lanes: usize) -> usize {
        self.last + lanes
    }
}

/// # Safety
/// There must be from 1 to `L` rows, which are readable, and the tile must be as long as the order needs.
pub unsafe fn load<V: Vector, const L: usize>(
    token: V::Token,
    rows: &Lines<'_, V::Real>,
    order: &Order,
    tile: *mut V::Real,
) {
    let mut short = Short::<V, L>::new();
    each_part(rows, order, |mut part| {
        // SAFETY: the rows are readable, and `each_part` checked that the order has a place for each real.
        unsafe {
            if part.len < L {
                part = short.filled(token, part);
            }
            V::vectorize(
                token,
                inlined!(move || {
                    let (RowPart { len, places, weights, .. }, starts, tile) =
                        (part, part.starts::<L>(), tile);
                    for first in strips_of(0..len, L) {
                        let mut square: [V; L] =
                            load_transposed(token, |lane| starts[lane].add(first));
                        if !weights.is_null() {
                            keep_branch();
                            unroll!(column in 0..L => square[column] = square[column] * V::splat(token, *weights.add(first + column)));
                        }
                        // The spare columns of a short square go where its last does, so they are stored before that.
                        unroll!(back in 0..L => square[L - 1 - back].store(tile.add(*places.add(first + L - 1 - back) as usize)));
                    }
                }),
            );
        }
    });
    let unfilled = &order.starts[if rows.form == Form::Real { rows.len } else { 2 * rows.len }..];
    if !unfilled.is_empty() {
        // SAFETY: the tile has room for each of the order's vectors.
        V::vectorize(
            token,
            inlined!(move || unfilled.iter().for_each(inlined!(|&start| unsafe {
                V::splat(token, zero()).store(tile.add(start as usize))
            }))),
        );
    }
}

/// # Safety
/// As for [`load`], with rows that are writable.
pub unsafe fn store<V: Vector, const L: usize>(
    token: V::Token,
    tile: *const V::Real,
    order: &Order,
    rows: &Lines<'_, V::Real>,
    scale: V::Real,
) {
    let mut short = Short::<V, L>::new();
    each_part(rows, order, |rows| {
        // SAFETY: as for `load`.
        unsafe {
            let part = if rows.len < L { short.standing_for(rows) } else { rows };
            V::vectorize(
                token,
                inlined!(move || {
                    let (RowPart { len, places, weights, .. }, starts, tile) =
                        (part, part.starts::<L>(), tile);
                    let is_multiplied = scale != one() || !weights.is_null();
                    let scale = V::splat(token, scale);
                    for first in strips_of(0..len, L) {
                        let mut square = [scale; L];
                        unroll!(column in 0..L => square[column] = V::load(token, tile.add(*places.add(first + column) as usize)));
                        if is_multiplied {
                            keep_branch();
                            unroll!(column in 0..L => square[column] = square[column] * scale);
                            if !weights.is_null() {
                                unroll!(column in 0..L => square[column] = square[column] * V::splat(token, *weights.add(first + column)));
                            }
                        }
                        store_transposed(square, |lane| starts[lane].add(first));
                    }
                }),
            );
            if rows.len < L {
                short.empty(token, rows);
            }
        }
    });
}

/// A run of reals from each row, with the order's entry for each.
#[derive(Clone, Copy)]
struct RowPart<T> {
    first: *mut T,
    lane_step: isize,
    count: usize,
    len: usize,
    places: *const u32,
    /// Null if there are none.
    weights: *const T,
}

/// Visits the rows or, if they are split, each part. Panics unless the order has room for them.
#[inline(always)]
fn each_part<T: Copy>(rows: &Lines<'_, T>, order: &Order, mut visit: impl FnMut(RowPart<T>)) {
    let (&Lines { first, lane_step, count, weights, .. }, len) = (rows, rows.reals());
    let parts = 1 + usize::from(rows.form == Form::Split);
    assert!(
        rows.are_rows()
            && len * parts <= order.starts.len()
            && (weights.is_empty() || weights.len() == len)
    );
    let weights = if weights.is_empty() { core::ptr::null() } else { weights.as_ptr() };
    let mut part =
        RowPart { first: first.re, lane_step, count, len, places: order.starts.as_ptr(), weights };
    for _ in 0..parts {
        visit(part);
        part = RowPart { first: opaque(first.im), places: part.places.wrapping_add(len), ..part };
    }
}

impl<T> RowPart<T> {
    #[inline(always)]
    fn starts<const L: usize>(&self) -> [*mut T; L] {
        let mut starts = [self.first; L];
        unroll!(lane in 0..L - 1 => starts[lane + 1] = starts[lane].wrapping_offset(if lane + 1 < self.count { self.lane_step } else { 0 }));
        starts
    }
}

/// A square on the stack, with an order and weights that are padded to it.
struct Short<V: Vector, const L: usize> {
    square: MaybeUninit<[V; L]>,
    places: MaybeUninit<[u32; L]>,
    weights: MaybeUninit<[V::Real; L]>,
}

/// The part that each method takes must be valid, and be shorter than a square.
impl<V: Vector, const L: usize> Short<V, L> {
    #[inline(always)]
    fn new() -> Self {
        Self {
            square: MaybeUninit::uninit(),
            places: MaybeUninit::uninit(),
            weights: MaybeUninit::uninit(),
        }
    }

    #[inline(never)]
    unsafe fn standing_for(&mut self, part: RowPart<V::Real>) -> RowPart<V::Real> {
        // SAFETY: the part has a place, and any weight, for each real.
        unsafe {
            let places = self.places.write([*part.places.add(part.len - 1); L]).as_mut_ptr();
            (0..part.len).for_each(|real| *opaque(places.add(real)) = *part.places.add(real));
            let mut weights = part.weights;
            if !weights.is_null() {
                weights = self.weights.write([zero(); L]).as_mut_ptr();
                weights.cast_mut().copy_from_nonoverlapping(part.weights, part.len);
            }
            RowPart {
                first: self.square.as_mut_ptr().cast(),
                lane_step: L as isize,
                len: L,
                places,
                weights,
                ..part
            }
        }
    }

    #[inline(always)]
    unsafe fn filled(&mut self, token: V::Token, part: RowPart<V::Real>) -> RowPart<V::Real> {
        let square = self.square.as_mut_ptr().cast::<V>();
        // SAFETY: there are no more rows than vectors in the square.
        unsafe {
            V::vectorize(
                token,
                inlined!(move || for lane in 0..part.count {
                    opaque(square.add(lane)).write(V::load_first(
                        token,
                        part.first.offset(lane as isize * part.lane_step),
                        part.len,
                    ));
                }),
            );
            self.standing_for(part)
        }
    }

    #[inline(always)]
    unsafe fn empty(&self, token: V::Token, part: RowPart<V::Real>) {
        let square = self.square.as_ptr().cast::<V>();
        V::vectorize(
            token,
            inlined!(move || for lane in 0..part.count {
                // SAFETY: as for `filled`, and a vector was stored for each row.
                unsafe {
                    opaque(square.add(lane))
                        .read()
                        .store_first(part.first.offset(lane as isize * part.lane_step), part.len)
                };
            }),
        );
    }
}
