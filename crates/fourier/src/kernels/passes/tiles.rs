//! Runs passes on rows, one to each lane of a tile, so that every length runs at full width.
//!
//! Short rows go several to a lane, which fills the squares that they are transposed in and shares the cost of
//! starting each pass. So do the channels of a row. The arithmetic on a line is the same either way.

use alloc::vec::Vec;

use super::bound::Passes;
use super::schedule::{Schedule, Site};
use super::{Pass, PassFn};
use crate::base::{NoMemory, Real};
use crate::kernels::{Ends, Kernels, Lines, Order, Prefetch, Transfer};

/// One way to fill a tile.
pub struct Tiling<T> {
    passes: Passes<T>,
    /// The first pass again, if it can read the rows themselves: its kernel, its legs and its stride.
    gathering: Option<(PassFn<T>, Vec<Site>, usize)>,
    /// Of the input, of the output, and of the output with k at −k if it serves an inverse too.
    orders: [Order; 3],
    /// At which the passes fetch the next tile's input and output.
    rate: usize,
}

impl<T: Real> Tiling<T> {
    /// `reals` are those of a lane's longer side. Panics unless the orders are within the schedule's tile.
    pub fn new(
        kernels: &dyn Kernels<T>,
        schedule: Schedule,
        orders: [Order; 3],
        reals: usize,
        gathers: bool,
    ) -> Result<Self, NoMemory> {
        assert!(
            orders
                .iter()
                .all(|order| order.tile_len(kernels.lanes())
                    <= schedule.span() * 2 * kernels.lanes())
        );
        let rate =
            Prefetch::rate(kernels.set(), reals * kernels.set().vector_bytes(), schedule.visits());
        let legs = if gathers { schedule.gathered_legs()? } else { None };
        let gathering = legs
            .zip(schedule.passes().next())
            .map(|(legs, pass)| (kernels.gathering_pass(pass.operation.legs()), legs, pass.stride));
        Ok(Self { passes: Passes::new(schedule, kernels)?, gathering, orders, rate })
    }
}

pub struct RowTiles<T: 'static> {
    pub kernels: &'static dyn Kernels<T>,
    pub single: Tiling<T>,
    pub folded: Option<Folded<T>>,
    /// What the passes leave out of the scale.
    pub correction: T,
}

/// Several rows to a lane.
pub struct Folded<T> {
    pub tiling: Tiling<T>,
    pub rows: usize,
    /// The slots from those of one row to those of the next.
    pub span: usize,
}

impl<T: Real> RowTiles<T> {
    /// The rows in its fullest tile.
    pub fn rows_at_once(&self) -> usize {
        self.single.passes.lanes() * self.folded.as_ref().map_or(1, |folded| folded.rows)
    }

    pub fn tile_len(&self) -> usize {
        let folded = self.folded.as_ref().map(|Folded { tiling, rows, span }| {
            tiling.passes.span().max((rows - 1) * span + self.single.passes.span())
        });
        folded.unwrap_or(self.single.passes.span()) * 2 * self.single.passes.lanes()
    }

    /// Panics unless they are rows that its orders have room for, and the tile is long enough.
    pub fn run(&self, rows: Transfer<'_, T>, ends: Ends<T>, tile: &mut [T], streaming: bool) {
        let (sides, lanes, all) =
            ([**rows.source(), **rows.sink()], self.single.passes.lanes(), rows.count());
        let tile = tile[..self.tile_len()].as_mut_ptr();
        let scale = ends.scale * self.correction;
        let output = 1 + usize::from(ends.inverse);
        let is_packed =
            sides.iter().all(|side| side.is_plain() && side.lane_step == side.reals() as isize);
        let mut first = 0;
        while first < all {
            let folded = self.folded.as_ref().filter(|folded| all - first >= folded.rows * lanes);
            let (tiling, fold, span) = folded
                .map_or((&self.single, 1, 0), |folded| (&folded.tiling, folded.rows, folded.span));
            // Packed rows join up into longer ones. Any others are moved a row to a lane at a time.
            let (orders, joined, moves) =
                if is_packed { (&tiling.orders, fold, 1) } else { (&self.single.orders, 1, fold) };
            let lines = |side: usize, index: usize| {
                let Lines { first: start, len, lane_step, .. } = sides[side];
                let start = start.moved((first + index * lanes) as isize * lane_step);
                let count = lanes.min(all - first);
                Lines {
                    first: start,
                    len: len * joined,
                    lane_step: lane_step * joined as isize,
                    count,
                    ..sides[side]
                }
            };
            // A long call may bring its rows a tile at a time.
            let rate = if streaming || all > fold * lanes { tiling.rate } else { 0 };
            let ahead = &mut Prefetch::new(
                [1, 0].map(|side| lines(side, fold).first.re.cast_const()),
                rate,
            );
            // SAFETY: these are some of the transfer's rows, and the tile has the span of each order and of the passes.
            unsafe {
                let from = lines(0, 0);
                let is_whole = moves == 1
                    && from.count == lanes
                    && from.is_plain()
                    && from.reals() == 2 * tiling.passes.len();
                let gathering = tiling.gathering.as_ref().filter(|_| is_whole);
                if let Some(&(kernel, ref legs, stride)) = gathering {
                    let pass = Pass {
                        runs: &[],
                        sites: &legs[..],
                        stride,
                        apart: 0,
                        twiddles: core::ptr::null(),
                    };
                    kernel.call(&pass, from.first.re, from.lane_step, tile, ahead);
                }
                for index in 0..if gathering.is_some() { 0 } else { moves } {
                    self.kernels.load_rows(
                        &lines(0, index),
                        &orders[0],
                        tile.add(index * span * 2 * lanes),
                    );
                }
                tiling.passes.run_some(
                    usize::from(gathering.is_some())..tiling.passes.count(),
                    tile,
                    ahead,
                );
                for index in 0..moves {
                    self.kernels.store_rows(
                        tile.add(index * span * 2 * lanes),
                        &orders[output],
                        &lines(1, index),
                        scale,
                    );
                }
            }
            first += fold * lanes;
        }
    }
}
