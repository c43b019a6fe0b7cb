//! Inputs, errors, and the bound that the errors are held to.

use std::iter::Sum;

use fourier::{Complex, Float};

use crate::reference::to_f64;

/// u: 2⁻²⁴ or 2⁻⁵³.
pub fn unit_roundoff<T: Float>() -> f64 {
    to_f64(T::epsilon()) / 2.0
}

/// The promised relative L2 error on uniform random input, pooled over 1,000 points or more.
///
/// One row, structured input or a round trip is allowed three times this.
pub fn error_bound<T: Float>(len: usize, forced_chirp: bool) -> f64 {
    let without = |mut rest: usize, prime| {
        while rest.is_multiple_of(prime) {
            rest /= prime;
        }
        rest
    };
    let awkward = forced_chirp || [2, 3, 5, 7, 11, 13].into_iter().fold(len, without) > 1;
    unit_roundoff::<T>() * (1.0 + (len as f64).log2().sqrt()) * if awkward { 2.0 } else { 1.0 }
}

/// Seeded numbers whose parts are uniform in ±1, with every bit of the significand in use.
pub fn random_signal<T: Float>(len: usize, seed: u64) -> Vec<Complex<T>> {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut part = || T::from(rng.i64(..) as f64 / i64::MAX as f64).expect("it is within ±1");
    (0..len).map(|_| Complex::new(part(), part())).collect()
}

/// The real parts of [`random_signal`].
pub fn random_reals<T: Float>(len: usize, seed: u64) -> Vec<T> {
    random_signal(len, seed).into_iter().map(|z| z.re).collect()
}

/// Fills an output with NaN, so that an element left unwritten cannot pass.
pub fn poison<T: Float>(output: &mut [Complex<T>]) {
    output.fill(Complex::new(T::nan(), T::nan()));
}

/// The distance between a result and the right one. Sum these to pool them.
#[derive(Clone, Copy, Debug)]
pub struct Deviation {
    squared_error: f64,
    squared_size: f64,
}

impl Deviation {
    pub(crate) fn new(error: f64, size: f64) -> Self {
        Self { squared_error: error * error, squared_size: size * size }
    }

    /// The distance of `actual` from `expected`.
    pub fn between<T: Float>(actual: &[Complex<T>], expected: &[Complex<T>]) -> Self {
        assert_eq!(actual.len(), expected.len());
        let parts = actual.iter().zip(expected).flat_map(|(a, e)| [(a.re, e.re), (a.im, e.im)]);
        parts.map(|(a, e)| Self::new(to_f64(a) - to_f64(e), to_f64(e))).sum()
    }

    /// The relative L2 error. It is infinite in place of NaN, so that `f64::max` keeps it and it fails
    /// any bound.
    pub fn relative(self) -> f64 {
        match self.squared_error / self.squared_size {
            _ if self.squared_error == 0.0 => 0.0,
            ratio if ratio.is_nan() => f64::INFINITY,
            ratio => ratio.sqrt(),
        }
    }
}

impl Sum for Deviation {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self::new(0.0, 0.0), |sum, part| Self {
            squared_error: sum.squared_error + part.squared_error,
            squared_size: sum.squared_size + part.squared_size,
        })
    }
}

#[test]
fn a_nan_or_an_infinity_on_either_side_is_an_infinite_error() {
    let [one, nan, infinity] = [1.0, f64::NAN, f64::INFINITY].map(|x| [Complex::from(x)]);
    for bad in [nan, infinity] {
        for (actual, expected) in [(bad, one), (one, bad), (bad, bad)] {
            assert_eq!(Deviation::between(&actual, &expected).relative(), f64::INFINITY);
        }
    }
}
