//! Measures of weights, such as counts, each divided by its total without a copy.
//!
//! A divergence here is never negative, and is exactly 0 for equal arguments.
//!
//! # Errors
//!
//! Those of the [crate's root](crate#errors), and [`Error::ZeroTotal`] for weights that are all 0.

use crate::input::Input;
use crate::measures::each::Measure;
use crate::measures::form::Form;
use crate::measures::{alpha, entropy, f, kl, pairs, symmetric};
use crate::{Error, Float, Rows};

/// The [Kullback-Leibler divergence](crate::kl_divergence()) of `w`/Σ`w` from `v`/Σ`v`.
///
/// ```
/// let value = kl_divergence::scaled::kl_divergence(&[5.0, 0.0], &[2.0, 2.0])?;
/// assert!((value - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn kl_divergence<T: Float>(w: &[T], v: &[T]) -> Result<f64, Error> {
    kl::divergence(Input::new([w, v])?, Form::Scaled)
}

/// The [entropy](crate::entropy()) of `w`/Σ`w`.
///
/// ```
/// let value = kl_divergence::scaled::entropy(&[2.0, 2.0])?;
/// assert!((value - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn entropy<T: Float>(w: &[T]) -> Result<f64, Error> {
    entropy::entropy(Input::new([w])?, Form::Scaled)
}

/// The [cross-entropy](crate::cross_entropy) of `w`/Σ`w` and `v`/Σ`v`.
///
/// ```
/// let value = kl_divergence::scaled::cross_entropy(&[5.0, 0.0], &[1.0, 3.0])?;
/// assert!((value - 4_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn cross_entropy<T: Float>(w: &[T], v: &[T]) -> Result<f64, Error> {
    entropy::cross_entropy(Input::new([w, v])?, Form::Scaled)
}

/// The [Jensen-Shannon divergence](crate::js_divergence) of `w`/Σ`w` and `v`/Σ`v`, from 0 to ln 2.
///
/// ```
/// let value = kl_divergence::scaled::js_divergence(&[5.0, 0.0], &[0.0, 3.0])?;
/// assert!((value - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn js_divergence<T: Float>(w: &[T], v: &[T]) -> Result<f64, Error> {
    Ok(symmetric::jensen_shannon(Input::new([w, v])?, Form::Scaled)?.value())
}

/// The square root of [`js_divergence`], which is a metric.
///
/// ```
/// let value = kl_divergence::scaled::js_distance(&[5.0, 0.0], &[0.0, 3.0])?;
/// assert!((value - 2_f64.ln().sqrt()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn js_distance<T: Float>(w: &[T], v: &[T]) -> Result<f64, Error> {
    Ok(symmetric::jensen_shannon(Input::new([w, v])?, Form::Scaled)?.sqrt())
}

/// The [Hellinger distance](crate::hellinger) of `w`/Σ`w` and `v`/Σ`v`, from 0 to 1.
///
/// ```
/// let value = kl_divergence::scaled::hellinger(&[5.0, 0.0], &[0.0, 3.0])?;
/// assert!((value - 1.0).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn hellinger<T: Float>(w: &[T], v: &[T]) -> Result<f64, Error> {
    Ok(symmetric::squared_hellinger(Input::new([w, v])?, Form::Scaled)?.sqrt())
}

/// The [α-divergence](crate::alpha_divergence) of `w`/Σ`w` and `v`/Σ`v`.
///
/// ```
/// let value = kl_divergence::scaled::alpha_divergence(&[5.0, 0.0], &[2.0, 2.0], -1.0)?;
/// assert!((value - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn alpha_divergence<T: Float>(w: &[T], v: &[T], alpha: f64) -> Result<f64, Error> {
    alpha::divergence(Input::new([w, v])?, Form::Scaled, alpha)
}

/// The [f-divergence](crate::f_divergence) of `w`/Σ`w` and `v`/Σ`v`.
///
/// ```
/// let total_variation = |t: f64| 0.5 * (t - 1.0).abs();
/// let value = kl_divergence::scaled::f_divergence(&[2.0, 2.0], &[1.0, 3.0], total_variation, 0.5)?;
/// assert!((value - 0.25).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn f_divergence<T: Float>(
    w: &[T],
    v: &[T],
    f: impl Fn(f64) -> f64 + Sync,
    slope_at_infinity: f64,
) -> Result<f64, Error> {
    f::divergence(Input::new([w, v])?, Form::Scaled, &f, slope_at_infinity)
}

crate::many::rows_and_columns!(Form::Scaled, "kl_divergence::scaled");

/// Writes the [`js_distance`] of row i and other row j to `out[i * others.count() + j]`.
///
/// It is several times as fast as a loop over that function, and keeps its promises. Given the same rows
/// twice, it measures each pair once. It allocates a scaled copy of both arguments, in `f64`.
///
/// ```
/// use kl_divergence::{Rows, scaled};
///
/// let counts = Rows::new(&[5.0, 0.0, 0.0, 3.0], 2)?;
/// let mut distances = [0.0; 4];
/// scaled::js_distance_pairs(counts, counts, &mut distances)?;
/// assert!(distances[0] == 0.0 && (distances[1] - 2_f64.ln().sqrt()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
///
/// # Errors
/// If the rows differ in length, `out` does not have a place for each pair, or memory runs out. A row that
/// cannot be scaled is an [`Error::BadRow`]. Nothing is written.
pub fn js_distance_pairs<T: Float>(
    rows: Rows<T>,
    others: Rows<T>,
    out: &mut [f64],
) -> Result<(), Error> {
    pairs::all(Measure::JsDistance, [rows, others], out)
}

/// Likewise the [`kl_divergence`] of row i from other row j.
///
/// ```
/// use kl_divergence::{Rows, scaled};
///
/// let counts = Rows::new(&[5.0, 0.0, 2.0, 2.0], 2)?;
/// let mut divergences = [0.0; 4];
/// scaled::kl_divergence_pairs(counts, counts, &mut divergences)?;
/// assert!((divergences[1] - 2_f64.ln()).abs() < 1e-15 && divergences[2] == f64::INFINITY);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
///
/// # Errors
/// As for [`js_distance_pairs`].
pub fn kl_divergence_pairs<T: Float>(
    rows: Rows<T>,
    others: Rows<T>,
    out: &mut [f64],
) -> Result<(), Error> {
    pairs::all(Measure::KlDivergence, [rows, others], out)
}
