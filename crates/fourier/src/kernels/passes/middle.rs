//! Butterflies with twiddles on their inputs, from a tile to a tile.

use num_complex::Complex;

use super::{Pass, PassFn, twiddles_from};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{HasButterfly, Radix, Twiddled, has_butterfly, with_radix};
use crate::kernels::legs::Legs;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Vector, inlined, spill_aligned};

pub fn kernel<V: Vector>(token: V::Token, radix: usize) -> PassFn<V::Real> {
    with_radix!(token, R = radix, if has_butterfly(V::SET, R) => of_radix::<V, R>(token))
}

#[inline(always)]
fn of_radix<V: Vector, const R: usize>(token: V::Token) -> PassFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    // SAFETY: the schedule checked the legs and the twiddles of each site.
    inlined!(let kernel = move |pass: &Pass<V::Real>, from: *const V::Real, _, to: *mut V::Real, ahead: &mut Prefetch| unsafe {
        spill_aligned::<V>(2 * R);
        let (leg_step, to_output) = ((pass.stride * Tile::<V>::SLOT) as isize, to.addr().wrapping_sub(from.addr()));
        pass.each_site(
            inlined!(|run| (from.wrapping_add(run.slot as usize), pass.twiddles.wrapping_add(run.index as usize))),
            inlined!(|(from, twiddles), run| {
                let inputs = Legs::new(from, leg_step);
                let outputs = Legs::new(to.with_addr(inputs.at(0).addr().wrapping_add(to_output)), leg_step);
                butterfly::<V, R>(token, inputs, twiddles, inlined!(|k, y| y.store_split(outputs.at(k))));
                ahead.advance::<V, R>();
                (inputs.at(0).wrapping_add(run.slot_step as usize), twiddles.wrapping_add(run.index_step as usize))
            }),
        );
    });
    PassFn::new::<V>(token, kernel)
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
