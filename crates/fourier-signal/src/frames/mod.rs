//! What the short-time transform and Welch's method share: cutting frames from a signal, and transforming them.

mod channel;
mod sample;

pub use channel::{Channel, Signal};
pub use sample::{FrameFft, Sample};

use std::sync::OnceLock;

use bytemuck::Pod;
use fourier_simd::Isa;

use crate::range::{excess, peak};
use crate::spare::take;
use crate::{Complex, Error, Float, widened};

/// The bins of so many bytes are made at a time, where they are only a step to something else.
const BLOCK_BYTES: usize = 32 << 10;
/// A multiple of this many frames fills every vector.
const LANES: usize = 16;

/// Frames of `len` samples, which start `hop` apart.
#[derive(Clone, Copy, Debug)]
pub struct Framing {
    pub len: usize,
    pub hop: usize,
}

impl Framing {
    /// The frames that fit in so many samples.
    #[inline]
    pub fn count(self, samples: usize) -> usize {
        samples.checked_sub(self.len).map_or(0, |room| room / self.hop + 1)
    }

    /// The samples from the start of the first frame to the end of the last. There is at least one.
    #[inline]
    pub fn span(self, count: usize) -> usize {
        (count - 1) * self.hop + self.len
    }

    /// The same frames without any samples that lie between them.
    #[inline]
    pub fn gapless(self) -> Self {
        Self { hop: self.hop.min(self.len), ..self }
    }
}

/// Refuses frames that make no sense.
pub fn check_frames<T: Float>(window: &[T], hop: usize, fft_len: usize) -> Result<(), Error> {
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
pub fn block_frames<T>(bins: usize) -> usize {
    match BLOCK_BYTES / (bins * size_of::<Complex<T>>()) {
        few @ ..4 => few.max(1),
        frames => (frames / LANES).max(1) * LANES,
    }
}

/// The squared magnitudes of the bins, as far as the shorter slice goes.
pub fn squared<T: Float>(isa: Isa, bins: &[Complex<T>], power: &mut [T]) {
    isa.vectorize(
        #[inline(always)]
        || power.iter_mut().zip(bins).for_each(|(power, bin)| *power = bin.norm_sqr()),
    );
}

/// Whether a transform to or from these bins might underflow. One is nearly always enough to show that it will not.
pub fn is_faint<T: Float>(isa: Isa, bins: &[Complex<T>]) -> bool {
    let least = T::min_positive_value().sqrt();
    bins[bins.len() / 2].re.abs() < least && excess::<T>(peak::<T>(isa, bins)) < 0
}

/// What is in the cell, which is made if this is its first use. A failure is not kept.
pub fn kept<X>(cell: &OnceLock<X>, make: impl FnOnce() -> Result<X, Error>) -> Result<&X, Error> {
    cell.get().map_or_else(|| make().map(|made| cell.get_or_init(|| made)), Ok)
}

/// The reals that hold `len` of another type.
pub fn reals<T, X>(len: usize) -> usize {
    len.saturating_mul(size_of::<X>() / size_of::<T>())
}

/// [Takes](take) `len` of another type from a lent buffer.
pub fn take_as<'a, T: Float, X: Pod>(buffer: &mut &'a mut [T], len: usize) -> &'a mut [X] {
    bytemuck::cast_slice_mut(take(buffer, reals::<T, X>(len)))
}
