//! One channel of a filter.
//!
//! The first taps are summed directly. The others go to stages of ever longer partitions, which
//! work once a *tick*. A stage's taps start so late that it can spread each block's work over the
//! ticks of the next, so no call is much slower than the mean.

use alloc::vec::Vec;

use num_traits::{Float as _, one, zero};

use super::prepared::Kernel;
use super::stage::{Stage, Voice};
use super::{Preparer, Sample, range};
use crate::Error;
use crate::base::{nearest, try_collect};

#[derive(Clone)]
pub struct Stream<S: Sample> {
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

impl<S: Sample> Stream<S> {
    pub fn new(kernel: &[S], preparer: Preparer) -> Result<Self, Error> {
        let tick = preparer.tick;
        let mut transforms = preparer.transforms()?;
        let kernel = preparer.cut(kernel, &mut transforms)?;
        let stages = kernel
            .voices
            .iter()
            .zip(transforms)
            .map(|(voice, fft)| Stage::new(voice, fft, tick, preparer.machine.isa));
        let zeros = |len| try_collect((0..len).map(|_| S::default()));
        Ok(Self {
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

    /// Until any change of kernel has ended.
    pub fn samples_left(&self) -> Option<usize> {
        self.change.map(|Change { delay, fade, faded }| delay.saturating_add(fade - faded))
    }

    /// No change may be under way.
    pub fn swap(&mut self, kernel: &mut Option<Kernel<S>>, delay: usize, fade: usize) {
        kernel.iter_mut().flat_map(|next| &mut next.voices).for_each(Voice::wait);
        core::mem::swap(&mut self.other, kernel);
        self.change = Some(Change { delay, fade, faded: 0 });
        self.end_change_if(delay == 0 && fade == 0);
    }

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

    /// With no `input` it is in place. Each part is within one tick, and within the delay or the fade of any change.
    pub fn filter(&mut self, input: Option<&[S]>, output: &mut [S]) {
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
