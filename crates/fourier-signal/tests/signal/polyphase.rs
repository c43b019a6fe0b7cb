//! `Polyphase` and its stream, against the sum that defines them.

use double_double::wide as exact;
use fastrand::Rng;
use fourier_signal::*;
use fourier_testkit::memory::usage;
use fourier_testkit::random_reals;

use super::rates::{channel, layouts, on_each_isa, says};
use super::{assert_near, parts, seeds, wide};

/// In lowest terms. The last few have bands that would be mostly zeros, or too large.
const RATIOS: [(usize, usize); 13] = [
    (1, 2),
    (1, 3),
    (2, 1),
    (3, 2),
    (9, 7),
    (160, 441),
    (160, 147),
    (147, 160),
    (441, 80),
    (2, 45),
    (1, 300),
    (4999, 5000),
    (3, 10_007),
];

/// Each output, and the sum of its terms' sizes.
fn defined(samples: &[f64], (up, down): (usize, usize), taps: &[f64]) -> Vec<(f64, f64)> {
    let output = |m: usize| {
        let at = m * down + (taps.len() - 1) / 2;
        let used = (at + 1).saturating_sub(taps.len()).div_ceil(up)..samples.len().min(at / up + 1);
        let terms = used.map(|j| exact(samples[j]) * exact(taps[at - j * up]) * exact(up as f64));
        let (sum, size) =
            terms.fold((exact(0), 0.0), |(sum, size), x| (sum + x, size + x.high.abs()));
        (sum.high, size)
    };
    (0..(samples.len() * up).div_ceil(down)).map(output).collect()
}

fn applied<T: Float>(rates: &Polyphase<T>, samples: &[T]) -> Vec<T> {
    let mut output = vec![T::nan(); rates.output_len(samples.len())];
    rates.apply_into(samples, &mut output).unwrap();
    output
}

fn streamed<T: Float>(
    live: &mut PolyphaseStream<T>,
    mut samples: &[T],
    width: usize,
    rng: &mut Rng,
) -> Vec<T> {
    let mut output = Vec::new();
    while !samples.is_empty() {
        let most = 1 << rng.usize(..14);
        let block = samples.split_off(..samples.len().min(width * rng.usize(..=most))).unwrap();
        live.push(block, |ready| output.extend_from_slice(ready)).unwrap();
    }
    live.finish(|ready| output.extend_from_slice(ready));
    output
}

fn check_drawn<T: Float>(rng: &mut Rng, (up, down): (usize, usize)) {
    let [longest, most_taps] = [1 << rng.usize(..16), up << rng.usize(..10)];
    let samples = random_reals::<T>(rng.usize(..=longest), rng.u64(..));
    let taps = random_reals::<T>(rng.usize(1..=most_taps), rng.u64(..));
    println!("{up}/{down}, {} samples, {} taps", samples.len(), taps.len());
    let expected = defined(&wide(&samples), (up, down), &wide(&taps));
    on_each_isa(|| {
        let rates = Polyphase::with_taps(3 * up, 3 * down, &taps).unwrap();
        let output = applied(&rates, &samples);
        assert_eq!(output.len(), expected.len());
        for (y, (sum, size)) in wide(&output).iter().zip(&expected) {
            assert!((y - sum).abs() <= 8.0 * size * fourier_testkit::unit_roundoff::<T>());
        }
        let mut live = rates.stream().unwrap();
        (0..2).for_each(|_| assert!(streamed(&mut live, &samples, 1, rng) == output));
    });
}

#[test]
fn any_filter_gives_its_sums_whole_or_as_a_stream() {
    for mut rng in seeds(8) {
        for ratio in RATIOS {
            check_drawn::<f32>(&mut rng, ratio);
            check_drawn::<f64>(&mut rng, ratio);
        }
    }
}

