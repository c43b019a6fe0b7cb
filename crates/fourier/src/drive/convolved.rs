//! One row by Rader's or Bluestein's algorithm, around two transforms of a smooth length.
//!
//! The formulas are in `tables/convolution.rs`.

use alloc::vec::Vec;

use num_complex::Complex;

use super::{Data, Extent, Needs, OneRow, Scratch, Workspace};
use crate::kernels::{self, Ends, Kernels};
use crate::plan::RowRecipe;
use crate::plan::numbers::generator_powers;
use crate::simd::Isa;
use crate::tables::{Aligned, Hankel, chirp, try_collect};
use crate::{Buffers, Error, Float};

pub struct ConvolvedRow<T: 'static> {
    inner: OneRow<T>,
    kernels: &'static dyn Kernels<T>,
    spectrum: Aligned<Complex<T>>,
    wrapping: Wrapping<T>,
}

/// What leads from the row into the convolution, and back.
enum Wrapping<T> {
    /// The powers of the generator.
    Permutation(Vec<u32>),
    Chirp(Aligned<Complex<T>>),
}

impl<T: Float> ConvolvedRow<T> {
    pub fn new(hankel: Hankel, plan: &RowRecipe) -> Result<Self, Error> {
        let inner = OneRow::new(plan)?;
        let spectrum = hankel.spectrum(plan.len(), |row| {
            inner.run(Buffers::InPlace(row), Ends::plain(), Scratch::new(inner.needs())?.lend(1));
            Ok(())
        })?;
        let wrapping = match hankel {
            Hankel::Rader(prime) => {
                let powers = generator_powers(prime).take(prime - 1);
                Wrapping::Permutation(try_collect(powers.map(|power| power as u32))?)
            }
            Hankel::Bluestein(len) => {
                let mut factors = Aligned::zeros(len)?;
                factors.iter_mut().zip(chirp(len)).for_each(|(factor, h)| *factor = h.conj());
                Wrapping::Chirp(factors)
            }
        };
        Ok(Self { inner, kernels: kernels::select(Isa::best()), spectrum, wrapping })
    }

    pub fn needs(&self) -> Needs {
        self.inner.needs().and_row(self.spectrum.len())
    }

    pub fn run(&self, mut row: Buffers<'_, T>, ends: Ends<T>, work: Workspace<'_, T>) {
        let (padded, mut work) = work.take_row(self.spectrum.len());
        match &self.wrapping {
            Wrapping::Chirp(chirp) => {
                let inward = Buffers::OutOfPlace(row.input(), padded);
                self.multiply(inward, chirp, ends.swap, Ends::plain(), &mut work);
                self.convolve(padded, chirp.len(), Complex::default(), &mut work);
                self.multiply(
                    Buffers::OutOfPlace(padded, row.output()),
                    chirp,
                    false,
                    ends,
                    &mut work,
                );
            }
            Wrapping::Permutation(powers) if ends.swap => {
                let swapped = |x: Complex<T>| Complex::new(x.im, x.re);
                self.permuted(row, powers, padded, work, swapped, |y| swapped(y) * ends.scale);
            }
            Wrapping::Permutation(powers) => {
                self.permuted(row, powers, padded, work, |x| x, |y| y * ends.scale);
            }
        }
    }

    /// Rader's algorithm, with what is done to each input and to each output.
    fn permuted(
        &self,
        mut row: Buffers<'_, T>,
        powers: &[u32],
        padded: &mut [Complex<T>],
        mut work: Workspace<'_, T>,
        inward: impl Fn(Complex<T>) -> Complex<T>,
        outward: impl Fn(Complex<T>) -> Complex<T>,
    ) {
        let input = row.input();
        let x0 = inward(input[0]);
        for (a, &power) in padded.iter_mut().zip(powers) {
            *a = inward(input[power as usize]);
        }
        let sum = self.convolve(padded, powers.len(), x0, &mut work);
        let output = row.output();
        output[0] = outward(x0 + sum);
        for (&z, &power) in padded.iter().zip(powers) {
            output[power as usize] = outward(z);
        }
    }

    /// Convolves the first `len` of `padded`, adds `offset` to every result, and returns the sum of
    /// the inputs.
    fn convolve(
        &self,
        padded: &mut [Complex<T>],
        len: usize,
        offset: Complex<T>,
        work: &mut Workspace<'_, T>,
    ) -> Complex<T> {
        padded[len..].fill(Complex::default());
        self.inner.run(Buffers::InPlace(padded), Ends::plain(), work.reborrow());
        let sum = padded[0];
        self.multiply(Buffers::InPlace(padded), &self.spectrum, false, Ends::plain(), work);
        padded[0] += offset;
        self.inner.run(Buffers::InPlace(padded), Ends::plain(), work.reborrow());
        sum
    }

    fn multiply(
        &self,
        buffers: Buffers<'_, T>,
        factors: &[Complex<T>],
        swap_first: bool,
        ends: Ends<T>,
        work: &mut Workspace<'_, T>,
    ) {
        let count = work.per_piece(1);
        let pieces = factors.chunks(count).zip(Data::from(buffers).chunks(Extent::PAIR * count));
        work.share(Needs::default(), pieces, |(factors, data), _| {
            self.kernels.multiply(data.into_pairs(), factors, swap_first, ends);
        });
    }
}
