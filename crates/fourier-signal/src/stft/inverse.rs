//! The signal whose frames are nearest to those given: each sample is Σ w·x over Σ w², for the frames that
//! have it. That sum of squares is the sample's *weight*.

use std::ops::Range;

use super::Stft;
use crate::range::{Shift, excess, exponent, peak, rescale, top_exponent};
use crate::{Complex, Error, Float, nearest, widened, zeros};

/// The weights of the samples of so many frames, counted from the start of the first.
struct Weights<'a, T: Float> {
    stft: &'a Stft<T>,
    frames: usize,
    /// What multiplies the window before it is squared.
    shift: Shift,
}

/// The reciprocals of the weights of the samples that are asked for.
struct Gains<T> {
    /// They are those of the window divided by 2 to this power, which is 0 for any usual window.
    window_exponent: i32,
    /// The places of whole hops that are steady.
    middle: Range<usize>,
    /// For the samples before those, for any one of those hops, and for the samples after them.
    head: Vec<T>,
    period: Vec<T>,
    tail: Vec<T>,
}

impl<T: Float> Gains<T> {
    fn of_sample(&self, sample: usize) -> T {
        match sample.checked_sub(self.head.len()) {
            None => self.head[sample],
            Some(past) if past < self.middle.len() => self.period[past % self.period.len()],
            Some(past) => self.tail[past - self.middle.len()],
        }
    }
}

impl<T: Float> Weights<'_, T> {
    fn at(&self, place: usize) -> f64 {
        let (Stft { window, hop, .. }, last) = (self.stft, place / self.stft.hop);
        let offsets = (0..self.frames.min(last + 1)).rev().map(|frame| place - frame * hop);
        let factors = offsets.map_while(|offset| window.get(offset));
        factors.map(|&factor| self.shift.of(widened(factor)).powi(2)).sum()
    }

    /// The places at which no frame is missing, so that the weights repeat with each hop.
    fn steady(&self) -> Range<usize> {
        self.stft.fft_len().next_multiple_of(self.stft.hop) - self.stft.hop
            ..self.frames * self.stft.hop
    }
}

impl<T: Float> Stft<T> {
    /// Undoes [`forward_into`](Self::forward_into), as `librosa.istft`, for as many samples as `samples` has.
    ///
    /// # Errors
    /// If `frames` is not a whole number of frames, memory runs out, or some sample has no weight: no frame
    /// has it where the window is more than a rounding error. A Hann window starts at 0, so its frames
    /// must be centred, or its [gaps allowed](Self::allowing_gaps).
    pub fn inverse_into(&self, frames: &[Complex<T>], samples: &mut [T]) -> Result<(), Error> {
        if !frames.len().is_multiple_of(self.bins()) {
            return Err(Error::PartialRow { len: frames.len(), row_len: self.bins() });
        }
        let count = frames.len() / self.bins();
        let gains = self.gains(count, samples.len())?;
        let used = count.min((self.lead() + samples.len()).div_ceil(self.hop));
        let frames = &frames[..used * self.bins()];
        if gains.window_exponent == 0 && !frames.chunks(self.bins()).any(|bins| self.is_faint(bins))
        {
            self.add_blocks(frames, &gains, samples)?;
            if peak::<T>(self.isa, samples).is_finite() {
                return Ok(());
            }
        }
        self.add_rescaled_frames(frames, &gains, samples)
    }

    /// Whether a frame might underflow. One bin is nearly always enough to show that it will not.
    fn is_faint(&self, bins: &[Complex<T>]) -> bool {
        let least = T::min_positive_value().sqrt();
        bins[bins.len() / 2].re.abs() < least && excess::<T>(peak::<T>(self.isa, bins)) < 0
    }

