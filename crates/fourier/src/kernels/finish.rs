//! The second half of a four-step transform whose matrix has one column to each of the L lanes.
//!
//! Output k₁ + k₂·height is Σ exp(−2πi·(jk₁/n + jk₂/L))·y[k₁] over the columns j.
//!
//! L/2 outputs of the columns, twiddled, are a square of reals. Its transpose has a column to each
//! vector, already interleaved, and one butterfly on those vectors gives L·L/2 of the row's
//! outputs. The last square may overlap the one before it.

use core::ops::Range;

use num_complex::Complex;
use num_traits::{one, zero};

use super::butterflies::across_lanes;
use super::prefetch::prefetch_vector;
use super::tile::Tile;
use super::{Element, Ends, GridMut, Prefetch, Slots};
use crate::plan::L2_BYTES;
use crate::simd::{
    ComplexVector, Interleaved, Vector, each_strip, inlined, lane_holding, transposed, unroll,
};

/// In a long row, the twiddle of output k is the product of those of k mod this and of the rest.
pub const FINE_TWIDDLES: usize = 64;

/// The outputs lie scattered through the tile, so a long row asks for each this many ahead.
const FETCHED_AHEAD: usize = 32;

/// The slots of fine twiddles, ahead of the coarse, or `None` if each output has its own. A square
/// may reach past the last multiple of [`FINE_TWIDDLES`] that it starts from.
pub fn fine_twiddles<T>(height: usize, lanes: usize) -> Option<usize> {
    (height * 2 * lanes * size_of::<T>() > L2_BYTES / 8).then_some(FINE_TWIDDLES + lanes / 2)
}

/// Finishes one square, and stores it in runs that are `height` apart.
///
/// # Safety
/// L runs of L/2 numbers must be writable from `to`.
#[inline(always)]
pub unsafe fn square<V: Vector, const L: usize, const SWAP: bool>(
    token: V::Token,
    twiddled: impl Fn(usize) -> ComplexVector<V>,
    scale: Option<V>,
    to: *mut Complex<V::Real>,
    height: usize,
) {
    let mut parts = [V::splat(token, zero()); L];
    unroll!(k in 0..L / 2 => {
        ComplexVector { re: parts[2 * k], im: parts[2 * k + 1] } = twiddled(k).swapped_if(SWAP);
    });
    let columns = transposed(parts);
    across_lanes::<_, L>(
        inlined!(|column| Interleaved(columns[lane_holding::<V::Real>(L, column)])),
        inlined!(|k, Interleaved::<V>(y)| {
            // The parts were swapped back too early, which reverses the outputs.
            let k = if SWAP { (L - k) % L } else { k };
            let y = if let Some(scale) = scale { y * scale } else { y };
            // SAFETY: the caller's runs.
            unsafe { y.store(to.add(k * height).cast()) }
        }),
    );
}

/// Finishes a band of the row, as a matrix of L rows, from column `first` on.
#[inline(always)]
pub fn from_tile<V: Vector, const L: usize>(
    token: V::Token,
    tile: &[V::Real],
    outputs: &Slots,
    twiddles: &[V::Real],
    (first, band): (usize, GridMut<'_, V::Real>),
    ends: Ends<V::Real>,
    ahead: &mut Prefetch,
) {
    let band = band.reading();
    let (columns, to) = (first..first + band.width(), band.row(0).cast_mut().cast());
    assert!(band.element() == Element::Complex && band.stride() == 2 * outputs.len());
    assert!(band.height() == L && columns.len() >= L / 2 && columns.end <= outputs.len());
    let tile = Tile::<V>::for_reading(token, tile, outputs.span());
    let fine = fine_twiddles::<V::Real>(outputs.len(), L);
    let slots = fine.map_or(outputs.len(), |fine| fine + outputs.len().div_ceil(FINE_TWIDDLES));
    let twiddles = Tile::<V>::for_reading(token, twiddles, slots);
    let squares = match (ends.swap, ends.scale != one(), fine.is_some()) {
        (false, false, false) => squares::<V, L, false, false, false>,
        (false, true, false) => squares::<V, L, false, true, false>,
        (true, _, false) => squares::<V, L, true, true, false>,
        (false, false, true) => squares::<V, L, false, false, true>,
        (false, true, true) => squares::<V, L, false, true, true>,
        (true, _, true) => squares::<V, L, true, true, true>,
    };
    // SAFETY: the tile, the twiddles and the band were just checked.
    unsafe { squares(tile, outputs, twiddles, columns, to, ends.scale, ahead) }
}

/// # Safety
/// All must fit the outputs, of which `band`, stored from `to` on, must be a square or more.
#[inline(always)]
unsafe fn squares<
    V: Vector,
    const L: usize,
    const SWAP: bool,
    const SCALED: bool,
    const LONG: bool,
>(
    tile: Tile<'_, V>,
    outputs: &[u32],
    twiddles: Tile<'_, V>,
    band: Range<usize>,
    to: *mut Complex<V::Real>,
    scale: V::Real,
    ahead: &mut Prefetch,
) {
    V::vectorize(
        tile.token,
        inlined!(move || {
            let (tile, outputs, twiddles, mut progress) = (tile, outputs, twiddles, *ahead);
            let row = to.wrapping_sub(band.start);
            let scale = if SCALED { Some(V::splat(tile.token, scale)) } else { None };
            let last = band.end - L / 2;
            inlined!(let strip = |first: usize| {
                // SAFETY: the square ends within the outputs.
                unsafe {
                    // Volatile, or the addresses are computed in the vector unit.
                    let slot = |first: usize, k: usize| {
                        outputs.as_ptr().add(first).add(k).read_volatile() as usize
                    };
                    let later = last.min(first + FETCHED_AHEAD);
                    unroll!(k in 0..if LONG { L / 2 } else { 0 } => {
                        prefetch_vector::<V>(tile.address(slot(later, k)));
                    });
                    let coarse = FINE_TWIDDLES + L / 2 + first / FINE_TWIDDLES;
                    let coarse = if LONG { Some(twiddles.load(coarse)) } else { None };
                    let fine = twiddles.skip(if LONG { first % FINE_TWIDDLES } else { first });
                    inlined!(let twiddled = |k: usize| {
                        let w = if let Some(w) = coarse { w * fine.load(k) } else { fine.load(k) };
                        tile.load(slot(first, k)) * w
                    });
                    let to = row.wrapping_add(first);
                    square::<V, L, SWAP>(tile.token, twiddled, scale, to, outputs.len());
                }
                progress.advance_by::<V, L>(L / 2);
            });
            each_strip(band, L / 2, strip);
            *ahead = progress;
        }),
    );
}
