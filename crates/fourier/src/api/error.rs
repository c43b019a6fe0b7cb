//! What can go wrong.

use alloc::boxed::Box;
use core::fmt;

/// Why a transform could not be made or run. No buffer has been written.
#[derive(Debug)]
#[non_exhaustive]
pub enum Error {
    /// The length was 0.
    ZeroLength,
    /// The length was over the limit.
    #[non_exhaustive]
    TooLong {
        /// The length that was asked for.
        len: usize,
        /// The longest that is allowed.
        limit: usize,
    },
    /// The named algorithm cannot do this length.
    #[non_exhaustive]
    UnsupportedLength {
        /// The name of the function.
        algorithm: &'static str,
        /// The length that was asked for.
        len: usize,
        /// The lengths that it can do, in words.
        needs: &'static str,
    },
    /// The buffer is not a whole number of rows.
    #[non_exhaustive]
    PartialRow {
        /// The elements in the buffer.
        buffer_len: usize,
        /// The elements in a row.
        row_len: usize,
    },
    /// The input and the output differ in length.
    #[non_exhaustive]
    UnequalBuffers {
        /// The elements in the input.
        input_len: usize,
        /// The elements in the output.
        output_len: usize,
    },
    /// The scratch was made for another transform, or there was no memory to make it.
    #[non_exhaustive]
    WrongScratch {
        /// The size of the scratch.
        bytes: usize,
        /// The size of the transform's own.
        needed_bytes: usize,
    },
    /// A table or working memory could not be allocated.
    #[non_exhaustive]
    OutOfMemory {
        /// The size of the allocation that failed.
        bytes: usize,
    },
    /// An error of another back end, such as FFTW.
    Backend(Box<dyn core::error::Error + Send + Sync>),
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroLength => write!(f, "a transform's length must be at least 1, not 0"),
            Self::TooLong { len, limit } => {
                write!(f, "length {len} is over the limit of {limit} points in a row")
            }
            Self::UnsupportedLength { algorithm, len, needs } => {
                write!(f, "{algorithm} needs {needs}, not {len}; `transform` takes any length")
            }
            Self::PartialRow { buffer_len, row_len } => write!(
                f,
                "a buffer of {buffer_len} elements is not a whole number of rows of {row_len}"
            ),
            Self::UnequalBuffers { input_len, output_len } => write!(
                f,
                "the input has {input_len} elements and the output {output_len}; they must be equal"
            ),
            Self::WrongScratch { bytes: 0, needed_bytes } => write!(
                f,
                "this scratch is empty and the transform needs {needed_bytes} bytes: `make_scratch` \
                 ran out of memory, or was called on another transform"
            ),
            Self::WrongScratch { bytes, needed_bytes } => write!(
                f,
                "this scratch ({bytes} bytes) is laid out for another transform; get one for this \
                 transform ({needed_bytes} bytes) from its own `make_scratch`"
            ),
            Self::OutOfMemory { bytes } => {
                write!(f, "could not allocate {bytes} bytes for a transform's tables or scratch")
            }
            Self::Backend(error) => error.fmt(f),
        }
    }
}

impl core::error::Error for Error {
    fn source(&self) -> Option<&(dyn core::error::Error + 'static)> {
        // A back end's message is ours already, so the chain goes on from its cause.
        match self {
            Self::Backend(error) => error.source(),
            _ => None,
        }
    }
}
