//! The squares of a complex row.
//!
//! An inverse DFT is the forward one with output k at −k. Output n − k comes from line height − k₁ of the matrix, and
//! from run L − 1 − k₂, so both are taken by negative steps. Line `height` repeats line 0, with twiddles of its own.

use super::square;
use crate::kernels::butterflies::Ports;
use crate::kernels::legs::Legs;
use crate::kernels::prefetch::prefetch_vector;
use crate::kernels::tile::Tile;
use crate::kernels::{Ends, Prefetch};
use crate::simd::{
    ComplexVector, Forward, Vector, inlined, kernel_type, lane_holding, spill_aligned, strips_of,
    unroll,
};

/// In a long row, the twiddle of line k is the product of those of k mod this and of the rest.
pub const FINE_TWIDDLES: usize = 64;

/// The lines lie scattered through the tile, so a long row asks for each this many ahead.
const FETCHED_AHEAD: usize = 32;

/// How a finish finds each line and its twiddle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lookup {
    /// Line k is in slot k, and has twiddle k. An inverse needs a slot to spare.
    InOrder,
    /// A list gives its slot.
    Listed,
    /// Likewise, and the twiddles are fine factors and then coarse ones. There are L/2 more fine ones than
    /// [`FINE_TWIDDLES`], since a square may start just short of that.
    Factored,
}

impl Lookup {
    /// The split vectors of twiddles, for the lines from 0 to `height`.
    pub fn twiddle_count(self, height: usize, lanes: usize) -> usize {
        if self == Self::Factored {
            FINE_TWIDDLES + lanes / 2 + height / FINE_TWIDDLES + 1
        } else {
            height + 1
        }
    }
}

/// What a finish reads, besides its tile.
#[derive(Clone, Copy)]
pub struct FinishTables<T> {
    pub height: usize,
    /// The numbers from one run of outputs to the next, which is the height unless they go to a copy.
    pub pitch: usize,
    pub twiddles: *const T,
    /// The slot of each line from 0 to `height`, unless they are in order.
    pub slots: *const u32,
}

kernel_type! {
    /// Gives the outputs k₁ + k₂·pitch of a row, for the k₁ in a band.
    ///
    /// The band must fill a square and end within the height. The tables and the tile must suit the kernel's
    /// [`Lookup`], and those outputs must be writable.
    pub struct FinishFn<T>(fn(squares: &FinishTables<T>, tile: *mut T, row: *mut T, band: [u32; 2], ends: Ends<T>, ahead: &mut Prefetch));
}

/// One kernel for a scale of 1, and one for any other. They differ only where rows are short enough for that to show.
pub fn kernels<V: Vector, const L: usize>(
    token: V::Token,
    lookup: Lookup,
) -> [FinishFn<V::Real>; 2] {
    match lookup {
        Lookup::InOrder => {
            [kernel::<V, L, false, false, false>(token), kernel::<V, L, false, false, true>(token)]
        }
        Lookup::Listed => [kernel::<V, L, true, false, true>(token); 2],
        Lookup::Factored => [kernel::<V, L, true, true, true>(token); 2],
    }
}

#[inline(always)]
fn kernel<
    V: Vector,
    const L: usize,
    const LISTED: bool,
    const FACTORED: bool,
    const SCALED: bool,
>(
    token: V::Token,
) -> FinishFn<V::Real> {
    FinishFn::new::<V>(
        token,
        inlined!(move |squares: &FinishTables<V::Real>,
                       tile,
                       row: *mut V::Real,
                       band: [u32; 2],
                       ends: Ends<V::Real>,
                       ahead: &mut Prefetch| {
            // SAFETY: a square's lines are from 0 to `height`, and its runs are within the band.
            unsafe {
                spill_aligned::<V>(2 * L);
                let FinishTables { height, pitch, twiddles, slots } = *squares;
                let [start, end] = [band[0] as usize, band[1] as usize];
                let tile = Tile::<V>::at(token, tile);
                let twiddles = Tile::<V>::at(token, twiddles);
                let scale = V::splat(token, ends.scale);
                let (sign, last_run) = if ends.inverse { (-1, L - 1) } else { (1, 0) };
                let row = row.wrapping_add(2 * pitch * last_run);
                let slot_step = sign * Tile::<V>::SLOT as isize;
                if !LISTED && ends.inverse {
                    tile.store(height, tile.load(0));
                }
                inlined!(let line_of = |output: usize| if ends.inverse { height - output } else { output });
                // Volatile, or the addresses are computed in the vector unit.
                inlined!(let listed = |line: usize, k: usize| tile.address(slots.add(line).offset(sign * k as isize).read_volatile() as usize));
                for first in strips_of(start..end, L / 2) {
                    let line = line_of(first);
                    let later = line_of((end - L / 2).min(first + FETCHED_AHEAD));
                    unroll!(k in 0..if FACTORED { L / 2 } else { 0 } => prefetch_vector::<V>(listed(later, k)));
                    let coarse = if FACTORED {
                        line.min(line_of(first + L / 2 - 1)) / FINE_TWIDDLES
                    } else {
                        0
                    };
                    let lines = Legs::new(tile.address(line), slot_step);
                    let fine =
                        Legs::new(twiddles.address(line - coarse * FINE_TWIDDLES), slot_step);
                    let coarse = if FACTORED {
                        Some(twiddles.load(FINE_TWIDDLES + L / 2 + coarse))
                    } else {
                        None
                    };
                    let runs = Legs::new(row.wrapping_add(2 * first), sign * 2 * pitch as isize);
                    square::<V, L>(
                        &mut Ports::new(
                            Forward,
                            inlined!(|k| {
                                let w = ComplexVector::load_split(token, fine.at(k));
                                let y = ComplexVector::load_split(
                                    token,
                                    if LISTED { listed(line, k) } else { lines.at(k) },
                                );
                                y * if let Some(coarse) = coarse { coarse * w } else { w }
                            }),
                            inlined!(|k, y: V| if SCALED { y * scale } else { y }.store(runs.at(k))),
                        ),
                        inlined!(|column| lane_holding::<V::Real>(L, column)),
                    );
                    ahead.advance_by::<V, L>(L / 2);
                }
            }
        }),
    )
}
