//! One transform of an array, which is read where it lies unless it must be converted or padded.

#![allow(unsafe_code, reason = "strided arrays go to the engine as addresses")]

use fourier::{Axis, Direction, Error, Float, Norm, Placement, Request, Role, Sign, StridedFft};
use numpy::prelude::*;
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use smallvec::SmallVec;

use super::{Extent, Family, Job};
use crate::cache::{Recipe, with_plan};
use crate::errors::Raise;
use crate::package::{Object, Workers, convert};
use crate::samples::SampleType;
use crate::slices::{Array, BETWEEN_SIGNALS, detached};
use crate::strided::{Sizes, are_apart, empty, first, is_regular, is_writable};

/// A batch is not cut into parts of fewer arrays, since neighbouring columns share cache lines and vectors.
const LEAST_COLUMNS: usize = 64;

pub struct Call<'a, 'py> {
    pub job: Job,
    pub x: Array<'py>,
    pub extent: Extent,
    pub norm: Norm,
    pub workers: Option<&'a Object<'py>>,
    /// Whether the result may replace the input.
    pub overwrites: bool,
    /// Whether a result is column-major if the input is, as in NumPy.
    pub keeps_order: bool,
    pub out: Option<&'a Object<'py>>,
}

/// The input or the output, as the engine sees it.
struct Side<'a, 'py> {
    array: &'a Array<'py>,
    /// It can be less than the array's.
    shape: &'a [usize],
    sample: SampleType,
}

