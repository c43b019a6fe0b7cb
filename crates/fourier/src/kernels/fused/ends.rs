//! The first and the last pass of a fused block, which read and write the caller's samples where they lie.

use core::ops::Range;

use num_complex::Complex;

use crate::base::root;
use crate::kernels::Place;
use crate::kernels::butterflies::{Twiddled, butterfly};
use crate::kernels::legs::Legs;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Forward, Vector, inlined, kernel_type, spill_aligned};

/// Of both passes.
pub const END_RADIX: usize = 8;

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

/// Some sites of a pass, and where the caller's vectors are. Each distance is in bytes.
#[derive(Clone)]
pub struct End<T> {
    /// The first slot of the first site, and the slots from one leg to the next.
    pub slot: *mut T,
    pub stride: usize,
    /// The last pass has 8 for each site.
    pub twiddles: *const Complex<T>,
    pub sites: usize,
    /// The whole vectors of the window, and one vector that stands for all others.
    pub whole: *mut T,
    pub len: usize,
    pub outside: *mut T,
    /// From the first of those to the first site's first vector, which may wrap round.
    pub offset: usize,
    /// From one site to the next, from one leg to the next, and between the two vectors of a slot.
    pub steps: [usize; 3],
}

impl<T: Copy> End<T> {
    /// Visits each site in turn.
    #[inline(always)]
    fn each_site<V: Vector<Real = T>>(&self, mut visit: impl FnMut(Site<T>)) {
        spill_aligned::<V>(2 * END_RADIX);
        let End { mut slot, stride, mut twiddles, sites, whole, len, outside, mut offset, steps } =
            *self;
        let outside = outside.addr().wrapping_sub(whole.addr());
        for _ in 0..sites {
            let slots = Legs::new(slot, (stride * Tile::<V>::SLOT) as isize);
            inlined!(let legs = |offset: usize| Legs::new(core::ptr::without_provenance::<u8>(offset), steps[1] as isize));
            let offsets = [legs(offset), legs(offset.wrapping_add(steps[2]))];
            visit(Site { slots, twiddles, offsets, whole, len, outside });
            (slot, twiddles) =
                (slots.at(0).wrapping_add(Tile::<V>::SLOT), twiddles.wrapping_add(END_RADIX));
            offset = offsets[0].at(0).addr().wrapping_add(steps[0]);
        }
    }
}

struct Site<T> {
    slots: Legs<T>,
    twiddles: *const Complex<T>,
    offsets: [Legs<u8>; 2],
    whole: *mut T,
    len: usize,
    outside: usize,
}

impl<T> Site<T> {
    /// With no branch, since the compiler would keep every leg's state on the stack across one.
    #[inline(always)]
    fn vector(&self, leg: usize, part: usize) -> *mut T {
        let offset = self.offsets[part].at(leg).addr();
        let offset = core::hint::select_unpredictable(offset < self.len, offset, self.outside);
        core::ptr::with_exposed_provenance_mut(self.whole.addr().wrapping_add(offset))
    }
}

kernel_type! {
    /// The last pass clears `is_finite` unless its outputs are sure to be so.
    ///
    /// The slots and the twiddles must be there. The vectors must be readable or writable, and exposed.
    pub struct EndFn<T>(fn(end: &End<T>, is_finite: &mut bool));
}

/// The first, and the last.
pub fn kernels<V: Vector, const L: usize>(token: V::Token, is_real: bool) -> [EndFn<V::Real>; 2] {
    if is_real {
        [first::<V, true>(token), last::<V, L, true>(token)]
    } else {
        [first::<V, false>(token), last::<V, L, false>(token)]
    }
}

#[inline(always)]
fn weight<V: Vector>(like: V, leg: usize) -> ComplexVector<V> {
    ComplexVector { re: like.constant(WEIGHTS[leg].re), im: like.constant(WEIGHTS[leg].im) }
}

#[inline(always)]
fn first<V: Vector, const REAL: bool>(token: V::Token) -> EndFn<V::Real> {
    // SAFETY: these are the slots and the vectors that an `EndFn` requires.
    inlined!(let run = move |site: Site<V::Real>| unsafe {
        butterfly!(
            END_RADIX,
            Forward,
            inlined!(|j| match (V::load(token, site.vector(j, 0)), V::load(token, site.vector(j, 1))) {
                (re, im) if REAL => Twiddled(ComplexVector { re, im }, if j > 0 { Some(weight(re, j)) } else { None }),
                (low, high) => {
                    inlined!(let part = |part: usize| low.permuted(high, inlined!(|lane| 2 * lane + part)));
                    Twiddled(ComplexVector { re: part(0), im: part(1) }, None)
                }
            }),
            inlined!(|k, y: ComplexVector<V>| y.store_split(site.slots.at(k))),
        );
    });
    EndFn::new::<V>(
        token,
        inlined!(move |end: &End<V::Real>, _: &mut bool| end.each_site::<V>(run)),
    )
}

#[inline(always)]
fn last<V: Vector, const L: usize, const REAL: bool>(token: V::Token) -> EndFn<V::Real> {
    // SAFETY: as for `first`, and each site has its twiddles.
    inlined!(let kernel = move |end: &End<V::Real>, is_finite: &mut bool| unsafe {
        // A product of the two parts is finite only if both are.
        let mut products = [V::splat(token, num_traits::zero()); 2];
        end.each_site::<V>(inlined!(|site| butterfly!(
            END_RADIX,
            Forward,
            inlined!(|j| {
                let twiddle = ComplexVector::splat(token, *site.twiddles.add(j));
                Twiddled(ComplexVector::load_split(token, site.slots.at(j)), if REAL || j > 0 { Some(twiddle) } else { None })
            }),
            inlined!(|k, y: ComplexVector<V>| {
                let ComplexVector { re: im, im: re } = if REAL && k > 0 { y * weight(y.re, k) } else { y };
                products[k % 2] = re.mul_add(im, products[k % 2]);
                inlined!(let half = |half: usize| re.permuted(im, inlined!(|lane| (lane + half * L) / 2 + lane % 2 * L)));
                if REAL { re } else { half(0) }.store(site.vector(k, 0));
                if REAL { im } else { half(1) }.store(site.vector(k, 1));
            }),
        )));
        let mut lanes = [num_traits::zero(); L];
        (products[0] + products[1]).store(lanes.as_mut_ptr());
        *is_finite &= lanes.into_iter().fold(true, |all, sum| all & num_traits::Float::is_finite(sum));
    });
    EndFn::new::<V>(token, kernel)
}
