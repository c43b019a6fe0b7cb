//! Cuts a kernel into a head and stages, as a filter takes it.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;

use super::spectral::Spectral;
use super::stage::Voice;
use super::taps::Head;
use super::{Sample, check_not_empty};
use crate::Error;
use crate::plan::Machine;

/// Each stage's partitions are this many times the last's.
const GROWTH: usize = 8;

/// No partition is longer than this many ticks, since its transform is done within one.
const MOST_TICKS: usize = 64;

/// Makes kernels for [`Filter::swap`](super::Filter::swap). That takes time and memory, so this can be
/// copied to another thread than the filter's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Preparer {
    pub(super) taps: usize,
    pub(super) tick: usize,
    pub(super) machine: Machine,
}

/// A kernel that a filter can change to without allocating.
#[derive(Clone)]
pub struct PreparedKernel<S: Sample>(pub(super) Option<Kernel<S>>);

#[derive(Clone)]
pub struct Kernel<S: Sample> {
    pub preparer: Preparer,
    pub head: Head<S>,
    /// One for each stage.
    pub voices: Vec<Voice<S>>,
}

impl Preparer {
    /// The taps that are summed directly.
    pub(super) fn head_len(self) -> usize {
        if self.taps <= 2 * self.tick { self.taps } else { self.tick }
    }

    /// The taps of each stage, and the length of its partitions.
    pub(super) fn stages(self) -> impl Iterator<Item = (Range<usize>, usize)> {
        let (Self { taps, tick, .. }, mut start, mut next) = (self, self.head_len(), self.tick);
        core::iter::from_fn(move || {
            let (first, partition) = (start, next);
            next *= GROWTH;
            // A longer stage pays only if it has a few partitions.
            start =
                if next > MOST_TICKS * tick || taps < 4 * next { taps } else { 2 * next - tick };
            (first < taps).then_some((first..start, partition))
        })
    }

    /// Makes a kernel ready for the filter that this came from, or for one made with the same lengths.
    ///
    /// # Errors
    /// If the kernel is empty or longer than that filter's first, or memory runs out.
    pub fn prepare<S: Sample>(self, kernel: &[S]) -> Result<PreparedKernel<S>, Error> {
        check_not_empty("kernel", kernel)?;
        if kernel.len() > self.taps {
            return Err(Error::KernelTooLong { len: kernel.len(), limit: self.taps });
        }
        Ok(PreparedKernel(Some(self.cut(kernel, &mut self.transforms()?)?)))
    }

    /// One for each stage.
    pub(super) fn transforms<S: Sample>(self) -> Result<Vec<Spectral<S>>, Error> {
        self.stages().map(|(_, partition)| Spectral::new(2 * partition, self.machine)).collect()
    }

    pub(super) fn cut<S: Sample>(
        self,
        kernel: &[S],
        transforms: &mut [Spectral<S>],
    ) -> Result<Kernel<S>, Error> {
        let part =
            |taps: Range<usize>| &kernel[taps.start.min(kernel.len())..taps.end.min(kernel.len())];
        let isa = self.machine.isa;
        let voices = self.stages().zip(transforms).map(|((taps, partition), fft)| {
            Voice::new(part(taps.clone()), taps.len().div_ceil(partition), fft, isa)
        });
        let head = Head::new(part(0..self.head_len()), isa)?;
        Ok(Kernel { preparer: self, head, voices: voices.collect::<Result<_, _>>()? })
    }
}

impl<S: Sample> fmt::Debug for PreparedKernel<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PreparedKernel")
            .field(&self.0.as_ref().map(|kernel| kernel.preparer))
            .finish()
    }
}
