//! A first pass that reads rows themselves, one to each lane, in any order that its schedule has.
//!
//! Where one complex number fills a segment of a vector, picking it from each row costs no more than its share of a
//! transposed square, and saves a trip through the tile. That is a tenth of the time of a batch of doubles on AVX2.

use num_complex::Complex;

use super::{Pass, PassFn};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{HasButterfly, Radix, butterfly, has_butterfly, with_radix};
use crate::kernels::legs::Legs;
use crate::kernels::tile::Tile;
use crate::simd::{
    ComplexVector, Forward, SEGMENT_BYTES, Vector, VectorSet, inlined, spill_aligned,
};

/// Vectors of four segments would take more loads than they save, and those of last resort are not worth compiling it
/// for.
pub const fn gathering_pays(isa: VectorSet, real_bytes: usize) -> bool {
    2 * real_bytes == SEGMENT_BYTES
        && isa.vector_bytes() <= 2 * SEGMENT_BYTES
        && isa.has_all_kernels()
}

/// Its `step` is from one row to the next. It has a site for each leg: the slot of the butterfly, and the leg's input.
pub fn kernel<V: Vector>(token: V::Token, radix: usize) -> PassFn<V::Real> {
    with_radix!(token, R = radix, if gathering_pays(V::SET, size_of::<V::Real>()) && has_butterfly(V::SET, R) => of_radix::<V, R>(token))
}

#[inline(always)]
fn of_radix<V: Vector, const R: usize>(token: V::Token) -> PassFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    // SAFETY: the schedule checked that each leg is one of its inputs, and one of its slots. A number fills a segment.
    inlined!(let kernel = move |pass: *const Pass<V::Real>, from: *const V::Real, step: isize, to: *mut V::Real, ahead: &mut Prefetch| unsafe {
        spill_aligned::<V>(2 * R);
        let pass = *pass;
        let (tile, output_step) = (Tile::<V>::at(token, to), (pass.stride * Tile::<V>::SLOT) as isize);
        let rows = [from, from.offset(step), from.wrapping_offset(2 * step), from.wrapping_offset(3 * step)];
        for legs in pass.sites().as_chunks::<R>().0 {
            let outputs = Legs::new(tile.address(legs[0].slot()), output_step);
            butterfly!(R, Forward,
                inlined!(|j| {
                    let input = legs[j].twiddles_by_itself();
                    ComplexVector::gather(token, inlined!(|lane| rows[lane].cast::<Complex<V::Real>>().add(input)))
                }),
                inlined!(|k, y: ComplexVector<V>| y.store_split(outputs.at(k))),
            );
            ahead.advance_by::<V, R>(R);
        }
    });
    PassFn::new::<V>(token, kernel)
}
