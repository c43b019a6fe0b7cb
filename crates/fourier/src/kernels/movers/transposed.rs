//! Moves whole rows into the lanes of a tile, and back.
//!
//! L reals from each of L rows are a square. Each vector of its transpose has one real of every row, and goes where an
//! [`Order`] says. The last square overlaps the one before it, and rows shorter than a square pass through one on the
//! stack. With fewer than L rows, the spare lanes repeat the last.

use alloc::vec::Vec;

use num_traits::{one, zero};

use super::lines::Lines;
use crate::base::Form;
use crate::simd::{
    Vector, each_strip, inlined, keep_branch, load_transposed, store_transposed, unroll,
};

/// For each real of a row, its vector in the tile: 2s for the real parts of slot s, and 2s + 1 for the imaginary.
/// Any that a row is too short to fill get zeros.
pub struct Order {
    vectors: Vec<u32>,
    /// Whether each two reals are the parts of one slot, which halves the looking up.
    paired: bool,
    span: usize,
}

impl Order {
    pub fn new(vectors: Vec<u32>) -> Self {
        let (pairs, odd) = vectors.as_chunks::<2>();
        let paired = odd.is_empty() && pairs.iter().all(|&[re, im]| re % 2 == 0 && im == re + 1);
        let span = vectors.iter().max().map_or(0, |&last| last as usize / 2 + 1);
        Self { vectors, paired, span }
    }

    /// Every slot is below this.
    pub fn span(&self) -> usize {
        self.span
    }
}

/// One run of reals from each row, and every `skip`th vector of an order.
#[derive(Clone, Copy)]
struct Part<'a, T> {
    first: *mut T,
    lane_step: isize,
    last_row: usize,
    len: usize,
    weights: &'a [T],
    vectors: *const u32,
    skip: usize,
}

/// The rows' one part or, if they are split, their two. Panics unless the order has room for them.
#[inline(always)]
fn parts<'a, T: Copy>(rows: &Lines<'a, T>, order: &Order) -> impl Iterator<Item = Part<'a, T>> {
    let (&Lines { first, lane_step, count, weights, .. }, len) = (rows, rows.reals());
    let (skip, vectors) = (1 + usize::from(rows.form == Form::Split), order.vectors.as_ptr());
    assert!(
        rows.are_rows()
            && len * skip <= order.vectors.len()
            && (weights.is_empty() || weights.len() == len)
    );
    (0..skip).map(move |part| {
        let (first, vectors) = ([first.re, first.im][part], vectors.wrapping_add(part));
        Part { first, lane_step, last_row: count - 1, len, weights, vectors, skip }
    })
}

/// Whether each square is whole slots, with nothing to multiply them by.
#[inline(always)]
fn goes_in_pairs<T>(part: &Part<'_, T>, order: &Order, lanes: usize) -> bool {
    order.paired && part.len == order.vectors.len() && part.len >= lanes && part.weights.is_empty()
}

/// # Safety
/// There must be from 1 to `L` rows, which are readable, and the tile must have the order's span.
pub unsafe fn load<V: Vector, const L: usize>(
    token: V::Token,
    rows: &Lines<'_, V::Real>,
    order: &Order,
    tile: *mut V::Real,
) {
    V::vectorize(
        token,
        // SAFETY: each square is inside its rows, and `parts` checked that the order has a vector for each real.
        inlined!(move || unsafe {
            let (tile, zeros) = (tile, V::splat(token, zero()));
            for part in parts(rows, order) {
                let mut starts = part.starts::<L>();
                if goes_in_pairs(&part, order, L) {
                    return each_strip(
                        0..part.len,
                        L,
                        inlined!(|first| {
                            let square: [V; L] =
                                load_transposed(token, |lane| starts[lane].add(first));
                            unroll!(pair in 0..L / 2 => {
                                let slot = tile.add(*part.vectors.add(first + 2 * pair) as usize * L);
                                square[2 * pair].store(slot);
                                square[2 * pair + 1].store(slot.add(L));
                            });
                        }),
                    );
                }
                let mut short = [zeros; L];
                for (start, short) in starts.iter_mut().zip(&mut short).filter(|_| part.len < L) {
                    *short = V::load_first(token, *start, part.len);
                    *start = (&raw mut *short).cast();
                }
                each_strip(
                    0..part.len.max(L),
                    L,
                    inlined!(|first| {
                        let square: [V; L] = load_transposed(token, |lane| starts[lane].add(first));
                        unroll!(column in 0..L => if column < part.len {
                            part.weighed(first + column, square[column]).store(part.vector(first + column, tile, L));
                        });
                    }),
                );
            }
            let filled = if rows.form == Form::Real { rows.len } else { 2 * rows.len };
            order.vectors[filled..]
                .iter()
                .for_each(|&vector| zeros.store(tile.add(vector as usize * L)));
        }),
    );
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
    V::vectorize(
        token,
        // SAFETY: as for `load`.
        inlined!(move || unsafe {
            let (tile, factor) = (tile.cast_mut(), V::splat(token, scale));
            for part in parts(rows, order) {
                let (starts, mut square) = (part.starts::<L>(), [factor; L]);
                if goes_in_pairs(&part, order, L) {
                    let is_scaled = scale != one();
                    return each_strip(
                        0..part.len,
                        L,
                        inlined!(|first| {
                            unroll!(pair in 0..L / 2 => {
                                let slot = tile.add(*part.vectors.add(first + 2 * pair) as usize * L);
                                (square[2 * pair], square[2 * pair + 1]) = (V::load(token, slot), V::load(token, slot.add(L)));
                            });
                            if is_scaled {
                                keep_branch();
                                unroll!(column in 0..L => square[column] = square[column] * factor);
                            }
                            store_transposed(square, |lane| starts[lane].add(first));
                        }),
                    );
                }
                let (mut short, mut targets) = ([factor; L], starts);
                for (target, short) in targets.iter_mut().zip(&mut short).filter(|_| part.len < L) {
                    *target = (&raw mut *short).cast();
                }
                each_strip(
                    0..part.len.max(L),
                    L,
                    inlined!(|first| {
                        unroll!(column in 0..L => if column < part.len {
                            let y = V::load(token, part.vector(first + column, tile, L));
                            square[column] = part.weighed(first + column, y * factor);
                        });
                        store_transposed(square, |lane| targets[lane].add(first));
                    }),
                );
                for (&start, &short) in starts.iter().zip(&targets).filter(|_| part.len < L) {
                    V::load(token, short).store_first(start, part.len);
                }
            }
        }),
    );
}

impl<T: crate::base::Real> Part<'_, T> {
    #[inline(always)]
    fn starts<const L: usize>(&self) -> [*mut T; L] {
        let mut starts = [self.first; L];
        unroll!(lane in 0..L => {
            starts[lane] = self.first.wrapping_offset(self.last_row.min(lane) as isize * self.lane_step);
        });
        starts
    }

    /// # Safety
    /// The real must be one of its own.
    #[inline(always)]
    unsafe fn vector(&self, real: usize, tile: *mut T, lanes: usize) -> *mut T {
        // SAFETY: `parts` checked the length of the order.
        tile.wrapping_add(unsafe { *self.vectors.add(real * self.skip) } as usize * lanes)
    }

    /// # Safety
    /// As for [`Part::vector`].
    #[inline(always)]
    unsafe fn weighed<V: Vector<Real = T>>(&self, real: usize, x: V) -> V {
        match self.weights.is_empty() {
            true => x,
            // SAFETY: `parts` checked the length of the weights.
            false => x * V::splat(x.token(), unsafe { *self.weights.get_unchecked(real) }),
        }
    }
}
