//! From samples to the bins of frames that have lost their trend.

use super::Welch;
use crate::frames::{Channel, Sample, block_frames, reals, take_as};
use crate::range::{frame_exponent, rescale};
use crate::spare::room_for_all;
use crate::{Complex, Error, Float, Pad};

pub struct Reader<'a, T: Float, S> {
    pub welch: &'a Welch<T>,
    /// The most frames that it takes at a time.
    pub at_once: usize,
    copies: &'a mut [S],
    frames: &'a mut [S],
}

impl<T: Float> Welch<T> {
    /// The frames that are taken at a time, of so many.
    pub(super) fn at_once<S: Sample<T>>(&self, count: usize) -> usize {
        block_frames::<T>(S::bins(self.fft.len)).min(count)
    }

    /// Runs `job` with a reader, and with a lent buffer of `room` reals.
    pub(super) fn with_reader<S: Sample<T>>(
        &self,
        at_once: usize,
        room: usize,
        job: impl FnOnce(Reader<'_, T, S>, &mut [T]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (copies, frames) = (self.framing.gapless().span(at_once), at_once * self.framing.len);
        let room = room_for_all([reals::<T, S>(copies), reals::<T, S>(frames), room]);
        self.spare.lend(room, |mut buffer| {
            let (copies, frames) = (take_as(&mut buffer, copies), take_as(&mut buffer, frames));
            job(Reader { welch: self, at_once, copies, frames }, buffer)
        })
    }
}

impl<T: Float, S: Sample<T>> Reader<'_, T, S> {
    /// Fills `bins` with the frames from number `first` on, in units of 2ᵉ, and returns e. That is 0 unless it
    /// rescales, which it does to one frame at a time. Zeros follow the channel's samples.
    pub fn read(
        &mut self,
        channel: Channel<'_, S>,
        first: usize,
        rescales: bool,
        bins: &mut [Complex<T>],
    ) -> Result<i32, Error> {
        let &Welch { ref fft, framing, detrend, .. } = self.welch;
        let (start, count) = ((first * framing.hop) as isize, bins.len() / S::bins(fft.len));
        let (len, mut unit) = (framing.len, 0);
        let (source, step) = if rescales {
            let copy = &mut self.copies[..len];
            channel.copy(start, Pad::Zeros, copy);
            unit = rescale::<T>(fft.isa, copy, frame_exponent::<T>());
            (&*copy, len)
        } else {
            channel.frames(framing, (start, count), Pad::Zeros, self.copies)
        };
        let frames = &mut self.frames[..count * len];
        fft.isa.vectorize(
            #[inline(always)]
            || {
                for (index, frame) in frames.chunks_mut(len).enumerate() {
                    detrend.apply(&source[index * step..][..len], frame);
                }
            },
        );
        S::forward(fft, frames, len, bins, None)?;
        Ok(if rescales { unit + rescale::<T>(fft.isa, bins, 0) } else { 0 })
    }
}
