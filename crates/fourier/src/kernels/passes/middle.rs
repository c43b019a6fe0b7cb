//! Butterflies with twiddles on their inputs, from a tile to a tile.

use num_complex::Complex;

use super::{Pass, PassFn, twiddles_from};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{
    HasButterfly, Radix, Twiddled, butterfly, has_butterfly, with_radix,
};
use crate::kernels::legs::Legs;
use crate::kernels::prefetch::Fetching;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Forward, Vector, inlined, spill_aligned};

pub fn kernel<V: Vector>(token: V::Token, radix: usize) -> PassFn<V::Real> {
    with_radix!(token, R = radix, if has_butterfly(V::SET, R) => of_radix::<V, R>(token))
}

#[inline(always)]
fn of_radix<V: Vector, const R: usize>(token: V::Token) -> PassFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    // SAFETY: the schedule checked the legs and the twiddles of each site.
    inlined!(let kernel = move |pass: *const Pass<V::Real>, from: *const V::Real, _, to: *mut V::Real, ahead: &mut Prefetch| unsafe {
        spill_aligned::<V>(2 * R);
        let (pass, mut fetching) = (*pass, Fetching::<R>::start(ahead));
        let (leg_step, to_output) = ((pass.stride * Tile::<V>::SLOT) as isize, to.addr().wrapping_sub(from.addr()));
        for &run in pass.runs() {
            let (mut from, mut twiddles) = (from.wrapping_add(run.slot as usize), pass.twiddles.wrapping_add(run.index as usize));
            for _ in run.sites() {
                let inputs = Legs::new(from, leg_step);
                let outputs = Legs::new(to.with_addr(inputs.at(0).addr().wrapping_add(to_output)), leg_step);
                butterfly!(
                    R,
                    Forward,
                    inlined!(|j| twiddled::<V>(token, inputs.at(j), twiddles, j)),
                    inlined!(|k, y: ComplexVector<V>| y.store_split(outputs.at(k))),
                );
                fetching.advance::<V>();
                (from, twiddles) = (inputs.at(0).wrapping_add(run.slot_step as usize), twiddles.wrapping_add(run.index_step as usize));
            }
        }
        fetching.end();
    });
    PassFn::new::<V>(token, kernel)
}

/// Leg `j` of a site that has these twiddles.
///
/// # Safety
/// The slot must be readable, and there must be a twiddle for each leg but the first.
#[inline(always)]
pub unsafe fn twiddled<V: Vector>(
    token: V::Token,
    slot: *const V::Real,
    twiddles: *const Complex<V::Real>,
    j: usize,
) -> Twiddled<V> {
    // SAFETY: these are the conditions above.
    unsafe {
        Twiddled(
            ComplexVector::load_split(token, slot),
            if j > 0 { Some(twiddles_from::<_, V>(token, twiddles)(j - 1)) } else { None },
        )
    }
}
