//! The arguments of a call, with their precision as data.
//!
//! Nothing behind the public functions is generic over the precision, so the vector code is
//! compiled once, here, and not again in every crate that calls it.

use std::ops::Range;

use crate::logit::Logits;
use crate::{Argument, Error, Logit};

/// The types that a distribution can be given in: `f32` and `f64`. It is sealed.
pub trait Float: Sealed + Logit + Copy + Send + Sync + Into<f64> {}

impl Float for f32 {}
impl Float for f64 {}

/// The names have a prefix, because they are in scope wherever [`Float`] is a bound.
pub trait Sealed: Sized {
    fn kl_erase<const M: usize>(slices: [&[Self]; M]) -> Input<'_, M>;
    fn kl_round(value: f64) -> Self;
    /// The slice, if it has this type.
    fn kl_borrow(logits: Logits<'_>) -> Option<&[Self]>;
    fn kl_erase_mut(slice: &mut [Self]) -> Output<'_>;
}

/// A slice to be written.
pub enum Output<'a> {
    F32(&'a mut [f32]),
    F64(&'a mut [f64]),
}

macro_rules! sealed {
    ($($type:ty = $variant:ident),*) => {$(
        impl Sealed for $type {
            #[inline]
            fn kl_erase<const M: usize>(slices: [&[Self]; M]) -> Input<'_, M> {
                Input::$variant(slices)
            }

            #[inline]
            fn kl_round(value: f64) -> Self {
                value as Self
            }

            #[inline]
            fn kl_borrow(logits: Logits<'_>) -> Option<&[Self]> {
                if let Logits::$variant(slice) = logits { Some(slice) } else { None }
            }

            fn kl_erase_mut(slice: &mut [Self]) -> Output<'_> {
                Output::$variant(slice)
            }
        }
    )*};
}

sealed!(f32 = F32, f64 = F64);

/// `M` slices, one or two, of the same length, which is not 0.
#[derive(Clone, Copy, PartialEq)]
pub enum Input<'a, const M: usize> {
    F32([&'a [f32]; M]),
    F64([&'a [f64]; M]),
}

impl<'a, const M: usize> Input<'a, M> {
    #[inline]
    pub(crate) fn new<T: Float>(slices: [&'a [T]; M]) -> Result<Self, Error> {
        common_length(slices.map(<[T]>::len))?;
        Ok(T::kl_erase(slices))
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
}

/// The one length of the arguments, which is not 0.
#[inline]
pub fn common_length<const M: usize>(lengths: [usize; M]) -> Result<usize, Error> {
    if let Some(empty) = lengths.iter().position(|&len| len == 0) {
        return Err(Error::Empty { argument: Argument::ALL[empty] });
    }
    let (first, second) = (lengths[0], lengths[M - 1]);
    (first == second).then_some(first).ok_or(Error::UnequalLengths { first, second })
}
