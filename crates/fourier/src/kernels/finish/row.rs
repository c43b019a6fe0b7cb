//! One row in one tile: the passes down its columns, and then the finish.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::complex::{FinishFn, FinishTables, Lookup};
use super::real::{RealFn, RealTables};
use crate::base::{Aligned, Form, NoMemory, Real, try_list};
use crate::kernels::passes::pieces::{Divisible, Subarrays};
use crate::kernels::rows::{Context, LARGE_STACK, RowFn, SMALL_STACK, StackTile};
use crate::kernels::{
    Butterfly, Ends, Kernels, Lines, Operation, PanelPasses, Passes, Prefetch, RowKernel, Schedule,
    Sink,
};

/// The lines that a staged finish takes at a time, and the numbers from one run of their copy to the next.
const STAGED_BAND: usize = 64;
const STAGED_PITCH: usize = STAGED_BAND + 8;

pub struct ComplexRow<T: 'static> {
    down: PanelPasses<T>,
    /// With no scaling, and with it.
    finish: [FinishFn<T>; 2],
    twiddles: Aligned<T>,
    /// Empty if the lines are in order.
    slots: Vec<u32>,
    /// If threads can share it.
    subarrays: Option<Subarrays>,
    is_staged: bool,
    /// Of fetching the next row of a batch.
    rate: usize,
}

/// The choices that a plan makes for a [`ComplexRow`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RowOptions {
    pub lookup: Lookup,
    /// Whether the next row of a long batch is fetched meanwhile.
    pub fetches_next: bool,
    /// Whether it is large enough for threads to share.
    pub shared: bool,
    /// Whether the finish writes a band at a time to a copy. Its runs may otherwise crowd one another out of the cache.
    pub staged: bool,
}

impl<T: Real> ComplexRow<T> {
    /// Panics unless the schedule and the twiddles suit the lookup, and the height fills a square.
    pub fn new(
        kernels: &'static dyn Kernels<T>,
        down: Schedule,
        twiddles: Aligned<T>,
        options: RowOptions,
    ) -> Result<Self, NoMemory> {
        let (RowOptions { lookup, fetches_next, shared, staged }, height, lanes) =
            (options, down.len(), kernels.lanes());
        assert!(
            height >= lanes / 2
                && down.outputs().len() == height
                && twiddles.len() == lookup.twiddle_count(height, lanes) * 2 * lanes
        );
        assert!(!staged || height.is_multiple_of(STAGED_BAND));
        assert!(lookup != Lookup::InOrder || down.is_in_order() && !shared);
        let listed = if lookup == Lookup::InOrder { 0 } else { height + 1 };
        let slots =
            try_list(down.outputs().iter().chain(&down.outputs()[..1]).copied().take(listed))?;
        let subarrays = if shared { Subarrays::new(&down)? } else { None };
        let rate = if fetches_next { fetching_rate(kernels, &down) } else { 0 };
        let down = PanelPasses::new(down, kernels, false, false)?;
        Ok(Self {
            down,
            finish: kernels.finish(lookup),
            twiddles,
            slots,
            subarrays,
            is_staged: staged,
            rate,
        })
    }

    pub fn height(&self) -> usize {
        self.down.passes.len()
    }

    pub fn lanes(&self) -> usize {
        self.down.passes.lanes()
    }

    /// With the slot that an inverse needs to spare, and any copy of a band.
    pub fn tile_len(&self) -> usize {
        (self.down.passes.span() + 1 + if self.is_staged { STAGED_PITCH } else { 0 })
            * 2
            * self.lanes()
    }

    pub fn kernel(self: Arc<Self>) -> RowKernel<T> {
        let (reals, tile_len) = (2 * self.height() * self.lanes(), self.tile_len());
        let run = with_stack::<T, ComplexRow<T>>(tile_len);
        // SAFETY: the constructor checked the tables, and the tile is on the stack only if it fits.
        unsafe { RowKernel::new([run; 2], [reals; 2], self, |row, _| row) }.with_tile(StackTile::<
            LARGE_STACK,
        >::excess::<T>(
            tile_len
        ))
    }

