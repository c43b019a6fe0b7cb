//! A transform of any odd prime length p by its defining sum, folded as in the odd butterflies.
//!
//! With g a generator mod p and h = (p−1)/2, leg 0 holds element 0, leg 1+a holds element gᵃ, and
//! so leg 1+h+a holds element −gᵃ, for inputs and outputs alike. Input a then meets output b at
//! the root of exponent gᵃ⁺ᵇ, which is twiddle number a+b: the sums need no arithmetic mod p.

use num_complex::Complex;

use super::Prefetch;
use super::schedule::Pass;
use super::tile::Tile;
use crate::simd::{ComplexVector, Vector, unroll};

/// # Safety
/// The pass must be a direct one, `tile` must have the span of its schedule, and `spare` must be
/// that schedule's first spare slot.
#[inline(never)]
pub unsafe fn run<V: Vector>(
    tile: Tile<'_, V>,
    pass: &Pass<'_, V::Real>,
    spare: usize,
    ahead: &mut Prefetch,
) {
    V::vectorize(
        tile.token,
        #[inline(always)]
        move || {
            let (pass, mut progress) = (*pass, *ahead);
            let half = pass.kernel.legs() / 2;
            for site in pass.sites {
                let roots = &pass.twiddles[site.twiddles()..][..2 * half - 1];
                let sum = Sum { tile, slot: site.slot(), stride: pass.stride, half, spare, roots };
                // SAFETY: the span covers every leg and p − 1 spare slots, and each call asks for
                // pairs below `half`.
                unsafe {
                    let first = sum.fold();
                    let mut done = 0;
                    // Each pair of outputs keeps four registers.
                    while V::ISA.registers() >= 32 && half - done >= 4 {
                        done += sum.outputs::<4>(first, done, &mut progress);
                    }
                    while half - done >= 2 {
                        done += sum.outputs::<2>(first, done, &mut progress);
                    }
                    if done < half {
                        sum.outputs::<1>(first, done, &mut progress);
                    }
                }
            }
            *ahead = progress;
        },
    );
}

/// The transform at one site. Its methods need the legs and the spare slots to be in the tile.
struct Sum<'a, V: Vector> {
    tile: Tile<'a, V>,
    slot: usize,
    stride: usize,
    half: usize,
    spare: usize,
    roots: &'a [Complex<V::Real>],
}

impl<V: Vector> Sum<'_, V> {
    #[inline(always)]
    fn mirrored_slots(&self, pair: usize) -> (usize, usize) {
        let low = self.slot + (1 + pair) * self.stride;
        (low, low + self.half * self.stride)
    }

    /// Puts the sum and difference of each pair in the spare slots, stores output 0, and returns
    /// input 0.
    #[inline(always)]
    unsafe fn fold(&self) -> ComplexVector<V> {
        // SAFETY: legs and spare slots only.
        unsafe {
            let first = self.tile.load(self.slot);
            let mut total = first;
            for pair in 0..self.half {
                let (low, high) = self.mirrored_slots(pair);
                let (low, high) = (self.tile.load(low), self.tile.load(high));
                self.tile.store_legs(self.spare + 2 * pair, 1, [low + high, low - high]);
                total = total + (low + high);
            }
            self.tile.store(self.slot, total);
            first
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
        let (mut even, mut odd) = ([first; N], [ComplexVector::zero(token); N]);
        for (pair, roots) in self.roots[start..].windows(N).take(self.half).enumerate() {
            // SAFETY: spare slots only.
            let [sum, difference] = unsafe { self.tile.load_legs(self.spare + 2 * pair, 1) };
            unroll!(k in 0..N => {
                even[k] = sum.scale_add(V::splat(token, roots[k].re), even[k]);
                odd[k] = difference.scale_add(V::splat(token, roots[k].im), odd[k]);
            });
        }
        unroll!(k in 0..N => {
            let (low, high) = self.mirrored_slots(start + k);
            // SAFETY: legs only.
            unsafe {
                self.tile.store(low, even[k] - odd[k].times_minus_i());
                self.tile.store(high, even[k] + odd[k].times_minus_i());
            }
        });
        ahead.advance::<V, N>();
        ahead.advance::<V, N>();
        N
    }
}
