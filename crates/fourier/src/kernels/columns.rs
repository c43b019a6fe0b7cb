//! Moves neighbouring columns of a row-major array into the lanes of a tile, and back.
//!
//! Element j of L neighbouring columns is already a vector, so this takes no transpose.

use super::butterflies::{self, Untwiddled};
use super::passes::with_radix;
use super::schedule::Pass;
use super::tile::Tile;
use super::{Element, Ends, Grid, GridMut, Schedule, Slots};
use crate::simd::{ComplexVector, Vector, unroll};

/// Panics unless the columns are complex, fit in a vector and are `height` long.
fn check<V: Vector>(columns: Grid<'_, V::Real>, height: usize) {
    assert!(columns.element() == Element::Complex);
    assert!(columns.width() <= V::LANES && columns.height() == height);
}

/// Fills a tile for `schedule`, and returns how many of its passes were done on the way.
pub fn load<V: Vector>(
    token: V::Token,
    from: Grid<'_, V::Real>,
    schedule: &Schedule<V::Real>,
    tile: &mut [V::Real],
    swap: bool,
) -> usize {
    check::<V>(from, schedule.len());
    let tile = Tile::<V>::for_writing(token, tile, schedule.span());
    let inputs = schedule.first_pass_inputs();
    if let Some(pass) = schedule.passes().next()
        && !inputs.is_empty()
        && from.width() == V::LANES
    {
        // SAFETY: both the columns and the tile were just checked against this schedule.
        with_radix!(R = pass.kernel.legs() => unsafe {
            if swap {
                first_pass::<V, R, true>(from, inputs, &pass, tile);
            } else {
                first_pass::<V, R, false>(from, inputs, &pass, tile);
            }
        });
        return 1;
    }
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            for (row, &slot) in schedule.inputs().iter().enumerate() {
                // SAFETY: both the columns and the tile were just checked against this schedule.
                unsafe {
                    let row = from.row(row).cast();
                    let value = ComplexVector::load_interleaved(token, row, from.width());
                    tile.store(slot as usize, value.swapped_if(swap));
                }
            }
        },
    );
    0
}

/// Runs a first pass straight from the columns, which saves a trip through the tile.
///
/// # Safety
/// `inputs` and `pass`, of radix `R`, must be of a schedule that the columns and the tile fit, and
/// the columns must fill a vector.
#[inline(never)]
unsafe fn first_pass<V: Vector, const R: usize, const SWAP: bool>(
    from: Grid<'_, V::Real>,
    inputs: &[u32],
    pass: &Pass<'_, V::Real>,
    tile: Tile<'_, V>,
) {
    V::vectorize(
        tile.token,
        #[inline(always)]
        move || {
            let (from, pass, tile) = (from, *pass, tile);
            for (site, inputs) in pass.sites.iter().zip(inputs.as_chunks::<R>().0) {
                let mut legs = [ComplexVector::zero(tile.token); R];
                // SAFETY: the inputs are rows of the columns, and the span covers every leg.
                unsafe {
                    unroll!(leg in 0..R => {
                        let row = from.row(inputs[leg] as usize).cast();
                        let value = ComplexVector::load_interleaved(tile.token, row, V::LANES);
                        legs[leg] = value.swapped_if(SWAP);
                    });
                    tile.store_legs(site.slot(), pass.stride, butterflies::dit(legs, Untwiddled));
                }
            }
        },
    );
}

pub fn store<V: Vector>(
    token: V::Token,
    tile: &[V::Real],
    slots: &Slots,
    to: GridMut<'_, V::Real>,
    ends: Ends<V::Real>,
) {
    let to = to.reading();
    check::<V>(to, slots.len());
    let tile = Tile::<V>::for_reading(token, tile, slots.span());
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let (to, tile, ends) = (to, tile, ends);
            for (row, &slot) in slots.iter().enumerate() {
                // SAFETY: both the columns and the tile were just checked against these slots.
                unsafe {
                    let value = ends.applied_to(tile.load(slot as usize));
                    value.store_interleaved(to.row(row).cast_mut().cast(), to.width());
                }
            }
        },
    );
}
