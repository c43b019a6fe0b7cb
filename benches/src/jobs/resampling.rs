//! Rows that are taken to another length by the Fourier method, as SciPy's `resample` does it.

use anyhow::Result;
use fourier::internal::Aligned;
use fourier::{Complex, Direction, Float};
use fourier_testkit::random_reals;
use fourier_testkit::reference::Spectra;
use reports::record::Side;

use super::{Accuracy, Job};
use crate::runner::Runner;

pub struct Resampling<T> {
    /// Of a row, before and after.
    pub lens: [usize; 2],
    pub samples: Aligned<T>,
    pub output: Aligned<T>,
    /// Times the length before.
    exact: Spectra,
}

impl<T: Float> Resampling<T> {
    pub fn new(lens @ [from, to]: [usize; 2], rows: usize) -> Result<Self> {
        let samples = Aligned::of(&random_reals::<T>(from * rows, from as u64))?;
        let wide = samples.iter().map(|sample| sample.to_f64().unwrap_or(f64::NAN).into());
        let bins = Spectra::of(&Vec::from_iter(wide), from).rounded::<f64>();

        // Each frequency k goes to −k, so that a forward transform brings the row back. Half the lower
        // rate is one bin of the shorter row, and two of the longer.
        let (mut kept, highest) = (vec![Complex::ZERO; to * rows], from.min(to) / 2);
        for (bins, kept) in bins.chunks(from).zip(kept.chunks_mut(to)) {
            kept[0] = bins[0];
            for k in 1..=highest {
                let share = if 2 * k == from { 0.5 } else { 1.0 };
                kept[to - k] += bins[k] * share;
                kept[k] += bins[from - k] * share;
            }
        }
        Ok(Self {
            lens,
            samples,
            output: Aligned::zeros(to * rows)?,
            exact: Spectra::of(&kept, to),
        })
    }
}

impl<T: Float> Job for Resampling<T> {
    fn reset(&mut self) {
        self.output.fill(T::nan());
    }

    fn check(&self, side: Side) -> Accuracy {
        let ([from, to], output) =
            (self.lens, Vec::from_iter(self.output.iter().map(Complex::from)));
        let deviations = self.exact.deviations(&output, Direction::Forward, (from as f64).recip());
        Accuracy::of_rows::<T>(deviations, from.saturating_mul(to), side)
    }

    fn floor(&self) -> Result<Runner<Self>> {
        Ok(Box::new(|Self { samples, output, .. }: &mut Self| {
            for part in output.chunks_mut(samples.len()) {
                part.copy_from_slice(&samples[..part.len()]);
            }
            Ok(())
        }))
    }
}
