//! Blocks of every length, many channels and banks. The kernels have few taps that are not 0, so that their sums are quick.

use fastrand::Rng;

use super::common::seeds;
use super::*;

fn log_uniform(rng: &mut Rng, most: usize) -> usize {
    (most as f64).powf(rng.f64()).ceil() as usize
}

fn sparse<S: Number>(len: usize, rng: &mut Rng) -> Vec<S> {
    let mut kernel = vec![S::default(); len];
    for (at, tap) in
        [0, len - 1, rng.usize(..len), rng.usize(..len)].into_iter().zip(random(4, rng.u64(..)))
    {
        kernel[at] = tap;
    }
    kernel
}

fn sparse_sum<S: Number>(signal: &[S], kernel: &[S], mode: Mode) -> Vec<Exact> {
    let mut full = vec![Exact::default(); signal.len() + kernel.len() - 1];
    for (shift, tap) in kernel.iter().enumerate().filter(|(_, tap)| **tap != S::default()) {
        full[shift..]
            .iter_mut()
            .zip(signal)
            .for_each(|(sum, x)| *sum += x.widened() * tap.widened());
    }
    let shorter = signal.len().min(kernel.len());
    match mode {
        Mode::Full => full,
        Mode::Same => full[(kernel.len() - 1) / 2..][..signal.len()].into(),
        Mode::Valid => full[shorter - 1..=full.len() - shorter].into(),
    }
}

fn for_drawn(count: u64, checks: [fn(&mut Rng, Mode); 4]) {
    for mut rng in seeds(count) {
        let mode = [Mode::Full, Mode::Same, Mode::Valid][rng.usize(..3)];
        Isa::ALL[rng.usize(..3)].cap(|| checks[rng.usize(..4)](&mut rng, mode));
    }
}

#[test]
fn sequences_of_any_lengths_are_their_sums_on_any_number_of_threads() {
    fn check<S: Number>(rng: &mut Rng, mode: Mode) {
        let (len, taps) =
            (log_uniform(rng, 2000) * 100 + rng.usize(..100), log_uniform(rng, 150_000));
        let (signal, kernel) = (random::<S>(len, 1), sparse::<S>(taps, rng));
        let method = if len * taps < 1 << 26 && rng.bool() { Method::Direct } else { Method::Fft };
        let convolver =
            Convolver::new(&kernel, &[taps], &[len], mode).unwrap().with_method(method).unwrap();
        let mut output = vec![S::narrowed(f32::NAN.into()); convolver.output_len()];
        convolver.apply_into(&signal, &mut output).unwrap();
        assert_within_bound(&output, &sparse_sum(&signal, &kernel, mode), &signal, &kernel);
        assert!(convolver.parallel().apply(&signal).unwrap() == output);
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap();
    pool.install(|| {
        for_drawn(240, [check::<f32>, check::<f64>, check::<Complex<f32>>, check::<Complex<f64>>])
    });
}

#[test]
fn channels_and_banks_are_their_sums_in_either_order() {
    fn check<S: Number>(rng: &mut Rng, mode: Mode) {
        let (len, taps, count) =
            (1 + log_uniform(rng, 4000), 1 + log_uniform(rng, 300), 1 + log_uniform(rng, 80));
        let [signals, kernels] = [[count, 1], [1, count], [count; 2]][rng.usize(..3)];
        let signals = Vec::from_iter((0..signals).map(|index| random::<S>(len, index as u64)));
        let kernels = Vec::from_iter((0..kernels).map(|_| sparse::<S>(taps, rng)));
        let axis = rng.usize(..2);
        let shape = |lines: &[Vec<S>]| {
            if axis == 0 { [lines[0].len(), lines.len()] } else { [lines.len(), lines[0].len()] }
        };
        let array = |lines: &[Vec<S>]| match axis {
            0 => {
                (0..lines[0].len()).flat_map(|at| lines.iter().map(move |line| line[at])).collect()
            }
            _ => lines.concat(),
        };
        let convolver =
            Convolver::along(&array(&kernels), &shape(&kernels), &shape(&signals), &[axis], mode)
                .unwrap();
        let method = arrays::METHODS[rng.usize(..3)];
        let output = convolver.with_method(method).unwrap().apply(&array(&signals)).unwrap();
        for index in 0..count {
            let (signal, kernel, each) = (
                &signals[index % signals.len()],
                &kernels[index % kernels.len()],
                output.len() / count,
            );
            let own =
                Vec::from_iter((0..each).map(|at| {
                    output[if axis == 0 { at * count + index } else { index * each + at }]
                }));
            assert_within_bound(&own, &sparse_sum(signal, kernel, mode), signal, kernel);
        }
    }
    for_drawn(300, [check::<f32>, check::<f64>, check::<Complex<f32>>, check::<Complex<f64>>]);
}

#[test]
fn wide_images_with_channels_are_their_sums() {
    for mut rng in seeds(60) {
        let (height, width, channels) =
            (rng.usize(1..40), log_uniform(&mut rng, 2600), [1, 1, 3, 17][rng.usize(..4)]);
        let taps = [rng.usize(1..=height.min(7)), rng.usize(1..=width.min(7)), 1];
        let mode = [Mode::Full, Mode::Same, Mode::Valid][rng.usize(..3)];
        let shapes = [vec![height, (width / channels).max(taps[1]), channels], taps.into()];
        let drawn = arrays::Drawn { shapes, axes: vec![0, 1], mode, correlates: false };
        Isa::ALL[rng.usize(..3)]
            .cap(|| if rng.bool() { drawn.check::<f32>() } else { drawn.check::<Complex<f64>>() });
    }
}
