//! Mel bands: triangles whose corners are evenly spaced on a scale of pitch.

mod groups;
mod spectrogram;

use std::f64::consts::LN_10;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::sync::OnceLock;

use fourier::Dct;
use fourier_simd::Isa;

use self::groups::Groups;
use crate::range::{excess, least_power};
use crate::spare::Spare;
use crate::{Error, Float, collected, nearest, rows, widened, zeros};

/// A scale of pitch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MelScale {
    /// Linear up to 1 kHz and logarithmic above, as librosa and Whisper have.
    #[default]
    Slaney,
    /// 2595·log₁₀(1 + f/700), as HTK and torchaudio have.
    Htk,
}

impl MelScale {
    /// Slaney's mels at 1 kHz, and in each factor of e above that.
    fn knee() -> (f64, f64) {
        (15.0, 27.0 / 6.4_f64.ln())
    }

    /// The pitch of a frequency in hertz.
    pub fn mels(self, hertz: f64) -> f64 {
        let (knee, slope) = Self::knee();
        match self {
            Self::Slaney if hertz < 1000.0 => hertz * knee / 1000.0,
            Self::Slaney => knee + slope * (hertz / 1000.0).ln(),
            Self::Htk => 2595.0 / LN_10 * (hertz / 700.0).ln_1p(),
        }
    }

    /// The frequency of a pitch in mels.
    pub fn hertz(self, mels: f64) -> f64 {
        let (knee, slope) = Self::knee();
        match self {
            Self::Slaney if mels < knee => mels * 1000.0 / knee,
            Self::Slaney => 1000.0 * ((mels - knee) / slope).exp(),
            Self::Htk => 700.0 * (mels * (LN_10 / 2595.0)).exp_m1(),
        }
    }
}

/// Sums the power of a frame's bins into bands, as `librosa.filters.mel` weighs them.
///
/// ```
/// use fourier_signal::{Mel, MelScale, Stft, window};
///
/// let stft = Stft::new(&window::hamming::<f32>(400), 160)?.with_fft_len(512)?;
/// let mel = Mel::between(16_000.0, 512, 40, 20.0..7600.0, MelScale::Htk)?.with_unit_peaks();
/// let mut power = vec![0.0; stft.frame_count(16_000) * 40];
/// mel.power_into(&stft, &[0.5; 16_000], &mut power)?;
/// assert!(power[0] > power[39]);
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Mel<T: Float> {
    triangles: Triangles,
    /// Unless a frame is too short for them.
    groups: Option<Groups<T>>,
    /// The height of the highest triangle.
    highest: f64,
    /// Whether the groups can hold the weights, which at an extreme sample rate are out of the type's range.
    weights_fit: bool,
    /// The power to which a spectrogram raises each bin's magnitude.
    exponent: f64,
    /// A frame that has a band as large as this has lost nothing to underflow.
    least_band: T,
    /// The transform of a cepstrum, which is planned when it is first used.
    dct: OnceLock<Dct<T>>,
    spare: Spare<T>,
    isa: Isa,
}

// A panic can leave only scratch half written, and no call reads what another left there.
impl<T: Float> UnwindSafe for Mel<T> {}
impl<T: Float> RefUnwindSafe for Mel<T> {}

#[derive(Clone, Debug)]
struct Triangles {
    fft_len: usize,
    /// In hertz: two more than there are bands.
    corners: Vec<f64>,
    /// The hertz from one bin to the next.
    spacing: f64,
    unit_peaks: bool,
}

impl<T: Float> Mel<T> {
    /// So many of Slaney's bands, from 0 to half the sample rate, each with an area of 1.
    ///
    /// # Errors
    /// As for [`Mel::between`].
    pub fn new(sample_rate: f64, fft_len: usize, bands: usize) -> Result<Self, Error> {
        Self::between(sample_rate, fft_len, bands, 0.0..sample_rate / 2.0, MelScale::Slaney)
    }

