//! What the emulator and a GPU are both held to.

use std::f64::consts::{LN_2, LN_10};

use fastrand::Rng;
use kl_divergence::cuda::cudarc::driver::DeviceRepr;
use kl_divergence::{self as kl, Error, scaled};

use crate::accuracy::{independent, rescaled};
use crate::reference::{self, as_given, normalised};
use crate::support::{Real, assert_close, map, weights};
use Measure::*;

#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Kl,
    ScaledKl,
    Entropy,
    ScaledEntropy,
}

pub trait Value: Real + DeviceRepr + bytemuck::Pod {}
impl<T: Real + DeviceRepr + bytemuck::Pod> Value for T {}

pub trait Backend {
    /// An entropy ignores `q`.
    fn measure<T: Value>(&self, measure: Measure, p: &[T], q: &[T]) -> Result<f64, Error>;

    #[track_caller]
    fn check<T: Value>(&self, measure: Measure, p: &[T], q: &[T], expected: f64, tolerance: f64) {
        let shown = [p, q].map(|values| &values[..values.len().min(4)]);
        let case = format!("{measure:?} of {} values, {shown:?}", p.len());
        assert_close(case, self.measure(measure, p, q), expected, tolerance);
    }

    /// The CPU's own tests tie its answers to the definitions.
    #[track_caller]
    fn check_against_cpu<T: Value>(&self, p: &[T], q: &[T]) {
        for (measure, expected) in [
            (Kl, kl::kl_divergence(p, q)),
            (ScaledKl, scaled::kl_divergence(p, q)),
            (Entropy, kl::entropy(p)),
            (ScaledEntropy, scaled::entropy(p)),
        ] {
            match expected {
                // Proportional weights leave only the squares of roundings.
                Ok(0.0..1e-30) if matches!(measure, ScaledKl) => {
                    let value = self.measure(measure, p, q).unwrap();
                    assert!((0.0..1e-30).contains(&value), "{value:e} for {p:?} and {q:?}");
                }
                Ok(expected) => self.check(measure, p, q, expected, 2.0 * T::PROMISE),
                // By text, because an error that holds NaN is not equal to itself.
                Err(error) => {
                    let found = self.measure(measure, p, q).unwrap_err();
                    assert_eq!(found.to_string(), error.to_string());
                }
            }
        }
    }
}

/// Makes every case a test of `$backend`, with the macro `$tests`.
macro_rules! all_cases {
    ($backend:expr, with $tests:ident) => {
        all_cases!(@ $backend, $tests; independent_distributions close_distributions
            extreme_weights bad_input long_input);
        $tests! { known_answers => $crate::cuda::cases::known_answers(&$backend); }
    };
    (@ $backend:expr, $tests:ident; $($case:ident)*) => {
        $tests! {$($case => {
            $crate::cuda::cases::$case::<f32>(&$backend);
            $crate::cuda::cases::$case::<f64>(&$backend);
        };)*}
    };
}
pub(super) use all_cases;

const INF: f64 = f64::INFINITY;
const LEAST: f64 = 5e-324;

pub fn known_answers(gpu: &impl Backend) {
    let step = 0.5_f64.powi(30);
    gpu.check(Kl, &[4.0], &[f64::MIN_POSITIVE], 2839.1308515735, 1e-13);
    gpu.check(Kl, &[LEAST, 1.0], &[0.5, 0.5], LN_2, 1e-15);
    gpu.check(Kl, &[0.7, 0.3, 0.0, 0.0], &[0.0, 0.3, 0.7, 0.0], INF, 0.0);
    gpu.check(Kl, &[0.5_f32, 0.5], &[1.0, 1e-10], 10.819778, 1e-6);
    gpu.check(Kl, &[0.5, 0.5], &[0.3, 0.3], 0.5108256237659907, 1e-15);
    gpu.check(Kl, &[1e308, 5e307, 5e307], &[1.25e307, 1e308, 1e308], 1e308 * (2.0 * LN_2), 1e-15);
    gpu.check(ScaledKl, &[1.0, 1.0], &[1.0 + step, 1.0 - step], 4.336808689942018e-19, 1e-14);
    gpu.check(ScaledKl, &[f64::MAX, f64::MAX, 0.0, 0.0], &[LEAST; 4], LN_2, 1e-15);
    gpu.check(Entropy, &[LEAST; 1000], &[], 1000.0 * 1074.0 * LN_2 * LEAST, 0.0);
    gpu.check(ScaledEntropy, &[1.0, 1e-20], &[], 1e-20 * (1.0 + 20.0 * LN_10), 1e-14);
    gpu.check(ScaledEntropy, &[f32::MAX; 500], &[], 500_f64.ln(), 1e-15);
    gpu.check_against_cpu(&[0.5, 0.5], &[0.3, 0.3]);
}

