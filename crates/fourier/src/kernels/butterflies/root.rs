//! Roots of unity as types, so that the compiler can choose the cheapest way to multiply by each.

use core::marker::PhantomData;

use num_complex::Complex;

use super::Leg;
use crate::base::root;
use crate::simd::{Arithmetic, Sines, step};

/// exp(−2πi·K/N)
pub trait Root {
    const K: usize;
    const N: usize;
    const VALUE: Complex<f64> = root(Self::K, Self::N);
    const IS_ONE: bool = Self::K % Self::N == 0;

    #[inline(always)]
    fn times<C: Arithmetic>(sines: impl Sines<C>, x: C) -> C {
        if const { Self::IS_ONE } {
            x
        } else {
            sines.turn_add(x, -Self::VALUE.im, x.times(Self::VALUE.re))
        }
    }

    /// a ± root·b. The root's larger part is taken out as a factor, for the sums to put back.
    #[inline(always)]
    fn plus_minus<C: Arithmetic>(sines: impl Sines<C>, a: C, b: impl Leg<C>) -> (C, C) {
        if const { Self::IS_ONE } {
            b.around(a)
        } else if const { Self::VALUE.re.abs() >= Self::VALUE.im.abs() } {
            let b = b.value();
            step!(C::Vector, a.token() => {
                let Complex { re, im } = Self::VALUE;
                let b = sines.turn_add(b, -im / re, b);
                (b.times_add(re, a), b.times_add(-re, a))
            })
        } else {
            let b = b.value();
            step!(C::Vector, a.token() => {
                let Complex { re, im } = Self::VALUE;
                let b = if const { Self::VALUE.re == 0.0 } { b } else { sines.turn_add(b, re / im, b) };
                (sines.turn_add(b, -im, a), sines.turn_add(b, im, a))
            })
        }
    }
}

pub struct One;

impl Root for One {
    const K: usize = 0;
    const N: usize = 1;
}

/// Wᴾ
pub struct Power<W, const P: usize>(PhantomData<W>);

impl<W: Root, const P: usize> Root for Power<W, P> {
    const K: usize = W::K * P;
    const N: usize = W::N;
}

/// W·exp(−2πi·J/AB)
pub struct Stepped<W, const J: usize, const A: usize, const B: usize>(PhantomData<W>);

impl<W: Root, const J: usize, const A: usize, const B: usize> Root for Stepped<W, J, A, B> {
    const K: usize = W::K * A * B + J * W::N;
    const N: usize = W::N * A * B;
}

/// exp(−2πi·k/R) for each k.
pub const fn roots<const R: usize>() -> [Complex<f64>; R] {
    let mut roots = [Complex::new(0.0, 0.0); R];
    let mut k = 0;
    while k < R {
        roots[k] = root(k, R);
        k += 1;
    }
    roots
}
