//! What a butterfly does to complex vectors, in either of their two forms.

use core::ops::{Add, Sub};

use super::{ComplexVector, Vector};
use crate::api::nearest;

/// Sums, and products with real numbers that are constant once inlined.
pub trait Arithmetic: Copy + Add<Output = Self> + Sub<Output = Self> {
    fn times(self, factor: f64) -> Self;

    /// `self * factor + term`
    fn times_add(self, factor: f64, term: Self) -> Self;

    /// `-i * self * factor + term`
    fn turn_add(self, factor: f64, term: Self) -> Self;
}

impl<V: Vector> Arithmetic for ComplexVector<V> {
    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        self.scaled(V::splat(self.token(), nearest(factor)))
    }

    #[inline(always)]
    fn times_add(self, factor: f64, term: Self) -> Self {
        self.scale_add(V::splat(self.token(), nearest(factor)), term)
    }

    #[inline(always)]
    fn turn_add(self, factor: f64, term: Self) -> Self {
        self.times_minus_i().times_add(factor, term)
    }
}
