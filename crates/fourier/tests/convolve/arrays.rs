//! `Convolver`, `Convolution` and `correlate`.

use fastrand::Rng;
use fourier::convolve::Convolution;

use super::common::seeds;
use super::*;

pub const METHODS: [Method; 3] = [Method::Auto, Method::Direct, Method::Fft];

#[derive(Debug)]
pub struct Drawn {
    /// Of the signal and of the kernel.
    pub shapes: [Vec<usize>; 2],
    pub axes: Vec<usize>,
    pub mode: Mode,
    pub correlates: bool,
}

fn indices(mut at: usize, shape: &[usize]) -> Vec<usize> {
    let mut indices = vec![0; shape.len()];
    for (index, len) in indices.iter_mut().zip(shape).rev() {
        (*index, at) = (at % len, at / len);
    }
    indices
}

impl Drawn {
    pub fn new(rng: &mut Rng) -> Self {
        let rank = rng.usize(1..=4);
        let (longest, most_taps) = [(3000, 60), (150, 7), (22, 4), (9, 3)][rank - 1];
        let mode = [Mode::Full, Mode::Same, Mode::Valid][rng.usize(..3)];
        let always = rng.usize(..rank);
        let axes = Vec::from_iter((0..rank).filter(|&axis| axis == always || rng.u8(..3) > 0));
        let mut shapes = [Vec::new(), Vec::new()];
        for axis in 0..rank {
            let (len, taps) = (rng.usize(1..=longest), rng.usize(1..=most_taps));
            let (len, taps) = match rng.u8(..3) {
                _ if axes.contains(&axis) && mode == Mode::Valid => (len.max(taps), taps),
                _ if axes.contains(&axis) => (len, taps),
                0 => (taps, taps),
                _ => (len, 1),
            };
            shapes[0].push(len);
            shapes[1].push(taps);
        }
        shapes.rotate_left(usize::from(rng.u8(..4) == 0));
        Self { shapes, axes, mode, correlates: rng.bool() }
    }

    /// The output's shape, and its sums.
    pub fn sums<S: Number>(&self, signal: &[S], kernel: &[S]) -> (Vec<usize>, Vec<Exact>) {
        let is_paired = |axis: usize| {
            !self.axes.contains(&axis) && self.shapes[0][axis] == self.shapes[1][axis]
        };
        let windows = Vec::from_iter((0..self.shapes[0].len()).map(|axis| {
            let (len, taps) = (self.shapes[0][axis], self.shapes[1][axis]);
            match self.mode {
                _ if is_paired(axis) => 0..len,
                Mode::Same if self.axes.contains(&axis) => (taps - 1) / 2..(taps - 1) / 2 + len,
                Mode::Valid if len > 1 && taps > 1 => len.min(taps) - 1..len.max(taps),
                _ => 0..len + taps - 1,
            }
        }));
        let mut sums = vec![Exact::default(); windows.iter().map(|window| window.len()).product()];
        let places =
            |array: usize, len| Vec::from_iter((0..len).map(|at| indices(at, &self.shapes[array])));
        let taps = places(1, kernel.len());
        for (x, place) in signal.iter().zip(places(0, signal.len())) {
            for (h, tap) in kernel.iter().zip(&taps) {
                let at = windows.iter().enumerate().try_fold(0, |at, (axis, window)| {
                    let full = match self.correlates && self.axes.contains(&axis) {
                        _ if is_paired(axis) => {
                            (place[axis] == tap[axis]).then_some(place[axis])?
                        }
                        true => place[axis] + self.shapes[1][axis] - 1 - tap[axis],
                        false => place[axis] + tap[axis],
                    };
                    window.contains(&full).then(|| at * window.len() + full - window.start)
                });
                let h = if self.correlates { h.widened().conj() } else { h.widened() };
                at.into_iter().for_each(|at| sums[at] += x.widened() * h);
            }
        }
        (windows.iter().map(|window| window.len()).collect(), sums)
    }

    pub fn convolver<S: Number>(&self, kernel: &[S], method: Method) -> Convolver<S> {
        let [shape, kernel_shape] = &self.shapes;
        let plain = Convolver::along(kernel, kernel_shape, shape, &self.axes, self.mode).unwrap();
        let convolver = if self.correlates { plain.correlating().unwrap() } else { plain };
        convolver.with_method(method).unwrap()
    }

