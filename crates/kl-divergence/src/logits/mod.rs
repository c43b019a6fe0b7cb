//! Measures of the softmax of logits, such as a language model's, without forming it.
//!
//! A logit of −∞ is an impossible outcome. Any other is possible, however negative. Logits of 16 bits are
//! widened as they are read, and their results are as accurate as those of `f32`.
//!
//! A temperature T divides every logit. It must be from 10⁻⁶ to 10⁶.
//!
//! # Errors
//!
//! Every function refuses empty or unequally long rows, a logit that is NaN or +∞, and a row of
//! nothing but −∞. After an error from a function of many rows, its output may be partly written.

// For the command and the Python package; outside the compatibility promise.
#[doc(hidden)]
pub mod checks;
mod each;
mod report;
mod spread;

pub use report::Report;
pub use spread::{Estimate, Spread};

use self::each::Each;
use crate::reduce::Staged;
use crate::short::Many;
use crate::{Error, Float, Logit, Rows};

/// The Kullback-Leibler divergence of softmax(`a`) from softmax(`b`): the mean, under the first,
/// of the logarithm of their ratio.
///
/// ```
/// let divergence = kl_divergence::logits::kl_divergence(&[0.0, 0.0], &[0.0, -800.0])?;
/// assert!((divergence - (400.0 - 2_f64.ln())).abs() < 1e-12);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn kl_divergence<T: Logit>(a: &[T], b: &[T]) -> Result<f64, Error> {
    Each::new(Many::of(Staged::new([a, b].map(T::kl_logits))?), 1.0, None)?.only(Each::divergences)
}

/// The entropy of softmax(`a`).
///
/// ```
/// let entropy = kl_divergence::logits::entropy(&[7.0, 7.0, f32::NEG_INFINITY])?;
/// assert!((entropy - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn entropy<T: Logit>(a: &[T]) -> Result<f64, Error> {
    Each::new(Many::of(Staged::new([a, a].map(T::kl_logits))?), 1.0, None)?.only(Each::entropies)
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
pub fn kl_divergence_rows<T: Logit>(a: Rows<T>, b: Rows<T>, out: &mut [f64]) -> Result<(), Error> {
    Each::new(Many::two(a, b)?, 1.0, None)?.divergences(out)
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
pub fn entropy_rows<T: Logit>(a: Rows<T>, out: &mut [f64]) -> Result<(), Error> {
    Each::new(Many::two(a, a)?, 1.0, None)?.entropies(out)
}

/// Everything about one pair of rows. Each array is for the first row, and then the second.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Comparison {
    /// The [`kl_divergence`].
    pub kl_divergence: f64,
    /// ln Σ exp(x/T).
    pub log_sum_exps: [f64; 2],
    /// The index of the greatest logit, or of the first of several.
    pub argmaxes: [usize; 2],
    /// The logarithm of the probability of the row's token, if it has one.
    pub token_log_probabilities: Option<[f64; 2]>,
}

/// Compares each pair of rows, which may be of different types, in one trip through memory. `tokens` has the
/// outcome that each row should have predicted. A [`Report`] sums up the results.
///
/// ```
/// use kl_divergence::half::bf16;
/// use kl_divergence::{Rows, logits};
///
/// let model = [1.0_f32, 2.0, 3.003, 0.0, 4.01, 4.0];
/// let quantised = model.map(bf16::from_f32);
/// let mut rows = [logits::Comparison::default(); 2];
/// logits::compare_rows(Rows::new(&model, 3)?, Rows::new(&quantised, 3)?, Some(&[2, 0]), 1.0, &mut rows)?;
/// assert!(rows[1].kl_divergence < 1e-4 && rows[1].argmaxes == [1, 1]);
///
/// let mut report = logits::Report::new();
/// report.add(&rows);
/// println!("{report}");
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn compare_rows<A: Logit, B: Logit>(
    a: Rows<A>,
    b: Rows<B>,
    tokens: Option<&[u32]>,
    temperature: f64,
    out: &mut [Comparison],
) -> Result<(), Error> {
    Each::new(Many::two(a, b)?, temperature, None)?.compare_all(tokens, out)
}