    /// Its passes, if threads can share them.
    pub fn divisible(&self) -> Option<Divisible<'_, T>> {
        Some(Divisible(&self.down.passes, self.subarrays.as_ref()?))
    }

    /// Finishes a band of the row, as a matrix of L rows, from column `first` on. Panics unless it is one, and fills a
    /// square, and the row is [divisible](Self::divisible).
    pub fn finish_band(&self, tile: &[T], first: usize, band: Sink<'_, T>, ends: Ends<T>) {
        let (end, lanes) = (first + band.count, self.lanes());
        assert!(
            self.subarrays.is_some()
                && tile.len() >= self.tile_len()
                && band.count >= lanes / 2
                && end <= self.height()
        );
        assert!(
            band.is_plain()
                && [band.len, band.step as usize, band.lane_step as usize]
                    == [lanes, 2 * self.height(), 2]
        );
        let (row, ahead) = (band.first.re.wrapping_sub(2 * first), &mut Prefetch::none());
        // SAFETY: the band and the tile were just checked, and a finish that has a list only reads its tile.
        unsafe {
            self.finish[1].call(
                &self.squares(),
                tile.as_ptr().cast_mut(),
                row,
                [first as u32, end as u32],
                ends,
                ahead,
            )
        }
    }

    /// # Safety
    /// A row must be readable, and the tile must be long enough.
    #[inline(never)]
    unsafe fn load(&self, row: *const T, tile: *mut T) {
        // SAFETY: a row is one strip of columns.
        unsafe {
            self.down.fill(
                &Lines::columns(row, self.height(), self.lanes()),
                tile,
                false,
                &mut Prefetch::none(),
            )
        };
    }

    /// # Safety
    /// The tile must be long enough, and have been through the passes. The row must be writable.
    #[inline(never)]
    unsafe fn finish_by_copies(
        &self,
        tile: *mut T,
        row: *mut T,
        ends: Ends<T>,
        ahead: &mut Prefetch,
    ) {
        let (squares, finish) = (
            FinishTables { pitch: STAGED_PITCH, ..self.squares() },
            self.finish[usize::from(ends.scale != T::one())],
        );
        // SAFETY: the copy ends the tile, and the constructor found that the bands divide the height.
        unsafe {
            let copy = tile.add((self.down.passes.span() + 1) * 2 * self.lanes());
            for first in (0..self.height()).step_by(STAGED_BAND) {
                finish.call(
                    &squares,
                    tile,
                    copy.wrapping_sub(2 * first),
                    [first as u32, (first + STAGED_BAND) as u32],
                    ends,
                    ahead,
                );
                for run in 0..self.lanes() {
                    let to = row.add(2 * (run * self.height() + first));
                    to.copy_from_nonoverlapping(
                        copy.add(2 * run * STAGED_PITCH),
                        core::hint::black_box(2 * STAGED_BAND),
                    );
                }
            }
        }
    }

    #[inline(always)]
    fn squares(&self) -> FinishTables<T> {
        FinishTables {
            height: self.height(),
            pitch: self.height(),
            twiddles: self.twiddles.as_ptr(),
            slots: self.slots.as_ptr(),
        }
    }
}

pub(super) fn fetching_rate<T>(kernels: &dyn Kernels<T>, down: &Schedule) -> usize {
    Prefetch::rate(
        kernels.set(),
        down.len() * 2 * kernels.set().vector_bytes(),
        down.visits() + down.len(),
    )
}

/// Some rows that go through a tile.
pub(super) trait ThroughTile<T> {
    /// # Safety
    /// As for a [`RowFn`], with a tile that is long enough.
    unsafe fn run(
        &self,
        context: &Context<T>,
        from: *const T,
        to: *mut T,
        ends: Ends<T>,
        tile: *mut T,
    );
}

/// The kernel with the smallest stack that has room for the tile, since a large one is probed on each call.
pub(super) fn with_stack<T: Real, R: ThroughTile<T>>(tile_len: usize) -> RowFn<T> {
    unsafe fn run<T: Real, R: ThroughTile<T>, const STACK: usize>(
        context: &Context<T>,
        from: *const T,
        to: *mut T,
        count: usize,
        ends: Ends<T>,
    ) {
        let mut stack = StackTile::<STACK>::new();
        let tile = stack.or(context);
        // SAFETY: the tables are an `R`, and the tile was lent if the stack is too small.
        unsafe {
            for (from, to) in context.rows(from, to, count) {
                (*context.tables::<R>()).run(context, from, to, ends, tile);
            }
        }
    }
    let is_small = StackTile::<SMALL_STACK>::excess::<T>(tile_len) == 0;
    RowFn::calling(if is_small { run::<T, R, SMALL_STACK> } else { run::<T, R, LARGE_STACK> })
}