    /// So many bands over a range of hertz, each with an area of 1.
    ///
    /// # Errors
    /// If a number is 0 or not finite, the range is empty or starts below 0, a band has no bin, or memory
    /// runs out.
    pub fn between(
        sample_rate: f64,
        fft_len: usize,
        bands: usize,
        hertz: Range<f64>,
        scale: MelScale,
    ) -> Result<Self, Error> {
        Self::of(sample_rate, fft_len, bands, hertz, scale, false)
    }

    /// Likewise, but a band that has no bin is always 0, as librosa's is.
    ///
    /// # Errors
    /// If a number is 0 or not finite, the range is empty or starts below 0, there are over 65,536 bands
    /// and one has no bin, or memory runs out.
    pub fn allowing_empty_bands(
        sample_rate: f64,
        fft_len: usize,
        bands: usize,
        hertz: Range<f64>,
        scale: MelScale,
    ) -> Result<Self, Error> {
        Self::of(sample_rate, fft_len, bands, hertz, scale, bands <= 1 << 16)
    }

    fn of(
        sample_rate: f64,
        fft_len: usize,
        bands: usize,
        hertz: Range<f64>,
        scale: MelScale,
        allows_empty_bands: bool,
    ) -> Result<Self, Error> {
        Error::unless_rate(sample_rate)?;
        let (Range { start: low, end: high }, most) = (hertz, fourier::MAX_LEN);
        Error::unless(
            (1..=most).contains(&fft_len),
            "the length of the transform",
            fft_len as f64,
            format_args!("from 1 to {most}"),
        )?;
        Error::unless(bands > 0, "the number of bands", 0.0, "at least 1")?;
        Error::unless(
            low >= 0.0 && low.is_finite(),
            "the lowest frequency",
            low,
            "finite and at least 0",
        )?;
        Error::unless(
            high > low && high.is_finite(),
            "the highest frequency",
            high,
            format_args!("finite and above the lowest, {low}"),
        )?;
        let (first, last, spacing) =
            (scale.mels(low), scale.mels(high), sample_rate / fft_len as f64);
        let corner = |index: usize| {
            scale.hertz(first + (last - first) * index as f64 / (bands as f64 + 1.0))
        };
        // A bin is in two bands at most, so this ends soon however many there are.
        if !allows_empty_bands
            && let Some(band) = (0..bands)
                .find(|&band| inside(corner(band)..corner(band + 2), spacing, fft_len).is_empty())
        {
            return Err(Error::EmptyBand { band, bands, fft_len });
        }
        let corners = collected((0..bands + 2).map(corner))?;
        let triangles = Triangles { fft_len, corners, spacing, unit_peaks: false };
        let groups = Groups::new(&triangles, Isa::best())?;
        let unweighed = Self {
            triangles,
            groups,
            highest: 0.0,
            weights_fit: true,
            exponent: 2.0,
            least_band: T::zero(),
            dct: OnceLock::new(),
            spare: Spare::default(),
            isa: Isa::best(),
        };
        Ok(unweighed.weighed())
    }

    /// The same bands, each with a peak of 1: librosa's `norm=None`, and torchaudio's default.
    #[must_use]
    pub fn with_unit_peaks(mut self) -> Self {
        self.triangles.unit_peaks = true;
        self.weighed()
    }

    /// The same with spectrograms that sum each bin's magnitude to this power, and not its square: librosa's
    /// `power`. At 1 they sum the magnitudes themselves.
    #[must_use]
    pub fn with_exponent(self, exponent: f64) -> Self {
        let bins = (self.triangles.fft_len / 2 + 1) as f64;
        let least =
            least_power::<T>().powf(exponent.min(2.0) / 2.0) * (self.highest * bins).max(1.0);
        // A negative exponent makes the most of the very squares that underflow.
        let least_band = if exponent < 0.0 { T::infinity() } else { nearest(least) };
        Self { exponent, least_band, ..self }
    }

