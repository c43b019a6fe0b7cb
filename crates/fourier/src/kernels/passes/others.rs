//! The operations that replace each site's legs with a plain function of them and of its twiddles.

use super::schedule::Operation;
use super::{Pass, PassFn, twiddles_from};
use crate::kernels::butterflies::{butterfly, split_radix, split_radix_step, with_radix};
use crate::kernels::prefetch::Fetching;
use crate::kernels::tile::Tile;
use crate::kernels::{Butterfly, Prefetch};
use crate::simd::{ComplexVector, Forward, Vector, inlined, spill_aligned, unroll};

/// The kernel that gives each site these outputs, from its legs and a function that looks up its twiddles.
macro_rules! at_sites {
    ($token:ident, $count:expr, |$x:pat_param, $w:pat_param| $outputs:expr) => {
        PassFn::new::<V>(
            $token,
            inlined!(move |pass: *const Pass<V::Real>, _, _, tile, ahead: &mut Prefetch| {
                spill_aligned::<V>(2 * $count);
                // SAFETY: a pass is run only by the owner of its tables.
                let (pass, sites) = unsafe { (*pass, (*pass).sites()) };
                let mut fetching = Fetching::<{ $count }>::start(ahead);
                for site in sites {
                    let (legs, mut values) = (Tile::<V>::at($token, tile).skip(site.slot()), [ComplexVector::zero($token); $count]);
                    // SAFETY: the schedule checked the legs and the twiddles that this operation declares.
                    unsafe {
                        unroll!(leg in 0..$count => values[leg] = legs.load(leg * pass.stride));
                        let ($x, $w) = (values, twiddles_from::<_, V>($token, pass.twiddles.wrapping_add(site.twiddles())));
                        values = $outputs;
                        unroll!(leg in 0..$count => legs.store(leg * pass.stride, values[leg]));
                    }
                    fetching.advance::<V>();
                }
                fetching.end();
            }),
        )
    };
}

/// Those of the named algorithms.
pub fn named<V: Vector>(token: V::Token, operation: Operation) -> PassFn<V::Real> {
    match operation {
        Operation::Butterfly { family: Butterfly::Dif, radix, twiddled: true } => {
            with_radix!(token, R = radix, in [2, 4, 8], if true => at_sites!(token, R, |x, w| {
                let mut y = x;
                butterfly!(R, Forward,
                    inlined!(|j| x[j]),
                    inlined!(|k, value: ComplexVector<V>| y[k] = if k > 0 { value * w(k - 1) } else { value }),
                );
                y
            }))
        }
        Operation::Butterfly { family: Butterfly::SplitRadix, radix, twiddled: false } => {
            with_radix!(token, R = radix, in [8, 16], if true => at_sites!(token, R, |x, _| split_radix(x)))
        }
        Operation::SplitRadixStep => {
            at_sites!(token, 4, |x, w| split_radix_step(x, Some([w(0), w(1)])))
        }
        _ => unreachable!("no named algorithm has {operation:?}"),
    }
}

pub fn kernel<V: Vector>(token: V::Token, operation: Operation) -> PassFn<V::Real> {
    match operation {
        Operation::Multiply => at_sites!(token, 1, |[x], w| [x * w(0)]),
        Operation::Zero => at_sites!(token, 1, |_, _| [ComplexVector::zero(token)]),
        Operation::RaderSum => {
            at_sites!(token, 2, |[sum, x0], w| [sum.mul_add(w(0), x0), sum + x0])
        }
        Operation::Copy => at_sites!(token, 2, |[x, _], _| [x, x]),
        Operation::Conjugate => at_sites!(token, 1, |[x], _| [x.conjugate()]),
        Operation::RealPart => {
            at_sites!(token, 1, |[x], w| [ComplexVector {
                re: x.re * w(0).re,
                ..ComplexVector::zero(token)
            }])
        }
        _ => unreachable!("no kernel does {operation:?}"),
    }
}
