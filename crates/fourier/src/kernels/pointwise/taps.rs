//! The defining sum of a convolution, with a patch of outputs in the registers.
//!
//! A patch is a vector of neighbouring outputs from each of a few rows. A single line is taken as rows that are one vector
//! long. Taps that are a row apart meet the same samples, each for another row of the patch, so a column of a [`Term`]
//! shares its loads.
//!
//! Each addition that a product goes through can cost a rounding. So only a short run of terms is
//! summed in turn, and the runs' sums are added in pairs, as the digits of a binary counter carry.

use core::mem::MaybeUninit;

use num_traits::zero;

use crate::kernels::legs::Legs;
use crate::simd::{Vector, VectorSet, inlined, strips, unroll};

/// The most rows in a patch, which are enough to hide the latency of a multiply-add.
pub const PATCH_ROWS: usize = 8;
/// In a sum.
pub const MOST_RUNS: usize = 1 << 30;
/// The most rows in a term.
pub const TERM_TAPS: usize = 4;

/// Neighbouring columns of taps, which are a row apart in each.
#[derive(Clone, Copy, Debug)]
pub struct Term {
    /// The reals from the first sample of an output's sum to the one that the first tap meets, for each of two layouts.
    pub offsets: [usize; 2],
    /// The index of its first weight. They are column after column.
    pub first: usize,
    /// Neither is 0.
    pub columns: u8,
    pub rows: u8,
    pub ends_run: bool,
}

/// The sums for a box of outputs.
#[derive(Clone, Copy)]
pub struct TapSums<'a, T> {
    pub terms: &'a [Term],
    /// Which of their offsets to use.
    pub layout: usize,
    /// The reals from the sample that one column meets to the next one's.
    pub step: usize,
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
/// Every sample that a tap meets must be readable, and each term must have its weights. They must be under [`MOST_RUNS`].
/// The outputs must be writable,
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
            Some([count, pitch, to_pitch]) => {
                let tall = match lanes.saturating_sub(sums.width + sums.spare) {
                    0 => count,
                    lacking => count.saturating_sub(lacking.div_ceil(pitch)),
                };
                rows::<V>(token, sums, [tall, pitch, to_pitch], sums.width, from, to);
                if tall < count {
                    patches::<V, 1>(
                        token,
                        sums,
                        [count - tall, pitch, to_pitch],
                        sums.width,
                        from.add(tall * pitch),
                        to.add(tall * to_pitch),
                    );
                }
            }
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
            let (TapSums { terms, layout, step, weights, is_complex, .. }, from, to) =
                (*sums, from, to);
            let (rows, pitch, to_pitch, width, layout) = (rows, pitch, to_pitch, width, layout & 1);
            let (count, parts, none) =
                (width.min(V::LANES), 1 + usize::from(is_complex), V::splat(token, zero()));
            let shifts = const { R > 1 && matches!(V::SET, VectorSet::Avx512) }
                && [pitch, step, count] == [V::LANES, parts, V::LANES];
            // The sums that still lack a partner, from the largest to the smallest.
            let mut waiting = [MaybeUninit::<[V; R]>::uninit(); MOST_RUNS.ilog2() as usize];
            let mut turned = MaybeUninit::<[V; R]>::uninit();
            for row in strips(rows, R) {
                for first in strips(width, V::LANES) {
                    let (from, mut part) = (from.add(row * pitch + first), parts);
                    let mut patch = loop {
                        part -= 1;
                        let (mut patch, mut held, mut runs) = ([none; R], 0, 0_usize);
                        for term in terms {
                            let (mut from, mut weights, mut columns) = (
                                from.add(term.offsets[layout]),
                                weights.as_ptr().add(term.first + part),
                                term.columns,
                            );
                            if shifts && term.rows == 1 {
                                for _ in 0..columns / 2 {
                                    if is_complex {
                                        add_two::<V, R, 2>(&mut patch, from, weights)
                                    } else {
                                        add_two::<V, R, 1>(&mut patch, from, weights)
                                    }
                                    (from, weights) = (
                                        from.wrapping_add(2 * parts),
                                        weights.wrapping_add(2 * parts),
                                    );
                                }
                                columns %= 2;
                            }
                            inlined!(let add_term = |patch: &mut [V; R], len: usize| {
                            for _ in 0..columns {
                                                           let (samples, mut taps) = (Legs::new(from, pitch as isize), [none; TERM_TAPS]);
                                                           unroll!(tap in 0..TERM_TAPS => if tap < len { taps[tap] = V::splat(token, *weights.add(tap * parts)) });
                                                           unroll!(row in 0..R + TERM_TAPS - 1 => if row + 1 < R + len {
                                                               let is_part = R == 1 && count < V::LANES;
                                                               let x = if is_part { V::load_first(token, samples.at(row), count) } else { V::load(token, samples.at(row)) };
                                                               unroll!(tap in 0..TERM_TAPS => if let Some(sum) = patch.get_mut(row.wrapping_sub(tap)) && tap < len {
                                                                   *sum = x.mul_add(taps[tap], *sum);
                                                               });
                                                           });
                                                           (from, weights) = (samples.at(0).wrapping_add(step), weights.wrapping_add(len * parts));
                                                       }
                                                   });
                            match term.rows {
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

/// Adds two neighbouring taps along a line whose samples have so many parts. A load of the widest vectors nearly always
/// straddles two cache lines, so the second tap takes the first one's samples, shifted.
///
/// # Safety
/// The samples of both, and their weights, must be readable.
#[inline(always)]
unsafe fn add_two<V: Vector, const R: usize, const PARTS: usize>(
    patch: &mut [V; R],
    from: *const V::Real,
    weights: *const V::Real,
) {
    let (token, mut x) = (patch[0].token(), *patch);
    // SAFETY: these are the conditions above.
    unsafe {
        let taps = [V::splat(token, *weights), V::splat(token, *weights.add(PARTS))];
        unroll!(row in 0..R => x[row] = V::load(token, from.add(row * V::LANES)));
        unroll!(row in 0..R => {
            let next = match x.get(row + 1) {
                Some(&after) => x[row].permuted(after, inlined!(|lane| lane + PARTS)),
                None => V::load(token, from.add(row * V::LANES + PARTS)),
            };
            patch[row] = next.mul_add(taps[1], x[row].mul_add(taps[0], patch[row]));
        });
    }
}
