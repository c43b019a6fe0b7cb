//! Convolution of real or complex samples.
//!
//! | Job | Use |
//! |---|---|
//! | Two sequences, once | [`linear`], [`correlate`], [`cyclic`] |
//! | Arrays of any rank, or many signals with one kernel | [`Convolver`] |
//! | A stream | [`Filter`] |
//!
//! The L2 error is under 20u·‖signal‖₂·‖kernel‖₁, where u is 2⁻²⁴ or 2⁻⁵³. That holds while
//! ‖kernel‖₁ times the largest sample is finite, barring subnormal numbers.
//!
//! A NaN or an infinity, in the signal or the kernel, spoils only the outputs whose sums it is in. Where the
//! direct sum has an infinity, a transform has NaN. A [`Filter`] cannot go back over its stream, so there it
//! also spoils the rest of each block that is transformed with it.

mod array_blocks;
mod array_sums;
mod axis;
mod blocks;
mod convolver;
mod direct;
mod filter;
mod non_finite;
mod prepared;
mod range;
mod sample;
mod spectral;
mod stage;

use alloc::vec::Vec;
use core::ops::Range;

use blocks::Blocks;
pub use convolver::{Convolver, Method};
pub use filter::Filter;
pub use prepared::{PreparedKernel, Preparer};
pub use sample::Sample;

use crate::Error;
use crate::base::{Element, as_pairs_mut, try_collect};
use crate::problem::check;

/// Which part of a linear convolution to return, as in `scipy.signal`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Mode {
    /// All of it: `a.len() + b.len() − 1` values.
    #[default]
    Full,
    /// The middle `a.len()` values.
    Same,
    /// The values for which the shorter lies wholly within the longer.
    Valid,
}

impl Mode {
    fn window(self, a: usize, b: usize) -> Range<usize> {
        match self {
            Self::Full => 0..a + b - 1,
            Self::Same => (b - 1) / 2..(b - 1) / 2 + a,
            Self::Valid => a.min(b) - 1..a.max(b),
        }
    }
}

/// Σ a\[j\]·b\[k − j\], by the direct sum, one transform or overlap-save: whichever is cheapest.
///
/// ```
/// use fourier::convolve::{self, Mode};
///
/// let (a, b) = ([1.0, 2.0], [1.0, 2.0, 3.0, 4.0]);
/// assert_eq!(convolve::linear(&a, &b, Mode::Full)?, [1.0, 4.0, 7.0, 10.0, 8.0]);
/// assert_eq!(convolve::linear(&a, &b, Mode::Valid)?, [4.0, 7.0, 10.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// # Errors
/// If either is empty, both are longer than half of [`MAX_LEN`](crate::MAX_LEN), or memory runs out.
pub fn linear<S: Sample>(a: &[S], b: &[S], mode: Mode) -> Result<Vec<S>, Error> {
    check_not_empty("a", a).and(check_not_empty("b", b))?;
    let (signal, kernel) = if a.len() < b.len() { (b, a) } else { (a, b) };
    check_kernel(kernel.len())?;
    let window = mode.window(a.len(), b.len());
    let direct_cost = direct::cost::<S>(kernel.len(), window.len());
    match Blocks::cheaper_than::<S>(direct_cost, signal.len(), kernel.len(), &window) {
        Some(blocks) => non_finite::confined([signal, kernel], window.clone(), |signal, kernel| {
            blocks.convolve(signal, kernel, window.clone())
        }),
        None => direct::convolve(signal, kernel, window),
    }
}

/// Σ a\[j\]·b\[j − k\]\*, for k from 1 − `b.len()` up, as `scipy.signal.correlate`.
///
/// ```
/// use fourier::convolve::{self, Mode};
///
/// assert_eq!(convolve::correlate(&[0.0, 1.0, 2.0, 0.0], &[1.0, 2.0], Mode::Valid)?, [2.0, 5.0, 2.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// # Errors
/// As for [`linear`].
pub fn correlate<S: Sample>(a: &[S], b: &[S], mode: Mode) -> Result<Vec<S>, Error> {
    let mut mirrored = try_collect(b.iter().rev().copied())?;
    conjugate(&mut mirrored);
    linear(a, &mirrored, mode)
}

fn conjugate<S: Sample>(samples: &mut [S]) {
    if S::FOURIER_PARTS.element == Element::Complex {
        as_pairs_mut((S::FOURIER_PARTS.of_mut)(samples)).iter_mut().for_each(|z| *z = z.conj());
    }
}

/// Σ a\[j\]·b\[(k − j) mod n\], for two sequences of the same length n.
///
/// ```
/// let turned = fourier::convolve::cyclic(&[1.0, 2.0, 3.0, 4.0], &[0.0, 1.0, 0.0, 0.0])?;
/// assert_eq!(turned, [4.0, 1.0, 2.0, 3.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// # Errors
/// If they are empty, differ in length or are longer than [`MAX_LEN`](crate::MAX_LEN), or memory
/// runs out.
pub fn cyclic<S: Sample>(a: &[S], b: &[S]) -> Result<Vec<S>, Error> {
    check_not_empty("a", a).and(check_not_empty("b", b))?;
    if a.len() != b.len() {
        return Err(Error::UnequalOperands { first_len: a.len(), second_len: b.len() });
    }
    // Every sum has every sample, so there is nothing to confine a NaN to.
    Blocks { len: a.len(), overlap: 0 }.convolve(a, b, 0..a.len()).map(|(output, _)| output)
}

fn check_not_empty<S>(name: &'static str, operand: &[S]) -> Result<(), Error> {
    if operand.is_empty() { Err(Error::EmptyOperand { name }) } else { Ok(()) }
}

/// A block is twice as long as the kernel.
fn check_kernel(len: usize) -> Result<(), Error> {
    let limit = check::MAX_LEN / 2;
    if len > limit { Err(Error::TooLong { len, limit }) } else { Ok(()) }
}

/// Fills `to` with the signal from `before` places ahead of `start` on, and with zeros beyond its ends.
fn copy_padded<S: Sample>(signal: &[S], start: usize, before: usize, to: &mut [S]) {
    let (leading, to) = to.split_at_mut(before.saturating_sub(start).min(to.len()));
    let from = signal.get(start.saturating_sub(before)..).unwrap_or_default();
    let (middle, trailing) = to.split_at_mut(from.len().min(to.len()));
    leading.fill(S::default());
    middle.copy_from_slice(&from[..middle.len()]);
    trailing.fill(S::default());
}
