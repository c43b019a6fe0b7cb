//! The axes of a convolution of arrays, checked once.

use alloc::vec::Vec;
use core::ops::Range;

use super::cuts::PerAxis;
use super::{Mode, check_kernel};
use crate::Error;
use crate::problem::Geometry;

/// Each triple is for the signal, the kernel and the output.
#[derive(Clone, Debug)]
pub struct ConvolvedAxis {
    pub lens: [usize; 3],
    pub strides: [usize; 3],
    /// Whether the caller asked for a convolution along it.
    pub is_listed: bool,
    /// Whether each output along it has its own kernel, in place of a convolution. The signal then has as many
    /// indices, or one that they share.
    pub is_paired: bool,
    /// The index in the full convolution of the first output.
    pub first: usize,
}

impl ConvolvedAxis {
    /// From the outermost. Only those that are `listed`, or else all of them, are convolved.
    pub fn all(
        signal: &[usize],
        kernel: &[usize],
        listed: Option<&[usize]>,
        mode: Mode,
    ) -> Result<Vec<Self>, Error> {
        let listed = Geometry::of_any_size(signal, listed)?;
        let refuse = |reason| {
            Err(Error::WrongKernel { kernel: kernel.into(), signal: signal.into(), reason })
        };
        if Geometry::of_any_size(kernel, None)?.shape().len() != signal.len() {
            return refuse("they need the same number of axes");
        }
        let mut axes = Vec::new();
        for (axis, (&len, &taps)) in signal.iter().zip(kernel).enumerate() {
            let is_listed = listed.axes().contains(&axis);
            // Convolving one sample with the whole kernel is the same as sharing it.
            let is_paired = taps > 1 && (!is_listed || len == 1 && mode != Mode::Same);
            if is_paired && len > 1 && len != taps {
                return refuse(
                    "along an axis that is not convolved, their lengths must be equal or 1",
                );
            }
            check_kernel(if is_paired { 1 } else { taps })?;
            let window = match mode {
                _ if is_paired => 0..taps,
                _ => mode.window(len, taps),
            };
            axes.push(Self {
                lens: [len, taps, window.len()],
                strides: [0; 3],
                is_listed,
                is_paired,
                first: window.start,
            });
        }
        let exceeds = |[a, b]: [usize; 2]| {
            axes.iter().any(|axis| axis.lens[a] > axis.lens[b] && axis.lens[b] > 1)
        };
        if mode == Mode::Valid && exceeds([0, 1]) && exceeds([1, 0]) {
            return refuse(
                "for `Valid`, one must be at least as long as the other along every axis",
            );
        }
        Geometry::of_any_size(&Vec::from_iter(axes.iter().map(|axis| axis.lens[2])), None)?;
        axes.iter_mut().rfold([1; 3], |strides, axis| {
            axis.strides = strides;
            [0, 1, 2].map(|array| strides[array] * axis.lens[array])
        });
        Ok(axes)
    }

    /// The one axis of a convolution that gives this window of the full one.
    pub fn of_sequences(len: usize, taps: usize, window: Range<usize>) -> Self {
        let (lens, first) = ([len, taps, window.len()], window.start);
        Self { lens, strides: [1; 3], is_listed: true, is_paired: false, first }
    }

    /// The taps that each output takes along it, away from the ends.
    pub fn taps(&self) -> usize {
        if self.is_paired { 1 } else { self.lens[1] }
    }

    /// Whether one signal meets a kernel for each of its indices.
    pub fn is_bank(&self) -> bool {
        self.is_paired && self.lens[0] == 1
    }

    /// The least length of a block that gives all the outputs along it. It needs room only for what would wrap round
    /// onto them.
    pub fn whole(&self) -> usize {
        let Self { lens: [len, taps, outputs], first, .. } = *self;
        (len + taps - 1 - first).max(first + outputs).max(taps).max(len)
    }

    /// The index in the signal that the first tap meets for one output. It may be past the signal's end.
    pub fn place(&self, output: usize) -> usize {
        if self.is_bank() { 0 } else { self.first + output }
    }
}

/// The fewest axes that make the same convolution, of which one is not paired. Their strides count reals, where a sample
/// has so many `parts`.
pub fn simplified(axes: &[ConvolvedAxis], parts: usize) -> PerAxis<ConvolvedAxis> {
    let mut fewest = PerAxis::<ConvolvedAxis>::new();
    for axis in axes.iter().filter(|axis| axis.lens != [1; 3]) {
        let mut axis =
            ConvolvedAxis { strides: axis.strides.map(|stride| stride * parts), ..*axis };
        if let Some(outer) = fewest.last().filter(|outer| outer.lens[1] == 1 && axis.lens[1] == 1) {
            axis.lens = [0, 1, 2].map(|array| axis.lens[array] * outer.lens[array]);
            fewest.pop();
        }
        fewest.push(axis);
    }
    if fewest.iter().all(|axis| axis.is_paired) {
        fewest
            .push(ConvolvedAxis { strides: [parts; 3], ..ConvolvedAxis::of_sequences(1, 1, 0..1) });
    }
    fewest
}

/// The elements in the signal, the kernel and the output.
pub fn sizes(axes: &[ConvolvedAxis]) -> [usize; 3] {
    [0, 1, 2].map(|array| axes.first().map_or(1, |axis| axis.lens[array] * axis.strides[array]))
}
