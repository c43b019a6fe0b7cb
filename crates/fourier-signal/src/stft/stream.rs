//! The frames of a signal that comes a block at a time.

use std::fmt;

use fourier::Scratch;

use super::{Pad, Stft};
use crate::frames::{Channel, Sample};
use crate::{Complex, Error, Float, or_panic, zeros};

/// Takes blocks of any size, and gives each frame as soon as it has all its samples. Once made it never
/// allocates or locks, and its memory does not grow with the stream. `S` is `T`, or `Complex<T>` for a
/// [`complex_stream`](Stft::complex_stream).
///
/// ```
/// use fourier_signal::{Stft, window};
///
/// let mut live = Stft::new(&window::hann::<f32>(4), 2)?.stream();
/// let mut levels = Vec::new();
/// for block in [1.0; 9].chunks(3) {
///     live.push(block, |frame| levels.push(frame[0].re))?;
/// }
/// assert_eq!(levels, [2.0; 3]);
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone)]
pub struct StftStream<T: Float, S = T> {
    stft: Stft<T>,
    /// The latest samples: all of them, or more than a frame.
    recent: Vec<S>,
    filled: usize,
    /// Where the next frame starts, counted from the first of those.
    next: isize,
    padded: Vec<S>,
    bins: Vec<Complex<T>>,
    scratch: Scratch<T>,
}

impl<T: Float> Stft<T> {
    /// A stream that gives the same frames as [`forward_into`](Self::forward_into), but for rounding.
    ///
    /// # Panics
    /// If there is more than one channel, or memory runs out. [`try_stream`](Self::try_stream) returns an error instead.
    #[track_caller]
    pub fn stream(&self) -> StftStream<T> {
        or_panic(self.try_stream())
    }

    /// The same, for frames that may be too long for memory.
    ///
    /// # Errors
    /// If there is more than one channel, or no memory for the stream's buffers.
    pub fn try_stream(&self) -> Result<StftStream<T>, Error> {
        self.stream_of()
    }

    /// Likewise for the frames of [`forward_complex_into`](Self::forward_complex_into).
    ///
    /// # Errors
    /// As for [`try_stream`](Self::try_stream).
    pub fn complex_stream(&self) -> Result<StftStream<T, Complex<T>>, Error> {
        self.stream_of()
    }

    fn stream_of<S: Sample<T>>(&self) -> Result<StftStream<T, S>, Error> {
        self.check_stream()?;
        Ok(StftStream {
            stft: self.clone(),
            recent: zeros(4 * self.fft_len())?,
            filled: 0,
            next: -(self.lead() as isize),
            padded: zeros(self.fft_len())?,
            bins: zeros(S::bins(self.fft_len()))?,
            scratch: S::scratch(&self.fft)?,
        })
    }

    /// Refuses any channels but a plain signal.
    pub(super) fn check_stream(&self) -> Result<(), Error> {
        let (count, [step, _]) = (self.channels.count(), self.channels.steps(0));
        Error::unless(count == 1, "the number of a stream's channels", count as f64, 1)?;
        Error::unless(step == 1, "the step between a stream's samples", step as f64, 1)
    }
}

impl<T: Float, S: Sample<T>> StftStream<T, S> {
    /// Takes the next samples, and hands over the bins of each frame that they complete.
    ///
    /// # Errors
    /// Only if there was no memory for the stream's scratch when it was made.
    pub fn push(
        &mut self,
        mut samples: &[S],
        mut frame: impl FnMut(&[Complex<T>]),
    ) -> Result<(), Error> {
        let len = self.stft.fft_len();
        while !samples.is_empty() {
            if self.filled == self.recent.len() {
                // The last frames may reflect one sample more than a frame.
                let dropped = self.filled - len - 1;
                self.recent.copy_within(dropped.., 0);
                (self.filled, self.next) = (len + 1, self.next - dropped as isize);
            }
            let taken;
            (taken, samples) = samples.split_at(samples.len().min(self.recent.len() - self.filled));
            self.recent[self.filled..][..taken.len()].copy_from_slice(taken);
            self.filled += taken.len();
            // So may the first.
            if self.stft.pad != Some(Pad::Reflect) || self.filled > len / 2 {
                self.frames_up_to(self.filled, &mut frame)?;
            }
        }
        Ok(())
    }

    /// Ends the stream, and hands over the centred frames that overhang its end. It is then ready for another.
    ///
    /// # Errors
    /// As for [`push`](Self::push).
    pub fn finish(&mut self, mut frame: impl FnMut(&[Complex<T>])) -> Result<(), Error> {
        if self.filled > 0 {
            self.frames_up_to(self.filled + self.stft.lead(), &mut frame)?;
        }
        self.reset();
        Ok(())
    }

    /// Forgets the stream so far.
    pub fn reset(&mut self) {
        (self.filled, self.next) = (0, -(self.stft.lead() as isize));
    }

    fn frames_up_to(
        &mut self,
        end: usize,
        frame: &mut dyn FnMut(&[Complex<T>]),
    ) -> Result<(), Error> {
        let (stft, recent) = (&self.stft, Channel::of(&self.recent[..self.filled]));
        while self.next <= end as isize - stft.fft_len() as isize {
            let pad = stft.pad.unwrap_or(Pad::Zeros);
            let (samples, _) = recent.frames(stft.framing(), (self.next, 1), pad, &mut self.padded);
            S::forward(&stft.fft, samples, samples.len(), &mut self.bins, Some(&mut self.scratch))?;
            frame(&self.bins);
            self.next = self.next.saturating_add_unsigned(stft.hop);
        }
        Ok(())
    }
}

impl<T: Float, S> fmt::Debug for StftStream<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("StftStream").field("stft", &self.stft).finish_non_exhaustive()
    }
}
