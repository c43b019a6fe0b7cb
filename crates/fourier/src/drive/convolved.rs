//! One row by Rader's or Bluestein's algorithm, around two transforms of a smooth length.
//!
//! The formulas are in `tables/convolution.rs`.

use alloc::vec::Vec;

use num_complex::Complex;

use super::{Cyclic, Data, Factors, Matrix, Workspace, padded};
use crate::base::{Aligned, Buffers, NoMemory, as_pairs, as_pairs_mut};
use crate::kernels::{Ends, Precision};
use crate::plan::CyclicRecipe;
use crate::tables::{Chirp, Hankel, rader_terms};

pub struct ConvolvedRow<T: 'static> {
    inner: Cyclic<T>,
    wrapping: Wrapping<T>,
}

/// What leads from the row into the convolution, and back.
enum Wrapping<T> {
    /// The powers of the generator.
    Permutation(Vec<u32>),
    Chirp(Chirp<T>),
    /// The same, between an odd number of reals and their bins.
    RealChirp(Chirp<T>),
}

/// The first so many of a chirp's.
fn factors<T>(chirp: &Chirp<T>, len: usize) -> Factors<'_, T> {
    Factors { len, listed: &chirp.listed, runs: chirp.runs.as_ref() }
}

impl<T: Precision> ConvolvedRow<T> {
    pub fn new(hankel: Hankel, recipe: &CyclicRecipe, real: bool) -> Result<Self, NoMemory> {
        let (matrix, mut terms) = (Matrix::new(recipe)?, Aligned::zeros(recipe.len())?);
        let wrapping = match hankel {
            Hankel::Rader(prime) => Wrapping::Permutation(rader_terms(prime, &mut terms)?),
            Hankel::Bluestein(len) => {
                let (chirp, conjugating) =
                    (Chirp::new(len)?, Ends { inverse: true, ..Ends::plain() });
                terms[..len].fill(T::one().into());
                factors(&chirp, len).multiply(
                    matrix.kernels,
                    Buffers::InPlace(&mut terms),
                    false,
                    conjugating,
                    &mut Workspace::alone(&mut []),
                );
                if real { Wrapping::RealChirp(chirp) } else { Wrapping::Chirp(chirp) }
            }
        };
        hankel.lay_out(&mut terms);
        Ok(Self { inner: Cyclic::new(matrix, terms)?, wrapping })
    }

    pub fn scratch_len(&self) -> usize {
        self.inner.matrix.scratch_len(0) + padded(2 * self.inner.len())
    }

    pub fn run(&self, row: Data<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let (kernels, (padded, mut work)) =
            (self.inner.matrix.kernels, work.take_row(self.inner.len()));
        match &self.wrapping {
            // An inverse is the conjugate of the transform of the conjugates, and the products do both.
            Wrapping::Chirp(chirp) => {
                let (mut row, all) = (row.into_pairs(), factors(chirp, chirp.len));
                all.multiply(
                    kernels,
                    Buffers::OutOfPlace(row.input(), padded),
                    ends.inverse,
                    Ends::plain(),
                    &mut work,
                );
                self.convolve(padded, all.len, Complex::default(), &mut work);
                all.multiply(
                    kernels,
                    Buffers::OutOfPlace(padded, row.output()),
                    false,
                    ends,
                    &mut work,
                );
            }
            Wrapping::RealChirp(chirp) => {
                let [all, half] = [chirp.len, chirp.len / 2 + 1].map(|len| factors(chirp, len));
                if ends.inverse {
                    // The real part of the transform of the bins alone, where each but the first stands for two.
                    let two = T::one() + T::one();
                    half.multiply(
                        kernels,
                        Buffers::OutOfPlace(as_pairs(row.input()), padded),
                        true,
                        Ends::plain(),
                        &mut work,
                    );
                    padded[0] = (row.input()[0] / two).into();
                    self.convolve(padded, half.len, Complex::default(), &mut work);
                    all.multiply(
                        kernels,
                        Buffers::InPlace(padded),
                        false,
                        ends.times(two),
                        &mut work,
                    );
                    return kernels.real_parts(padded, &mut row.output[..all.len]);
                }
                kernels.widen(&row.input()[..all.len], padded);
                all.multiply(kernels, Buffers::InPlace(padded), false, Ends::plain(), &mut work);
                self.convolve(padded, all.len, Complex::default(), &mut work);
                let bins = as_pairs_mut(row.output);
                half.multiply(kernels, Buffers::OutOfPlace(padded, bins), false, ends, &mut work);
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
