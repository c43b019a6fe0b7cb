//! Measures of the softmax of logits, such as a language model's, without forming it.
//!
//! A logit of −∞ is an impossible outcome. Any other is possible, however negative.
//!
//! # Errors
//!
//! Every function refuses empty or unequally long rows, a logit that is NaN or +∞, and a row of
//! nothing but −∞. After an error from a function of many rows, its output may be partly written.

use crate::input::Input;
use crate::measures::softmax;
use crate::reduce::threads;
use crate::{Error, Float, Rows};

/// The Kullback-Leibler divergence of softmax(`a`) from softmax(`b`): the mean, under the first,
/// of the logarithm of their ratio.
///
/// ```
/// let divergence = kl_divergence::logits::kl_divergence(&[0.0, 0.0], &[0.0, -800.0])?;
/// assert!((divergence - (400.0 - 2_f64.ln())).abs() < 1e-12);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn kl_divergence<T: Float>(a: &[T], b: &[T]) -> Result<f64, Error> {
    softmax::kl_divergence(Input::new([a, b])?)
}

/// The entropy of softmax(`a`).
///
/// ```
/// let entropy = kl_divergence::logits::entropy(&[7.0, 7.0, f32::NEG_INFINITY])?;
/// assert!((entropy - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn entropy<T: Float>(a: &[T]) -> Result<f64, Error> {
    softmax::entropy(Input::new([a])?)
}

/// Writes the [`kl_divergence`] of each pair of rows to `out`, which has one place for each.
///
/// ```
/// use kl_divergence::{Rows, logits};
///
/// let model = [1.0_f32, 2.0, 3.0, 0.0, 0.0, 4.0];
/// let quantised = [1.0_f32, 2.0, 3.0, 0.0, 0.5, 4.0];
/// let mut out = [0.0; 2];
/// logits::kl_divergence_rows(Rows::new(&model, 3)?, Rows::new(&quantised, 3)?, &mut out)?;
/// assert!(out[0] == 0.0 && out[1] > 0.0);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn kl_divergence_rows<T: Float>(a: Rows<T>, b: Rows<T>, out: &mut [f64]) -> Result<(), Error> {
    if a.row_len() != b.row_len() {
        return Err(Error::UnequalLengths { first: a.row_len(), second: b.row_len() });
    }
    if a.count() != b.count() {
        return Err(Error::UnequalRows { first: a.count(), second: b.count() });
    }
    fill(out, a, |row| kl_divergence(a.row(row), b.row(row)))
}

/// Writes the [`entropy`] of each row to `out`, which has one place for each.
///
/// ```
/// use kl_divergence::{Rows, logits};
///
/// let mut out = [0.0; 2];
/// logits::entropy_rows(Rows::new(&[0.0, 0.0, 0.0, 30.0], 2)?, &mut out)?;
/// assert!(out[0] > 0.69 && out[1] < 1e-11);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn entropy_rows<T: Float>(a: Rows<T>, out: &mut [f64]) -> Result<(), Error> {
    fill(out, a, |row| entropy(a.row(row)))
}

fn fill<T: Float>(
    out: &mut [f64],
    rows: Rows<T>,
    measure: impl Fn(usize) -> Result<f64, Error> + Sync,
) -> Result<(), Error> {
    if out.len() != rows.count() {
        return Err(Error::OutputLength { rows: rows.count(), len: out.len() });
    }
    threads::for_each_chunk(out, rows.row_len(), |first_row, chunk| {
        for (row, result) in (first_row..).zip(chunk) {
            *result = measure(row).map_err(|error| error.at_row(row))?;
        }
        Ok(())
    })
}
