//! A transform of any odd prime length p by its defining sum, folded as in the odd butterflies.
//!
//! With g a generator mod p and h = (p−1)/2, leg 0 holds element 0, leg 1+a holds element gᵃ, and
//! so leg 1+h+a holds element −gᵃ, for inputs and outputs alike. Input a then meets output b at
//! the root of exponent gᵃ⁺ᵇ, which is twiddle number a+b: the sums need no arithmetic mod p.

use num_complex::Complex;

use super::{Pass, PassFn, twiddles_from};
use crate::kernels::Prefetch;
use crate::kernels::butterflies::PairSums;
use crate::kernels::tile::Tile;
use crate::simd::{ComplexVector, Vector, inlined, unroll};

/// Its first two sites are no transforms. One says where p − 1 spare slots and the roots start. The other has p, and
/// whether the rest have twiddles.
pub fn kernel<V: Vector>(token: V::Token) -> PassFn<V::Real> {
    PassFn::new::<V>(
        token,
        inlined!(move |pass: *const Pass<V::Real>, _, _, tile, ahead: &mut Prefetch| {
            let tile = Tile::<V>::at(token, tile);
            // SAFETY: a pass is run only by the owner of its tables.
            let (pass, sites) = unsafe { (*pass, (*pass).sites()) };
            let (spare, roots) = (sites[0].slot(), pass.twiddles.wrapping_add(sites[0].twiddles()));
            let (half, is_twiddled) = (sites[1].slot() / 2, sites[1].twiddles() > 0);
            for site in &sites[2..] {
                let sum =
                    SiteSum { tile, slot: site.slot(), stride: pass.stride, half, spare, roots };
                // SAFETY: the schedule checked the legs and the roots, and its span covers the spare slots.
                unsafe {
                    let first = sum
                        .fold(is_twiddled.then_some(pass.twiddles.wrapping_add(site.twiddles())));
                    // Each pair of outputs keeps four registers.
                    if const { V::SET.registers() >= 32 } {
                        assert!(half > 5, "these vectors have butterflies up to 13");
                        sum.in_groups::<4, 3>(first, ahead);
                    } else {
                        sum.in_groups::<3, 2>(first, ahead);
                    }
                }
            }
        }),
    )
}

/// The transform at one site. Its methods need the legs and the spare slots to be in the tile.
struct SiteSum<V: Vector> {
    tile: Tile<V>,
    slot: usize,
    stride: usize,
    half: usize,
    spare: usize,
    roots: *const Complex<V::Real>,
}

impl<V: Vector> SiteSum<V> {
    #[inline(always)]
    fn mirrored_slots(&self, pair: usize) -> (usize, usize) {
        let low = self.slot + (1 + pair) * self.stride;
        (low, low + self.half * self.stride)
    }

    /// Puts the sum and difference of each pair in the spare slots, stores output 0, and returns
    /// input 0.
    #[inline(always)]
    unsafe fn fold(&self, twiddles: Option<*const Complex<V::Real>>) -> ComplexVector<V> {
        // SAFETY: legs and spare slots only, and each leg but the first has any twiddle.
        unsafe {
            let first = self.tile.load(self.slot);
            let mut total = first;
            for pair in 0..self.half {
                let (low, high) = self.mirrored_slots(pair);
                let (mut low, mut high) = (self.tile.load(low), self.tile.load(high));
                if let Some(twiddles) = twiddles {
                    let w = twiddles_from::<_, V>(self.tile.token, twiddles);
                    (low, high) = (low * w(pair), high * w(self.half + pair));
                }
                self.tile.store(self.spare + 2 * pair, low + high);
                self.tile.store(self.spare + 2 * pair + 1, low - high);
                total = total + (low + high);
            }
            self.tile.store(self.slot, total);
            first
        }
    }

    /// Stores the other outputs: `MOST` pairs at a time, or one fewer to make them come out even.
    #[inline(always)]
    unsafe fn in_groups<const MOST: usize, const FEWER: usize>(
        &self,
        first: ComplexVector<V>,
        ahead: &mut Prefetch,
    ) {
        let (mut done, in_fewer) = (0, (self.half.next_multiple_of(MOST) - self.half) * FEWER);
        // SAFETY: `add_pass` checked that there are enough pairs that the groups add up to `half`.
        unsafe {
            while done < in_fewer {
                done += self.outputs::<FEWER>(first, done, ahead);
            }
            while done < self.half {
                done += self.outputs::<MOST>(first, done, ahead);
            }
        }
    }

    /// Stores the `N` pairs of outputs from `start` on, and returns `N`.
    #[inline(always)]
    unsafe fn outputs<const N: usize>(
        &self,
        first: ComplexVector<V>,
        start: usize,
        ahead: &mut Prefetch,
    ) -> usize {
        let token = self.tile.token;
        let mut sums = [PairSums::new(first); N];
        for pair in 0..self.half {
            let folded = self.tile.skip(self.spare + 2 * pair);
            // SAFETY: spare slots only, and `start + N` is at most `half`.
            unsafe {
                let roots = &*self.roots.add(start + pair).cast::<[Complex<V::Real>; N]>();
                inlined!(let splat = |part| V::splat(token, part));
                let sum = folded.load(0);
                unroll!(k in 0..N => sums[k].add_sum(sum, splat(roots[k].re)));
                let difference = folded.load(1);
                unroll!(k in 0..N => sums[k].add_difference(difference, splat(roots[k].im)));
            }
        }
        unroll!(k in 0..N => {
            let ((low, high), outputs) = (self.mirrored_slots(start + k), sums[k].outputs());
            // SAFETY: legs only.
            unsafe {
                self.tile.store(low, outputs[0]);
                self.tile.store(high, outputs[1]);
            }
        });
        // Once for the low slots, and once for the high.
        ahead.advance_by::<V, N>(N);
        ahead.advance_by::<V, N>(N);
        N
    }
}
