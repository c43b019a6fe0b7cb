//! One row of a cosine transform of type II or III, as a real row whose squares give the coefficients themselves.
//!
//! Type II deals the even samples, and then the odd ones backwards, straight into the slots of the tile. Type III takes
//! them from there. That leaves one trip more than the real transform takes, where two lists of turns would add two.

use alloc::sync::Arc;

use super::real::{RealFn, RealTables, Steps};
use super::row::{ThroughTile, check_real, fetching_rate, with_stack};
use crate::base::{Form, NoMemory, Real};
use crate::kernels::rows::{Context, LARGE_STACK};
use crate::kernels::{
    CosineKernels, Ends, Kernels, Passes, Prefetch, RowKernel, Schedule, StackTile,
};
use crate::simd::{Vector, inlined, kernel_type};

kernel_type! {
    /// Carries a row of so many slots to the listed slots of a tile or, with no list, back from a tile that is in order.
    pub struct DealFn<T>(fn(row: *mut T, tile: *mut T, height: usize, slots: *const u32));
}

/// For type II, and then for type III.
pub type CosineSteps<T> = [(DealFn<T>, RealFn<T>); 2];

pub fn kernels<V: Vector, const L: usize>(token: V::Token) -> CosineSteps<V::Real> {
    // SAFETY: each vector of the row and of the tile is visited once, and a `RealFn` has the conditions of both steps.
    unsafe {
        inlined!(let deal = move |row: *mut V::Real, tile: *mut V::Real, height: usize, slots: *const u32| {
            // Two vectors of the row give a part of a slot at the front, and the other part of one at the back.
            inlined!(let pair = |early: usize, part: usize| {
                let from = row.add(2 * L * (2 * early + part));
                let (low, high) = (V::load(token, from), V::load(token, from.add(L)));
                inlined!(let slot = |index: usize| tile.add(2 * L * *slots.add(index) as usize));
                low.permuted(high, inlined!(|lane| 2 * lane)).store(slot(early).add(part * L));
                low.permuted(high, inlined!(|lane| 2 * (L - lane) - 1)).store(slot(height - 1 - early).add((1 - part) * L));
            });
            for early in 0..height / 2 {
                pair(early, 0);
                pair(early, 1);
            }
            if height % 2 == 1 {
                pair(height / 2, 0);
            }
        });
        inlined!(let collect = move |row: *mut V::Real, tile: *mut V::Real, height: usize, _| {
            for early in 0..height {
                let (even, odd) = (V::load(token, tile.add(L * early)), V::load(token, tile.add(L * (2 * height - 1 - early))));
                inlined!(let source = |real: usize| if real & 1 == 0 { real / 2 } else { 2 * L - 1 - real / 2 });
                even.permuted(odd, source).store(row.add(2 * L * early));
                even.permuted(odd, inlined!(|lane| source(L + lane))).store(row.add(2 * L * early + L));
            }
        });
        inlined!(let two = move |tables: &RealTables<V::Real>, tile, row, _, scale, ahead: &mut Prefetch| {
            Steps::<V, L, true>::in_tile(token, tables).to_bins(tile, row, scale, ahead)
        });
        inlined!(let three = move |tables: &RealTables<V::Real>, tile, row: *mut V::Real, slots, scale, ahead: &mut Prefetch| {
            Steps::<V, L, true>::in_tile(token, tables).to_slots(row, tile, slots, scale, ahead)
        });
        [
            (DealFn::new::<V>(token, deal), RealFn::new::<V>(token, two)),
            (DealFn::new::<V>(token, collect), RealFn::new::<V>(token, three)),
        ]
    }
}

struct CosineRow<T> {
    down: Passes<T>,
    kernels: CosineSteps<T>,
    tables: RealTables<T>,
    /// Whether the forward transform is of type III.
    is_type_three: bool,
    /// Of fetching the next row of a batch.
    rate: usize,
}

/// Panics as [`real_row`](super::row::real_row) does. The tables must be turned for cosines.
pub fn cosine_row<T: Real>(
    kernels: &'static dyn Kernels<T>,
    cosines: &dyn CosineKernels<T>,
    down: Schedule,
    tables: RealTables<T>,
    is_type_three: bool,
) -> Result<RowKernel<T>, NoMemory> {
    let (len, tile_len) = check_real(&down, &tables, kernels.lanes());
    let rate = fetching_rate(kernels, &down);
    let down = Passes::on_lines(down, kernels, Form::Real, false)?;
    assert!(down.reading().is_some());
    let row = CosineRow { down, kernels: cosines.cosine_steps(), tables, is_type_three, rate };
    let run = with_stack::<T, CosineRow<T>>(tile_len);
    // SAFETY: the passes and the tables were just checked, and the tile is on the stack only if it fits.
    let kernel = unsafe { RowKernel::new([run; 2], [len; 2], Arc::new(row), |row, _| row) };
    Ok(kernel.with_tile(StackTile::<LARGE_STACK>::excess::<T>(tile_len)))
}

impl<T: Real> ThroughTile<T> for CosineRow<T> {
    #[inline(always)]
    unsafe fn run(
        &self,
        context: &Context<T>,
        from: *const T,
        to: *mut T,
        ends: Ends<T>,
        tile: *mut T,
    ) {
        let (Self { down, tables, .. }, is_three) = (self, self.is_type_three != ends.inverse);
        let ((deal, step), ahead) =
            (self.kernels[usize::from(is_three)], &mut context.fetching(from, to, self.rate));
        // SAFETY: `cosine_row` checked the passes and the tables. All of a row is read before any of it is written, and
        // type III keeps its slots in the output until its first pass.
        unsafe {
            if is_three {
                step.call(tables, tile, from.cast_mut(), to, ends.scale, ahead);
                down.read(None, to, 2 * down.lanes() as isize, tile, ahead);
                down.run_some(1..down.count(), tile, ahead);
                return deal.call(to, tile, down.len(), core::ptr::null());
            }
            deal.call(from.cast_mut(), tile, down.len(), down.inputs().as_ptr());
            down.run_some(0..down.count(), tile, ahead);
            step.call(tables, tile, to, to, ends.scale, ahead);
        }
    }
}
