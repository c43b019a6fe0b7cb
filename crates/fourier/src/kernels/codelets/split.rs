//! A row of H split vectors: a butterfly of radix H down its columns, and then the squares of `finish`.

use core::mem::MaybeUninit;

use crate::kernels::butterflies::{HasButterfly, Ports, Radix, butterfly};
use crate::kernels::finish::real::Steps;
use crate::kernels::finish::square;
use crate::kernels::legs::Legs;
use crate::kernels::rows::{Context, RowFn};
use crate::kernels::{Ends, Prefetch, RealTables};
use crate::simd::{
    ComplexVector, Forward, Signed, Vector, inlined, keep_branch, lane_holding, spill_aligned,
    unroll,
};

pub fn kernel<V: Vector, const L: usize, const H: usize>(token: V::Token) -> RowFn<V::Real>
where
    Radix<H>: HasButterfly,
{
    RowFn::new::<V>(
        token,
        // SAFETY: these are whole rows and the codelet's own tables, and all of a row is read before any is written.
        inlined!(move |context: &Context<V::Real>, from, to, count, ends: Ends<V::Real>| unsafe {
            spill_aligned::<V>(2 * H);
            let tables = context.tables::<V::Real>();
            // Taking the lines in reverse order makes the first butterfly an inverse, with its constants as they are.
            let (origin, step) =
                if ends.inverse { (2 * H * L, -2 * L as isize) } else { (0, 2 * L as isize) };
            for (from, to) in context.rows(from, to, count) {
                let inputs = Legs::new(from.add(origin), step);
                let mut lines = [ComplexVector::<V>::zero(token); H];
                butterfly!(
                    H,
                    Forward,
                    inlined!(|j| ComplexVector::load_interleaved(
                        token,
                        if j == 0 { from } else { inputs.at(j) }.cast(),
                        L
                    )),
                    inlined!(|k, y| lines[k] = if k > 0 {
                        y * ComplexVector::load_split(token, tables.add((2 * k - 1) * L))
                    } else {
                        y
                    }),
                );
                if ends.scale != num_traits::one() {
                    keep_branch();
                    unroll!(k in 0..H => lines[k] = lines[k].scaled(V::splat(token, ends.scale)));
                }
                unroll!(index in 0..H.div_ceil(L / 2) => {
                    let first = (index * L / 2).min(H - L / 2);
                    let mut ports = Ports::new(
                        Signed(V::load(token, tables)),
                        inlined!(|k| lines[first + k]),
                        inlined!(|k, y: V| y.store(to.add(2 * (first + k * H)))),
                    );
                    square::<V, L>(&mut ports, inlined!(|column| lane_holding::<V::Real>(L, column)));
                });
            }
        }),
    )
}

/// For rows of as many reals, forward and then inverse. With a constant height, the compiler keeps the tile of
/// `finish/real.rs` in registers.
pub fn real_kernels<V: Vector, const L: usize, const H: usize>(
    token: V::Token,
) -> [RowFn<V::Real>; 2]
where
    Radix<H>: HasButterfly,
{
    // SAFETY: there are H slots at both.
    inlined!(let down = move |from: *const V::Real, to: *mut V::Real| unsafe {
        butterfly!(
            H,
            Forward,
            inlined!(|j| ComplexVector::<V>::load_split(token, from.add(j * 2 * L))),
            inlined!(|k, y: ComplexVector<V>| y.store_split(to.add(k * 2 * L))),
        )
    });
    // SAFETY: these are whole rows and the codelet's own tables, and the tile has a slot to spare.
    inlined!(let rows = move |context: &Context<V::Real>, from, to, count, scale, inverse: bool| unsafe {
        spill_aligned::<V>(4 * H);
        let (steps, idle) = (Steps::<V, L> { token, tables: &*context.tables::<RealTables<V::Real>>(), height: H }, &mut Prefetch::none());
        for (from, to) in context.rows(from, to, count) {
            let mut tile = MaybeUninit::<[[ComplexVector<V>; H]; 2]>::uninit();
            let tile = tile.as_mut_ptr().cast::<V::Real>();
            if inverse {
                steps.to_slots(from, tile, tile, scale, idle);
                down(tile, to);
            } else {
                down(from, tile);
                steps.to_bins(tile, to, scale, idle);
            }
        }
    });
    [
        RowFn::new::<V>(
            token,
            inlined!(move |context, from, to, count, ends| rows(
                context, from, to, count, ends.scale, false
            )),
        ),
        RowFn::new::<V>(
            token,
            inlined!(move |context, from, to, count, ends| rows(
                context, from, to, count, ends.scale, true
            )),
        ),
    ]
}
