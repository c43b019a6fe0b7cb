//! One line of a table: a call, and what it is called.

use crate::{Call, Keywords};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Case {
    pub work: Work,
    /// Of one row or array or, for a convolution, of its kernel.
    pub shape: Vec<usize>,
    pub rows: usize,
    /// Whether each distribution runs down a column of the data, and not along a row.
    pub columns: bool,
    pub place: Place,
    pub keywords: Keywords,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    Transform(Call),
    /// Planning a transform, and running it once.
    FirstResult(Call),
    /// A short-time transform, whose rows are frames that start so many samples apart.
    Frames {
        hop: usize,
        /// Whether it gives the squared magnitudes, and not the bins.
        power: bool,
    },
    /// Each row is taken to so many samples, by the Fourier method.
    Resampling {
        to: usize,
    },
    Convolution(Pace),
    /// The valid part of the convolution of an [array](Case::array), with a kernel that is known
    /// ahead. An image has only the first two sides.
    ArrayConvolution {
        sides: [usize; 3],
    },
    Divergence(Measure),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pace {
    /// All of the linear convolution of so many samples in one call, which also brings the kernel.
    Whole(usize),
    /// Likewise with a kernel that is known ahead, into an output that is there already.
    Kept { samples: usize, is_complex: bool },
    /// A block at a time, with no delay. One block counts as a call.
    Blocks(Statistic),
}

/// The samples in a block of a stream.
pub const BLOCK: usize = 64;

impl Pace {
    /// The reals in a sample.
    pub fn parts(self) -> usize {
        1 + usize::from(matches!(self, Self::Kept { is_complex: true, .. }))
    }

    pub fn is_kept(self) -> bool {
        matches!(self, Self::Kept { .. })
    }

    /// The length of the signal. A stream has enough blocks for a 99.9th percentile.
    pub fn samples(self) -> usize {
        match self {
            Self::Whole(samples) | Self::Kept { samples, .. } => samples,
            Self::Blocks(_) => 4096 * BLOCK,
        }
    }
}

/// What stands for all the blocks' times.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Statistic {
    Mean,
    /// The 99.9th percentile, which is what makes audio drop out.
    Tail,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Measure {
    Kl,
    /// K-L where a random half of p is zero.
    SparseKl,
    ScaledKl,
    Entropy,
    ScaledEntropy,
    /// The Jensen-Shannon distance of two distributions.
    Js,
    /// K-L of each row of logits.
    Logits(Logits),
    /// The Jensen-Shannon distance of each row from each.
    Pairs,
}

/// All but the first two are between a model and a copy that is off by up to 1/8.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Logits {
    Independent,
    /// The copy is off by up to 1/256.
    Close,
    Plain,
    /// Given in this type. The floor still reads the race's own.
    F16,
    Bf16,
    /// With every other statistic of a row.
    Compared,
    /// With its gradient.
    Gradient,
}

/// Where the data is at the start and the end of a timed call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Cpu,
    /// In device memory.
    Device,
    /// In host memory, from which it is copied to buffers that are already allocated, and back.
    WithCopies,
    /// In host memory, which may be page-locked. The contender makes its own copies.
    HostSlices {
        is_locked: bool,
    },
}

impl Place {
    pub fn name(self) -> Option<&'static str> {
        match self {
            Self::Cpu => None,
            Self::Device => Some("on the device"),
            Self::WithCopies => Some("with copies"),
            Self::HostSlices { is_locked: false } => Some("on host slices"),
            Self::HostSlices { is_locked: true } => Some("on page-locked slices"),
        }
    }
}

/// The reference would take minutes on a GPU's batch of 1 GiB, so one that is longer than this many
/// points repeats its rows.
const DISTINCT_POINTS: usize = 1 << 20;

impl Case {
    pub fn new(work: Work, shape: &[usize], rows: usize) -> Self {
        let keywords = Keywords::default();
        Self { work, shape: shape.into(), rows, columns: false, place: Place::Cpu, keywords }
    }

    /// The points in one row or array.
    pub fn size(&self) -> usize {
        self.shape.iter().fold(1, |size, &side| size.saturating_mul(side))
    }

    pub fn call(&self) -> Option<Call> {
        match self.work {
            Work::Transform(call) | Work::FirstResult(call) => Some(call),
            _ => None,
        }
    }

    /// How many sides of the shape, from the first, are not channels.
    pub fn rank(&self) -> usize {
        self.shape.len() - usize::from(self.call().is_some_and(|call| call.channels))
    }

    pub fn has_rows(&self) -> bool {
        self.is_transform()
            || matches!(self.work, Work::Divergence(Measure::Logits(_) | Measure::Pairs))
    }

    pub fn is_transform(&self) -> bool {
        self.call().is_some() || matches!(self.work, Work::Frames { .. } | Work::Resampling { .. })
    }

    /// The image or the volume that a kernel of this shape is convolved with.
    pub fn array(&self) -> Vec<usize> {
        let Work::ArrayConvolution { sides } = self.work else { return Vec::new() };
        sides.iter().zip(&self.shape).map(|(&side, &taps)| side.max(taps)).collect()
    }

    /// The rows that differ, which divide the rest.
    pub fn distinct_rows(&self) -> usize {
        let mut rows = self.rows;
        while self.place == Place::Device
            && self.size().saturating_mul(rows) > DISTINCT_POINTS
            && rows.is_multiple_of(2)
        {
            rows /= 2;
        }
        rows
    }

    pub fn label(&self) -> String {
        let sides = sides(&self.shape);
        let measure = match self.work {
            Work::Transform(Call::REAL) if self.shape.len() > 1 => return format!("real {sides}"),
            Work::Transform(_) | Work::FirstResult(_) => return sides,
            Work::Resampling { to } => return format!("{sides} to {to}"),
            Work::Frames { hop, .. } => return format!("{sides}, hop {hop}"),
            Work::Convolution(_) | Work::ArrayConvolution { .. } => return format!("{sides} taps"),
            Work::Divergence(measure) => measure,
        };
        let len = self.size();
        let size = if len.is_multiple_of(1_000_000) { format!("{len:e}") } else { sides };
        match measure {
            Measure::Kl => format!("K-L ({size})"),
            Measure::SparseKl => format!("K-L ({size}) (half zero)"),
            Measure::ScaledKl => format!("K-L ({size}) (scaled)"),
            Measure::Entropy => format!("entropy ({size})"),
            Measure::ScaledEntropy => format!("entropy ({size}) (scaled)"),
            Measure::Js => format!("J-S ({size})"),
            Measure::Logits(Logits::Plain) => format!("logits ({size})"),
            Measure::Logits(kind) => format!("logits ({size}) ({kind:?})").to_lowercase(),
            Measure::Pairs => format!("J-S pairs ({size})"),
        }
    }
}

/// Such as `480x640`.
pub(crate) fn sides(shape: &[usize]) -> String {
    Vec::from_iter(shape.iter().map(usize::to_string)).join("x")
}

pub(crate) fn lines(
    work: Work,
    rows: usize,
    lengths: impl IntoIterator<Item = usize>,
) -> Vec<Case> {
    lengths.into_iter().map(|len| Case::new(work, &[len], rows)).collect()
}

pub(crate) fn arrays(call: Call, shapes: &[&[usize]]) -> Vec<Case> {
    shapes.iter().map(|shape| Case::new(Work::Transform(call), shape, 1)).collect()
}
