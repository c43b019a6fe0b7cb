//! Butterflies with no twiddles, into a tile.
//!
//! Reading the caller's lines themselves saves a trip through the tile. A tile is one more source of split vectors, so
//! the same kernels serve the passes that work in place.

use super::{Pass, PassFn};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{HasButterfly, Radix, butterfly, has_butterfly, with_radix};
use crate::kernels::legs::Legs;
use crate::kernels::prefetch::Fetching;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Forward, Vector, VectorSet, inlined, spill_aligned};

/// Each input is L interleaved numbers.
pub fn of_interleaved<V: Vector>(token: V::Token, radix: usize) -> PassFn<V::Real> {
    with_radix!(token, R = radix, if has_butterfly(V::SET, R) => kernel::<V, R, true, false>(token))
}

/// Each input is two vectors of reals, which are taken as its parts.
pub fn of_split<V: Vector>(token: V::Token, radix: usize) -> PassFn<V::Real> {
    with_radix!(token, R = radix, if has_butterfly(V::SET, R) => kernel::<V, R, false, false>(token))
}

/// Likewise, each times the reals that are as far into the pass's twiddles. Plans seldom start with the radices that lack one.
pub fn of_weighed<V: Vector>(token: V::Token, radix: usize) -> Option<PassFn<V::Real>> {
    const fn has(isa: VectorSet, radix: usize) -> bool {
        isa.has_all_kernels() && matches!(radix, 4..=10 | 12 | 14..=16)
    }
    has(V::SET, radix).then(
        || with_radix!(token, R = radix, if has(V::SET, R) => kernel::<V, R, false, true>(token)),
    )
}

#[inline(always)]
fn kernel<V: Vector, const R: usize, const INTERLEAVED: bool, const WEIGHED: bool>(
    token: V::Token,
) -> PassFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    // SAFETY: the schedule checked that each leg is one of its inputs, and one of its slots.
    inlined!(let kernel = move |pass: *const Pass<V::Real>, from: *const V::Real, step: isize, to: *mut V::Real, ahead: &mut Prefetch| unsafe {
            spill_aligned::<V>(2 * R);
            let (pass, mut fetching) = (*pass, Fetching::<R>::start(ahead));
            let (input_step, output_step) = (pass.apart as isize * step, (pass.stride * Tile::<V>::SLOT) as isize);
            let to_weights = pass.twiddles.addr().wrapping_sub(from.addr());
    for &run in pass.runs() {
                let (mut from, mut to) = (from.wrapping_offset(run.index as isize * step), to.wrapping_add(run.slot as usize));
                for _ in run.sites() {
                    let (inputs, outputs) = (Legs::new(from, input_step), Legs::new(to, output_step));
                    let weights = if WEIGHED { Legs::new(pass.twiddles.with_addr(inputs.at(0).addr().wrapping_add(to_weights)).cast(), input_step) } else { inputs };
    butterfly!(R, Forward,
                        inlined!(|j| match INTERLEAVED {
                            true => ComplexVector::load_interleaved(token, inputs.at(j).cast(), V::LANES),
                            false if WEIGHED => {
     let [x, w] = [ComplexVector::<V>::load_split(token, inputs.at(j)), ComplexVector::load_split(token, weights.at(j))];
     ComplexVector { re: x.re * w.re, im: x.im * w.im } }
     false => ComplexVector::load_split(token, inputs.at(j)),
                        }),
                        inlined!(|k, y: ComplexVector<V>| y.store_split(outputs.at(k))),
                    );
                    fetching.advance::<V>();
                    from = inputs.at(0).wrapping_offset(run.index_step as isize * step);
                    to = outputs.at(0).wrapping_add(run.slot_step as usize);
                }
            }
            fetching.end();
        });
    PassFn::new::<V>(token, kernel)
}
