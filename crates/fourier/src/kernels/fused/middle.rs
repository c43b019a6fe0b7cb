//! The middle of a fused block: the last butterflies on the way down, the product, and the first on the way back.

use core::mem::MaybeUninit;

use num_complex::Complex;

use crate::base::root;
use crate::kernels::Prefetch;
use crate::kernels::butterflies::{Ports, Twiddled, across_lanes, butterfly};

use crate::kernels::tile::Tile;
use crate::simd::{
    ComplexVector, Forward, Vector, inlined, kernel_type, opaque, spill_aligned, transposed, unroll,
};

/// What a middle reads besides its slots.
pub struct Middle<T> {
    /// A multiple of 8.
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
    // SAFETY: these are the slots that a `MiddleFn` requires, and a multiple of 8 is some twelves and some eights.
    inlined!(let kernel = move |middle: &Middle<V::Real>, from, to: *mut V::Real, ahead: &mut Prefetch| unsafe {
        spill_aligned::<V>(2 * L);
        let (&Middle { slots, fine, coarse, response, scale }, mut first) = (middle, 0);
        let mut products = MaybeUninit::<[[V; 2]; 12]>::uninit();
        while first < slots {
            inlined!(let some = |count: usize| {
                inlined!(let at = |table: *const V::Real| Tile::<V>::at(token, table).skip(first));
                let mut twiddles = at(fine);
                if !coarse.is_null() {
                    let (own, coarse) = (Tile::<V>::at(token, products.as_mut_ptr().cast()), Tile::<V>::at(token, coarse).load(0));
                    unroll!(k in 0..12 => if k < count { own.store(k, twiddles.load(k) * coarse) });
                    twiddles = own;
                }
                ahead.advance_by::<V, 12>(count);
                ahead.advance_by::<V, 12>(count);
                Slots::<V, DOWN, BACK> { from: at(from), to: at(to), response: at(response), twiddles, scale }
            });
            first += if const { L < 16 } {
                some(L).square::<L>()
            } else if matches!(slots - first, 8 | 16) {
                some(8).quarters::<2>()
            } else {
                some(12).quarters::<3>()
            };
        }
    });
    MiddleFn::new::<V>(token, kernel)
}

/// The next few of each table. Their methods take so many as they return, which must be there.
struct Slots<V: Vector, const DOWN: bool, const BACK: bool> {
    from: Tile<V>,
    to: Tile<V>,
    response: Tile<V>,
    twiddles: Tile<V>,
    scale: V::Real,
}

impl<V: Vector, const DOWN: bool, const BACK: bool> Slots<V, DOWN, BACK> {
    /// What goes back for a bin, unless that is stored instead.
    #[inline(always)]
    unsafe fn product(&self, k: usize, bin: ComplexVector<V>) -> ComplexVector<V> {
        // SAFETY: it is one of the slots.
        unsafe {
            if BACK {
                return swapped(bin * self.response.load(k));
            }
            self.to.store(k, bin.scaled(V::splat(bin.token(), self.scale)));
        }
        bin
    }

    /// Transposes L slots, which gives a vector to each leg of one butterfly.
    #[inline(always)]
    unsafe fn square<const L: usize>(&self) -> usize {
        let none = ComplexVector::<V>::zero(self.from.token);
        let (mut re, mut im, mut bins) = ([none.re; L], [none.re; L], [none; L]);
        // SAFETY: these are the slots.
        unsafe {
            if DOWN {
                unroll!(k in 0..L => ComplexVector { re: re[k], im: im[k] } = self.from.load(k) * self.twiddles.load(k));
                let (re, im) = (transposed(re), transposed(im));
                inlined!(let column = |j: usize| ComplexVector { re: re[j], im: im[j] });
                across_lanes::<V, _>(&mut Ports::new(
                    Forward,
                    column,
                    inlined!(|k, y| bins[k] = self.product(k, y)),
                ));
            }
            if BACK {
                across_lanes::<V, _>(&mut Ports::new(
                    Forward,
                    inlined!(|k| if DOWN { bins[k] } else { self.product(k, self.from.load(k)) }),
                    inlined!(|j, y: ComplexVector<V>| (re[j], im[j]) = (y.re, y.im)),
                ));
                let (re, im) = (transposed(re), transposed(im));
                unroll!(k in 0..L => self.to.store(k, ComplexVector { re: re[k], im: im[k] } * self.twiddles.load(k)));
            }
        }
        L
    }

    /// A square of 16 would overflow the registers. So four slots take a butterfly of 4 across their segments, and then
    /// one within them. That is a long chain of few operations, so N such quarters take each step together.
    #[inline(always)]
    unsafe fn quarters<const N: usize>(&self) -> usize {
        let token = self.from.token;
        let mut x = [[ComplexVector::<V>::zero(token); 4]; N];
        inlined!(let trade = |x: &mut [[ComplexVector<V>; 4]; N], within: bool| unroll!(round in 0..2 => unroll!(n in 0..N => unroll!(pair in 0..2 => {
            let (low, high) = if round == 0 { (pair, pair + 2) } else { (2 * pair, 2 * pair + 1) };
            inlined!(let of = |a: V, b: V| if within { a.zip_in_segments(b) } else if round == 0 { a.trade_halves(b) } else { a.trade_segments(b) });
            let (re, im) = (of(x[n][low].re, x[n][high].re), of(x[n][low].im, x[n][high].im));
            (x[n][low], x[n][high]) = (ComplexVector { re: re.0, im: im.0 }, ComplexVector { re: re.1, im: im.1 });
        }))));
        // SAFETY: these are the slots, and each row of roots fills two vectors.
        unsafe {
            inlined!(let roots = |leg: usize| ComplexVector::<V>::load_split(token, QUARTER_ROOTS[leg].as_ptr().cast()));
            inlined!(let butterflies = |x: &mut [[ComplexVector<V>; 4]; N], twiddled: bool| unroll!(n in 0..N => {
                let legs = x[n];
                butterfly!(4, Forward, inlined!(|j| Twiddled(legs[j], if twiddled && j > 0 { Some(roots(j)) } else { None })), inlined!(|k, y| x[n][k] = y));
            }));
            unroll!(k in 0..4 * N => x[k / 4][k % 4] = if DOWN { self.from.load(k) * self.twiddles.load(k) } else { self.from.load(k) });
            unroll!(step in 0..if DOWN { 2 } else { 0 } => {
                trade(&mut x, step == 1);
                butterflies(&mut x, step == 1);
            });
            unroll!(k in 0..4 * N => x[k / 4][k % 4] = self.product(k, x[k / 4][k % 4]));
            unroll!(step in 0..if BACK { 2 } else { 0 } => {
                butterflies(&mut x, step == 1);
                trade(&mut x, step == 0);
            });
            // The compiler would otherwise keep the twiddles on the stack.
            let twiddles = Tile::<V>::at(token, opaque(self.twiddles.address(0)));
            unroll!(k in 0..if BACK { 4 * N } else { 0 } => self.to.store(k, x[k / 4][k % 4] * twiddles.load(k)));
        }
        4 * N
    }
}

/// For each leg j of a quarter, exp(−2πi·jk/16) at place k of every segment. Only `f32` has 16 lanes.
static QUARTER_ROOTS: [[f32; 32]; 4] = {
    let (mut roots, mut at) = ([[0.0; 32]; 4], 0);
    while at < 64 {
        let (leg, lane) = (at / 16, at % 16);
        let Complex { re, im } = root(leg * (lane % 4), 16);
        (roots[leg][lane], roots[leg][16 + lane], at) = (re as f32, im as f32, at + 1);
    }
    roots
};
