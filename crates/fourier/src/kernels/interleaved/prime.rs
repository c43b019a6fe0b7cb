//! The last pass of an interleaved row whose lines have a prime length with no butterfly.
//!
//! It is the sum of `passes/direct.rs`, but of one line at a time, with an output to each lane.

use alloc::vec::Vec;
use core::mem::MaybeUninit;

use num_complex::Complex;

use super::place;
use crate::base::numbers::generator_powers;
use crate::base::{CACHE_LINE, NoMemory, Real, Roots, try_filled};
use crate::kernels::butterflies::PairSums;
use crate::kernels::{Ends, Kernels, LARGEST_DIRECT};
use crate::simd::{ComplexVector, Vector, inlined, kernel_type, unroll};

/// In whole vectors of any width, since that is how the results are stored.
const MOST_PAIRS: usize = (LARGEST_DIRECT / 2).next_multiple_of(CACHE_LINE / size_of::<f32>());

kernel_type! {
    /// As for an `AcrossFn`, but with as many lines as the sum was made for.
    pub struct SumFn<T>(fn(sum: &RowSum<T>, from: *const Complex<T>, lines: &[u32], to: *mut Complex<T>, ends: Ends<T>));
}

pub struct RowSum<T> {
    pub(super) kernel: SumFn<T>,
    /// Where elements gᵃ and −gᵃ are in a line, and how far from its first output theirs are.
    inputs: Vec<[u32; 2]>,
    outputs: Vec<[u32; 2]>,
    /// Of the root of exponent gᵃ, as far as a whole vector of outputs can reach.
    cosines: Vec<T>,
    sines: Vec<T>,
}

impl<T: Real> RowSum<T> {
    /// For `height` lines. One alone is read from the row itself, and not from a tile.
    pub fn new(kernels: &dyn Kernels<T>, prime: usize, height: usize) -> Result<Self, NoMemory> {
        assert!(prime <= LARGEST_DIRECT);
        let (roots, reach) = (Roots::new(prime), prime + kernels.lanes());
        let lanes = if height == 1 { 1 } else { kernels.lanes() / 2 };
        let [mut inputs, mut outputs] =
            [try_filled([0; 2], prime / 2)?, try_filled([0; 2], prime / 2)?];
        let [mut cosines, mut sines] =
            [try_filled(T::zero(), reach)?, try_filled(T::zero(), reach)?];
        for (a, power) in generator_powers(prime).take(reach).enumerate() {
            Complex { re: cosines[a], im: sines[a] } = roots.get(power);
            if a < prime / 2 {
                inputs[a] = [power, prime - power].map(|j| place(j, prime, lanes) as u32);
                outputs[a] = [power, prime - power].map(|k| (k * height) as u32);
            }
        }
        Ok(Self { kernel: kernels.prime_sum(), inputs, outputs, cosines, sines })
    }
}

pub fn kernel<V: Vector, const L: usize>(token: V::Token) -> SumFn<V::Real> {
    SumFn::new::<V>(
        token,
        inlined!(move |sum: &RowSum<V::Real>,
                       from: *const Complex<V::Real>,
                       lines: &[u32],
                       to: *mut Complex<V::Real>,
                       ends: Ends<V::Real>| {
            let (inputs, outputs) = (&sum.inputs[..], &sum.outputs[..]);
            let (cosines, sines) = (sum.cosines.as_ptr(), sum.sines.as_ptr());
            let mut folded = [MaybeUninit::<[Complex<V::Real>; 2]>::uninit(); MOST_PAIRS];
            let mut results = [MaybeUninit::<[Complex<V::Real>; MOST_PAIRS]>::uninit(); 2];
            let [low, high] = results.each_mut().map(|half| half.as_mut_ptr().cast::<Complex<_>>());
            // The other sign of the sines trades each output for its mirror image.
            let (plus, minus) = if ends.inverse { (high, low) } else { (low, high) };
            for (first, &line) in lines.iter().enumerate() {
                // SAFETY: the tables were made for these lines, there are at most `MOST_PAIRS`, and
                // each is written before it is read.
                unsafe {
                    let (from, to) = (from.add(line as usize), to.add(first));
                    let (x0, mut total) = (from.read(), from.read());
                    for (folded, &[j, mirrored]) in folded.iter_mut().zip(inputs) {
                        let (a, b) = (*from.add(j as usize), *from.add(mirrored as usize));
                        total += folded.write([a + b, a - b])[0];
                    }
                    for b in (0..inputs.len()).step_by(L) {
                        let mut sums = PairSums::<V>::new(ComplexVector::splat(token, x0));
                        for (a, folded) in folded.get_unchecked(..inputs.len()).iter().enumerate() {
                            let [s, d] = folded.assume_init();
                            sums.add_sum(
                                ComplexVector::splat(token, s),
                                V::load(token, cosines.add(a + b)),
                            );
                            sums.add_difference(
                                ComplexVector::splat(token, d),
                                V::load(token, sines.add(a + b)),
                            );
                        }
                        unroll!(half in 0..2 => {
                            let y = sums.outputs()[half].scaled(V::splat(token, ends.scale));
                            y.in_lane_order().store_interleaved([plus, minus][half].add(b), L);
                        });
                    }
                    to.write(total * ends.scale);
                    for (b, &[k, mirrored]) in outputs.iter().enumerate() {
                        to.add(k as usize).write(*low.add(b));
                        to.add(mirrored as usize).write(*high.add(b));
                    }
                }
            }
        }),
    )
}
