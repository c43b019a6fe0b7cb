//! Moves neighbouring columns of a row-major array into the lanes of a tile, and back.
//!
//! Element j of L neighbouring columns is already a vector, so this takes no transpose. A *panel*
//! is the tiles for several such strips of columns. Filling them together reads a long run of each
//! row, where one tile alone would jump to another page after every vector.

use super::passes::with_radix;
use super::prefetch::prefetch_vector;
use super::schedule::Pass;
use super::tile::Tile;
use super::{Element, Ends, Grid, GridMut, Schedule, butterflies};
use crate::simd::{ComplexVector, Vector, strips, unroll};

/// The rows that are taken across a panel together, while the next so many are fetched.
const ROWS_AT_ONCE: usize = 16;

/// Each strip of the columns, with its tile.
#[inline(always)]
fn panel<'a, V: Vector>(
    columns: Grid<'a, V::Real>,
    tiles: Tile<'a, V>,
    slots: usize,
) -> impl Iterator<Item = (Grid<'a, V::Real>, Tile<'a, V>)> {
    let strips = strips(columns.width(), V::LANES).enumerate();
    strips.map(move |(strip, first)| (columns.columns(first, V::LANES), tiles.skip(strip * slots)))
}

/// The slots that the panel needs. Panics unless the columns are complex and `height` long.
fn span<V: Vector>(
    columns: Grid<'_, V::Real>,
    height: usize,
    schedule: &Schedule<V::Real>,
) -> usize {
    assert!(columns.element() == Element::Complex && columns.height() == height);
    strips(columns.width(), V::LANES).len().saturating_mul(schedule.span_in_panel())
}

/// Fills a panel for `schedule`, and returns how many of its passes were done on the way.
#[inline]
pub fn load<V: Vector>(
    token: V::Token,
    from: Grid<'_, V::Real>,
    schedule: &Schedule<V::Real>,
    tiles: &mut [V::Real],
    swap: bool,
) -> usize {
    let tiles = Tile::<V>::for_writing(token, tiles, span::<V>(from, schedule.len(), schedule));
    let inputs = schedule.first_pass_inputs();
    let Some(pass) =
        schedule.passes().next().filter(|_| !inputs.is_empty() && from.width() >= V::LANES)
    else {
        // SAFETY: both the columns and the tiles were just checked against this schedule.
        unsafe { copy_in(from, schedule, tiles, swap) };
        return 0;
    };
    let radix = pass.kernel.legs();
    let first_pass = with_radix!(R = radix, untwiddled => match swap {
        true => first_pass::<V, R, true>,
        false => first_pass::<V, R, false>,
    });
    let first_pass = |strip: Grid<'_, _>, inputs: &[u32], pass: &Pass<'_, _>, tile: Tile<'_, V>| {
        // SAFETY: as above, and each strip is full.
        unsafe { first_pass(strip, inputs, pass, tile) }
    };
    if from.width() == V::LANES {
        first_pass(from, inputs, &pass, tiles);
    } else {
        across_panel(from, tiles, schedule, &pass, first_pass);
    }
    1
}

/// Runs the first pass on a few of its sites at a time, in each tile in turn.
#[inline(never)]
fn across_panel<V: Vector>(
    from: Grid<'_, V::Real>,
    tiles: Tile<'_, V>,
    schedule: &Schedule<V::Real>,
    pass: &Pass<'_, V::Real>,
    first_pass: impl Fn(Grid<'_, V::Real>, &[u32], &Pass<'_, V::Real>, Tile<'_, V>),
) {
    let (radix, inputs) = (pass.kernel.legs(), schedule.first_pass_inputs());
    let sites = ROWS_AT_ONCE.div_ceil(radix);
    let mut blocks = inputs.chunks(sites * radix).zip(pass.sites.chunks(sites)).peekable();
    while let Some((inputs, sites)) = blocks.next() {
        let next = blocks.peek().map_or(&[][..], |(inputs, _)| inputs);
        for (strip, tile) in panel(from, tiles, schedule.span_in_panel()) {
            next.iter().for_each(|&row| prefetch_vector::<V>(strip.row(row as usize)));
            first_pass(strip, inputs, &Pass { sites, ..*pass }, tile);
        }
    }
}

/// # Safety
/// The columns and the panel must fit the schedule.
#[inline(never)]
unsafe fn copy_in<V: Vector>(
    from: Grid<'_, V::Real>,
    schedule: &Schedule<V::Real>,
    tiles: Tile<'_, V>,
    swap: bool,
) {
    V::vectorize(
        tiles.token,
        #[inline(always)]
        move || {
            // SAFETY: the caller's columns and panel.
            each_vector(
                from,
                tiles,
                schedule.inputs(),
                schedule,
                #[inline(always)]
                |row, width, tile, slot| unsafe {
                    let value = ComplexVector::load_interleaved(tiles.token, row.cast(), width);
                    tile.store(slot, value.swapped_if(swap));
                },
            );
        },
    );
}

/// Visits each row of each strip, with its address and width, and its tile and slot.
#[inline(always)]
fn each_vector<V: Vector>(
    columns: Grid<'_, V::Real>,
    tiles: Tile<'_, V>,
    slots: &[u32],
    schedule: &Schedule<V::Real>,
    visit: impl Fn(*mut V::Real, usize, Tile<'_, V>, usize),
) {
    let alone = columns.width() <= V::LANES;
    let at_once = if alone { slots.len() } else { ROWS_AT_ONCE / 4 };
    let mut first = 0;
    for slots in slots.chunks(at_once) {
        for (strip, tile) in panel(columns, tiles, schedule.span_in_panel()) {
            for (row, &slot) in (first..).zip(slots) {
                prefetch_vector::<V>(strip.row(row + ROWS_AT_ONCE));
                visit(strip.row(row).cast_mut(), strip.width(), tile, slot as usize);
            }
        }
        first += at_once;
    }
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
                    tile.store_legs(site.slot(), pass.stride, butterflies::untwiddled(legs));
                }
            }
        },
    );
}

pub fn store<V: Vector>(
    token: V::Token,
    tiles: &[V::Real],
    schedule: &Schedule<V::Real>,
    to: GridMut<'_, V::Real>,
    ends: Ends<V::Real>,
) {
    let (to, slots) = (to.reading(), schedule.outputs());
    let tiles = Tile::<V>::for_reading(token, tiles, span::<V>(to, slots.len(), schedule));
    V::vectorize(
        token,
        #[inline(always)]
        move || {
            let ends = ends;
            // SAFETY: both the columns and the tiles were just checked against this schedule.
            each_vector(
                to,
                tiles,
                slots,
                schedule,
                #[inline(always)]
                |row, width, tile, slot| unsafe {
                    ends.applied_to(tile.load(slot)).store_interleaved(row.cast(), width);
                },
            );
        },
    );
}
