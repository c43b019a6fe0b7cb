//! The inputs of a butterfly.

use crate::simd::{Arithmetic, ComplexVector, Vector, step};

/// An input, which may still be waiting for its twiddle.
pub trait Leg<C>: Copy {
    fn value(self) -> C;

    /// `centre ± self`
    fn around(self, centre: C) -> (C, C);
}

impl<C: Arithmetic> Leg<C> for C {
    #[inline(always)]
    fn value(self) -> C {
        self
    }

    #[inline(always)]
    fn around(self, centre: C) -> (C, C) {
        step!(C::Vector, self.token() => (centre + self, centre - self))
    }
}

/// A value and its twiddle, which the first leg lacks.
#[derive(Clone, Copy)]
pub struct Twiddled<V>(pub ComplexVector<V>, pub Option<ComplexVector<V>>);

impl<V: Vector> Leg<ComplexVector<V>> for Twiddled<V> {
    #[inline(always)]
    fn value(self) -> ComplexVector<V> {
        match self.1 {
            Some(twiddle) => self.0 * twiddle,
            None => self.0,
        }
    }

    #[inline(always)]
    fn around(self, centre: ComplexVector<V>) -> (ComplexVector<V>, ComplexVector<V>) {
        match self.1 {
            Some(twiddle) => centre.plus_minus(self.0, twiddle),
            None => self.0.around(centre),
        }
    }
}
