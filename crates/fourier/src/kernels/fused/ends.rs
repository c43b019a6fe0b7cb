//! The first and the last pass of a fused block, which read and write the caller's samples where they lie.

use core::ops::Range;

use num_complex::Complex;

use crate::base::{Real, root};
use crate::kernels::Place;
use crate::kernels::butterflies::{Twiddled, butterfly};
use crate::kernels::legs::Legs;
use crate::kernels::tile::Tile;
use crate::simd::{
    ComplexVector, Forward, Vector, inlined, keep_branch, kernel_type, spill_aligned,
};

/// Of both passes.
pub const END_RADIX: usize = 8;
/// The most lanes in a vector.
const WIDEST: usize = 16;

/// The weights of the legs of a real block: the 8th roots of i.
const WEIGHTS: [Complex<f64>; END_RADIX] = {
    let (mut weights, mut leg) = ([Complex::ONE; END_RADIX], 0);
    while leg < END_RADIX {
        (weights[leg], leg) = (root(3 * leg, 4 * END_RADIX), leg + 1);
    }
    weights
};

/// The reals of a block that the caller has. The others are read as zeros, and dropped when they are written.
#[derive(Clone)]
pub struct Window<T> {
    /// Of the first that is valid.
    pub start: Place<T>,
    pub valid: Range<usize>,
}

/// A [`Window`] in whole vectors, with a copy of any at either end that it has only a part of.
#[repr(C, align(64))]
pub struct Vectors<T> {
    /// The one before the whole ones, the one after them, and one for all the others.
    edges: [[T; WIDEST]; 3],
    /// The address of the first whole one, the reals of the block before it, and the reals in them all.
    first: *mut T,
    before: usize,
    len: usize,
}

impl<T: Real> Vectors<T> {
    #[inline]
    pub fn new(Window { start, valid }: &Window<T>, lanes: usize) -> Self {
        let before = (valid.start + lanes - 1) & !(lanes - 1);
        let (first, len) = (
            start.re.wrapping_add(before - valid.start),
            (valid.end & !(lanes - 1)).saturating_sub(before),
        );
        Self { edges: [[T::zero(); WIDEST]; 3], first, before, len }
    }

    /// Each vector that the window has a part of: the reals of that part in the block, and the address of their copy.
    #[inline]
    pub fn parts(&mut self, valid: &Range<usize>, lanes: usize) -> [(Range<usize>, *mut T); 2] {
        let [early, late, _] = &mut self.edges;
        [
            (
                valid.start..self.before.min(valid.end),
                early[valid.start & (lanes - 1)..].as_mut_ptr(),
            ),
            (self.before + self.len..valid.end, late.as_mut_ptr()),
        ]
    }
}

/// The address of the vector that is so many reals past the first whole one, given that and the reals in them all.
#[inline(always)]
fn address<V: Vector>(
    vectors: *mut Vectors<V::Real>,
    (first, len): (*mut V::Real, usize),
    offset: usize,
) -> *mut V::Real {
    if offset < len {
        return first.wrapping_add(offset);
    }
    keep_branch();
    let edge = if offset == V::LANES.wrapping_neg() { 0 } else { 1 + usize::from(offset != len) };
    vectors.cast::<V::Real>().wrapping_add(edge * WIDEST)
}

kernel_type! {
    /// Runs those `sites` of the `all` that the pass has. The last pass leaves in `is_finite` whether its outputs are sure
    /// to be so.
    ///
    /// The whole vectors must be readable or writable, and the tile must have the block's slots. The last pass needs 8
    /// twiddles for each site.
    pub struct EndFn<T>(fn(
        vectors: *mut Vectors<T>,
        tile: *mut T,
        twiddles: *const Complex<T>,
        sites: [u32; 2],
        all: usize,
        is_finite: &mut bool,
    ));
}

/// The first, and the last.
pub fn kernels<V: Vector, const L: usize>(token: V::Token, is_real: bool) -> [EndFn<V::Real>; 2] {
    if is_real {
        [first::<V, true>(token), last::<V, L, true>(token)]
    } else {
        [first::<V, false>(token), last::<V, L, false>(token)]
    }
}

/// In reals of the caller's: from one site to the next, from one leg to the next, and between the two vectors of a slot.
#[inline(always)]
fn steps<V: Vector, const REAL: bool>(sites: usize) -> [usize; 3] {
    let site = if REAL { V::LANES } else { 2 * V::LANES };
    [site, sites * site, if REAL { END_RADIX * sites * site } else { V::LANES }]
}

