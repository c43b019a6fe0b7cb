//! The short-time Fourier transform.
//!
//! Frame t is the window times the samples from t·hop − `lead` on. The transform takes those that lie inside
//! the signal where they are. The few that overhang an end are copied, with their padding.

mod inverse;
mod stream;

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use fourier::{Layout, RealFft};
use fourier_simd::Isa;
pub use stream::StftStream;

use crate::range::{exponent, frame_exponent, peak, rescale};
use crate::{Complex, Error, Float, widened, zeros};

/// The bins of so many bytes are made at a time, where they are only a step to something else.
const BLOCK_BYTES: usize = 32 << 10;
/// A multiple of this many frames fills every vector.
const LANES: usize = 16;

/// What stands for the samples beyond the ends of a signal, in centred frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Pad {
    /// Zeros, as librosa has by default.
    Zeros,
    /// The signal's mirror image about its first or last sample, as PyTorch and Whisper have.
    Reflect,
}

/// The short-time Fourier transform of real samples, as `librosa.stft` but with a row for each frame.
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
    /// As long as the transform, with the caller's own in the range `given`. Making an `Arc<[T]>` would
    /// copy it, and abort if memory ran out.
    window: Arc<Vec<T>>,
    given: Range<usize>,
    hop: usize,
    pad: Option<Pad>,
    allows_gaps: bool,
    /// For frames that lie one after another, and for those that start a hop apart.
    packed: RealFft<T>,
    sliding: RealFft<T>,
    pub(crate) isa: Isa,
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
        let longer = Self::of(&self.window[self.given], self.hop, fft_len)?;
        Ok(Self { pad: self.pad, allows_gaps: self.allows_gaps, ..longer })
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

    fn of(weights: &[T], hop: usize, fft_len: usize) -> Result<Self, Error> {
        check_frames(weights, hop, fft_len)?;
        let (fft, mut window) = (RealFft::new(fft_len)?, zeros(fft_len)?);
        let given = (fft_len - weights.len()) / 2..(fft_len - weights.len()) / 2 + weights.len();
        window[given.clone()].copy_from_slice(weights);
        let packed = fft.with_window(&window)?;
        let sliding =
            packed.clone().with_layouts(Layout::packed().every(hop as isize), Layout::packed())?;
        Ok(Self {
            window: window.into(),
            given,
            hop,
            pad: None,
            allows_gaps: false,
            packed,
            sliding,
            isa: Isa::best(),
        })
    }

    /// The length of the transform.
    pub fn fft_len(&self) -> usize {
        self.window.len()
    }

    /// The bins in a frame: `fft_len / 2 + 1`.
    pub fn bins(&self) -> usize {
        self.packed.spectrum_len()
    }

    /// The frames that so many samples make.
    pub fn frame_count(&self, samples: usize) -> usize {
        let room = samples.saturating_add(2 * self.lead()).checked_sub(self.fft_len());
        room.filter(|_| samples > 0).map_or(0, |room| room / self.hop + 1)
    }

    /// Transforms each frame of the samples into a row of `frames`.
    ///
    /// # Errors
    /// If the samples make no frame, `frames` does not have [`bins`](Self::bins) for each of their
    /// [`frame_count`](Self::frame_count), or memory runs out.
    pub fn forward_into(&self, samples: &[T], frames: &mut [Complex<T>]) -> Result<(), Error> {
        self.check("frames", samples, frames, self.bins())?;
        self.transform(samples, 0, frames, &mut self.edge_buffer()?)
    }

    /// Likewise the squared magnitude of each bin, without storing the bins.
    ///
    /// # Errors
    /// As for [`forward_into`](Self::forward_into).
    pub fn power_into(&self, samples: &[T], power: &mut [T]) -> Result<(), Error> {
        self.check("power", samples, power, self.bins())?;
        self.each_block(samples, |frames, bins| {
            squared(self.isa, bins, &mut power[frames.start * self.bins()..]);
            Ok(())
        })
    }

    /// The samples before the first that a centred frame reaches.
    fn lead(&self) -> usize {
        if self.pad.is_some() { self.fft_len() / 2 } else { 0 }
    }

    /// Refuses an output unless it has so many elements for each frame.
    pub(crate) fn check<X>(
        &self,
        name: &'static str,
        samples: &[T],
        output: &[X],
        each: usize,
    ) -> Result<(), Error> {
        match self.frame_count(samples.len()) {
            0 => Err(Error::TooFewSamples {
                len: samples.len(),
                needed: (self.fft_len() - 2 * self.lead()).max(1),
            }),
            count => Error::unless_len(name, output, count.saturating_mul(each)),
        }
    }

    pub(crate) fn block_frames(&self) -> usize {
        block_frames::<T>(self.bins())
    }

    /// Visits the bins of a few frames at a time, while they are in the cache.
    pub(crate) fn each_block(
        &self,
        samples: &[T],
        mut visit: impl FnMut(Range<usize>, &[Complex<T>]) -> Result<(), Error>,
    ) -> Result<(), Error> {
        let (count, at_once) = (self.frame_count(samples.len()), self.block_frames());
        let (mut bins, mut edge) = (zeros(at_once.min(count) * self.bins())?, self.edge_buffer()?);
        for first in (0..count).step_by(at_once) {
            let frames = first..count.min(first + at_once);
            let bins = &mut bins[..frames.len() * self.bins()];
            self.transform(samples, first, bins, &mut edge)?;
            visit(frames, bins)?;
        }
        Ok(())
    }

    /// The bins of one frame, whatever the size of its samples, with a peak near 1 and in units of 2ᵉ; and e.
    pub(crate) fn rescaled_bins(
        &self,
        samples: &[T],
        index: usize,
    ) -> Result<(Vec<Complex<T>>, i32), Error> {
        let (mut frame, mut bins) = (zeros(self.fft_len())?, zeros(self.bins())?);
        self.pad_frame((index * self.hop) as isize - self.lead() as isize, samples, &mut frame);
        let target = frame_exponent::<T>() - exponent(self.window_peak()).max(0);
        let before = rescale::<T>(self.isa, &mut frame, target);
        self.packed.forward_into(&frame, &mut bins)?;
        let after = rescale::<T>(self.isa, &mut bins, 0);
        Ok((bins, before + after))
    }

    fn window_peak(&self) -> f64 {
        peak::<T>(self.isa, &self.window)
    }

    fn edge_buffer(&self) -> Result<Vec<T>, Error> {
        zeros(if self.pad.is_some() { self.fft_len() } else { 0 })
    }

    /// Fills `bins` with the frames from number `first` on.
    fn transform(
        &self,
        samples: &[T],
        mut first: usize,
        mut bins: &mut [Complex<T>],
        edge: &mut [T],
    ) -> Result<(), Error> {
        while !bins.is_empty() {
            let start = (first * self.hop).checked_sub(self.lead());
            let inside = start
                .and_then(|start| samples.get(start..))
                .filter(|rest| rest.len() >= self.fft_len());
            let count = inside.map_or(1, |rest| {
                ((rest.len() - self.fft_len()) / self.hop + 1).min(bins.len() / self.bins())
            });
            let output;
            (output, bins) = bins.split_at_mut(count * self.bins());
            if let Some(rest) = inside {
                self.sliding
                    .forward_into(&rest[..(count - 1) * self.hop + self.fft_len()], output)?;
            } else {
                self.pad_frame((first * self.hop) as isize - self.lead() as isize, samples, edge);
                self.packed.forward_into(edge, output)?;
            }
            first += count;
        }
        Ok(())
    }

    /// Fills a frame with the samples from index `start` on, which may be beyond their ends.
    fn pad_frame(&self, start: isize, samples: &[T], frame: &mut [T]) {
        let last = samples.len() as isize - 1;
        for (index, sample) in (start..).zip(frame) {
            *sample = match self.pad {
                _ if (0..=last).contains(&index) => samples[index as usize],
                Some(Pad::Reflect) => {
                    samples[(last - (index.rem_euclid((2 * last).max(1)) - last).abs()) as usize]
                }
                _ => T::zero(),
            };
        }
    }
}