impl<T: Real> ThroughTile<T> for ComplexRow<T> {
    #[inline(always)]
    unsafe fn run(
        &self,
        context: &Context<T>,
        from: *const T,
        to: *mut T,
        ends: Ends<T>,
        tile: *mut T,
    ) {
        let (passes, ahead) = (&self.down.passes, &mut context.fetching(from, to, self.rate));
        // SAFETY: a row is one strip of columns, and all of it is read before any of it is written.
        unsafe {
            match passes.reading() {
                Some(_) => passes.read(None, from, 2 * passes.lanes() as isize, tile, ahead),
                None => self.load(from, tile),
            }
            passes.run_some(usize::from(passes.reading().is_some())..passes.count(), tile, ahead);
            if self.is_staged {
                return self.finish_by_copies(tile, to, ends, ahead);
            }
            self.finish[usize::from(ends.scale != T::one())].call(
                &self.squares(),
                tile,
                to,
                [0, self.height() as u32],
                ends,
                ahead,
            );
        }
    }
}

struct RealRow<T> {
    down: Passes<T>,
    /// To the bins, and from them.
    steps: [RealFn<T>; 2],
    tables: RealTables<T>,
    /// Of fetching the next row of a batch.
    rate: usize,
}

/// Panics unless the passes are butterflies that read the row and leave it in order, and the tables are for them. Returns
/// the reals in the row, and in its tile.
#[inline]
pub(super) fn check_real<T>(
    down: &Schedule,
    tables: &RealTables<T>,
    lanes: usize,
) -> (usize, usize) {
    let height = down.len();
    tables.check(height, lanes);
    assert!(height >= lanes / 2 && down.span() == height && down.is_in_order());
    assert!(
        down.passes().all(|pass| matches!(
            pass.operation,
            Operation::Butterfly { family: Butterfly::Dit, .. }
        ))
    );

    (height * 2 * lanes, (height + 1) * 2 * lanes)
}

/// Panics as [`check_real`] does.
pub fn real_row<T: Real>(
    kernels: &'static dyn Kernels<T>,
    down: Schedule,
    tables: RealTables<T>,
) -> Result<RowKernel<T>, NoMemory> {
    let ((len, tile_len), rate) =
        (check_real(&down, &tables, kernels.lanes()), fetching_rate(kernels, &down));
    let first_pass = down.passes().next().map(|pass| (kernels.set(), pass.operation.legs()));
    let row = RealRow {
        down: Passes::on_lines(down, kernels, Form::Real, false)?,
        steps: kernels.real_finish(),
        tables,
        rate,
    };
    assert!(row.down.reading().is_some());
    let run = with_stack::<T, RealRow<T>>(tile_len);
    // SAFETY: the passes and the tables were just checked, and the tile is on the stack only if it fits.
    let mut kernel =
        unsafe { RowKernel::new([run; 2], [len, len + 2], Arc::new(row), |row, _| row) };
    kernel.first_pass = first_pass;
    Ok(kernel.with_tile(StackTile::<LARGE_STACK>::excess::<T>(tile_len)))
}

impl<T: Real> ThroughTile<T> for RealRow<T> {
    #[inline(always)]
    unsafe fn run(
        &self,
        context: &Context<T>,
        from: *const T,
        to: *mut T,
        ends: Ends<T>,
        tile: *mut T,
    ) {
        let Self { down, steps, tables, .. } = self;
        let ahead = &mut context.fetching(from, to, self.rate);
        let (step, last) = (2 * down.lanes() as isize, down.count() - 1);
        // SAFETY: `real_row` checked the passes and the tables. The samples are as long as the slots, so the inverse
        // can keep those there until its first pass.
        unsafe {
            if !ends.inverse {
                match context.weighing {
                    Some(weighing) => down.read_weighed(weighing, from, tile, ahead),
                    None => down.read(None, from, step, tile, ahead),
                }
                down.run_some(1..last + 1, tile, ahead);
                return steps[0].call(tables, tile, to, to, ends.scale, ahead);
            }
            let slots = if last == 0 { tile } else { to };
            steps[1].call(tables, tile, from.cast_mut(), slots, ends.scale, ahead);
            down.read(None, slots, step, if last == 0 { to } else { tile }, ahead);
            if last > 0 {
                down.run_some(1..last, tile, ahead);
                down.run_between(last, tile, to, ahead);
            }
        }
    }
}
