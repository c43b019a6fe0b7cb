//! The one transform that every other type is made of: a problem's program, ready to be called.

#![allow(unsafe_code, reason = "strided arrays come as addresses")]

#[cfg(feature = "std")]
mod measure;
mod moves;
mod prepared;
mod relay;
mod request;
mod slices;
pub mod spans;
mod stages;
mod transposition;
#[cfg(feature = "std")]
pub mod trials;

use alloc::sync::Arc;
use core::fmt;

pub use prepared::Prepared;
use relay::Relay;
pub use request::{Parts, Request, Sign};
use stages::Stages;

use super::norm::scale_for;
use crate::base::{Aligned, Form};
use crate::drive::{Call, Memory, Pool, Shortcut, Store};
use crate::kernels::{Ends, Place, SelectWeighing};
use crate::plan::Approach;
use crate::problem::{Problem, SPECTRUM};
use crate::{Error, Float, Norm, Placement, Plan};

/// Any transform of any strided arrays, in one direction: the counterpart of FFTW's guru interface.
///
/// Use it where the axes are known only at run time, or for what the other types lack: halfcomplex and Hartley
/// transforms, split parts out of place, and any layout in place. Clones share their tables, and any number of threads
/// may use one at once.
///
/// ```
/// use fourier::{Axis, Direction, Request, StridedFft};
///
/// // The spectrum of each channel of an RGB image, 2 pixels high and 4 wide. It is 2 bins high and 3 wide.
/// let axes = [Axis::complex(2, [12, 3]), Axis::halved(4, [3, 1]), Axis::batch(3, [1, 6])];
/// let (request, count) = Request::new(&axes, Direction::Forward)?;
/// let fft = StridedFft::<f32>::new(&request)?;
///
/// let (image, mut spectra) = ([0.25, 0.5, 1.0].repeat(8), [0.0; 2 * 3 * 6]);
/// fft.run(&image, 0, &mut spectra, 0, count)?;
/// assert_eq!([0, 12, 24].map(|first| spectra[first]), [2.0, 4.0, 8.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// It works a few lines at a time, so it needs little memory. The exceptions take a packed copy of all a call's arrays:
/// an output whose axes do not [nest](crate::Layout), a real inverse with [`Sign::Plus`], and a call in place that moves
/// its lines. That last needs none if it only puts the axes of a packed array in another order, and has no halved axis or
/// split parts. An axis of one complex point changes nothing, so with no other to transform, a call is a transposition.
#[derive(Clone)]
pub struct StridedFft<T: Float> {
    pub(super) program: Prepared<T>,
    /// The program's own, unless there are stages.
    pub(super) shortcut: Option<Shortcut<T>>,
    pub(super) ends: Ends<T>,
    pub(super) pool: Option<&'static Pool>,
    pub(super) shared: Arc<Shared<T>>,
    stages: Option<Arc<Stages<T>>>,
    /// Only a request with no stages has one.
    relay: Option<Arc<Relay<T>>>,
    /// Whether its request had no distance from one array to the next.
    is_single: bool,
    /// The name that `measured` or `with_plan_named` chose. It is that of the plan for packed arrays.
    #[cfg(feature = "std")]
    chosen_name: Option<Arc<str>>,
}

/// What a transform has in common with its inverse, and with its clones.
#[derive(Default)]
pub struct Shared<T> {
    /// As long as the signal if the problem has a window, and otherwise empty.
    pub window: Aligned<T>,
    pub weighing: Option<SelectWeighing<T>>,
    pub store: Store,
}

impl<T: Float> StridedFft<T> {
    /// The fastest transform for a request, by the cost model.
    ///
    /// # Errors
    /// If there is no memory for the tables.
    pub fn new(request: &Request) -> Result<Self, Error> {
        let ((problem, stages, approach), is_single) = (stated(request), request.arrays == 1);
        let is_flipped = request.sign == Sign::Plus && !problem.forms.contains(&Form::Real);
        let way = if is_flipped { problem.direction.opposite() } else { problem.direction };
        let ends = Ends::new(way, scale_for(request.norm, problem.direction, problem.gain()));

        let this = Self::of(
            Prepared::new(problem, approach, T::FOURIER_INTERNALS.prepare_any)?,
            ends,
            Arc::default(),
        );
        Ok(Self {
            shortcut: this.shortcut.filter(|_| stages.is_none()),
            relay: stages
                .is_none()
                .then(|| Relay::new(&this.program, ends))
                .flatten()
                .map(Arc::new),
            stages: stages.map(Arc::new),
            is_single,
            ..this
        })
    }

