//! Drawn cases against sums from the definitions, in higher precision.

use std::f64::consts::TAU;

use fastrand::Rng;
use fourier_signal::*;
use fourier_testkit::reference::Spectra;
use fourier_testkit::{random_reals, random_signal};

use super::{assert_near, frames_of, parts, seeds, wide};

/// The spectrum of each frame, with a reflection at a time for what is beyond the ends.
fn exact_frames(
    samples: &[f64],
    window: &[f64],
    [len, hop]: [usize; 2],
    pad: Option<Pad>,
) -> Vec<Complex<f64>> {
    let (lead, last) =
        (if pad.is_some() { len as isize / 2 } else { 0 }, samples.len() as isize - 1);
    let sample = |mut at: isize| {
        while pad == Some(Pad::Reflect) && !(0..=last).contains(&at) {
            at = if at < 0 { -at } else { (2 * last - at) * last.min(1) };
        }
        samples.get(at as usize).copied().unwrap_or(0.0)
    };
    let padded = Vec::from_iter((-lead..=last + lead).map(sample));
    let weight = |j: usize| window.get(j.wrapping_sub((len - window.len()) / 2)).unwrap_or(&0.0);
    let frames =
        padded.windows(len).step_by(hop).flat_map(|frame| (0..len).map(|j| frame[j] * weight(j)));
    Spectra::of_reals(&Vec::from_iter(frames), &[len], &[0]).rounded()
}

fn check_frames<T: Float>(rng: &mut Rng) {
    let len = [rng.usize(1..12), rng.usize(12..500), 400, 1024][rng.usize(..4)];
    let (window, hop) =
        (random_reals::<T>(rng.usize(len.div_ceil(2)..=len), 1), rng.usize(1..=len + 3));
    let pad = [None, Some(Pad::Zeros), Some(Pad::Reflect)][rng.usize(..3)];
    let spare = [3, 70 * hop][rng.usize(..2)];
    let samples = random_reals::<T>(rng.usize(..spare) + if pad.is_some() { 1 } else { len }, 2);
    let stft = Stft::new(&window, hop).unwrap().with_fft_len(len).unwrap();
    let stft = pad.into_iter().fold(stft, Stft::centred);
    let exact = exact_frames(&wide(&samples), &wide(&window), [len, hop], pad);
    assert_near(&parts(&frames_of(&stft, &samples)), &parts(&exact), 12.0);

    let mut power = vec![T::nan(); exact.len()];
    stft.power_into(&samples, &mut power).unwrap();
    assert_near(&power, &Vec::from_iter(exact.iter().map(Complex::norm_sqr)), 24.0);

    let mut live = stft.stream();
    for most in [3, 9 * len] {
        let (mut frames, mut rest) = (Vec::new(), &samples[..]);
        while !rest.is_empty() {
            let block = rest.split_off(..rng.usize(..=most).min(rest.len())).unwrap();
            live.push(block, |frame| frames.extend(parts(frame))).unwrap();
        }
        live.finish(|frame| frames.extend(parts(frame))).unwrap();
        assert_near(&frames, &parts(&exact), 12.0);
    }
}

#[test]
fn frames_their_power_and_a_stream_of_them_are_their_sums() {
    for mut rng in seeds(300) {
        [check_frames::<f32>, check_frames::<f64>][rng.usize(..2)](&mut rng);
    }
}

#[test]
fn the_inverse_gives_back_as_many_samples_as_are_asked_for() {
    for mut rng in seeds(300) {
        let len = rng.usize(2..600);
        let stft = Stft::new(&window::hamming::<f64>(len), rng.usize(1..=len / 2)).unwrap();
        let (stft, lost) =
            if rng.bool() { (stft.centred(Pad::Reflect), 0) } else { (stft, len / 2) };
        let samples = random_reals(rng.usize(len..12 * len), 3);
        let asked = [samples.len() - lost, rng.usize(..=samples.len() - lost)][rng.usize(..2)];
        let mut back = vec![f64::NAN; asked];
        stft.inverse_into(&frames_of(&stft, &samples), &mut back).unwrap();
        assert_near(&back, &samples[..asked], 60.0);
    }
    let (stft, samples) = (
        Stft::new(&window::hann(4096), 1024).unwrap().centred(Pad::Zeros),
        random_reals::<f32>(5119, 4),
    );
    let mut back = [f32::NAN; 5119];
    stft.inverse_into(&frames_of(&stft, &samples), &mut back).unwrap();
    assert_near(&back, &wide(&samples), 12.0);
}

#[test]
fn each_band_is_a_triangle_of_unit_area_over_the_power() {
    for (len, bands, frames) in [(400, 80, 70), (512, 13, 3), (2048, 128, 9), (31, 1, 1)] {
        let (stft, mel) = (
            Stft::new(&window::hann::<f32>(len), 160).unwrap(),
            Mel::new(16_000.0, len, bands).unwrap(),
        );
        let samples = random_reals::<f32>(len + 160 * (frames - 1), 5);
        let corners = [&[0.0], mel.frequencies(), &[8000.0]].concat();
        let bins =
            exact_frames(&wide(&samples), &wide(&window::hann::<f32>(len)), [len, 160], None);
        let band = |bins: &[Complex<f64>], corners: &[f64]| {
            let &[low, peak, high] = corners else { unreachable!() };
            let height = |hertz: f64| {
                if hertz < peak {
                    (hertz - low) / (peak - low)
                } else {
                    (high - hertz) / (high - peak)
                }
            };
            let terms = bins
                .iter()
                .enumerate()
                .map(|(k, bin)| height(16_000.0 * k as f64 / len as f64).max(0.0) * bin.norm_sqr());
            terms.sum::<f64>() * 2.0 / (high - low)
        };
        let exact = Vec::from_iter(
            bins.chunks(stft.bins())
                .flat_map(|bins| corners.windows(3).map(|corners| band(bins, corners))),
        );
        let (mut ours, mut power) = (vec![f32::NAN; frames * bands], vec![f32::NAN; bins.len()]);
        mel.power_into(&stft, &samples, &mut ours).unwrap();
        assert_near(&ours, &exact, 12.0);
        stft.power_into(&samples, &mut power).and(mel.apply_into(&power, &mut ours)).unwrap();
        assert_near(&ours, &exact, 12.0);
    }
}

