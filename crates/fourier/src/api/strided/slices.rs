//! The safe calls, which check the strides against slices.

#![allow(unsafe_code, reason = "this is where slices are checked against the strides")]

use super::StridedFft;
use super::spans::Spans;
use crate::base::Form;
use crate::problem::Problem;
use crate::{Error, Float, Placement};

impl<T: Float> StridedFft<T> {
    /// Transforms `count` arrays, whose first elements start at these indices. Both buffers are given as reals. With
    /// [split](crate::Parts::Split) parts, the second half of a buffer is laid out as the first, and has the imaginary
    /// ones.
    ///
    /// # Errors
    /// If an element is outside its buffer, the request's input is not [kept](Placement::Kept), the request has no place
    /// for so many arrays, or memory runs out.
    pub fn run(
        &self,
        input: &[T],
        input_start: usize,
        output: &mut [T],
        output_start: usize,
        count: usize,
    ) -> Result<(), Error> {
        self.check_call(Placement::Kept, "`run` is for an input that is kept", count)?;
        let [read, written] = self.given().domains();
        let from =
            self.first_parts(read, input.as_ptr().cast_mut(), input.len(), input_start, count)?;
        let to =
            self.first_parts(written, output.as_mut_ptr(), output.len(), output_start, count)?;
        // SAFETY: each element was found to be in its borrowed buffer, and the input is only read.
        unsafe { self.run_raw(from.map(<*mut T>::cast_const), to, count) }
    }

    /// [`run`](Self::run) with one buffer, in which the input and the output both start at `start`.
    ///
    /// ```
    /// use fourier::{Axis, Direction, Placement, Request, Role, StridedFft};
    ///
    /// let axis = Axis { len: 4, role: Role::ToHalfcomplex, strides: [1, 1] };
    /// let (request, count) = Request::new(&[axis], Direction::Forward)?;
    /// let fft = StridedFft::<f64>::new(&request.with_placement(Placement::InPlace))?;
    /// let mut row = [1.0, 2.0, 3.0, 4.0];
    /// fft.run_in_place(&mut row, 0, count)?;
    /// assert_eq!(row, [10.0, -2.0, -2.0, 2.0]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for that, but the request must be [in place](Placement::InPlace).
    pub fn run_in_place(&self, data: &mut [T], start: usize, count: usize) -> Result<(), Error> {
        self.check_call(
            Placement::InPlace,
            "`run_in_place` is for a request that is in place",
            count,
        )?;
        let (buffer, len) = (data.as_mut_ptr(), data.len());
        let [from, to] = self
            .given()
            .domains()
            .map(|domain| self.first_parts(domain, buffer, len, start, count));
        // SAFETY: each element was found to be in the borrowed buffer, and both sides start at one place.
        unsafe { self.run_raw(from?.map(<*mut T>::cast_const), to?, count) }
    }

    pub(super) fn given(&self) -> &Problem {
        self.stages.as_ref().map_or(self.plan().problem(), |stages| &stages.given)
    }

    fn check_call(
        &self,
        placement: Placement,
        otherwise: &'static str,
        count: usize,
    ) -> Result<(), Error> {
        let reason = match count {
            _ if self.given().placement != placement => otherwise,
            2.. if self.is_single => "they are for one array, and do not say where another is",
            _ => return Ok(()),
        };
        Err(Error::BadRequest { reason })
    }

    /// The addresses of the two parts of a side's first element, if all its elements are in the buffer.
    fn first_parts(
        &self,
        domain: usize,
        buffer: *mut T,
        len: usize,
        start: usize,
        count: usize,
    ) -> Result<[*mut T; 2], Error> {
        if count == 0 {
            return Ok([buffer; 2]);
        }
        let is_whole = self.stages.as_ref().is_some_and(|stages| stages.is_whole);
        let domain = Spans::new(self.given(), domain, is_whole, count);
        let [before, after] = domain.reach();
        let parts = if domain.form == Form::Split { 2 } else { 1 };
        if before > start {
            return Err(Error::BadLayout {
                reason: "its negative strides reach before the buffer",
            });
        }
        match start.saturating_add(after) {
            end if end > len / parts => {
                Err(Error::ShortBuffer { len, needed: end.saturating_mul(parts) })
            }
            _ => Ok([start, start + len / 2].map(|index| buffer.wrapping_add(index))),
        }
    }
}
