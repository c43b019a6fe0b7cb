//! What a butterfly does to complex vectors, in either of their two forms.

use core::ops::{Add, Sub};

use super::{ComplexVector, Interleaved, Vector, step};

/// Sums, and products with real numbers that are constant once inlined.
pub trait Arithmetic: Copy + Add<Output = Self> + Sub<Output = Self> {
    type Vector: Vector;

    #[cfg_attr(not(optimised_for_speed), allow(dead_code, reason = "only a `step!` needs it"))]
    fn token(self) -> <Self::Vector as fourier_simd::Vector>::Token;

    fn times(self, factor: f64) -> Self;

    /// `self * factor + term`
    fn times_add(self, factor: f64, term: Self) -> Self;
}

/// The sign of a butterfly's sines. Every product with i goes through it, so the other sign gives the inverse.
pub trait Sines<C>: Copy {
    /// `∓i * x * factor + term`, with the upper sign if it is forward.
    fn turn_add(self, x: C, factor: f64, term: C) -> C;
}

/// The sign of a forward transform, as a constant.
#[derive(Clone, Copy)]
pub struct Forward;

/// The sign as data: 1 in every lane if it is forward, and otherwise −1. It multiplies only a butterfly's
/// constants, once for each call to a kernel.
#[derive(Clone, Copy)]
pub struct Signed<V>(pub V);

impl<V: Vector> Arithmetic for ComplexVector<V> {
    type Vector = V;

    #[inline(always)]
    fn token(self) -> V::Token {
        self.re.token()
    }

    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        step!(self.token() => self.scaled(self.re.constant(factor)))
    }

    #[inline(always)]
    fn times_add(self, factor: f64, term: Self) -> Self {
        step!(self.token() => self.scale_add(self.re.constant(factor), term))
    }
}

impl<V: Vector> Arithmetic for Interleaved<V> {
    type Vector = V;

    #[inline(always)]
    fn token(self) -> V::Token {
        self.0.token()
    }

    #[inline(always)]
    fn times(self, factor: f64) -> Self {
        step!(self.0.token() => Self(self.0 * self.0.constant(factor)))
    }

    #[inline(always)]
    fn times_add(self, factor: f64, term: Self) -> Self {
        step!(self.0.token() => Self(self.0.mul_add(self.0.constant(factor), term.0)))
    }
}

impl<V: Vector> Sines<ComplexVector<V>> for Forward {
    #[inline(always)]
    fn turn_add(
        self,
        x: ComplexVector<V>,
        factor: f64,
        term: ComplexVector<V>,
    ) -> ComplexVector<V> {
        // An optimiser finds these two for itself.
        #[cfg(not(optimised))]
        if factor == 1.0 {
            return ComplexVector { re: term.re + x.im, im: term.im - x.re };
        } else if factor == -1.0 {
            return ComplexVector { re: term.re - x.im, im: term.im + x.re };
        }
        step!(x.token() => x.turned_add(x.re.constant(-factor), term))
    }
}

impl<V: Vector> Sines<Interleaved<V>> for Forward {
    #[inline(always)]
    fn turn_add(self, x: Interleaved<V>, factor: f64, term: Interleaved<V>) -> Interleaved<V> {
        // These are the products that an optimiser leaves.
        #[cfg(not(optimised))]
        return Interleaved(
            x.0.swap_pairs()
                .mul_add(x.0.constant(factor).zip_in_segments(x.0.constant(-factor)).0, term.0),
        );
        #[cfg(optimised)]
        Signed(x.0.constant(1.0)).turn_add(x, factor, term)
    }
}

impl<V: Vector> Sines<Interleaved<V>> for Signed<V> {
    #[inline(always)]
    fn turn_add(self, x: Interleaved<V>, factor: f64, term: Interleaved<V>) -> Interleaved<V> {
        step!(x.0.token() => {
            let (size, swapped) = (x.0.constant(factor.abs()), x.0.swap_pairs());
            // Negating the data, and not this, lets a factor and its negative share a register.
            let sines = self.0 * size.zip_in_segments(size.negated()).0;
            Interleaved(if factor < 0.0 { swapped.negated() } else { swapped }.mul_add(sines, term.0))
        })
    }
}
