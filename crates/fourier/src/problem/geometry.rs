//! The shape of an array and the axes to transform, checked once.

use alloc::vec::Vec;

use super::{Cosine, Extent, check};
use crate::base::{Direction, Element, Error, Kind};

/// The most elements that a slice of `Complex<f64>` can have.
pub const MAX_ELEMENTS: usize = isize::MAX as usize / 16;

/// Those of a row or of an image need no allocation.
type Sides = smallvec::SmallVec<[usize; 2]>;

/// A row-major shape, and the axes of it that are transformed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Geometry {
    shape: Sides,
    spectrum_shape: Sides,
    axes: Sides,
    halved_axis: Option<usize>,
    /// One for each of the axes, if it is a cosine transform.
    cosines: Vec<Cosine>,
    /// The length that a windowed row is padded to.
    padded_len: Option<usize>,
    /// The elements in one signal, and in one spectrum.
    lens: [usize; 2],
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
        this.lens[1] = this.spectrum_shape.iter().product();
        Ok(Self { halved_axis: Some(halved), ..this })
    }

    /// For a cosine or sine transform along each of these axes.
    pub(crate) fn cosine(shape: &[usize], kinds: &[(usize, Kind)]) -> Result<Self, Error> {
        let axes = Vec::from_iter(kinds.iter().map(|&(axis, _)| axis));
        let this = Self::complex(shape, Some(&axes))?;
        kinds.iter().try_for_each(|&(axis, kind)| check::cosine_length(shape[axis], kind))?;
        let cosines = kinds.iter().map(|&(_, kind)| Cosine { kind, orthogonal: false }).collect();
        Ok(Self { cosines, ..this })
    }

    /// The same, with or without the weights at the ends of those cosine transforms that have any.
    pub(crate) fn orthogonalized(mut self, orthogonal: bool) -> Self {
        self.cosines.iter_mut().for_each(|cosine| *cosine = Cosine::new(cosine.kind, orthogonal));
        self
    }

    /// For the same transform of a real row, with only so many samples.
    pub(crate) fn windowed(&self, samples: usize) -> Result<Self, Error> {
        let len = self.points();
        if !(1..=len).contains(&samples) {
            return Err(Error::WrongWindow { len: samples, least: 1, most: len });
        }
        let lens = [samples, self.spectrum_len()];
        Ok(Self {
            shape: Sides::from_slice(&[samples]),
            lens,
            padded_len: Some(len),
            ..self.clone()
        })
    }

    /// For work that has no limit on the length of an axis.
    pub(crate) fn of_any_size(shape: &[usize], axes: Option<&[usize]>) -> Result<Self, Error> {
        let len = check::shape(shape, axes)?;
        let axes = axes.map_or_else(|| (0..shape.len()).collect(), Sides::from_slice);
        Ok(Self {
            shape: shape.into(),
            spectrum_shape: shape.into(),
            axes,
            halved_axis: None,
            cosines: Vec::new(),
            padded_len: None,
            lens: [len; 2],
        })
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

    pub(crate) fn cosines(&self) -> &[Cosine] {
        &self.cosines
    }

    pub(crate) fn padded_len(&self) -> Option<usize> {
        self.padded_len
    }

    /// Of the signal, and of the spectrum.
    pub(crate) fn elements(&self) -> [Element; 2] {
        match self.halved_axis {
            Some(_) => [Element::Real, Element::Complex],
            None if self.cosines.is_empty() => [Element::Complex; 2],
            None => [Element::Real; 2],
        }
    }

    /// The elements in one signal.
    #[inline]
    pub fn len(&self) -> usize {
        self.lens[0]
    }

    /// The elements in one spectrum.
    #[inline]
    pub fn spectrum_len(&self) -> usize {
        self.lens[1]
    }

    /// The reals in one input and in one output.
    pub fn extent(&self, direction: Direction) -> Extent {
        let [signal, spectrum] = self.elements().map(Element::reals);
        let [input, output] =
            direction.order([signal * self.len(), spectrum * self.spectrum_len()]);
        Extent { input, output }
    }

    /// The points in one transform.
    pub fn points(&self) -> usize {
        self.padded_len.unwrap_or_else(|| self.axes.iter().map(|&axis| self.shape[axis]).product())
    }
}
