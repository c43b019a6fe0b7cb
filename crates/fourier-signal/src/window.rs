//! Windows, as `scipy.signal.get_window` gives them: periodic, which is what spectra need.
//!
//! ```
//! use fourier_signal::window;
//!
//! let near = |a: Vec<f64>, b: &[f64]| a.iter().zip(b).all(|(a, b)| (a - b).abs() < 1e-15);
//! assert!(near(window::hann(4), &[0.0, 0.5, 1.0, 0.5]));
//! assert!(near(window::symmetric(3, window::hann), &[0.0, 1.0, 0.0]));
//! ```

use std::f64::consts::{PI, TAU};

use crate::{Error, Float, collected, nearest, or_panic};

/// Any of the windows, for a length that may be too large for memory, or a choice that is made at run time.
///
/// ```
/// use fourier_signal::window::{self, Shape};
///
/// assert_eq!(Shape::Hann.periodic::<f32>(400)?, window::hann(400));
/// assert!(Shape::Hann.periodic::<f32>(usize::MAX).is_err());
/// # Ok::<(), fourier_signal::Error>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// That of [`hann`].
    Hann,
    /// That of [`hamming`].
    Hamming,
    /// That of [`blackman`].
    Blackman,
    /// That of [`blackman_harris`].
    BlackmanHarris,
    /// That of [`flat_top`].
    FlatTop,
    /// That of [`kaiser`], with its `beta`.
    Kaiser(f64),
    /// That of [`tukey`], with its `alpha`.
    Tukey(f64),
    /// That of [`bartlett`].
    Bartlett,
    /// That of [`cosine`].
    Cosine,
}

impl Shape {
    /// So many weights of the periodic form.
    ///
    /// # Errors
    /// If there is no memory for them.
    pub fn periodic<T: Float>(self, len: usize) -> Result<Vec<T>, Error> {
        self.weights(len, len)
    }

    /// So many weights of the [`symmetric`] form.
    ///
    /// # Errors
    /// If there is no memory for them.
    pub fn symmetric<T: Float>(self, len: usize) -> Result<Vec<T>, Error> {
        self.weights(len, len.saturating_sub(1))
    }

    fn weights<T: Float>(self, len: usize, period: usize) -> Result<Vec<T>, Error> {
        // The terms alternate in sign.
        let cosines = |terms: &[f64]| {
            sampled(len, period, |x| {
                (0..).zip(terms).map(|(k, term)| term * (f64::from(k) * (TAU * x - PI)).cos()).sum()
            })
        };
        match self {
            // As a square, it keeps its digits near the ends.
            Self::Hann => sampled(len, period, |x| (PI * x).sin().powi(2)),
            Self::Hamming => cosines(&[0.54, 0.46]),
            Self::Blackman => cosines(&[0.42, 0.5, 0.08]),
            Self::BlackmanHarris => cosines(&[0.35875, 0.48829, 0.14128, 0.01168]),
            Self::FlatTop => {
                cosines(&[0.215_578_95, 0.416_631_58, 0.277_263_158, 0.083_578_947, 0.006_947_368])
            }
            Self::Bartlett => sampled(len, period, |x| 2.0 * x),
            Self::Cosine => {
                let steps = period as f64;
                sampled(len, period, |x| (PI * (x * steps + 0.5) / (steps + 1.0)).sin())
            }
            Self::Kaiser(beta) => {
                let (beta, peak) = (beta.abs(), scaled_bessel(beta.abs()));
                sampled(len, period, |x| {
                    let argument = beta * 2.0 * (x * (1.0 - x)).sqrt();
                    scaled_bessel(argument) / peak * (argument - beta).exp()
                })
            }
            Self::Tukey(alpha) => {
                let alpha = alpha.clamp(0.0, 1.0);
                sampled(len, period, |x| {
                    if 2.0 * x >= alpha { 1.0 } else { (PI * x / alpha).sin().powi(2) }
                })
            }
        }
    }
}

