//! The arguments of a call, with their precision as data.
//!
//! Nothing behind the public functions is generic over the precision, so the vector code is
//! compiled once, here, and not again in every crate that calls it.

use std::ops::Range;

use crate::{Argument, Error};

/// The types that a distribution can be given in: `f32` and `f64`. It is sealed.
pub trait Float: Sealed + Copy + Send + Sync + Into<f64> {}

impl Float for f32 {}
impl Float for f64 {}

pub trait Sealed: Sized {
    fn erase<const M: usize>(slices: [&[Self]; M]) -> Input<'_, M>;
    fn round_from(value: f64) -> Self;
}

impl Sealed for f32 {
    fn erase<const M: usize>(slices: [&[Self]; M]) -> Input<'_, M> {
        Input::F32(slices)
    }

    #[inline]
    fn round_from(value: f64) -> Self {
        value as f32
    }
}

impl Sealed for f64 {
    fn erase<const M: usize>(slices: [&[Self]; M]) -> Input<'_, M> {
        Input::F64(slices)
    }

    #[inline]
    fn round_from(value: f64) -> Self {
        value
    }
}

/// `M` slices, one or two, of the same length, which is not 0.
#[derive(Clone, Copy, PartialEq)]
pub enum Input<'a, const M: usize> {
    F32([&'a [f32]; M]),
    F64([&'a [f64]; M]),
}

impl<'a, const M: usize> Input<'a, M> {
    pub(crate) fn new<T: Float>(slices: [&'a [T]; M]) -> Result<Self, Error> {
        if let Some(empty) = slices.iter().position(|slice| slice.is_empty()) {
            return Err(Error::Empty { argument: Argument::ALL[empty] });
        }
        let (first, second) = (slices[0].len(), slices[M - 1].len());
        if first != second {
            return Err(Error::UnequalLengths { first, second });
        }
        Ok(T::erase(slices))
    }

    pub(crate) fn len(self) -> usize {
        match self {
            Self::F32(slices) => slices[0].len(),
            Self::F64(slices) => slices[0].len(),
        }
    }

    /// The values at each index in `range`, for the rare paths that need no speed.
    pub(crate) fn values(self, range: Range<usize>) -> impl Iterator<Item = [f64; M]> {
        range.map(move |index| match self {
            Self::F32(slices) => slices.map(|slice| slice[index].into()),
            Self::F64(slices) => slices.map(|slice| slice[index]),
        })
    }

    /// The argument, index and value of the first number in `range` that is `bad`.
    pub(crate) fn find(
        self,
        range: Range<usize>,
        bad: impl Fn(f64) -> bool,
    ) -> Option<(Argument, usize, f64)> {
        self.values(range.clone()).zip(range).find_map(|(values, index)| {
            let which = values.iter().position(|&value| bad(value))?;
            Some((Argument::ALL[which], index, values[which]))
        })
    }

    /// Whether a sum made in the input's own precision is clear of its overflow and underflow.
    pub(crate) fn holds(self, sum: f64) -> bool {
        let least = match self {
            Self::F32(_) => 1e-20,
            Self::F64(_) => 1e-270,
        };
        (least..1e300).contains(&sum.abs())
    }

    /// Whether `result` keeps the promised digits, when it is what is left of numbers of this
    /// `magnitude` that were rounded in the input's own precision.
    pub(crate) fn resolves(self, result: f64, magnitude: f64) -> bool {
        // The promises are 17 roundings of `f32` and 90 of `f64`; a term has two or three.
        let affordable_loss = match self {
            Self::F32(_) => 5.0,
            Self::F64(_) => 24.0,
        };
        self.holds(result) && magnitude <= affordable_loss * result.abs()
    }
}
