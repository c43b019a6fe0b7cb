//! The modified cosine transform: a frame is folded in half, and takes a DCT-IV.
//!
//! With the quarters a, b, c and d of a windowed frame, and ′ for reverse order, the fold is −c′ − d and
//! then a − b′. The inverse unfolds the halves p and q as q, −q′, −p′ and −p.

use alloc::sync::Arc;
use core::fmt;

use super::Scratch;
use crate::base::{Aligned, nearest};
use crate::drive::padded;

use crate::kernels::CosineKernels;
use crate::plan::{Machine, Model};
use crate::problem::check;
use crate::{Dct, Direction, Error, Float, Kind, Norm};

/// The coefficients that are folded and transformed at a time, while they are in the cache.
const BYTES_AT_ONCE: usize = 16 << 10;

/// The modified cosine transform of audio codecs, between frames of 2n samples and rows of n coefficients.
///
/// X\[k\] = Σ w\[j\]·x\[j\]·cos(π(j + ½ + n/2)(k + ½)/n). The inverse is that sum over k, times 2·w\[j\]/n.
/// If the window is symmetric and w\[j\]² + w\[j + n\]² = 1, adding up the inverses of frames that start
/// n apart gives the signal back. With no window the inverse is times 1/n, which does the same.
///
/// ```
/// let sine = [1.0, 3.0, 5.0, 7.0].map(|j| (j * std::f64::consts::PI / 8.0).sin());
/// let mdct = fourier::Mdct::new(2)?.with_window(&sine)?;
/// let mut frames = [0.0, 0.0, 3.0, 4.0, 3.0, 4.0, 0.0, 0.0];
/// let mut coefficients = [0.0; 4];
/// mdct.forward_into(&frames, &mut coefficients)?;
/// mdct.inverse_into(&coefficients, &mut frames)?;
/// assert!((frames[2] + frames[4] - 3.0).abs() < 1e-14);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct Mdct<T: Float> {
    dct: Dct<T>,
    kernels: &'static dyn CosineKernels<T>,
    /// The coefficients in as many rows as are taken at a time.
    at_once: usize,
    /// For each direction, with its signs and its scale.
    weights: Arc<[Aligned<T>; 2]>,
}

#[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
impl<T: Float> Mdct<T> {
    /// A transform with `len` coefficients in a row, and no window.
    ///
    /// # Errors
    /// If `len` is 0, odd or over [`MAX_LEN`](crate::MAX_LEN), or there is no memory for the tables.
    pub fn new(len: usize) -> Result<Self, Error> {
        check::length(len)?;
        if !len.is_multiple_of(2) {
            return Err(Error::BadCosineLength {
                name: "an MDCT",
                len,
                needs: "an even number of coefficients",
            });
        }
        let dct = Dct::new(len, Kind::Dct4)?.with_norm(Norm::None);
        let isa = Model::new(Machine::current(), size_of::<T>()).widest_within(len / 2).machine.isa;
        let at_once = len * (BYTES_AT_ONCE / size_of::<T>() / len).max(1).next_power_of_two();
        Ok(Self {
            dct,
            kernels: (T::FOURIER_INTERNALS.cosines)(isa),
            at_once,
            weights: weights(len, |_| T::one(), 1.0)?,
        })
    }

    /// The same with a window, which both directions apply.
    ///
    /// # Errors
    /// If the window is not as long as a frame, or memory runs out.
    pub fn with_window(self, window: &[T]) -> Result<Self, Error> {
        let frame = 2 * self.len();
        if window.len() != frame {
            return Err(Error::WrongWindow { len: window.len(), least: frame, most: frame });
        }
        Ok(Self { weights: weights(self.len(), |j| window[j], 2.0)?, ..self })
    }

    /// The coefficients in a row, which are half the samples in a frame.
    pub fn len(&self) -> usize {
        self.dct.len()
    }

    /// Working memory for [`run_with_scratch`](Self::run_with_scratch). If there is none to be had, it is
    /// empty, and running with it is an error.
    pub fn make_scratch(&self) -> Scratch<T> {
        Scratch(Aligned::zeros(self.scratch_len()).unwrap_or_default())
    }

