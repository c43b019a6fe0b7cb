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
use crate::strided::{Sizes, are_apart, empty, first, is_regular, is_writable, sizes};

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

#[derive(Clone, Copy)]
struct Options {
    /// In the result.
    elements: usize,
    workers: usize,
    /// Whether the input is our own copy.
    may_spoil: bool,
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

        let elements = written.iter().product();
        let workers = Workers::new(py, self.workers, elements)?.count;
        if elements > 0 {
            let sides = [
                Side { array: input, shape: &read, sample: from },
                Side { array: &result, shape: &written, sample: to },
            ];
            let run = if to.is_single { Self::in_parts::<f32> } else { Self::in_parts::<f64> };
            run(&self, &sides, Options { elements, workers, may_spoil: is_copied })?;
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
        let (mut signal, Extent { axes, lens }) = (sizes(self.x.shape()), &self.extent);
        axes.iter().zip(lens).for_each(|(&axis, &len)| signal[axis] = len);
        let (mut other, last) = (sizes(&signal), axes[axes.len() - 1]);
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
    fn in_parts<T: Float>(&self, sides: &[Side; 2], options: Options) -> PyResult<()> {
        let (direction, result) = (self.direction(sides[0].sample), sides[1].array);
        let (mut axes, starts) =
            (self.axes(sides, direction), [first(sides[0].array), first(result)]);
        let outermost = || {
            let batches = (0..result.ndim())
                .filter(|&axis| axes[axis].role == Role::Batch && axes[axis].len > 1);
            batches.max_by_key(|&axis| result.strides()[axis].unsigned_abs())
        };
        let Some(axis) = (options.elements > BETWEEN_SIGNALS).then(outermost).flatten() else {
            return self.part::<T>(&axes, direction, starts, options);
        };
        let (len, elements) = (axes[axis].len, options.elements / axes[axis].len);
        let are_columns = result.strides()[axis].unsigned_abs() < elements;
        let part = BETWEEN_SIGNALS.div_ceil(elements).max(if are_columns {
            LEAST_COLUMNS
        } else {
            options.workers
        });
        (0..len).step_by(part).try_for_each(|start| {
            self.x.py().check_signals()?;
            axes[axis].len = part.min(len - start);
            let moved = |side: usize| {
                starts[side]
                    .wrapping_byte_offset(start as isize * sides[side].array.strides()[axis])
            };
            self.part::<T>(&axes, direction, [moved(0), moved(1)], options)
        })
    }

    /// The axes are those of the input and the result, or of the parts of them that start at these addresses.
    fn part<T: Float>(
        &self,
        axes: &[Axis],
        direction: Direction,
        starts: [*mut T; 2],
        options: Options,
    ) -> PyResult<()> {
        let (py, Options { elements, workers, may_spoil }) = (self.x.py(), options);
        let (request, count) = self.request(axes, direction, may_spoil).map_err(Raise::raised)?;
        let addresses = starts.map(<*mut T>::expose_provenance);
        let make = |recipe: &Recipe| match recipe {
            Recipe::Transform(request) => StridedFft::<T>::new(request),
            Recipe::Job(_) => unreachable!("it is the recipe below"),
        };
        with_plan(py, (Recipe::Transform(request), elements), make, |plan| {
            let done = detached(py, elements, || {
                let [from, to] = addresses.map(std::ptr::with_exposed_provenance_mut::<T>);
                // SAFETY: the request has the arrays' own strides, and keeps within their shapes. The result is new or
                // was found to suit, and only our own copy may be spoilt.
                unsafe { plan.run_raw_on(workers, [from.cast_const(); 2], [to; 2], count) }
            });
            done.map_err(Raise::raised)
        })
    }

    fn axes<'a>(
        &self,
        [input, output]: &'a [Side; 2],
        direction: Direction,
    ) -> SmallVec<[Axis; 4]> {
        let (family, listed) = (self.job.0, &self.extent.axes);
        let sides = if direction == Direction::Forward { [input, output] } else { [output, input] };
        // To a cosine transform, the two parts of each number are a further axis.
        let has_parts = matches!(family, Family::Cosine(..)) && input.sample.is_complex;
        let side = |side: &'a Side| {
            (side.array.strides(), side.sample.size().ilog2() - u32::from(has_parts))
        };
        let [(signal, signal_shift), (spectrum, spectrum_shift)] = [side(sides[0]), side(sides[1])];
        let mut axes = SmallVec::<[Axis; 4]>::new();
        for (axis, &len) in sides[0].shape.iter().enumerate() {
            axes.push(Axis::batch(
                len,
                [signal[axis] >> signal_shift, spectrum[axis] >> spectrum_shift],
            ));
        }
        for &axis in listed {
            axes[axis].role = match family {
                Family::Cosine(kind, _) => Role::Cosine(kind),
                Family::Whole if input.sample.is_complex => Role::Complex,
                _ if Some(&axis) == listed.last() => Role::Halved,
                _ => Role::Complex,
            };
        }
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
