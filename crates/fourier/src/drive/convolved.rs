//! One row by Rader's or Bluestein's algorithm, around two four-step transforms.
//!
//! The formulas are in `tables/convolution.rs`.

use alloc::vec::Vec;

use num_complex::Complex;

use super::{FourStepRow, Needs, Scratch};
use crate::kernels::Ends;
use crate::plan::FourStep;
use crate::plan::numbers::generator_powers;
use crate::tables::{Aligned, Hankel, chirp, try_collect};
use crate::{Buffers, Error, Float};

pub struct ConvolvedRow<T: 'static> {
    inner: FourStepRow<T>,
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
    pub fn new(hankel: Hankel, plan: &FourStep) -> Result<Self, Error> {
        let inner = FourStepRow::new(plan)?;
        let spectrum = hankel.spectrum(plan.len(), |row| {
            let mut tiles = Aligned::zeros(inner.needs().tiles)?;
            inner.run(Buffers::InPlace(row), Ends::plain(), &mut tiles);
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
        Ok(Self { inner, spectrum, wrapping })
    }

    pub fn needs(&self) -> Needs {
        Needs { row: self.spectrum.len(), ..self.inner.needs() }
    }

    pub fn run(&self, mut row: Buffers<'_, T>, ends: Ends<T>, scratch: &mut Scratch<T>) {
        let (work, tiles) = (&mut scratch.row[..self.spectrum.len()], &mut scratch.tiles[..]);
        match &self.wrapping {
            Wrapping::Chirp(chirp) => {
                let kernels = self.inner.kernels;
                kernels.multiply(
                    Buffers::OutOfPlace(row.input(), work),
                    chirp,
                    ends.swap,
                    Ends::plain(),
                );
                self.convolve(work, chirp.len(), Complex::default(), tiles);
                kernels.multiply(Buffers::OutOfPlace(work, row.output()), chirp, false, ends);
            }
            Wrapping::Permutation(powers) => {
                let swapped = |x: Complex<T>| if ends.swap { Complex::new(x.im, x.re) } else { x };
                let input = row.input();
                let x0 = swapped(input[0]);
                for (a, &power) in work.iter_mut().zip(powers) {
                    *a = swapped(input[power as usize]);
                }
                let sum = self.convolve(work, powers.len(), x0, tiles);
                let output = row.output();
                output[0] = swapped(x0 + sum) * ends.scale;
                for (&z, &power) in work.iter().zip(powers) {
                    output[power as usize] = swapped(z) * ends.scale;
                }
            }
        }
    }

    /// Convolves the first `len` of `work`, adds `offset` to every result, and returns the sum of
    /// the inputs.
    fn convolve(
        &self,
        work: &mut [Complex<T>],
        len: usize,
        offset: Complex<T>,
        tiles: &mut [T],
    ) -> Complex<T> {
        work[len..].fill(Complex::default());
        self.inner.run(Buffers::InPlace(work), Ends::plain(), tiles);
        let sum = work[0];
        self.inner.kernels.multiply(Buffers::InPlace(work), &self.spectrum, false, Ends::plain());
        work[0] += offset;
        self.inner.run(Buffers::InPlace(work), Ends::plain(), tiles);
        sum
    }
}
