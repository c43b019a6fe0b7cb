//! Overlap-add: each sample is Σ w·x over the frames that have it, times its [gain](super::gains).
//!
//! The sums cover only the frames in hand. Those that no later frame can reach are handed over as samples, and the
//! rest move to the front. A frame that is very loud or very faint is transformed at a scale of its own, and is added
//! to one of two more rows of sums, which are in a large unit and a small one.

use std::ops::Range;

use super::Stft;
use crate::frames::{Sample, is_faint, reals, take_as};
use crate::range::{Shift, exponent, is_below_loud, peak, rescale, top_exponent};
use crate::spare::room_for_all;
use crate::{Complex, Error, Float, nearest, widened};

/// How far a signal has got. Its counts do not overflow in a long stream, even where a `usize` would.
#[derive(Clone, Copy, Default)]
pub struct Progress {
    pub frames: u64,
    /// That of the first sum.
    pub place: u64,
    /// The loud and the faint sums hold nothing from this place on.
    rescaled_end: u64,
}

pub struct OverlapAdd<'a, T: Float, S> {
    stft: &'a Stft<T>,
    progress: &'a mut Progress,
    /// The usual sums, the loud and the faint.
    sums: [&'a mut [S]; 3],
    block: &'a mut [S],
    bins: &'a mut [Complex<T>],
}

impl<'a, T: Float, S: Sample<T>> OverlapAdd<'a, T, S> {
    /// The reals that it needs, to take so many frames at a time.
    pub fn room(stft: &Stft<T>, at_once: usize) -> usize {
        let [sums, block] = Self::lens(stft, at_once).map(reals::<T, S>);
        room_for_all([sums, sums, sums, block, 2 * S::bins(stft.fft_len())])
    }

    /// Those of a row of sums and of a block. Frames that have gaps between them are taken one by one.
    fn lens(stft: &Stft<T>, at_once: usize) -> [usize; 2] {
        let at_once = if stft.hop > stft.fft_len() { 1 } else { at_once.max(1) };
        [stft.lead() + stft.framing().span(at_once), at_once * stft.fft_len()]
    }

    /// Goes on from `progress`, with the buffer as it was left then.
    pub fn new(
        stft: &'a Stft<T>,
        at_once: usize,
        progress: &'a mut Progress,
        mut buffer: &'a mut [T],
    ) -> Self {
        let [sums, block] = Self::lens(stft, at_once);
        let sums = [(); 3].map(|()| take_as(&mut buffer, sums));
        if progress.frames == 0 {
            sums[0].fill(S::default());
        }
        let block = take_as(&mut buffer, block);
        Self { stft, progress, sums, block, bins: take_as(&mut buffer, S::bins(stft.fft_len())) }
    }

    /// Adds whole frames, and hands over the samples that are then final, except those that may be padding.
    pub fn push(
        &mut self,
        frames: &[Complex<T>],
        mut invert: impl FnMut(&[Complex<T>], &mut [S]) -> Result<(), Error>,
        samples: &mut dyn FnMut(&[S]),
    ) -> Result<(), Error> {
        let (stft, bins) = (self.stft, self.bins.len());
        let (len, hop, lead, isa) = (stft.fft_len(), stft.hop, stft.lead(), stft.fft.isa);
        let window_exponent = stft.gains()?.window_exponent;
        for given in frames.chunks(self.block.len() / len * bins) {
            let (start, count) = (self.progress.frames * hop as u64, given.len() / bins);
            self.hand_over(start.saturating_sub(lead as u64), samples)?;
            let offset = (start - self.progress.place) as usize;
            let block = &mut self.block[..count * len];
            let is_usual = window_exponent == 0
                && !given.chunks(bins).any(|bins| is_faint(isa, bins))
                && invert(given, block).map(|()| is_below_loud::<T>(isa, block))?;
            if is_usual {
                let sums = &mut self.sums[0][offset..];
                isa.vectorize(
                    #[inline(always)]
                    || {
                        for (index, frame) in block.chunks(len).enumerate() {
                            add(&mut sums[index * hop..], frame);
                        }
                    },
                );
            } else {
                for (index, given) in given.chunks(bins).enumerate() {
                    self.bins.copy_from_slice(given);
                    // The bins and their products with the window are then equally far from the ends of the range.
                    let unit = rescale::<T>(isa, self.bins, -window_exponent / 2);
                    invert(self.bins, &mut self.block[..len])?;
                    self.add_rescaled(offset + index * hop, unit - 2 * window_exponent);
                }
            }
            self.progress.frames += count as u64;
            self.hand_over(start + ((count - 1) * hop + hop.min(len - lead)) as u64, samples)?;
        }
        Ok(())
    }

