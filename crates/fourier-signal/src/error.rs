//! What can go wrong.

use std::fmt;

/// Why something could not be made or run. Unless memory ran out, no buffer has been written.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// A transform could not be made or run.
    Transform(fourier::Error),
    /// A number is outside its range.
    #[non_exhaustive]
    BadNumber {
        /// What it is.
        name: &'static str,
        /// The one that was given.
        value: f64,
        /// What it must be, in words.
        needs: String,
    },
    /// The window is longer than the transform.
    #[non_exhaustive]
    WindowTooLong {
        /// The samples in the window.
        len: usize,
        /// The length of the transform.
        fft_len: usize,
    },
    /// A signal is too short.
    #[non_exhaustive]
    TooFewSamples {
        /// The samples in it.
        len: usize,
        /// The fewest that make a frame.
        needed: usize,
    },
    /// A buffer is not a whole number of rows or frames.
    #[non_exhaustive]
    PartialRow {
        /// The elements in the buffer.
        len: usize,
        /// The elements in a row.
        row_len: usize,
    },
    /// A buffer does not have the elements that the call makes.
    #[non_exhaustive]
    WrongLength {
        /// The name of the argument.
        name: &'static str,
        /// The elements in it.
        len: usize,
        /// The elements that it needs.
        needed: usize,
    },
    /// No frame says anything of a sample, so it cannot be recovered.
    #[non_exhaustive]
    NoWeight {
        /// The index of the first such sample.
        sample: usize,
        /// The number of frames.
        frames: usize,
        /// The samples in the window.
        window_len: usize,
        /// The samples from one frame to the next.
        hop: usize,
    },
    /// A mel band lies between two bins.
    #[non_exhaustive]
    EmptyBand {
        /// The index of the first such band.
        band: usize,
        /// The number of bands.
        bands: usize,
        /// The length of the transform.
        fft_len: usize,
    },
    /// The mel bands are for a transform of another length than the frames have.
    #[non_exhaustive]
    UnequalTransforms {
        /// The length that the bands are for.
        mel_len: usize,
        /// The length of the frames' transform.
        stft_len: usize,
    },
    /// A buffer could not be allocated.
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the allocation that failed.
        bytes: usize,
    },
}

impl Error {
    pub(crate) fn unless_len<X>(
        name: &'static str,
        buffer: &[X],
        needed: usize,
    ) -> Result<(), Self> {
        if buffer.len() == needed {
            Ok(())
        } else {
            Err(Self::WrongLength { name, len: buffer.len(), needed })
        }
    }

    pub(crate) fn unless(
        holds: bool,
        name: &'static str,
        value: f64,
        needs: impl fmt::Display,
    ) -> Result<(), Self> {
        if holds { Ok(()) } else { Err(Self::BadNumber { name, value, needs: needs.to_string() }) }
    }

    pub(crate) fn unless_rate(rate: f64) -> Result<(), Self> {
        Self::unless(rate.is_normal() && rate > 0.0, "the sample rate", rate, "finite and above 0")
    }
}

impl From<fourier::Error> for Error {
    fn from(error: fourier::Error) -> Self {
        Self::Transform(error)
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transform(error) => error.fmt(f),
            Self::BadNumber { name, value, needs } => {
                write!(f, "{name} must be {needs}, not {value}")
            }
            Self::WindowTooLong { len, fft_len } => {
                write!(f, "a window of {len} samples is longer than a transform of {fft_len}")
            }
            Self::TooFewSamples { len, needed } => {
                write!(f, "there are {len} samples, and a frame needs {needed}")
            }
            Self::PartialRow { len, row_len } => {
                write!(f, "a buffer of {len} elements is not a whole number of rows of {row_len}")
            }
            Self::WrongLength { name, len, needed } => {
                write!(f, "`{name}` has {len} elements, and needs {needed}")
            }
            Self::NoWeight { sample, frames, window_len, hop } => write!(
                f,
                "sample {sample} has no weight in any of {frames} frames, with a window of {window_len} \
                 and a hop of {hop}; centre the frames, shorten the hop or ask for fewer samples"
            ),
            Self::EmptyBand { band, bands, fft_len } => write!(
                f,
                "mel band {band} of {bands} has no bin of a transform of {fft_len}; use fewer bands or \
                 a longer transform"
            ),
            Self::UnequalTransforms { mel_len, stft_len } => write!(
                f,
                "the mel bands are for a transform of {mel_len}, and the frames have one of {stft_len}"
            ),
            Self::OutOfMemory { bytes } => write!(f, "could not allocate {bytes} bytes"),
        }
    }
}

impl std::error::Error for Error {
    fn source(&self) -> Option<&(dyn std::error::Error + 'static)> {
        // A transform's message is ours already, so the chain goes on from its cause.
        match self {
            Self::Transform(error) => error.source(),
            _ => None,
        }
    }
}
