//! What differs between real and complex samples.

use core::fmt::Debug;
use core::ops::AddAssign;

use num_complex::Complex;

use crate::api::{Float, Internals};
use crate::base::{Element, as_reals, as_reals_mut};

/// What can be convolved: `f32`, `f64`, or a [`Complex`] of either.
pub trait Sample: Copy + Default + Debug + AddAssign + Send + Sync + SealedSample {}

/// Users cannot name this, so they cannot add a type.
pub trait SealedSample: Sized + 'static {
    type FourierPart: Float;

    /// One opaque item, because whatever is here is in scope wherever [`Sample`] is a bound.
    const FOURIER_PARTS: SampleParts<Self, Self::FourierPart>;
}

/// How samples are made of reals.
pub struct SampleParts<S, T> {
    pub(super) element: Element,
    pub(super) of: fn(&[S]) -> &[T],
    pub(super) of_mut: fn(&mut [S]) -> &mut [T],
}

/// The ways into the engine, in the samples' precision.
#[inline(always)]
pub fn internals<S: Sample>() -> Internals<S::FourierPart> {
    fn of<T: Float>() -> Internals<T> {
        T::FOURIER_INTERNALS
    }
    of()
}

impl<T: Float> Sample for T {}

impl<T: Float> SealedSample for T {
    type FourierPart = T;
    const FOURIER_PARTS: SampleParts<T, T> =
        SampleParts { element: Element::Real, of: |x| x, of_mut: |x| x };
}

impl<T: Float> Sample for Complex<T> {}

impl<T: Float> SealedSample for Complex<T> {
    type FourierPart = T;
    const FOURIER_PARTS: SampleParts<Self, T> =
        SampleParts { element: Element::Complex, of: as_reals, of_mut: as_reals_mut };
}