    pub(super) fn of(program: Prepared<T>, ends: Ends<T>, shared: Arc<Shared<T>>) -> Self {
        assert!(program.plan().problem().window.is_none_or(|len| len == shared.window.len()));
        Self {
            shortcut: program.shortcut(ends.direction()),
            program,
            ends,
            pool: None,
            shared,
            stages: None,
            relay: None,
            is_single: false,
            #[cfg(feature = "std")]
            chosen_name: None,
        }
    }

    /// As [`Fft::parallel`](crate::Fft::parallel).
    #[must_use]
    pub fn parallel(self) -> Self {
        Self { pool: Pool::CALLERS, ..self }
    }

    /// What its program does, for printing. The transform itself prints that with any copies.
    pub fn plan(&self) -> &Plan {
        self.program.plan()
    }

    /// Takes now all the memory that a call on `count` arrays needs on this thread. Another thread would take up to
    /// 64 KiB of its own, and calls that are under way at once each need all of it.
    ///
    /// # Errors
    /// If there is none.
    pub fn reserve(&self, count: usize) -> Result<(), Error> {
        self.shared.store.lend::<T>(self.program.scratch_len(), |_| {})?;
        self.stages.as_ref().map_or(Ok(()), |stages| stages.reserve(count))
    }

    /// Transforms `count` arrays, given the real and the imaginary part of their first elements. Only
    /// [split](Parts::Split) parts need the second pointer of a pair. It touches nothing between the elements.
    ///
    /// # Errors
    /// If memory runs out.
    ///
    /// # Safety
    /// The count must be at most 1 if the request came with a count of 1. Each element of the input must be aligned
    /// and readable, and writable too unless it is [kept](Placement). Each of the output must be writable. Nothing else
    /// may write the one or use the other meanwhile.
    ///
    /// The two must start at the same place if the request is [in place](Placement::InPlace). Otherwise they must have
    /// no element in common, unless they have the same elements, parts and strides and start at the same place.
    #[inline(always)]
    pub unsafe fn run_raw(
        &self,
        input: [*const T; 2],
        output: [*mut T; 2],
        count: usize,
    ) -> Result<(), Error> {
        // SAFETY: these are the conditions of both.
        unsafe {
            if self.try_without_program(places(input, output), count) {
                Ok(())
            } else {
                self.run_stages(places(input, output), count, self.pool)
            }
        }
    }

    /// [`run_raw`](Self::run_raw) on up to so many threads, of a pool that this crate keeps apart from rayon's global
    /// one. A forked child gets a new pool.
    ///
    /// # Errors
    /// As for that.
    ///
    /// # Safety
    /// As for that.
    #[cfg(feature = "rayon")]
    #[inline(always)]
    pub unsafe fn run_raw_on(
        &self,
        threads: usize,
        input: [*const T; 2],
        output: [*mut T; 2],
        count: usize,
    ) -> Result<(), Error> {
        // SAFETY: these are the conditions of both.
        unsafe {
            if self.try_without_program(places(input, output), count) {
                Ok(())
            } else {
                self.run_in_pool(threads, places(input, output), count)
            }
        }
    }

    #[inline(always)]
    unsafe fn try_without_program(&self, [from, to]: [Place<T>; 2], count: usize) -> bool {
        // SAFETY: the conditions of `run_raw` are those of both.
        unsafe {
            self.try_shortcut(from.re, to.re, count)
                || self.relay.as_ref().is_some_and(|relay| relay.try_lines(from, to, count))
        }
    }

    /// Takes the call by its shortcut if it has one for so many arrays, and returns whether it did.
    ///
    /// # Safety
    /// As for [`StridedFft::run_raw`].
    #[doc(hidden)]
    #[inline(always)]
    pub unsafe fn try_shortcut(&self, from: *const T, to: *mut T, count: usize) -> bool {
        match &self.shortcut {
            // SAFETY: a shortcut is for the arrays of its own problem.
            Some(shortcut) => unsafe { shortcut.try_arrays(from, to, count, self.ends) },
            None => false,
        }
    }

