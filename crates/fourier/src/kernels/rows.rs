//! Kernels that take whole rows from the input to the output by themselves, each as one function pointer.

use alloc::sync::Arc;
use core::mem::MaybeUninit;

use super::passes::bound::Weighing;
use super::{Ends, Prefetch, SelectWeighing, Transfer};
use crate::base::{CACHE_LINE, Direction, Real};
use crate::simd::{VectorSet, kernel_type, prefetch_far};

/// With the rest of the frame this stays within a page, beyond which each call probes the stack.
pub const SMALL_STACK: usize = 4096 - 4 * CACHE_LINE;
/// A row that overflows this takes so long that finding scratch for it costs nothing.
pub const LARGE_STACK: usize = (16 << 10) + 4 * CACHE_LINE;

/// A kernel takes a row of so many bytes in an order that the processor cannot foresee.
const FETCHED_ROW: usize = 512;
/// In bytes.
const FETCHED_AHEAD: usize = 4096;

kernel_type! {
    /// Transforms one or more rows. The context must be one that its [`RowKernel`] made for this direction, and the
    /// rows must be as those of a [`Transfer`] are. A tile must be lent just if it needs one, and be that long.
    pub struct RowFn<T>(fn(context: &Context<T>, from: *const T, to: *mut T, count: usize, ends: Ends<T>));
}

impl<T> RowFn<T> {
    /// For one that only calls other kernels, and so needs no features.
    pub fn calling(kernel: unsafe fn(&Context<T>, *const T, *mut T, usize, Ends<T>)) -> Self {
        Self(kernel)
    }
}

/// What a call gives a kernel besides its rows.
#[derive(Clone, Copy)]
pub struct Context<T> {
    tables: *const (),
    /// The reals from each row to the next, in the input and in the output.
    pub distances: [isize; 2],
    /// Null if there is none.
    tile: *mut T,
    /// Whether the rows are too many for the caches.
    streaming: bool,
    /// For a real row that is weighed on its way in.
    pub(super) weighing: Option<Weighing<T>>,
}

// SAFETY: the tables are only read, and a context that is kept has no tile.
unsafe impl<T: Sync> Send for Context<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Sync> Sync for Context<T> {}

impl<T> Context<T> {
    /// What the kernel's constructor gave for this direction.
    #[inline(always)]
    pub fn tables<X>(&self) -> *const X {
        self.tables.cast()
    }

    /// The input and the output of each row. There must be some.
    #[inline(always)]
    pub fn rows(&self, from: *const T, to: *mut T, count: usize) -> EachRow<T> {
        EachRow { from, to, left: count, is_first: true, distances: self.distances }
    }

    /// The way through the input and the output of the row after this one.
    #[inline(always)]
    pub fn fetching(&self, from: *const T, to: *const T, rate: usize) -> Prefetch {
        let next = [from.wrapping_offset(self.distances[0]), to.wrapping_offset(self.distances[1])];
        Prefetch::new(next, if self.streaming { rate } else { 0 })
    }
}

pub struct EachRow<T> {
    from: *const T,
    to: *mut T,
    left: usize,
    is_first: bool,
    distances: [isize; 2],
}

impl<T> Iterator for EachRow<T> {
    type Item = (*const T, *mut T);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        // The test comes after each row, so that a call on one row takes no jump.
        if self.is_first {
            self.is_first = false;
        } else if self.left == 1 {
            return None;
        } else {
            (self.from, self.to) = (
                self.from.wrapping_offset(self.distances[0]),
                self.to.wrapping_offset(self.distances[1]),
            );
            self.left -= 1;
        }
        Some((self.from, self.to))
    }
}

/// Room for a small tile, since finding scratch takes as long as a pass.
#[repr(align(64))]
pub struct StackTile<const BYTES: usize>(MaybeUninit<[u8; BYTES]>);

impl<const BYTES: usize> StackTile<BYTES> {
    #[inline(always)]
    pub fn new() -> Self {
        const { assert!(align_of::<Self>() == CACHE_LINE) };
        Self(MaybeUninit::uninit())
    }

    /// The scratch that a tile of `len` reals needs: none, if it fits here.
    pub fn excess<T>(len: usize) -> usize {
        if len * size_of::<T>() <= BYTES { 0 } else { len }
    }

    #[inline(always)]
    pub fn start<T>(&mut self) -> *mut T {
        self.0.as_mut_ptr().cast()
    }

    /// The tile that was lent, or else this one.
    #[inline(always)]
    pub fn or<T>(&mut self, context: &Context<T>) -> *mut T {
        if context.tile.is_null() { self.start() } else { context.tile }
    }
}

/// The way into a kernel in one direction. It is valid for as long as the kernel lives.
#[derive(Clone, Copy)]
pub struct Entry<T> {
    pub run: RowFn<T>,
    /// For packed rows, with no tile.
    pub context: Context<T>,
}

/// A kernel, with its tables and what is needed to check a call to it.
#[derive(Clone)]
pub struct RowKernel<T> {
    /// Forward, and then inverse.
    entries: [Entry<T>; 2],
    /// In a row of the signal, and in one of the spectrum.
    reals: [usize; 2],
    tile_len: usize,
    /// Whether the rows of a long batch are fetched for it.
    is_helped: bool,
    /// The vectors and the radix of its first pass, if that can be traded for one that weighs.
    pub(super) first_pass: Option<(VectorSet, usize)>,
    _tables: Arc<dyn Send + Sync>,
}

