//! Moves lines that are side by side, such as the columns of a row-major array, into the lanes of tiles and back.
//!
//! Element j of L such lines is already a vector, so this takes no transpose. A *panel* is the tiles for several
//! strips of L lines. Filling them together reads a long run of each row of the array, where one tile alone would
//! jump to another page after every vector. The last strip overlaps the one before it.
//!
//! Reals and split parts fill a slot's two vectors one at a time. With an even number of reals, two neighbouring
//! elements are the parts of one slot. Their lanes are put in the order that interleaved numbers have.

use num_traits::{one, zero};

use super::lines::Lines;
use crate::base::Form;
use crate::kernels::Ends;
use crate::kernels::prefetch::prefetch_vector;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Vector, each_strip, inlined, lane_holding, position_in_memory};

/// How far ahead it asks for the rows of the array.
const ROWS_AHEAD: usize = 3;

/// The tiles of a panel.
#[derive(Clone, Copy)]
pub struct Panel<'a, T> {
    pub start: *mut T,
    /// The slots from one tile to the next.
    pub span: usize,
    /// The slot of each element, or of each two reals if they are `paired`.
    pub slots: &'a [u32],
    pub paired: bool,
}

/// # Safety
/// The lines must be neighbours, and readable. The panel must have a tile for each strip, which holds its slots.
/// Complex lines must have an element for each slot.
pub unsafe fn load<V: Vector>(token: V::Token, from: &Lines<'_, V::Real>, to: &Panel<'_, V::Real>) {
    V::vectorize(
        token,
        // SAFETY: each visit is to an element that the lines have, and to a slot of the panel.
        inlined!(move || unsafe {
            let (from, to, zeros) = (*from, *to, V::splat(token, zero()));
            for (index, &slot) in to.slots.iter().enumerate() {
                if from.form == Form::Interleaved {
                    let row = from.first.re.wrapping_offset(index as isize * from.step);
                    across::<V>(
                        &from,
                        row,
                        2,
                        &to,
                        2 * slot as usize,
                        inlined!(|at, count, vector| {
                            ComplexVector::<V>::load_interleaved(token, at.cast(), count)
                                .store_split(vector);
                        }),
                    );
                    continue;
                }
                for part in 0..2 {
                    let (row, weight) = part_of(&from, to.paired, index, part);
                    across::<V>(
                        &from,
                        row,
                        1,
                        &to,
                        2 * slot as usize + part,
                        inlined!(|at, count, vector| {
                            let Some(weight) = weight else { return zeros.store(vector) };
                            let x = V::load_first(token, at, count) * V::splat(token, weight);
                            x.permuted(
                                x,
                                inlined!(|lane| position_in_memory::<V::Real>(V::LANES, lane)),
                            )
                            .store(vector);
                        }),
                    );
                }
            }
        }),
    );
}

/// An inverse puts output k at −k.
///
/// # Safety
/// As for [`load`], with lines that are writable. Lines of reals must not be asked for an inverse.
pub unsafe fn store<V: Vector>(
    token: V::Token,
    from: &Panel<'_, V::Real>,
    to: &Lines<'_, V::Real>,
    ends: Ends<V::Real>,
) {
    V::vectorize(
        token,
        // SAFETY: as for `load`.
        inlined!(move || unsafe {
            let (from, to, scale) = (*from, *to, V::splat(token, ends.scale));
            for index in 0..from.slots.len() {
                let output =
                    if ends.inverse && index > 0 { from.slots.len() - index } else { index };
                let slot = *from.slots.get_unchecked(output) as usize;
                if to.form == Form::Interleaved {
                    let row = to.first.re.wrapping_offset(index as isize * to.step);
                    across::<V>(
                        &to,
                        row,
                        2,
                        &from,
                        2 * slot,
                        inlined!(|at, count, vector| {
                            Tile::<V>::at(token, vector)
                                .load(0)
                                .scaled(scale)
                                .store_interleaved(at.cast(), count);
                        }),
                    );
                    continue;
                }
                for part in 0..2 {
                    let (row, Some(weight)) = part_of(&to, from.paired, index, part) else {
                        continue;
                    };
                    let factor = scale * V::splat(token, weight);
                    across::<V>(
                        &to,
                        row,
                        1,
                        &from,
                        2 * slot + part,
                        inlined!(|at, count, vector| {
                            let y = V::load(token, vector) * factor;
                            y.permuted(
                                y,
                                inlined!(|position| lane_holding::<V::Real>(V::LANES, position)),
                            )
                            .store_first(at, count);
                        }),
                    );
                }
            }
        }),
    );
}

/// Where the lines have one part of slot number `index`, and its weight. There is none if they lack that part.
#[inline(always)]
fn part_of<T: crate::base::Real>(
    lines: &Lines<'_, T>,
    paired: bool,
    index: usize,
    part: usize,
) -> (*mut T, Option<T>) {
    let (start, element) = match lines.form {
        Form::Split => ([lines.first.re, lines.first.im][part], index),
        _ if paired => (lines.first.re, 2 * index + part),
        _ => (lines.first.re, if part == 0 { index } else { lines.len }),
    };
    let weight = lines.weights.get(element).copied().unwrap_or(one());
    (start.wrapping_offset(element as isize * lines.step), (element < lines.len).then_some(weight))
}

/// Visits each strip of a row whose elements have so many reals: its address, its count of lines, and that vector
/// of its tile.
#[inline(always)]
fn across<V: Vector>(
    lines: &Lines<'_, V::Real>,
    row: *mut V::Real,
    reals: usize,
    panel: &Panel<'_, V::Real>,
    vector: usize,
    visit: impl Fn(*mut V::Real, usize, *mut V::Real),
) {
    let mut vector = panel.start.wrapping_add(vector * V::LANES);
    if lines.count < V::LANES {
        return visit(row, lines.count, vector);
    }
    let ahead = row.wrapping_offset(lines.step.wrapping_mul(ROWS_AHEAD as isize));
    inlined!(let strip = |first: usize| {
        prefetch_vector::<V>(ahead.wrapping_add(reals * first));
        visit(row.wrapping_add(reals * first), V::LANES, vector);
        vector = vector.wrapping_add(panel.span * Tile::<V>::SLOT);
    });
    each_strip(0..lines.count, V::LANES, strip);
}
