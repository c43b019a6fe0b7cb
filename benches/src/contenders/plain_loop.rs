//! The loops that one would write first, with `std`'s `ln` and `exp`, alone or under rayon.
//!
//! Terms are in the input's precision, and their sum is an `f64`.

use std::hint::black_box;

use entry::Weights;
use kl_divergence::half::{bf16, f16};
use rayon::prelude::*;
use suites::{Logits, Measure};

use crate::jobs::{Divergences, Precise};
use crate::runner::Runner;

/// The values that rayon hands to a thread at a time.
const CHUNK: usize = 1 << 14;

pub fn get_ready<T: Precise>(parallel: bool) -> Runner<Divergences<T>> {
    let mut scales = Vec::new();
    Box::new(move |job: &mut Divergences<T>| {
        let (measure, mut weights) = (job.measure, job.weights());
        let kl = |p: T, q: T| if p > T::zero() { p * (p / q).ln() } else { T::zero() };
        let entropy = |p: T, _| if p > T::zero() { -p * p.ln() } else { T::zero() };
        let mut sums = Sums { weights: &mut weights, scales: &mut scales, parallel };
        match measure {
            Measure::Kl | Measure::SparseKl => sums.of(kl),
            Measure::Entropy => sums.of(entropy),
            Measure::ScaledKl => sums.of_scaled(kl),
            Measure::ScaledEntropy => sums.of_scaled(entropy),
            Measure::Js => {
                sums.of(js);
                weights.results.iter_mut().for_each(|sum| *sum = js_distance(*sum));
            }
            Measure::Pairs => pairs(weights.p, weights.len, parallel, weights.results),
            Measure::Logits(kind) => {
                let Weights { len, p, q, halves, results, gradient, .. } = weights;
                let row = |(index, (result, gradient)): (usize, (&mut f64, &mut [T]))| {
                    let row = index * len..(index + 1) * len;
                    let bits = || halves.map(|all| &all[row.clone()]);
                    let widened = match kind {
                        Logits::F16 => Some(bits().map(|row| widen(row, f16::from_bits))),
                        Logits::Bf16 => Some(bits().map(|row| widen(row, bf16::from_bits))),
                        _ => None,
                    };
                    let rows = widened.as_ref().map_or([&p[row.clone()], &q[row]], |[a, b]| [a, b]);
                    if kind == Logits::Compared {
                        black_box(rows.map(|row| {
                            (0..len).reduce(|top, j| if row[j] > row[top] { j } else { top })
                        }));
                    }
                    *result = logits(rows[0], rows[1], gradient);
                };
                let gradients =
                    gradient.chunks_mut(len).chain(std::iter::repeat_with(Default::default));
                let rows = results.iter_mut().zip(gradients).enumerate();
                if parallel {
                    Vec::from_iter(rows).into_par_iter().for_each(row)
                } else {
                    rows.for_each(row)
                }
            }
        }
        Ok(())
    })
}

/// A sum for each distribution, in the order in which the data lies.
struct Sums<'a, 'b, T> {
    weights: &'a mut Weights<'b, T>,
    /// What takes each p and q to a total of 1.
    scales: &'a mut Vec<[T; 2]>,
    parallel: bool,
}

impl<T: Precise> Sums<'_, '_, T> {
    fn of(&mut self, term: impl Fn(T, T) -> T + Sync) {
        Self::each(self.weights, self.parallel, |_| &term);
    }

    fn of_scaled(&mut self, term: impl Fn(T, T) -> T + Sync) {
        let Self { weights, scales, parallel } = self;
        scales.resize(weights.results.len(), [T::one(); 2]);
        for side in 0..if weights.q.is_empty() { 1 } else { 2 } {
            Self::each(weights, *parallel, |_| move |p, q| if side == 0 { p } else { q });
            let totals = scales.iter_mut().zip(&*weights.results);
            totals.for_each(|(scales, total)| scales[side] = T::narrowed(total.recip()));
        }
        let term = &term;
        Self::each(weights, *parallel, |index| {
            let [p_scale, q_scale] = scales[index];
            move |p, q| term(p * p_scale, q * q_scale)
        });
    }

    /// `term` gives the function for the distribution of each index.
    fn each<F: Fn(T, T) -> T + Sync>(
        weights: &mut Weights<'_, T>,
        parallel: bool,
        term: impl Fn(usize) -> F,
    ) {
        let Weights { len, columns, p, q, results, .. } = weights;
        // An entropy has no second argument, and its terms ignore this stand-in.
        let (q, line) =
            (if q.is_empty() { *p } else { *q }, if *columns { results.len() } else { *len });
        results.fill(0.0);
        for (row, (p, q)) in p.chunks(line).zip(q.chunks(line)).enumerate() {
            if *columns {
                for (column, (sum, (&p, &q))) in results.iter_mut().zip(p.iter().zip(q)).enumerate()
                {
                    *sum += term(column)(p, q).into();
                }
            } else {
                results[row] = sum(p, q, parallel, term(row));
            }
        }
    }
}

fn sum<T: Precise>(p: &[T], q: &[T], parallel: bool, term: impl Fn(T, T) -> T + Sync) -> f64 {
    let serial =
        |(p, q): (&[T], &[T])| p.iter().zip(q).map(|(&p, &q)| term(p, q).into()).sum::<f64>();
    if parallel {
        p.par_chunks(CHUNK).zip(q.par_chunks(CHUNK)).map(serial).sum()
    } else {
        serial((p, q))
    }
}

fn widen<T: Precise, H: Into<f32>>(row: &[u16], half: impl Fn(u16) -> H) -> Vec<T> {
    row.iter().map(|&bits| T::narrowed(half(bits).into().into())).collect()
}

fn js<T: Precise>(p: T, q: T) -> T {
    p * ((p + p) / (p + q)).ln() + q * ((q + q) / (p + q)).ln()
}

/// Rounding can leave the sum of two close distributions under 0.
fn js_distance(sum: f64) -> f64 {
    (0.5 * sum.abs()).sqrt()
}

/// Takes the log-softmax of each row, and then sums p·(ln p − ln q). The gradient may be empty.
fn logits<T: Precise>(a: &[T], b: &[T], gradient: &mut [T]) -> f64 {
    let [a_shift, b_shift] = [a, b].map(|row| {
        let max = row.iter().copied().fold(T::neg_infinity(), T::max);
        max + T::narrowed(sum(row, row, false, |logit, _| (logit - max).exp()).ln())
    });
    for (slope, (&a, &b)) in gradient.iter_mut().zip(a.iter().zip(b)) {
        *slope = (b - b_shift).exp() - (a - a_shift).exp();
    }
    sum(a, b, false, |a, b| (a - a_shift).exp() * ((a - a_shift) - (b - b_shift)))
}

/// Scales the rows, and measures each pair once.
fn pairs<T: Precise>(rows: &[T], len: usize, parallel: bool, results: &mut [f64]) {
    let scale = |row: &[T]| {
        let total = T::narrowed(sum(row, row, false, |weight, _| weight));
        Vec::from_iter(row.iter().map(|&weight| weight / total))
    };
    let (rows, count) = (Vec::from_iter(rows.chunks(len).map(scale)), rows.len() / len);
    let row = |(i, results): (usize, &mut [f64])| {
        (0..=i).for_each(|j| results[j] = js_distance(sum(&rows[i], &rows[j], false, js)));
    };
    if parallel {
        results.par_chunks_mut(count).enumerate().for_each(row)
    } else {
        results.chunks_mut(count).enumerate().for_each(row)
    }
    for i in 0..count {
        (0..i).for_each(|j| results[j * count + i] = results[i * count + j]);
    }
}