    pub fn check<S: Number>(&self) {
        let [signal, kernel] =
            [0, 1].map(|array| random::<S>(self.shapes[array].iter().product(), array as u64));
        let (shape, sums) = self.sums(&signal, &kernel);
        for method in METHODS {
            let convolver = self.convolver(&kernel, method);
            assert_eq!(convolver.output_shape(), shape);
            // The first of a batch must not reach the second.
            let spoiled = S::narrowed(f32::NAN.into());
            let (signals, mut outputs) = (
                [vec![spoiled; signal.len()], signal.clone()].concat(),
                vec![spoiled; 2 * sums.len()],
            );
            convolver.apply_into(&signals, &mut outputs).unwrap();
            assert_within_bound(&outputs[sums.len()..], &sums, &signal, &kernel);
            if !self.correlates {
                // Nothing of one kernel may reach the next call.
                let [shape, kernel_shape] = &self.shapes;
                let plan =
                    Convolution::along(kernel_shape, shape, &self.axes, self.mode, method).unwrap();
                let output = &mut outputs[..sums.len()];
                plan.apply_into(&vec![spoiled; kernel.len()], &signal, output).unwrap();
                plan.apply_into(&kernel, &signal, output).unwrap();
                assert_within_bound(output, &sums, &signal, &kernel);
                let (rows, row) = (plan.output_shape()[0], sums.len() / plan.output_shape()[0]);
                let cuts = [0, 1, rows / 3, rows / 3 + 1, rows - 1, rows].map(|cut| cut.min(rows));
                output.fill(spoiled);
                for cut in cuts.windows(2).filter(|cut| cut[0] < cut[1]) {
                    let part = &mut output[cut[0] * row..cut[1] * row];
                    plan.apply_part_into(&kernel, &signal, cut[0]..cut[1], part).unwrap();
                }
                assert_within_bound(output, &sums, &signal, &kernel);
                assert!(plan.apply_part_into(&kernel, &signal, 1..rows + 1, output).is_err());
                assert!(plan.apply_into(&kernel[1..], &signal, output).is_err());
            }
        }
    }
}

#[test]
fn drawn_arrays_are_their_sums_by_every_method() {
    for mut rng in seeds(600) {
        let drawn = Drawn::new(&mut rng);
        println!("{drawn:?}");
        let checks = [
            Drawn::check::<f32>,
            Drawn::check::<f64>,
            Drawn::check::<Complex<f32>>,
            Drawn::check::<Complex<f64>>,
        ];
        Isa::ALL[rng.usize(..3)].cap(|| checks[rng.usize(..4)](&drawn));
    }
}

#[test]
fn an_image_of_many_blocks_is_its_sum_on_any_number_of_threads() {
    let drawn = Drawn {
        shapes: [vec![400, 500], vec![9, 12]],
        axes: vec![0, 1],
        mode: Mode::Same,
        correlates: false,
    };
    drawn.check::<f32>();
    let (image, pool) = (
        random::<f32>(200_000, 1),
        rayon::ThreadPoolBuilder::new().num_threads(3).build().unwrap(),
    );
    for (method, taps) in [(Method::Direct, 3), (Method::Fft, 9), (Method::Fft, 300)] {
        let convolver =
            Convolver::new(&random(taps * taps, 2), &[taps; 2], &[400, 500], Mode::Full).unwrap();
        let alone = convolver.with_method(method).unwrap();
        assert!(
            pool.install(|| alone.clone().parallel().apply(&image)).unwrap()
                == alone.apply(&image).unwrap()
        );
    }
}

#[test]
fn a_shared_signal_meets_every_kernel() {
    let shifts = [1.0, 0.0, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 1.0];
    let bank = Convolver::along(&shifts, &[3, 3], &[1, 4], &[1], Mode::Same).unwrap();
    assert_eq!(bank.output_shape(), [3, 4]);
    let outputs = bank.with_method(Method::Direct).unwrap().apply(&[1.0, 2.0, 3.0, 4.0]).unwrap();
    assert_eq!(outputs, [2.0, 3.0, 4.0, 0.0, 1.0, 2.0, 3.0, 4.0, 0.0, 1.0, 2.0, 3.0]);
}

