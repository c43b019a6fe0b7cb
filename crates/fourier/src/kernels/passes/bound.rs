//! A schedule in one precision, with a kernel for each pass.

use alloc::vec::Vec;
use core::ops::Range;

use num_complex::Complex;

use super::last::LastFn;
use super::runs::{Lists, Run};
use super::schedule::{Operation, Schedule, Site, Slots};
use super::{Pass, PassFn};
use crate::base::{Form, NoMemory, Real, rounded, try_collect, try_reserve};
use crate::kernels::Prefetch;
use crate::simd::VectorSet;

/// The kernels that a schedule can be bound to.
pub trait PassKernels<T>: Sync {
    fn set(&self) -> VectorSet;

    /// For an operation on a tile. Panics if these vectors have none.
    fn pass(&self, operation: Operation) -> PassFn<T>;
}

/// Finds the first pass that weighs its inputs, if these vectors have one of that radix. It is passed along with a window,
/// so that only a program which has one links them.
pub type SelectWeighing<T> = fn(VectorSet, usize) -> Option<PassFn<T>>;

/// Such a pass, and its weights.
#[derive(Clone, Copy)]
pub struct Weighing<T> {
    pub kernel: PassFn<T>,
    pub weights: *const T,
}

pub struct Passes<T> {
    /// Each points into the three tables, which never move once that is so.
    passes: Vec<(PassFn<T>, Pass<T>)>,
    /// The first pass again, if it can read the caller's lines.
    reading: Option<(PassFn<T>, Pass<T>)>,
    _tables: (Vec<Run>, Vec<Site>, Vec<Complex<T>>),
    pub(in crate::kernels) last: Option<LastFn<T>>,
    /// The reals in a slot.
    slot_len: usize,
    inputs: Slots,
    outputs: Slots,
    span: usize,
    visits: usize,
}

impl<T: Real> Passes<T> {
    pub fn new(schedule: Schedule, kernels: &dyn PassKernels<T>) -> Result<Self, NoMemory> {
        Self::bind(schedule, kernels, None, None)
    }

    /// The same, with a first pass that reads lines of that form, and a last that `writes` them, wherever the schedule allows.
    pub fn on_lines(
        schedule: Schedule,
        kernels: &dyn crate::kernels::Kernels<T>,
        form: Form,
        writes: bool,
    ) -> Result<Self, NoMemory> {
        let first = schedule.reading_pass().map(|pass| match form {
            Form::Interleaved => kernels.first_pass(pass.operation.legs()),
            _ => kernels.pass(pass.operation),
        });
        let last = writes
            .then(|| schedule.last_radix())
            .flatten()
            .and_then(|radix| kernels.last_pass(radix));
        Self::bind(schedule, kernels, first, last)
    }

    fn bind(
        schedule: Schedule,
        kernels: &dyn PassKernels<T>,
        first: Option<PassFn<T>>,
        last: Option<LastFn<T>>,
    ) -> Result<Self, NoMemory> {
        let slot_len = 2 * kernels.set().vector_bytes() / size_of::<T>();
        let Lists { runs, sites, passes: lists } =
            Lists::new(&schedule, slot_len, first.is_some())?;
        let mut passes = Vec::new();
        let twiddles = try_collect(schedule.twiddles().iter().map(|&w| rounded(w)))?;
        try_reserve(&mut passes, lists.len())?;
        for (index, list) in lists.iter().enumerate() {
            let kernel = first
                .filter(|_| index + 1 == lists.len())
                .unwrap_or_else(|| kernels.pass(list.operation));
            let runs = &raw const runs[list.runs.clone()];
            let sites = &raw const sites[list.sites.clone()];
            passes.push((
                kernel,
                Pass {
                    runs,
                    sites,
                    stride: list.stride,
                    apart: list.apart,
                    twiddles: twiddles.as_ptr(),
                },
            ));
        }
        let reading = first.and_then(|_| passes.pop());
        let span = schedule.span();
        let visits = schedule.visits();
        let [inputs, outputs] = schedule.into_slots();
        Ok(Self {
            passes,
            reading,
            _tables: (runs, sites, twiddles),
            last,
            slot_len,
            inputs,
            outputs,
            span,
            visits,
        })
    }

    /// The number of inputs.
    pub fn len(&self) -> usize {
        self.inputs.len()
    }

    pub fn inputs(&self) -> &Slots {
        &self.inputs
    }

    pub fn outputs(&self) -> &Slots {
        &self.outputs
    }

    pub fn count(&self) -> usize {
        self.passes.len()
    }

    pub fn lanes(&self) -> usize {
        self.slot_len / 2
    }

    /// The slots that a tile needs.
    pub fn span(&self) -> usize {
        self.span
    }

