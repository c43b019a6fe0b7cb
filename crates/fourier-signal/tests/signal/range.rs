//! A result that fits the type is never lost to overflow or underflow on the way.
//!
//! Scaling an input by a power of two scales the result by a known one. So each test compares with the
//! result on ordinary numbers, which the other tests hold to its definition.

use fourier_signal::*;
use fourier_testkit::random_reals;

use super::{assert_near, frames_of, parts, wide};

/// Times 2ⁿ.
pub fn shifted<T: Float>(numbers: &[T], n: i32) -> Vec<T> {
    let shift = |x: f64| [n / 2, n - n / 2].iter().fold(x, |x, &n| x * f64::from(n).exp2());
    wide(numbers).into_iter().map(|x| T::from_f64(shift(x)).unwrap()).collect()
}

/// 2 to this is the largest power of two in the type.
pub fn top<T: Float>() -> i32 {
    if size_of::<T>() == 4 { 127 } else { 1023 }
}

/// Eighths between ½ and 1½, which lose no digits even as subnormal numbers.
fn coarse<T: Float>(len: usize) -> Vec<T> {
    let eighths = random_reals::<f64>(len, 9).into_iter().map(|x| 1.0 + (4.0 * x).round() / 8.0);
    eighths.map(|x| T::from_f64(x).unwrap()).collect()
}

fn estimate<T: Float>(welch: &Welch<T>, samples: &[T]) -> Vec<T> {
    let mut spectrum = vec![T::nan(); welch.bins()];
    welch.estimate_into(samples, &mut spectrum).unwrap();
    spectrum
}

#[test]
fn a_loud_tone_and_a_faint_one_have_their_densities() {
    for (size, rate, density) in [(1e18_f32, 1000.0, 8.533_333e34), (1e-25, 1e-12, 8.533_333e-37)] {
        let tone = [size, 0.0, -size, 0.0].repeat(256);
        assert_near(&welch(&tone, rate, 256).unwrap()[64..65], &[density], 8.0);
    }
}

fn check_welch<T: Float>(choose: impl Fn(Welch<T>) -> Welch<T>, scaling: Scaling) {
    let (samples, window, top) = (coarse::<T>(1000), coarse::<T>(128), top::<T>());
    let spectrum = |[by, window_by, rate_by]: [i32; 3]| {
        let welch = Welch::new(&shifted(&window, window_by), 50, f64::from(rate_by).exp2());
        estimate(&choose(welch.unwrap().with_scaling(scaling)), &shifted(&samples, by))
    };
    let (expected, half) = (wide(&spectrum([0; 3])), top / 2);
    let mut cases = vec![[half - 4, 0, 0], [12 - half, 0, 0], [0, top, 0], [0, -top - 9, 0]];
    if scaling == Scaling::Density {
        let rate = (2 * top).min(1023);
        cases.extend([[rate / 2, 0, rate], [-rate / 2, 0, 1 - rate], [half + 9, half, 40]]);
        cases.push([-half - 20, -half, -90]);
    }
    for case @ [by, _, rate_by] in cases {
        println!("{case:?}");
        assert_near(&shifted(&spectrum(case), rate_by - 2 * by), &expected, 8.0);
    }
}

#[test]
fn every_welch_estimate_holds_at_any_scale() {
    for detrend in [Detrend::None, Detrend::Constant, Detrend::Linear] {
        for average in [Average::Mean, Average::Median] {
            for scaling in [Scaling::Density, Scaling::Spectrum] {
                check_welch::<f32>(
                    |welch| welch.with_detrend(detrend).with_average(average),
                    scaling,
                );
                check_welch::<f64>(
                    |welch| welch.with_detrend(detrend).with_average(average),
                    scaling,
                );
            }
        }
    }
}

fn check_bursts<T: Float>() {
    let (top, faint) = (top::<T>(), -top::<T>() / 2 - 20);
    let welch =
        |rate_by: i32| Welch::<T>::new(&window::hann(64), 64, f64::from(rate_by).exp2()).unwrap();
    let (quiet, burst) = (coarse::<T>(8 * 64), coarse::<T>(64));
    // The median ignores a burst, and the mean a level that is all trend.
    for (average, burst) in [(Average::Median, burst), (Average::Mean, vec![T::one(); 64])] {
        let expected =
            estimate(&welch(0).with_average(average), &[&shifted(&burst, 30), &quiet[..]].concat());
        let samples = [shifted(&burst, top), shifted(&quiet, faint)].concat();
        let ours = estimate(&welch(-90).with_average(average), &samples);
        assert_near(&shifted(&ours, -90 - 2 * faint), &wide(&expected), 8.0);
    }
    // Frames of unequal levels, in either order, keep their shares of the mean.
    let uneven = [0, 3, -2].map(|by| shifted(&quiet, by)).concat();
    let ours = estimate(&welch(-90), &shifted(&uneven, faint));
    assert_near(&shifted(&ours, -90 - 2 * faint), &wide(&estimate(&welch(0), &uneven)), 8.0);
}

#[test]
fn each_of_welchs_frames_has_a_scale_of_its_own() {
    check_bursts::<f32>();
    check_bursts::<f64>();
    assert_eq!(Welch::new(&[1.0; 8], 4, f64::MAX).unwrap().frequencies()[4], f64::MAX / 2.0);
}