impl<T: Real> RowKernel<T> {
    /// `part` finds what each direction's kernel takes as its tables.
    ///
    /// # Safety
    /// Given that, each kernel must keep to rows of these lengths, and to a tile that is lent by
    /// [`RowKernel::with_tile`].
    pub unsafe fn new<S: Send + Sync + 'static, X>(
        kernels: [RowFn<T>; 2],
        reals: [usize; 2],
        tables: Arc<S>,
        part: impl Fn(&S, Direction) -> *const X,
    ) -> Self {
        let entries = [Direction::Forward, Direction::Inverse].map(|way| {
            let tables = part(&tables, way).cast();
            let distances = way.order(reals).map(|len| len as isize);
            let context = Context {
                tables,
                distances,
                tile: core::ptr::null_mut(),
                streaming: false,
                weighing: None,
            };
            Entry { run: kernels[way as usize], context }
        });
        Self {
            entries,
            reals,
            tile_len: 0,
            is_helped: reals[0] >= FETCHED_ROW / size_of::<T>(),
            first_pass: None,
            _tables: tables,
        }
    }

    /// For a kernel that needs so many reals of scratch, and fetches the next row of a long batch as it goes.
    pub(super) fn with_tile(self, tile_len: usize) -> Self {
        Self { tile_len, is_helped: false, ..self }
    }

    pub fn reals(&self) -> [usize; 2] {
        self.reals
    }

    /// Whether the rows of a long batch are fetched for it between its calls, which pays only beyond the last cache.
    pub fn is_helped(&self) -> bool {
        self.is_helped
    }

    /// The reals of scratch that it needs.
    pub fn tile_len(&self) -> usize {
        self.tile_len
    }

    #[inline(always)]
    pub fn entry(&self, direction: Direction) -> &Entry<T> {
        &self.entries[direction as usize]
    }

    /// Panics unless it is a row of the right length. With no `input` it is in place, in the room of the longer side.
    #[inline(always)]
    pub fn run_row(
        &self,
        input: Option<&[T]>,
        output: &mut [T],
        ends: Ends<T>,
        tile: &mut [T],
        streaming: bool,
    ) {
        let [from, to] = ends.direction().order(self.reals);
        assert!(input.map_or(output.len() == from.max(to), |input| [input.len(), output.len()]
            == [from, to]));
        let (Entry { run, context }, to) = (self.lent(ends, tile, streaming), output.as_mut_ptr());
        // SAFETY: the row and the tile were just checked.
        unsafe { run.call(&context, input.map_or(to.cast_const(), <[T]>::as_ptr), to, 1, ends) }
    }

    /// Panics unless they are plain rows of the right length.
    #[inline]
    pub fn run(&self, rows: &mut Transfer<'_, T>, ends: Ends<T>, tile: &mut [T], streaming: bool) {
        let sides = [&**rows.source(), &**rows.sink()];
        let reals = ends.direction().order(self.reals);
        assert!((0..2).all(|side| sides[side].is_plain()
            && sides[side].are_rows()
            && sides[side].reals() == reals[side]));
        let Entry { run, context } = self.lent(ends, tile, streaming);
        let context = &Context { distances: sides.map(|side| side.lane_step), ..context };
        let [from, to] = sides.map(|side| side.first.re);
        if !(streaming && self.is_helped) {
            // SAFETY: the rows and the tile were just checked.
            return unsafe { run.call(context, from, to, rows.count(), ends) };
        }
        for (from, to) in context.rows(from, to, rows.count()) {
            for offset in (0..reals[0]).step_by(CACHE_LINE / size_of::<T>()) {
                prefetch_far(from.wrapping_add(FETCHED_AHEAD / size_of::<T>() + offset));
                prefetch_far(to.wrapping_add(FETCHED_AHEAD / size_of::<T>() + offset));
            }
            // SAFETY: it is one of the rows.
            unsafe { run.call(context, from, to, 1, ends) };
        }
    }

    /// Takes a forward call on real rows with a weight for each sample, if it can, and returns whether it did.
    #[inline]
    pub fn try_weighed(
        &self,
        select: SelectWeighing<T>,
        rows: &mut Transfer<'_, T>,
        ends: Ends<T>,
        tile: &mut [T],
        streaming: bool,
    ) -> bool {
        let (from, to) = (&**rows.source(), &**rows.sink());
        let suits = !ends.inverse
            && from.are_rows()
            && to.is_plain()
            && to.are_rows()
            && from.first.re != to.first.re
            && (from.weights.len(), from.reals(), to.reals())
                == (self.reals[0], self.reals[0], self.reals[1]);
        let Some(kernel) =
            self.first_pass.filter(|_| suits).and_then(|(isa, radix)| select(isa, radix))
        else {
            return false;
        };
        let Entry { run, context } = self.lent(ends, tile, streaming);
        let weighing = Some(Weighing { kernel, weights: from.weights.as_ptr() });
        let context = &Context { distances: [from.lane_step, to.lane_step], weighing, ..context };
        // SAFETY: the rows, the weights and the tile were just checked.
        unsafe { run.call(context, from.first.re, to.first.re, rows.count(), ends) };
        true
    }

    #[inline(always)]
    fn lent(&self, ends: Ends<T>, tile: &mut [T], streaming: bool) -> Entry<T> {
        let Entry { run, context } = *self.entry(ends.direction());
        let tile =
            if self.tile_len > 0 { tile[..self.tile_len].as_mut_ptr() } else { context.tile };
        Entry { run, context: Context { tile, streaming, ..context } }
    }
}
