//! A convolution of a stream, with no delay.

use alloc::vec::Vec;
use core::fmt;

use super::stream::Stream;
use super::{PreparedKernel, Preparer, Sample, check_kernel};
use crate::base::try_filled;
use crate::plan::Machine;
use crate::{Channels, Error};

/// Convolves a stream with a kernel, a block at a time, and adds no delay.
///
/// Once made it never allocates or locks, so it is fit for an audio callback. The output does not
/// depend on how the stream is cut into blocks.
///
/// ```
/// use fourier::convolve::Filter;
///
/// let mut echo = Filter::new(&[1.0_f32, 0.0, 0.5], 64)?;
/// let mut filtered = [0.0; 2];
/// echo.process(&[2.0, 4.0], &mut filtered)?;
/// assert_eq!(filtered, [2.0, 4.0]);
/// echo.process(&[0.0, 0.0], &mut filtered)?;
/// assert_eq!(filtered, [1.0, 2.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct Filter<S: Sample> {
    max_block: usize,
    preparer: Preparer,
    channels: Channels,
    /// One for each channel.
    streams: Vec<Stream<S>>,
    /// Room for some samples of a channel, if they are not neighbours.
    copy: Vec<S>,
}

impl<S: Sample> Filter<S> {
    /// A filter for blocks of up to `max_block` samples.
    ///
    /// # Errors
    /// If the kernel is empty or longer than half of [`MAX_LEN`](crate::MAX_LEN), `max_block` is 0,
    /// or memory runs out.
    pub fn new(kernel: &[S], max_block: usize) -> Result<Self, Error> {
        Self::for_channels(&[kernel], max_block, Channels::ONE)
    }

    /// A filter of several channels, which never affect one another. They share one kernel, or have one each. A block has
    /// up to `max_block` samples of each, and what it gives is laid out as it is.
    ///
    /// ```
    /// use fourier::Channels;
    /// use fourier::convolve::Filter;
    ///
    /// // The left is delayed, and the right is doubled.
    /// let mut effect = Filter::for_channels(&[&[0.0_f32, 1.0], &[2.0]], 64, Channels::interleaved(2))?;
    /// let mut block = [1.0, 4.0, 2.0, 5.0];
    /// effect.process_in_place(&mut block)?;
    /// assert_eq!(block, [0.0, 8.0, 1.0, 10.0]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`new`](Self::new), or if there is no channel, or there is neither one kernel nor one for each.
    pub fn for_channels(
        kernels: &[&[S]],
        max_block: usize,
        channels: Channels,
    ) -> Result<Self, Error> {
        let taps = kernels.iter().map(|kernel| kernel.len()).max().unwrap_or(0);
        let tick = max_block.clamp(64, 256).next_power_of_two();
        let preparer =
            Preparer { taps, tick, channels: channels.count(), machine: Machine::current() };
        check_kernel(taps).and(channels.samples(0))?;
        if max_block == 0 {
            return Err(Error::ZeroBlock);
        }
        let streams = preparer.for_each(kernels, |kernel| Stream::new(kernel, preparer))?;
        let copy = try_filled(S::default(), if channels.steps(tick)[0] == 1 { 0 } else { tick })?;
        Ok(Self { max_block, preparer, channels, streams, copy })
    }

    /// Filters the next samples of the stream into as many of `filtered`.
    ///
    /// # Errors
    /// If the two differ in length, are not whole channels, or are longer than the filter was made for. The stream is then
    /// as it was.
    pub fn process(&mut self, block: &[S], filtered: &mut [S]) -> Result<(), Error> {
        if block.len() != filtered.len() {
            return Err(Error::UnequalBuffers {
                input_len: block.len(),
                output_len: filtered.len(),
            });
        }
        self.by_parts(Some(block), filtered)
    }

    /// [`process`](Self::process), with the filtered samples in place of the block's own.
    ///
    /// # Errors
    /// If the block is not whole channels, or is longer than the filter was made for. The stream is then as it was.
    pub fn process_in_place(&mut self, block: &mut [S]) -> Result<(), Error> {
        self.by_parts(None, block)
    }

