//! A row of H interleaved vectors, as a matrix with a column to each of the W complex lanes.
//!
//! A butterfly of radix H goes down the columns, and its outputs are twiddled. If H is W or more, W of those,
//! transposed, are the legs of a butterfly of radix W, which gives W runs of the row's outputs. The last square may
//! overlap the one before.
//!
//! With fewer vectors, H is a power of two. Each stage then trades the bits of a vector's number for as many of a
//! lane's, from the highest, and is a butterfly over those. The digits of an output's number end up in the lanes in
//! reverse order, which one more shuffle undoes.

use crate::kernels::Ends;
use crate::kernels::butterflies::{HasButterfly, Ports, Radix, across_pairs, butterfly};
use crate::kernels::rows::{Context, RowFn};
use crate::simd::{
    ComplexVector, Interleaved, Signed, Vector, inlined, keep_branch, spill_aligned, unroll,
};

/// The butterflies after the first, each of which has twiddles before it. A vector has so many reals.
pub const fn stages(height: usize, lanes: usize) -> usize {
    if lanes <= 2 {
        0
    } else if height >= lanes / 2 {
        1
    } else {
        (lanes / 2).ilog2().div_ceil(height.ilog2()) as usize
    }
}

pub fn kernel<V: Vector, const L: usize, const H: usize>(token: V::Token) -> RowFn<V::Real>
where
    Radix<H>: HasButterfly,
{
    RowFn::new::<V>(
        token,
        // SAFETY: these are whole rows and the codelet's own tables, and all of a row is read before any is written.
        inlined!(move |context: &Context<V::Real>, from, to, count, ends: Ends<V::Real>| unsafe {
            spill_aligned::<V>(H);
            let tables = context.tables::<V::Real>();
            for (from, to) in context.rows(from, to, count) {
                transform::<V, L, H>(
                    token,
                    tables,
                    ends.scale,
                    &mut Ports::new(
                        (),
                        inlined!(|j| V::load(token, from.add(j * L))),
                        inlined!(|first, y: V| y.store(to.add(2 * first))),
                    ),
                );
            }
        }),
    )
}

/// Takes each vector of the row, and hands over each of its outputs with the number of the first.
///
/// # Safety
/// The tables must be the sign, and then the twiddles of each stage.
#[inline(always)]
pub unsafe fn transform<V: Vector, const L: usize, const H: usize>(
    token: V::Token,
    tables: *const V::Real,
    scale: V::Real,
    ports: &mut Ports<(), impl Fn(usize) -> V, impl FnMut(usize, V)>,
) where
    Radix<H>: HasButterfly,
{
    let (input, output) = (&ports.x, &mut ports.y);
    // SAFETY: the tables have that many vectors.
    inlined!(let table = |vector: usize| unsafe { V::load(token, tables.add(vector * L)) });
    inlined!(let twiddled = |stage: usize, k: usize, y: Interleaved<V>| match k == 0 || stage == stages(H, L) {
        true => y.0,
        false => {
            let first = 1 + 2 * (stage * (H - 1) + k - 1);
            y.twiddled(ComplexVector { re: table(first), im: table(first + 1) }).0
        }
    });
    let (sign, mut lines) = (Signed(table(0)), [table(0); H]);
    butterfly!(
        H,
        sign,
        inlined!(|j| Interleaved(input(j))),
        inlined!(|k, y| lines[k] = twiddled(0, k, y)),
    );
    if scale != num_traits::one() {
        keep_branch();
        unroll!(k in 0..H => lines[k] = lines[k] * V::splat(token, scale));
    }
    if const { L == 2 } {
        unroll!(k in 0..H => output(k, lines[k]));
    } else if const { H >= L / 2 } {
        unroll!(square in 0..H.div_ceil(L / 2) => {
            let (first, mut columns) = ((square * L / 2).min(H - L / 2), lines);
            Interleaved::transpose(&mut columns[first..]);
            across_pairs::<V, _>(&mut Ports::new(
                sign,
                inlined!(|j| Interleaved(columns[first + j])),
                inlined!(|k, y: Interleaved<V>| output(first + k * H, y.0)),
            ));
        });
    } else {
        // With 2 or 4 vectors of 4 or 8 numbers, the last stage always takes one bit.
        let bits = H.ilog2() as usize;
        unroll!(stage in 0..stages(H, L).saturating_sub(1) => {
            let lowest_block = (L / 2) >> ((stage + 1) * bits);
            unroll!(bit in 0..H.ilog2() as usize => trade::<V, H>(&mut lines, 1 << bit, lowest_block << bit));
            let legs = lines;
            butterfly!(H, sign, inlined!(|j| Interleaved(legs[j])), inlined!(|k, y| lines[k] = twiddled(stage + 1, k, y)));
        });
        trade::<V, H>(&mut lines, 1, 1);
        inlined!(let in_order = |x: V| Interleaved(x.permuted(x, inlined!(|lane| 2 * with_digits_reversed(lane / 2, H, L / 2) + lane % 2))));
        unroll!(pair in 0..H / 2 => {
            let (even, odd) = (in_order(lines[2 * pair]), in_order(lines[2 * pair + 1]));
            output(pair * L / 2, (even + odd).0);
            output((pair + H / 2) * L / 2, (even - odd).0);
        });
    }
}

/// Trades the bit of each vector's number that is worth `gap` for that of each lane's that is worth `block`.
#[inline(always)]
fn trade<V: Vector, const H: usize>(lines: &mut [V; H], gap: usize, block: usize) {
    unroll!(pair in 0..H / 2 => {
        let low = pair / gap * 2 * gap + pair % gap;
        (lines[low], lines[low + gap]) = Interleaved::trade(lines[low], lines[low + gap], block);
    });
}

/// The lane that holds output `k` of a run of `width`, whose digits are of this radix but for a last bit.
#[inline(always)]
const fn with_digits_reversed(k: usize, radix: usize, width: usize) -> usize {
    let middle = if width == 2 * radix { 0 } else { k & radix };
    k % radix * (width / radix) + middle + k / (width / 2)
}
