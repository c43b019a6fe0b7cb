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
use crate::base::{Form, Real};
use crate::kernels::Ends;
use crate::kernels::prefetch::prefetch_vector;
use crate::kernels::tile::Tile;
use crate::simd::{
    ComplexVector, Vector, inlined, lane_holding, opaque, position_in_memory, strips, strips_of,
};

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
            if from.form == Form::Interleaved {
                return Part::whole(from, to).each_vector::<V>(
                    token,
                    2,
                    inlined!(|at, count, vector, _| {
                        ComplexVector::<V>::load_interleaved(token, at.cast(), count)
                            .store_split(vector);
                    }),
                );
            }
            for part in (0..2).map(|part| Part::of_reals(from, to, part)) {
                part.each_vector::<V>(
                    token,
                    1,
                    inlined!(|at, count, vector, weight| {
                        let x = V::load_first(token, at, count) * V::splat(token, weight);
                        x.permuted(
                            x,
                            inlined!(|lane| position_in_memory::<V::Real>(V::LANES, lane)),
                        )
                        .store(vector);
                    }),
                );
                for tile in (0..strips(from.count, V::LANES).len())
                    .map(|strip| part.tile::<V>(token).skip(strip * to.span))
                {
                    to.slots[part.slots.len()..].iter().for_each(|&slot| {
                        V::splat(token, zero()).store(tile.address(slot as usize))
                    });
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
            let scale = V::splat(token, ends.scale);
            // An inverse takes output 0 by itself, and then goes up from the last element.
            let runs = [[0, 1], [1, from.slots.len()]]
                .map(|[first, end]| if ends.inverse { first..end } else { 0..first * end });
            for (outputs, way) in runs
                .into_iter()
                .zip([1, if ends.inverse { -1 } else { 1 }])
                .filter(|(outputs, _)| !outputs.is_empty())
            {
                let first =
                    to.first.moved(if way < 0 { (to.len - 1) as isize * to.step } else { 0 });
                let to = &Lines { first, step: way * to.step, ..*to };
                let from = &Panel { slots: &from.slots[outputs], ..*from };
                if to.form == Form::Interleaved {
                    Part::whole(to, from).each_vector::<V>(
                        token,
                        2,
                        inlined!(|at, count, vector, _| {
                            Tile::<V>::at(token, vector)
                                .load(0)
                                .scaled(scale)
                                .store_interleaved(at.cast(), count);
                        }),
                    );
                    continue;
                }
                for part in (0..2).map(|part| Part::of_reals(to, from, part)) {
                    part.each_vector::<V>(
                        token,
                        1,
                        inlined!(|at, count, vector, weight| {
                            let y = V::load(token, vector) * (scale * V::splat(token, weight));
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

/// The rows of the array that fill one vector of each slot, or both.
#[derive(Clone, Copy)]
struct Part<'a, T> {
    first: *mut T,
    step: isize,
    count: usize,
    /// The slots that the lines have an element for.
    slots: &'a [u32],
    /// Each row's weight is so many after the one before.
    weights: (&'a [T], usize),
    panel: &'a Panel<'a, T>,
    /// 1 for the imaginary parts.
    vector: usize,
}

impl<'a, T: Real> Part<'a, T> {
    #[inline(always)]
    fn whole(lines: &Lines<'a, T>, panel: &'a Panel<'a, T>) -> Self {
        Self {
            first: lines.first.re,
            step: lines.step,
            count: lines.count,
            slots: panel.slots,
            weights: (&[], 0),
            panel,
            vector: 0,
        }
    }

    #[inline(always)]
    fn of_reals(lines: &Lines<'a, T>, panel: &'a Panel<'a, T>, vector: usize) -> Self {
        let (first, each, len) = match lines.form {
            Form::Split => ([lines.first.re, lines.first.im][vector], 1, lines.len),
            _ if panel.paired => (
                lines.first.re.wrapping_offset(vector as isize * lines.step),
                2,
                (lines.len + 1 - vector) / 2,
            ),
            _ => (lines.first.re, 1, if vector == 0 { lines.len } else { 0 }),
        };
        let slots = &panel.slots[..len.min(panel.slots.len())];
        let weights = (lines.weights.get(vector..).unwrap_or(&[]), each);
        Self {
            first,
            step: each as isize * lines.step,
            count: lines.count,
            slots,
            weights,
            panel,
            vector,
        }
    }

    #[inline(always)]
    fn tile<V: Vector<Real = T>>(&self, token: V::Token) -> Tile<V> {
        Tile::at(token, self.panel.start.wrapping_add(self.vector * V::LANES))
    }

    /// Visits each strip of each row, whose elements have so many reals: its address, its count of lines, its vector
    /// in the panel and its weight.
    #[inline(always)]
    fn each_vector<V: Vector<Real = T>>(
        self,
        token: V::Token,
        reals: usize,
        visit: impl Fn(*mut T, usize, *mut T, T),
    ) {
        let (Self { first: mut row, step, count, weights: (weights, each), .. }, tile, span) =
            (self, self.tile::<V>(token), self.panel.span);
        for (index, &slot) in self.slots.iter().enumerate() {
            let mut tile = tile.skip(slot as usize);
            let weight = weights.get(index * each).copied().unwrap_or(one());
            if count < V::LANES {
                visit(row, count, tile.address(0), weight);
            } else {
                let ahead = row.wrapping_offset(step.wrapping_mul(ROWS_AHEAD as isize));
                for first in strips_of(0..count, V::LANES) {
                    if count > V::LANES {
                        prefetch_vector::<V>(ahead.wrapping_add(reals * first));
                    }
                    visit(row.wrapping_add(reals * first), V::LANES, tile.address(0), weight);
                    tile = tile.skip(span);
                }
            }
            row = opaque(row.wrapping_offset(step));
        }
    }
}
