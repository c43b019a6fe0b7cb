//! What must hold of any DFT, on seeded input.

use std::f64::consts::TAU;

use fourier::{Buffers, Complex, Direction, Float, Transform};

use super::{Backend, LENGTHS, NORMS, make};
use crate::reference::{Spectra, to_f64};
use crate::{Deviation, error_bound, random_signal};

fn forward<T: Float>(fft: &dyn Transform<T>, input: &[Complex<T>]) -> Vec<Complex<T>> {
    let mut data = input.to_vec();
    fft.forward(&mut data).unwrap();
    data
}

/// Three times the bound is the promise for one row, structured input or a round trip.
#[track_caller]
fn assert_close<T: Float>(fft: &dyn Transform<T>, deviation: Deviation) {
    let (error, bound) = (deviation.relative(), 3.0 * error_bound::<T>(fft.len(), false));
    assert!(error <= bound, "{fft:?}: error {error:e} is over {bound:e}");
}

/// Calls `check` with a transform of each kind of length, and one row or many of random input.
fn for_each_case<T: Float>(
    backend: &impl Backend,
    check: impl Fn(&dyn Transform<T>, &[Complex<T>]),
) {
    for len in LENGTHS {
        let fft = make(backend, len);
        for rows in [1, 21] {
            check(&*fft, &random_signal(rows * len, (rows + len) as u64));
        }
    }
}

/// exp(2πi·k/n)
fn phase<T: Float>(k: usize, n: usize) -> Complex<T> {
    // The angle is kept within ±π, where rounding it costs less.
    let turns = (k % n) as f64 - if 2 * (k % n) > n { n as f64 } else { 0.0 };
    let (sin, cos) = (TAU * turns / n as f64).sin_cos();
    Complex::new(T::from(cos).unwrap(), T::from(sin).unwrap())
}

/// Each norm has its factor in each direction.
pub fn every_norm_scales_as_it_says<T: Float>(backend: &impl Backend) {
    let batches = [(1, 3), (12, 21), (13, 101), (64, 21), (90, 35), (107, 21)];
    for (len, rows) in batches.into_iter().chain([1000, 1024, 4099, 16_384].map(|len| (len, 1))) {
        let input = random_signal::<T>(rows * len, 2);
        let exact = Spectra::of(&input, len);
        for (norm, forward, inverse) in NORMS {
            let fft = backend.make::<T>(len, norm).unwrap();
            for (direction, power) in [(Direction::Forward, forward), (Direction::Inverse, inverse)]
            {
                let mut data = input.clone();
                fft.run(direction, Buffers::InPlace(&mut data)).unwrap();
                assert_close(
                    &*fft,
                    exact.deviations(&data, direction, (len as f64).powf(power)).sum(),
                );
            }
        }
    }
}

/// Impulses, a constant, a tone and a ramp, on which rounding errors do not average out.
pub fn structured_input_is_accurate<T: Float>(backend: &impl Backend) {
    for len in LENGTHS {
        let real = |value: usize| Complex::from(T::from(value).unwrap());
        let shapes: [&dyn Fn(usize) -> Complex<T>; 5] = [
            &|j| real(usize::from(j == 0)),
            &|j| real(usize::from(j == len - 1)),
            &|_| phase(1, 7),
            &|j| phase(j * (len / 3), len),
            &real,
        ];
        let fft = make::<T>(backend, len);
        let input: Vec<_> = shapes.iter().flat_map(|shape| (0..len).map(shape)).collect();
        let (exact, output) = (Spectra::of(&input, len), forward(&*fft, &input));
        exact.deviations(&output, Direction::Forward, 1.0).for_each(|row| assert_close(&*fft, row));
    }
}

/// The inverse undoes the forward transform.
pub fn round_trips_return_the_input<T: Float>(backend: &impl Backend) {
    for_each_case::<T>(backend, |fft, input| {
        let mut output = input.to_vec();
        fft.inverse_into(&forward(fft, input), &mut output).unwrap();
        assert_close(fft, Deviation::between(&output, input));
    });
}

