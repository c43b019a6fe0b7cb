//! The spectra of overlapping frames of a signal, each times Hann's window.

use anyhow::Result;
use fourier::internal::{Aligned, as_pairs};
use fourier::{Complex, Direction, Float};
use fourier_signal::window;
use fourier_testkit::random_reals;
use fourier_testkit::reference::Spectra;
use reports::record::Side;

use super::{Accuracy, Job};
use crate::runner::Runner;

pub struct Frames<T> {
    pub window: Vec<T>,
    pub hop: usize,
    pub rows: usize,
    pub power: bool,
    pub samples: Vec<T>,
    /// The parts of the bins, or their power.
    pub output: Aligned<T>,
    exact: Spectra,
}

impl<T: Float> Frames<T> {
    pub fn new(len: usize, hop: usize, rows: usize, power: bool) -> Result<Self> {
        let window = window::hann::<T>(len);
        let samples = random_reals::<T>((rows - 1) * hop + len, len as u64);
        let frames = samples
            .windows(len)
            .step_by(hop)
            .flat_map(|frame| frame.iter().zip(&window).map(|(&x, &w)| x * w));
        let exact = Spectra::of_reals(&Vec::from_iter(frames), &[len], &[0]);
        Ok(Self {
            window,
            hop,
            rows,
            power,
            samples,
            output: Aligned::zeros(rows * if power { 1 } else { 2 } * (len / 2 + 1))?,
            exact,
        })
    }
}

impl<T: Float> Job for Frames<T> {
    fn reset(&mut self) {
        self.output.fill(T::nan());
    }

    fn check(&self, side: Side) -> Accuracy {
        // A power is right if its root, with the bin's true phase, is that bin.
        let bins = match self.power {
            true => self
                .exact
                .rounded::<f64>()
                .into_iter()
                .zip(&*self.output)
                .map(|(bin, power)| {
                    let unit = if bin == Complex::ZERO { Complex::ONE } else { bin / bin.norm() };
                    unit * power.to_f64().unwrap_or(f64::NAN).sqrt()
                })
                .collect(),
            false => as_pairs(&self.output)
                .iter()
                .map(|bin| [bin.re, bin.im].map(|part| part.to_f64().unwrap_or(f64::NAN)))
                .map(|[re, im]| Complex { re, im })
                .collect::<Vec<_>>(),
        };
        Accuracy::of_rows::<T>(
            self.exact.deviations(&bins, Direction::Forward, 1.0),
            self.window.len(),
            side,
        )
    }

    fn floor(&self) -> Result<Runner<Self>> {
        Ok(Box::new(|Self { window, hop, rows, samples, output, .. }: &mut Self| {
            let row = output.len() / *rows;
            for (frame, bins) in
                samples.windows(window.len()).step_by(*hop).zip(output.chunks_mut(row))
            {
                let len = frame.len().min(row);
                bins[..len].copy_from_slice(&frame[..len]);
            }
            Ok(())
        }))
    }
}
