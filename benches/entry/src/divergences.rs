//! The `kl-divergence` crate, on one thread or on all.

use std::hint::black_box;

use fourier::internal::Isa;
use kl_divergence::half::slice::HalfBitsSliceExt;
use kl_divergence::half::{bf16, f16};
use kl_divergence::logits::{self, Comparison};
use kl_divergence::{Error, Float, Logit, Rows, scaled};
use rayon::ThreadPoolBuilder;
use suites::{Logits, Measure};

use crate::Result;

/// The arguments and the outputs of a measure.
pub struct Weights<'a, T> {
    /// Of one distribution.
    pub len: usize,
    /// Whether each runs down a column, and not along a row.
    pub columns: bool,
    pub p: &'a [T],
    /// Empty for an entropy.
    pub q: &'a [T],
    /// The bits of p and q again, if the measure is given them in a type of 16.
    pub halves: [&'a [u16]; 2],
    /// One for each distribution, or pair of them.
    pub results: &'a mut [f64],
    /// Empty unless the measure has one.
    pub gradient: &'a mut [T],
}

impl<T: Copy> Weights<'_, T> {
    /// For a library that takes one slice at a time. A column is first copied to a kept buffer.
    pub fn each<E>(
        &mut self,
        copies: &mut [Vec<T>; 2],
        measure: impl Fn(&[T], &[T]) -> std::result::Result<f64, E>,
    ) -> std::result::Result<(), E> {
        let Self { len, columns, p, q, .. } = *self;
        let count = self.results.len();
        for (index, result) in self.results.iter_mut().enumerate() {
            *result = if columns {
                for (copy, all) in copies.iter_mut().zip([p, q]) {
                    copy.clear();
                    copy.extend(all.iter().skip(index).step_by(count));
                }
                measure(&copies[0], &copies[1])
            } else {
                let row = index * len..(index + 1) * len;
                measure(&p[row.clone()], q.get(row).unwrap_or_default())
            }?;
        }
        Ok(())
    }
}

/// Makes so many calls.
pub type Measurer<T> = Box<dyn FnMut(Weights<'_, T>, u64) -> Result<()>>;

/// The crate wakes no thread for under twice this many values. Such a call needs no pool to hold it to
/// one, and crossing to a pool's thread would take far longer than the call.
const LEAST_FOR_THREADS: usize = 1 << 15;

pub fn measurer<T: Float + 'static>(measure: Measure, parallel: bool) -> Result<Measurer<T>> {
    let pool = (!parallel).then(|| ThreadPoolBuilder::new().num_threads(1).build()).transpose()?;
    // The race has put its cap only on its own thread.
    let (cap, mut copies) = (Isa::best(), [Vec::new(), Vec::new()]);
    Ok(Box::new(move |mut weights, calls| {
        let pairings = if measure == Measure::Pairs { weights.p.len() / weights.len } else { 1 };
        let may_use_threads = weights.p.len() * pairings >= LEAST_FOR_THREADS;
        let mut call = |_| run(measure, black_box(&mut weights), &mut copies);
        let mut work = || cap.cap(|| (0..calls).try_for_each(&mut call));
        // The pool is entered once for all the calls, so that crossing to its thread is not timed with each.
        Ok(match pool.as_ref().filter(|_| may_use_threads) {
            Some(pool) => pool.install(work),
            None => work(),
        }?)
    }))
}

type Done = std::result::Result<(), Error>;

fn run<T: Float>(measure: Measure, weights: &mut Weights<'_, T>, copies: &mut [Vec<T>; 2]) -> Done {
    let (len, p, q, [a, b]) = (weights.len, weights.p, weights.q, weights.halves);
    #[cfg(not(feature = "one-at-a-time"))]
    if let Some(done) = together(measure, weights) {
        return done;
    }
    match measure {
        Measure::Kl | Measure::SparseKl => weights.each(copies, kl_divergence::kl_divergence),
        Measure::ScaledKl => weights.each(copies, scaled::kl_divergence),
        Measure::Entropy => weights.each(copies, |p, _| kl_divergence::entropy(p)),
        Measure::ScaledEntropy => weights.each(copies, |p, _| scaled::entropy(p)),
        Measure::Js => weights.each(copies, kl_divergence::js_distance),
        Measure::Logits(Logits::F16) => {
            of_logits::<f16>(a.reinterpret_cast(), b.reinterpret_cast(), len, weights.results)
        }
        Measure::Logits(Logits::Bf16) => {
            of_logits::<bf16>(a.reinterpret_cast(), b.reinterpret_cast(), len, weights.results)
        }
        Measure::Logits(Logits::Compared) => {
            let count = weights.results.len();
            let (tokens, mut rows) = (vec![0; count], vec![Comparison::default(); count]);
            let (a, b) = (Rows::new(p, len)?, Rows::new(q, len)?);
            logits::compare_rows(a, b, Some(&tokens), 1.0, &mut rows)?;
            weights.results.iter_mut().zip(rows).for_each(|(to, row)| *to = row.kl_divergence);
            Ok(())
        }
        Measure::Logits(Logits::Gradient) => {
            let (a, b) = (Rows::new(p, len)?, Rows::new(q, len)?);
            logits::kl_gradient_rows(a, b, 1.0, None, weights.results, weights.gradient)
        }
        Measure::Logits(_) => of_logits(p, q, len, weights.results),
        Measure::Pairs => {
            scaled::js_distance_pairs(Rows::new(p, len)?, Rows::new(p, len)?, weights.results)
        }
    }
}

/// Measures several distributions of weights in one call, if that is the job.
#[cfg(not(feature = "one-at-a-time"))]
fn together<T: Float>(measure: Measure, weights: &mut Weights<'_, T>) -> Option<Done> {
    use kl_divergence as given;
    type OfMany<T> = fn(Rows<T>, Rows<T>, &mut [f64]) -> Done;

    let ways: [OfMany<T>; 2] = match measure {
        _ if weights.results.len() == 1 => return None,
        Measure::Kl | Measure::SparseKl => {
            [given::kl_divergence_rows, given::kl_divergence_columns]
        }
        Measure::ScaledKl => [scaled::kl_divergence_rows, scaled::kl_divergence_columns],
        Measure::Entropy => {
            [|p, _, out| given::entropy_rows(p, out), |p, _, out| given::entropy_columns(p, out)]
        }
        Measure::ScaledEntropy => {
            [|p, _, out| scaled::entropy_rows(p, out), |p, _, out| scaled::entropy_columns(p, out)]
        }
        Measure::Js => [given::js_distance_rows, given::js_distance_columns],
        Measure::Logits(_) | Measure::Pairs => return None,
    };
    let width = if weights.columns { weights.results.len() } else { weights.len };
    let [p, q] = [weights.p, weights.q].map(|values| Rows::new(values, width));
    Some(p.and_then(|p| ways[usize::from(weights.columns)](p, q?, weights.results)))
}

fn of_logits<T: Logit>(a: &[T], b: &[T], len: usize, results: &mut [f64]) -> Done {
    logits::kl_divergence_rows(Rows::new(a, len)?, Rows::new(b, len)?, results)
}
