//! Welch's spectra of complex samples, of two signals, of each frame and of channels.

use fastrand::Rng;
use fourier_signal::*;
use fourier_testkit::memory::usage;
use fourier_testkit::reference::Spectra;
use fourier_testkit::{random_reals, random_signal};

use super::frames::{bits, check_kept, laid_out, spoilt, three_channels, written};
use super::range::{shifted, top};
use super::refusals::says;
use super::{assert_near, parts, seeds, wide};

type Wide = Complex<f64>;

/// The choices, and SciPy's definitions of what they give.
struct Case {
    window: Vec<f64>,
    hop: usize,
    fft_len: usize,
    detrend: Detrend,
    scaling: Scaling,
    is_real: bool,
}

const RATE: f64 = 50.0;

impl Case {
    /// Each frame's bins, of the samples with zeros up to `len`.
    fn bins(&self, samples: &[Wide], len: usize) -> Vec<Vec<Wide>> {
        let (n, mut samples) = (self.window.len(), samples.to_vec());
        samples.resize(len, Wide::ZERO);
        let time = |j: usize| j as f64 - (n - 1) as f64 / 2.0;
        let bins = |frame: &[Wide]| {
            let mean = frame.iter().sum::<Wide>() / n as f64;
            let slope = (0..n).map(|j| frame[j] * time(j)).sum::<Wide>()
                / (0..n).map(|j| time(j).powi(2)).sum::<f64>();
            let trend = |j| [Wide::ZERO, mean, mean + slope * time(j)][self.detrend as usize];
            let mut row = Vec::from_iter((0..n).map(|j| (frame[j] - trend(j)) * self.window[j]));
            row.resize(self.fft_len, Wide::ZERO);
            let mut bins = Spectra::of(&row, self.fft_len).rounded();
            bins.truncate(if self.is_real { self.fft_len / 2 + 1 } else { self.fft_len });
            bins
        };
        samples.windows(n).step_by(self.hop).map(bins).collect()
    }

    fn frames(&self, x: &[Wide], y: &[Wide]) -> Vec<Vec<Wide>> {
        let gain = match self.scaling {
            Scaling::Density => RATE * self.window.iter().map(|w| w * w).sum::<f64>(),
            Scaling::Spectrum => self.window.iter().sum::<f64>().powi(2),
        };
        let sides = |k: usize| {
            if self.is_real && !(2 * k).is_multiple_of(self.fft_len) { 2.0 } else { 1.0 }
        };
        let [x, y] = [x, y].map(|samples| self.bins(samples, x.len().max(y.len())));
        let row = |(x, y): (&Vec<Wide>, &Vec<Wide>)| {
            (0..x.len()).map(|k| x[k].conj() * y[k] * sides(k) / gain).collect()
        };
        x.iter().zip(&y).map(row).collect()
    }

    fn cross(&self, x: &[Wide], y: &[Wide], average: Average) -> Vec<Wide> {
        let frames = self.frames(x, y);
        let n = frames.len();
        let bias: f64 = (1..n + n % 2).map(|k| -(-1.0_f64).powi(k as i32) / k as f64).sum();
        let of = |k: usize, part: fn(Wide) -> f64| {
            let mut all = Vec::from_iter(frames.iter().map(|frame| part(frame[k])));
            all.sort_by(f64::total_cmp);
            match average {
                Average::Mean => all.iter().sum::<f64>() / n as f64,
                Average::Median => (all[(n - 1) / 2] + all[n / 2]) / 2.0 / bias,
            }
        };
        (0..frames[0].len()).map(|k| Wide::new(of(k, |z| z.re), of(k, |z| z.im))).collect()
    }
}

