//! A schedule in one precision, with a kernel for each pass.

use alloc::vec::Vec;
use core::ops::Range;

use num_complex::Complex;

use super::last::LastFn;
use super::schedule::{Operation, Schedule, Site, Slots};
use super::{Pass, PassFn, Run};
use crate::base::{Error, Form, Real, rounded, try_collect, try_reserve};
use crate::kernels::{Butterfly, Prefetch};
use crate::simd::VectorSet;

/// The kernels that a schedule can be bound to.
pub trait PassKernels<T>: Sync {
    fn set(&self) -> VectorSet;

    /// For an operation on a tile. Panics if these vectors have none.
    fn pass(&self, operation: Operation) -> PassFn<T>;
}

pub struct Passes<T> {
    passes: Vec<Bound<T>>,
    runs: Vec<Run>,
    sites: Vec<Site>,
    twiddles: Vec<Complex<T>>,
    /// The first pass again, if it can read the caller's lines.
    reading: Option<Bound<T>>,
    pub(in crate::kernels) last: Option<LastFn<T>>,
    /// The reals in a slot.
    slot_len: usize,
    inputs: Slots,
    outputs: Slots,
    span: usize,
    visits: usize,
}

struct Bound<T> {
    kernel: PassFn<T>,
    runs: Range<usize>,
    sites: Range<usize>,
    stride: usize,
    apart: usize,
}

impl<T: Real> Passes<T> {
    pub fn new(schedule: Schedule, kernels: &dyn PassKernels<T>) -> Result<Self, Error> {
        let (mut passes, mut runs, mut sites) = (Vec::new(), Vec::new(), Vec::new());
        try_reserve(&mut passes, schedule.passes().len())?;
        for pass in schedule.passes() {
            let (first_run, first_site, mut apart) = (runs.len(), sites.len(), pass.stride);
            match pass.operation {
                Operation::Butterfly { family: Butterfly::Dit, twiddled: true, .. } => {
                    add_runs(&mut runs, pass.sites, Index::Twiddle)?
                }
                Operation::Butterfly { family: Butterfly::Dit, .. } => {
                    add_runs(&mut runs, pass.sites, Index::Slot)?
                }
                operation => {
                    try_reserve(&mut sites, pass.sites.len() + 1)?;
                    if let Operation::Direct { prime } = operation {
                        // Its kernel finds the spare slots at the head of its sites.
                        sites.push(Site::new(schedule.spare(), 0));
                        apart = prime;
                    }
                    sites.extend_from_slice(pass.sites);
                }
            }
            let (runs, sites) = (first_run..runs.len(), first_site..sites.len());
            passes.push(Bound {
                kernel: kernels.pass(pass.operation),
                runs,
                sites,
                stride: pass.stride,
                apart,
            });
        }
        let twiddles = try_collect(schedule.twiddles().iter().map(|&w| rounded(w)))?;
        let (span, visits, [inputs, outputs]) =
            (schedule.span(), schedule.visits(), schedule.into_slots());
        let slot_len = 2 * kernels.set().vector_bytes() / size_of::<T>();
        Ok(Self {
            passes,
            runs,
            sites,
            twiddles,
            reading: None,
            last: None,
            slot_len,
            inputs,
            outputs,
            span,
            visits,
        })
    }

