//! Cepstra, the mel bands as a matrix, and the spectrograms of channels.

use std::f64::consts::PI;

use fourier_signal::*;
use fourier_testkit::memory::usage;
use fourier_testkit::random_reals;

use super::frames::{bits, check_kept, laid_out, spoilt, three_channels, written};
use super::range::shifted;
use super::refusals::says;
use super::{assert_near, frames_of, wide};

fn frames<T: Float>() -> Stft<T> {
    Stft::new(&window::hann(400), 160).unwrap().centred(Pad::Reflect)
}

fn check_cepstrum<T: Float>(bands: usize, coefficients: usize, by: i32) {
    let (stft, mel) = (frames::<T>(), Mel::<T>::new(16_000.0, 400, bands).unwrap());
    let (samples, weights) = (random_reals::<T>(8000, 1), wide(&mel.weights().unwrap()));
    let mut exact = Vec::new();
    for bins in frames_of(&frames(), &wide(&samples)).chunks(201) {
        let level = |weights: &[f64]| {
            let power: f64 = weights.iter().zip(bins).map(|(w, bin)| w * bin.norm_sqr()).sum();
            10.0 * (power * 4.0_f64.powi(by)).log10()
        };
        let (levels, n) = (Vec::from_iter(weights.chunks(201).map(level)), bands as f64);
        exact.extend((0..coefficients).map(|k| {
            let term = |j: usize| {
                levels[j] * (PI * (k * (2 * j + 1) % (4 * bands)) as f64 / (2.0 * n)).cos()
            };
            (0..bands).map(term).sum::<f64>() * (if k == 0 { 1.0 } else { 2.0 } / n).sqrt()
        }));
    }
    let samples = shifted(&samples, by);
    let ours =
        written::<T, T>(exact.len(), |to| mel.cepstrum_into(&stft, &samples, coefficients, to));
    assert_near(&ours, &exact, 60.0);
}

#[test]
fn a_cepstrum_is_the_cosine_transform_of_the_weighted_power_in_decibels() {
    for (bands, coefficients, by) in [(40, 13, 0), (23, 23, 0), (1, 1, 0), (80, 20, 120)] {
        check_cepstrum::<f32>(bands, coefficients, by);
        check_cepstrum::<f64>(bands, coefficients, by);
    }
}

#[test]
fn each_channel_has_its_own_bands_and_cepstrum() {
    let (mel, each) = (Mel::new(16_000.0, 400, 40).unwrap(), spoilt(8000));
    let both = |stft: &Stft<f32>, samples: &[f32], rows: usize| {
        let decibels = written::<f32, f32>(rows * 40, |to| mel.decibels_into(stft, samples, to));
        [decibels, written::<_, f32>(rows * 13, |to| mel.cepstrum_into(stft, samples, 13, to))]
    };
    let alone = each.each_ref().map(|samples| both(&frames(), samples, 51));
    for channels in three_channels(8000) {
        let together = both(&frames().with_channels(channels), &laid_out(channels, &each), 3 * 51);
        for (index, ours) in together.iter().enumerate() {
            assert!(bits(ours) == bits(&alone.each_ref().map(|both| &both[index][..]).concat()));
        }
    }
}

#[test]
fn kept_bands_allocate_once_and_are_shared() {
    let (stft, mel) = (frames::<f32>(), Mel::new(16_000.0, 400, 40).unwrap());
    for samples in [0, 100].map(|by| shifted(&random_reals(8000, 2), by)) {
        check_kept(51 * 40, |to| mel.decibels_into(&stft, &samples, to));
        check_kept(51 * 13, |to| mel.cepstrum_into(&stft, &samples, 13, to));
    }
}

#[test]
fn no_exponent_takes_more_working_memory_for_ten_times_the_samples() {
    for exponent in [1.0, 1.5, 2.0] {
        let peak = |len: usize| {
            let (stft, mel) = (frames::<f32>(), Mel::new(16_000.0, 400, 40).unwrap());
            let (mel, samples) = (mel.with_exponent(exponent), random_reals(len, 3));
            let mut output = vec![0.0; stft.frame_count(len) * 13];
            usage(|| mel.cepstrum_into(&stft, &samples, 13, &mut output).unwrap()).peak_bytes
        };
        assert!(peak(8000) >= peak(80_000));
    }
}

#[test]
fn a_bad_cepstrum_is_refused() {
    let (mel, mut output) = (Mel::<f32>::new(16_000.0, 400, 40).unwrap(), [7.0; 41]);
    for (coefficients, words) in
        [(0, "40, not 0"), (41, "40, not 41"), (13, "41 elements, and needs 13")]
    {
        says(mel.cepstrum_into(&frames(), &[1.0; 100], coefficients, &mut output), words);
    }
    assert_eq!(output, [7.0; 41]);
}