fn check_definitions<T: Float>(rng: &mut Rng) {
    let len = [rng.usize(5..12), rng.usize(12..300)][rng.usize(..2)];
    let window = window::hamming::<T>(len);
    let case = Case {
        window: wide(&window),
        hop: rng.usize(1..len + 4),
        fft_len: len + [0, rng.usize(..len)][rng.usize(..2)],
        detrend: [Detrend::None, Detrend::Constant, Detrend::Linear][rng.usize(..3)],
        scaling: [Scaling::Density, Scaling::Spectrum][rng.usize(..2)],
        is_real: rng.bool(),
    };
    let average = [Average::Mean, Average::Median][rng.usize(..2)];
    let welch = Welch::new(&window, case.hop, RATE).unwrap().with_scaling(case.scaling);
    let welch =
        welch.with_fft_len(case.fft_len).unwrap().with_detrend(case.detrend).with_average(average);
    let lens = [(); 2].map(|()| 2 * len + rng.usize(3 * case.hop..50 * case.hop));
    let [x, y] = [0, 1].map(|index| random_signal::<T>(lens[index], index as u64));
    let [real_x, real_y] = [&x, &y].map(|all| Vec::from_iter(all.iter().map(|z| z.re)));
    let [wide_x, wide_y] = [&x, &y].map(|all| {
        let widened = |z: &[f64]| Wide::new(z[0], if case.is_real { 0.0 } else { z[1] });
        Vec::from_iter(wide(&parts(all)).chunks(2).map(widened))
    });
    let reals = |all: Vec<Wide>| Vec::from_iter(all.iter().map(|z| z.re));
    let bins = if case.is_real { welch.bins() } else { welch.fft_len() };

    let ours = written::<_, T>(bins, |to| match case.is_real {
        true => welch.estimate_into(&real_x, to),
        false => welch.estimate_complex_into(&x, to),
    });
    assert_near(&ours, &reals(case.cross(&wide_x, &wide_x, average)), 30.0);
    let ours = written::<_, T>(welch.frame_count(x.len()) * bins, |to| match case.is_real {
        true => welch.frames_into(&real_x, to),
        false => welch.frames_complex_into(&x, to),
    });
    assert_near(&ours, &reals(case.frames(&wide_x, &wide_x).concat()), 30.0);
    let ours = written::<_, T>(bins, |to| match case.is_real {
        true => welch.cross_into(&real_x, &real_y, to),
        false => welch.cross_complex_into(&x, &y, to),
    });
    assert_near(&parts(&ours), &parts(&case.cross(&wide_x, &wide_y, average)), 100.0);
    let ours = written::<_, T>(bins, |to| match case.is_real {
        true => welch.coherence_into(&real_x, &real_y, to),
        false => welch.coherence_complex_into(&x, &y, to),
    });
    let [xx, yy, xy] = [(&wide_x, &wide_x), (&wide_y, &wide_y), (&wide_x, &wide_y)]
        .map(|(x, y)| case.cross(x, y, Average::Mean));
    assert_near(
        &ours,
        &Vec::from_iter((0..bins).map(|k| xy[k].norm_sqr() / xx[k].re / yy[k].re)),
        100.0,
    );
}

#[test]
fn every_spectrum_is_its_definition() {
    for mut rng in seeds(120) {
        [check_definitions::<f32>, check_definitions::<f64>][rng.usize(..2)](&mut rng);
    }
}

#[test]
fn small_cases_are_scipys() {
    let welch = Welch::<f64>::new(&[1.0; 4], 2, 1.0).unwrap();
    let tone = [0, 1, 2, 3].map(|j| Wide::I.powi(j));
    assert_eq!(
        written::<f64, f64>(4, |to| welch.estimate_complex_into(&tone, to)),
        [0.0, 4.0, 0.0, 0.0]
    );
    assert_eq!(welch.complex_frequencies().unwrap(), [0.0, 0.25, -0.5, -0.25]);
    assert_eq!(
        Welch::new(&[1.0; 3], 1, 3.0).unwrap().complex_frequencies().unwrap(),
        [0.0, 1.0, -1.0]
    );
    let welch = welch.with_detrend(Detrend::None);
    let csd = |y: &[f64]| {
        parts(&written::<_, f64>(3, |to| welch.cross_into(&[1.0, 2.0, 3.0, 4.0], y, to)))
    };
    assert_eq!(csd(&[1.0, 0.0]), [2.5, 0.0, -1.0, -1.0, -0.5, 0.0]);
    assert_eq!(csd(&[]), [0.0; 6]);
}

fn check_scales<T: Float>(average: Average) {
    // These lose no digits even as subnormal numbers.
    let coarse =
        |seed| random_reals::<f64>(1000, seed).into_iter().map(|x| (8.0 * x).round() / 8.0);
    let [x, y] = [1, 2].map(|seed| Vec::from_iter(coarse(seed).map(|x| T::from_f64(x).unwrap())));
    let welch = |rate_by: i32| {
        let welch = Welch::<T>::new(&window::hann(64), 24, f64::from(rate_by).exp2());
        welch.unwrap().with_average(average)
    };
    let pair = |[x_by, y_by, rate_by]: [i32; 3]| {
        let (welch, x, y) = (welch(rate_by), shifted(&x, x_by), shifted(&y, y_by));
        let cross = parts(&written::<_, T>(33, |to| welch.cross_into(&x, &y, to)));
        [
            shifted(&cross, rate_by - x_by - y_by),
            written::<_, T>(33, |to| welch.coherence_into(&x, &y, to)),
        ]
    };
    let (top, half) = (top::<T>(), top::<T>() / 2);
    for case in [[top, -top - 9, 0], [top, 9, 60], [half + 9, half, 40], [-half - 20, -half, -90]] {
        println!("{case:?}");
        pair(case)
            .iter()
            .zip(pair([0; 3]))
            .for_each(|(ours, usual)| assert_near(ours, &wide(&usual), 16.0));
    }
    let frames = |[by, rate_by]: [i32; 2]| {
        let ours = written::<T, T>(40 * 33, |to| welch(rate_by).frames_into(&shifted(&x, by), to));
        shifted(&ours, rate_by - 2 * by)
    };
    for case in
        [[half + 9, 40], [-half - 9, -50], [-half - 20, -90], [half + 40, 200], [-half, -200]]
    {
        if 2 * case[0] - case[1] < top - 8 {
            assert_near(&frames(case), &wide(&frames([0; 2])), 16.0);
        }
    }
}

