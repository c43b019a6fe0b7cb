//! The data of a call, as reals, so that one set of drivers serves complex and real transforms.

use crate::base::{Buffers, Real, as_pairs, as_pairs_mut, as_reals, as_reals_mut};
use crate::problem::Extent;

/// An input and an output.
pub struct Data<'a, T> {
    /// `None` in place.
    pub separate_input: Option<&'a [T]>,
    /// The input too, in place.
    pub output: &'a mut [T],
}

impl<'a, T: Real> From<Buffers<'a, T>> for Data<'a, T> {
    fn from(buffers: Buffers<'a, T>) -> Self {
        match buffers {
            Buffers::InPlace(data) => Self::in_place(as_reals_mut(data)),
            Buffers::OutOfPlace(input, output) => Self::new(as_reals(input), as_reals_mut(output)),
        }
    }
}

impl<'a, T: Real> Data<'a, T> {
    /// Out of place.
    pub fn new(input: &'a [T], output: &'a mut [T]) -> Self {
        Self { separate_input: Some(input), output }
    }

    /// In place.
    pub fn in_place(output: &'a mut [T]) -> Self {
        Self { separate_input: None, output }
    }

    /// The input, wherever it is.
    pub fn input(&self) -> &[T] {
        self.separate_input.unwrap_or(self.output)
    }

    /// The same data, for a shorter time.
    pub fn reborrow(&mut self) -> Data<'_, T> {
        Data { separate_input: self.separate_input, output: self.output }
    }

    /// The same data, as complex numbers.
    pub fn into_pairs(self) -> Buffers<'a, T> {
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