/// F(c·x + y) = c·F(x) + F(y)
pub fn it_is_linear<T: Float>(backend: &impl Backend) {
    for_each_case::<T>(backend, |fft, x| {
        let (c, y) = (phase::<T>(2, 9), random_signal(x.len(), 3));
        let mix = |x: &[Complex<T>], y: &[Complex<T>]| -> Vec<_> {
            x.iter().zip(y).map(|(x, y)| c * x + y).collect()
        };
        let mixed_after = mix(&forward(fft, x), &forward(fft, &y));
        assert_close(fft, Deviation::between(&forward(fft, &mix(x, &y)), &mixed_after));
    });
}

/// Advancing a row by s multiplies bin k by exp(2πi·sk/n).
pub fn a_shift_is_a_change_of_phase<T: Float>(backend: &impl Backend) {
    for_each_case::<T>(backend, |fft, input| {
        let (len, shift) =
            (fft.len(), fastrand::Rng::with_seed(input.len() as u64).usize(..fft.len()));
        let mut shifted = input.to_vec();
        shifted.chunks_mut(len).for_each(|row| row.rotate_left(shift));
        let bins = forward(fft, input).into_iter().enumerate();
        let turned: Vec<_> = bins.map(|(k, bin)| bin * phase(k % len * shift, len)).collect();
        assert_close(fft, Deviation::between(&forward(fft, &shifted), &turned));
    });
}

/// Parseval: Σ|X|² = n·Σ|x|²
pub fn energy_is_kept<T: Float>(backend: &impl Backend) {
    /// Summing in halves keeps the sum's own error far below the tolerance.
    fn energy<T: Float>(data: &[Complex<T>]) -> f64 {
        match data {
            [x] => to_f64(x.re).powi(2) + to_f64(x.im).powi(2),
            _ => energy(&data[..data.len() / 2]) + energy(&data[data.len() / 2..]),
        }
    }
    for_each_case::<T>(backend, |fft, input| {
        let expected = (fft.len() as f64 * energy(input)).sqrt();
        assert_close(fft, Deviation::new(energy(&forward(fft, input)).sqrt() - expected, expected));
    });
}

/// A NaN or a huge value in one row changes no bit of any other.
pub fn rows_are_independent<T: Float>(backend: &impl Backend) {
    for len in LENGTHS {
        let fft = make::<T>(backend, len);
        let mut input = random_signal::<T>(17 * len, 4);
        let clean = forward(&*fft, &input);
        input[3 * len + len / 2].re = T::nan();
        input[5 * len - 1].im = T::from(1e30).unwrap();
        let spoilt = forward(&*fft, &input);
        assert!(spoilt[3 * len].re.is_nan(), "{fft:?} lost a NaN");
        assert!(
            spoilt[..3 * len] == clean[..3 * len] && spoilt[5 * len..] == clean[5 * len..],
            "{fft:?}"
        );
    }
}

/// A slice may start anywhere in an allocation, and nothing around it is written.
pub fn alignment_does_not_matter<T: Float>(backend: &impl Backend) {
    for_each_case::<T>(backend, |fft, input| {
        let (expected, guard) = (forward(fft, input), phase::<T>(1, 5));
        for offset in [1, 2, 3] {
            let padded = |data: &[Complex<T>]| [&vec![guard; offset], data, &[guard; 16]].concat();
            let middle = offset..offset + input.len();
            let (mut data, mut output) = (padded(input), padded(input));
            fft.forward_into(&data[middle.clone()], &mut output[middle.clone()]).unwrap();
            fft.forward(&mut data[middle.clone()]).unwrap();
            for result in [data, output] {
                assert_close(fft, Deviation::between(&result[middle.clone()], &expected));
                assert!(
                    result == padded(&result[middle.clone()]),
                    "{fft:?} wrote outside its buffer"
                );
            }
        }
    });
}

/// Calls from several threads at once do not disturb one another.
pub fn threads_can_share_a_transform<T: Float>(backend: &impl Backend) {
    for len in [100, 20_011] {
        let fft = &*make::<T>(backend, len);
        std::thread::scope(|scope| {
            for seed in 0..8 {
                scope.spawn(move || {
                    let input = random_signal::<T>(3 * len, seed);
                    for _ in 0..10 {
                        let mut data = forward(fft, &input);
                        fft.inverse(&mut data).unwrap();
                        assert_close(fft, Deviation::between(&data, &input));
                    }
                });
            }
        });
    }
}
