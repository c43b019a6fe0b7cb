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

use crate::base::Real;
use crate::kernels::legs::Legs;
use crate::simd::{Vector, VectorSet, each_strip_with, inlined, unroll};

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

/// A box of outputs: its rows, the reals between them in the samples and in the outputs, and the reals in each.
#[derive(Clone, Copy)]
struct Rows<T> {
    count: usize,
    pitches: [usize; 2],
    width: usize,
    from: *const T,
    to: *mut T,
}

impl<T> Rows<T> {
    fn some(self, first: usize, count: usize) -> Self {
        let (from, to) = (
            self.from.wrapping_add(first * self.pitches[0]),
            self.to.wrapping_add(first * self.pitches[1]),
        );
        Self { count, from, to, ..self }
    }
}

/// # Safety
/// Every sample that a tap meets must be readable, and each term must have its weights. They must be under [`MOST_RUNS`].
/// The outputs must be writable, and apart from the samples.
pub unsafe fn sum<V: Vector>(
    token: V::Token,
    sums: &TapSums<'_, V::Real>,
    from: *const V::Real,
    to: *mut V::Real,
) {
    let (&TapSums { width, spare, .. }, lanes) = (sums, V::LANES);
    // The rows of `single` go one at a time. So do any that are narrower than a vector, with no room to read on.
    let (mut rest, single) = match sums.rows {
        None => {
            let (all, last) = (
                Rows { count: width / lanes, pitches: [lanes; 2], width: lanes, from, to },
                width.saturating_sub(lanes),
            );
            let count = usize::from(!width.is_multiple_of(lanes));
            (
                all,
                Rows {
                    count,
                    width: width - last,
                    from: from.wrapping_add(last),
                    to: to.wrapping_add(last),
                    ..all
                },
            )
        }
        Some([count, pitch, to_pitch]) => {
            let all = Rows { count, pitches: [pitch, to_pitch], width, from, to };
            let last = match lanes.saturating_sub(width + spare) {
                0 => 0,
                lacking => lacking.div_ceil(pitch).min(count),
            };
            (all.some(0, count - last), all.some(count - last, last))
        }
    };
    // SAFETY: these are the same outputs, and each call has the rows of a patch. The last may overlap the one before it.
    unsafe {
        let (all, left) = (rest.count, rest.count % PATCH_ROWS);
        if !sums.is_complex && all >= PATCH_ROWS {
            let tall = if left > 4 { all } else { all - left };
            patches::<V, PATCH_ROWS, 1>(token, sums, &rest.some(0, tall));
            let first = if all - tall > 1 { all - 4 } else { tall };
            rest = rest.some(first, all - first);
        }
        for (rows, is_single) in [(&rest, false), (&single, true)] {
            match (rows.count, sums.is_complex) {
                (0, _) => {}
                (4.., false) if !is_single => patches::<V, 4, 1>(token, sums, rows),
                (4.., true) if !is_single => patches::<V, 4, 2>(token, sums, rows),
                (_, false) => patches::<V, 1, 1>(token, sums, rows),
                (_, true) => patches::<V, 1, 2>(token, sums, rows),
            }
        }
    }
}

/// For each of R rows, a sum for each of the P parts of the taps.
type Patch<V, const R: usize, const P: usize> = [[V; P]; R];

/// # Safety
/// As for [`sum`], with `R` rows or more. Unless `R` is 1, whole vectors are read.
#[inline(never)]
unsafe fn patches<V: Vector, const R: usize, const P: usize>(
    token: V::Token,
    sums: &TapSums<'_, V::Real>,
    rows: &Rows<V::Real>,
) {
    // SAFETY: each patch is within the rows, and the first `held` sums are written.
    V::vectorize(
        token,
        inlined!(move || unsafe {
            let (TapSums { terms, layout, step, weights, .. }, rows) = (*sums, *rows);
            let (layout, none) = (layout & 1, [[V::splat(token, zero()); P]; R]);
            inlined!(let add_term = |patch: &mut Patch<V, R, P>, from: *const V::Real, term: &Term, len: usize| {
                let columns = Columns { from: from.add(term.offsets[layout]), weights: weights.as_ptr().add(term.first), len, step, rows };
                columns.add_all(patch, term.columns);
            });
            // A small kernel is one term, and would spend as long on the list as on its products.
            if let &[term] = terms
                && R * P == PATCH_ROWS
            {
                inlined!(let only = |len: usize| each_patch(rows, inlined!(|from| {
                    let mut patch = none;
                    add_term(&mut patch, from, &term, len);
                    patch
                })));
                match term.rows {
                    1 => return only(1),
                    3 => return only(3),
                    _ => {}
                }
            }
            // The sums that still lack a partner, from the largest to the smallest.
            let mut waiting = [MaybeUninit::<Patch<V, R, P>>::uninit(); MOST_RUNS.ilog2() as usize];
            each_patch(
                rows,
                inlined!(|from| {
                    let (mut patch, mut held, mut runs) = (none, 0, 0_usize);
                    for term in terms {
                        match term.rows {
                            1 => add_term(&mut patch, from, term, 1),
                            2 => add_term(&mut patch, from, term, 2),
                            3 => add_term(&mut patch, from, term, 3),
                            _ => add_term(&mut patch, from, term, TERM_TAPS),
                        }
                        if term.ends_run {
                            runs += 1;
                            for _ in 0..runs.trailing_zeros() {
                                held -= 1;
                                add(&mut patch, waiting.get_unchecked(held).assume_init_ref());
                            }
                            waiting.get_unchecked_mut(held).write(patch);
                            (patch, held) = (none, held + 1);
                        }
                    }
                    while held > 0 {
                        held -= 1;
                        add(&mut patch, waiting.get_unchecked(held).assume_init_ref());
                    }
                    patch
                }),
            );
        }),
    );
}

