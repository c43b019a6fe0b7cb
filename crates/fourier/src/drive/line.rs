//! One line of a transform: a row, or a column of an array.

use super::Extent;
use crate::kernels::{Element, Schedule};
use crate::plan::{Recipe, complex_len};
use crate::simd::Isa;
use crate::{Direction, Error, Float, tables};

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
