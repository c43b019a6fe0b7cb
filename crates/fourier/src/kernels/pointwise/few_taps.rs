//! The defining sum along a line whose whole kernel stays in the registers.
//!
//! With so few taps, no two are a vector apart to share a load, and a load that straddles two cache lines takes as long as
//! two products. So only some taps load their samples, and those between them shuffle the two nearest loads.

use core::mem::MaybeUninit;

use super::taps::whole_sum;
use crate::kernels::WIDEST;
use crate::simd::{NEAR, Vector, each_strip_with, inlined, unroll};

/// The most reals in such a kernel, which leave room for the sums in 16 registers.
pub const FEW_WEIGHTS: usize = 10;

/// The vectors that are summed together, so that neither waits for the other's products.
const ABREAST: usize = 2;
/// The samples are read for at least this width.
pub const LEAST_FEW_WIDTH: usize = ABREAST * WIDEST;

/// The reals that a sum reads before its last sample, if its first is so far before that. The loads are then a whole number
/// of [`NEAR`] from the last, which tends to be aligned as the output is.
pub const fn few_reach(reach: usize) -> usize {
    reach.next_multiple_of(NEAR)
}

/// Writes `width` reals. The first sum's last sample meets the first tap, and is its [`few_reach`] after `from`.
///
/// # Safety
/// The samples from there must be readable, to those of the last sum or of [`LEAST_FEW_WIDTH`]. The outputs must be writable,
/// and apart from them.
pub unsafe fn sum<V: Vector>(
    token: V::Token,
    kernel: &[V::Real],
    is_complex: bool,
    (from, to): (*const V::Real, *mut V::Real),
    width: usize,
) {
    macro_rules! by_len {
        ($($parts:literal: $($taps:literal)*;)*) => {
            match (1 + usize::from(is_complex), kernel.len() >> usize::from(is_complex)) {
                $($(($parts, $taps) => line::<V, $taps, $parts>,)*)*
                _ => unreachable!("a longer kernel has terms"),
            }
        };
    }
    let line = by_len!(1: 1 2 3 4 5 6 7 8 9 10; 2: 1 2 3 4 5;);
    // SAFETY: the kernel has that many taps, and the rest are the conditions above.
    unsafe {
        if width >= ABREAST * V::LANES {
            return line(token, kernel.as_ptr(), from, to, width);
        }
        let mut sums = MaybeUninit::<[V; ABREAST]>::uninit();
        line(token, kernel.as_ptr(), from, sums.as_mut_ptr().cast(), ABREAST * V::LANES);
        to.copy_from_nonoverlapping(sums.as_ptr().cast(), width);
    }
}

/// For N taps of P parts, and a width that fills the vectors.
unsafe fn line<V: Vector, const N: usize, const P: usize>(
    token: V::Token,
    kernel: *const V::Real,
    from: *const V::Real,
    to: *mut V::Real,
    width: usize,
) {
    // SAFETY: each strip is within the outputs, and its last load is that of its last samples.
    inlined!(let run = move || unsafe {
        let none = [V::splat(token, num_traits::zero()); P];
        let mut taps = [none; N];
        unroll!(tap in 0..N => unroll!(part in 0..P => taps[tap][part] = V::splat(token, *kernel.add((N - 1 - tap) * P + part))));
        inlined!(let moved = |(from, to): (*const V::Real, *mut V::Real), by: usize| (from.add(by), to.add(by)));
        each_strip_with(width, ABREAST * V::LANES, (from, to), moved, inlined!(|(from, to)| {
            let mut sums = [none; ABREAST];
            unroll!(tap in 0..N => unroll!(vector in 0..ABREAST => {
                let samples = V::load_near(token, from.add(vector * V::LANES), const { few_reach((N - 1) * P) - (N - 1) * P } + tap * P);
                unroll!(part in 0..P => sums[vector][part] = samples.mul_add(taps[tap][part], sums[vector][part]));
            }));
            unroll!(vector in 0..ABREAST => whole_sum(sums[vector]).store(to.add(vector * V::LANES)));
        }));
    });
    V::vectorize(token, run);
}
