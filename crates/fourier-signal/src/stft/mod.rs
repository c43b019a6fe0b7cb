//! The short-time Fourier transform.
//!
//! Frame t is the window times the samples from t·hop − `lead` on.

mod forward;
mod gains;
mod inverse;
mod inverse_stream;
mod overlap;
mod stream;

use std::fmt;
use std::ops::Range;
use std::sync::{Arc, OnceLock};

pub(crate) use forward::Reader;
use fourier::RealFft;
use gains::Gains;
pub use inverse_stream::InverseStftStream;
pub use stream::StftStream;

use crate::frames::{FrameFft, Framing, check_frames};
use crate::range::peak;
use crate::spare::Spare;
use crate::{Channels, Error, Float, zeros};

/// What stands for the samples beyond the ends of a signal, in centred frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pad {
    /// Zeros, as librosa has by default.
    Zeros,
    /// The signal's mirror image about its first or last sample, as PyTorch and Whisper have.
    Reflect,
}

/// The short-time Fourier transform, as `librosa.stft` but with a row for each frame.
///
/// ```
/// use fourier_signal::{Complex, Pad, Stft, window};
///
/// let samples = Vec::from_iter((0..1000).map(|j| (0.1 * j as f64).sin()));
/// let stft = Stft::new(&window::hann(64), 16)?.centred(Pad::Reflect);
/// let mut frames = vec![Complex::default(); stft.frame_count(samples.len()) * stft.bins()];
/// stft.forward_into(&samples, &mut frames)?;
///
/// let mut back = vec![0.0; samples.len()];
/// stft.inverse_into(&frames, &mut back)?;
/// assert!(back.iter().zip(&samples).all(|(a, b)| (a - b).abs() < 1e-14));
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone)]
pub struct Stft<T: Float> {
    /// Its window is as long as the transform, with the caller's own in the range `given`.
    fft: FrameFft<T>,
    given: Range<usize>,
    window_peak: f64,
    hop: usize,
    pad: Option<Pad>,
    allows_gaps: bool,
    channels: Channels,
    gains: Arc<OnceLock<Gains<T>>>,
    spare: Spare<T>,
}

impl<T: Float> Stft<T> {
    /// Frames as long as the window, which start `hop` samples apart, from the first.
    ///
    /// # Errors
    /// If the hop is 0, the window is empty or not finite, or the transform cannot be made.
    pub fn new(window: &[T], hop: usize) -> Result<Self, Error> {
        Self::of(window, hop, window.len())
    }

    /// The same with a longer transform. Zeros pad the window on both sides.
    ///
    /// # Errors
    /// If the window is longer than `fft_len`, or the transform cannot be made.
    pub fn with_fft_len(self, fft_len: usize) -> Result<Self, Error> {
        let longer = Self::of(&self.fft.window[self.given], self.hop, fft_len)?;
        Ok(Self { pad: self.pad, allows_gaps: self.allows_gaps, channels: self.channels, ..longer })
    }

    /// The same with frame t centred on sample t·hop, and not starting there.
    #[must_use]
    pub fn centred(self, pad: Pad) -> Self {
        Self { pad: Some(pad), ..self }
    }

    /// The same with an [inverse](Self::inverse_into) that gives 0 for a sample that has no weight, as
    /// librosa's does, and not an error.
    #[must_use]
    pub fn allowing_gaps(self) -> Self {
        Self { allows_gaps: true, ..self }
    }

    /// The same for a signal of several channels, which never affect one another. An output has all the rows of one
    /// channel, and then those of the next. So do the spectrograms of a [`Mel`](crate::Mel).
    ///
    /// ```
    /// use fourier_signal::{Channels, Stft};
    ///
    /// let stft = Stft::new(&[1.0; 2], 2)?.with_channels(Channels::interleaved(2));
    /// let mut power = vec![0.0; 2 * stft.frame_count(4) * stft.bins()];
    /// stft.power_into(&[1.0, 3.0, 1.0, -3.0, 2.0, 0.0, 2.0, 0.0], &mut power)?;
    /// assert_eq!(power, [4.0, 0.0, 16.0, 0.0, 0.0, 36.0, 0.0, 0.0]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    #[must_use]
    pub fn with_channels(self, channels: Channels) -> Self {
        Self { channels, ..self }
    }

    fn of(weights: &[T], hop: usize, fft_len: usize) -> Result<Self, Error> {
        check_frames(weights, hop, fft_len)?;
        let (fft, mut window) = (RealFft::new(fft_len)?, zeros(fft_len)?);
        let given = (fft_len - weights.len()) / 2..(fft_len - weights.len()) / 2 + weights.len();
        window[given.clone()].copy_from_slice(weights);
        let fft = FrameFft::new(fft, window.into(), hop)?;
        Ok(Self {
            window_peak: peak::<T>(fft.isa, weights),
            fft,
            given,
            hop,
            pad: None,
            allows_gaps: false,
            channels: Channels::ONE,
            gains: Arc::default(),
            spare: Spare::default(),
        })
    }

    /// The length of the transform, which is also the bins in a frame of complex samples.
    pub fn fft_len(&self) -> usize {
        self.fft.len
    }

    /// The bins in a frame of real samples: `fft_len / 2 + 1`.
    pub fn bins(&self) -> usize {
        self.fft_len() / 2 + 1
    }

    /// The frames that so many samples of one channel make.
    pub fn frame_count(&self, samples: usize) -> usize {
        if samples == 0 { 0 } else { self.framing().count(samples.saturating_add(2 * self.lead())) }
    }

    fn framing(&self) -> Framing {
        Framing { len: self.fft_len(), hop: self.hop }
    }

    /// The samples before the first that a centred frame reaches.
    fn lead(&self) -> usize {
        if self.pad.is_some() { self.fft_len() / 2 } else { 0 }
    }

    /// The index of a frame's first sample.
    fn start(&self, frame: usize) -> isize {
        (frame * self.hop) as isize - self.lead() as isize
    }
}

impl<T: Float> fmt::Debug for Stft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Stft");
        fields.field("window_len", &self.given.len()).field("fft_len", &self.fft_len());
        fields.field("hop", &self.hop).field("pad", &self.pad);
        fields.field("channels", &self.channels).finish_non_exhaustive()
    }
}
