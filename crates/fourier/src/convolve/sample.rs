//! What differs between real and complex samples.

use core::fmt::Debug;
use core::ops::AddAssign;

use num_complex::Complex;

use crate::kernels::{Element, as_pairs, as_pairs_mut, as_reals, as_reals_mut};
use crate::{Buffers, Direction, Error, Fft, Float, RealFft, Scratch};

/// What can be convolved: `f32`, `f64`, or a [`Complex`] of either.
pub trait Sample: Copy + Default + Debug + AddAssign + Send + Sync + Sealed {}

/// Users cannot name this, so they cannot add a type.
pub trait Sealed: Sized + 'static {
    type Part: Float;

    /// One opaque item, because whatever is here is in scope wherever [`Sample`] is a bound.
    const FOURIER_PARTS: Parts<Self, Self::Part>;
}

/// How samples are made of reals.
pub struct Parts<S, T> {
    pub(super) element: Element,
    pub(super) of: fn(&[S]) -> &[T],
    pub(super) of_mut: fn(&mut [S]) -> &mut [T],
}

impl<T: Float> Sample for T {}

impl<T: Float> Sealed for T {
    type Part = T;
    const FOURIER_PARTS: Parts<T, T> = Parts { element: Element::Real, of: |x| x, of_mut: |x| x };
}

impl<T: Float> Sample for Complex<T> {}

impl<T: Float> Sealed for Complex<T> {
    type Part = T;
    const FOURIER_PARTS: Parts<Self, T> =
        Parts { element: Element::Complex, of: as_reals, of_mut: as_reals_mut };
}

/// The transform that suits the samples, with its scratch. Only its inverse is scaled.
#[derive(Debug)]
pub struct Spectral<S: Sample> {
    fft: Either<S::Part>,
    scratch: Scratch<S::Part>,
}

#[derive(Clone, Debug)]
enum Either<T: Float> {
    Real(RealFft<T>),
    Complex(Fft<T>),
}

impl<T: Float> Either<T> {
    fn make_scratch(&self) -> Scratch<T> {
        match self {
            Self::Real(fft) => fft.make_scratch(),
            Self::Complex(fft) => fft.make_scratch(),
        }
    }
}

impl<S: Sample> Clone for Spectral<S> {
    fn clone(&self) -> Self {
        Self { fft: self.fft.clone(), scratch: self.fft.make_scratch() }
    }
}

impl<S: Sample> Spectral<S> {
    pub fn new(len: usize) -> Result<Self, Error> {
        let fft = match S::FOURIER_PARTS.element {
            Element::Real => Either::Real(RealFft::new(len)?),
            Element::Complex => Either::Complex(Fft::new(len)?),
        };
        Ok(Self { scratch: fft.make_scratch(), fft })
    }

    pub fn bins(&self) -> usize {
        match &self.fft {
            Either::Real(fft) => fft.spectrum_len(),
            Either::Complex(fft) => fft.len(),
        }
    }

    pub fn forward(&mut self, samples: &[S], bins: &mut [Complex<S::Part>]) -> Result<(), Error> {
        let (samples, scratch) = ((S::FOURIER_PARTS.of)(samples), &mut self.scratch);
        match &self.fft {
            Either::Real(fft) => fft.forward_with_scratch(samples, bins, scratch),
            Either::Complex(fft) => {
                let buffers = Buffers::OutOfPlace(as_pairs(samples), bins);
                fft.run_with_scratch(Direction::Forward, buffers, scratch)
            }
        }
    }

    pub fn inverse(&mut self, bins: &[Complex<S::Part>], samples: &mut [S]) -> Result<(), Error> {
        let (samples, scratch) = ((S::FOURIER_PARTS.of_mut)(samples), &mut self.scratch);
        match &self.fft {
            Either::Real(fft) => fft.inverse_with_scratch(bins, samples, scratch),
            Either::Complex(fft) => {
                let buffers = Buffers::OutOfPlace(bins, as_pairs_mut(samples));
                fft.run_with_scratch(Direction::Inverse, buffers, scratch)
            }
        }
    }
}
