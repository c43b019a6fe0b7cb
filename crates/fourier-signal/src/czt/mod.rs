//! The chirp z-transform, by Bluestein's algorithm.
//!
//! As jk = (j² + k² − (k − j)²)/2, the sum of x[j]·a⁻ʲ·wʲᵏ is a convolution with the chirp w^(−t²/2), between
//! two products with its reciprocal. Near the unit circle those are kept as [`factors`], and any other spiral is cut
//! into [`tiles`].

mod chirp;
mod double;
mod factors;
mod logarithm;
mod tiles;

use std::ops::{Range, RangeInclusive};

use chirp::Chirp;
use double::Double;
use factors::{Factors, run_len, run_weights};
use fourier::MAX_LEN;

use fourier_simd::Isa;
use logarithm::Logarithm;

use crate::range::{Shift, split, top_exponent};
use crate::spare::Spare;
use crate::{Complex, Error, Float, nearest, rows, zeros};

/// Σ x\[j\]·a⁻ʲ·wʲᵏ for each k below `len`, as `scipy.signal.czt`: the z-transform at the points a·w⁻ᵏ.
///
/// ```
/// use fourier_signal::{Complex, czt};
///
/// let values = czt(&[Complex::from(1.0_f64); 2], 2, Complex::from(0.5), Complex::from(1.0))?;
/// assert!((values[0].re - 2.0).abs() < 1e-14 && (values[1].re - 1.5).abs() < 1e-14);
/// # Ok::<(), fourier_signal::Error>(())
/// ```
///
/// # Errors
/// As for [`Czt::new`].
pub fn czt<T: Float>(
    samples: &[Complex<T>],
    len: usize,
    w: Complex<f64>,
    a: Complex<f64>,
) -> Result<Vec<Complex<T>>, Error> {
    let (czt, mut output) = (Czt::new(samples.len(), len, w, a)?, zeros(len)?);
    czt.apply_into(samples, &mut output).map(|()| output)
}

/// [`czt`] with a kept plan and working memory. Threads can share it, and a repeated call allocates nothing.
///
/// ```
/// use fourier_signal::{Complex, Czt};
///
/// // A tone of 440.3 Hz, looked at in steps of 0.1 Hz.
/// let tone = Vec::from_iter((0..8000).map(|j| Complex::cis(std::f64::consts::TAU * 440.3 * j as f64 / 8000.0)));
/// let mut bins = [Complex::default(); 20];
/// Czt::zoom(8000, 20, 439.0..441.0, 8000.0)?.apply_into(&tone, &mut bins)?;
/// assert!(bins.iter().all(|bin| bin.norm() <= bins[13].norm()));
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Czt<T: Float> {
    /// Of a row of inputs, and of a row of outputs.
    lens: [usize; 2],
    w: Logarithm,
    a: Logarithm,
    /// Of a tile.
    sides: [usize; 2],
    chirp: Chirp<T>,
    /// If the spiral is near the unit circle, and these fit the type.
    factors: Option<Factors<T>>,
    spare: Spare<T>,
    isa: Isa,
}

impl<T: Float> Czt<T> {
    /// From rows of `input_len` points to rows of `output_len`.
    ///
    /// On any spiral, an output's error is a few roundings of the sum of its terms' sizes. A `w` or an `a`
    /// that is within a rounding of the unit circle is taken to be on it. Likewise one that is within a few
    /// roundings of exp(2πi·k/n), where n is either length, is taken to be that root of unity.
    ///
    /// # Errors
    /// If a length is 0, their sum is over [`MAX_LEN`], `w` or `a` is 0 or not finite, or memory runs out.
    pub fn new(
        input_len: usize,
        output_len: usize,
        w: Complex<f64>,
        a: Complex<f64>,
    ) -> Result<Self, Error> {
        let lens = checked([input_len, output_len])?;
        let w = Logarithm::of("the size of w", w, lens, input_len as u64 * output_len as u64)?;
        Self::of(lens, w, Logarithm::of("the size of a", a, lens, input_len as u64)?)
    }

    /// The spectrum at `output_len` even steps over a range of hertz, without its end: `scipy.signal.zoom_fft`.
    ///
    /// # Errors
    /// If a length is 0, their sum is over [`MAX_LEN`], the rate is not above 0, a frequency is not finite, or
    /// memory runs out.
    pub fn zoom(
        input_len: usize,
        output_len: usize,
        hertz: Range<f64>,
        sample_rate: f64,
    ) -> Result<Self, Error> {
        Self::of_arc([input_len, output_len], [hertz.start, hertz.end], output_len, sample_rate)
    }

