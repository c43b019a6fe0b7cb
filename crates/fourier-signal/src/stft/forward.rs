//! From samples to frames.
//!
//! The transform takes the frames that lie inside the signal where they are. A block of frames that overhangs an end,
//! or whose samples are not next to one another, is copied first, with its padding.

use std::ops::Range;

use super::{Pad, Stft};
use crate::frames::{Channel, Sample, Signal, block_frames, reals, squared, take_as};
use crate::range::{exponent, frame_exponent, rescale};
use crate::spare::room_for_all;
use crate::{Complex, Error, Float};

/// A signal that has been checked, and the number of frames in each of its channels.
pub struct Framed<'a, S> {
    signal: Signal<'a, S>,
    pub count: usize,
}

/// Transforms the frames of one channel.
pub struct Reader<'a, T: Float, S> {
    stft: &'a Stft<T>,
    channel: Channel<'a, S>,
    /// It has room for `at_once` frames.
    copies: &'a mut [S],
    at_once: usize,
    /// The row of an output that is for the channel's first frame.
    first_row: usize,
}

impl<T: Float> Stft<T> {
    /// Transforms each frame of the samples into a row of `frames`.
    ///
    /// # Errors
    /// If the samples are not whole channels or make no frame, `frames` does not have [`bins`](Self::bins) for each
    /// of every channel's [`frame_count`](Self::frame_count), or memory runs out.
    pub fn forward_into(&self, samples: &[T], frames: &mut [Complex<T>]) -> Result<(), Error> {
        self.forward(samples, frames)
    }

    /// Likewise the squared magnitude of each bin, without storing the bins.
    ///
    /// # Errors
    /// As for [`forward_into`](Self::forward_into).
    pub fn power_into(&self, samples: &[T], power: &mut [T]) -> Result<(), Error> {
        self.power(samples, power)
    }

    /// Transforms each frame of complex samples into a row of [`fft_len`](Self::fft_len) bins: those from 0 upwards
    /// and then the negative ones, at the frequencies of [`fourier::fftfreq`]. The first such call plans the transform.
    ///
    /// ```
    /// use fourier_signal::{Complex, Stft};
    ///
    /// // This tone turns backwards, by a quarter of a turn in each sample.
    /// let iq = Vec::from_iter((0..8).map(|j| (-Complex::<f64>::I).powi(j)));
    /// let stft = Stft::new(&[1.0; 4], 2)?;
    /// let mut frames = vec![Complex::default(); stft.frame_count(iq.len()) * stft.fft_len()];
    /// stft.forward_complex_into(&iq, &mut frames)?;
    ///
    /// let mut power = vec![0.0; frames.len()];
    /// stft.power_complex_into(&iq, &mut power)?;
    /// assert_eq!(power[..4], [0.0, 0.0, 0.0, 16.0]);
    ///
    /// let mut back = [Complex::default(); 8];
    /// stft.inverse_complex_into(&frames, &mut back)?;
    /// assert_eq!(iq, back);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`forward_into`](Self::forward_into), with those longer rows.
    pub fn forward_complex_into(
        &self,
        samples: &[Complex<T>],
        frames: &mut [Complex<T>],
    ) -> Result<(), Error> {
        self.forward(samples, frames)
    }

    /// Likewise the squared magnitude of each bin, without storing the bins.
    ///
    /// # Errors
    /// As for [`forward_complex_into`](Self::forward_complex_into).
    pub fn power_complex_into(&self, samples: &[Complex<T>], power: &mut [T]) -> Result<(), Error> {
        self.power(samples, power)
    }

    #[inline]
    fn forward<S: Sample<T>>(&self, samples: &[S], frames: &mut [Complex<T>]) -> Result<(), Error> {
        let bins = S::bins(self.fft_len());
        let framed = self.check("frames", samples, frames, bins)?;
        if self.pad.is_none() && samples.len() == framed.signal.len && self.channels.count() == 1 {
            let samples = &samples[..self.framing().span(framed.count)];
            return S::forward(&self.fft, samples, self.hop, frames, None);
        }
        self.each_channel(&framed, 0, |reader, _| {
            reader.transform(0, &mut frames[reader.first_row * bins..][..framed.count * bins])
        })
    }

    fn power<S: Sample<T>>(&self, samples: &[S], power: &mut [T]) -> Result<(), Error> {
        let each = S::bins(self.fft_len());
        self.each_block(&self.check("power", samples, power, each)?, |rows, bins, _| {
            squared(self.fft.isa, bins, &mut power[rows.start * each..]);
            Ok(())
        })
    }

