//! An entropy or a divergence of seeded random distributions, or of rows of logits.

use std::hint::black_box;

use anyhow::Result;
use entry::Weights;
use fearless_simd::{Level, dispatch};
use fourier_testkit::unit_roundoff;
use kl_divergence::half::{bf16, f16};
use reports::record::Side;
use suites::{Logits, Measure};

use super::{Accuracy, Job, Precise};
use crate::runner::Runner;

pub struct Divergences<T> {
    pub measure: Measure,
    pub len: usize,
    columns: bool,
    pub p: Vec<T>,
    /// Empty for an entropy.
    pub q: Vec<T>,
    /// The bits of p and q again, if the measure is given them in a type of 16.
    halves: [Vec<u16>; 2],
    /// One for each row, or pair of rows.
    pub results: Vec<f64>,
    /// Empty unless the measure has one.
    gradient: Vec<T>,
    exact: Vec<f64>,
}

impl<T: Precise> Divergences<T> {
    pub fn new(measure: Measure, len: usize, rows: usize, columns: bool) -> Self {
        let mut rng = fastrand::Rng::with_seed(len as u64);
        let mut draw = || -> Vec<_> { (0..len * rows).map(|_| 1.0 - rng.f64()).collect() };
        let (mut p, mut q) = (draw(), draw());
        match measure {
            Measure::SparseKl => p.iter_mut().skip(1).filter(|_| rng.bool()).for_each(|p| *p = 0.0),
            Measure::Entropy | Measure::ScaledEntropy | Measure::Pairs => q.clear(),
            Measure::Logits(kind) => p.iter_mut().zip(&mut q).for_each(|(a, b)| {
                let (logit, noise) = (16.0 * *a - 8.0, *b - 0.5);
                [*a, *b] = match kind {
                    Logits::Independent => [logit, 16.0 * noise],
                    Logits::Close => [logit, logit + noise / 128.0],
                    Logits::F16 => [logit, logit + 0.25 * noise].map(|x| f16::from_f64(x).into()),
                    Logits::Bf16 => [logit, logit + 0.25 * noise].map(|x| bf16::from_f64(x).into()),
                    _ => [logit, logit + 0.25 * noise],
                };
            }),
            Measure::Kl | Measure::ScaledKl | Measure::Js => {}
        }
        let normalise =
            matches!(measure, Measure::Kl | Measure::SparseKl | Measure::Entropy | Measure::Js);
        let [p, q] = [p, q].map(|values| -> Vec<T> {
            let rows = values.chunks(len).flat_map(|row| {
                let total = if normalise { sum(row.iter().copied()) } else { 1.0 };
                row.iter().map(move |value| T::narrowed(value / total))
            });
            rows.collect()
        });
        let row = |values: &'_ [T], row: usize| -> Vec<f64> {
            values.iter().skip(row * len).take(len).map(|&value| value.into()).collect()
        };
        let exact: Vec<_> = match measure {
            Measure::Pairs => (0..rows * rows)
                .map(|at| exact(measure, &row(&p, at / rows), &row(&p, at % rows)))
                .collect(),
            _ => (0..rows).map(|index| exact(measure, &row(&p, index), &row(&q, index))).collect(),
        };
        let halves = [&p, &q].map(|values| {
            let values = values.iter().map(|&value| value.into());
            match measure {
                Measure::Logits(Logits::F16) => {
                    values.map(|x| f16::from_f64(x).to_bits()).collect()
                }
                Measure::Logits(Logits::Bf16) => {
                    values.map(|x| bf16::from_f64(x).to_bits()).collect()
                }
                _ => Vec::new(),
            }
        });
        let has_gradient = measure == Measure::Logits(Logits::Gradient);
        let gradient = vec![T::nan(); if has_gradient { p.len() } else { 0 }];
        let [p, q] = [p, q].map(|values| match columns {
            true => (0..values.len()).map(|at| values[at % rows * len + at / rows]).collect(),
            false => values,
        });
        let results = vec![f64::NAN; exact.len()];
        Self { measure, len, columns, p, q, halves, results, gradient, exact }
    }

    /// The buffers of a call.
    pub fn weights(&mut self) -> Weights<'_, T> {
        let Self { len, columns, p, q, halves: [a, b], results, gradient, .. } = self;
        Weights { len: *len, columns: *columns, p, q, halves: [a, b], results, gradient }
    }

    /// Short rows are sometimes close by chance. If they differ by one part in 1/δ, the crate promises
    /// a relative error of 16u/δ.
    fn promise_if_close(&self, exact: f64) -> f64 {
        let delta = match self.measure {
            Measure::Entropy | Measure::ScaledEntropy => return 0.0,
            Measure::Js | Measure::Pairs => 8.0_f64.sqrt() * exact,
            _ => (2.0 * exact.abs()).sqrt(),
        };
        if self.len < 1000 && delta > 0.0 { 16.0 * unit_roundoff::<T>() / delta } else { 0.0 }
    }

    /// Whether each row of any gradient is the difference of its softmaxes.
    fn has_its_gradient(&self, promise: f64) -> bool {
        let softmax = |row: &[T]| {
            let weights = Vec::from_iter(row.iter().map(|&logit| f64::exp(logit.into())));
            let total = sum(weights.iter().copied());
            weights.into_iter().map(move |weight| weight / total)
        };
        let rows = self.p.chunks(self.len).zip(self.q.chunks(self.len));
        self.gradient.chunks(self.len).zip(rows).all(|(gradient, (a, b))| {
            softmax(a)
                .zip(softmax(b))
                .zip(gradient)
                .all(|((p, q), &ours)| f64::abs(ours.into() - (q - p)) <= promise * p.max(q))
        })
    }
}

