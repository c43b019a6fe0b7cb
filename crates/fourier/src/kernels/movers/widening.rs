//! Takes a row of reals to complex numbers and back, for an odd length that goes by a complex transform.

use num_complex::Complex;

use crate::simd::{Vector, inlined, strips_of, unroll};

/// Makes a complex number of each real. Panics unless there is room for them.
pub fn widen<V: Vector>(token: V::Token, reals: &[V::Real], numbers: &mut [Complex<V::Real>]) {
    let (len, from, to) =
        (reals.len(), reals.as_ptr(), numbers[..reals.len()].as_mut_ptr().cast::<V::Real>());
    if len < V::LANES {
        return numbers.iter_mut().zip(reals).for_each(|(z, &x)| *z = x.into());
    }
    V::vectorize(
        token,
        inlined!(move || for first in strips_of(0..len, V::LANES) {
            // SAFETY: the strip is within both.
            unsafe {
                let x = V::load(token, from.add(first));
                unroll!(half in 0..2 => {
                    let source = |lane: usize| if lane.is_multiple_of(2) { (half * V::LANES + lane) / 2 } else { V::LANES };
                    x.permuted(x.constant(0.0), source).store(to.add(2 * first + half * V::LANES));
                });
            }
        }),
    );
}

/// Takes the real part of a number for each real. Panics unless there are enough.
pub fn real_parts<V: Vector>(token: V::Token, numbers: &[Complex<V::Real>], reals: &mut [V::Real]) {
    let (len, from, to) =
        (reals.len(), numbers[..reals.len()].as_ptr().cast::<V::Real>(), reals.as_mut_ptr());
    if len < V::LANES {
        return reals.iter_mut().zip(numbers).for_each(|(x, z)| *x = z.re);
    }
    V::vectorize(
        token,
        inlined!(move || for first in strips_of(0..len, V::LANES) {
            // SAFETY: the strip is within both.
            unsafe {
                let (low, high) = (
                    V::load(token, from.add(2 * first)),
                    V::load(token, from.add(2 * first + V::LANES)),
                );
                low.permuted(high, inlined!(|lane| 2 * lane)).store(to.add(first));
            }
        }),
    );
}