    /// Transforms each frame into a row of coefficients. The frames lie one after another.
    ///
    /// # Errors
    /// If the two are not the same whole number of frames and of rows, or memory runs out.
    pub fn forward_into(&self, frames: &[T], coefficients: &mut [T]) -> Result<(), Error> {
        self.run_stored(Direction::Forward, frames, coefficients)
    }

    /// Transforms each row of coefficients into a frame, to be added to those that it overlaps.
    ///
    /// # Errors
    /// As for [`forward_into`](Self::forward_into).
    pub fn inverse_into(&self, coefficients: &[T], frames: &mut [T]) -> Result<(), Error> {
        self.run_stored(Direction::Inverse, coefficients, frames)
    }

    /// Either of those, with no allocation and no lock.
    ///
    /// # Errors
    /// As for those, or if the scratch does not suit this transform.
    pub fn run_with_scratch(
        &self,
        direction: Direction,
        input: &[T],
        output: &mut [T],
        scratch: &mut Scratch<T>,
    ) -> Result<(), Error> {
        let [bytes, needed_bytes] =
            [scratch.0.len(), self.scratch_len()].map(|len| len * size_of::<T>());
        if bytes < needed_bytes {
            return Err(Error::WrongScratch { bytes, needed_bytes });
        }
        self.run(direction, input, output, &mut scratch.0)
    }

    fn scratch_len(&self) -> usize {
        padded(self.at_once) + self.dct.0.scratch_len()
    }

    fn run_stored(&self, direction: Direction, input: &[T], output: &mut [T]) -> Result<(), Error> {
        let mut result = Ok(());
        self.dct.0.ways[0].shared.store.lend(self.scratch_len(), |scratch| {
            result = self.run(direction, input, output, scratch)
        })?;
        result
    }

    fn run(
        &self,
        direction: Direction,
        input: &[T],
        output: &mut [T],
        scratch: &mut [T],
    ) -> Result<(), Error> {
        let [samples, len] = direction.order([input.len(), output.len()]);
        let at_once = self.at_once;
        if [samples, len] != [2 * self.len(), self.len()]
            && check::whole_rows(samples, 2 * self.len())? * self.len() != len
        {
            return Err(Error::WrongLength { name: "coefficients", len, needed: samples / 2 });
        }
        let (folded, scratch) = scratch.split_at_mut(padded(at_once));
        let ([reads, writes], (mut input, mut output)) =
            (direction.order([2 * at_once, at_once]), (input, output));
        while !input.is_empty() {
            let (from, to);
            ((from, input), (to, output)) = (
                input.split_at(reads.min(input.len())),
                output.split_at_mut(writes.min(output.len())),
            );
            let (folded, weights) =
                (&mut folded[..from.len().min(to.len())], &self.weights[direction as usize]);
            if direction == Direction::Forward {
                self.kernels.fold(weights, false, from, folded);
                self.dct.0.slices(direction, Some(folded), to, Some(scratch))?;
            } else {
                self.dct.0.slices(direction, Some(from), folded, Some(scratch))?;
                self.kernels.fold(weights, true, folded, to);
            }
        }
        Ok(())
    }
}

/// The inverse is times `gain` over the length. Both directions also undo the DCT's factor of 2.
fn weights<T: Float>(
    len: usize,
    window: impl Fn(usize) -> T,
    gain: f64,
) -> Result<Arc<[Aligned<T>; 2]>, Error> {
    let (mut forward, mut inverse) = (Aligned::zeros(2 * len)?, Aligned::zeros(2 * len)?);
    let (quarter, [half, scale]) = (len / 2, [0.5, 0.5 * gain / len as f64].map(nearest::<T>));
    for j in 0..2 * len {
        let weight = if j < quarter { window(j) } else { -window(j) };
        (forward[j], inverse[j]) = (weight * half, weight * scale);
    }
    Ok(Arc::new([forward, inverse]))
}

impl<T: Float> fmt::Debug for Mdct<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Mdct").field("len", &self.len()).finish_non_exhaustive()
    }
}
