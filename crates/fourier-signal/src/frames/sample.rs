//! All that differs between real and complex samples.

use std::ops::{AddAssign, Mul, Sub};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use fourier::{Buffers, Direction, Fft, Layout, RealFft, Scratch};
use fourier_simd::Isa;

use super::{block_frames, kept};
use crate::range::Parts;
use crate::{Complex, Error, Float};

/// The transforms of frames times a window. Zeros follow a window that is shorter than the transform.
#[derive(Clone, Debug)]
pub struct FrameFft<T: Float> {
    /// Making an `Arc<[T]>` would copy it, and abort if memory ran out.
    pub window: Arc<Vec<T>>,
    pub len: usize,
    /// For real frames that lie one after another, and for those that start a hop apart if that differs.
    packed: RealFft<T>,
    sliding: Option<RealFft<T>>,
    /// It is planned when it is first used.
    complex: Arc<OnceLock<Fft<T>>>,
    pub isa: Isa,
}

impl<T: Float> FrameFft<T> {
    pub fn new(fft: RealFft<T>, window: Arc<Vec<T>>, hop: usize) -> Result<Self, Error> {
        let (len, packed) = (fft.len(), fft.with_window(&window)?);
        let slide =
            || packed.clone().with_layouts(Layout::packed().every(hop as isize), Layout::packed());
        let sliding = (hop != window.len()).then(slide).transpose()?;
        Ok(Self { window, len, packed, sliding, complex: Arc::default(), isa: Isa::best() })
    }

    fn complex(&self) -> Result<&Fft<T>, Error> {
        kept(&self.complex, || Ok(Fft::new(self.len)?))
    }
}

/// A stream has its own scratch, so that it takes no lock. That is only wrong if there was no memory for it.
fn scratch_error(error: fourier::Error) -> Error {
    match error {
        fourier::Error::WrongScratch { needed_bytes: bytes, .. } => Error::OutOfMemory { bytes },
        other => other.into(),
    }
}

/// A real or a complex sample.
pub trait Sample<T: Float>:
    Parts<T> + Pod + Default + AddAssign + Sub<Output = Self> + Mul<T, Output = Self>
{
    /// The reals in one.
    const PARTS: usize;

    /// Undoes [`Parts::parts`].
    fn from_parts(parts: [T; 2]) -> Self;

    /// The bins of a transform of this length.
    fn bins(fft_len: usize) -> usize;

    /// For a stream.
    fn scratch(fft: &FrameFft<T>) -> Result<Scratch<T>, Error>;

    /// Transforms frames that start `step` apart, which is either the hop or the length of the window. With scratch, it is
    /// the length.
    fn forward(
        fft: &FrameFft<T>,
        frames: &[Self],
        step: usize,
        bins: &mut [Complex<T>],
        scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error>;

    /// The frames that have these bins, each times the window again. The window is as long as the transform.
    fn inverse(
        fft: &FrameFft<T>,
        bins: &[Complex<T>],
        frames: &mut [Self],
        scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error>;
}

impl<T: Float> Sample<T> for T {
    const PARTS: usize = 1;

    #[inline(always)]
    fn from_parts([real, _]: [T; 2]) -> Self {
        real
    }

    fn bins(fft_len: usize) -> usize {
        fft_len / 2 + 1
    }

    fn scratch(fft: &FrameFft<T>) -> Result<Scratch<T>, Error> {
        Ok(fft.packed.make_scratch())
    }

    #[inline]
    fn forward(
        fft: &FrameFft<T>,
        frames: &[T],
        step: usize,
        bins: &mut [Complex<T>],
        scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error> {
        let fft = fft.sliding.as_ref().filter(|_| step != fft.window.len()).unwrap_or(&fft.packed);
        match scratch {
            Some(scratch) => fft.forward_with_scratch(frames, bins, scratch),
            None => fft.forward_into(frames, bins),
        }
        .map_err(scratch_error)
    }

    fn inverse(
        fft: &FrameFft<T>,
        bins: &[Complex<T>],
        frames: &mut [T],
        scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error> {
        match scratch {
            Some(scratch) => fft.packed.inverse_with_scratch(bins, frames, scratch),
            None => fft.packed.inverse_into(bins, frames),
        }
        .map_err(scratch_error)
    }
}

impl<T: Float> Sample<T> for Complex<T> {
    const PARTS: usize = 2;

    #[inline(always)]
    fn from_parts([re, im]: [T; 2]) -> Self {
        Self::new(re, im)
    }

    fn bins(fft_len: usize) -> usize {
        fft_len
    }

    fn scratch(fft: &FrameFft<T>) -> Result<Scratch<T>, Error> {
        Ok(fft.complex()?.make_scratch())
    }

    fn forward(
        fft: &FrameFft<T>,
        frames: &[Self],
        step: usize,
        bins: &mut [Self],
        mut scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error> {
        let (complex, window, at_once) =
            (fft.complex()?, &fft.window[..], block_frames::<T>(fft.len));
        // A block is windowed and then transformed in place, while it is in the cache.
        for (index, block) in bins.chunks_mut(at_once * fft.len).enumerate() {
            let frames = &frames[index * at_once * step..];
            fft.isa.vectorize(
                #[inline(always)]
                || {
                    for (row, frame) in block.chunks_mut(fft.len).zip(0..) {
                        let (row, padding) = row.split_at_mut(window.len());
                        for ((to, &x), &weight) in
                            row.iter_mut().zip(&frames[frame * step..]).zip(window)
                        {
                            *to = x * weight;
                        }
                        padding.fill(Self::default());
                    }
                },
            );
            match &mut scratch {
                Some(scratch) => {
                    complex.run_with_scratch(Direction::Forward, Buffers::InPlace(block), scratch)
                }
                None => complex.forward(block),
            }
            .map_err(scratch_error)?;
        }
        Ok(())
    }

    fn inverse(
        fft: &FrameFft<T>,
        bins: &[Self],
        frames: &mut [Self],
        scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error> {
        let complex = fft.complex()?;
        match scratch {
            Some(scratch) => complex.run_with_scratch(
                Direction::Inverse,
                Buffers::OutOfPlace(bins, frames),
                scratch,
            ),
            None => complex.inverse_into(bins, frames),
        }
        .map_err(scratch_error)?;
        let window = &fft.window[..];
        fft.isa.vectorize(
            #[inline(always)]
            || {
                for frame in frames.chunks_mut(fft.len) {
                    frame.iter_mut().zip(window).for_each(|(x, &weight)| *x *= weight);
                }
            },
        );
        Ok(())
    }
}
