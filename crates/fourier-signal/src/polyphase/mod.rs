//! Changing the rate by a ratio of integers, with a filter.
//!
//! In effect, `up` − 1 zeros go after each sample, the result is filtered, and one value in `down` is kept. With L
//! taps h, and c = ⌊(L − 1)/2⌋,
//!
//! y\[m\] = up · Σⱼ x\[j\] · h\[m·down + c − j·up\].
//!
//! `bank` arranges the taps, `sums` makes a block of outputs from a window of samples, and this file and `stream`
//! fill the windows.

mod bank;
mod stream;
mod sums;

use std::f64::consts::PI;
use std::sync::Arc;

use bytemuck::{cast_slice, cast_slice_mut};

use self::bank::Bank;
pub use self::stream::PolyphaseStream;
use crate::frames::{Channel, Framing, Sample};
use crate::spare::{Spare, room_for_all, take};
use crate::window::Shape;
use crate::{Channels, Complex, Error, Float, Pad, widened, zeros};

/// The most that `up` or `down` may be, in lowest terms. The default filter has 20 times as many taps.
const MOST_FACTOR: usize = 1_000_000;
/// The zeros of the default filter on each side of its centre.
const ZERO_CROSSINGS: usize = 10;
/// The shape of its Kaiser window.
const BETA: f64 = 5.0;

/// Multiplies a signal's rate by `up`/`down`, as `scipy.signal.resample_poly`. The signal is 0 past its ends.
///
/// A NaN or an infinity spoils only the outputs whose sums it is in. Threads can share this, and a repeated call
/// allocates nothing.
///
/// ```
/// let to_16_khz = fourier_signal::Polyphase::new(16_000, 44_100)?;
/// let second = to_16_khz.apply(&vec![0.5_f32; 44_100])?;
/// assert!(second.len() == 16_000 && (second[8000] - 0.5).abs() < 1e-3);
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Polyphase<T: Float> {
    bank: Arc<Bank<T>>,
    channels: Channels,
    spare: Spare<T>,
}

impl<T: Float> Polyphase<T> {
    /// With SciPy's default filter: a sinc that cuts off at half the lower rate, with ten zeros on each side, under
    /// a Kaiser window whose `beta` is 5. The two numbers may be the new rate and the old one.
    ///
    /// # Errors
    /// If either is 0, or is over 1,000,000 when the ratio is in its lowest terms, or memory runs out.
    pub fn new(up: usize, down: usize) -> Result<Self, Error> {
        let (up, down) = lowest_terms(up, down)?;
        let centre = ZERO_CROSSINGS * up.max(down);
        let mut taps = Shape::Kaiser(BETA).symmetric::<f64>(2 * centre + 1)?;
        for distance in 1..=centre {
            let angle = PI * distance as f64 / up.max(down) as f64;
            taps[centre + distance] *= angle.sin() / angle;
            taps[centre - distance] = taps[centre + distance];
        }
        // Summed in parts, the gain has no more than a few roundings.
        let gain: f64 = taps.chunks(taps.len().isqrt()).map(|part| part.iter().sum::<f64>()).sum();
        Self::of(up, down, taps.len(), |k| taps[k] / gain)
    }

    /// With your own filter, as with an array for SciPy's `window`. It runs at `up` times the input's rate, where the
    /// ratio is in its lowest terms, and its taps should sum to 1. As in SciPy, a ratio of 1 copies the signal.
    ///
    /// ```
    /// let linear = fourier_signal::Polyphase::with_taps(2, 1, &[0.25, 0.5, 0.25])?;
    /// assert_eq!(linear.apply(&[2.0, 4.0])?, [2.0, 3.0, 4.0, 2.0]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`new`](Self::new), or if there is no tap, or one is not finite when it is multiplied by `up`.
    pub fn with_taps(up: usize, down: usize, taps: &[T]) -> Result<Self, Error> {
        let (up, down) = lowest_terms(up, down)?;
        Error::unless(!taps.is_empty(), "the number of taps", 0.0, "at least 1")?;
        for tap in taps.iter().map(|&tap| widened(tap)) {
            let fits = (tap * up as f64).abs() <= widened(T::max_value());
            Error::unless(fits, "a tap", tap, format_args!("finite when multiplied by {up}"))?;
        }
        Self::of(up, down, taps.len(), |k| widened(taps[k]))
    }

    fn of(up: usize, down: usize, len: usize, tap: impl Fn(usize) -> f64) -> Result<Self, Error> {
        let bank =
            if up == down { Bank::new(1, 1, 1, |_| 1.0) } else { Bank::new(up, down, len, tap) };
        Ok(Self { bank: Arc::new(bank?), channels: Channels::ONE, spare: Spare::default() })
    }

    /// The same for samples with these channels. The output is laid out as [`channels.packed()`](Channels::packed).
    ///
    /// ```
    /// use fourier_signal::{Channels, Polyphase};
    ///
    /// let stereo = Polyphase::with_taps(1, 2, &[0.5, 0.5])?.with_channels(Channels::interleaved(2));
    /// assert_eq!(stereo.apply(&[2.0, 20.0, 4.0, 40.0, 6.0, 60.0])?, [1.0, 10.0, 5.0, 50.0]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    #[must_use]
    pub fn with_channels(self, channels: Channels) -> Self {
        Self { channels, ..self }
    }

