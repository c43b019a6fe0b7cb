//! Cuts a kernel into a head and stages, as a filter takes it.

use alloc::vec::Vec;
use core::fmt;
use core::ops::Range;
use core::panic::{RefUnwindSafe, UnwindSafe};

use super::spectral::Spectral;
use super::stage::Voice;
use super::taps::Head;
use super::{Sample, check_not_empty};
use crate::Error;
use crate::base::try_reserve;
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
    pub(super) channels: usize,
    pub(super) machine: Machine,
}

/// A kernel that a filter can change to without allocating.
#[derive(Clone)]
pub struct PreparedKernel<S: Sample> {
    pub(super) preparer: Preparer,
    /// All of them are there, or none.
    pub(super) channels: Vec<Option<Kernel<S>>>,
}

// Nothing in it changes through a shared reference, which the compiler cannot see behind the kernels' trait.
impl<S: Sample> UnwindSafe for PreparedKernel<S> {}
impl<S: Sample> RefUnwindSafe for PreparedKernel<S> {}

#[derive(Clone)]
pub struct Kernel<S: Sample> {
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
        self.prepare_each(&[kernel])
    }

    /// Likewise with one kernel for all the filter's channels, or one for each.
    ///
    /// # Errors
    /// As for [`prepare`](Self::prepare), or if there is another number of kernels.
    pub fn prepare_each<S: Sample>(self, kernels: &[&[S]]) -> Result<PreparedKernel<S>, Error> {
        let channels =
            self.for_each(kernels, |kernel| self.cut(kernel, &mut self.transforms()?).map(Some))?;
        Ok(PreparedKernel { preparer: self, channels })
    }

    /// Checks the kernels, and then makes something of each channel's.
    pub(super) fn for_each<S, X>(
        self,
        kernels: &[&[S]],
        make: impl Fn(&[S]) -> Result<X, Error>,
    ) -> Result<Vec<X>, Error> {
        if kernels.len() != 1 && kernels.len() != self.channels {
            return Err(Error::WrongLength {
                name: "kernels",
                len: kernels.len(),
                needed: self.channels,
            });
        }
        for kernel in kernels {
            check_not_empty("kernel", kernel)?;
            if kernel.len() > self.taps {
                return Err(Error::KernelTooLong { len: kernel.len(), limit: self.taps });
            }
        }
        let mut all = Vec::new();
        try_reserve(&mut all, self.channels)?;
        for kernel in kernels.iter().cycle().take(self.channels) {
            all.push(make(kernel)?);
        }
        Ok(all)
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
        Ok(Kernel { head, voices: voices.collect::<Result<_, _>>()? })
    }
}

impl<S: Sample> fmt::Debug for PreparedKernel<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("PreparedKernel")
            .field(&self.channels[0].as_ref().map(|_| self.preparer))
            .finish()
    }
}
