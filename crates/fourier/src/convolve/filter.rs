//! A convolution of a stream, with no delay.
//!
//! The first taps are summed directly. The others go to stages of ever longer partitions, which
//! work once a *tick*. A stage's taps start so late that it can spread each block's work over the
//! ticks of the next, so no call is much slower than the mean.

use alloc::vec::Vec;
use core::fmt;

use num_traits::{Float as _, one, zero};

use super::prepared::Kernel;
use super::stage::{Stage, Voice};
use super::{PreparedKernel, Preparer, Sample, check_kernel, check_not_empty, range};
use crate::Error;
use crate::base::{nearest, try_collect};
use crate::plan::Machine;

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
    kernel: Kernel<S>,
    /// The one that it is changing to or, if it is not, the last that it changed from.
    other: Option<Kernel<S>>,
    change: Option<Change>,
    /// What a head still reaches of earlier ticks, and then this tick so far.
    recent: Vec<S>,
    filled: usize,
    /// The samples so far, until they reach all the taps of a head.
    seen: usize,
    /// The largest real or imaginary part in any tick that has ended.
    loudest: S::FourierPart,
    stages: Vec<Stage<S>>,
    /// Room for a tick of the other kernel's output.
    spare: Vec<S>,
}

/// The samples until the other kernel is first heard, and then those that it fades in over.
#[derive(Clone, Copy)]
struct Change {
    delay: usize,
    fade: usize,
    faded: usize,
}

impl<S: Sample> Filter<S> {
    /// A filter for blocks of up to `max_block` samples.
    ///
    /// # Errors
    /// If the kernel is empty or longer than half of [`MAX_LEN`](crate::MAX_LEN), `max_block` is 0,
    /// or memory runs out.
    pub fn new(kernel: &[S], max_block: usize) -> Result<Self, Error> {
        check_not_empty("kernel", kernel).and(check_kernel(kernel.len()))?;
        if max_block == 0 {
            return Err(Error::ZeroBlock);
        }
        let tick = max_block.clamp(64, 256).next_power_of_two();
        let preparer = Preparer { taps: kernel.len(), tick, machine: Machine::current() };
        let mut transforms = preparer.transforms()?;
        let kernel = preparer.cut(kernel, &mut transforms)?;
        let stages = kernel
            .voices
            .iter()
            .zip(transforms)
            .map(|(voice, fft)| Stage::new(voice, fft, tick, preparer.machine.isa));
        let zeros = |len| try_collect((0..len).map(|_| S::default()));
        Ok(Self {
            max_block,
            stages: stages.collect::<Result<_, _>>()?,
            kernel,
            other: None,
            change: None,
            recent: zeros(preparer.head_len() - 1 + tick)?,
            filled: 0,
            seen: 0,
            loudest: zero(),
            spare: zeros(tick)?,
        })
    }

    /// Filters the next samples of the stream into as many of `filtered`.
    ///
    /// # Errors
    /// If the two differ in length, or are longer than the filter was made for. The stream is then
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
    /// If the block is longer than the filter was made for. The stream is then as it was.
    pub fn process_in_place(&mut self, block: &mut [S]) -> Result<(), Error> {
        self.by_parts(None, block)
    }

    /// What makes the kernels that [`swap`](Self::swap) takes.
    pub fn preparer(&self) -> Preparer {
        self.kernel.preparer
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
        if let Some(Change { delay, fade, faded }) = self.change {
            return Err(Error::StillFading { samples_left: delay.saturating_add(fade - faded) });
        }
        let next = kernel.0.as_mut().filter(|next| next.preparer == self.kernel.preparer);
        next.ok_or(Error::UnpreparedKernel)?.voices.iter_mut().for_each(Voice::wait);
        core::mem::swap(&mut self.other, &mut kernel.0);
        self.change = Some(Change { delay: self.swap_delay(), fade, faded: 0 });
        self.end_change_if(self.swap_delay() == 0 && fade == 0);
        Ok(())
    }

