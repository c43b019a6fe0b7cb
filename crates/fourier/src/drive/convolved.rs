//! One row by Rader's or Bluestein's algorithm, around two transforms of a smooth length.
//!
//! The formulas are in `tables/convolution.rs`.

use alloc::vec::Vec;

use num_complex::Complex;

use super::{Cyclic, Data, Workspace, padded};
use crate::base::numbers::generator_powers;
use crate::base::{Aligned, Buffers, NoMemory, as_pairs, as_pairs_mut, try_list, try_reserve};
use crate::kernels::{Ends, Precision};
use crate::plan::CyclicRecipe;
use crate::tables::Hankel;

pub struct ConvolvedRow<T: 'static> {
    inner: Cyclic<T>,
    wrapping: Wrapping<T>,
}

/// What leads from the row into the convolution, and back.
enum Wrapping<T> {
    /// The powers of the generator.
    Permutation(Vec<u32>),
    Chirp(Aligned<Complex<T>>),
    /// The same, between an odd number of reals and their bins.
    RealChirp(Aligned<Complex<T>>),
}

impl<T: Precision> ConvolvedRow<T> {
    pub fn new(hankel: Hankel, recipe: &CyclicRecipe, real: bool) -> Result<Self, NoMemory> {
        let inner = Cyclic::new(hankel, recipe)?;
        let wrapping = match hankel {
            Hankel::Rader(prime) => {
                // The second half are the negatives of the first.
                let mut powers =
                    try_list(generator_powers(prime).take(prime / 2).map(|power| power as u32))?;
                try_reserve(&mut powers, prime / 2)?;
                (0..prime / 2).for_each(|index| powers.push(prime as u32 - powers[index]));
                Wrapping::Permutation(powers)
            }
            Hankel::Bluestein(len) => {
                let mut factors = Aligned::<Complex<T>>::zeros(len)?;
                hankel.fill(&mut factors);
                factors.iter_mut().for_each(|factor| factor.im = -factor.im);
                if real { Wrapping::RealChirp(factors) } else { Wrapping::Chirp(factors) }
            }
        };
        Ok(Self { inner, wrapping })
    }

    pub fn scratch_len(&self) -> usize {
        self.inner.scratch_len() + padded(2 * self.inner.len())
    }

    pub fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let (padded, mut work) = work.take_row(self.inner.len());
        match &self.wrapping {
            // An inverse is the conjugate of the transform of the conjugates, and the products do both.
            Wrapping::Chirp(chirp) => {
                let mut row = row.into_pairs();
                let inward = Buffers::OutOfPlace(row.input(), padded);
                self.inner.multiply(inward, chirp, ends.inverse, Ends::plain(), &mut work);
                self.convolve(padded, chirp.len(), Complex::default(), &mut work);
                self.inner.multiply(
                    Buffers::OutOfPlace(padded, row.output()),
                    chirp,
                    false,
                    ends,
                    &mut work,
                );
            }
            // The real part of the transform of the bins alone, where each but the first stands for two.
            Wrapping::RealChirp(chirp) if ends.inverse => {
                let (half, two) = (&chirp[..=chirp.len() / 2], T::one() + T::one());
                self.inner.multiply(
                    Buffers::OutOfPlace(as_pairs(row.input()), padded),
                    half,
                    true,
                    Ends::plain(),
                    &mut work,
                );
                padded[0] = (row.input()[0] / two).into();
                self.convolve(padded, half.len(), Complex::default(), &mut work);
                self.inner.multiply(
                    Buffers::InPlace(padded),
                    chirp,
                    false,
                    ends.times(two),
                    &mut work,
                );
                self.inner.kernels.real_parts(padded, &mut row.output[..chirp.len()]);
            }
            Wrapping::RealChirp(chirp) => {
                self.inner.kernels.widen(&row.input()[..chirp.len()], padded);
                self.inner.multiply(
                    Buffers::InPlace(padded),
                    chirp,
                    false,
                    Ends::plain(),
                    &mut work,
                );
                self.convolve(padded, chirp.len(), Complex::default(), &mut work);
                let bins = as_pairs_mut(row.output);
                self.inner.multiply(
                    Buffers::OutOfPlace(padded, bins),
                    &chirp[..=chirp.len() / 2],
                    false,
                    ends,
                    &mut work,
                );
                bins[0].im = T::zero();
            }
            Wrapping::Permutation(powers) => {
                let mut row = row.into_pairs();
                let (input, prime) = (row.input(), powers.len() + 1);
                let x0 = input[0];
                padded.iter_mut().zip(powers).for_each(|(a, &power)| *a = input[power as usize]);
                let (sum, output) = (self.convolve(padded, prime - 1, x0, &mut work), row.output());
                output[0] = (x0 + sum) * ends.scale;
                // An inverse puts output k at −k, which is half way round the powers.
                let (early, late) = powers.split_at(if ends.inverse { prime / 2 } else { 0 });
                for (results, powers) in [(&padded[..], late), (&padded[late.len()..], early)] {
                    results
                        .iter()
                        .zip(powers)
                        .for_each(|(&z, &power)| output[power as usize] = z * ends.scale);
                }
            }
        }
    }

    /// As [`Cyclic::run`], on the first `len` of `padded`.
    fn convolve(
        &self,
        padded: &mut [Complex<T>],
        len: usize,
        offset: Complex<T>,
        work: &mut Workspace<'_, T>,
    ) -> Complex<T> {
        padded[len..].fill(Complex::default());
        self.inner.run(padded, offset, work)
    }
}
