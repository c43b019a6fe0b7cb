//! A NaN, an infinity or a huge number changes only the outputs whose sums it is in.

use fastrand::Rng;

use super::arrays::{Drawn, METHODS};
use super::common::seeds;
use super::*;

const MODES: [Mode; 3] = [Mode::Full, Mode::Same, Mode::Valid];

fn is_finite<S: Number>(x: &S) -> bool {
    x.widened().is_finite()
}

/// Random numbers, of which none, a few or many are not finite in one of their parts.
fn with_bad_numbers<S: Number>(len: usize, rng: &mut Rng) -> Vec<S> {
    let mut samples = random::<S>(len, rng.u64(..));
    for _ in 0..[0, 0, 1, 1, 3, len / 4][rng.usize(..6)] {
        let bad = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY][rng.usize(..3)];
        let place = [0, len - 1, rng.usize(..len), rng.usize(..len)][rng.usize(..4)];
        let parts = if rng.bool() { Complex::new(bad, 1.0) } else { Complex::new(1.0, bad) };
        samples[place] = S::narrowed(parts);
    }
    samples
}

/// The outputs must be finite just where the sums are, and within the bound there.
#[track_caller]
fn assert_confined<S: Number>(actual: &[S], sums: &[Exact], signal: &[S], kernel: &[S]) {
    assert_eq!(actual.len(), sums.len());
    let wrong = actual.iter().zip(sums).position(|(y, sum)| is_finite(y) != sum.is_finite());
    assert_eq!(wrong, None, "{} by {}", signal.len(), kernel.len());
    let [actual, signal, kernel] =
        [actual, signal, kernel].map(|all| Vec::from_iter(all.iter().copied().filter(is_finite)));
    let sums = Vec::from_iter(sums.iter().copied().filter(|sum| sum.is_finite()));
    if !sums.is_empty() {
        assert_within_bound(&actual, &sums, &signal, &kernel);
    }
}

#[test]
fn one_nan_spoils_as_many_outputs_as_there_are_taps() {
    for (len, taps) in [(1000, 100), (100_000, 2000)] {
        let (mut signal, kernel) = (vec![1.0_f64; len], vec![1.0; taps]);
        signal[500] = f64::NAN;
        let convolver = Convolver::new(&kernel, &[taps], &[len], Mode::Full).unwrap();
        let planned = METHODS.map(|method| convolver.clone().with_method(method)?.apply(&signal));
        let once = [
            convolve::linear(&signal, &kernel, Mode::Full),
            convolve::linear(&kernel, &signal, Mode::Full),
            convolve::correlate(&signal, &kernel, Mode::Full),
        ];
        for output in planned.into_iter().chain(once) {
            for (at, y) in output.unwrap().into_iter().enumerate() {
                let terms = taps.min(at + 1).min(len + taps - 1 - at) as f64;
                let is_spoiled = (500..500 + taps).contains(&at);
                assert!(
                    if is_spoiled { y.is_nan() } else { (y - terms).abs() < 1e-9 },
                    "{at}: {y}"
                );
            }
        }
    }
}

#[test]
fn drawn_sequences_are_spoiled_only_where_their_sums_are() {
    fn check<S: Number>(rng: &mut Rng) {
        let lens =
            [(); 2].map(|()| [rng.usize(1..200), rng.usize(1025..2500)][rng.usize(..3).min(1)]);
        let [a, b] = lens.map(|len| with_bad_numbers::<S>(len, rng));
        let (full, shorter) = (sum(&a, &b), a.len().min(b.len()));
        let (signal, kernel) = if a.len() < b.len() { (&b, &a) } else { (&a, &b) };
        for (mode, first) in MODES.into_iter().zip([0, (b.len() - 1) / 2, shorter - 1]) {
            let output = convolve::linear(&a, &b, mode).unwrap();
            assert_confined(&output, &full[first..][..output.len()], signal, kernel);
        }
    }
    for mut rng in seeds(100) {
        [check::<f32>, check::<f64>, check::<Complex<f32>>][rng.usize(..3)](&mut rng);
    }
}

#[test]
fn drawn_arrays_are_spoiled_only_where_their_sums_are() {
    fn check<S: Number>(drawn: &Drawn, rng: &mut Rng) {
        let [len, taps] = drawn.shapes.each_ref().map(|shape| shape.iter().product());
        let [first, second, kernel] = [len, len, taps].map(|len| with_bad_numbers::<S>(len, rng));
        let signals = [first, second];
        let sums = signals.each_ref().map(|signal| drawn.sums(signal, &kernel).1);
        for method in METHODS {
            let outputs = drawn.convolver(&kernel, method).apply(&signals.concat()).unwrap();
            for (index, output) in outputs.chunks(sums[0].len()).enumerate() {
                assert_confined(output, &sums[index], &signals[index], &kernel);
            }
        }
    }
    for mut rng in seeds(400) {
        let drawn = Drawn::new(&mut rng);
        println!("{drawn:?}");
        [check::<f32>, check::<f64>, check::<Complex<f32>>][rng.usize(..3)](&drawn, &mut rng);
    }
}

