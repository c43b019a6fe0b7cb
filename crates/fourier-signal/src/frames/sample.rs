//! All that differs between real and complex samples.

use std::ops::{AddAssign, Mul, Sub};
use std::sync::{Arc, OnceLock};

use bytemuck::Pod;
use fourier::{Fft, Layout, RealFft};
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
    pub packed: RealFft<T>,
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

    /// Transforms frames that start `step` apart, which is either the hop or the length of the window.
    fn forward(
        fft: &FrameFft<T>,
        frames: &[Self],
        step: usize,
        bins: &mut [Complex<T>],
    ) -> Result<(), Error>;

    /// The frames that have these bins, each times the window again. The window is as long as the transform.
    fn inverse(fft: &FrameFft<T>, bins: &[Complex<T>], frames: &mut [Self]) -> Result<(), Error>;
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

    #[inline]
    fn forward(
        fft: &FrameFft<T>,
        frames: &[T],
        step: usize,
        bins: &mut [Complex<T>],
    ) -> Result<(), Error> {
        let sliding = fft.sliding.as_ref().filter(|_| step != fft.window.len());
        Ok(sliding.unwrap_or(&fft.packed).forward_into(frames, bins)?)
    }

    fn inverse(fft: &FrameFft<T>, bins: &[Complex<T>], frames: &mut [T]) -> Result<(), Error> {
        Ok(fft.packed.inverse_into(bins, frames)?)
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

    fn forward(
        fft: &FrameFft<T>,
        frames: &[Self],
        step: usize,
        bins: &mut [Self],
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
            complex.forward(block)?;
        }
        Ok(())
    }

    fn inverse(fft: &FrameFft<T>, bins: &[Self], frames: &mut [Self]) -> Result<(), Error> {
        fft.complex()?.inverse_into(bins, frames)?;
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
