//! The folds of the modified cosine transform, between frames of four quarters and rows of two halves.
//!
//! Each half of a row goes with a quarter that runs forwards, and with one that runs backwards.

use crate::base::Real;
use crate::simd::{Vector, inlined, strips, unroll};

/// For each half: the quarter of a frame that runs forwards, and the one that runs backwards.
const QUARTERS: [[usize; 2]; 2] = [[3, 2], [0, 1]];

/// Folds frames into rows or, for an `inverse`, unfolds rows into frames. There is a weight for each sample of a frame.
/// Panics unless they are as many, and a quarter is not empty.
pub fn fold<V: Vector>(
    token: V::Token,
    weights: &[V::Real],
    inverse: bool,
    input: &[V::Real],
    output: &mut [V::Real],
) {
    let (quarter, samples) = (weights.len() / 4, input.len().max(output.len()));
    assert!(
        quarter > 0
            && weights.len() == 4 * quarter
            && samples == 2 * if inverse { input.len() } else { output.len() }
    );
    let (weights, from, to) = (weights.as_ptr(), input.as_ptr().cast_mut(), output.as_mut_ptr());
    let [mut frame, mut row] = if inverse { [to, from] } else { [from, to] };
    // SAFETY: each strip is within its quarter, of a frame that is whole. Only the output is written.
    V::vectorize(
        token,
        inlined!(move || unsafe {
            let (quarter, weights, inverse, mut left) = (quarter, weights, inverse, samples);
            while left >= 4 * quarter {
                unroll!(half in 0..2 => {
                    let ([forth, back], row) = (QUARTERS[half].map(|index| index * quarter), row.add(half * quarter));
                    inlined!(let reversed = |x: V| x.permuted(x, inlined!(|lane| V::LANES - 1 - lane)));
                    inlined!(let load = |from: *const V::Real, at: usize| V::load(token, from.add(at)));
                    for first in strips(if quarter < V::LANES { 0 } else { quarter }, V::LANES) {
                        let (forth, back) = (forth + first, back + quarter - V::LANES - first);
                        if inverse {
                            let x = load(row, first);
                            (x * load(weights, forth)).store(frame.add(forth));
                            (reversed(x) * load(weights, back)).store(frame.add(back));
                        } else {
                            load(frame, forth).mul_add(load(weights, forth), reversed(load(frame, back) * load(weights, back))).store(row.add(first));
                        }
                    }
                    for j in 0..if quarter < V::LANES { quarter } else { 0 } {
                        one(frame, weights, [forth + j, back + quarter - 1 - j], row.add(j), inverse);
                    }
                });
                (frame, row, left) =
                    (frame.add(4 * quarter), row.add(2 * quarter), left - 4 * quarter);
            }
        }),
    );
}

#[inline(always)]
unsafe fn one<T: Real>(
    frame: *mut T,
    weights: *const T,
    [forth, back]: [usize; 2],
    folded: *mut T,
    inverse: bool,
) {
    // SAFETY: both are samples of the frame.
    unsafe {
        if inverse {
            (*frame.add(forth), *frame.add(back)) =
                (*folded * *weights.add(forth), *folded * *weights.add(back));
        } else {
            *crate::simd::opaque(folded) =
                *frame.add(forth) * *weights.add(forth) + *frame.add(back) * *weights.add(back);
        }
    }
}
