//! The defining sum of a convolution, with a patch of outputs in the registers.
//!
//! A patch is a vector of neighbouring outputs from each of a few rows. A single line is taken as rows that are one vector
//! long. Taps that are a row apart meet the same samples, each for another row of the patch, so they make one [`Term`]
//! and share its loads.
//!
//! Each addition that a product goes through can cost a rounding. So only a short run of terms is
//! summed in turn, and the runs' sums are added in pairs, as the digits of a binary counter carry.

use core::mem::MaybeUninit;

use num_traits::zero;

use crate::kernels::legs::Legs;
use crate::simd::{Vector, inlined, strips, unroll};

/// The most rows in a patch, which are enough to hide the latency of a multiply-add.
pub const PATCH_ROWS: usize = 8;
/// The most taps in a term.
pub const TERM_TAPS: usize = 4;

/// Taps that are a row apart.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// The reals from the first sample of an output's sum to the one that the first tap meets, for each of two layouts.
    pub offsets: [usize; 2],
    /// The index of its first weight, and their number.
    pub first: usize,
    pub len: u8,
    pub ends_run: bool,
}

/// The sums for a box of outputs.
#[derive(Clone, Copy)]
pub struct TapSums<'a, T> {
    pub terms: &'a [Term],
    /// Which of their offsets to use.
    pub layout: usize,
    /// The parts of a tap are neighbours, if the samples are complex.
    pub weights: &'a [T],
    pub is_complex: bool,
    /// The number of rows and the reals between them, in the samples and in the outputs, unless it is one line.
    pub rows: Option<[usize; 3]>,
    /// The reals in a row.
    pub width: usize,
    /// The reals that can be read past the last sample of any sum.
    pub spare: usize,
}

/// # Safety
/// Every sample that a tap meets must be readable, and each term must have its weights. The outputs must be writable,
/// and apart from the samples.
pub unsafe fn sum<V: Vector>(
    token: V::Token,
    sums: &TapSums<'_, V::Real>,
    from: *const V::Real,
    to: *mut V::Real,
) {
    let lanes = V::LANES;
    // SAFETY: these are the same outputs, and a patch that is narrow reads on only where there is room.
    unsafe {
        match sums.rows {
            None if sums.width >= lanes => {
                rows::<V>(token, sums, [sums.width / lanes, lanes, lanes], lanes, from, to);
                if !sums.width.is_multiple_of(lanes) {
                    let last = sums.width - lanes;
                    patches::<V, 1>(
                        token,
                        sums,
                        [1, lanes, lanes],
                        lanes,
                        from.add(last),
                        to.add(last),
                    );
                }
            }
            None => patches::<V, 1>(token, sums, [1, lanes, lanes], sums.width, from, to),
            Some(all) if sums.width + sums.spare < lanes => {
                patches::<V, 1>(token, sums, all, sums.width, from, to)
            }
            Some(all) => rows::<V>(token, sums, all, sums.width, from, to),
        }
    }
}

/// Covers the rows with the tallest patches. The last may overlap the one before it.
#[inline(always)]
unsafe fn rows<V: Vector>(
    token: V::Token,
    sums: &TapSums<'_, V::Real>,
    [count, pitch, to_pitch]: [usize; 3],
    width: usize,
    from: *const V::Real,
    to: *mut V::Real,
) {
    let tall = if count > PATCH_ROWS && count % PATCH_ROWS > 4 {
        count
    } else {
        count - count % PATCH_ROWS
    };
    let first = if count - tall > 1 && count >= 4 { tall.min(count - 4) } else { tall };
    // SAFETY: these are some of the rows of `sum`.
    unsafe {
        if tall > 0 {
            patches::<V, PATCH_ROWS>(token, sums, [tall, pitch, to_pitch], width, from, to);
        }
        let (left, from, to) = (
            [count - first, pitch, to_pitch],
            from.wrapping_add(first * pitch),
            to.wrapping_add(first * to_pitch),
        );
        match left[0] {
            0 => {}
            1..4 => patches::<V, 1>(token, sums, left, width, from, to),
            _ => patches::<V, 4>(token, sums, left, width, from, to),
        }
    }
}