/// As [`compare_rows`], for a batch with padding. A row for which `keep` is false gets `None`. Neither its logits
/// nor its token are read, so they may be anything.
///
/// ```
/// use kl_divergence::{Rows, logits};
///
/// let base = [0.0, 1.0, 2.0, 0.0, 0.0, 9.0];
/// let other = [2.0, 1.0, 0.0, f64::NAN, f64::NAN, f64::NAN];
/// let (tokens, keep, mut rows) = ([2, u32::MAX], [true, false], [None; 2]);
/// logits::compare_kept_rows(Rows::new(&base, 3)?, Rows::new(&other, 3)?, Some(&tokens), 1.0, Some(&keep), &mut rows)?;
///
/// let mut report = logits::Report::new();
/// report.add(rows.iter().flatten());
/// assert_eq!(report.rows(), 1);
/// assert!((report.divergence().unwrap().mean().value - 1.1504208).abs() < 1e-7);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn compare_kept_rows<A: Logit, B: Logit>(
    a: Rows<A>,
    b: Rows<B>,
    tokens: Option<&[u32]>,
    temperature: f64,
    keep: Option<&[bool]>,
    out: &mut [Option<Comparison>],
) -> Result<(), Error> {
    Each::new(Many::two(a, b)?, temperature, keep)?.compare_kept(tokens, out)
}

/// The [`kl_divergence`] of each pair of rows at a temperature, as [`kl_gradient_rows`] has it, with no gradient.
///
/// ```
/// use kl_divergence::{Rows, logits};
///
/// let (teacher, student, mut loss) = ([0.0, f32::NEG_INFINITY], [0.0_f64; 2], [0.0]);
/// logits::kl_loss_rows(Rows::new(&teacher, 2)?, Rows::new(&student, 2)?, 4.0, None, &mut loss)?;
/// assert!((loss[0] - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn kl_loss_rows<A: Logit, B: Logit>(
    teacher: Rows<A>,
    student: Rows<B>,
    temperature: f64,
    keep: Option<&[bool]>,
    loss: &mut [f64],
) -> Result<(), Error> {
    Each::new(Many::two(teacher, student)?, temperature, keep)?.divergences(loss)
}

/// Likewise of each pair of columns, with no copy. It is quick for 16 columns or more.
///
/// ```
/// use kl_divergence::{Rows, logits};
///
/// let (teacher, student, mut loss) = ([0.0, 1.0, -900.0, 1.0], [0.0; 4], [0.0; 2]);
/// logits::kl_loss_columns(Rows::new(&teacher, 2)?, Rows::new(&student, 2)?, 1.0, &mut loss)?;
/// assert!((loss[0] - 2_f64.ln()).abs() < 1e-15 && loss[1] == 0.0);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
///
/// # Errors
/// The first column that cannot be measured is an [`Error::BadColumn`].
pub fn kl_loss_columns<T: Float>(
    teacher: Rows<T>,
    student: Rows<T>,
    temperature: f64,
    loss: &mut [f64],
) -> Result<(), Error> {
    let columns = Many::two(teacher, student)?.down();
    if columns.len == 0 {
        return Err(Error::Empty { argument: crate::Argument::First });
    }
    Error::unless_len("loss", loss.len(), columns.count)?;
    Each::new(columns, temperature, None)?.divergences(loss)
}

/// The loss for distilling `teacher` into `student`, and its gradient by the student's logits.
///
/// Each row's loss is the [`kl_divergence`] at the temperature. Its gradient is the student's softmax less
/// the teacher's, over T, and goes to a row of `gradient`, which has no padding. Multiply both by T² for
/// Hinton's loss. They are formed in `f32`, or in `f64` if any of the three types is that.
///
/// A row for which `keep` is false, such as padding, is not read, and has zeros for both.
///
/// ```
/// use kl_divergence::{Rows, logits};
///
/// let (teacher, student) = ([0.0, f32::NEG_INFINITY, 9.0, 9.0], [0.0_f32; 4]);
/// let (mut loss, mut gradient) = ([0.0; 2], [0.0_f32; 4]);
/// let keep = Some(&[true, false][..]);
/// logits::kl_gradient_rows(Rows::new(&teacher, 2)?, Rows::new(&student, 2)?, 1.0, keep, &mut loss, &mut gradient)?;
/// assert!((loss[0] - 2_f64.ln()).abs() < 1e-6 && (gradient[1] - 0.5).abs() < 1e-6);
/// assert_eq!(gradient[2..], [0.0; 2]);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn kl_gradient_rows<A: Logit, B: Logit, G: Float>(
    teacher: Rows<A>,
    student: Rows<B>,
    temperature: f64,
    keep: Option<&[bool]>,
    loss: &mut [f64],
    gradient: &mut [G],
) -> Result<(), Error> {
    Each::new(Many::two(teacher, student)?, temperature, keep)?
        .gradients(loss, G::kl_erase_mut(gradient))
}