#[test]
fn a_long_filter_is_good_to_a_few_roundings() {
    let (samples, taps) = (random_reals::<f32>(30_000, 1), random_reals::<f32>(20_001, 2));
    let sums = defined(&wide(&samples), (1, 50), &wide(&taps));
    let sums = Vec::from_iter(sums.iter().map(|(sum, _)| *sum));
    on_each_isa(|| {
        assert_near(&applied(&Polyphase::with_taps(1, 50, &taps).unwrap(), &samples), &sums, 8.0)
    });
}

#[test]
fn the_default_filter_is_scipys() {
    let cases: [(_, _, &[f64], &[f64]); 3] = [
        (
            2,
            1,
            &[0.0, 10.0, 0.0],
            &[
                0.0,
                6.334006913606015,
                10.005174705960602,
                6.334006913606015,
                0.0,
                -2.018603947954677,
            ],
        ),
        (
            16000,
            44100,
            &[1.0, 2.0, 3.0, 4.0, 5.0, 6.0, 7.0, 8.0, 9.0, 10.0],
            &[0.9862472967582981, 3.7080799776280533, 6.69389573524381, 8.377569047272699],
        ),
        (
            3,
            2,
            &[1.0, -2.0, 4.0],
            &[
                1.000606173553777,
                -2.0363885559479193,
                -0.21104947069020819,
                4.002424694215109,
                2.03761824805627,
            ],
        ),
    ];
    for (up, down, samples, expected) in cases {
        assert_near(&applied(&Polyphase::new(up, down).unwrap(), samples), expected, 16.0);
    }
    assert_eq!(applied(&Polyphase::with_taps(7, 7, &[2.0, 3.0]).unwrap(), &[1.0, 5.0]), [1.0, 5.0]);
}

#[test]
fn a_nan_or_an_infinity_spoils_only_its_own_sums() {
    for (ratio, bad) in RATIOS.into_iter().zip([f64::NAN, f64::INFINITY].into_iter().cycle()) {
        let (mut samples, taps) =
            (random_reals::<f64>(12_000, 3), random_reals(ratio.0 * 7 + 1, 4));
        samples[10_007] = bad;
        let expected = defined(&samples, ratio, &taps);
        on_each_isa(|| {
            let rates = Polyphase::with_taps(ratio.0, ratio.1, &taps).unwrap();
            let live = streamed(&mut rates.stream().unwrap(), &samples, 1, &mut Rng::with_seed(5));
            for output in [applied(&rates, &samples), live] {
                for (y, (sum, size)) in output.iter().zip(&expected) {
                    let spoilt = !y.is_finite() && y.is_nan() == bad.is_nan();
                    assert!(if sum.is_finite() { (y - sum).abs() <= 1e-15 * size } else { spoilt });
                }
            }
        });
    }
}

#[test]
fn a_sum_that_fits_is_not_lost_to_overflow() {
    fn check<T: Float>() {
        let taps = [1.0, -2.0, 2.0].map(|tap| T::from_f64(tap).unwrap());
        let output = applied(&Polyphase::with_taps(1, 2, &taps).unwrap(), &[T::max_value(); 301]);
        assert_eq!(output[1..150], [T::max_value(); 149]);
    }
    on_each_isa(|| [check::<f32>, check::<f64>].iter().for_each(|check| check()));
}

