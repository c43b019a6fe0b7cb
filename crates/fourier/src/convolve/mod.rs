//! Convolution of real or complex samples.
//!
//! | Job | Use |
//! |---|---|
//! | Two sequences, once | [`linear`], [`correlate`], [`cyclic`] |
//! | Arrays of any rank, or many signals with one kernel | [`Convolver`] |
//! | Many pairs of arrays of two shapes | [`Convolution`] |
//! | A stream | [`Filter`] |
//!
//! The L2 error is under 20u·‖signal‖₂·‖kernel‖₁, where u is 2⁻²⁴ or 2⁻⁵³. That holds while
//! ‖kernel‖₁ times the largest sample is finite, barring subnormal numbers.
//!
//! A NaN or an infinity, in the signal or the kernel, spoils only the outputs whose sums it is in. Where the
//! direct sum has an infinity, a transform has NaN. A [`Filter`] cannot go back over its stream, so there it
//! also spoils the rest of each block that is transformed with it.

mod axis;
mod blocks;
mod convolution;
mod convolver;
mod cuts;
mod filter;
mod line;
mod non_finite;
mod prepared;
mod range;
mod sample;
mod sides;
mod spectral;
mod stage;
mod stream;
mod sums;
mod taps;
mod way;

use alloc::vec::Vec;
use core::ops::Range;

use axis::ConvolvedAxis;
pub use convolution::Convolution;
pub use convolver::{Convolver, Method};
pub use filter::Filter;
pub use prepared::{PreparedKernel, Preparer};
pub use sample::Sample;
use way::{Call, Way};

use crate::Error;
use crate::base::{Element, as_pairs_mut, try_collect};
use crate::drive::Store;
use crate::plan::Machine;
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
    once(signal, kernel, mode.window(a.len(), b.len()))
}

/// That window of the full convolution, as a [`Convolver`] of one axis would give it.
fn once<S: Sample>(signals: &[S], kernel: &[S], window: Range<usize>) -> Result<Vec<S>, Error> {
    let axes = &[ConvolvedAxis::of_sequences(signals.len(), kernel.len(), window)];
    let call = Call { axes, kernel, signals, store: &Store::default(), pool: None };
    Way::new(axes, kernel, Method::Auto, Machine::current(), true)?.apply(&call, axes[0].lens[2])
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
    check::length(a.len())?;
    let mut sums = once(a, b, 0..2 * a.len() - 1)?;
    let (early, late) = sums.split_at_mut(a.len());
    early.iter_mut().zip(late).for_each(|(sum, wrapped)| *sum += *wrapped);
    sums.truncate(a.len());
    sums.shrink_to_fit();
    Ok(sums)
}

fn check_not_empty<S>(name: &'static str, operand: &[S]) -> Result<(), Error> {
    if operand.is_empty() { Err(Error::EmptyOperand { name }) } else { Ok(()) }
}

/// A block is twice as long as the kernel.
fn check_kernel(len: usize) -> Result<(), Error> {
    let limit = check::MAX_LEN / 2;
    if len > limit { Err(Error::TooLong { len, limit }) } else { Ok(()) }
}
