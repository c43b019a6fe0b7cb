//! One axis of a problem: its length, its strides, and what is done along it.

use crate::base::Kind;

/// One axis of a signal and of its spectrum, for a [`Request`](crate::Request).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Axis {
    /// Its length in the signal.
    pub len: usize,
    /// What is done along it.
    pub role: Role,
    /// In the signal, and in the spectrum. Each counts that side's elements, which are reals or complex numbers.
    pub strides: [isize; 2],
}

/// What is done along an [`Axis`].
///
/// The last four take reals to reals. They can be mixed with one another, but not with the two before them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Role {
    /// Nothing: it only counts the lines along the other axes.
    Batch,
    /// A complex transform.
    Complex,
    /// A transform between n reals and n/2 + 1 bins. It makes the signal real, and only one axis can have it.
    Halved,
    /// A cosine or sine transform.
    Cosine(Kind),
    /// A real transform whose bins are stored as n reals: the real part of bin k at k, and its imaginary part at n − k.
    ToHalfcomplex,
    /// The inverse of that. In an inverse request, the two change places.
    FromHalfcomplex,
    /// y\[k\] = Σ x\[j\]·(cos + sin)(2π·jk/n), which is its own inverse.
    Hartley,
}

impl Axis {
    /// One that is not transformed.
    pub fn batch(len: usize, strides: [isize; 2]) -> Self {
        Self { len, role: Role::Batch, strides }
    }

    /// One of a complex transform.
    pub fn complex(len: usize, strides: [isize; 2]) -> Self {
        Self { len, role: Role::Complex, strides }
    }

    /// The one along which `len` reals give `len / 2 + 1` bins.
    pub fn halved(len: usize, strides: [isize; 2]) -> Self {
        Self { len, role: Role::Halved, strides }
    }
}

impl Role {
    pub(crate) fn is_real_to_real(self) -> bool {
        !matches!(self, Self::Batch | Self::Complex | Self::Halved)
    }
}