#[test]
fn each_channel_and_each_part_is_a_signal_of_its_own() {
    let (len, one) = (9000, Polyphase::<f32>::new(3, 2).unwrap());
    for (channels, elements) in layouts(len) {
        let (rates, mut re) =
            (one.clone().with_channels(channels), random_reals::<f32>(elements, 6));
        (re[0], re[100 * channels.steps(len)[0]]) = (1e30, f32::NAN);
        let (output, im) = (rates.apply(&re).unwrap(), random_reals::<f32>(elements, 7));
        for index in 1..channels.count() {
            let alone = applied(&one, &channel(&re, channels, index));
            assert!(channel(&output, channels.packed(), index) == alone);
        }
        let samples = Vec::from_iter(im.iter().map(|&x| Complex::new(x, -2.0 * x)));
        let mut complex = vec![f32::NAN.into(); output.len()];
        rates.apply_complex_into(&samples, &mut complex).unwrap();
        let real = rates.apply(&im).unwrap();
        assert!(parts(&complex) == Vec::from_iter(real.iter().flat_map(|&y| [y, -2.0 * y])));

        let (mut live, mut heard) = (rates.stream().unwrap(), Vec::new());
        let mut hear = |ready: &[f32]| heard.extend(channel(ready, channels.packed(), 1));
        live.push(&im, &mut hear).unwrap();
        live.finish(hear);
        assert!(heard == channel(&real, channels.packed(), 1));

        let (mut live, mut heard) = (rates.complex_stream().unwrap(), Vec::new());
        let mut hear = |ready: &[Complex<f32>]| heard.extend(channel(ready, channels.packed(), 1));
        live.push(&samples, &mut hear).unwrap();
        live.finish(hear);
        assert!(heard == channel(&complex, channels.packed(), 1));
    }
    let (stereo, samples) = (one.with_channels(Channels::interleaved(2)), random_reals(2 * len, 8));
    let live = streamed(&mut stereo.stream().unwrap(), &samples, 2, &mut Rng::with_seed(9));
    assert!(live == stereo.apply(&samples).unwrap());
}

#[test]
fn an_hour_through_the_stream_neither_drifts_nor_allocates() {
    let (rates, second) =
        (Polyphase::<f32>::new(16_000, 44_100).unwrap(), random_reals(44_100, 10));
    let (expected, mut live) = (applied(&rates, &second.repeat(2)), rates.stream().unwrap());
    let (mut count, mut last) = (0, Vec::<f32>::with_capacity(32_000));
    let mut hear = |ready: &[f32]| {
        last.extend(ready.iter().skip((3599 * 16_000_usize).saturating_sub(count)));
        count += ready.len();
    };
    let hour = usage(|| {
        (0..3600).for_each(|_| live.push(&second, &mut hear).unwrap());
        live.finish(&mut hear);
    });
    assert!(hour.allocations == 0 && count == 3600 * 16_000 && last == expected[16_000..]);
}

#[test]
fn working_memory_is_taken_once_whatever_the_length_and_threads_can_share_it() {
    let (rates, samples) = (Polyphase::<f32>::new(160, 441).unwrap(), random_reals(441_000, 11));
    let mut output = vec![f32::NAN; 160_000];
    let first = usage(|| rates.apply_into(&samples[..44_100], &mut output[..16_000]).unwrap());
    let longer = usage(|| rates.apply_into(&samples, &mut output).unwrap());
    assert!(first.peak_bytes < 100_000 && longer.allocations == 0);
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| assert!(applied(&rates, &samples) == output));
        }
    });
}

#[test]
fn bad_ratios_taps_and_buffers_are_refused() {
    says(Polyphase::<f32>::new(0, 3), "`up` must be at least 1, not 0");
    says(Polyphase::<f32>::new(3, 0), "`down` must be at least 1, not 0");
    says(Polyphase::<f32>::new(2, 2_000_002), "at most 1000000 in lowest terms, not 1000001");
    says(Polyphase::<f32>::new(usize::MAX, 1), "at most 1000000");
    says(Polyphase::<f32>::with_taps(2, 1, &[]), "taps must be at least 1, not 0");
    says(Polyphase::with_taps(2, 1, &[f32::MAX]), "finite when multiplied by 2");
    says(Polyphase::with_taps(2, 1, &[f32::NAN]), "not NaN");
    let (rates, mut output) = (Polyphase::new(3, 2).unwrap(), [7.0; 6]);
    assert_eq!(rates.output_len(usize::MAX), usize::MAX);
    says(rates.apply_into(&[1.0; 5], &mut output), "6 elements, and needs 8");
    let stereo = rates.with_channels(Channels::interleaved(2));
    says(stereo.apply_into(&[1.0; 5], &mut output), "5");
    says(stereo.stream().unwrap().push(&[1.0; 5], |_| panic!()), "5");
    says(stereo.with_channels(Channels::planar(0)).stream(), "channels must be at least 1, not 0");
    assert_eq!(output, [7.0; 6]);
}