/// Refuses frames that make no sense.
pub(crate) fn check_frames<T: Float>(
    window: &[T],
    hop: usize,
    fft_len: usize,
) -> Result<(), Error> {
    Error::unless(
        (1..=i32::MAX as usize).contains(&hop),
        "the hop",
        hop as f64,
        format_args!("from 1 to {}", i32::MAX),
    )?;
    Error::unless(!window.is_empty(), "the length of the window", 0.0, "at least 1")?;
    window.iter().try_for_each(|&weight| {
        Error::unless(weight.is_finite(), "each weight of the window", widened(weight), "finite")
    })?;
    if window.len() > fft_len {
        Err(Error::WindowTooLong { len: window.len(), fft_len })
    } else {
        Ok(())
    }
}

/// The frames of so many bins that are taken at a time.
pub(crate) fn block_frames<T>(bins: usize) -> usize {
    match BLOCK_BYTES / (bins * size_of::<Complex<T>>()) {
        few @ ..4 => few.max(1),
        frames => (frames / LANES).max(1) * LANES,
    }
}

/// As far as the shorter goes.
pub(crate) fn squared<T: Float>(isa: Isa, bins: &[Complex<T>], power: &mut [T]) {
    isa.vectorize(
        #[inline(always)]
        || power.iter_mut().zip(bins).for_each(|(power, bin)| *power = bin.norm_sqr()),
    );
}

impl<T: Float> fmt::Debug for Stft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Stft");
        fields.field("window_len", &self.given.len()).field("fft_len", &self.fft_len());
        fields.field("hop", &self.hop).field("pad", &self.pad).finish_non_exhaustive()
    }
}
