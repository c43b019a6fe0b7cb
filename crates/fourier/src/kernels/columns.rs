//! Moves neighbouring columns of a row-major array into the lanes of a tile, and back.
//!
//! Element j of L neighbouring columns is already a vector, so this takes no transpose.

use num_complex::Complex;

use super::butterflies::{self, Untwiddled};
use super::passes::with_radix;
use super::schedule::Pass;
use super::tile::Tile;
use super::{Ends, Schedule, Slots};
use crate::simd::{ComplexVector, Vector, unroll};

/// The first `width` columns of `data`, whose rows start `stride` apart.
#[derive(Clone, Copy)]
pub struct Grid<Data> {
    pub data: Data,
    pub stride: usize,
    pub width: usize,
}

impl<Data> Grid<Data> {
    /// Panics unless the columns fit in a vector and are `height` long.
    fn check<X>(&self, lanes: usize, height: usize)
    where
        Data: AsRef<[X]>,
    {
        let end = (height - 1).checked_mul(self.stride).and_then(|row| row.checked_add(self.width));
        assert!(self.width <= lanes && end.is_some_and(|end| end <= self.data.as_ref().len()));
    }
}

/// Fills a tile for `schedule`, and returns how many of its passes were done on the way.
pub fn load<V: Vector>(
    token: V::Token,
    from: Grid<&[Complex<V::Real>]>,
    schedule: &Schedule<V::Real>,
    tile: &mut [V::Real],
    swap: bool,
) -> usize {
    from.check(V::LANES, schedule.len());
    let tile = Tile::<V>::for_writing(token, tile, schedule.span());
    let inputs = schedule.first_pass_inputs();
    if let Some(pass) = schedule.passes().next()
        && !inputs.is_empty()
        && from.width == V::LANES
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
                    let row = from.data.as_ptr().add(row * from.stride);
                    let value = ComplexVector::load_interleaved(token, row, from.width);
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
    from: Grid<&[Complex<V::Real>]>,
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
                        let row = from.data.as_ptr().add(inputs[leg] as usize * from.stride);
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
    to: Grid<&mut [Complex<V::Real>]>,
    ends: Ends<V::Real>,
) {
    to.check(V::LANES, slots.len());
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
                    value.store_interleaved(to.data.as_mut_ptr().add(row * to.stride), to.width);
                }
            }
        },
    );
}