    /// Fills in all that follows from the triangles.
    fn weighed(mut self) -> Self {
        let triangles = &self.triangles;
        self.groups.iter_mut().for_each(|groups| groups.weigh(triangles));
        let heights = triangles.corners.windows(3).map(|band| triangles.height(band[2] - band[0]));
        self.weights_fit = heights.clone().all(|height| excess::<T>(height) == 0);
        self.highest = heights.fold(0.0, f64::max);
        let exponent = self.exponent;
        self.with_exponent(exponent)
    }

    /// The number of bands.
    pub fn bands(&self) -> usize {
        self.triangles.corners.len() - 2
    }

    /// The frequency in hertz of each band's peak.
    pub fn frequencies(&self) -> &[f64] {
        &self.triangles.corners[1..=self.bands()]
    }

    /// The bands as a matrix, with a row of `fft_len / 2 + 1` weights for each: `librosa.filters.mel`.
    ///
    /// ```
    /// let weights = fourier_signal::Mel::<f32>::new(1000.0, 8, 1)?.with_unit_peaks().weights()?;
    /// assert_eq!(weights, [0.0, 0.5, 1.0, 0.5, 0.0]);
    /// # Ok::<(), fourier_signal::Error>(())
    /// ```
    ///
    /// # Errors
    /// If memory runs out.
    pub fn weights(&self) -> Result<Vec<T>, Error> {
        let (triangles, bins) = (&self.triangles, self.triangles.fft_len / 2 + 1);
        let mut weights = zeros(self.bands().saturating_mul(bins))?;
        for (band, row) in weights.chunks_mut(bins).enumerate() {
            for bin in triangles.bins(band..band + 1) {
                row[bin] = nearest(triangles.weight(band, bin));
            }
        }
        Ok(weights)
    }

    /// Sums each row of `fft_len / 2 + 1` bins into a row of bands, and never allocates. The bins may be
    /// powers or magnitudes, such as those of a [stream](crate::StftStream)'s frames.
    ///
    /// # Errors
    /// If the two are not the same whole number of rows.
    pub fn apply_into(&self, bins: &[T], output: &mut [T]) -> Result<(), Error> {
        rows(bins, self.triangles.fft_len / 2 + 1, output, self.bands())
            .map(|_| self.sum(bins, output))
    }

    fn sum(&self, power: &[T], output: &mut [T]) {
        if let Some(groups) = self.groups.as_ref().filter(|_| self.weights_fit) {
            return groups.sum(power, output);
        }
        for (power, output) in
            power.chunks(self.triangles.fft_len / 2 + 1).zip(output.chunks_mut(self.bands()))
        {
            for (band, sum) in output.iter_mut().enumerate() {
                *sum = nearest(self.triangles.sum(band, |bin| widened(power[bin])));
            }
        }
    }
}

impl Triangles {
    /// That of a band that is so many hertz wide.
    fn height(&self, width: f64) -> f64 {
        if self.unit_peaks { 1.0 } else { 2.0 / width }
    }

    /// Those that any of these bands has.
    fn bins(&self, bands: Range<usize>) -> Range<usize> {
        inside(self.corners[bands.start]..self.corners[bands.end + 1], self.spacing, self.fft_len)
    }

    #[inline]
    fn weight(&self, band: usize, bin: usize) -> f64 {
        let Some(&[low, middle, high]) = self.corners.get(band..band + 3) else { return 0.0 };
        let hertz = bin as f64 * self.spacing;
        ((hertz - low) / (middle - low)).min((high - hertz) / (high - middle)).max(0.0)
            * self.height(high - low)
    }

    /// One band, in double precision and without the groups.
    fn sum(&self, band: usize, power: impl Fn(usize) -> f64) -> f64 {
        self.bins(band..band + 1).fold(0.0, |sum, bin| sum + self.weight(band, bin) * power(bin))
    }
}

/// The bins that are strictly inside a range of hertz.
fn inside(hertz: Range<f64>, spacing: f64, fft_len: usize) -> Range<usize> {
    let [below, end] = [(hertz.start / spacing).floor(), (hertz.end / spacing).ceil()]
        .map(|bin| bin.min((fft_len / 2 + 1) as f64) as usize);
    (below + 1).min(end)..end
}