    #[cfg(feature = "rayon")]
    #[inline(never)]
    unsafe fn run_in_pool(
        &self,
        threads: usize,
        places: [Place<T>; 2],
        count: usize,
    ) -> Result<(), Error> {
        // A smaller call stays on one thread, so it need not start a pool.
        let is_shared = threads > 1 && self.plan().is_shared(count);
        // SAFETY: the conditions are those of `run_raw`, and the caller waits for the pool.
        let run = |pool| unsafe { self.run_stages(places, count, pool) };
        match is_shared.then(|| fourier_threads::pool(threads)).flatten() {
            Some(pool) => pool.install(|| run(Pool::CALLERS)),
            None => run(None),
        }
    }

    #[inline(never)]
    unsafe fn run_stages(
        &self,
        places: [Place<T>; 2],
        count: usize,
        pool: Option<&'static Pool>,
    ) -> Result<(), Error> {
        // SAFETY: the stages give the program places that suit its problem. Without them, the caller's do.
        unsafe {
            let transform = |places| self.run_program(&self.program, places, count, None, pool);
            match &self.stages {
                Some(stages) if count > 0 => {
                    stages.run(self.plan().problem(), places, count, &transform)
                }
                _ => transform(places),
            }
        }
    }

    /// Runs its own program, or one for the same transform with other strides.
    ///
    /// # Safety
    /// As for [`Runnable::run`](crate::drive::Runnable::run), but there may be no arrays.
    #[inline(always)]
    pub(super) unsafe fn run_program(
        &self,
        program: &Prepared<T>,
        [input, output]: [Place<T>; 2],
        count: usize,
        scratch: Option<&mut [T]>,
        pool: Option<&'static Pool>,
    ) -> Result<(), Error> {
        if count == 0 {
            return Ok(());
        }
        let window = Place::new(self.shared.window.as_ptr());
        let call = Call {
            places: [input, output, output],
            count,
            ends: self.ends,
            window,
            weighing: self.shared.weighing,
        };
        let memory =
            scratch.map_or(Memory::Stored { store: &self.shared.store, pool }, Memory::Callers);
        // SAFETY: these are its conditions, and `of` found the window to be the problem's.
        unsafe { program.run(&call, memory) }
    }
}

#[inline(always)]
fn places<T>([re, im]: [*const T; 2], output: [*mut T; 2]) -> [Place<T>; 2] {
    [Place::split(re.cast_mut(), im.cast_mut()), Place::split(output[0], output[1])]
}

/// What the program of a request is to do, and any stages around that.
fn stated<T: Float>(request: &Request) -> (Problem, Option<Stages<T>>, Approach) {
    let (mut problem, stages) = Stages::new(request);
    problem.orthogonal = request.orthogonalize.unwrap_or(request.norm == Norm::Ortho);
    if request.arrays == 1 && stages.is_none() {
        problem.every = distance_for_one(&problem);
    }
    let approach = if problem.axes.len() == 1 {
        Approach::for_rows(request.arrays)
    } else {
        Approach::FASTEST
    };
    // This is SciPy's `fft` of reals, whose tests require the same result from any memory order.
    (problem, stages, Approach { tiles_short_rows: request.is_whole, ..approach })
}

/// A distance between arrays that lets a single one have the plan of a batch, and its shortcut.
fn distance_for_one(problem: &Problem) -> [isize; 2] {
    match problem.packed_lens() {
        Some(lens) if problem.placement == Placement::InPlace && problem.is_halved() => {
            if problem.axes.len() == 1 { [2 * lens[SPECTRUM], lens[SPECTRUM]] } else { [0; 2] }
        }
        lens => lens.unwrap_or_default(),
    }
}

impl<T: Float> fmt::Display for StridedFft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(stages) = &self.stages else { return self.plan().fmt(f) };
        if stages.copies[0] {
            let or = if stages.may_transpose() {
                ", unless it can be transposed where it lies"
            } else {
                ""
            };
            writeln!(f, "by way of a packed copy of the input{or}:")?;
        }
        if stages.copies[1] {
            writeln!(f, "by way of a packed copy of the output:")?;
        }
        if stages.only_moves { writeln!(f, "moves the elements") } else { self.plan().fmt(f) }
    }
}

impl<T: Float> fmt::Debug for StridedFft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StridedFft")
            .field("axes", &self.plan().problem().axes)
            .finish_non_exhaustive()
    }
}
