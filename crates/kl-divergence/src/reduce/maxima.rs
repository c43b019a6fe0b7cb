//! The greatest logit of each argument, which a softmax needs first. The same pass checks them.

use super::Staged;
use super::lanes::for_each_vector;
use crate::input::Input;
use crate::simd::isa::{Job, prefetch_beyond};
use crate::simd::{Mask, Simd, Vector};
use crate::{Argument, Error, Float};

pub fn maxima<const M: usize>(logits: Staged<M>) -> Result<[f64; M], Error> {
    let maxima = logits.fold(
        [f64::NEG_INFINITY; M],
        |input, start| Block { input, start }.dispatch(),
        |maxima, block| *maxima = std::array::from_fn(|i| maxima[i].max(block[i])),
    )?;
    match maxima.iter().position(|&max| max == f64::NEG_INFINITY) {
        Some(which) => Err(Error::NoFiniteLogit { argument: Argument::ALL[which], row: None }),
        None => Ok(maxima),
    }
}

struct Block<'a, const M: usize> {
    input: Input<'a, M>,
    /// Its place in the row.
    start: usize,
}

impl<const M: usize> Job for Block<'_, M> {
    type Output = Result<[f64; M], Error>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        let (maxima, valid) = match self.input {
            Input::F32(slices) => self.scan::<f32, S::F32>(simd, slices),
            Input::F64(slices) => self.scan::<f64, S::F64>(simd, slices),
        };
        let bad = |logit: f64| logit.is_nan() || logit == f64::INFINITY;
        if !valid && let Some((argument, index, value)) = self.input.find(0..self.input.len(), bad)
        {
            return Err(Error::BadLogit { argument, row: None, index: self.start + index, value });
        }
        Ok(maxima)
    }
}

impl<const M: usize> Block<'_, M> {
    /// The maxima, and whether every logit is valid.
    #[inline(always)]
    fn scan<T: Float, V: Vector<Real = T>>(
        &self,
        simd: V::Token,
        slices: [&[T]; M],
    ) -> ([f64; M], bool) {
        let infinity = V::filled(simd, f64::INFINITY);
        let mut greatest = [infinity.negated(); M];
        let mut valid = infinity.simd_eq(infinity);
        for_each_vector(
            simd,
            slices,
            [f64::NEG_INFINITY; M],
            #[inline(always)]
            |position, logits: [V; M]| {
                for i in 0..M {
                    prefetch_beyond(slices[i], position * V::LANES);
                    greatest[i] = greatest[i].max(logits[i]);
                    valid = valid & logits[i].simd_lt(infinity);
                }
            },
        );
        let mut maxima = [0.0; M];
        for i in 0..M {
            maxima[i] = greatest[i]
                .across(
                    #[inline(always)]
                    |a, b| a.max(b),
                )
                .first();
        }
        (maxima, !(!valid).any_true())
    }
}
