//! Butterflies of prime radix.
//!
//! For an odd one, inputs j and R−j meet conjugate roots. So with s = x[j] + x[R−j] and
//! d = x[j] − x[R−j], y[k] and y[R−k] are (x[0] + Σ s·cos) ∓ i·Σ d·sin: a quarter of the products
//! of the plain sum.

use super::root::{Power, Root, roots};
use super::{HasButterfly, Leg, Ports, Radix, define};
use crate::simd::{Arithmetic, ComplexVector, Sines, Vector, unroll};

/// The two sums behind y[k] and y[R−k], where the roots are known only at run time.
#[derive(Clone, Copy)]
pub struct PairSums<V> {
    even: ComplexVector<V>,
    odd: ComplexVector<V>,
}

impl<V: Vector> PairSums<V> {
    /// Starts from x[0].
    #[inline(always)]
    pub fn new(first: ComplexVector<V>) -> Self {
        Self { even: first, odd: ComplexVector::zero(first.token()) }
    }

    #[inline(always)]
    pub fn add_sum(&mut self, sum: ComplexVector<V>, cosine: V) {
        self.even = sum.scale_add(cosine, self.even);
    }

    #[inline(always)]
    pub fn add_difference(&mut self, difference: ComplexVector<V>, sine: V) {
        self.odd = difference.scale_add(sine, self.odd);
    }

    /// y[k], and y[R−k].
    #[inline(always)]
    pub fn outputs(self) -> [ComplexVector<V>; 2] {
        [self.even - self.odd.times_minus_i(), self.even + self.odd.times_minus_i()]
    }
}

define!(2, |sines, x, y| {
    let (sum, difference) = W::plus_minus(sines, x(0).value(), x(1));
    y(0, sum);
    y(1, difference);
});

macro_rules! odd {
    ($($radix:literal)*) => {$(
        define!($radix, |sines, x, y| {
            const R: usize = $radix;
            const ROOTS: &[num_complex::Complex<f64>; R] = &roots();
            const { assert!(W::IS_ONE || R == 3) };
            let first = x(0).value();
            // Doing all the cosines before the sines halves the registers in use.
            let (mut even, mut differences) = ([first; R / 2 + 1], [first; R / 2 + 1]);
            unroll!(pair in 0..R / 2 => {
                let j = pair + 1;
                let (sum, difference) = Power::<W, 2>::plus_minus(sines, W::times(sines, x(j).value()), x(R - j));
                differences[j] = difference;
                even[0] = even[0] + sum;
                unroll!(k in 0..R / 2 => even[k + 1] = sum.times_add(ROOTS[j * (k + 1) % R].re, even[k + 1]));
            });
            y(0, even[0]);
            unroll!(pair in 0..R / 2 => {
                let k = pair + 1;
                // A lone sine is folded into the last two sums.
                let (mut odd, sine) = match R {
                    3 => (differences[1], ROOTS[1].im),
                    _ => (differences[1].times(ROOTS[k].im), 1.0),
                };
                unroll!(j in 0..R / 2 - 1 => odd = differences[j + 2].times_add(ROOTS[(j + 2) * k % R].im, odd));
                y(k, sines.turn_add(odd, -sine, even[k]));
                y(R - k, sines.turn_add(odd, sine, even[k]));
            });
        });
    )*};
}

odd!(3 5 7 11 13);
