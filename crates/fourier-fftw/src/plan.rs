//! One FFTW plan, and the one kind of call that it is valid for.

#![allow(unsafe_code, reason = "calls C")]

use std::marker::PhantomData;

use fftw_sys::fftw_iodim64 as Dimension;

use fourier::internal::{Data, Geometry};

use crate::ffi::{Kind, Pointer, api, lock};
use crate::{Direction, Error, Float, backend_error};

/// How hard FFTW looks for a fast plan.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Effort {
    /// It guesses, at once.
    Estimate,
    /// It times some candidates, which takes up to several seconds. This is FFTW's own default.
    #[default]
    Measure,
    /// It times many more.
    Patient,
    /// It times everything.
    Exhaustive,
}

/// Everything about a call that a plan depends on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call {
    /// The arrays in the call.
    pub rows: usize,
    /// The sign of the exponent.
    pub direction: Direction,
    /// The bytes by which a separate input misses FFTW's alignment, or `None` in place.
    pub input_offset: Option<usize>,
    /// The same for the output.
    pub output_offset: usize,
    /// Whether a separate input may be overwritten. A real inverse of several axes needs that.
    pub overwrites: bool,
    /// How many of FFTW's own threads to use, with the feature `threads`.
    pub threads: usize,
}

impl Call {
    /// A call on one thread that keeps its input.
    pub fn of<T: Float>(rows: usize, direction: Direction, data: &Data<'_, T>) -> Self {
        let (input_offset, output_offset) = (data.separate_input.map(offset), offset(data.output));
        Self { rows, direction, input_offset, output_offset, overwrites: false, threads: 1 }
    }
}

fn offset<T: Float>(data: &[T]) -> usize {
    // SAFETY: this only does arithmetic on the address.
    unsafe { (api::<T>().alignment_of)(data.as_ptr() as Pointer) as usize }
}

/// An unscaled transform for one kind of [`Call`].
pub struct Plan<T: Float> {
    raw: Pointer,
    kind: &'static Kind,
    call: Call,
    /// The reals in the input and in the output.
    lens: [usize; 2],
    precision: PhantomData<T>,
}

// SAFETY: FFTW lets any threads execute one plan at once, and dropping it takes the lock.
unsafe impl<T: Float> Send for Plan<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Float> Sync for Plan<T> {}

impl<T: Float> Plan<T> {
    /// Plans on arrays of its own, because measuring overwrites them.
    pub fn new(geometry: &Geometry, call: Call, effort: Effort) -> Result<Self, Error> {
        let (api, signal, spectrum) = (api::<T>(), geometry.shape(), geometry.spectrum_shape());
        let (kind, shapes) = match (geometry.halved_axis(), call.direction) {
            (None, _) => (&api.complex, [signal; 2]),
            (Some(_), Direction::Forward) => (&api.from_real, [signal, spectrum]),
            (Some(_), Direction::Inverse) => (&api.to_real, [spectrum, signal]),
        };
        let sign = if call.direction == Direction::Forward { -1 } else { 1 };
        let array = geometry.extent(call.direction) * call.rows;
        let stand_in =
            |len: usize, offset| StandIn::new(len.saturating_mul(size_of::<T>()), offset);
        let mut input =
            call.input_offset.map(|offset| stand_in(array.input, offset)).transpose()?;
        let mut output = stand_in(array.output, call.output_offset)?;
        assert!(input.is_some() || geometry.halved_axis().is_none());
        let output = output.start();
        let input = input.as_mut().map_or(output, StandIn::start);

        // Every number fits, since that many bytes were allocated.
        let dimension = |len: usize, first_inner: usize| {
            let [is, os] =
                shapes.map(|shape| shape[first_inner..].iter().product::<usize>() as isize);
            Dimension { n: len as isize, is, os }
        };
        let of_axis = |axis: usize| dimension(signal[axis], axis + 1);
        let along: Vec<_> = geometry.axes().iter().copied().map(of_axis).collect();
        let others = (0..signal.len()).filter(|axis| !geometry.axes().contains(axis));
        let batch: Vec<_> =
            [dimension(call.rows, 0)].into_iter().chain(others.map(of_axis)).collect();

        // With neither flag, FFTW keeps the input of all but a real inverse.
        let keep_input = match (input == output, call.overwrites) {
            (true, _) => 0,
            (false, true) => fftw_sys::FFTW_DESTROY_INPUT,
            (false, false) => fftw_sys::FFTW_PRESERVE_INPUT,
        };
        let effort = match effort {
            Effort::Estimate => fftw_sys::FFTW_ESTIMATE,
            Effort::Measure => fftw_sys::FFTW_MEASURE,
            Effort::Patient => fftw_sys::FFTW_PATIENT,
            Effort::Exhaustive => fftw_sys::FFTW_EXHAUSTIVE,
        };
        let _planner = lock();
        #[cfg(feature = "threads")]
        let _threads = crate::threads::Setting::new(call.threads, &_planner);
        // SAFETY: we hold the lock, and each array has room for all the rows.
        let raw =
            unsafe { (kind.plan)([&along, &batch], input, output, sign, effort | keep_input) };
        if raw.is_null() {
            return Err(backend_error(format!(
                "FFTW could not plan {} arrays of shape {signal:?}: pass fewer in each call",
                call.rows
            )));
        }
        Ok(Self { raw, kind, call, lens: [array.input, array.output], precision: PhantomData })
    }

