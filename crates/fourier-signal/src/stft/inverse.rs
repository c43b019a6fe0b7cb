//! The signal whose frames are nearest to those given.

use super::Stft;
use super::overlap::{OverlapAdd, Progress};
use crate::frames::{Sample, block_frames};
use crate::steps::scatter;
use crate::{Complex, Error, Float};

impl<T: Float> Stft<T> {
    /// Undoes [`forward_into`](Self::forward_into), as `librosa.istft`, for as many samples as `samples` has. The
    /// frames are channel after channel, and each sample goes where the [channels](Self::with_channels) have it.
    ///
    /// # Errors
    /// If the buffers are not whole frames and whole channels, two channels share an element, memory runs out, or
    /// some sample has no weight: no frame has it where the window is more than a rounding error. A Hann window
    /// starts at 0, so its frames must be centred, or its [gaps allowed](Self::allowing_gaps).
    pub fn inverse_into(&self, frames: &[Complex<T>], samples: &mut [T]) -> Result<(), Error> {
        self.inverse(frames, samples)
    }

    /// Likewise undoes [`forward_complex_into`](Self::forward_complex_into), which has an example.
    ///
    /// # Errors
    /// As for [`inverse_into`](Self::inverse_into).
    pub fn inverse_complex_into(
        &self,
        frames: &[Complex<T>],
        samples: &mut [Complex<T>],
    ) -> Result<(), Error> {
        self.inverse(frames, samples)
    }

    fn inverse<S: Sample<T>>(&self, frames: &[Complex<T>], samples: &mut [S]) -> Result<(), Error> {
        let (len, bins) = (self.channels.samples(samples.len())?, S::bins(self.fft_len()));
        let row_len = bins.saturating_mul(self.channels.count());
        if !frames.len().is_multiple_of(row_len) {
            return Err(Error::PartialRow { len: frames.len(), row_len });
        }
        if len == 0 {
            return Ok(());
        }
        let (count, end) = (frames.len() / row_len, self.lead() + len);
        let [step, channel_step] = self.channels.steps(len);

        Error::unless(
            self.channels.are_apart(len),
            "the step between channels",
            channel_step as f64,
            format_args!("one that keeps apart channels of {len} samples with a step of {step}"),
        )?;
        self.check_weights(self.lead() as u64..end as u64, count as u64)?;

        let used = count.min(end.div_ceil(self.hop));
        let at_once = block_frames::<T>(bins).min(used);
        self.spare.lend(OverlapAdd::<T, S>::room(self, at_once), |buffer| {
            for channel in 0..self.channels.count() {
                let (samples, mut written) = (&mut samples[channel * channel_step..], 0);
                let mut write = |from: &[S]| {
                    let from = &from[..from.len().min(len - written)];
                    if !from.is_empty() {
                        scatter(from, &mut samples[written * step..], step);
                    }
                    written += from.len();
                };
                let mut progress = Progress::default();
                let mut sums = OverlapAdd::new(self, at_once, &mut progress, buffer);
                let frames = &frames[channel * count * bins..][..used * bins];
                sums.push(
                    frames,
                    |bins, block| S::inverse(&self.fft, bins, block, None),
                    &mut write,
                )?;
                sums.hand_over(end as u64, &mut write)?;
            }
            Ok(())
        })
    }
}
