//! The data of a call, as reals, so that one set of drivers serves complex and real transforms.

use core::ops::Mul;

use crate::kernels::{Element, Schedule, as_pairs, as_pairs_mut, as_reals, as_reals_mut};
use crate::plan::{Recipe, complex_len};
use crate::simd::Isa;
use crate::{Buffers, Direction, Error, Float, tables};

/// What a transform does to each line of its data.
#[derive(Clone, Copy, Debug)]
pub struct Line {
    pub len: usize,
    /// The direction of a real transform, or `None` for a complex one, which has both.
    pub real: Option<Direction>,
}

impl Line {
    /// The kind and the number of the elements that it reads, and of those that it writes.
    pub fn sides(self) -> [(Element, usize); 2] {
        let (samples, bins) = ((Element::Real, self.len), (Element::Complex, self.len / 2 + 1));
        match self.real {
            None => [(Element::Complex, self.len); 2],
            Some(Direction::Forward) => [samples, bins],
            Some(Direction::Inverse) => [bins, samples],
        }
    }

    /// What a slot of a tile holds of a row, at each end: an even number of reals go in pairs.
    pub fn slot_elements(self) -> [Element; 2] {
        let paired = self.len.is_multiple_of(2);
        self.sides().map(|(element, _)| if paired { Element::Complex } else { element })
    }

    /// The length of the complex transform that it is made of.
    pub fn complex_len(self) -> usize {
        if self.real.is_some() { complex_len(self.len) } else { self.len }
    }

    /// The schedule that does it down the lanes of a tile, given a recipe for that length.
    pub fn schedule<T: Float>(self, recipe: &Recipe, isa: Isa) -> Result<Schedule<T>, Error> {
        match self.real {
            None => tables::schedule(recipe, isa),
            Some(direction) => tables::real::real_schedule(self.len, direction, recipe, isa),
        }
    }

    pub fn extent(self) -> Extent {
        let [input, output] = self.sides().map(|(element, count)| element.reals() * count);
        Extent { input, output }
    }
}

/// The reals in some part of the input, and in the matching part of the output.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// In the input.
    pub input: usize,
    /// In the output.
    pub output: usize,
}

impl Extent {
    /// One complex number.
    pub(super) const PAIR: Self = Self { input: 2, output: 2 };
    pub(super) const EVERYTHING: Self = Self { input: usize::MAX, output: usize::MAX };
}

impl Mul<usize> for Extent {
    type Output = Self;

    fn mul(self, count: usize) -> Self {
        Self { input: self.input.saturating_mul(count), output: self.output.saturating_mul(count) }
    }
}

/// An input and an output.
pub struct Data<'a, T> {
    /// `None` in place.
    pub separate_input: Option<&'a [T]>,
    /// The input too, in place.
    pub output: &'a mut [T],
}

impl<'a, T> From<Buffers<'a, T>> for Data<'a, T> {
    fn from(buffers: Buffers<'a, T>) -> Self {
        match buffers {
            Buffers::InPlace(data) => Self::in_place(as_reals_mut(data)),
            Buffers::OutOfPlace(input, output) => Self::new(as_reals(input), as_reals_mut(output)),
        }
    }
}

impl<'a, T> Data<'a, T> {
    /// Out of place.
    pub fn new(input: &'a [T], output: &'a mut [T]) -> Self {
        Self { separate_input: Some(input), output }
    }

    pub(crate) fn in_place(output: &'a mut [T]) -> Self {
        Self { separate_input: None, output }
    }

    pub(crate) fn input(&self) -> &[T] {
        self.separate_input.unwrap_or(self.output)
    }

    /// The same data, for a shorter time.
    pub fn reborrow(&mut self) -> Data<'_, T> {
        Data { separate_input: self.separate_input, output: self.output }
    }

    pub(crate) fn into_pairs(self) -> Buffers<'a, T> {
        match self.separate_input {
            None => Buffers::InPlace(as_pairs_mut(self.output)),
            Some(input) => Buffers::OutOfPlace(as_pairs(input), as_pairs_mut(self.output)),
        }
    }

    pub(crate) fn split_at(self, extent: Extent) -> (Self, Self) {
        let inputs = self.separate_input.map(|input| input.split_at(extent.input)).unzip();
        let outputs = self.output.split_at_mut(extent.output);
        (
            Self { separate_input: inputs.0, output: outputs.0 },
            Self { separate_input: inputs.1, output: outputs.1 },
        )
    }

    /// The last may be short.
    pub fn chunks(self, extent: Extent) -> impl ExactSizeIterator<Item = Self> {
        let input = self.separate_input;
        self.output.chunks_mut(extent.output).enumerate().map(move |(index, output)| {
            let rest = input.map(|input| &input[index * extent.input..]);
            Self { separate_input: rest.map(|rest| &rest[..extent.input.min(rest.len())]), output }
        })
    }
}
