//! Butterflies with no twiddles, into a tile.
//!
//! Reading the caller's lines themselves saves a trip through the tile. A tile is one more source of split vectors, so
//! the same kernels serve the passes that work in place.

use super::{Pass, PassFn};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{HasButterfly, Radix, has_butterfly, with_radix};
use crate::kernels::legs::Legs;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Vector, align_stack, inlined};

/// Each input is L interleaved numbers.
pub fn of_interleaved<V: Vector>(token: V::Token, radix: usize) -> PassFn<V::Real> {
    with_radix!(R = radix, if has_butterfly(V::SET, R) => kernel::<V, R, true>(token))
}

/// Each input is two vectors of reals, which are taken as its parts.
pub fn of_split<V: Vector>(token: V::Token, radix: usize) -> PassFn<V::Real> {
    with_radix!(R = radix, if has_butterfly(V::SET, R) => kernel::<V, R, false>(token))
}

#[inline(always)]
fn kernel<V: Vector, const R: usize, const INTERLEAVED: bool>(token: V::Token) -> PassFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    PassFn::new::<V>(
        token,
        inlined!(move |pass: &Pass<'_, V::Real>,
                       from: *const V::Real,
                       step: isize,
                       to,
                       ahead: &mut Prefetch| {
            align_stack::<V>();
            let (tile, leg_steps) = (
                Tile::<V>::at(token, to),
                [pass.apart as isize * step, (pass.stride * Tile::<V>::SLOT) as isize],
            );
            for run in pass.runs {
                let (mut from, mut to) =
                    (from.wrapping_offset(run.index as isize * step), tile.skip(run.slot as usize));
                let (from_step, slot_step) =
                    (run.index_step as isize * step, run.slot_step as usize);
                for _ in 0..run.count {
                    let (inputs, outputs) =
                        (Legs::new(from, leg_steps[0]), Legs::new(to.address(0), leg_steps[1]));
                    // SAFETY: the schedule checked that each leg is one of its inputs, and one of its slots.
                    unsafe {
                        Radix::<R>::forward(
                            inlined!(|j| if const { INTERLEAVED } {
                                ComplexVector::load_interleaved(
                                    token,
                                    inputs.at(j).cast(),
                                    V::LANES,
                                )
                            } else {
                                ComplexVector::load_split(token, inputs.at(j))
                            }),
                            inlined!(|k, y: ComplexVector<V>| y.store_split(outputs.at(k))),
                        );
                    }
                    (from, to) = (
                        inputs.at(0).wrapping_offset(from_step),
                        Tile::at(token, outputs.at(0)).skip(slot_step),
                    );
                    ahead.advance::<V, R>();
                }
            }
        }),
    )
}
