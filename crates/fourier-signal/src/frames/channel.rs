//! Reading frames from one channel of a signal, and from beyond its ends.

use super::Framing;
use crate::steps::gather;
use crate::{Channels, Error, Pad};

/// A slice that is known to hold whole channels.
#[derive(Clone, Copy)]
pub struct Signal<'a, S> {
    samples: &'a [S],
    channels: Channels,
    /// The samples of each channel.
    pub len: usize,
}

impl<'a, S> Signal<'a, S> {
    #[inline]
    pub fn new(samples: &'a [S], channels: Channels) -> Result<Self, Error> {
        Ok(Self { samples, channels, len: channels.samples(samples.len())? })
    }

    #[inline]
    pub fn channel(&self, index: usize) -> Channel<'a, S> {
        let [step, channel_step] = self.channels.steps(self.len);
        let samples = self.samples.get(index.saturating_mul(channel_step)..).unwrap_or_default();
        Channel { samples, step, len: self.len }
    }
}

/// The `len` samples that lie `step` apart from the start of a slice.
#[derive(Clone, Copy)]
pub struct Channel<'a, S> {
    samples: &'a [S],
    step: usize,
    pub len: usize,
}

impl<'a, S: Copy + Default> Channel<'a, S> {
    pub fn of(samples: &'a [S]) -> Self {
        Self::spaced(samples, 1, samples.len())
    }

    pub fn spaced(samples: &'a [S], step: usize, len: usize) -> Self {
        Self { samples, step, len }
    }

    pub fn iter(self) -> impl Iterator<Item = S> {
        self.samples.iter().step_by(self.step).take(self.len).copied()
    }

    /// The samples from `start` to the end, if they are next to one another and `start` is not outside them.
    #[inline]
    pub fn rest(self, start: isize) -> Option<&'a [S]> {
        self.samples.get(usize::try_from(start).ok().filter(|_| self.step == 1)?..self.len)
    }

    /// So many frames from sample `start` on, and the step from each to the next. If they cannot be read where they
    /// are, they are put in `copies`, which has room for them when they are [gapless](Framing::gapless).
    #[inline]
    pub fn frames<'b>(
        self,
        framing: Framing,
        (start, count): (isize, usize),
        pad: Pad,
        copies: &'b mut [S],
    ) -> (&'b [S], usize)
    where
        'a: 'b,
    {
        if let Some(frames) = self.rest(start).and_then(|rest| rest.get(..framing.span(count))) {
            return (frames, framing.hop);
        }
        let copies = &mut copies[..framing.gapless().span(count)];
        if framing.hop <= framing.len {
            self.copy(start, pad, copies);
        } else {
            for (index, frame) in copies.chunks_mut(framing.len).enumerate() {
                self.copy(start + (index * framing.hop) as isize, pad, frame);
            }
        }
        (copies, framing.gapless().hop)
    }

    /// Fills `to` with the samples from index `start` on, which may be beyond their ends.
    pub fn copy(self, mut start: isize, pad: Pad, mut to: &mut [S]) {
        let last = self.len as isize - 1;
        // Each turn fills a run of zeros, or of samples in one direction.
        while !to.is_empty() {
            let at = if pad == Pad::Reflect { start.rem_euclid((2 * last).max(1)) } else { start };
            let most = match at {
                ..0 => -at,
                _ if at <= last => last + 1 - at,
                _ if pad == Pad::Reflect => 2 * last - at,
                _ => isize::MAX,
            };
            let run;
            (run, to) = to.split_at_mut(to.len().min(most as usize));
            if (0..=last).contains(&at) {
                gather(&self.samples[at as usize * self.step..], self.step, run);
            } else if pad == Pad::Reflect {
                gather(
                    &self.samples[(most as usize + 1 - run.len()) * self.step..],
                    self.step,
                    run,
                );
                run.reverse();
            } else {
                run.fill(S::default());
            }
            start += run.len() as isize;
        }
    }
}