fn check_bands<T: Float>(exponent: i32) {
    let (samples, top) = (coarse::<T>(3000), top::<T>());
    let stft = Stft::new(&window::hann::<T>(256), 100).unwrap().centred(Pad::Reflect);
    // Under 1 kHz the scale is linear, so the rate changes only the heights of the bands.
    let mel = |rate_by: i32| Mel::<T>::new(f64::from(rate_by).exp2(), 256, 20).unwrap();
    let power = |mel: Mel<T>, by| {
        let mut bands = vec![T::nan(); 31 * 20];
        mel.with_exponent(exponent.into())
            .power_into(&stft, &shifted(&samples, by), &mut bands)
            .unwrap();
        bands
    };
    let raised = frames_of(&stft, &samples).into_iter().map(|bin| bin.norm().powi(exponent));
    let mut expected = vec![T::nan(); 31 * 20];
    mel(0).apply_into(&Vec::from_iter(raised), &mut expected).unwrap();
    let faint = (-top - 30) / exponent.max(2);
    for (by, rate_by) in [(0, 0), (faint, -60), (faint, -150), (top / exponent - 9, 10)] {
        let ours = shifted(&power(mel(rate_by), by), rate_by - exponent * by);
        assert_near(&ours, &wide(&expected), 30.0);
    }
    // These bands are so wide that they fit although the power of their bins does not.
    let (wide_bands, by) = (|| Mel::<T>::new(1e9, 256, 1).unwrap(), top / exponent - 2);
    let [mut usual, mut loud] = [[T::nan(); 31]; 2];
    let mel = wide_bands().with_exponent(exponent.into());
    mel.power_into(&stft, &samples, &mut usual).unwrap();
    mel.power_into(&stft, &shifted(&samples, by), &mut loud).unwrap();
    assert_near(&shifted(&loud, -exponent * by), &wide(&usual), 30.0);
}

#[test]
fn mel_bands_of_any_exponent_hold_at_any_scale() {
    for exponent in [1, 2, 3] {
        check_bands::<f32>(exponent);
        check_bands::<f64>(exponent);
    }
}

fn check_decibels<T: Float>() {
    let (samples, top, mel) =
        (coarse::<T>(256), top::<T>(), Mel::<T>::new(8000.0, 256, 20).unwrap());
    for window_by in [0, top] {
        let stft = Stft::new(&shifted(&window::hamming::<T>(256), window_by), 256).unwrap();
        // One signal has an ordinary frame, two that are out of range, a silent one and a NaN.
        let levels = [0, top / 2 + 1, top].map(|by| by - window_by / 2);
        let mut signal = levels.map(|by| shifted(&samples, by)).concat();
        signal.extend([T::zero(); 256].into_iter().chain([T::nan(); 256]));
        let (mut ours, mut usual) = ([T::one(); 5 * 20], [T::nan(); 20]);
        mel.decibels_into(&stft, &signal, &mut ours).unwrap();
        mel.decibels_into(&Stft::new(&window::hamming(256), 256).unwrap(), &samples, &mut usual)
            .unwrap();
        for (ours, by) in ours.chunks(20).zip(levels) {
            let gain = 20.0 * 2.0_f64.log10() * f64::from(by + window_by);
            assert_near(ours, &Vec::from_iter(wide(&usual).iter().map(|db| db + gain)), 8.0);
        }
        assert_near(&ours[60..80], &[-100.0; 20], 4.0);
        assert!(ours[80..].iter().all(|db| db.is_nan()));
    }
}

#[test]
fn decibels_fit_although_their_power_does_not() {
    check_decibels::<f32>();
    check_decibels::<f64>();
}

fn check_frames<T: Float>() {
    let (samples, window, top) = (random_reals::<T>(2000, 10), coarse::<T>(64), top::<T>());
    let stft = |by| Stft::new(&shifted(&window, by), 16).unwrap().centred(Pad::Zeros);
    let most = top * 3 / 4;
    for (by, window_by) in
        [(0, most), (0, -most), (-most, top), (top, -top), (top - 5, 0), (20 - top, -12)]
    {
        println!("{by}, {window_by}");
        let mut back = vec![T::nan(); samples.len()];
        let frames = frames_of(&stft(window_by), &shifted(&samples, by));
        stft(window_by).inverse_into(&frames, &mut back).unwrap();
        assert_near(&shifted(&back, -by), &wide(&samples), 12.0);
    }
    let expected =
        wide(&Vec::from_iter(frames_of(&stft(0), &samples).iter().map(Complex::norm_sqr)));
    for (by, window_by) in [(top / 2 - 5, 0), (top, -top), (-most, most), (4 - top / 2, 0)] {
        let mut power = vec![T::nan(); expected.len()];
        stft(window_by).power_into(&shifted(&samples, by), &mut power).unwrap();
        assert_near(&shifted(&power, -2 * (by + window_by)), &expected, 12.0);
    }
}

#[test]
fn frames_and_their_inverse_hold_for_samples_and_windows_of_any_scale() {
    check_frames::<f32>();
    check_frames::<f64>();
}

fn check_rows<T: Float>(len: usize) {
    let samples = coarse::<T>(len);
    for by in [top::<T>() - 1, 3 - top::<T>()] {
        let scaled = shifted(&samples, by);
        let expected = wide(&parts(&hilbert(&samples).unwrap()));
        assert_near(&shifted(&parts(&hilbert(&scaled).unwrap()), -by), &expected, 4.0);
        for to in [len / 3, 2 * len] {
            let expected = wide(&resample(&samples, to).unwrap());
            assert_near(&shifted(&resample(&scaled, to).unwrap(), -by), &expected, 4.0);
        }
    }
}

#[test]
fn rows_are_resampled_and_made_analytic_at_any_scale() {
    for len in [16, 1009, 6000] {
        check_rows::<f32>(len);
        check_rows::<f64>(len);
    }
}