/// The form of any of the others that reads the same backwards, which is what the design of filters needs.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::symmetric`] returns an error instead.
#[track_caller]
pub fn symmetric<T: Float>(len: usize, periodic: impl FnOnce(usize) -> Vec<T>) -> Vec<T> {
    match len {
        0 | 1 => periodic(len),
        // One sample of any window is 1, whatever its ends are. Only the cosine's ends depend on its length.
        2 => match periodic(4) {
            four if four == cosine(4) => or_panic(Shape::Cosine.symmetric(2)),
            four => vec![four[0]; 2],
        },
        _ => {
            let period = periodic(len - 1);
            or_panic(collected((0..len).map(|j| *period.get(j).unwrap_or(&period[0]))))
        }
    }
}

/// Hann's window, a raised cosine.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn hann<T: Float>(len: usize) -> Vec<T> {
    or_panic(Shape::Hann.periodic(len))
}

/// Hamming's window.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn hamming<T: Float>(len: usize) -> Vec<T> {
    or_panic(Shape::Hamming.periodic(len))
}

/// Blackman's window.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn blackman<T: Float>(len: usize) -> Vec<T> {
    or_panic(Shape::Blackman.periodic(len))
}

/// The Blackman-Harris window of four terms.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn blackman_harris<T: Float>(len: usize) -> Vec<T> {
    or_panic(Shape::BlackmanHarris.periodic(len))
}

/// A window whose spectrum has a flat top, for reading the amplitudes of tones.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn flat_top<T: Float>(len: usize) -> Vec<T> {
    or_panic(Shape::FlatTop.periodic(len))
}

/// Kaiser's window. A `beta` of 0 is flat, and one of 8.6 is like Blackman's.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn kaiser<T: Float>(len: usize, beta: f64) -> Vec<T> {
    or_panic(Shape::Kaiser(beta).periodic(len))
}

/// Tukey's window, which tapers over the fraction `alpha` of its length. At 0 or less it is flat, and at 1 or
/// more it is Hann's.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn tukey<T: Float>(len: usize, alpha: f64) -> Vec<T> {
    or_panic(Shape::Tukey(alpha).periodic(len))
}

/// Bartlett's window, a triangle that starts at 0.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn bartlett<T: Float>(len: usize) -> Vec<T> {
    or_panic(Shape::Bartlett.periodic(len))
}

/// Half a period of a sine. As in SciPy, it starts half a sample after the zero.
///
/// # Panics
/// If there is no memory for `len` weights. [`Shape::periodic`] returns an error instead.
#[track_caller]
pub fn cosine<T: Float>(len: usize) -> Vec<T> {
    or_panic(Shape::Cosine.periodic(len))
}

/// `curve` takes the distance from the nearer end, as a fraction of the period.
fn sampled<T: Float>(
    len: usize,
    period: usize,
    curve: impl Fn(f64) -> f64,
) -> Result<Vec<T>, Error> {
    let at =
        |j: usize| if len == 1 { 1.0 } else { curve(j.min(period - j) as f64 / period as f64) };
    collected((0..len).map(|j| nearest(at(j))))
}

/// exp(−x)·I₀(x), which unlike Bessel's function itself never overflows.
fn scaled_bessel(x: f64) -> f64 {
    let sum = |ratio: &dyn Fn(f64) -> f64| {
        let terms = (1..).scan(1.0, |term, k| {
            *term *= ratio(f64::from(k));
            Some(*term)
        });
        1.0 + terms.take_while(|&term| term > 1e-18).sum::<f64>()
    };
    match x {
        ..30.0 => sum(&|k| (x / (2.0 * k)).powi(2)) * (-x).exp(),
        // This series diverges in the end, but long after its terms are too small to count.
        _ => sum(&|k| (2.0 * k - 1.0).powi(2) / (8.0 * k * x)) / (TAU * x).sqrt(),
    }
}