/// # Safety
/// As for [`sum`], with `R` rows or more. Unless `R` is 1, whole vectors are read.
#[inline(never)]
unsafe fn patches<V: Vector, const R: usize>(
    token: V::Token,
    sums: &TapSums<'_, V::Real>,
    [rows, pitch, to_pitch]: [usize; 3],
    width: usize,
    from: *const V::Real,
    to: *mut V::Real,
) {
    // SAFETY: each patch is within the rows, and the first `held` sums are written.
    V::vectorize(
        token,
        inlined!(move || unsafe {
            let (TapSums { terms, layout, weights, is_complex, .. }, from, to) = (*sums, from, to);
            let (rows, pitch, to_pitch, width, layout) = (rows, pitch, to_pitch, width, layout & 1);
            let (count, parts, none) =
                (width.min(V::LANES), 1 + usize::from(is_complex), V::splat(token, zero()));
            // The sums that still lack a partner, from the largest to the smallest.
            let mut waiting = [MaybeUninit::<[V; R]>::uninit(); usize::BITS as usize];
            let mut turned = MaybeUninit::<[V; R]>::uninit();
            for row in strips(rows, R) {
                for first in strips(width, V::LANES) {
                    let (from, mut part) = (from.add(row * pitch + first), parts);
                    let mut patch = loop {
                        part -= 1;
                        let (mut patch, mut held, mut runs) = ([none; R], 0, 0_usize);
                        for term in terms {
                            let samples = Legs::new(from.add(term.offsets[layout]), pitch as isize);
                            let weights = weights.as_ptr().add(term.first + part);
                            inlined!(let add_term = |patch: &mut [V; R], len: usize| {
                                let mut taps = [none; TERM_TAPS];
                                unroll!(tap in 0..TERM_TAPS => if tap < len { taps[tap] = V::splat(token, *weights.add(tap * parts)) });
                                unroll!(row in 0..R + TERM_TAPS - 1 => if row + 1 < R + len {
                                    let x = if R == 1 && count < V::LANES { V::load_first(token, samples.at(row), count) } else { V::load(token, samples.at(row)) };
                                    unroll!(tap in 0..TERM_TAPS => if tap < len && row.wrapping_sub(tap) < R {
                                        patch[(row.wrapping_sub(tap)) % R] = x.mul_add(taps[tap], patch[(row.wrapping_sub(tap)) % R]);
                                    });
                                });
                            });
                            match term.len {
                                1 => add_term(&mut patch, 1),
                                2 => add_term(&mut patch, 2),
                                3 => add_term(&mut patch, 3),
                                _ => add_term(&mut patch, TERM_TAPS),
                            }
                            if term.ends_run {
                                runs += 1;
                                for _ in 0..runs.trailing_zeros() {
                                    held -= 1;
                                    add(&mut patch, waiting.get_unchecked(held).assume_init_ref());
                                }
                                waiting.get_unchecked_mut(held).write(patch);
                                (patch, held) = ([none; R], held + 1);
                            }
                        }
                        while held > 0 {
                            held -= 1;
                            add(&mut patch, waiting.get_unchecked(held).assume_init_ref());
                        }
                        if part == 0 {
                            break patch;
                        }
                        // The imaginary parts of the taps turn their sum by a right angle.
                        let signs = none.constant(-1.0).zip_in_segments(none.constant(1.0)).0;
                        unroll!(row in 0..R => patch[row] = patch[row].swap_pairs() * signs);
                        core::hint::black_box(turned.write(patch));
                    };
                    if is_complex {
                        add(&mut patch, turned.assume_init_ref());
                    }
                    let outputs = Legs::new(to.add(row * to_pitch + first), to_pitch as isize);
                    if count == V::LANES {
                        unroll!(row in 0..R => patch[row].store(outputs.at(row)));
                    } else {
                        unroll!(row in 0..R => patch[row].store_first(outputs.at(row), count));
                    }
                }
            }
        }),
    );
}

#[inline(always)]
fn add<V: Vector, const R: usize>(sums: &mut [V; R], more: &[V; R]) {
    unroll!(row in 0..R => sums[row] = sums[row] + more[row]);
}