    /// The same, with its outer passes working straight on lines of that form wherever the schedule allows.
    pub fn on_lines(
        schedule: Schedule,
        kernels: &dyn crate::kernels::Kernels<T>,
        form: Form,
    ) -> Result<Self, Error> {
        let (mut runs, last) =
            (Vec::new(), schedule.last_radix().and_then(|radix| kernels.last_pass(radix)));
        let first = schedule.reading_pass().map(|pass| {
            add_runs(&mut runs, pass.sites, Index::Site)?;
            Ok((pass.operation, pass.stride, pass.sites.len()))
        });
        let mut this = Self { last, ..Self::new(schedule, kernels)? };
        if let Some((operation, stride, apart)) = first.transpose()? {
            let kernel = match form {
                Form::Interleaved => kernels.first_pass(operation.legs()),
                _ => kernels.pass(operation),
            };
            try_reserve(&mut this.runs, runs.len())?;
            this.runs.extend_from_slice(&runs);
            let runs = this.runs.len() - runs.len()..this.runs.len();
            this.reading = Some(Bound { kernel, runs, sites: 0..0, stride, apart });
        }
        Ok(this)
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
            let pass = self.passes.get_unchecked(index);
            pass.kernel.call(&self.view(pass), from, self.slot_len as isize, to, ahead);
        }
    }

    /// The runs of the first pass, if that can read the caller's lines. Site number c has the inputs c + j·`apart`.
    #[inline(always)]
    pub(in crate::kernels) fn reading(&self) -> Option<Pass<'_, T>> {
        self.reading.as_ref().map(|pass| self.view(pass))
    }

    /// Runs the first pass, or those `runs` of it, on inputs that are `step` reals apart.
    ///
    /// # Safety
    /// It must be one that [reads](Self::reading), and any runs must be parts of its own. Each input must be readable,
    /// and the tile must have the span. Unless the pass has only one site, the two must be apart.
    #[inline(always)]
    pub(in crate::kernels) unsafe fn read(
        &self,
        runs: Option<&[Run]>,
        from: *const T,
        step: isize,
        tile: *mut T,
        ahead: &mut Prefetch,
    ) {
        // SAFETY: `Schedule::reading_pass` checked that its legs are just the inputs.
        unsafe {
            let pass = self.reading.as_ref().unwrap_unchecked();
            let view = self.view(pass);
            pass.kernel.call(
                &Pass { runs: runs.unwrap_or(view.runs), ..view },
                from,
                step,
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
            let pass = self.view(self.passes.last().unwrap_unchecked());
            let twiddles = pass.twiddles.add(pass.runs.get_unchecked(0).index as usize);
            self.last.unwrap_unchecked().call(tile, twiddles, pass.stride, to, origin, step);
        }
    }

    #[inline(always)]
    fn view(&self, pass: &Bound<T>) -> Pass<'_, T> {
        // SAFETY: the constructors made both ranges.
        let (runs, sites) = unsafe {
            (
                self.runs.get_unchecked(pass.runs.clone()),
                self.sites.get_unchecked(pass.sites.clone()),
            )
        };
        Pass {
            runs,
            sites,
            stride: pass.stride,
            apart: pass.apart,
            twiddles: self.twiddles.as_ptr(),
        }
    }
}

/// What the index of a run counts.
#[derive(Clone, Copy)]
enum Index {
    Twiddle,
    Slot,
    Site,
}

/// Appends the fewest runs that list these sites in their order.
fn add_runs(runs: &mut Vec<Run>, sites: &[Site], index: Index) -> Result<(), Error> {
    let at = |site: usize| {
        let slot = sites[site].slot();
        [slot, [sites[site].twiddles(), slot, site][index as usize]].map(|number| number as i64)
    };
    let steps = |site: usize| [0, 1].map(|which| at(site + 1)[which] - at(site)[which]);
    let mut first = 0;
    while first < sites.len() {
        let step = (first + 1 < sites.len())
            .then(|| steps(first))
            .filter(|step| step[0] >= 0 && step[1] >= 0);
        let count =
            1 + (first..sites.len() - 1).take_while(|&site| Some(steps(site)) == step).count();
        let ([slot, index], [slot_step, index_step]) =
            (at(first).map(|n| n as u32), step.unwrap_or_default().map(|n| n as u32));
        try_reserve(runs, 1)?;
        runs.push(Run { count: count as u32, slot, slot_step, index, index_step });
        first += count;
    }
    Ok(())
}

impl Run {
    /// Cuts it into runs of at most so many sites.
    pub fn cut(self, most: usize) -> impl Iterator<Item = Self> + Clone {
        (0..self.count).step_by(most).map(move |first| Self {
            count: (self.count - first).min(most.try_into().unwrap_or(u32::MAX)),
            slot: self.slot + first * self.slot_step,
            index: self.index + first * self.index_step,
            ..self
        })
    }
}
