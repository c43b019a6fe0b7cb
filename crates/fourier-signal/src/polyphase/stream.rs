//! Changing the rate of a signal that comes in blocks.

use std::fmt;
use std::marker::PhantomData;
use std::sync::Arc;

use bytemuck::cast_slice;

use super::bank::Bank;
use super::signal_starts;
use crate::frames::Sample;
use crate::steps::gather;
use crate::{Channels, Error, Float, zeros};

/// Takes a signal in blocks of any size, and never allocates. [`Polyphase::stream`](super::Polyphase::stream) makes one,
/// and [`complex_stream`](super::Polyphase::complex_stream) one whose `S` is `Complex<T>`.
///
/// Its outputs are those of one call on the whole signal, to the bit, except that those next to a NaN or an infinity
/// may differ by a rounding. Each comes as soon as the last sample of its sum has.
///
/// ```
/// let rates = fourier_signal::Polyphase::new(3, 2)?;
/// let (samples, mut live, mut output) = ([0.5_f32; 1000], rates.stream()?, Vec::new());
/// for block in samples.chunks(64) {
///     live.push(block, |ready| output.extend_from_slice(ready))?;
/// }
/// live.finish(|ready| output.extend_from_slice(ready));
/// assert_eq!(output, rates.apply(&samples)?);
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone)]
pub struct PolyphaseStream<T: Float, S = T> {
    bank: Arc<Bank<T>>,
    channels: Channels,
    /// A window of `span` samples for each part of each channel. All but the first `filled` are zeros.
    windows: Vec<T>,
    span: usize,
    filled: usize,
    /// The outputs of this block that have been given.
    given: usize,
    /// Room for a block of each of those, and for one more to work in.
    outputs: Vec<T>,
    sample: PhantomData<S>,
}

impl<T: Float, S: Sample<T>> PolyphaseStream<T, S> {
    pub(super) fn new(bank: Arc<Bank<T>>, channels: Channels) -> Result<Self, Error> {
        let (count, span) = (channels.count().saturating_mul(S::PARTS), bank.span(bank.block));
        Error::unless(count > 0, "the number of channels", 0.0, "at least 1")?;
        let windows = zeros(span.saturating_mul(count))?;
        let outputs = zeros(bank.block.saturating_mul(count.saturating_add(1)))?;
        Ok(Self {
            filled: bank.lead,
            bank,
            channels,
            windows,
            span,
            given: 0,
            outputs,
            sample: PhantomData,
        })
    }

    /// Takes the next samples, and calls `each` with the outputs that they complete, in any number of pieces. A block
    /// has the resampler's channels, and each piece is laid out as [`channels.packed()`](Channels::packed).
    ///
    /// # Errors
    /// If the samples do not fit the channels. The stream is then unchanged.
    pub fn push(&mut self, samples: &[S], mut each: impl FnMut(&[S])) -> Result<(), Error> {
        let len = self.channels.samples(samples.len())?;
        let (samples, mut taken): (&[T], _) = (cast_slice(samples), 0);
        while taken < len {
            let more = (len - taken).min(self.span - self.filled);
            let (step, starts) = signal_starts(self.channels, len, S::PARTS);
            for (start, window) in starts.zip(self.windows.chunks_mut(self.span)) {
                let samples = &samples[taken * step + start..];
                gather(samples, step, &mut window[self.filled..][..more]);
            }
            (taken, self.filled) = (taken + more, self.filled + more);
            self.give(self.bank.complete(self.filled), &mut each);
            while self.given == self.bank.block && self.filled >= self.bank.advance {
                self.next_block();
                self.give(self.bank.complete(self.filled), &mut each);
            }
        }
        Ok(())
    }

    /// Ends the signal, and calls `each` with the last outputs. The stream is then ready for another signal.
    pub fn finish(&mut self, mut each: impl FnMut(&[S])) {
        let mut left = self.bank.output_len(self.filled.saturating_sub(self.bank.lead));
        while left > 0 {
            self.give(left.min(self.bank.block), &mut each);
            self.next_block();
            left = left.saturating_sub(self.bank.block);
        }
        self.windows.fill(T::zero());
        (self.filled, self.given) = (self.bank.lead, 0);
    }

    /// Gives this block's outputs up to `end`.
    fn give(&mut self, end: usize, each: &mut impl FnMut(&[S])) {
        let wanted = self.given..end;
        if !wanted.is_empty() {
            let (piece, work) =
                self.outputs.split_at_mut(wanted.len() * self.channels.count() * S::PARTS);
            let (step, starts) = signal_starts(self.channels.packed(), wanted.len(), S::PARTS);
            for (start, window) in starts.zip(self.windows.chunks(self.span)) {
                let output = &mut piece[start..];
                self.bank.fill(window, wanted.clone(), output, step, work);
            }
            self.given = end;
            each(cast_slice(piece));
        }
    }

    fn next_block(&mut self) {
        for window in self.windows.chunks_mut(self.span) {
            window.copy_within(self.bank.advance.., 0);
            window[self.span - self.bank.advance..].fill(T::zero());
        }
        (self.filled, self.given) = (self.filled.saturating_sub(self.bank.advance), 0);
    }
}

impl<T: Float, S> fmt::Debug for PolyphaseStream<T, S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("PolyphaseStream");
        fields.field("bank", &self.bank).field("channels", &self.channels).finish_non_exhaustive()
    }
}