    /// The slots from one tile to the next, where there are several. An odd number keeps the same slot of successive
    /// tiles in different sets of the cache.
    pub fn span_in_panel(&self) -> usize {
        self.span | 1
    }

    /// The reals in that.
    pub fn tile_len(&self) -> usize {
        self.span_in_panel() * self.slot_len
    }

    /// How many times the passes touch a slot, in all.
    pub fn visits(&self) -> usize {
        self.visits
    }

    /// Runs every pass. Panics if the tile is too short.
    pub fn run(&self, tile: &mut [T], ahead: &mut Prefetch) {
        assert!(tile.len() >= self.span * self.slot_len);
        // SAFETY: the tile was just checked.
        unsafe { self.run_some(0..self.count(), tile.as_mut_ptr(), ahead) }
    }

    /// # Safety
    /// The passes must be its own, and the tile must have its span.
    #[inline(always)]
    pub(in crate::kernels) unsafe fn run_some(
        &self,
        passes: Range<usize>,
        tile: *mut T,
        ahead: &mut Prefetch,
    ) {
        // SAFETY: these are the conditions above.
        passes.for_each(|index| unsafe { self.run_between(index, tile, tile, ahead) });
    }

    /// # Safety
    /// As for [`Passes::run_some`]. Unless it is a butterfly by decimation in time, the two tiles must be one.
    #[inline(always)]
    pub(in crate::kernels) unsafe fn run_between(
        &self,
        index: usize,
        from: *const T,
        to: *mut T,
        ahead: &mut Prefetch,
    ) {
        // SAFETY: the schedule checked each site against its span, and against these twiddles.
        unsafe {
            let (kernel, pass) = self.passes.get_unchecked(index);
            kernel.call(pass, from, self.slot_len as isize, to, ahead);
        }
    }

    /// If the first pass can read the caller's lines, its runs and its number of sites. Site c has the inputs that are
    /// c more than a multiple of that.
    #[inline(always)]
    pub(in crate::kernels) fn reading(&self) -> Option<(&[Run], usize)> {
        // SAFETY: the runs are its own.
        self.reading.as_ref().map(|(_, pass)| (unsafe { &*pass.runs }, pass.apart))
    }

    /// Runs the first pass, or that `run` of it, on inputs that are `step` reals apart.
    ///
    /// # Safety
    /// It must be one that [reads](Self::reading), and any run must be part of its own. Each input must be readable,
    /// and the tile must have the span. Unless the pass has only one site, the two must be apart.
    #[inline(always)]
    pub(in crate::kernels) unsafe fn read(
        &self,
        run: Option<&Run>,
        from: *const T,
        step: isize,
        tile: *mut T,
        ahead: &mut Prefetch,
    ) {
        // SAFETY: `Schedule::reading_pass` checked that its legs are just the inputs.
        unsafe {
            let (kernel, pass) = self.reading.as_ref().unwrap_unchecked();
            match run {
                Some(run) => kernel.call(
                    &Pass { runs: core::slice::from_ref(run), ..*pass },
                    from,
                    step,
                    tile,
                    ahead,
                ),
                None => kernel.call(pass, from, step, tile, ahead),
            }
        }
    }

    /// Likewise for the whole of it, by a kernel that weighs the inputs.
    ///
    /// # Safety
    /// As for [`Passes::read`]. The kernel must be for its radix, and there must be a weight for each input.
    #[inline(always)]
    pub(in crate::kernels) unsafe fn read_weighed(
        &self,
        Weighing { kernel, weights }: Weighing<T>,
        from: *const T,
        tile: *mut T,
        ahead: &mut Prefetch,
    ) {
        // SAFETY: these are the conditions above.
        unsafe {
            let (_, pass) = self.reading.as_ref().unwrap_unchecked();
            kernel.call(
                &Pass { twiddles: weights.cast(), ..*pass },
                from,
                self.slot_len as isize,
                tile,
                ahead,
            );
        }
    }

    /// Runs the last pass onto lines whose elements are `step` reals apart. An inverse puts output k at −k.
    ///
    /// # Safety
    /// It must have a `last`. The tile must have been through the other passes, and the lines must fill a vector.
    #[inline(always)]
    pub(in crate::kernels) unsafe fn write(
        &self,
        tile: *const T,
        to: *mut T,
        step: isize,
        inverse: bool,
    ) {
        let (origin, step) = if inverse {
            (to.wrapping_offset(self.len() as isize * step), -step)
        } else {
            (to, step)
        };
        // SAFETY: `Schedule::last_radix` checked that the pass is one run in order, over every output.
        unsafe {
            let (_, pass) = self.passes.last().unwrap_unchecked();
            let twiddles = pass.twiddles.add((*pass.runs.cast::<Run>()).index as usize);
            self.last.unwrap_unchecked().call(tile, twiddles, pass.stride, to, origin, step);
        }
    }
}