    fn gains(&self, count: usize, samples: usize) -> Result<Gains<T>, Error> {
        let (hop, lead, highest) = (self.hop, self.lead(), self.window_peak());
        let is_usual = exponent(highest).abs() <= top_exponent::<T>() / 8;
        let window_exponent = if is_usual { 0 } else { exponent(highest) };
        let weights = Weights { stft: self, frames: count, shift: Shift::by(-window_exponent) };
        let (steady, end) = (weights.steady(), lead + samples);
        // Whole hops that are steady, and the places before and after them.
        let middle = steady.start.max(lead.next_multiple_of(hop)).min(end);
        let middle = middle..middle + steady.end.min(end).saturating_sub(middle) / hop * hop;
        let least = weights.shift.of(highest) * widened(T::epsilon());
        let gains = |places: Range<usize>| {
            let gain = |place| match weights.at(place) {
                weight if weight > least.powi(2) => Ok(nearest::<T>(weight.recip())),
                _ if self.allows_gaps => Ok(T::zero()),
                _ => Err(Error::NoWeight {
                    sample: place - lead,
                    frames: count,
                    window_len: self.given.len(),
                    hop,
                }),
            };
            let mut gains = zeros(places.len())?;
            gains
                .iter_mut()
                .zip(places)
                .try_for_each(|(to, place)| gain(place).map(|gain| *to = gain))?;
            Ok::<_, Error>(gains)
        };
        Ok(Gains {
            window_exponent,
            head: gains(lead..middle.start)?,
            period: gains(middle.start..middle.end.min(middle.start + hop))?,
            tail: gains(middle.end..end)?,
            middle,
        })
    }

    /// Sums a few frames at a time, and applies the gains to the sums.
    fn add_blocks(
        &self,
        frames: &[Complex<T>],
        Gains { middle, head, period, tail, .. }: &Gains<T>,
        samples: &mut [T],
    ) -> Result<(), Error> {
        let (len, hop, lead, at_once) =
            (self.fft_len(), self.hop, self.lead(), self.block_frames());
        let mut block = zeros(at_once.min(frames.len() / self.bins()) * len)?;
        let (end, mut cleared, mut finished) = (lead + samples.len(), 0, middle.start);
        for (first, bins) in (0..).step_by(at_once).zip(frames.chunks(at_once * self.bins())) {
            let block = &mut block[..bins.len() / self.bins() * len];
            self.packed.inverse_into(bins, block)?;
            let next = first + block.len() / len;
            let reached = ((next - 1) * hop + len).min(end).saturating_sub(lead);
            samples[cleared..reached].fill(T::zero());
            let complete = (next * hop).clamp(middle.start, middle.end);
            self.isa.vectorize(
                #[inline(always)]
                || {
                    for (frame, start) in block.chunks(len).zip((first * hop..).step_by(hop)) {
                        let sums = &mut samples[start.saturating_sub(lead)..];
                        sums.iter_mut()
                            .zip(&frame[lead.saturating_sub(start)..])
                            .for_each(|(sum, &x)| *sum += x);
                    }
                    samples[finished - lead..complete - lead]
                        .chunks_mut(hop)
                        .for_each(|sums| scale(sums, period));
                },
            );
            (cleared, finished) = (reached, complete);
        }
        samples[cleared..].fill(T::zero());
        scale(samples, head);
        scale(&mut samples[middle.end - lead..], tail);
        Ok(())
    }

    /// Transforms each frame at a scale of its own, and brings its share of a sample to the sample's scale
    /// before adding it.
    fn add_rescaled_frames(
        &self,
        frames: &[Complex<T>],
        gains: &Gains<T>,
        samples: &mut [T],
    ) -> Result<(), Error> {
        let (mut bins, mut frame) = (zeros(self.bins())?, zeros(self.fft_len())?);
        samples.fill(T::zero());
        for (given, start) in frames.chunks(self.bins()).zip((0_usize..).step_by(self.hop)) {
            bins.copy_from_slice(given);
            // The bins and their products with the window are then equally far from the ends of the range.
            let unit = rescale::<T>(self.isa, &mut bins, -gains.window_exponent / 2);
            self.packed.inverse_into(&bins, &mut frame)?;
            let shift = Shift::by(unit - 2 * gains.window_exponent);
            let places = start.saturating_sub(self.lead())..samples.len();
            for (index, &x) in places.zip(&frame[self.lead().saturating_sub(start)..]) {
                samples[index] += nearest(shift.of(widened(x) * widened(gains.of_sample(index))));
            }
        }
        Ok(())
    }
}

#[inline(always)]
fn scale<T: Float>(samples: &mut [T], gains: &[T]) {
    samples.iter_mut().zip(gains).for_each(|(sample, &gain)| *sample *= gain);
}
