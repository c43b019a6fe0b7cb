//! The samples of frames that come a few at a time.

use std::fmt;
use std::marker::PhantomData;

use fourier::Scratch;

use super::Stft;
use super::overlap::{OverlapAdd, Progress};
use crate::frames::{Sample, block_frames};
use crate::{Complex, Error, Float, zeros};

/// Takes any number of frames at a time, and gives each sample as soon as no later frame can reach it. Once made it
/// never allocates or locks, and neither its memory nor its error grows with the stream. `S` is `T`, or `Complex<T>` for an
/// [`inverse_complex_stream`](Stft::inverse_complex_stream).
///
/// ```
/// use fourier_signal::{Complex, Pad, Stft, window};
///
/// let stft = Stft::new(&window::hann::<f32>(64), 16)?.centred(Pad::Reflect);
/// let mut frames = vec![Complex::default(); stft.frame_count(160) * stft.bins()];
/// stft.forward_into(&[0.5; 160], &mut frames)?;
///
/// let (mut live, mut back) = (stft.inverse_stream()?, Vec::<f32>::new());
/// for frame in frames.chunks(stft.bins()) {
///     live.push(frame, |samples| back.extend(samples))?;
/// }
/// live.finish(|samples| back.extend(samples))?;
/// assert!(back.len() == 160 && back.iter().all(|x| (x - 0.5).abs() < 1e-6));
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone)]
pub struct InverseStftStream<T: Float, S = T> {
    stft: Stft<T>,
    at_once: usize,
    progress: Progress,
    buffer: Vec<T>,
    scratch: Scratch<T>,
    sample: PhantomData<S>,
}

impl<T: Float> Stft<T> {
    /// A stream that gives the same samples as [`inverse_into`](Self::inverse_into), but for rounding.
    ///
    /// # Errors
    /// If there is more than one channel, memory runs out, or some sample would have no weight however many frames
    /// came, and [gaps](Self::allowing_gaps) are not allowed.
    pub fn inverse_stream(&self) -> Result<InverseStftStream<T>, Error> {
        self.inverse_stream_of()
    }

    /// Likewise for the samples of [`inverse_complex_into`](Self::inverse_complex_into).
    ///
    /// # Errors
    /// As for [`inverse_stream`](Self::inverse_stream).
    pub fn inverse_complex_stream(&self) -> Result<InverseStftStream<T, Complex<T>>, Error> {
        self.inverse_stream_of()
    }

    fn inverse_stream_of<S: Sample<T>>(&self) -> Result<InverseStftStream<T, S>, Error> {
        self.check_stream()?;
        let frames = self.fft_len().div_ceil(self.hop) as u64 + 1;
        self.check_weights(self.lead() as u64..frames * self.hop as u64, frames)?;
        let at_once = block_frames::<T>(S::bins(self.fft_len()));
        Ok(InverseStftStream {
            stft: self.clone(),
            at_once,
            progress: Progress::default(),
            buffer: zeros(OverlapAdd::<T, S>::room(self, at_once))?,
            scratch: S::scratch(&self.fft)?,
            sample: PhantomData,
        })
    }
}

impl<T: Float, S: Sample<T>> InverseStftStream<T, S> {
    /// Takes the next frames, and hands over the samples that they complete, in one or more slices.
    ///
    /// # Errors
    /// If `frames` is not a whole number of frames, or there was no memory for the stream's scratch when it was made.
    pub fn push(
        &mut self,
        frames: &[Complex<T>],
        mut samples: impl FnMut(&[S]),
    ) -> Result<(), Error> {
        let Self { stft, at_once, progress, buffer, scratch, .. } = self;
        let row_len = S::bins(stft.fft_len());
        if !frames.len().is_multiple_of(row_len) {
            return Err(Error::PartialRow { len: frames.len(), row_len });
        }
        let invert = |bins: &[Complex<T>], block: &mut [S]| {
            S::inverse(&stft.fft, bins, block, Some(scratch))
        };
        OverlapAdd::new(stft, *at_once, progress, buffer).push(frames, invert, &mut samples)
    }

    /// Ends the stream, and hands over the samples that remain. It is then ready for another.
    ///
    /// The signal is as long as `librosa.istft` makes it: it ends with the last frame, less the padding if that is
    /// centred.
    ///
    /// # Errors
    /// If one of those samples has no weight. The stream is then as it was.
    pub fn finish(&mut self, samples: impl FnMut(&[S])) -> Result<(), Error> {
        let (stft, last) = (&self.stft, self.progress.frames.checked_sub(1));
        let one_frame = (stft.fft_len() - 2 * stft.lead()) as u64;
        self.finish_at(last.map_or(0, |last| last * stft.hop as u64 + one_frame), samples)
    }

    /// Likewise for a signal of `len` samples in all, such as the one that made the frames.
    ///
    /// # Errors
    /// If more than that have been handed over, or one of the rest has no weight. The stream is then as it was.
    pub fn finish_at(&mut self, len: u64, mut samples: impl FnMut(&[S])) -> Result<(), Error> {
        let Self { stft, at_once, progress, buffer, .. } = self;
        let lead = stft.lead() as u64;
        let (given, end) = (progress.place.saturating_sub(lead), len.saturating_add(lead));
        Error::unless(
            len >= given,
            "the length of the signal",
            len as f64,
            format_args!("at least the {given} samples that the stream has given"),
        )?;
        stft.check_weights(lead + given..end, progress.frames)?;
        OverlapAdd::new(stft, *at_once, progress, buffer).hand_over(end, &mut samples)?;
        self.reset();
        Ok(())
    }

    /// Forgets the stream so far.
    pub fn reset(&mut self) {
        self.progress = Progress::default();
    }
}

impl<T: Float, S> fmt::Debug for InverseStftStream<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("InverseStftStream").field("stft", &self.stft).finish_non_exhaustive()
    }
}
