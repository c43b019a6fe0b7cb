//! A row of H split vectors: a butterfly of radix H down its columns, and then the squares of `finish`.

use num_traits::one;

use crate::kernels::Ends;
use crate::kernels::butterflies::{HasButterfly, Radix};
use crate::kernels::finish::square;
use crate::kernels::rows::{Context, RowFn};
use crate::simd::{
    ComplexVector, Signed, Vector, align_stack, inlined, keep_branch, lane_holding, unroll,
};

#[inline(always)]
pub fn kernel<V: Vector, const L: usize, const H: usize>(token: V::Token) -> RowFn<V::Real>
where
    Radix<H>: HasButterfly,
{
    RowFn::new::<V>(
        token,
        // SAFETY: these are whole rows and the codelet's own tables, and all of a row is read before any is written.
        inlined!(move |context: &Context<V::Real>, from, to, count, ends: Ends<V::Real>| unsafe {
            align_stack::<V>();
            let tables = context.tables::<V::Real>();
            context.each_row(from, to, count, inlined!(|from, to| {
                let (sign, mut lines) = (Signed(V::load(token, tables)), [ComplexVector::<V>::zero(token); H]);
                Radix::<H>::signed(
                    sign,
                    inlined!(|j| ComplexVector::load_interleaved(token, from.add(2 * j * L).cast(), L)),
                    inlined!(|k, y| lines[k] = if k > 0 { y * ComplexVector::load_split(token, tables.add((2 * k - 1) * L)) } else { y }),
                );
                if ends.scale != one() {
                    keep_branch();
                    unroll!(k in 0..H => lines[k] = lines[k].scaled(V::splat(token, ends.scale)));
                }
                unroll!(index in 0..H.div_ceil(L / 2) => {
                    let first = (index * L / 2).min(H - L / 2);
                    square::<V, L>(
                        sign,
                        inlined!(|k| lines[first + k]),
                        inlined!(|column| lane_holding::<V::Real>(L, column)),
                        inlined!(|k, y: V| y.store(to.add(2 * (first + k * H)))),
                    );
                });
            }));
        }),
    )
}