    /// Refuses an output unless it has so many elements for each frame.
    #[inline]
    pub(crate) fn check<'a, S, X>(
        &self,
        name: &'static str,
        samples: &'a [S],
        output: &[X],
        each: usize,
    ) -> Result<Framed<'a, S>, Error> {
        let signal = Signal::new(samples, self.channels)?;
        let count = self.frame_count(signal.len);
        if count == 0 {
            let needed = (self.fft_len() - 2 * self.lead()).max(1);
            return Err(Error::TooFewSamples { len: signal.len, needed });
        }
        let rows = count.saturating_mul(self.channels.count());
        Error::unless_len(name, output, rows.saturating_mul(each))?;
        Ok(Framed { signal, count })
    }

    /// Visits the bins of a few frames at a time, while they are in the cache, with the numbers of their rows in an
    /// output.
    pub(crate) fn each_block<S: Sample<T>>(
        &self,
        framed: &Framed<'_, S>,
        mut visit: impl FnMut(Range<usize>, &mut [Complex<T>], &mut Reader<T, S>) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let each = S::bins(self.fft_len());
        self.each_channel(framed, each, |reader, bins| {
            for first in (0..framed.count).step_by(reader.at_once) {
                let (row, taken) =
                    (reader.first_row + first, reader.at_once.min(framed.count - first));
                let bins = &mut bins[..taken * each];
                reader.transform(first, bins)?;
                visit(row..row + taken, bins, reader)?;
            }
            Ok(())
        })
    }

    /// Visits each channel, with room for so many bins for each frame of a block.
    fn each_channel<S: Sample<T>>(
        &self,
        &Framed { ref signal, count }: &Framed<'_, S>,
        bins: usize,
        mut visit: impl FnMut(&mut Reader<T, S>, &mut [Complex<T>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let at_once = block_frames::<T>(S::bins(self.fft_len())).min(count);
        let (copies, bins) = (self.framing().gapless().span(at_once), at_once * bins);
        self.spare.lend(room_for_all([reals::<T, S>(copies), 2 * bins]), |mut buffer| {
            let (copies, bins) = (take_as(&mut buffer, copies), take_as(&mut buffer, bins));
            (0..self.channels.count()).try_for_each(|index| {
                let (channel, first_row) = (signal.channel(index), index * count);
                visit(&mut Reader { stft: self, channel, copies, at_once, first_row }, bins)
            })
        })
    }
}

impl<T: Float, S: Sample<T>> Reader<'_, T, S> {
    /// Fills `bins` with the frames from number `first` on.
    fn transform(&mut self, mut first: usize, mut bins: &mut [Complex<T>]) -> Result<(), Error> {
        let (stft, each) = (self.stft, S::bins(self.stft.fft_len()));
        let (framing, end) = (stft.framing(), first + bins.len() / each);
        while first < end {
            let start = stft.start(first);
            let inside = self.channel.rest(start).map_or(0, |rest| framing.count(rest.len()));
            // Only whole blocks are taken, so that the vectors are full.
            let blocks = if inside < end - first { inside / self.at_once } else { inside };
            let count = blocks.max(1).saturating_mul(self.at_once).min(end - first);
            let pad = stft.pad.unwrap_or(Pad::Zeros);
            let (frames, step) = self.channel.frames(framing, (start, count), pad, self.copies);
            let output;
            (output, bins) = bins.split_at_mut(count * each);
            S::forward(&stft.fft, frames, step, output, None)?;
            first += count;
        }
        Ok(())
    }

    /// Makes the bins of one row again, whatever the size of its samples, with a peak near 1 and in units of 2ᵉ.
    /// Returns e.
    pub fn rescaled(&mut self, row: usize, bins: &mut [Complex<T>]) -> Result<i32, Error> {
        let (stft, frame) = (self.stft, &mut self.copies[..self.stft.fft_len()]);
        self.channel.copy(stft.start(row - self.first_row), stft.pad.unwrap_or(Pad::Zeros), frame);
        let target = frame_exponent::<T>() - exponent(stft.window_peak).max(0);
        let before = rescale::<T>(stft.fft.isa, frame, target);
        S::forward(&stft.fft, frame, frame.len(), bins, None)?;
        Ok(before + rescale::<T>(stft.fft.isa, bins, 0))
    }
}
