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

/// Complex numbers as the caller has them, each real part beside its imaginary one.
///
/// Turning them takes a shuffle, but a butterfly needs only half as many registers.
#[derive(Clone, Copy)]
pub struct Interleaved<V>(pub V);

impl<V: Vector> Arithmetic for Interleaved<V> {
    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        Self(self.0 * V::splat(self.0.token(), nearest(factor)))
    }

    #[inline(always)]
    fn times_add(self, factor: f64, term: Self) -> Self {
        Self(self.0.mul_add(V::splat(self.0.token(), nearest(factor)), term.0))
    }

    #[inline(always)]
    fn turn_add(self, factor: f64, term: Self) -> Self {
        let size = V::splat(self.0.token(), nearest(factor.abs()));
        let (swapped, signs) = (self.0.swap_pairs(), size.zip_in_blocks(size.negated()).0);
        Self(if factor < 0.0 { swapped.negated() } else { swapped }.mul_add(signs, term.0))
    }
}

impl<V: Vector> Add for Interleaved<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        Self(self.0 + other.0)
    }
}

impl<V: Vector> Sub for Interleaved<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0 - other.0)
    }
}
