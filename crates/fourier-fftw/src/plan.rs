//! One FFTW plan, and the one kind of call that it is valid for.

#![allow(unsafe_code, reason = "calls C")]

use std::marker::PhantomData;

use fftw_sys::fftw_iodim64 as Dimension;

use crate::ffi::{Pointer, api, lock};
use crate::{Buffers, Complex, Direction, Error, Float, backend_error};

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
pub struct Shape {
    /// The elements in one row.
    pub len: usize,
    /// The rows in the call.
    pub rows: usize,
    /// The sign of the exponent.
    pub direction: Direction,
    /// The bytes by which the input misses FFTW's alignment.
    pub input_offset: usize,
    /// The same for the output, or `None` in place.
    pub output_offset: Option<usize>,
}

impl Shape {
    /// The shape of a call on whole rows.
    pub fn of<T: Float>(len: usize, direction: Direction, buffers: &Buffers<'_, T>) -> Self {
        // SAFETY: this only does arithmetic on the address.
        let offset = |data: &[Complex<T>]| unsafe {
            (api::<T>().alignment_of)(data.as_ptr() as Pointer) as usize
        };
        let (input, output_offset) = match buffers {
            Buffers::InPlace(data) => (&**data, None),
            Buffers::OutOfPlace(input, output) => (*input, Some(offset(output))),
        };
        Self { len, rows: input.len() / len, direction, input_offset: offset(input), output_offset }
    }
}

/// An unscaled transform of one [`Shape`].
pub struct Plan<T: Float> {
    raw: Pointer,
    shape: Shape,
    precision: PhantomData<T>,
}

// SAFETY: FFTW lets any threads execute one plan at once, and dropping it takes the lock.
unsafe impl<T: Float> Send for Plan<T> {}
// SAFETY: as for `Send`.
unsafe impl<T: Float> Sync for Plan<T> {}

impl<T: Float> Plan<T> {
    /// Plans on arrays of its own, because measuring overwrites them.
    pub fn new(shape: Shape, effort: Effort) -> Result<Self, Error> {
        let Shape { len, rows, .. } = shape;
        let bytes = len.saturating_mul(rows).saturating_mul(size_of::<Complex<T>>());
        let mut input = StandIn::new(bytes, shape.input_offset)?;
        let mut output =
            shape.output_offset.map(|offset| StandIn::new(bytes, offset)).transpose()?;
        let input = input.start();
        let output = output.as_mut().map_or(input, StandIn::start);

        // Both numbers fit, since that many bytes were allocated.
        let row = Dimension { n: len as isize, is: 1, os: 1 };
        let batch = Dimension { n: rows as isize, is: row.n, os: row.n };
        let sign = if shape.direction == Direction::Forward { -1 } else { 1 };
        let keep_input = if input == output { 0 } else { fftw_sys::FFTW_PRESERVE_INPUT };
        let effort = match effort {
            Effort::Estimate => fftw_sys::FFTW_ESTIMATE,
            Effort::Measure => fftw_sys::FFTW_MEASURE,
            Effort::Patient => fftw_sys::FFTW_PATIENT,
            Effort::Exhaustive => fftw_sys::FFTW_EXHAUSTIVE,
        };
        let _planner = lock();
        // SAFETY: we hold the lock, and each array has room for all the rows.
        let raw =
            unsafe { (api::<T>().plan)(&row, &batch, input, output, sign, effort | keep_input) };
        if raw.is_null() {
            return Err(backend_error(format!("FFTW has no plan for {rows} rows of {len}")));
        }
        Ok(Self { raw, shape, precision: PhantomData })
    }

    /// Runs the plan, and returns the output. The buffers must be equal, and of the plan's shape.
    pub fn execute<'a>(&self, buffers: Buffers<'a, T>) -> &'a mut [Complex<T>] {
        assert_eq!(Shape::of(self.shape.len, self.shape.direction, &buffers), self.shape);
        let (input, output) = match buffers {
            Buffers::InPlace(data) => (None, data),
            Buffers::OutOfPlace(input, output) => (Some(input.as_ptr() as Pointer), output),
        };
        assert_eq!(output.len(), self.shape.len * self.shape.rows);
        let to = output.as_mut_ptr().cast();
        // SAFETY: the sizes, placement and alignment were just checked against the plan, and
        // `FFTW_PRESERVE_INPUT` keeps it from writing to a separate input.
        unsafe { (api::<T>().execute)(self.raw, input.unwrap_or(to), to) };
        output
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