    /// The outputs of one channel that has so many samples: ⌈`samples`·up/down⌉, or `usize::MAX` if that is less.
    pub fn output_len(&self, samples: usize) -> usize {
        self.bank.output_len(samples)
    }

    /// The samples at the new rate.
    ///
    /// # Errors
    /// If the samples do not fit the channels, or memory runs out.
    pub fn apply(&self, samples: &[T]) -> Result<Vec<T>, Error> {
        let outputs = self.output_len(self.channels.samples(samples.len())?);
        let mut output = zeros(outputs.saturating_mul(self.channels.count()))?;
        self.apply_into(samples, &mut output).map(|()| output)
    }

    /// The same into `output`, which has [`output_len`](Self::output_len) samples for each channel.
    ///
    /// # Errors
    /// As for [`apply`](Self::apply), or if `output` has another length.
    pub fn apply_into(&self, samples: &[T], output: &mut [T]) -> Result<(), Error> {
        self.run(samples, output)
    }

    /// The same for complex samples, whose two parts are filtered apart.
    ///
    /// ```
    /// use fourier_signal::{Complex, Polyphase};
    ///
    /// let mut output = [Complex::default(); 2];
    /// Polyphase::with_taps(2, 1, &[0.25, 0.5, 0.25])?.apply_complex_into(&[Complex::I], &mut output)?;
    /// assert_eq!(output, [Complex::I, Complex::new(0.0, 0.5)]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`apply_into`](Self::apply_into).
    pub fn apply_complex_into(
        &self,
        samples: &[Complex<T>],
        output: &mut [Complex<T>],
    ) -> Result<(), Error> {
        self.run(samples, output)
    }

    /// A stream for a signal that comes in blocks.
    ///
    /// # Errors
    /// If there is no channel, or memory runs out.
    pub fn stream(&self) -> Result<PolyphaseStream<T>, Error> {
        PolyphaseStream::new(Arc::clone(&self.bank), self.channels)
    }

    /// The same for complex samples.
    ///
    /// # Errors
    /// As for [`stream`](Self::stream).
    pub fn complex_stream(&self) -> Result<PolyphaseStream<T, Complex<T>>, Error> {
        PolyphaseStream::new(Arc::clone(&self.bank), self.channels)
    }

    fn run<S: Sample<T>>(&self, samples: &[S], output: &mut [S]) -> Result<(), Error> {
        let (bank, count) = (&*self.bank, self.channels.count());
        let len = self.channels.samples(samples.len())?;
        let outputs = bank.output_len(len);
        Error::unless_len("output", output, outputs.saturating_mul(count))?;
        let (samples, output): (&[T], &mut [T]) = (cast_slice(samples), cast_slice_mut(output));
        self.spare.lend(room_for_all([bank.span(bank.block), bank.block]), |mut memory| {
            let (window, work) = (take(&mut memory, bank.span(bank.block)), memory);
            for (block, first) in (0..outputs).step_by(bank.block).enumerate() {
                let wanted = bank.block.min(outputs - first);
                // The window is one frame, with zeros beyond the ends of the signal.
                let framing = Framing { len: bank.span(wanted), hop: bank.advance };
                let start = (block * bank.advance) as isize - bank.lead as isize;
                let (step, starts) = signal_starts(self.channels, len, S::PARTS);
                let (to_step, to_starts) = signal_starts(self.channels.packed(), outputs, S::PARTS);
                for (from, to) in starts.zip(to_starts) {
                    let signal = Channel::spaced(&samples[from..], step, len);
                    let (window, _) = signal.frames(framing, (start, 1), Pad::Zeros, window);
                    bank.fill(
                        window,
                        0..wanted,
                        &mut output[first * to_step + to..],
                        to_step,
                        work,
                    );
                }
            }
            Ok(())
        })
    }
}

/// Each real part of each channel is a signal of its own. Gives the reals between the samples of one, and before each.
fn signal_starts(
    channels: Channels,
    len: usize,
    parts: usize,
) -> (usize, impl Iterator<Item = usize>) {
    let [step, channel_step] = channels.steps(len).map(|step| step.saturating_mul(parts));
    (
        step,
        (0..channels.count() * parts)
            .map(move |signal| signal / parts * channel_step + signal % parts),
    )
}

fn lowest_terms(up: usize, down: usize) -> Result<(usize, usize), Error> {
    let common = gcd(up, down).max(1);
    for (name, factor) in [("`up`", up), ("`down`", down)] {
        Error::unless(factor > 0, name, 0.0, "at least 1")?;
        let (factor, needs) =
            (factor / common, format_args!("at most {MOST_FACTOR} in lowest terms"));
        Error::unless(factor <= MOST_FACTOR, name, factor as f64, needs)?;
    }
    Ok((up / common, down / common))
}

fn gcd(a: usize, b: usize) -> usize {
    if b == 0 { a } else { gcd(b, a % b) }
}
