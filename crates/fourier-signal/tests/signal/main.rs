//! The crate against its definitions, against SciPy and librosa, and against its promises.

mod calls;
mod cepstra;
mod chirps;
mod definitions;
mod frames;
mod libraries;
mod memory;
mod polyphase;
mod range;
mod rates;
mod refusals;
mod spectra;
mod stack;

use fastrand::Rng;
use fourier_signal::{Complex, Float, Stft};

fn seeds(count: u64) -> impl Iterator<Item = Rng> {
    (0..count).inspect(|seed| println!("seed {seed}")).map(Rng::with_seed)
}

fn frames_of<T: Float>(stft: &Stft<T>, samples: &[T]) -> Vec<Complex<T>> {
    let mut frames = vec![T::nan().into(); stft.frame_count(samples.len()) * stft.bins()];
    stft.forward_into(samples, &mut frames).unwrap();
    frames
}

fn parts<T: Float>(numbers: &[Complex<T>]) -> Vec<T> {
    numbers.iter().flat_map(|z| [z.re, z.im]).collect()
}

fn wide<T: Float>(numbers: &[T]) -> Vec<f64> {
    numbers.iter().map(|x| x.to_f64().unwrap()).collect()
}

/// Holds the L2 error to so many units of rounding.
#[track_caller]
fn assert_near<T: Float>(actual: &[T], expected: &[f64], units: f64) {
    assert_eq!(actual.len(), expected.len());
    let error: f64 = wide(actual).iter().zip(expected).map(|(a, e)| (a - e).powi(2)).sum();
    let size: f64 = expected.iter().map(|e| e * e).sum();
    let found = (error / (size + f64::MIN_POSITIVE)).sqrt() / fourier_testkit::unit_roundoff::<T>();
    assert!(found <= units, "{found:.1} units");
}
