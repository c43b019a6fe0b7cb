//! Walks slices a vector at a time.

use crate::Float;
use crate::simd::Vector;

/// Calls `visit` with the position and value of each vector of one or two equally long slices, filling
/// the last with its `padding`. `visit` must be `#[inline(always)]`.
#[inline(always)]
pub fn for_each_vector<T: Float, V: Vector, const M: usize>(
    simd: V::Token,
    slices: [&[T]; M],
    padding: [f64; M],
    mut visit: impl FnMut(usize, [V; M]),
) {
    let len = slices[0].len();
    let whole = len / V::LANES;
    let mut vectors = [V::filled(simd, 0.0); M];
    let [first, last] = [slices[0], slices[M - 1]].map(|slice| slice.chunks_exact(V::LANES));
    for (position, (first, last)) in first.zip(last).enumerate() {
        vectors[0] = V::read(simd, first);
        vectors[M - 1] = V::read(simd, last);
        visit(position, vectors);
    }
    if !len.is_multiple_of(V::LANES) {
        for ((vector, slice), padding) in vectors.iter_mut().zip(slices).zip(padding) {
            *vector = V::read_padded(simd, &slice[whole * V::LANES..], padding);
        }
        visit(whole, vectors);
    }
}
