//! What can go wrong.

use alloc::boxed::Box;
use alloc::vec::Vec;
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
    /// The spectrum is not the length that the samples need.
    #[non_exhaustive]
    WrongSpectrum {
        /// The reals.
        samples: usize,
        /// The bins in the spectrum.
        bins: usize,
        /// The bins that so many reals have.
        needed_bins: usize,
    },
    /// The shape has no axis, an axis of length 0, or more elements than a slice can.
    #[non_exhaustive]
    BadShape {
        /// The shape that was asked for.
        shape: Vec<usize>,
    },
    /// There is no axis to transform, or one is repeated or out of range.
    #[non_exhaustive]
    BadAxes {
        /// The axes that were asked for.
        axes: Vec<usize>,
        /// The number of axes in the shape.
        rank: usize,
    },
    /// An array does not have the shape that the transform was made for.
    #[non_exhaustive]
    WrongShape {
        /// The transform's shape.
        expected: Vec<usize>,
        /// The array's.
        found: Vec<usize>,
    },
    /// One side of a convolution is empty.
    #[non_exhaustive]
    EmptyOperand {
        /// The name of the argument.
        name: &'static str,
    },
    /// The two sides of a cyclic convolution differ in length.
    #[non_exhaustive]
    UnequalOperands {
        /// The length of the first.
        first_len: usize,
        /// The length of the second.
        second_len: usize,
    },
    /// A slice does not hold a whole number of samples of its [`Channels`](crate::Channels).
    #[non_exhaustive]
    WrongChannels {
        /// The elements in the slice.
        len: usize,
        /// The number of channels.
        channels: usize,
    },
    /// A filter was asked for with a `max_block` of 0.
    ZeroBlock,
    /// A block is longer than the filter was made for.
    #[non_exhaustive]
    BlockTooLong {
        /// The samples in the block.
        len: usize,
        /// The most that the filter takes.
        limit: usize,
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
    /// The real and the imaginary parts differ in length.
    #[non_exhaustive]
    UnequalParts {
        /// The real parts.
        re_len: usize,
        /// The imaginary parts.
        im_len: usize,
    },
    /// A [`Layout`](crate::Layout) does not suit the shape, or the call.
    #[non_exhaustive]
    BadLayout {
        /// What is wrong with it, in words.
        reason: &'static str,
    },
    /// The axes of a [`Request`](crate::Request) make no transform, or it does not suit the call.
    #[non_exhaustive]
    BadRequest {
        /// What is wrong with it, in words.
        reason: &'static str,
    },
    /// A buffer ends before the last element of its layout.
    #[non_exhaustive]
    ShortBuffer {
        /// The elements in the buffer.
        len: usize,
        /// The elements that one array needs.
        needed: usize,
    },
    /// By their layouts, the input and the output hold different numbers of arrays.
    #[non_exhaustive]
    UnequalCounts {
        /// The arrays in the input.
        input_count: usize,
        /// The arrays in the output.
        output_count: usize,
    },
    /// A cosine transform cannot have this length.
    #[non_exhaustive]
    BadCosineLength {
        /// The name of the transform.
        name: &'static str,
        /// The length that was asked for.
        len: usize,
        /// The lengths that it can have, in words.
        needs: &'static str,
    },
    /// A window does not suit the length of its transform.
    #[non_exhaustive]
    WrongWindow {
        /// The samples in the window.
        len: usize,
        /// The fewest that it may have.
        least: usize,
        /// The most that it may have.
        most: usize,
    },
    /// A buffer does not have the elements that the call is for.
    #[non_exhaustive]
    WrongLength {
        /// The name of the argument.
        name: &'static str,
        /// The elements in it.
        len: usize,
        /// The elements that it needs.
        needed: usize,
    },
    /// A kernel's shape does not suit a signal's.
    #[non_exhaustive]
    WrongKernel {
        /// The shape of the kernel.
        kernel: Vec<usize>,
        /// The shape of the signal.
        signal: Vec<usize>,
        /// What is wrong, in words.
        reason: &'static str,
    },
    /// A filter's next kernel is longer than its first.
    #[non_exhaustive]
    KernelTooLong {
        /// The taps in the next.
        len: usize,
        /// The taps in the first.
        limit: usize,
    },
    /// A kernel was prepared for another filter, or has been given to one already.
    UnpreparedKernel,
    /// A filter is still changing to another kernel.
    #[non_exhaustive]
    StillFading {
        /// The samples that it must process before it takes another.
        samples_left: usize,
    },
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::ZeroLength => write!(f, "a transform's length must be at least 1, not 0"),
            Self::TooLong { len, limit } => {
                write!(f, "length {len} is over the limit of {limit}; work on shorter parts")
            }
            Self::UnsupportedLength { algorithm, len, needs } => {
                write!(f, "{algorithm} needs {needs}, not {len}; `transform` takes any length")
            }
            Self::PartialRow { buffer_len, row_len } => write!(
                f,
                "a buffer of {buffer_len} elements is not a whole number of rows of {row_len}; pad \
                 or trim it"
            ),
            Self::UnequalBuffers { input_len, output_len } => write!(
                f,
                "the input has {input_len} elements and the output {output_len}; they must be equal"
            ),
            Self::WrongSpectrum { samples, bins, needed_bins } => write!(
                f,
                "the spectrum has {bins} bins, and {samples} samples need {needed_bins}: \
                 `spectrum_len` for each row"
            ),
            Self::BadShape { shape } if shape.is_empty() || shape.contains(&0) => {
                write!(f, "shape {shape:?} needs an axis, and a length of at least 1 on each")
            }
            Self::BadShape { shape } => {
                write!(f, "shape {shape:?} has more elements than memory can address")
            }
            Self::BadAxes { axes, rank } => write!(
                f,
                "axes {axes:?} do not suit a shape of {rank} axes: list one or more, each once and \
                 each below {rank}"
            ),
            Self::WrongShape { expected, found } => {
                write!(
                    f,
                    "the array has shape {found:?}, and this transform is for {expected:?}; make one \
                 for that shape"
                )
            }
            Self::UnequalParts { re_len, im_len } => write!(
                f,
                "there are {re_len} real parts and {im_len} imaginary ones; they must be equal"
            ),
            Self::BadLayout { reason } => write!(f, "this layout cannot be used: {reason}"),
            Self::BadRequest { reason } => write!(f, "these axes cannot be used: {reason}"),
            Self::ShortBuffer { len, needed } => {
                write!(f, "a buffer has {len} elements, and its layout needs {needed}")
            }
            Self::UnequalCounts { input_count, output_count } => write!(
                f,
                "by their layouts the input holds {input_count} arrays and the output \
                 {output_count}; a layout holds as many as fit with `every`, and one without"
            ),
            Self::EmptyOperand { name } => {
                write!(f, "`{name}` has 0 elements, and a convolution needs at least 1")
            }
            Self::UnequalOperands { first_len, second_len } => write!(
                f,
                "a cyclic convolution needs equal lengths, not {first_len} and {second_len}; pad \
                 the shorter with zeros"
            ),
            Self::WrongChannels { len, channels } => {
                write!(f, "{len} elements are not a whole number of samples of {channels} channels")
            }
            Self::ZeroBlock => write!(f, "a filter's `max_block` must be at least 1, not 0"),
            Self::BlockTooLong { len, limit } => write!(
                f,
                "a block of {len} samples is over this filter's limit of {limit}; pass it in parts"
            ),
            Self::WrongScratch { bytes: 0, needed_bytes } => write!(
                f,
                "this scratch is empty and the transform needs {needed_bytes} bytes: `make_scratch` \
                 ran out of memory, or was called on another transform"
            ),
            Self::WrongScratch { bytes, needed_bytes } => write!(
                f,
                "this scratch ({bytes} bytes) was made for another transform; get one for this \
                 transform ({needed_bytes} bytes) from its own `make_scratch`"
            ),
            Self::OutOfMemory { bytes } => {
                write!(
                    f,
                    "could not allocate {bytes} bytes for a transform's tables or scratch; free \
                 some memory, or work on shorter parts"
                )
            }
            Self::BadCosineLength { name, len, needs } => {
                write!(f, "{name} needs {needs}, not {len}")
            }
            Self::WrongWindow { len, least, most } if least == most => {
                write!(f, "the window has {len} samples, and this transform needs {most}")
            }
            Self::WrongWindow { len, least, most } => {
                write!(
                    f,
                    "the window has {len} samples, and this transform takes {least} to {most}"
                )
            }
            Self::WrongLength { name, len, needed } => {
                write!(f, "`{name}` has {len} elements, and needs {needed}")
            }
            Self::WrongKernel { kernel, signal, reason } => {
                write!(
                    f,
                    "a kernel of shape {kernel:?} does not suit a signal of {signal:?}: {reason}"
                )
            }
            Self::KernelTooLong { len, limit } => write!(
                f,
                "a kernel of {len} taps is longer than this filter's first, of {limit}; pad the first \
                 with zeros"
            ),
            Self::UnpreparedKernel => write!(
                f,
                "this kernel was prepared for another filter, or has been used; make one with this \
                 filter's `preparer`"
            ),
            Self::StillFading { samples_left } => {
                write!(f, "the filter is changing kernels for {samples_left} more samples")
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
