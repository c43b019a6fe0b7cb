//! The middle of a four-step transform, where columns become rows.
//!
//! The lanes of a tile hold L columns, each transformed down its length. L of its outputs are a
//! square, whose transpose has one output to a lane and one column to a vector. The twiddles that
//! come next, exp(−2πi·jk/n) for column j and output k, differ from lane to lane, so they are
//! stored as split vectors.

use num_traits::one;

use crate::kernels::prefetch::prefetch_vector;
use crate::kernels::tile::Tile;
use crate::kernels::{Ends, Passes, Slots};
use crate::simd::{ComplexVector, Vector, load_transposed, position_in_memory, strips, unroll};

/// Tiles of transformed columns.
#[derive(Clone, Copy)]
pub struct Squares<'a, T> {
    pub tiles: &'a [T],
    pub down: &'a Passes<T>,
    /// The output that the first square starts at.
    pub first: usize,
    /// Split vectors, as `tables/four_step.rs` lays them out.
    pub twiddles: &'a [T],
    /// Whether to ask for each square ahead of its use.
    pub fetches: bool,
    /// An inverse takes the columns' output −k as its k, and the twiddles with the other sign of their sines.
    pub inverse: bool,
}

/// Loads the slots and transposes them. Both vectors and lanes are in the order of memory.
///
/// # Safety
/// The slots must be within the tile's span.
#[inline(always)]
unsafe fn transposed<V: Vector, const L: usize>(
    tile: Tile<V>,
    slots: &[u32; L],
) -> [ComplexVector<V>; L] {
    let position = |lane| position_in_memory::<V::Real>(L, lane);
    let mut starts = [tile.address(0); L];
    unroll!(lane in 0..L => {
        // SAFETY: it is a reference. Volatile, or the addresses are computed in the vector unit.
        starts[lane] = tile.address(unsafe { core::ptr::read_volatile(&slots[position(lane)]) } as usize);
    });
    let part = |lane: usize, offset| starts[lane].wrapping_add(offset);
    // SAFETY: `transpose` made the tile with the span of the schedule that has these slots.
    let (re, im): ([V; L], [V; L]) = unsafe {
        (
            load_transposed(tile.token, |lane| part(lane, 0)),
            load_transposed(tile.token, |lane| part(lane, L)),
        )
    };
    let mut columns = [ComplexVector::zero(tile.token); L];
    unroll!(lane in 0..L => columns[position(lane)] = ComplexVector { re: re[lane], im: im[lane] });
    columns
}

/// Transposes one square from each tile, into `to_slots`, which has a slot for each column. Lanes beyond
/// the last output repeat it.
pub fn transpose<V: Vector, const L: usize>(
    token: V::Token,
    from: Squares<'_, V::Real>,
    to_slots: &Slots,
    to: &mut [V::Real],
) {
    let outputs = from.down.outputs();
    let slots: [u32; L] =
        core::array::from_fn(|lane| match (from.first + lane).min(outputs.len() - 1) {
            output if from.inverse && output > 0 => outputs[outputs.len() - output],
            output => outputs[output],
        });
    let (count, span) = (strips(to_slots.len(), L).len(), from.down.span_in_panel());
    let tiles = Tile::<V>::checked(token, from.tiles, count.saturating_mul(span));
    let twiddles = Tile::<V>::checked(token, from.twiddles, L + count);
    let to = Tile::<V>::checked(token, &raw mut *to, to_slots.span());
    let (fetches, sign) = (from.fetches, Ends { inverse: from.inverse, scale: one() }.sign());
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let (tiles, twiddles, to, to_slots) = (tiles, twiddles, to, &to_slots[..]);
            let sign = V::splat(token, sign);
            for (square, first) in strips(to_slots.len(), L).enumerate() {
                if fetches {
                    let ahead = tiles.skip((square + 2) * span);
                    slots
                        .iter()
                        .for_each(|&slot| prefetch_vector::<V>(ahead.address(slot as usize)));
                }
                // SAFETY: the tiles, the twiddles and the target were just checked.
                unsafe {
                    let columns = transposed(tiles.skip(square * span), &slots);
                    let coarse = twiddles.load(L + square);
                    unroll!(column in 0..L => if let Some(&slot) = to_slots.get(first + column) {
                        let twiddle = if column == 0 { coarse } else { coarse * twiddles.load(column) };
                        to.store(slot as usize, columns[column] * ComplexVector { im: twiddle.im * sign, ..twiddle });
                    });
                }
            }
        },
    );
}