/// Neumaier's compensated sum.
fn sum(terms: impl Iterator<Item = f64>) -> f64 {
    let (high, low) = terms.fold((0.0_f64, 0.0), |(high, low), term| {
        let (larger, smaller) = if high.abs() < term.abs() { (term, high) } else { (high, term) };
        (high + term, low + (larger - (high + term) + smaller))
    });
    high + low
}

/// The absolute error of [`exact`], on this job's data.
const REFERENCE_ERROR: f64 = 1e-15;

/// The measure of one row.
fn exact(measure: Measure, p: &[f64], q: &[f64]) -> f64 {
    let total = |values: &[f64]| sum(values.iter().copied());
    let pairs = || p.iter().zip(q);
    let kl = || sum(pairs().filter(|(p, _)| **p > 0.0).map(|(p, q)| p * (p / q).ln()));
    let entropy = || -sum(p.iter().map(|p| p * p.ln()));
    match measure {
        Measure::Kl | Measure::SparseKl => kl(),
        Measure::ScaledKl => kl() / total(p) + (total(q) / total(p)).ln(),
        Measure::Entropy => entropy(),
        Measure::ScaledEntropy => entropy() / total(p) + total(p).ln(),
        Measure::Js | Measure::Pairs => {
            let totals = if measure == Measure::Js { [1.0; 2] } else { [total(p), total(q)] };
            let terms = pairs()
                .map(|(p, q)| [p / totals[0], q / totals[1]])
                .map(|[p, q]| p * ((p - q) / (p + q)).ln_1p() + q * ((q - p) / (p + q)).ln_1p());
            (0.5 * sum(terms)).sqrt()
        }
        // With t = b − a less its mean, this is ln⟨eᵗ⟩ − ⟨t⟩, which barely cancels.
        Measure::Logits(_) => {
            let weights: Vec<_> = p.iter().map(|a| a.exp()).collect();
            let mean = |f: &dyn Fn(f64) -> f64| {
                sum(pairs().zip(&weights).map(|((a, b), weight)| weight * f(b - a)))
                    / total(&weights)
            };
            let centre = mean(&|t| t);
            mean(&|t| (t - centre).exp_m1()).ln_1p() - mean(&|t| t - centre)
        }
    }
}

impl<T: Precise> Job for Divergences<T> {
    fn reset(&mut self) {
        self.results.fill(f64::NAN);
        self.gradient.fill(T::nan());
    }

    /// Ours must keep the crate's promise. A peer makes none, so any number is timed and its
    /// error is shown.
    fn check(&self, side: Side) -> Accuracy {
        let promise = if size_of::<T>() == 4 { 1e-6 } else { 1e-14 };
        let mut acceptable = self.has_its_gradient(if side == Side::Ours { promise } else { 1e-3 });
        let mut error = 0.0_f64;
        // Close rows are promised fewer digits than independent ones.
        let is_close = matches!(self.measure, Measure::Logits(kind) if kind != Logits::Independent);
        let promise = if is_close { 100.0 * promise } else { promise };
        for (result, exact) in self.results.iter().zip(&self.exact) {
            let distance = if result.is_nan() { f64::INFINITY } else { (result - exact).abs() };
            // A few values can have a divergence so near 0 that the reference's own error shows.
            let promise = promise.max(self.promise_if_close(*exact));
            let kept = distance <= promise * exact.abs() + REFERENCE_ERROR;
            acceptable &= if side == Side::Ours { kept } else { distance.is_finite() };
            error = error.max(distance / exact.abs().max(REFERENCE_ERROR));
        }
        Accuracy { error: error / unit_roundoff::<T>(), acceptable }
    }

    /// Reads two streams at once, which is faster than one, with the widest vectors.
    fn floor(&self) -> Result<Runner<Self>> {
        Ok(Box::new(|Self { p, q, .. }: &mut Self| {
            let (p, q) = if q.is_empty() { p.split_at(p.len() / 2) } else { (&p[..], &q[..]) };
            let [p, q] = [p, q].map(bytemuck::cast_slice::<T, u32>);
            black_box(
                dispatch!(Level::new(), _ => p.iter().zip(q).fold(0, |bits, (p, q)| bits ^ p ^ q)),
            );
            Ok(())
        }))
    }
}
