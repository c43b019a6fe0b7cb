//! Walks slices a vector at a time. The closures must be `#[inline(always)]`.

#![allow(
    unsafe_code,
    reason = "checks of bounds, and clearing a buffer, would be much of a short sum"
)]

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::Float;
use crate::simd::{Vector, cold};

/// The vectors in a run.
pub const RUN: usize = 16;

/// The vector of this index in one or two equally long slices. The last is filled with `padding`.
#[inline(always)]
pub fn vectors_at<T: Float, V: Vector, const M: usize>(
    simd: V::Token,
    slices: [&[T]; M],
    index: usize,
    padding: f64,
) -> [V; M] {
    const { assert!(M <= 2) };
    let (mut vectors, len) = ([V::filled(simd, 0.0); M], slices[0].len().min(slices[M - 1].len()));
    if index < len / V::LANES {
        for i in 0..M {
            // SAFETY: both slices have that many whole vectors.
            vectors[i] = V::read(simd, unsafe {
                slices[i].get_unchecked(index * V::LANES..(index + 1) * V::LANES)
            });
        }
    } else {
        cold();
        for i in 0..M {
            vectors[i] = V::read_padded(simd, &slices[i][len / V::LANES * V::LANES..len], padding);
        }
    }
    vectors
}

/// Calls `visit` with the position and value of each vector of one or two equally long slices, filling
/// the last with its `padding`.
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
    let (first, last) = (slices[0].chunks_exact(V::LANES), slices[M - 1].chunks_exact(V::LANES));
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

/// Prepares each index of a run, and then finishes each.
///
/// Two short loops keep their constants in registers and overlap their rounds, which one long loop cannot do.
/// Work that is not long gets just one.
#[inline(always)]
pub fn in_two_loops<X: Copy, const MOST: usize>(
    is_long: bool,
    run: Range<usize>,
    mut prepare: impl FnMut(usize) -> X,
    mut finish: impl FnMut(usize, X),
) {
    if !is_long {
        for index in run {
            let prepared = prepare(index);
            finish(index, prepared);
        }
        return;
    }
    let mut slots = [MaybeUninit::uninit(); MOST];
    let slots = &mut slots[..run.len()];
    for (at, slot) in slots.iter_mut().enumerate() {
        slot.write(prepare(run.start + at));
    }
    for (at, slot) in slots.iter().enumerate() {
        // SAFETY: the loop above wrote each.
        finish(run.start + at, unsafe { slot.assume_init() });
    }
}
