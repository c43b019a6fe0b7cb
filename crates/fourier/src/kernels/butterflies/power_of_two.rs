//! Butterflies whose radix is a power of two: the textbook recursions, unrolled at compile time.
//!
//! The radix-2 stage that joins two transforms of length h needs h twiddles, but the second half
//! of them is the first times −i. So a fused butterfly of radix R reads only R/2: number 0 for
//! h = 1, and numbers h/2..h for each larger h.

use super::{Twiddles, constant_root};
use crate::simd::{ComplexVector, Vector, unroll};

#[inline(always)]
pub const fn twiddle_exponent(radix: usize, index: usize, k: usize, n: usize) -> usize {
    let (half, within) = match index.checked_ilog2() {
        Some(log) => (2 << log, index - (1 << log)),
        None => (1, 0),
    };
    k * (radix / (2 * half)) + within * (n / (2 * half))
}

/// Recursion on a const generic needs its half as a type.
trait Length {
    const LEN: usize;
    type Half: Length;
}

struct Len<const N: usize>;

macro_rules! halves {
    ($($len:literal => $half:literal),*) => {$(
        impl Length for Len<$len> {
            const LEN: usize = $len;
            type Half = Len<$half>;
        }
    )*};
}
halves!(1 => 1, 2 => 1, 4 => 2, 8 => 4, 16 => 8);

/// Calls `$recursion` with the [`Length`] of `$radix`.
macro_rules! with_length {
    ($radix:ident, $recursion:ident $arguments:tt) => {
        if const { $radix == 2 } {
            $recursion::<V, Len<2>> $arguments
        } else if const { $radix == 4 } {
            $recursion::<V, Len<4>> $arguments
        } else if const { $radix == 8 } {
            $recursion::<V, Len<8>> $arguments
        } else if const { $radix == 16 } {
            $recursion::<V, Len<16>> $arguments
        }
    };
}

#[inline(always)]
fn bit_reversed<X: Copy, const R: usize>(x: [X; R]) -> [X; R] {
    let mut y = x;
    unroll!(i in 0..R => y[i] = x[(i.reverse_bits() >> (usize::BITS - 4)) / (16 / R)]);
    y
}

#[inline(always)]
pub fn dit<V: Vector, const R: usize>(
    x: [ComplexVector<V>; R],
    twiddles: impl Twiddles<V>,
) -> [ComplexVector<V>; R] {
    let mut x = bit_reversed(x);
    with_length!(R, dit_stages(&mut x, twiddles));
    x
}

#[inline(always)]
pub fn dif<V: Vector, const R: usize>(
    mut x: [ComplexVector<V>; R],
    twiddles: impl Twiddles<V>,
) -> [ComplexVector<V>; R] {
    with_length!(R, dif_stages(&mut x, twiddles));
    bit_reversed(x)
}

#[inline(always)]
pub fn split_radix<V: Vector, const R: usize>(x: [ComplexVector<V>; R]) -> [ComplexVector<V>; R] {
    let mut x = bit_reversed(x);
    with_length!(R, split_radix_stages(&mut x));
    x
}

/// The twiddle of pair `k` in the stage of length `N`: a factor, if it is not 1, and whether to
/// multiply by −i as well.
#[inline(always)]
fn stage_twiddle<V: Vector, N: Length>(
    token: V::Token,
    twiddles: impl Twiddles<V>,
    k: usize,
) -> (Option<ComplexVector<V>>, bool) {
    let quarter = N::LEN / 4;
    let rotate = quarter > 0 && k >= quarter;
    let k = if rotate { k - quarter } else { k };
    match twiddles.get(quarter + k) {
        None if k > 0 => (Some(constant_root::<V, 16>(token, 16 / N::LEN * k)), rotate),
        factor => (factor, rotate),
    }
}

#[inline(always)]
fn dit_stages<V: Vector, N: Length>(x: &mut [ComplexVector<V>], twiddles: impl Twiddles<V>) {
    if const { N::LEN > 1 } {
        let (even, odd) = x.split_at_mut(N::LEN / 2);
        dit_stages::<V, N::Half>(even, twiddles);
        dit_stages::<V, N::Half>(odd, twiddles);
        unroll!(k in 0..N::LEN / 2 => {
            let (factor, rotate) = stage_twiddle::<V, N>(even[k].token(), twiddles, k);
            let (a, b) = (even[k], if rotate { odd[k].times_minus_i() } else { odd[k] });
            (even[k], odd[k]) = match factor {
                Some(factor) => a.plus_minus(b, factor),
                None => (a + b, a - b),
            };
        });
    }
}

#[inline(always)]
fn dif_stages<V: Vector, N: Length>(x: &mut [ComplexVector<V>], twiddles: impl Twiddles<V>) {
    if const { N::LEN > 1 } {
        let (low, high) = x.split_at_mut(N::LEN / 2);
        unroll!(k in 0..N::LEN / 2 => {
            let (factor, rotate) = stage_twiddle::<V, N>(low[k].token(), twiddles, k);
            (low[k], high[k]) = (low[k] + high[k], low[k] - high[k]);
            if rotate {
                high[k] = high[k].times_minus_i();
            }
            if let Some(factor) = factor {
                high[k] = high[k] * factor;
            }
        });
        dif_stages::<V, N::Half>(low, twiddles);
        dif_stages::<V, N::Half>(high, twiddles);
    }
}

#[inline(always)]
fn split_radix_stages<V: Vector, N: Length>(x: &mut [ComplexVector<V>]) {
    if const { N::LEN == 2 } {
        (x[0], x[1]) = (x[0] + x[1], x[0] - x[1]);
    } else if const { N::LEN > 2 } {
        let (token, quarter) = (x[0].token(), N::LEN / 4);
        split_radix_stages::<V, N::Half>(&mut x[..2 * quarter]);
        split_radix_stages::<V, <N::Half as Length>::Half>(&mut x[2 * quarter..3 * quarter]);
        split_radix_stages::<V, <N::Half as Length>::Half>(&mut x[3 * quarter..]);
        unroll!(k in 0..N::LEN / 4 => {
            let [a, b, c, d] = [k, k + quarter, k + 2 * quarter, k + 3 * quarter];
            let w = constant_root::<V, 16>(token, 16 / N::LEN * k);
            let w_cubed = constant_root::<V, 16>(token, 48 / N::LEN * k);
            let twiddles = if k > 0 { Some([w, w_cubed]) } else { None };
            [x[a], x[b], x[c], x[d]] = split_radix_step([x[a], x[b], x[c], x[d]], twiddles);
        });
    }
}

/// The L-shaped butterfly, with twiddles w and w³. It joins two values from the transform of the
/// even inputs with one each from those of the inputs 1 and 3 mod 4.
#[inline(always)]
pub fn split_radix_step<V: Vector>(
    [even_low, even_high, one, three]: [ComplexVector<V>; 4],
    twiddles: Option<[ComplexVector<V>; 2]>,
) -> [ComplexVector<V>; 4] {
    let (sum, difference) = match twiddles {
        Some([w, w_cubed]) => (one * w).plus_minus(three, w_cubed),
        None => (one + three, one - three),
    };
    let rotated = difference.times_minus_i();
    [even_low + sum, even_high + rotated, even_low - sum, even_high - rotated]
}
