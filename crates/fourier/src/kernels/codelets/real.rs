//! A row of H vectors of reals, as a complex one of half its length m and the step of `passes/mirror.rs`.
//!
//! That step is X[k] = f·(Z[m − k]* + i·t·Z[k]), for a factor f and a slope t, which `finish/real.rs` derives. The
//! inverse takes it first, with other tables. So each direction has three vectors for each of the row's.

use num_traits::zero;

use super::interleaved::{stages, transform};
use crate::kernels::Ends;
use crate::kernels::butterflies::{HasButterfly, Ports, Radix};
use crate::kernels::rows::{Context, RowFn};
use crate::simd::{ComplexVector, Interleaved, Vector, inlined, spill_aligned, unroll};

/// Forward, and then inverse.
pub fn kernels<V: Vector, const L: usize, const H: usize>(token: V::Token) -> [RowFn<V::Real>; 2]
where
    Radix<H>: HasButterfly,
{
    inlined!(let prepare = move |context: &Context<V::Real>, ends: Ends<V::Real>| {
        spill_aligned::<V>(2 * H);
        (context.tables::<V::Real>(), ends.scale, V::splat(token, zero()))
    });
    inlined!(let real_first = |x: V| x.shuffled(x.constant(0.0), inlined!(|lane| if lane == 1 { L } else { lane })));
    // SAFETY: these are whole rows and the codelet's own tables, and all of a row is read before any is written.
    inlined!(let forward = move |context: &Context<V::Real>, from, to, count, ends| unsafe {
        let (tables, scale, zeros) = prepare(context, ends);
        for (from, to) in context.rows(from, to, count) {
            let mut z = [zeros; H];
            transform::<V, L, H>(token, tables, scale, &mut Ports::new((), inlined!(|j| V::load(token, from.add(j * L))), inlined!(|first, y| z[first / (L / 2)] = y)));
            // The imaginary part of bin 0 comes out as a difference of two equal products, which is exactly zero.
            unroll!(k in 0..H => mirrored::<V, L, H>(tables, &z, z[0], k).store(to.add(k * L)));
            let mut last = [zero(); L];
            real_first(z[0] - z[0].swap_pairs()).store(last.as_mut_ptr());
            to.add(H * L).copy_from_nonoverlapping(last.as_ptr(), 2);
        }
    });
    // SAFETY: as for the forward one.
    inlined!(let inverse = move |context: &Context<V::Real>, from, to, count, ends| unsafe {
        let (tables, scale, zeros) = prepare(context, ends);
        for (from, to) in context.rows(from, to, count) {
            let mut bins = [zeros; H];
            unroll!(k in 0..H => bins[k] = V::load(token, from.add(k * L)));
            bins[0] = real_first(bins[0]);
            let last = real_first(V::splat(token, *from.add(H * L)));
            transform::<V, L, H>(
                token,
                tables,
                scale,
                &mut Ports::new((), inlined!(|k| mirrored::<V, L, H>(tables, &bins, last, k)), inlined!(|first, y: V| y.store(to.add(2 * first)))),
            );
        }
    });
    [RowFn::new::<V>(token, forward), RowFn::new::<V>(token, inverse)]
}

/// The step for vector `k`. Element m of the row is the first of `end`.
///
/// # Safety
/// The tables must be those of this codelet.
#[inline(always)]
unsafe fn mirrored<V: Vector, const L: usize, const H: usize>(
    tables: *const V::Real,
    row: &[V; H],
    end: V,
    k: usize,
) -> V {
    let first = 1 + stages(H, L) * 2 * (H - 1) + 3 * k;
    // SAFETY: the three vectors for each of the row's follow the twiddles.
    inlined!(let table = |vector: usize| unsafe { V::load(end.token(), tables.add((first + vector) * L)) });
    let after = if k == 0 { end } else { row[H - k] };
    let images = after.permuted(
        row[H - 1 - k],
        inlined!(|lane| if lane < 2 { lane } else { 2 * L - lane / 2 * 2 + lane % 2 }),
    );
    // This is the conjugate of the sum, which the signs of the factor undo.
    Interleaved(row[k].swap_pairs().mul_add(table(0), images))
        .twiddled(ComplexVector { re: table(1), im: table(2) })
        .0
}