    /// Runs the plan. Panics unless the call is the one that it was made for.
    pub fn execute(&self, data: Data<'_, T>) {
        let (call, to) =
            (Call::of(self.call.rows, self.call.direction, &data), data.output.as_mut_ptr());
        let from = data.separate_input.map_or(to, |input| input.as_ptr().cast_mut());
        self.run(
            call,
            from,
            data.separate_input.map_or(self.lens[1], <[T]>::len),
            to,
            data.output.len(),
        );
    }

    /// Likewise, for a plan that overwrites its input.
    pub fn execute_overwriting(&self, input: &mut [T], output: &mut [T]) {
        let call = Call::of(self.call.rows, self.call.direction, &Data::new(input, output));
        let (from, to) = (input.as_mut_ptr(), output.as_mut_ptr());
        self.run(Call { overwrites: true, ..call }, from, input.len(), to, output.len());
    }

    fn run(&self, call: Call, from: *mut T, from_len: usize, to: *mut T, to_len: usize) {
        assert_eq!(
            (Call { threads: self.call.threads, ..call }, [from_len, to_len]),
            (self.call, self.lens)
        );
        // SAFETY: the sizes, placement and alignment were just checked against the plan, and
        // `FFTW_PRESERVE_INPUT` keeps it from writing to an input that is only lent.
        unsafe { (self.kind.execute)(self.raw, from.cast(), to.cast()) };
    }
}

impl<T: Float> Drop for Plan<T> {
    fn drop(&mut self) {
        let _planner = lock();
        // SAFETY: we hold the lock, and the plan is ours.
        unsafe { (api::<T>().destroy)(self.raw) };
    }
}

/// An array to plan on. It is left uninitialised: FFTW zeroes it if it measures, and otherwise
/// never touches it.
struct StandIn {
    memory: Vec<u8>,
    offset: usize,
}

impl StandIn {
    /// The most that any of FFTW's SIMD sets looks for.
    const ALIGNMENT: usize = 64;

    fn new(bytes: usize, offset: usize) -> Result<Self, Error> {
        let mut memory = Vec::new();
        fourier::internal::try_reserve(
            &mut memory,
            bytes.saturating_add(Self::ALIGNMENT + offset),
        )?;
        Ok(Self { memory, offset })
    }

    fn start(&mut self) -> Pointer {
        let start = self.memory.as_mut_ptr();
        start.wrapping_add(start.addr().wrapping_neg() % Self::ALIGNMENT + self.offset).cast()
    }
}