    /// Adds the first frame of the block, which is in units of 2^`unit`, to the row of sums that suits its size.
    fn add_rescaled(&mut self, offset: usize, unit: i32) {
        let (frame, progress) = (&mut self.block[..self.stft.fft_len()], &mut *self.progress);
        let peak = peak::<T>(self.stft.fft.isa, frame);
        let row = match exponent(peak) + unit {
            size if peak == 0.0 || size.abs() <= top_exponent::<T>() / 2 => 0,
            1.. => 1,
            _ => 2,
        };
        if row > 0 {
            if progress.rescaled_end <= progress.place {
                self.sums[1..].iter_mut().for_each(|sums| sums.fill(S::default()));
            }
            progress.rescaled_end = progress.place + (offset + frame.len()) as u64;
        }
        Shift::by(unit - units::<T>()[row]).apply::<T>(frame);
        add(&mut self.sums[row][offset..], frame);
    }

    /// Makes samples of the sums up to a place, as if no more frames were to come.
    pub fn hand_over(&mut self, end: u64, samples: &mut dyn FnMut(&[S])) -> Result<(), Error> {
        while self.progress.place < end {
            let Progress { place, rescaled_end, .. } = *self.progress;
            let len = (end - place).min(self.sums[0].len() as u64) as usize;
            self.apply_gains(place..place + len as u64)?;
            let padding = (self.stft.lead() as u64).saturating_sub(place) as usize;
            if padding < len {
                samples(&self.sums[0][padding..len]);
            }
            // Only the sums of the last frame go on, and those beyond it are still 0.
            let reach = len + self.stft.fft_len() + self.stft.lead();
            for sums in &mut self.sums[..if rescaled_end > place { 3 } else { 1 }] {
                let reach = reach.min(sums.len());
                sums.copy_within(len..reach, 0);
                sums[reach - len..reach].fill(S::default());
            }
            self.progress.place += len as u64;
        }
        Ok(())
    }

    /// Turns the first of the usual sums, which are at these places, into samples.
    fn apply_gains(&mut self, places: Range<u64>) -> Result<(), Error> {
        let (gains, progress) = (self.stft.gains()?, *self.progress);
        let ([usual, loud, faint], mut computed) = (&mut self.sums, Default::default());
        let mut place = places.start;
        while place < places.end {
            let run = gains.run(place..places.end, progress.frames, &mut computed);
            let first = (place - places.start) as usize;
            let sums = usual[first..].iter_mut().zip(run);
            if place < progress.rescaled_end {
                let shifts = units::<T>().map(Shift::by);
                for ((sum, &gain), index) in sums.zip(first..) {
                    let rows = [*sum, loud[index], faint[index]];
                    *sum = S::from_parts([0, 1].map(|part| {
                        let shares =
                            rows.iter().map(|row| widened(row.parts()[part]) * widened(gain));
                        nearest(shares.zip(shifts).map(|(share, shift)| shift.of(share)).sum())
                    }));
                }
            } else {
                self.stft.fft.isa.vectorize(
                    #[inline(always)]
                    || sums.for_each(|(sum, &gain)| *sum = *sum * gain),
                );
            }
            place += run.len() as u64;
        }
        Ok(())
    }
}

/// The exponents of the units of the three rows of sums.
fn units<T: Float>() -> [i32; 3] {
    [0, 1, -1].map(|sign| sign * (top_exponent::<T>() * 3 / 4))
}

#[inline(always)]
fn add<S: Copy + std::ops::AddAssign>(sums: &mut [S], frame: &[S]) {
    sums.iter_mut().zip(frame).for_each(|(sum, &x)| *sum += x);
}