pub fn independent_distributions<T: Value>(gpu: &impl Backend) {
    let mut rng = Rng::with_seed(31);
    // Both sides of a block's threads and of its stretch. The shortest cancel by chance.
    let edges = [256, 2048, 4096].into_iter().flat_map(|edge| edge - 1..=edge + 1);
    for len in edges.chain([33, 20_001]).chain([2, 3, 5, 9].repeat(30)) {
        let (p, q) = independent::<T>(&mut rng, len);
        let (x, y) = (as_given(&p), as_given(&q));
        gpu.check(Kl, &p, &q, reference::kl_divergence(&x, &y), T::PROMISE);
        gpu.check(Entropy, &p, &[], reference::cross_entropy(&x, &x), T::PROMISE);

        let (w, v) = (rescaled(&mut rng, &p), rescaled(&mut rng, &q));
        let (x, y) = (normalised(&as_given(&w)), normalised(&as_given(&v)));
        gpu.check(ScaledKl, &w, &v, reference::kl_divergence(&x, &y), T::PROMISE);
        gpu.check(ScaledEntropy, &w, &[], reference::cross_entropy(&x, &x), T::PROMISE);
    }
}

pub fn close_distributions<T: Value>(gpu: &impl Backend) {
    let mut rng = Rng::with_seed(32);
    for len in [7, 5000] {
        let w = weights::<T>(&mut rng, len, 1);
        gpu.check(Kl, &w, &w, 0.0, 0.0);
        gpu.check(ScaledKl, &w, &w, 0.0, 0.0);
        for delta in [0.1, 1e-3, 1e3 * T::UNIT] {
            let v: Vec<T> =
                map(&w, |weight| 3.3 * weight * (1.0 + delta * (4.0 * rng.f64() - 2.0)));
            let [x, y] = [&w, &v].map(|weights| normalised(&as_given(weights)));
            gpu.check(ScaledKl, &w, &v, reference::kl_divergence(&x, &y), 16.0 * T::UNIT / delta);
        }
    }
}

/// Random mixtures of zeros, subnormals and the largest numbers. Between them they take every path.
pub fn extreme_weights<T: Value>(gpu: &impl Backend) {
    let [least, normal, most] = match size_of::<T>() {
        4 => [f32::from_bits(1), f32::MIN_POSITIVE, f32::MAX].map(f64::from),
        _ => [LEAST, f64::MIN_POSITIVE, f64::MAX],
    };
    let extremes = [0.0, -0.0, least, normal / 3.0, normal, 0.3, 1.0, most / 5.0, most].map(T::of);
    let mut rng = Rng::with_seed(33);
    for len in [1, 2, 3].repeat(50) {
        let mut draw = || (0..len).map(|_| rng.choice(extremes).unwrap()).collect::<Vec<_>>();
        gpu.check_against_cpu(&draw(), &draw());
    }
}

pub fn bad_input<T: Value>(gpu: &impl Backend) {
    for value in [f64::NAN, -1.0, -0.5_f64.powi(140), INF].map(T::of) {
        for (len, index) in [(1, 0), (37, 5), (4096, 4095), (9000, 8999)] {
            let (mut bad, mut other) = (vec![T::of(0.5); len], vec![T::of(0.25); len]);
            (bad[index], other[index]) = (value, T::of(0.0));
            gpu.check_against_cpu(&bad, &other);
            gpu.check_against_cpu(&other, &bad);
        }
    }
    // The earliest of many is named, and the first argument before the second.
    let spoilt =
        |from| (0..9000).map(|i| T::of(if i < from { 1.0 } else { -f64::from(i) })).collect();
    let [early, late]: [Vec<T>; 2] = [300, 301].map(spoilt);
    gpu.check_against_cpu(&late, &early);
    gpu.check_against_cpu(&early, &early);

    let [zero, one] = [0.0, 1.0].map(T::of);
    let slices: [&[T]; 4] = [&[], &[zero], &[one], &[one, one]];
    slices.iter().for_each(|p| slices.iter().for_each(|q| gpu.check_against_cpu(p, q)));
}

/// More than the grid takes at once, of a pattern whose rounding errors all lean one way.
pub fn long_input<T: Value>(gpu: &impl Backend) {
    let repeats = (17 << 20) / size_of::<[T; 8]>();
    let mut rng = Rng::with_seed(34);
    let (w, v) = (weights::<T>(&mut rng, 8, 2), weights::<T>(&mut rng, 8, 2));
    let [x, y] = [&w, &v].map(|weights| normalised(&as_given(weights)));
    let (w, v) = (w.repeat(repeats), v.repeat(repeats));
    gpu.check(ScaledKl, &w, &v, reference::kl_divergence(&x, &y), T::PROMISE);
}
