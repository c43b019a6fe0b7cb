//! The valid part of the convolution of a real array with a kernel.

use anyhow::Result;
use reports::record::Side;
use suites::Pace;

use super::convolution::of_integers;
use super::{Accuracy, Convolution, Job, Precise};
use crate::runner::Runner;

pub struct ArrayConvolution<T> {
    /// Of the signal, the kernel and the output.
    pub shapes: [Vec<usize>; 3],
    pub arrays: Convolution<T>,
}

/// A box within a row-major array of this shape, from this element on.
#[derive(Clone, Copy)]
pub struct Part<'a>(pub &'a [usize], pub usize);

impl Part<'_> {
    /// The element with these indices.
    pub fn index(shape: &[usize], indices: impl IntoIterator<Item = usize>) -> usize {
        shape.iter().zip(indices).fold(0, |at, (side, index)| at * side + index)
    }

    /// Copies it, with these sides, to a part of another array.
    pub fn copy<T: Copy>(self, from: &[T], sides: &[usize], part: Part<'_>, to: &mut [T]) {
        let [side, inner @ ..] = sides else { return };
        if inner.is_empty() {
            return to[part.1..][..*side].copy_from_slice(&from[self.1..][..*side]);
        }
        let [step, to_step] = [self.0, part.0].map(|shape| shape[1..].iter().product::<usize>());
        for index in 0..*side {
            Part(&self.0[1..], self.1 + index * step).copy(
                from,
                inner,
                Part(&part.0[1..], part.1 + index * to_step),
                to,
            );
        }
    }
}

impl<T: Precise> ArrayConvolution<T> {
    pub fn new(shape: &[usize], taps: &[usize]) -> Result<Self> {
        let valid = Vec::from_iter(shape.iter().zip(taps).map(|(side, taps)| side + 1 - taps));
        let last = Part::index(shape, taps.iter().map(|taps| taps - 1));
        // With the kernel spread out to the signal's strides, the two are convolved as sequences.
        let arrays = Convolution::of(
            Pace::Whole(shape.iter().product()),
            [shape, taps].map(|sides| sides.iter().product()),
            |signal, kernel| {
                let (mut spread, mut exact) =
                    (vec![0.0; last + 1], vec![0.0; valid.iter().product()]);
                Part(taps, 0).copy(kernel, taps, Part(shape, 0), &mut spread);
                Part(shape, last).copy(
                    &of_integers(signal, &spread, 1)?,
                    &valid,
                    Part(&valid, 0),
                    &mut exact,
                );
                Ok(exact)
            },
        )?;
        Ok(Self { shapes: [shape.into(), taps.into(), valid], arrays })
    }
}

impl<T: Precise> Job for ArrayConvolution<T> {
    fn reset(&mut self) {
        self.arrays.reset();
    }

    fn check(&self, side: Side) -> Accuracy {
        self.arrays.check(side)
    }

    fn floor(&self) -> Result<Runner<Self>> {
        Ok(Box::new(|Self { arrays: Convolution { signal, output, .. }, .. }: &mut Self| {
            let len = output.len();
            output.copy_from_slice(&signal[..len]);
            Ok(())
        }))
    }
}
