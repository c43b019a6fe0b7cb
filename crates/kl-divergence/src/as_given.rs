//! The measures of numbers as they are given, which the crate's root exports.

use crate::input::Input;
use crate::measures::form::Form;
use crate::measures::scale::divide_by_total;
use crate::measures::{alpha, entropy, f, kl, symmetric};
use crate::{Error, Float};

/// The Kullback-Leibler divergence, Σ p·ln(p/q).
///
/// An outcome with p = 0 adds nothing, and one with q = 0 < p makes it +∞. It can be negative if q
/// sums to more than p.
///
/// ```
/// let value = kl_divergence::kl_divergence(&[1.0, 0.0], &[0.5, 0.5])?;
/// assert!((value - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn kl_divergence<T: Float>(p: &[T], q: &[T]) -> Result<f64, Error> {
    kl::divergence(Input::new([p, q])?, Form::AsGiven)
}

/// The Shannon entropy, −Σ p·ln p. An outcome with p = 0 adds nothing.
///
/// ```
/// let value = kl_divergence::entropy(&[0.5, 0.5])?;
/// assert!((value - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn entropy<T: Float>(p: &[T]) -> Result<f64, Error> {
    entropy::entropy(Input::new([p])?, Form::AsGiven)
}

/// The cross-entropy, −Σ p·ln q.
///
/// An outcome with p = 0 adds nothing, and one with q = 0 < p makes it +∞.
///
/// ```
/// let value = kl_divergence::cross_entropy(&[1.0, 0.0], &[0.25, 0.75])?;
/// assert!((value - 4_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn cross_entropy<T: Float>(p: &[T], q: &[T]) -> Result<f64, Error> {
    entropy::cross_entropy(Input::new([p, q])?, Form::AsGiven)
}

/// The Jensen-Shannon divergence, ½Σ[p·ln(p/m) + q·ln(q/m)] with m = (p + q)/2.
///
/// ```
/// let value = kl_divergence::js_divergence(&[1.0, 0.0], &[0.0, 1.0])?;
/// assert!((value - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn js_divergence<T: Float>(p: &[T], q: &[T]) -> Result<f64, Error> {
    Ok(symmetric::jensen_shannon(Input::new([p, q])?, Form::AsGiven)?.value())
}

/// The square root of [`js_divergence`], which is a metric.
///
/// ```
/// let value = kl_divergence::js_distance(&[1.0, 0.0], &[0.0, 1.0])?;
/// assert!((value - 2_f64.ln().sqrt()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn js_distance<T: Float>(p: &[T], q: &[T]) -> Result<f64, Error> {
    Ok(symmetric::jensen_shannon(Input::new([p, q])?, Form::AsGiven)?.sqrt())
}

/// The Hellinger distance, √(½Σ(√p − √q)²).
///
/// ```
/// let value = kl_divergence::hellinger(&[1.0, 0.0], &[0.0, 1.0])?;
/// assert!((value - 1.0).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn hellinger<T: Float>(p: &[T], q: &[T]) -> Result<f64, Error> {
    Ok(symmetric::squared_hellinger(Input::new([p, q])?, Form::AsGiven)?.sqrt())
}

/// Amari's α-divergence, 4/(1 − α²)·Σ[(1 − α)p/2 + (1 + α)q/2 − p^((1 − α)/2)·q^((1 + α)/2)].
///
/// At α = −1 it is the limit, Σ[p·ln(p/q) − p + q], and at α = 1 the same with p and q swapped. It
/// loses no accuracy near either. `alpha` must be finite.
///
/// ```
/// let value = kl_divergence::alpha_divergence(&[1.0, 0.0], &[0.5, 0.5], -1.0)?;
/// assert!((value - 2_f64.ln()).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn alpha_divergence<T: Float>(p: &[T], q: &[T], alpha: f64) -> Result<f64, Error> {
    alpha::divergence(Input::new([p, q])?, Form::AsGiven, alpha)
}

/// Csiszár's f-divergence, Σ q·f(p/q), for a convex `f` with f(1) = 0.
///
/// `slope_at_infinity` is the limit of f(t)/t. An outcome with q = 0 < p, or whose ratio overflows,
/// adds p times that, and one with both 0 adds nothing. `f` gets finite ratios from 0 up, in any
/// order and perhaps more than once. A sum that is NaN is [`Error::Undefined`].
///
/// ```
/// let total_variation = |t: f64| 0.5 * (t - 1.0).abs();
/// let value = kl_divergence::f_divergence(&[0.5, 0.5], &[0.25, 0.75], total_variation, 0.5)?;
/// assert!((value - 0.25).abs() < 1e-15);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn f_divergence<T: Float>(
    p: &[T],
    q: &[T],
    f: impl Fn(f64) -> f64 + Sync,
    slope_at_infinity: f64,
) -> Result<f64, Error> {
    f::divergence(Input::new([p, q])?, Form::AsGiven, &f, slope_at_infinity)
}

/// Divides the weights by their sum, in place, even if that sum overflows.
///
/// # Errors
/// If a weight is bad, or there are none, or all are 0. The slice is then unchanged.
///
/// ```
/// let mut weights = [1.0, 3.0];
/// kl_divergence::scale(&mut weights)?;
/// assert_eq!(weights, [0.25, 0.75]);
/// # Ok::<(), kl_divergence::Error>(())
/// ```
pub fn scale<T: Float>(weights: &mut [T]) -> Result<(), Error> {
    divide_by_total(weights)
}

crate::many::rows_and_columns!(Form::AsGiven, "kl_divergence");
