//! Rows that are one butterfly each. They stay interleaved, with a row to each complex lane.

use alloc::sync::Arc;

use num_complex::Complex;

use crate::base::Real;
use crate::kernels::butterflies::{HasButterfly, Radix, butterfly, has_butterfly, with_radix};
use crate::kernels::rows::{Context, RowFn};
use crate::kernels::{Ends, Kernels, RowKernel};
use crate::simd::{
    Interleaved, SEGMENT_BYTES, Signed, Vector, VectorSet, inlined, keep_branch, opaque,
    spill_aligned, unroll,
};

/// A row of one butterfly moves a segment at a time, so four segments would only add shuffles.
pub const WIDEST_FOR_BUTTERFLY_ROWS: VectorSet = VectorSet::Avx2;

pub fn butterfly_rows<T: Real>(kernels: &dyn Kernels<T>, radix: usize) -> RowKernel<T> {
    let signs = Arc::new([T::one(), -T::one()]);
    // SAFETY: the kernel takes its sign as its table, and rows of that many complex numbers.
    unsafe {
        RowKernel::new([kernels.whole(radix); 2], [2 * radix; 2], signs, |signs, way| {
            &raw const signs[way as usize]
        })
    }
}

pub fn kernel<V: Vector, const L: usize>(token: V::Token, radix: usize) -> RowFn<V::Real> {
    with_radix!(
        token, R = radix,
        if has_butterfly(V::SET, R) && V::SET as u8 <= WIDEST_FOR_BUTTERFLY_ROWS as u8 => of_radix::<V, L, R>(token)
    )
}

/// Stores are what limits rows of one butterfly, so they are whole vectors where that takes one more
/// shuffle.
const fn stores_whole<V: Vector>(radix: usize) -> bool {
    size_of::<V>() == 2 * SEGMENT_BYTES && radix.is_multiple_of(V::LANES / 2)
}

/// Spare lanes repeat the first row.
#[inline(always)]
fn of_radix<V: Vector, const L: usize, const R: usize>(token: V::Token) -> RowFn<V::Real>
where
    Radix<R>: HasButterfly,
{
    RowFn::new::<V>(
        token,
        inlined!(move |context: &Context<V::Real>,
                       mut from: *const V::Real,
                       mut to: *mut V::Real,
                       count: usize,
                       ends: Ends<V::Real>| {
            // SAFETY: each segment is inside one of the rows that are left, and all are read before any is written.
            unsafe {
                spill_aligned::<V>(R);
                let sign = Signed(V::splat(token, *context.tables()));
                let scale = V::splat(token, ends.scale);
                let (is_scaled, distances, mut left) =
                    (ends.scale != num_traits::one(), context.distances, count);
                let mut offsets = [[0; 2]; L];
                unroll!(lane in 0..L / 2 => offsets[lane] = [lane as isize * distances[0], lane as isize * distances[1]]);
                loop {
                    if left < L / 2 {
                        keep_branch();
                        unroll!(lane in 0..L / 2 => if lane >= left {
                            offsets[lane] = [0; 2];
                        });
                    }
                    inlined!(let input = move |lane: usize| from.offset(offsets[lane][0]).cast::<Complex<V::Real>>());
                    inlined!(let output = move |lane: usize, k: usize| to.offset(offsets[lane][1]).add(2 * k));
                    inlined!(let store = move |k: usize, step: usize, lane: usize, y: V| y.store_segments(inlined!(|segment| output(segment * step + lane, k))));
                    let mut outputs = [scale; R];
                    butterfly!(
                        R,
                        sign,
                        inlined!(|j| Interleaved::<V>::gather(token, input, j, R)),
                        inlined!(|k, Interleaved::<V>(y)| outputs[k] = y),
                    );
                    if is_scaled {
                        keep_branch();
                        unroll!(k in 0..R => outputs[k] = outputs[k] * scale);
                    }
                    if const { stores_whole::<V>(R) } {
                        unroll!(square in 0..R / (L / 2) => {
                            let first = square * L / 2;
                            Interleaved::transpose(&mut outputs[first..]);
                            unroll!(lane in 0..L / 2 => outputs[first + lane].store(output(lane, first)));
                        });
                    } else if const { Interleaved::<V>::IN_PAIRS } {
                        unroll!(pair in 0..R.div_ceil(2) => {
                            let first = (2 * pair).min(R - 2);
                            let (even, odd) = outputs[first].zip_pairs(outputs[first + 1]);
                            store(first, 2, 0, even);
                            store(first, 2, 1, odd);
                        });
                    } else {
                        unroll!(k in 0..R => store(k, 1, 0, outputs[k]));
                    }
                    if left <= L / 2 {
                        return;
                    }
                    (from, to) = (
                        opaque(from.offset(L as isize / 2 * distances[0])),
                        opaque(to.offset(L as isize / 2 * distances[1])),
                    );
                    left -= L / 2;
                }
            }
        }),
    )
}
