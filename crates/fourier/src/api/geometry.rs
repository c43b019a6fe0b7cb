//! The shape of an array and the axes to transform, checked once.

use alloc::vec::Vec;

use super::check;
use crate::drive::Extent;
use crate::{Direction, Error};

/// The most elements that a slice of `Complex<f64>` can have.
const MAX_ELEMENTS: usize = isize::MAX as usize / 16;

/// A row-major shape, and the axes of it that are transformed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Geometry {
    shape: Vec<usize>,
    spectrum_shape: Vec<usize>,
    axes: Vec<usize>,
    halved_axis: Option<usize>,
}

#[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
impl Geometry {
    /// For a complex transform along `axes` or, with `None`, along them all.
    pub fn complex(shape: &[usize], axes: Option<&[usize]>) -> Result<Self, Error> {
        let this = Self::of_any_size(shape, axes)?;
        this.axes.iter().try_for_each(|&axis| check::length(shape[axis]))?;
        Ok(this)
    }

    /// For a real transform, which halves the last of the axes.
    pub fn real(shape: &[usize], axes: Option<&[usize]>) -> Result<Self, Error> {
        let mut this = Self::complex(shape, axes)?;
        let halved = this.axes[this.axes.len() - 1];
        this.spectrum_shape[halved] = shape[halved] / 2 + 1;
        Ok(Self { halved_axis: Some(halved), ..this })
    }

    /// For work that has no limit on the length of an axis.
    pub(crate) fn of_any_size(shape: &[usize], axes: Option<&[usize]>) -> Result<Self, Error> {
        let len = shape.iter().try_fold(1_usize, |len, &side| len.checked_mul(side));
        if shape.is_empty() || !len.is_some_and(|len| (1..=MAX_ELEMENTS).contains(&len)) {
            return Err(Error::BadShape { shape: shape.into() });
        }
        let axes = axes.map_or_else(|| (0..shape.len()).collect(), Vec::from);
        let mut distinct = axes.clone();
        distinct.sort_unstable();
        distinct.dedup();
        if distinct.len() < axes.len() || distinct.last().is_none_or(|&last| last >= shape.len()) {
            return Err(Error::BadAxes { axes, rank: shape.len() });
        }
        Ok(Self { shape: shape.into(), spectrum_shape: shape.into(), axes, halved_axis: None })
    }

    /// The shape of the signal.
    pub fn shape(&self) -> &[usize] {
        &self.shape
    }

    /// The shape of its transform.
    pub fn spectrum_shape(&self) -> &[usize] {
        &self.spectrum_shape
    }

    /// In the order that they were given.
    pub fn axes(&self) -> &[usize] {
        &self.axes
    }

    /// `None` for a complex transform.
    pub fn halved_axis(&self) -> Option<usize> {
        self.halved_axis
    }

    /// The elements in one signal.
    pub fn len(&self) -> usize {
        self.shape.iter().product()
    }

    /// The elements in one spectrum.
    pub fn spectrum_len(&self) -> usize {
        self.spectrum_shape.iter().product()
    }

    /// The reals in one input and in one output.
    pub fn extent(&self, direction: Direction) -> Extent {
        let spectrum = 2 * self.spectrum_len();
        let signal = if self.halved_axis.is_some() { self.len() } else { spectrum };
        match direction {
            Direction::Forward => Extent { input: signal, output: spectrum },
            Direction::Inverse => Extent { input: spectrum, output: signal },
        }
    }

    /// The points in one transform, which are all that count in its scale.
    pub fn points(&self) -> usize {
        self.sides().product()
    }

    pub(crate) fn longest_side(&self) -> usize {
        self.sides().fold(1, usize::max)
    }

    fn sides(&self) -> impl Iterator<Item = usize> {
        self.axes.iter().map(|&axis| self.shape[axis])
    }
}
