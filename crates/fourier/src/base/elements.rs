//! Complex numbers as reals, and back.

use bytemuck::{Pod, cast_slice, cast_slice_mut};
use num_complex::Complex;

/// What the caller's data is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Element {
    Real = 1,
    Complex = 2,
}

impl Element {
    pub fn reals(self) -> usize {
        self as usize
    }

    /// As a slice holds it.
    pub fn form(self) -> Form {
        if self == Self::Real { Form::Real } else { Form::Interleaved }
    }
}

/// How a line of n reals keeps the n/2 + 1 bins of a real transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Packing {
    /// The real part of bin k is at k, and its imaginary part at n − k.
    Halfcomplex,
    /// The difference of those parts is at k, and their sum at n − k.
    Hartley,
}

/// The elements of a line whose mirror images have the same weights in its transform, but for their signs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Symmetry {
    None,
    Inputs,
    Outputs,
    Both,
}

/// How the numbers of an array are stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Form {
    Real,
    /// Each real part is beside its imaginary part.
    Interleaved,
    /// The real parts are in one buffer, and the imaginary parts in another.
    Split,
}

impl Form {
    /// The reals from an element to its neighbour in a buffer.
    pub fn unit_stride(self) -> isize {
        if self == Self::Interleaved { 2 } else { 1 }
    }
}

/// Each real part, and then its imaginary part.
pub fn as_reals<T: Pod>(data: &[Complex<T>]) -> &[T] {
    cast_slice(data)
}

/// As [`as_reals`].
pub fn as_reals_mut<T: Pod>(data: &mut [Complex<T>]) -> &mut [T] {
    cast_slice_mut(data)
}

/// The inverse of [`as_reals`]. Panics on an odd number of reals.
pub fn as_pairs<T: Pod>(data: &[T]) -> &[Complex<T>] {
    cast_slice(data)
}

/// As [`as_pairs`].
pub fn as_pairs_mut<T: Pod>(data: &mut [T]) -> &mut [Complex<T>] {
    cast_slice_mut(data)
}