#[test]
fn long_kernels_are_their_sums_at_the_ends_of_a_line() {
    for (len, taps) in [(1500, 1300), (200, 2300), (2300, 129), (5, 300)] {
        for mode in [Mode::Full, Mode::Same, Mode::Valid] {
            let shapes = [vec![len], vec![taps]];
            let drawn = Drawn { shapes, axes: vec![0], mode, correlates: false };
            drawn.check::<f32>();
            drawn.check::<Complex<f64>>();
        }
    }
}

#[test]
fn the_direct_sum_keeps_small_outputs_and_confines_a_nan() {
    let direct = |signal: &[f64], kernel: &[f64]| {
        let convolver =
            Convolver::new(kernel, &[kernel.len()], &[signal.len()], Mode::Full).unwrap();
        convolver.with_method(Method::Direct).unwrap().apply(signal).unwrap()
    };
    let rising =
        Vec::from_iter([0.0; 500].into_iter().chain((0..10).map(|power| 1e9_f64.powi(power))));
    assert_eq!(direct(&rising, &rising).into_iter().find(|&y| y != 0.0), Some(1.0));
    let mut signal = random::<f64>(100_000, 1);
    signal[4321] = f64::NAN;
    assert_eq!(direct(&signal, &random(32, 2)).iter().filter(|y| y.is_nan()).count(), 32);
}

#[test]
fn no_output_of_an_array_overflows_that_the_type_can_hold() {
    for (sample, tap) in [(1e17, 1e17), (3e38, 1e-10), (1e-10, 3e38)] {
        let convolver = Convolver::new(&[tap; 400], &[20, 20], &[90, 100], Mode::Valid).unwrap();
        let outputs: Vec<f32> = convolver.apply(&[sample; 9000]).unwrap();
        assert!(
            outputs.iter().all(|y| (y / (sample * tap * 400.0) - 1.0).abs() < 2e-6),
            "{sample}"
        );
    }
}

#[test]
fn a_correlation_conjugates_and_reverses_the_second() {
    let (a, b) = (random::<Complex<f64>>(50, 1), random::<Complex<f64>>(8, 2));
    for mode in [Mode::Full, Mode::Same, Mode::Valid] {
        let (_, sums) =
            Drawn { shapes: [vec![50], vec![8]], axes: vec![0], mode, correlates: true }
                .sums(&a, &b);
        assert_within_bound(&convolve::correlate(&a, &b, mode).unwrap(), &sums, &a, &b);
    }
}

#[test]
fn bad_shapes_are_refused_by_their_numbers() {
    let says = |result: Result<Convolver<f32>, Error>, words: &str| {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    };
    says(Convolver::new(&[1.0; 5], &[2, 3], &[4, 4], Mode::Full), "5 elements, and needs 6");
    says(Convolver::new(&[1.0; 6], &[6], &[4, 4], Mode::Full), "same number of axes");
    says(Convolver::new(&[1.0; 10], &[2, 5], &[4, 4], Mode::Valid), "[2, 5]");
    says(Convolver::new(&[], &[0], &[4], Mode::Full), "0");
    #[cfg(target_pointer_width = "64")]
    says(Convolver::new(&[1.0], &[1, 1], &[1 << 33, 1 << 33], Mode::Full), "8589934592");
    says(Convolver::new(&[1.0], &[1; 3], &[1 << 26; 3], Mode::Full), "67108864");
    says(Convolver::along(&[1.0; 6], &[2, 3], &[4, 4], &[0], Mode::Full), "equal or 1");
    says(Convolver::along(&[1.0; 6], &[2, 3], &[4, 4], &[2], Mode::Full), "axes [2]");
    let (convolver, mut output) =
        (Convolver::new(&[1.0; 2], &[2], &[3], Mode::Full).unwrap(), [7.0; 5]);
    assert!(
        convolver.apply_into(&[1.0; 3], &mut output).is_err()
            && convolver.apply_into(&[1.0; 4], &mut output[..4]).is_err()
    );
    assert_eq!(output, [7.0; 5]);
}
