//! The middle of a fused block: the last butterflies on the way down, the product, and the first on the way back.

use crate::kernels::Prefetch;
use crate::kernels::butterflies::{Ports, across_lanes};
use crate::kernels::finish::square;
use crate::kernels::tile::Tile;
use crate::simd::{
    ComplexVector, Forward, Interleaved, Vector, inlined, kernel_type, spill_aligned, transposed,
    unroll,
};

/// What a middle reads besides its slots.
pub struct Middle<T> {
    /// A whole number of squares.
    pub slots: usize,
    /// A twiddle for each slot, and one more that multiplies them all, unless it is null.
    pub fine: *const T,
    pub coarse: *const T,
    /// The bins of the kernel, unless it stops half way.
    pub response: *const T,
    /// Of the bins, if it does.
    pub scale: T,
}

kernel_type! {
    /// The slots at `from`, at `to` and in the tables must be there. The first two are the same or apart.
    pub struct MiddleFn<T>(fn(middle: &Middle<T>, from: *const T, to: *mut T, ahead: &mut Prefetch));
}

/// From slots to bins, from bins through the product to slots, and both at once. Unless it goes `across` the lanes, each
/// of them is a block of its own.
pub fn kernels<V: Vector, const L: usize>(token: V::Token, across: bool) -> [MiddleFn<V::Real>; 3] {
    if across {
        [
            of_squares::<V, L, true, false>(token),
            of_squares::<V, L, false, true>(token),
            of_squares::<V, L, true, true>(token),
        ]
    } else {
        let product = of_lanes::<V, true>(token);
        [of_lanes::<V, false>(token), product, product]
    }
}

#[inline(always)]
fn swapped<V: Vector>(z: ComplexVector<V>) -> ComplexVector<V> {
    ComplexVector { re: z.im, im: z.re }
}

#[inline(always)]
fn of_lanes<V: Vector, const BACK: bool>(token: V::Token) -> MiddleFn<V::Real> {
    // SAFETY: these are the slots that a `MiddleFn` requires.
    inlined!(let kernel = move |middle: &Middle<V::Real>, from, to: *mut V::Real, _: &mut Prefetch| unsafe {
        let (from, to) = (Tile::<V>::at(token, from), Tile::<V>::at(token, to));
        let (response, scale) = (Tile::<V>::at(token, middle.response), V::splat(token, middle.scale));
        for slot in 0..middle.slots {
            let bin = from.load(slot);
            to.store(slot, if BACK { swapped(bin * response.load(slot)) } else { bin.scaled(scale) });
        }
    });
    MiddleFn::new::<V>(token, kernel)
}

#[inline(always)]
fn of_squares<V: Vector, const L: usize, const DOWN: bool, const BACK: bool>(
    token: V::Token,
) -> MiddleFn<V::Real> {
    // SAFETY: these are the slots that a `MiddleFn` requires, and a square is read before it is written.
    inlined!(let kernel = move |middle: &Middle<V::Real>, from, to: *mut V::Real, ahead: &mut Prefetch| unsafe {
        spill_aligned::<V>(2 * L);
        let &Middle { slots, fine, coarse, response, scale } = middle;
        let scale = V::splat(token, scale);
        let mut products = core::mem::MaybeUninit::<[V; L]>::uninit();
        for first in 0..slots / (L / 2) {
            inlined!(let at = |table: *const V::Real| Tile::<V>::at(token, table).skip(first * (L / 2)));
            let (from, to, response, mut twiddles) = (at(from), at(to), at(response), at(fine));
            if !coarse.is_null() {
                let (own, coarse) = (Tile::<V>::at(token, products.as_mut_ptr().cast()), Tile::<V>::at(token, coarse).load(0));
                unroll!(k in 0..L / 2 => own.store(k, twiddles.load(k) * coarse));
                twiddles = own;
            }
            let mut runs = [scale; L];
            if DOWN {
                square::<V, L>(
                    &mut Ports::new(Forward, inlined!(|k| from.load(k) * twiddles.load(k)), inlined!(|k, y| runs[k] = y)),
                    inlined!(|column| column),
                );
            }
            unroll!(k in 0..L / 2 => {
                let (re, im) = runs[2 * k].unzip_in_segments(runs[2 * k + 1]);
                let bins = if DOWN { ComplexVector { re, im } } else { from.load(k) };
                if BACK {
                    let product = swapped(bins * response.load(k));
                    (runs[2 * k], runs[2 * k + 1]) = product.re.zip_in_segments(product.im);
                } else {
                    to.store(k, bins.scaled(scale));
                }
            });
            if BACK {
                let mut columns = runs;
                across_lanes::<V, _>(&mut Ports::new(
                    Forward,
                    inlined!(|k| Interleaved(runs[k])),
                    inlined!(|j, Interleaved::<V>(y)| columns[j] = y),
                ));
                let parts = transposed(columns);
                unroll!(k in 0..L / 2 => to.store(k, ComplexVector { re: parts[2 * k], im: parts[2 * k + 1] } * twiddles.load(k)));
            }
            ahead.advance_by::<V, L>(L);
        }
    });
    MiddleFn::new::<V>(token, kernel)
}