#[test]
fn a_nan_is_confined_on_any_number_of_threads() {
    let mut image = random::<f32>(200_000, 1);
    image[100_250] = f32::NAN;
    let blur = Convolver::new(&random(81, 2), &[9, 9], &[400, 500], Mode::Same).unwrap();
    let blur = blur.with_method(Method::Fft).unwrap().parallel();
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    let output = pool.install(|| blur.apply(&image)).unwrap();
    assert_eq!(output.iter().filter(|y| y.is_nan()).count(), 81);
}

#[test]
fn a_nan_does_not_make_large_numbers_overflow() {
    let (mut signal, kernel) = (vec![1e17_f32; 9000], [1e17; 2000]);
    signal[0] = f32::NAN;
    let convolver = Convolver::new(&kernel, &[2000], &[9000], Mode::Valid).unwrap();
    for output in [convolve::linear(&signal, &kernel, Mode::Valid), convolver.apply(&signal)] {
        let output = output.unwrap();
        assert!(output[0].is_nan() && output[1..].iter().all(|y| (y / 2e37 - 1.0).abs() < 2e-6));
    }
}

#[test]
fn every_sum_of_a_cyclic_convolution_has_every_sample() {
    for (len, bad) in [(1, f64::NAN), (8, f64::INFINITY), (107, f64::NAN), (1000, f64::INFINITY)] {
        let (mut a, b) = (random::<f64>(len, 1), random(len, 2));
        a[len / 2] = bad;
        for output in [convolve::cyclic(&a, &b), convolve::cyclic(&b, &a)] {
            assert!(!output.unwrap().iter().any(is_finite));
        }
    }
}

#[test]
fn a_channel_is_the_same_to_the_bit_whatever_is_in_another() {
    /// The shapes of the signal and of the kernel, the axis of the channels, and the operand to change.
    const CASES: [([usize; 2], [usize; 2], usize, usize); 10] = [
        ([2, 300], [1, 40], 0, 0),
        ([300, 2], [40, 1], 1, 0),
        ([300, 9], [40, 1], 1, 0),
        ([100, 70], [20, 1], 1, 0),
        ([2, 300], [2, 40], 0, 0),
        ([2, 300], [2, 40], 0, 1),
        ([300, 9], [40, 9], 1, 1),
        ([1, 300], [3, 40], 0, 1),
        ([300, 1], [40, 3], 1, 1),
        ([1, 40], [3, 300], 0, 1),
    ];
    fn check<S: Number>() {
        for (shape, kernel_shape, channels, changed) in CASES {
            let is_first =
                |at: usize, [_, width]: [usize; 2]| [at / width, at % width][channels] == 0;
            let shapes = [shape, kernel_shape];
            // These would underflow if they were scaled down with a huge neighbour.
            let operands = [0, 1].map(|array| {
                let size = if array == changed { 1e-20 } else { 1e4 };
                let samples = random_signal(shapes[array].iter().product(), array as u64);
                Vec::from_iter(samples.into_iter().map(|z| S::narrowed(z * size)))
            });
            for (method, mode) in METHODS.into_iter().zip(MODES).chain([(Method::Fft, Mode::Same)])
            {
                let other_channels = |[signal, kernel]: &[Vec<S>; 2]| {
                    let convolver =
                        Convolver::along(kernel, &kernel_shape, &shape, &[1 - channels], mode);
                    let convolver = convolver.unwrap().with_method(method).unwrap();
                    let shape = convolver.output_shape().try_into().unwrap();
                    let outputs = convolver.apply(signal).unwrap().into_iter().enumerate();
                    Vec::from_iter(outputs.filter(|&(at, _)| !is_first(at, shape)))
                };
                let expected = other_channels(&operands);
                for bad in [f32::NAN, f32::INFINITY, 1e30, 3e38] {
                    let mut operands = operands.clone();
                    operands[changed][0] = S::narrowed(bad.into());
                    let is_same = !expected.is_empty() && other_channels(&operands) == expected;
                    assert!(is_same, "{bad} in {shapes:?}[{changed}], by {method:?}");
                }
            }
        }
    }
    for_each_kind!(check);
}

#[test]
fn an_image_is_the_same_to_the_bit_whatever_is_in_another() {
    let image = Vec::from_iter(random::<f32>(3000, 1).into_iter().map(|x| x * 1e-20));
    for method in METHODS {
        let blur = Convolver::new(&random(90, 2), &[3, 30], &[50, 60], Mode::Same).unwrap();
        let blur = blur.with_method(method).unwrap();
        for bad in [f32::NAN, 1e30, 3e38] {
            let both = blur.apply(&[vec![bad; 3000], image.clone()].concat()).unwrap();
            assert!(both[3000..] == blur.apply(&image).unwrap(), "{bad}, by {method:?}");
        }
    }
}