    /// Likewise with the last output at the range's end: `zoom_fft` with `endpoint=True`.
    ///
    /// # Errors
    /// As for [`zoom`](Self::zoom).
    pub fn zoom_inclusive(
        input_len: usize,
        output_len: usize,
        hertz: RangeInclusive<f64>,
        sample_rate: f64,
    ) -> Result<Self, Error> {
        let steps = output_len.max(2) - 1;
        Self::of_arc([input_len, output_len], hertz.into_inner().into(), steps, sample_rate)
    }

    fn of_arc(lens: [usize; 2], hertz: [f64; 2], steps: usize, rate: f64) -> Result<Self, Error> {
        Error::unless_rate(rate)?;
        let (lens, (rate, exponent)) = (checked(lens)?, split(rate));
        let turns = |hertz: f64| {
            let turns = Double::from(Shift::by(-exponent).of(hertz)) / rate;
            let needs = "a finite multiple of the sample rate";
            Error::unless(turns.high.is_finite(), "a frequency", hertz, needs).map(|()| turns)
        };
        let (start, end) = (turns(hertz[0])?, turns(hertz[1])?);
        let step = (start + -end) / steps as f64;
        Self::of(lens, Logarithm::of_turns(step), Logarithm::of_turns(start))
    }

    fn of(lens: [usize; 2], w: Logarithm, a: Logarithm) -> Result<Self, Error> {
        let has_factors = lens[0].max(lens[1]) <= tiles::side(w)
            && a.doublings().abs() * (lens[0] as f64) < f64::from(top_exponent::<T>() - 8);
        let sides @ [inputs, outputs] = if has_factors {
            [run_len(lens), lens[1]]
        } else {
            lens.map(|len| len.min(tiles::side(w)))
        };
        let mut factors = None;
        if has_factors {
            let runs = run_weights(w, a, [lens[0].div_ceil(inputs), inputs, outputs])?;
            factors = Some(Factors { before: zeros(inputs)?, after: zeros(outputs)?, runs });
        }
        let (mut kernel, root, is_shifted) =
            (zeros(inputs + outputs - 1)?, w.halved(), !a.is_zero());
        let rounded = |z: Complex<f64>| Complex::new(nearest(z.re), nearest(z.im));
        for t in 0..inputs.max(outputs) {
            let logarithm = root.times((t as u64).pow(2));
            let chirp = logarithm.exp();
            let reciprocal = rounded(if w.doublings() == 0.0 { chirp.conj() } else { chirp.inv() });
            if t < outputs {
                kernel[inputs - 1 + t] = reciprocal;
                if let Some(Factors { after, .. }) = &mut factors {
                    after[t] = rounded(chirp);
                }
            }
            if t < inputs {
                kernel[inputs - 1 - t] = reciprocal;
                if let Some(Factors { before, .. }) = &mut factors {
                    let shifted = || (logarithm + -a.times(t as u64)).exp();
                    before[t] = rounded(if is_shifted { shifted() } else { chirp });
                }
            }
        }
        let chirp = Chirp::new(&kernel, inputs)?;
        Ok(Self { lens, w, a, sides, chirp, factors, spare: Spare::default(), isa: Isa::best() })
    }

    /// Takes each row of the samples to a row of `output`.
    ///
    /// # Errors
    /// If the two are not the same whole number of rows, or memory runs out.
    pub fn apply_into(
        &self,
        samples: &[Complex<T>],
        output: &mut [Complex<T>],
    ) -> Result<(), Error> {
        let [inputs, outputs] = self.lens;
        rows(samples, inputs, output, outputs)?;
        for (samples, output) in samples.chunks(inputs).zip(output.chunks_mut(outputs)) {
            if !self
                .factors
                .as_ref()
                .map_or(Ok(false), |factors| self.by_factors(factors, samples, output))?
            {
                self.by_tiles(samples, output)?;
            }
        }
        Ok(())
    }
}

fn checked(lens @ [inputs, outputs]: [usize; 2]) -> Result<[usize; 2], Error> {
    Error::unless(inputs.min(outputs) > 0, "the length of a row", 0.0, "at least 1")?;
    let total = inputs.saturating_add(outputs);
    Error::unless(
        total <= MAX_LEN,
        "the sum of the lengths",
        total as f64,
        format_args!("at most {MAX_LEN}"),
    )?;
    Ok(lens)
}