impl<'py> Call<'_, 'py> {
    pub fn run(self) -> PyResult<Object<'py>> {
        let (py, x) = (self.x.py(), &self.x);
        let (own, is_own) = SampleType::of(x)?;
        let ([from, to], [read, written]) = (self.types(own)?, self.shapes());
        let is_padded = read.iter().zip(x.shape()).any(|(wanted, given)| wanted > given);
        let is_fortran = self.keeps_order && x.is_fortran_contiguous() && !x.is_c_contiguous();

        let is_copied = !(is_own && own == from && is_regular(x, from.size())) || is_padded;
        let copy = is_copied.then(|| {
            let strides = x.strides();
            let is_down = strides.first().map(|it| it.abs()) < strides.last().map(|it| it.abs());
            from.resized(x, &read, is_fortran || is_down && x.shape()[0] > 1)
        });
        let copy = copy.transpose()?;
        let input = copy.as_ref().unwrap_or(x);

        let suits = |out: &&Array| {
            let is_input =
                from == to && first::<u8>(out) == first(input) && out.strides() == input.strides();
            (out.shape() == &written[..] && SampleType::of(out).is_ok_and(|it| it == (to, true)))
                && (is_writable(out) && is_regular(out, to.size()))
                && (is_input || are_apart([input, out]))
        };
        let offered = match (self.out, &copy) {
            (Some(out), _) => out.cast_exact().ok(),
            (None, Some(copy)) => Some(copy).filter(|copy| is_fortran || copy.is_c_contiguous()),
            (None, None) => Some(x).filter(|_| self.overwrites),
        };
        let result = match offered.filter(suits) {
            Some(out) => out.clone(),
            None => empty(to.dtype(py), &written, is_fortran)?,
        };

        let workers = Workers::new(py, self.workers, result.len())?.count;
        if !result.is_empty() {
            let sides = [
                Side { array: input, shape: &read, sample: from },
                Side { array: &result, shape: &written, sample: to },
            ];
            let run = if to.is_single { Self::in_parts::<f32> } else { Self::in_parts::<f64> };
            run(&self, &sides, workers, is_copied)?;
        }
        match self.out {
            Some(out) if !out.is(&result) => convert(py, "out", (result, out)),
            _ => Ok(result.into_any()),
        }
    }

    /// Of the input and of the result.
    fn types(&self, mut own: SampleType) -> PyResult<[SampleType; 2]> {
        // NumPy works in the precision of `out`, if that is the greater.
        if let Some(Ok(out)) = self.out.map(|out| out.cast::<numpy::PyUntypedArray>()) {
            own.is_single &= !b"dDgG".contains(&out.dtype().char());
        }
        let [real, complex] = [false, true].map(|is_complex| SampleType { is_complex, ..own });
        match self.job.0 {
            Family::Whole => Ok([own, complex]),
            Family::ToHalf if own.is_complex => {
                Err(PyTypeError::new_err("x must be a real sequence"))
            }
            Family::ToHalf => Ok([real, complex]),
            Family::FromHalf => Ok([complex, real]),
            Family::Cosine(..) => Ok([own; 2]),
        }
    }

    /// Of what is read, and of the result.
    fn shapes(&self) -> [Sizes; 2] {
        let (mut signal, Extent { axes, lens }) = (Sizes::from_slice(self.x.shape()), &self.extent);
        axes.iter().zip(lens).for_each(|(&axis, &len)| signal[axis] = len);
        let (mut other, last) = (Sizes::from_slice(&signal), axes[axes.len() - 1]);
        if matches!(self.job.0, Family::ToHalf | Family::FromHalf) {
            other[last] = signal[last] / 2 + 1;
        }
        if self.job.0 == Family::FromHalf { [other, signal] } else { [signal, other] }
    }

    /// The engine's. A real transform has only one, and goes the other way by changing its sign.
    fn direction(&self, input: SampleType) -> Direction {
        match self.job.0 {
            Family::Whole if !input.is_complex => Direction::Forward,
            Family::ToHalf => Direction::Forward,
            Family::FromHalf => Direction::Inverse,
            Family::Whole | Family::Cosine(..) => self.job.1,
        }
    }

    /// Cuts a large call along its outermost batch, so that a signal can end it.
    fn in_parts<T: Float>(
        &self,
        sides: &[Side; 2],
        workers: usize,
        may_spoil: bool,
    ) -> PyResult<()> {
        let (py, direction, result) =
            (self.x.py(), self.direction(sides[0].sample), sides[1].array);
        let mut axes = self.axes(sides, direction);
        let batches =
            (0..result.ndim()).filter(|&axis| axes[axis].role == Role::Batch && axes[axis].len > 1);
        let outermost = batches.max_by_key(|&axis| result.strides()[axis].unsigned_abs());
        let cut = outermost.filter(|_| result.len() > BETWEEN_SIGNALS);
        let (len, part) = cut.map_or((1, 1), |axis| {
            let (len, elements) = (axes[axis].len, result.len() / axes[axis].len);
            let are_columns = result.strides()[axis].unsigned_abs() < elements;
            (
                len,
                BETWEEN_SIGNALS.div_ceil(elements).max(if are_columns {
                    LEAST_COLUMNS
                } else {
                    workers
                }),
            )
        });
        for start in (0..len).step_by(part) {
            if let Some(axis) = cut {
                py.check_signals()?;
                axes[axis].len = part.min(len - start);
            }
            let addresses = sides.each_ref().map(|Side { array, .. }| {
                let offset = cut.map_or(0, |axis| start as isize * array.strides()[axis]);
                first::<u8>(array).wrapping_offset(offset).expose_provenance()
            });
            let (request, count) =
                self.request(&axes, direction, may_spoil).map_err(Raise::raised)?;
            let make = |recipe: &Recipe| match recipe {
                Recipe::Transform(request) => StridedFft::<T>::new(request),
                Recipe::Job(_) => unreachable!("it is the recipe below"),
            };
            with_plan(py, (Recipe::Transform(request), result.len()), make, |plan| {
                let done = detached(py, result.len(), || {
                    let [from, to] = addresses.map(std::ptr::with_exposed_provenance_mut::<T>);
                    // SAFETY: the request has the arrays' own strides, and keeps within their shapes. The result is new
                    // or was found to suit, and only our own copy may be spoilt.
                    unsafe { plan.run_raw_on(workers, [from.cast_const(); 2], [to; 2], count) }
                });
                done.map_err(Raise::raised)
            })?;
        }
        Ok(())
    }

    fn axes(&self, [input, output]: &[Side; 2], direction: Direction) -> SmallVec<[Axis; 4]> {
        let (family, listed) = (self.job.0, &self.extent.axes);
        let sides = if direction == Direction::Forward { [input, output] } else { [output, input] };
        // To a cosine transform, the two parts of each number are a further axis.
        let has_parts = matches!(family, Family::Cosine(..)) && input.sample.is_complex;
        let shifts = sides.map(|side| side.sample.size().ilog2() - u32::from(has_parts));
        let axis = |axis| Axis {
            role: match family {
                _ if !listed.contains(&axis) => Role::Batch,
                Family::Cosine(kind, _) => Role::Cosine(kind),
                Family::Whole if input.sample.is_complex => Role::Complex,
                _ if Some(&axis) == listed.last() => Role::Halved,
                _ => Role::Complex,
            },
            len: sides[0].shape[axis],
            strides: [0, 1].map(|side| sides[side].array.strides()[axis] >> shifts[side]),
        };
        let mut axes = SmallVec::from_iter((0..input.shape.len()).map(axis));
        if has_parts {
            axes.push(Axis::batch(2, [1; 2]));
        }
        axes
    }

    fn request(
        &self,
        axes: &[Axis],
        direction: Direction,
        may_spoil: bool,
    ) -> Result<(Request, usize), Error> {
        let (request, count) = Request::new(axes, direction)?;
        let request = match self.norm {
            norm if direction == self.job.1 => request.with_norm(norm),
            Norm::Backward => request.with_norm(Norm::Forward).with_sign(Sign::Plus),
            Norm::Forward => request.with_norm(Norm::Backward).with_sign(Sign::Plus),
            norm => request.with_norm(norm).with_sign(Sign::Plus),
        };
        let request = match self.job.0 {
            Family::Cosine(_, Some(orthogonalize)) => request.orthogonalize(orthogonalize),
            Family::Whole => request.with_whole_spectrum(),
            Family::FromHalf if may_spoil => request.with_placement(Placement::Overwritten),
            _ => request,
        };
        Ok((request, count))
    }
}
