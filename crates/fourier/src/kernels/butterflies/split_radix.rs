//! Split radix: a transform of the even inputs, and one each of the inputs 1 and 3 mod 4.

use super::root::roots;
use crate::base::rounded;
use crate::simd::{ComplexVector, Vector, unroll};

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

#[inline(always)]
pub fn split_radix<V: Vector, const R: usize>(x: [ComplexVector<V>; R]) -> [ComplexVector<V>; R] {
    let mut y = x;
    unroll!(i in 0..R => y[i] = x[(i.reverse_bits() >> (usize::BITS - 4)) / (16 / R)]);
    match R {
        8 => stages::<V, Len<8>>(&mut y),
        16 => stages::<V, Len<16>>(&mut y),
        _ => unreachable!("split radix has no butterfly of {R}"),
    }
    y
}

/// On inputs in bit-reversed order.
#[inline(always)]
fn stages<V: Vector, N: Length>(x: &mut [ComplexVector<V>]) {
    if const { N::LEN == 2 } {
        (x[0], x[1]) = (x[0] + x[1], x[0] - x[1]);
    } else if const { N::LEN > 2 } {
        let (token, quarter, roots) = (x[0].token(), N::LEN / 4, &const { roots::<16>() });
        stages::<V, N::Half>(&mut x[..2 * quarter]);
        stages::<V, <N::Half as Length>::Half>(&mut x[2 * quarter..3 * quarter]);
        stages::<V, <N::Half as Length>::Half>(&mut x[3 * quarter..]);
        unroll!(k in 0..N::LEN / 4 => {
            let [a, b, c, d] = [k, k + quarter, k + 2 * quarter, k + 3 * quarter];
            let w = ComplexVector::splat(token, rounded(roots[16 / N::LEN * k]));
            let w_cubed = ComplexVector::splat(token, rounded(roots[48 / N::LEN * k]));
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
