//! What is to be transformed, as plain data that has been checked.

pub mod check;
mod geometry;
mod layout;
mod line;

use alloc::vec::Vec;

pub use geometry::Geometry;
pub use layout::{CheckedLayout, Layout};
pub use line::{Cosine, Extent, Line};

use crate::base::{Direction, Element, Form};

/// A transform of each of a call's arrays. Every pair here is for the input, and then the output.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    pub axes: Vec<Axis>,
    /// The elements from one array to the next.
    pub every: [isize; 2],
    pub forms: [Form; 2],
    pub placement: Placement,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    /// Of the signal, with any padding.
    pub len: usize,
    /// If its samples are weighed by a window, how many there are. Zeros pad them to the length.
    pub window: Option<usize>,
    pub role: Role,
    /// In elements.
    pub strides: [isize; 2],
}

/// What is done along an axis.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    /// Nothing: it only counts the lines along other axes.
    Batch,
    /// A complex transform, whose direction comes with the call.
    Complex,
    Real(Direction),
    /// Its direction too comes with the call.
    Cosine(Cosine),
}

/// What may happen to the input of a real transform. A complex one can always be run in place.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Kept,
    /// It may be used as working memory.
    Overwritten,
    /// Each line of samples lies where its bins do.
    InPlace,
}

impl Axis {
    /// What is done to each line along it, if anything.
    pub fn line(&self) -> Option<Line> {
        let (real, cosine) = match self.role {
            Role::Batch => return None,
            Role::Complex => (None, None),
            Role::Real(direction) => (Some(direction), None),
            Role::Cosine(cosine) => (Some(Direction::Forward), Some(cosine)),
        };
        Some(Line { len: self.len, real, cosine })
    }

    /// The elements along it.
    pub fn stored(&self) -> [usize; 2] {
        let stored =
            |(element, count)| self.window.filter(|_| element == Element::Real).unwrap_or(count);
        self.line().map_or([self.len; 2], |line| line.sides().map(stored))
    }
}

impl Problem {
    /// For row-major arrays, one after another.
    pub fn packed(geometry: &Geometry, direction: Direction) -> Self {
        let role = |axis| match geometry.axes().iter().position(|&listed| listed == axis) {
            None => Role::Batch,
            Some(_) if geometry.halved_axis() == Some(axis) => Role::Real(direction),
            Some(place) => {
                geometry.cosines().get(place).copied().map_or(Role::Complex, Role::Cosine)
            }
        };
        let axis = |(axis, &stored)| {
            let window = geometry.padded_len().map(|_| stored);
            Axis {
                len: geometry.padded_len().unwrap_or(stored),
                window,
                role: role(axis),
                strides: [0; 2],
            }
        };
        let (mut axes, mut every) =
            (Vec::from_iter(geometry.shape().iter().enumerate().map(axis)), [1; 2]);
        for axis in axes.iter_mut().rev() {
            axis.strides = every;
            every = [0, 1].map(|side| every[side] * axis.stored()[side] as isize);
        }
        let forms = direction.order(geometry.elements().map(Element::form));
        Self { axes, every, forms, placement: Placement::Kept }
    }

    /// With other strides for each axis, and from one array to the next.
    pub fn with_strides(mut self, strides: [&[isize]; 2], every: [isize; 2]) -> Self {
        for (index, axis) in self.axes.iter_mut().enumerate().filter(|(_, axis)| axis.len > 1) {
            axis.strides = strides.map(|strides| strides[index]);
        }
        Self { every, ..self }
    }

    /// Pads the samples of a packed real problem, whose last axis is halved, to the room of their bins.
    pub fn padded(mut self) -> Self {
        let signal = usize::from(self.forms[1] == Form::Real);
        let outer = self.axes.iter_mut().rev().skip(1).map(|axis| &mut axis.strides);
        outer
            .chain([&mut self.every])
            .for_each(|strides| strides[signal] = 2 * strides[1 - signal]);
        Self { placement: Placement::InPlace, ..self }
    }

    /// The reals in an input and in an output, if they are packed, have no window and can go that way.
    pub fn packed_reals(&self, direction: Direction) -> Option<[usize; 2]> {
        let elements = self.axes.iter().rev().try_fold([1; 2], |strides, axis| {
            let is_plain =
                axis.window.is_none() && !matches!(axis.role, Role::Real(own) if own != direction);
            (is_plain && axis.strides == strides)
                .then(|| [0, 1].map(|side| strides[side] * axis.stored()[side] as isize))
        })?;
        let reals = |side: usize| (elements[side] * self.forms[side].unit_stride()) as usize;
        (!self.forms.contains(&Form::Split)).then(|| [reals(0), reals(1)])
    }

    /// The elements in one signal.
    pub fn signal_len(&self) -> usize {
        self.axes.iter().map(|axis| axis.len).product()
    }
}
