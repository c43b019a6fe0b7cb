//! Butterflies with twiddles on their inputs, from a tile to a tile.

use num_complex::Complex;

use super::{Pass, PassFn, twiddles_from};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{HasButterfly, Radix, Twiddled, has_butterfly, with_radix};
use crate::kernels::legs::Legs;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Vector, align_stack, inlined};

pub fn kernel<V: Vector>(token: V::Token, radix: usize) -> PassFn<V::Real> {
    with_radix!(R = radix, if has_butterfly(V::SET, R) => of_radix::<V, R>(token))
}

#[inline(always)]
fn of_radix<V: Vector, const R: usize>(token: V::Token) -> PassFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    PassFn::new::<V>(
        token,
        inlined!(move |pass: &Pass<'_, V::Real>,
                       from: *const V::Real,
                       _,
                       to: *mut V::Real,
                       ahead: &mut Prefetch| {
            align_stack::<V>();
            let (leg_step, twiddles) = ((pass.stride * Tile::<V>::SLOT) as isize, pass.twiddles);
            for run in pass.runs {
                let (first, slot_step) =
                    (run.slot as usize * Tile::<V>::SLOT, run.slot_step as usize * Tile::<V>::SLOT);
                let (mut from, mut to) = (from.wrapping_add(first), to.wrapping_add(first));
                let (mut twiddles, twiddle_step) =
                    (twiddles.wrapping_add(run.index as usize), run.index_step as usize);
                for _ in 0..run.count {
                    let (inputs, outputs) = (Legs::new(from, leg_step), Legs::new(to, leg_step));
                    // SAFETY: the schedule checked the legs and the twiddles of each site.
                    unsafe {
                        butterfly::<V, R>(
                            token,
                            inputs,
                            twiddles,
                            inlined!(|k, y| y.store_split(outputs.at(k))),
                        )
                    };
                    (from, to) = (
                        inputs.at(0).wrapping_add(slot_step),
                        outputs.at(0).wrapping_add(slot_step),
                    );
                    twiddles = twiddles.wrapping_add(twiddle_step);
                    ahead.advance::<V, R>();
                }
            }
        }),
    )
}

/// # Safety
/// There must be a slot at each leg, and a twiddle for each but the first.
#[inline(always)]
pub unsafe fn butterfly<V: Vector, const R: usize>(
    token: V::Token,
    legs: Legs<V::Real>,
    twiddles: *const Complex<V::Real>,
    output: impl FnMut(usize, ComplexVector<V>),
) where
    Radix<R>: HasButterfly,
{
    // SAFETY: a butterfly asks only for legs below its radix.
    unsafe {
        let w = twiddles_from::<_, V>(token, twiddles);
        Radix::<R>::forward(
            inlined!(|j| Twiddled(
                ComplexVector::load_split(token, legs.at(j)),
                if j > 0 { Some(w(j - 1)) } else { None }
            )),
            output,
        );
    }
}