    /// Forgets the stream so far, without allocating. Any change of kernel ends at once.
    pub fn reset(&mut self) {
        self.end_change_if(true);
        self.recent.fill(S::default());
        (self.filled, self.seen, self.loudest) = (0, 0, zero());
        self.stages.iter_mut().for_each(Stage::reset);
        self.kernel.voices.iter_mut().for_each(Voice::reset);
    }

    fn end_change_if(&mut self, is_due: bool) {
        if let (Some(_), Some(next)) = (self.change.take_if(|_| is_due), &mut self.other) {
            core::mem::swap(&mut self.kernel, next);
        }
    }

    /// Each part is within one tick, and within the delay or the fade of any change.
    fn by_parts(&mut self, input: Option<&[S]>, output: &mut [S]) -> Result<(), Error> {
        if output.len() > self.max_block {
            return Err(Error::BlockTooLong { len: output.len(), limit: self.max_block });
        }
        let (tick, mut done) = (self.spare.len(), 0);
        let reach = self.recent.len() - tick;
        while done < output.len() {
            let due = self.change.map_or(
                tick,
                |Change { delay, fade, faded }| if delay > 0 { delay } else { fade - faded },
            );
            let part = done..output.len().min(done + due.min(tick - self.filled));
            done = part.end;
            self.recent[reach + self.filled..][..part.len()]
                .copy_from_slice(&input.unwrap_or(output)[part.clone()]);
            self.filter_part(&mut output[part.clone()]);
            (self.filled, self.seen) =
                (self.filled + part.len(), reach.min(self.seen + part.len()));
            if self.filled == tick {
                self.end_tick();
            }
        }
        Ok(())
    }

    fn filter_part(&mut self, output: &mut [S]) {
        let (tick, filled) = (self.spare.len(), self.filled);
        let sum = |Kernel { head, voices, .. }: &mut Kernel<S>, output: &mut [S]| {
            let stream = &self.recent[self.recent.len() - tick + 1 + filled - head.len()..];
            head.apply(stream, self.seen, output);
            for (stage, voice) in self.stages.iter().zip(voices) {
                output
                    .iter_mut()
                    .zip(&stage.output(voice)[filled..])
                    .for_each(|(sum, &x)| *sum += x);
            }
        };
        sum(&mut self.kernel, output);
        let (Some(Change { delay, fade, faded }), Some(next)) = (&mut self.change, &mut self.other)
        else {
            return;
        };
        if *delay > 0 {
            *delay -= output.len();
        } else {
            let (incoming, parts) = (&mut self.spare[..output.len()], S::FOURIER_PARTS);
            sum(next, incoming);
            let pairs = (parts.of_mut)(output).iter_mut().zip((parts.of)(incoming));
            for (index, (old, &new)) in pairs.enumerate() {
                let share: S::FourierPart = nearest(
                    (*faded + 1 + index / parts.element.reals()) as f64 / (*fade as f64 + 1.0),
                );
                *old = *old * (one::<S::FourierPart>() - share) + new * share;
            }
            *faded += output.len();
        }
        let is_due = (*delay, *faded) == (0, *fade);
        self.end_change_if(is_due);
    }

    fn end_tick(&mut self) {
        let tick = self.spare.len();
        let samples = &self.recent[self.recent.len() - tick..];
        if !self.stages.is_empty() && !range::is_within(samples, self.loudest) {
            self.loudest = range::sizes(samples).fold(self.loudest, S::FourierPart::max);
        }
        let mut others = self
            .other
            .iter_mut()
            .filter(|_| self.change.is_some())
            .flat_map(|next| &mut next.voices);
        for (stage, voice) in self.stages.iter_mut().zip(&mut self.kernel.voices) {
            match others.next() {
                Some(other) => stage.tick(samples, self.loudest, &mut [voice, other]),
                None => stage.tick(samples, self.loudest, &mut [voice]),
            }
        }
        self.recent.copy_within(tick.., 0);
        self.filled = 0;
    }
}

impl<S: Sample> fmt::Debug for Filter<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Filter");
        fields
            .field("taps", &self.preparer().taps)
            .field("max_block", &self.max_block)
            .finish_non_exhaustive()
    }
}
