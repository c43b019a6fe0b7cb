//! `Resampler` and `Hilbert` on batches and channels, and the windows that are not sums of cosines.

use std::f64::consts::{FRAC_1_SQRT_2, TAU};

use fourier_signal::window::Shape;
use fourier_signal::*;
use fourier_simd::Isa;
use fourier_testkit::memory::usage;
use fourier_testkit::{random_reals, random_signal};

use super::{assert_near, frames_of, parts, seeds, wide};

pub fn on_each_isa(mut check: impl FnMut()) {
    Isa::best().and_narrower().for_each(|isa| isa.cap(&mut check));
}

#[track_caller]
pub fn says<X>(result: Result<X, Error>, words: &str) {
    let message = result.err().expect("it is refused").to_string();
    assert!(message.contains(words), "{message}");
}

/// Ways to lay out channels of `len` samples, and the elements that each takes.
pub fn layouts(len: usize) -> [(Channels, usize); 5] {
    [
        (Channels::planar(3), 3 * len),
        (Channels::interleaved(2), 2 * len),
        (Channels::interleaved(9), 9 * len),
        (Channels::spaced(2, 5, 2), 5 * len - 2),
        (Channels::spaced(2, 1, len + 3), 2 * len + 3),
    ]
}

pub fn channel<X: Copy>(all: &[X], channels: Channels, index: usize) -> Vec<X> {
    let len = channels.samples(all.len()).unwrap();
    let [step, channel_step] = channels.steps(len);
    (0..len).map(|j| all[j * step + index * channel_step]).collect()
}

/// The sum of the row's frequencies up to half the lower rate, each times its weight, at `to` times.
fn defined(row: &[Complex<f64>], weights: &[f64], to: usize) -> Vec<Complex<f64>> {
    let (from, half) = (row.len() as i64, row.len().min(to) as i64 / 2);
    let turn =
        |k: i64, j: usize, len: i64| Complex::cis(TAU * (k * j as i64 % len) as f64 / len as f64);
    let bins = Vec::from_iter((-half..=half).map(|k| {
        let sum: Complex<f64> = row.iter().enumerate().map(|(j, x)| x * turn(-k, j, from)).sum();
        let share = if 2 * k.abs() == from { 0.5 } else { 1.0 };
        (k, sum * share * weights[k.rem_euclid(from) as usize] / from as f64)
    }));
    (0..to).map(|j| bins.iter().map(|(k, bin)| bin * turn(*k, j, to as i64)).sum()).collect()
}

#[test]
fn rows_are_resampled_as_their_frequencies_say() {
    for mut rng in seeds(60) {
        let most = if rng.bool() { 6 } else { 70 };
        let (from, to, rows) =
            (rng.usize(1..most), rng.usize(1..most), [1, 3, 150][rng.usize(..3)]);
        let (complex, weights) =
            (random_signal::<f32>(rows * from, 1), random_reals::<f32>(from, 2));
        let weights = Vec::from_iter(weights.iter().map(|weight| weight + 2.0));
        let real = Vec::from_iter(complex.iter().map(|z| z.re));
        let expected = |im: f64| {
            let all = Vec::from_iter(
                complex.iter().map(|z| Complex::new(z.re.into(), im * f64::from(z.im))),
            );
            Vec::from_iter(all.chunks(from).flat_map(|row| defined(row, &wide(&weights), to)))
        };
        let (of_real, of_complex) =
            (Vec::from_iter(expected(0.0).iter().map(|z| z.re)), expected(1.0));
        on_each_isa(|| {
            let resampler = Resampler::new(from, to).unwrap().with_window(&weights).unwrap();
            let (mut reals, mut pairs) =
                (vec![f32::NAN; rows * to], vec![f32::NAN.into(); rows * to]);
            resampler.apply_complex_into(&complex, &mut pairs).unwrap();
            resampler.apply_into(&real, &mut reals).unwrap();
            assert_near(&parts(&pairs), &parts(&of_complex), 16.0);
            assert_near(&reals, &of_real, 16.0);
        });
    }
}

#[test]
fn a_window_of_any_size_loses_nothing() {
    for (weight, sample) in [(1.0, 1.0), (3e38_f32, 1e-30), (1e-37, 8e37)] {
        let weights = [1.0, 0.5, 0.0, 0.5].map(|x| x * weight);
        let (resampler, mut output) = (Resampler::new(4, 4).unwrap(), [f32::NAN; 4]);
        let samples = [1.0, 2.0, 3.0, 4.0].map(|x| x * sample);
        resampler.with_window(&weights).unwrap().apply_into(&samples, &mut output).unwrap();
        assert_near(&output, &[2.0, 2.0, 3.0, 3.0].map(|y| y * f64::from(weight * sample)), 4.0);
    }
}

/// The resampled rows, and the analytic ones.
fn both(len: usize, channels: Channels, samples: &[f32]) -> (Vec<f32>, Vec<Complex<f32>>) {
    let total = channels.samples(samples.len()).unwrap() * channels.count();
    let (mut resampled, mut analytic) = (vec![f32::NAN; 2 * total], vec![f32::NAN.into(); total]);
    let resampler = Resampler::new(len, 2 * len).unwrap().with_channels(channels);
    resampler.apply_into(samples, &mut resampled).unwrap();
    Hilbert::new(len).unwrap().with_channels(channels).apply_into(samples, &mut analytic).unwrap();
    (resampled, analytic)
}