    /// What makes the kernels that [`swap`](Self::swap) takes.
    pub fn preparer(&self) -> Preparer {
        self.preparer
    }

    /// The samples from a [`swap`](Self::swap) to the start of its fade: the time that the new kernel takes
    /// to catch up with the stream. It is twice the longest partition, which comes to 0 for a kernel of up
    /// to 128 taps, and is at most 8,192 for blocks of up to 64 samples and 32,768 for any.
    pub fn swap_delay(&self) -> usize {
        self.preparer().stages().last().map_or(0, |(_, partition)| 2 * partition)
    }

    /// Changes to another kernel, which then acts on the whole history of the stream as if it had always
    /// been there. After [`swap_delay`](Self::swap_delay) samples, the output moves in a straight line from
    /// the old kernel's to the new one's over `fade` more. Until then the filter does twice the work.
    ///
    /// It never allocates, locks or frees. `kernel` is left empty the first time, and afterwards with the
    /// one that the last change ended. Send it to another thread to be dropped, or swap it in again.
    ///
    /// ```
    /// use fourier::convolve::Filter;
    ///
    /// let mut filter = Filter::new(&[1.0_f32, 0.0], 64)?;
    /// let mut louder = filter.preparer().prepare(&[5.0])?;
    /// filter.swap(&mut louder, 3)?;
    /// let mut block = [1.0; 5];
    /// filter.process_in_place(&mut block)?;
    /// assert_eq!(block, [2.0, 3.0, 4.0, 5.0, 5.0]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the last change has not ended, or the kernel is empty or is for a filter of other lengths. Both are
    /// then as they were.
    pub fn swap(&mut self, kernel: &mut PreparedKernel<S>, fade: usize) -> Result<(), Error> {
        if let Some(samples_left) = self.streams[0].samples_left() {
            return Err(Error::StillFading { samples_left });
        }
        if kernel.preparer != self.preparer || kernel.channels[0].is_none() {
            return Err(Error::UnpreparedKernel);
        }
        let delay = self.swap_delay();
        self.streams
            .iter_mut()
            .zip(&mut kernel.channels)
            .for_each(|(stream, kernel)| stream.swap(kernel, delay, fade));
        Ok(())
    }

    /// Forgets the stream so far, without allocating. Any change of kernel ends at once.
    pub fn reset(&mut self) {
        self.streams.iter_mut().for_each(Stream::reset);
    }

    fn by_parts(&mut self, input: Option<&[S]>, output: &mut [S]) -> Result<(), Error> {
        let len = self.channels.samples(output.len())?;
        if len > self.max_block {
            return Err(Error::BlockTooLong { len, limit: self.max_block });
        } else if !self.channels.are_apart(len) {
            return Err(Error::BadLayout { reason: "two channels have an element in common" });
        }
        let [step, channel_step] = self.channels.steps(len);
        for (channel, stream) in self.streams.iter_mut().enumerate().filter(|_| len > 0) {
            let (input, output) = (
                input.map(|all| &all[channel * channel_step..]),
                &mut output[channel * channel_step..],
            );
            if step == 1 {
                stream.filter(input.map(|input| &input[..len]), &mut output[..len]);
                continue;
            }
            for first in (0..len).step_by(self.preparer.tick) {
                let copy = &mut self.copy[..self.preparer.tick.min(len - first)];
                (first..)
                    .zip(&mut *copy)
                    .for_each(|(at, to)| *to = input.unwrap_or(output)[at * step]);
                stream.filter(None, copy);
                (first..).zip(&*copy).for_each(|(at, &from)| output[at * step] = from);
            }
        }
        Ok(())
    }
}

impl<S: Sample> fmt::Debug for Filter<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Filter");
        fields
            .field("taps", &self.preparer().taps)
            .field("max_block", &self.max_block)
            .field("channels", &self.channels)
            .finish_non_exhaustive()
    }
}