/// Stores the patch that `sum` gives for the first sample of each.
///
/// # Safety
/// As for [`patches`].
#[inline(always)]
unsafe fn each_patch<V: Vector, const R: usize, const P: usize>(
    rows: Rows<V::Real>,
    mut sum: impl FnMut(*const V::Real) -> Patch<V, R, P>,
) {
    let Rows { count, pitches: [pitch, to_pitch], width, mut from, mut to } = rows;
    // The patches go along the rows or, if those are one vector, down them.
    let is_line = width <= V::LANES;
    let (along, unit, steps) =
        if is_line { (count, R, [pitch, to_pitch]) } else { (width, V::LANES, [1; 2]) };
    let mut rows_left = if is_line { 0 } else { count - R };
    loop {
        inlined!(let moved = |(from, to): (*const V::Real, *mut V::Real), by: usize| (from.wrapping_add(by * steps[0]), to.wrapping_add(by * steps[1])));
        // SAFETY: each row of the patch is one of the outputs'.
        each_strip_with(
            along,
            unit,
            (from, to),
            moved,
            inlined!(|(from, to)| unsafe {
                let (patch, outputs) = (sum(from), Legs::new(to, to_pitch as isize));
                if width >= V::LANES {
                    unroll!(row in 0..R => whole_sum(patch[row]).store(outputs.at(row)));
                } else {
                    unroll!(row in 0..R => whole_sum(patch[row]).store_first(outputs.at(row), width));
                }
            }),
        );
        let by = rows_left.min(R);
        if by == 0 {
            return;
        }
        (from, to, rows_left) =
            (from.wrapping_add(by * pitch), to.wrapping_add(by * to_pitch), rows_left - by);
    }
}

/// Joins the sums for each part of the taps. The imaginary parts turn theirs by a right angle.
#[inline(always)]
pub fn whole_sum<V: Vector, const P: usize>(parts: [V; P]) -> V {
    if const { P == 1 } {
        return parts[0];
    }
    let (signs, _) = parts[0].constant(-1.0).zip_in_segments(parts[0].constant(1.0));
    parts[P - 1].swap_pairs().mul_add(signs, parts[0])
}

#[inline(always)]
fn add<V: Vector, const R: usize, const P: usize>(
    sums: &mut Patch<V, R, P>,
    more: &Patch<V, R, P>,
) {
    unroll!(row in 0..R => unroll!(part in 0..P => sums[row][part] = sums[row][part] + more[row][part]));
}

/// What is left of a term, whose columns have `len` taps.
struct Columns<T> {
    from: *const T,
    weights: *const T,
    len: usize,
    step: usize,
    rows: Rows<T>,
}

impl<T: Real> Columns<T> {
    /// # Safety
    /// So many columns must have their samples and their weights.
    #[inline(always)]
    unsafe fn add_all<V: Vector<Real = T>, const R: usize, const P: usize>(
        mut self,
        patch: &mut Patch<V, R, P>,
        mut count: u8,
    ) {
        // SAFETY: that is the condition above.
        unsafe {
            // A load of the widest vectors nearly always straddles two cache lines, and takes as long as two products.
            if const { R == PATCH_ROWS && matches!(V::SET, VectorSet::Avx512) } && self.step == 1 {
                if count == 5 && self.len < TERM_TAPS {
                    return self.add::<V, R, P, 5>(patch);
                }
                while count >= 3 {
                    if self.len == 1 && count != 3 && count != 6 {
                        self.add::<V, R, P, 4>(patch);
                        count -= 4;
                    } else {
                        self.add::<V, R, P, 3>(patch);
                        count -= 3;
                    }
                }
            }
            for _ in 0..count {
                self.add::<V, R, P, 1>(patch);
            }
        }
    }

    /// Adds the next N columns. Any between the first and the last take their samples from those two.
    ///
    /// # Safety
    /// As for [`Columns::add_all`].
    #[inline(always)]
    unsafe fn add<V: Vector<Real = T>, const R: usize, const P: usize, const N: usize>(
        &mut self,
        patch: &mut Patch<V, R, P>,
    ) {
        let (Self { from, weights, len, rows: Rows { pitches: [pitch, _], width, .. }, .. }, token) =
            (&*self, patch[0][0].token());
        let (samples, mut taps) = (Legs::new(*from, *pitch as isize), [[patch[0]; TERM_TAPS]; N]);
        // SAFETY: these are the conditions above.
        unsafe {
            unroll!(column in 0..N => unroll!(tap in 0..TERM_TAPS => if tap < *len {
                unroll!(part in 0..P => taps[column][tap][part] = V::splat(token, *weights.add((column * len + tap) * P + part)));
            }));
            unroll!(row in 0..R + TERM_TAPS - 1 => if row + 1 < R + len {
                let first = if R == 1 && *width < V::LANES { V::load_first(token, samples.at(row), *width) } else { V::load(token, samples.at(row)) };
                let last = if N > 1 { V::load(token, samples.at(row).add(N - 1)) } else { first };
                unroll!(column in 0..N => {
                    inlined!(let source = |lane: usize| lane + column + if lane + column < V::LANES { 0 } else { V::LANES + 1 - N });
                    let x = if column + 1 == N { last } else if column == 0 { first } else { first.permuted(last, source) };
                    unroll!(tap in 0..TERM_TAPS => if let Some(sums) = patch.get_mut(row.wrapping_sub(tap)) && tap < *len {
                        unroll!(part in 0..P => sums[part] = x.mul_add(taps[column][tap][part], sums[part]));
                    });
                });
            });
        }
        self.from = samples.at(0).wrapping_add(if N > 1 { N } else { self.step });
        self.weights = self.weights.wrapping_add(N * self.len * P);
    }
}
