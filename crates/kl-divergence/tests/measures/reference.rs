//! Each measure as its definition reads, in wide arithmetic.

use crate::support::Real;
use double_double::{Wide, wide};

/// What rounding can leave in one of these sums of terms near 1, however they cancel.
pub const NOISE: f64 = 2e-31;

fn sum(terms: impl Iterator<Item = Wide>) -> Wide {
    terms.fold(wide(0), |sum, term| sum + term)
}

fn sum_pairs(p: &[Wide], q: &[Wide], term: impl Fn(Wide, Wide) -> Wide) -> f64 {
    sum(p.iter().zip(q).map(|(&p, &q)| term(p, q))).high
}

fn x_ln_ratio(x: Wide, y: Wide) -> Wide {
    if x.high == 0.0 { x } else { x * (x / y).ln() }
}

fn power(x: Wide, exponent: Wide) -> Wide {
    if x.high == 0.0 { x } else { (x.ln() * exponent).exp() }
}

pub fn as_given<T: Real>(values: &[T]) -> Vec<Wide> {
    values.iter().copied().map(wide).collect()
}

pub fn normalised(weights: &[Wide]) -> Vec<Wide> {
    let total = sum(weights.iter().copied());
    weights.iter().map(|&weight| weight / total).collect()
}

pub fn softmax<T: Real>(logits: &[T]) -> Vec<Wide> {
    let max = logits.iter().map(|&logit| logit.into()).fold(f64::MIN, f64::max);
    let weight = |&logit: &T| {
        if logit.into().is_finite() { (wide(logit) - wide(max)).exp() } else { wide(0) }
    };
    normalised(&logits.iter().map(weight).collect::<Vec<_>>())
}

pub fn kl_divergence(p: &[Wide], q: &[Wide]) -> f64 {
    sum_pairs(p, q, x_ln_ratio)
}

pub fn cross_entropy(p: &[Wide], q: &[Wide]) -> f64 {
    sum_pairs(p, q, |p, q| if p.high == 0.0 { p } else { -p * q.ln() })
}

pub fn js_divergence(p: &[Wide], q: &[Wide]) -> f64 {
    0.5 * sum_pairs(p, q, |p, q| {
        let mean = (p + q) / wide(2);
        x_ln_ratio(p, mean) + x_ln_ratio(q, mean)
    })
}

pub fn hellinger(p: &[Wide], q: &[Wide]) -> f64 {
    let squares = sum_pairs(p, q, |p, q| {
        let difference = power(p, wide(0.5)) - power(q, wide(0.5));
        difference * difference
    });
    (0.5 * squares).sqrt()
}

pub fn alpha_divergence(p: &[Wide], q: &[Wide], alpha: f64) -> f64 {
    let (a, b) = ((wide(1) - wide(alpha)) / wide(2), (wide(1) + wide(alpha)) / wide(2));
    sum_pairs(p, q, |p, q| match alpha {
        -1.0 => x_ln_ratio(p, q) - p + q,
        1.0 => x_ln_ratio(q, p) - q + p,
        _ => (a * p + b * q - power(p, a) * power(q, b)) / (a * b),
    })
}

pub fn chi_squared(p: &[Wide], q: &[Wide]) -> f64 {
    sum_pairs(p, q, |p, q| (p - q) * (p - q) / q)
}

/// The softmax at a temperature, and the logarithm of the sum that it divides by.
pub fn tempered(logits: &[f64], temperature: f64) -> (Vec<Wide>, f64) {
    let max = logits.iter().copied().fold(f64::MIN, f64::max);
    let weight = |&logit: &f64| {
        if logit > -1e30 { ((wide(logit) - wide(max)) / wide(temperature)).exp() } else { wide(0) }
    };
    let weights = Vec::from_iter(logits.iter().map(weight));
    (normalised(&weights), (sum(weights.into_iter()).ln() + wide(max) / wide(temperature)).high)
}
