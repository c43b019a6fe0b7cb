//! What multiplies each sum of overlapping frames to make it a sample.
//!
//! A *place* is counted from the start of the first frame. Its *weight* is Σ w² over the frames that have it, and its
//! *gain* is the reciprocal of that, or 0 if the weight is no more than a rounding error. The gains repeat with each
//! hop, except near the two ends, where frames are missing.

use std::ops::Range;

use super::Stft;
use crate::frames::kept;
use crate::range::{Shift, exponent, top_exponent};
use crate::{Error, Float, collected, nearest, widened, zeros};

/// A short period is repeated to at least this length, so that the loops over it are long.
const LEAST_RUN: usize = 256;

pub struct Gains<T> {
    /// They are those of the window divided by 2 to this power, which is 0 for any usual window.
    pub window_exponent: i32,
    /// The squares of that window, and the greatest weight that counts as none.
    squares: Vec<f64>,
    negligible: f64,
    hop: usize,
    /// For the places of the first frame, for the start of any hop where no frame is missing, and for the places of
    /// the last frame.
    head: Vec<T>,
    period: Vec<T>,
    tail: Vec<T>,
}

impl<T: Float> Stft<T> {
    /// They are made when they are first used.
    pub(super) fn gains(&self) -> Result<&Gains<T>, Error> {
        kept(&self.gains, || Gains::new(&self.fft.window, self.window_peak, self.hop))
    }

    /// Refuses the first of these places that has no weight in so many frames, unless gaps are allowed.
    pub(super) fn check_weights(&self, places: Range<u64>, frames: u64) -> Result<(), Error> {
        let (gains, hop) = (self.gains()?, self.hop as u64);
        if self.allows_gaps {
            return Ok(());
        }
        // One period stands for all the others.
        let repeats = places.end.min(places.start.max(self.fft_len() as u64) + hop);
        let mut computed = Default::default();
        for Range { start: mut place, end } in
            [places.start..repeats, repeats.max(frames.saturating_mul(hop))..places.end]
        {
            while place < end {
                let run = gains.run(place..end, frames, &mut computed);
                if let Some(index) = run.iter().position(T::is_zero) {
                    return Err(Error::NoWeight {
                        sample: (place + index as u64 - self.lead() as u64) as usize,
                        frames: frames as usize,
                        window_len: self.given.len(),
                        hop: self.hop,
                    });
                }
                place += run.len() as u64;
            }
        }
        Ok(())
    }
}

impl<T: Float> Gains<T> {
    fn new(window: &[T], peak: f64, hop: usize) -> Result<Self, Error> {
        let is_usual = exponent(peak).abs() <= top_exponent::<T>() / 8;
        let (len, window_exponent) = (window.len(), if is_usual { 0 } else { exponent(peak) });
        let shift = Shift::by(-window_exponent);
        let squares = collected(window.iter().map(|&factor| shift.of(widened(factor)).powi(2)))?;
        let negligible = (shift.of(peak) * widened(T::epsilon())).powi(2);
        let gains = |weights: &[f64]| collected(weights.iter().map(|&sum| gain(sum, negligible)));

        let mut weights = zeros(len)?;
        weights.copy_from_slice(&squares);
        (hop..len).for_each(|place| weights[place] += weights[place - hop]);
        let head = gains(&weights)?;
        weights.copy_from_slice(&squares);
        (hop..len).rev().for_each(|place| weights[place - hop] += weights[place]);
        let tail: Vec<T> = gains(&weights)?;
        let period_len = if hop <= len { LEAST_RUN.next_multiple_of(hop) } else { len };
        let period = collected((0..period_len).map(|place| tail[place % hop]))?;
        Ok(Self { window_exponent, squares, negligible, hop, head, period, tail })
    }

    /// The gains of the first of these places and perhaps of more, if there are so many frames.
    #[inline]
    pub fn run<'a>(
        &'a self,
        places: Range<u64>,
        frames: u64,
        computed: &'a mut [T; 16],
    ) -> &'a [T] {
        let (place, len, hop) = (places.start, self.squares.len() as u64, self.hop as u64);
        // Where one more frame would start.
        let next = frames * hop;
        let (table, index, end) = match (place + hop < len, place < next) {
            (true, true) => (&self.head[..], place, places.end.min(next)),
            (false, true) => (&self.period[..], place % hop, places.end.min(next)),
            (false, false) => (&self.tail[..], place + hop - next, places.end),
            (true, false) => (&[][..], 0, places.end),
        };
        let at_most = |len: usize| (end - place).min(len as u64) as usize;
        if index < table.len() as u64 {
            let rest = &table[index as usize..];
            return &rest[..at_most(rest.len())];
        }
        // The tables have nothing for a place that lacks frames on both sides, or that is in no frame.
        let computed = &mut computed[..at_most(16)];
        for (to, place) in computed.iter_mut().zip(places) {
            let offsets = (0..frames.min(place / hop + 1)).rev().map(|frame| place - frame * hop);
            let squares = offsets.take_while(|&at| at < len).map(|at| self.squares[at as usize]);
            *to = gain(squares.sum(), self.negligible);
        }
        computed
    }
}

fn gain<T: Float>(weight: f64, negligible: f64) -> T {
    if weight > negligible { nearest(weight.recip()) } else { T::zero() }
}