#[test]
fn cross_spectra_coherence_and_frames_hold_at_any_scale() {
    for average in [Average::Mean, Average::Median] {
        check_scales::<f32>(average);
        check_scales::<f64>(average);
    }
}

/// The four results of two real signals.
fn all_of(welch: &Welch<f32>, x: &[f32], y: &[f32], [channels, len]: [usize; 2]) -> [Vec<f32>; 4] {
    let bins = channels * welch.bins();
    [
        written::<_, f32>(bins, |to| welch.estimate_into(x, to)),
        written::<_, f32>(bins * welch.frame_count(len), |to| welch.frames_into(x, to)),
        parts(&written::<_, f32>(bins, |to| welch.cross_into(x, y, to))),
        written::<_, f32>(bins, |to| welch.coherence_into(x, y, to)),
    ]
}

#[test]
fn each_channel_is_as_it_would_be_alone_to_the_bit() {
    for (hop, average) in [(100, Average::Mean), (300, Average::Median)] {
        let one = Welch::new(&window::hann(256), hop, 1.0).unwrap().with_average(average);
        let (x, y) = (spoilt(9000), spoilt(7000));
        let alone = [0, 1, 2].map(|index| all_of(&one, &x[index], &y[index], [1, 9000]));
        for channels in three_channels(9000) {
            let welch = one.clone().with_channels(channels);
            let together =
                all_of(&welch, &laid_out(channels, &x), &laid_out(channels, &y), [3, 9000]);
            for (index, ours) in together.iter().enumerate() {
                assert!(bits(ours) == bits(&alone.each_ref().map(|all| &all[index][..]).concat()));
            }
        }
    }
}

#[test]
fn a_kept_estimator_allocates_once_and_is_shared() {
    for (average, by) in [(Average::Mean, 0), (Average::Median, 0), (Average::Median, 70)] {
        let welch = Welch::<f32>::new(&window::hann(256), 128, 1e20).unwrap().with_average(average);
        let (x, z) = (shifted(&random_reals(8192, 1), by), random_signal(8192, 2));
        check_kept(129, |to| welch.estimate_into(&x, to));
        check_kept(129, |to| welch.cross_into(&x, &x[9..], to));
        check_kept(129, |to| welch.coherence_into(&x, &x[9..], to));
        check_kept(63 * 129, |to| welch.frames_into(&x, to));
        check_kept(256, |to| welch.cross_complex_into(&z, &z[9..], to));
    }
}

#[test]
fn ten_times_the_samples_of_two_signals_take_no_more_working_memory() {
    let peak = |len: usize| {
        let welch = Welch::<f32>::new(&window::hann(256), 128, 1.0).unwrap();
        let (welch, x) = (welch.with_channels(Channels::interleaved(2)), random_reals(2 * len, 3));
        let mut output = vec![0.0; welch.frame_count(len) * 258];
        let used = usage(|| {
            welch.frames_into(&x, &mut output).unwrap();
            welch.cross_into(&x, &x[..2], &mut [Complex::ZERO; 258]).unwrap();
            welch.coherence_into(&x, &x, &mut output[..258]).unwrap();
        });
        used.peak_bytes
    };
    assert!(peak(8000) >= peak(80_000));
}

#[test]
fn bad_signals_and_spectra_are_refused() {
    let (welch, x) = (Welch::<f32>::new(&[1.0; 8], 4, 1.0).unwrap(), [1.0; 16]);
    let (mut power, mut cross) = ([7.0; 5], [Complex::ONE; 5]);
    says(welch.cross_into(&x[..7], &x[..3], &mut cross), "7 samples, and a frame needs 8");
    says(welch.cross_into(&x, &x, &mut cross[..4]), "4 elements, and needs 5");
    says(welch.coherence_into(&x, &x[..3], &mut power), "3 samples, and a frame needs 8");
    says(welch.frames_into(&x, &mut power), "5 elements, and needs 15");
    says(welch.estimate_complex_into(&[Complex::ONE; 8], &mut power), "5 elements, and needs 8");
    let stereo = welch.with_channels(Channels::interleaved(2));
    says(stereo.estimate_into(&x, &mut power), "5 elements, and needs 10");
    says(stereo.cross_into(&x, &x[..15], &mut cross), "15");
    says(Welch::new(&[0.0; 8], 4, 1.0).unwrap().frames_into(&x[..8], &mut power), "gain");
    assert_eq!((power, cross), ([7.0; 5], [Complex::ONE; 5]));
}