#[inline(always)]
fn weight<V: Vector>(like: V, leg: usize) -> ComplexVector<V> {
    ComplexVector { re: like.constant(WEIGHTS[leg].re), im: like.constant(WEIGHTS[leg].im) }
}

#[inline(always)]
fn first<V: Vector, const REAL: bool>(token: V::Token) -> EndFn<V::Real> {
    // SAFETY: each address is of a whole vector or of a copy, and each leg is a slot of the block.
    inlined!(let kernel = move |vectors: *mut Vectors<V::Real>, tile: *mut V::Real, _, sites: [u32; 2], all: usize, _: &mut bool| unsafe {
        spill_aligned::<V>(2 * END_RADIX);
        let ([site_step, leg_step, apart], whole, before) = (steps::<V, REAL>(all), ((*vectors).first, (*vectors).len), (*vectors).before);
        for site in sites[0] as usize..sites[1] as usize {
            let offset = (site * site_step).wrapping_sub(before);
            let slots = Legs::new(tile.add(site * Tile::<V>::SLOT), (all * Tile::<V>::SLOT) as isize);
            inlined!(let load = |reals: usize| V::load(token, address::<V>(vectors, whole, offset.wrapping_add(reals))));
            butterfly!(
                END_RADIX,
                Forward,
                inlined!(|j| match (load(j * leg_step), load(j * leg_step + apart)) {
                    (re, im) if REAL => Twiddled(ComplexVector { re, im }, if j > 0 { Some(weight(re, j)) } else { None }),
                    (low, high) => {
                        let re = low.permuted(high, inlined!(|lane| 2 * lane));
                        Twiddled(ComplexVector { re, im: low.permuted(high, inlined!(|lane| 2 * lane + 1)) }, None)
                    }
                }),
                inlined!(|k, y: ComplexVector<V>| y.store_split(slots.at(k))),
            );
        }
    });
    EndFn::new::<V>(token, kernel)
}

#[inline(always)]
fn last<V: Vector, const L: usize, const REAL: bool>(token: V::Token) -> EndFn<V::Real> {
    // SAFETY: as for `first`, and each site has its twiddles.
    inlined!(let kernel = move |vectors: *mut Vectors<V::Real>, tile: *mut V::Real, twiddles: *const Complex<V::Real>, sites: [u32; 2], all: usize, is_finite: &mut bool| unsafe {
        spill_aligned::<V>(2 * END_RADIX);
        let ([site_step, leg_step, apart], whole, before) = (steps::<V, REAL>(all), ((*vectors).first, (*vectors).len), (*vectors).before);
        // A product of the two parts is finite only if both are.
        let mut products = [V::splat(token, num_traits::zero()); 2];
        for site in sites[0] as usize..sites[1] as usize {
            let offset = (site * site_step).wrapping_sub(before);
            let slots = Legs::new(tile.add(site * Tile::<V>::SLOT), (all * Tile::<V>::SLOT) as isize);
            inlined!(let store = |reals: usize, y: V| y.store(address::<V>(vectors, whole, offset.wrapping_add(reals))));
            butterfly!(
                END_RADIX,
                Forward,
                inlined!(|j| {
                    let twiddle = ComplexVector::splat(token, *twiddles.add(END_RADIX * site + j));
                    Twiddled(ComplexVector::load_split(token, slots.at(j)), if REAL || j > 0 { Some(twiddle) } else { None })
                }),
                inlined!(|k, y: ComplexVector<V>| {
                    let ComplexVector { re: im, im: re } = if REAL && k > 0 { y * weight(y.re, k) } else { y };
                    products[k % 2] = re.mul_add(im, products[k % 2]);
                    inlined!(let half = |half: usize| re.permuted(im, inlined!(|lane| (lane + half * L) / 2 + lane % 2 * L)));
                    store(k * leg_step, if REAL { re } else { half(0) });
                    store(k * leg_step + apart, if REAL { im } else { half(1) });
                }),
            );
        }
        let mut lanes = [num_traits::zero(); L];
        (products[0] + products[1]).store(lanes.as_mut_ptr());
        *is_finite = lanes.into_iter().fold(true, |all, sum| all & num_traits::Float::is_finite(sum));
    });
    EndFn::new::<V>(token, kernel)
}