#[test]
fn decibels_hold_over_the_whole_range() {
    fn check<T: Float>(top: f64) {
        let powers = Vec::from_iter((0..=5000).map(|step| {
            T::from_f64(10.0_f64.powf(-9.9 + (top + 9.9) * f64::from(step) / 5000.0)).unwrap()
        }));
        let mut decibels = powers.clone();
        to_decibels(&mut decibels);
        for (ours, power) in decibels.iter().zip(wide(&powers)) {
            assert_near(&[*ours], &[10.0 * power.log10()], 8.0);
        }
    }
    check::<f32>(38.5);
    check::<f64>(308.0);
    let mut odd = [f64::NAN, f64::INFINITY, -1.0];
    to_decibels(&mut odd);
    assert!(odd[0].is_nan() && odd[1] == f64::INFINITY && (odd[2] + 100.0).abs() < 1e-13);
}

#[test]
fn welchs_mean_is_that_of_the_frames_however_many() {
    let (samples, window) = (random_reals::<f32>(400_000, 6), window::hann::<f32>(64));
    let bins = exact_frames(&wide(&samples), &wide(&window), [64, 24], None);
    let gain = wide(&window).iter().sum::<f64>().powi(2) * (bins.len() / 33) as f64;
    let total = |k: usize| bins[k..].iter().step_by(33).map(Complex::norm_sqr).sum::<f64>();
    let exact =
        Vec::from_iter((0..33).map(|k| total(k) / gain * if k % 32 == 0 { 1.0 } else { 2.0 }));
    let (welch, mut spectrum) = (Welch::new(&window, 24, 1.0).unwrap(), [f32::NAN; 33]);
    welch
        .with_detrend(Detrend::None)
        .with_scaling(Scaling::Spectrum)
        .estimate_into(&samples, &mut spectrum)
        .unwrap();
    assert_near(&spectrum, &exact, 8.0);
}

#[test]
fn tones_are_resampled_and_made_analytic_row_by_row() {
    let tones = |len: usize| {
        let at =
            move |j: usize| Complex::cis(TAU * ((j / len + 2) * j % len) as f64 / len as f64 + 0.3);
        Vec::from_iter((0..3 * len).map(at))
    };
    let reals = |len| Vec::from_iter(tones(len).iter().map(|z| z.re));
    for (from, to) in [(441, 160), (160, 441), (4099, 1000), (64, 64)] {
        let (mut resampled, mut analytic) =
            (vec![f64::NAN; 3 * to], vec![f64::NAN.into(); 3 * from]);
        Resampler::new(from, to).unwrap().apply_into(&reals(from), &mut resampled).unwrap();
        assert_near(&resampled, &reals(to), 16.0);
        Hilbert::new(from).unwrap().apply_into(&reals(from), &mut analytic).unwrap();
        assert_near(&parts(&analytic), &parts(&tones(from)), 16.0);
    }
    assert_near(
        &resample(&resample(&[1.0, 2.0, 3.0, 4.0], 6).unwrap(), 4).unwrap(),
        &[1.0, 2.0, 3.0, 4.0],
        4.0,
    );
}

#[test]
fn a_zoom_is_its_part_of_a_long_spectrum() {
    for (inputs, outputs, first) in [(1, 1, 0), (50, 7, 3), (7, 300, 100), (60_000, 1000, 40_000)] {
        let (rows, mut zoomed) =
            (random_signal::<f64>(2 * inputs, 7), vec![f64::NAN.into(); 2 * outputs]);
        let zoom =
            Czt::zoom(inputs, outputs, first as f64..(first + outputs) as f64, 65_536.0).unwrap();
        zoom.apply_into(&rows, &mut zoomed).unwrap();
        let mut padded = rows[inputs..].to_vec();
        padded.resize(65_536, Complex::ZERO);
        let exact = Spectra::of(&padded, 65_536).rounded::<f64>();
        assert_near(&parts(&zoomed[outputs..]), &parts(&exact[first..][..outputs]), 16.0);
    }
}

#[test]
fn samples_in_an_allowed_gap_are_zeros() {
    let samples = Vec::from_iter((1..=20).map(f64::from));
    let stft = Stft::new(&[0.0, 1.0, 2.0], 5).unwrap().allowing_gaps();
    let mut back = [f64::NAN; 26];
    stft.inverse_into(&crate::frames_of(&stft, &samples), &mut back).unwrap();
    let kept = |j: usize| if j < 20 && [1, 2].contains(&(j % 5)) { samples[j] } else { 0.0 };
    assert_near(&back, &Vec::from_iter((0..26).map(kept)), 8.0);
}

#[test]
fn an_allowed_empty_band_is_zero() {
    use fourier_signal::{Mel, MelScale};

    let mel = Mel::<f64>::allowing_empty_bands(8000.0, 8, 20, 0.0..4000.0, MelScale::Htk).unwrap();
    let mut bands = [f64::NAN; 20];
    mel.apply_into(&[1.0; 5], &mut bands).unwrap();
    assert!(bands[0] == 0.0 && bands.iter().sum::<f64>() > 0.0);
}