#[test]
fn a_channel_is_as_it_is_alone_and_no_other_changes_a_bit_of_it() {
    on_each_isa(|| {
        for (len, rows) in [(13, 1), (16, 200), (60, 5), (1000, 2)] {
            for (channels, elements) in layouts(len * rows) {
                let (mut samples, packed) = (random_reals::<f32>(elements, 3), channels.packed());
                let (resampled, analytic) = both(len, channels, &samples);
                let alone = both(len, Channels::ONE, &channel(&samples, channels, 1));
                assert_near(&channel(&resampled, packed, 1), &wide(&alone.0), 16.0);
                assert_near(&parts(&channel(&analytic, packed, 1)), &wide(&parts(&alone.1)), 16.0);
                for bad in [f32::NAN, 1e30] {
                    samples[0] = bad;
                    let spoilt = both(len, channels, &samples);
                    for k in 1..channels.count() {
                        assert!(channel(&spoilt.0, packed, k) == channel(&resampled, packed, k));
                        assert!(channel(&spoilt.1, packed, k) == channel(&analytic, packed, k));
                    }
                }
            }
        }
    });
}

#[test]
fn each_row_of_a_batch_has_its_own_scale() {
    let row = Vec::from_iter((0..16).map(|j| 1.0 + (j * j % 7) as f32 / 8.0));
    let (resampled, _) = both(16, Channels::ONE, &row);
    for scale in [2.0_f32.powi(126), 2.0_f32.powi(-125)] {
        let mut samples = row.repeat(40);
        samples[16..32].iter_mut().for_each(|x| *x *= scale);
        let expected = Vec::from_iter(wide(&resampled).iter().map(|y| y * f64::from(scale)));
        assert_near(&both(16, Channels::ONE, &samples).0[32..64], &expected, 4.0);
    }
    assert_eq!(hilbert(&[1e38_f32, 1e-30, 0.0]).unwrap()[1].re, 1e-30);
}

#[test]
fn repeats_allocate_nothing_and_threads_can_share_a_plan() {
    for (len, channels) in
        [(30, Channels::ONE), (30, Channels::interleaved(2)), (1500, Channels::ONE)]
    {
        let resampler = Resampler::new(len, 2 * len).unwrap().with_channels(channels);
        let hilbert = Hilbert::new(len).unwrap().with_channels(channels);
        let samples = random_reals::<f64>(120_000, 4);
        let buffers = || (vec![f64::NAN; 240_000], vec![Complex::from(f64::NAN); 360_000]);
        let run = |count: usize, (reals, pairs): &mut (Vec<f64>, Vec<Complex<f64>>)| {
            let (analytic, doubled) = pairs[..3 * count].split_at_mut(count);
            resampler.apply_into(&samples[..count], &mut reals[..2 * count]).unwrap();
            hilbert.apply_into(&samples[..count], analytic).unwrap();
            resampler.apply_complex_into(analytic, doubled).unwrap();
        };
        let mut expected = buffers();
        run(12_000, &mut expected);
        assert_eq!(usage(|| run(120_000, &mut expected)).allocations, 0);
        std::thread::scope(|scope| {
            for mut outputs in [buffers(), buffers(), buffers()] {
                let (run, expected) = (&run, &expected);
                scope.spawn(move || {
                    run(120_000, &mut outputs);
                    assert!(outputs == *expected);
                });
            }
        });
    }
}

#[test]
fn bad_windows_and_channels_are_refused() {
    let (resampler, mut output) = (Resampler::new(4, 6).unwrap(), [7.0; 12]);
    says(resampler.clone().with_window(&[1.0; 6]), "`weights` has 6 elements, and needs 4");
    let stereo = resampler.with_channels(Channels::interleaved(2));
    says(stereo.apply_into(&[1.0; 9], &mut output), "9");
    says(
        stereo.apply_into(&[1.0; 12], &mut output),
        "6 elements is not a whole number of rows of 4",
    );
    says(stereo.apply_into(&[1.0; 16], &mut output), "12 elements, and needs 24");
    assert_eq!(output, [7.0; 12]);
}

#[test]
fn the_bartlett_and_cosine_windows_are_scipys() {
    let spectra = [[2.0, -1.0, 0.0], [2.927_051, -0.690_983, -0.309_017]];
    for (window, bins) in [window::bartlett::<f64>(4), window::cosine(4)].iter().zip(spectra) {
        let frame = frames_of(&Stft::new(window, 1).unwrap(), &[1.0; 4]);
        assert!(frame.iter().zip(bins).all(|(bin, expected)| (bin - expected).norm() < 1e-6));
    }
    let ends = [&[1.0][..], &[FRAC_1_SQRT_2; 2], &[0.5, 1.0, 0.5]];
    let triangles = [&[1.0][..], &[0.0; 2], &[0.0, 1.0, 0.0]];
    for (len, (cosine, triangle)) in (1..).zip(ends.into_iter().zip(triangles)) {
        assert_near(&Shape::Cosine.symmetric::<f64>(len).unwrap(), cosine, 4.0);
        assert_near(&window::symmetric::<f32>(len, window::cosine), cosine, 4.0);
        assert_eq!(Shape::Bartlett.symmetric::<f64>(len).unwrap(), triangle);
        assert_eq!(window::symmetric::<f64>(len, window::bartlett), triangle);
    }
}
