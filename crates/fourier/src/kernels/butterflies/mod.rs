//! Small transforms held in registers: an array goes in, and an array comes out, in natural order.
//!
//! With a twiddle w, a decimation-in-time butterfly computes y[k] = Σ x[j]·wʲ·exp(−2πi·jk/R), and a
//! decimation-in-frequency one computes y[k] = wᵏ·Σ x[j]·exp(−2πi·jk/R).

mod coprime;
mod odd;
mod power_of_two;

use num_complex::Complex;

use crate::simd::{ComplexVector, Vector};
use crate::tables::{root, rounded};

/// The radices that [`Butterfly::Dit`] has. Untwiddled, it has those of [`PRODUCTS`] too.
pub const RADICES: [usize; 10] = [2, 3, 4, 5, 7, 8, 9, 11, 13, 16];

/// A family of butterflies, one for each of several radices.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Butterfly {
    /// Decimation in time. A power of two is radix-2 stages, fused.
    Dit,
    /// Radix-2 stages, fused, by decimation in frequency. Always twiddled.
    Dif,
    /// A whole split-radix transform. Never twiddled.
    SplitRadix,
}

impl Butterfly {
    pub const fn twiddle_count(radix: usize) -> usize {
        if radix.is_power_of_two() { radix / 2 } else { radix - 1 }
    }

    /// Twiddle number `index` for w = exp(−2πi·k/n), as a power of exp(−2πi/n).
    #[inline(always)]
    pub const fn twiddle_exponent(radix: usize, index: usize, k: usize, n: usize) -> usize {
        if radix.is_power_of_two() {
            power_of_two::twiddle_exponent(radix, index, k, n)
        } else {
            (index + 1) * k
        }
    }
}

/// Where a butterfly finds its twiddles.
pub trait Twiddles<V>: Copy {
    /// Twiddle number `index`, or `None` if w = 1.
    fn get(self, index: usize) -> Option<ComplexVector<V>>;
}

#[derive(Clone, Copy)]
pub struct Untwiddled;

impl<V> Twiddles<V> for Untwiddled {
    #[inline(always)]
    fn get(self, _index: usize) -> Option<ComplexVector<V>> {
        None
    }
}

impl<V, F: Fn(usize) -> ComplexVector<V> + Copy> Twiddles<V> for F {
    #[inline(always)]
    fn get(self, index: usize) -> Option<ComplexVector<V>> {
        Some(self(index))
    }
}

#[inline(always)]
pub fn dit<V: Vector, const R: usize>(
    x: [ComplexVector<V>; R],
    twiddles: impl Twiddles<V>,
) -> [ComplexVector<V>; R] {
    if const { R.is_power_of_two() } {
        power_of_two::dit(x, twiddles)
    } else {
        odd::dit(x, twiddles)
    }
}

pub use coprime::{PRODUCTS, untwiddled};
pub use power_of_two::{dif, split_radix, split_radix_step};

/// exp(−2πi·k/R) in every lane, as a constant.
#[inline(always)]
fn constant_root<V: Vector, const R: usize>(token: V::Token, k: usize) -> ComplexVector<V> {
    let roots = const {
        let mut roots = [Complex::new(0.0, 0.0); R];
        let mut k = 0;
        while k < R {
            roots[k] = root(k, R);
            k += 1;
        }
        roots
    };
    ComplexVector::splat(token, rounded(roots[k % R]))
}
