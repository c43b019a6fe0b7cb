//! Sums one block, and checks its weights on the way.

use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, f64x8};

use super::lanes::for_each_vector;
use super::{Domain, Kernel, Sum, Total};
use crate::input::Input;
use crate::simd::Load;
use crate::simd::isa::{Job, prefetch_beyond};
use crate::{Error, Float};

/// The vectors in a run.
const RUN: usize = 16;

pub struct Block<'a, K, const M: usize, const N: usize, const P: usize> {
    pub kernel: &'a K,
    pub input: Input<'a, M>,
    pub range: Range<usize>,
}

impl<K: Kernel<M, N, P>, const M: usize, const N: usize, const P: usize> Job
    for Block<'_, K, M, N, P>
{
    type Output = Result<[Total; N], Error>;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> Self::Output {
        match self.input {
            Input::F32(slices) => {
                if K::NATIVE {
                    self.sum::<f32, f32x16<S>>(simd, slices)
                } else {
                    self.sum::<f32, f64x8<S>>(simd, slices)
                }
            }
            Input::F64(slices) => self.sum::<f64, f64x8<S>>(simd, slices),
        }
    }
}

impl<K: Kernel<M, N, P>, const M: usize, const N: usize, const P: usize> Block<'_, K, M, N, P> {
    #[inline(always)]
    fn sum<T: Float, V: Load<T>>(
        &self,
        simd: V::Isa,
        slices: [&[T]; M],
    ) -> Result<[Total; N], Error> {
        let zero = V::splat(simd, Default::default());
        let mut lanes = [Sum { high: zero.to_f64x8(), low: zero.to_f64x8() }; N];
        let mut prepared = [[zero; P]; RUN];
        let mut greatest_bytes = zero.to_bytes();

        for start in self.range.clone().step_by(RUN * V::LEN) {
            let end = self.range.end.min(start + RUN * V::LEN);
            let run = slices.map(|slice| &slice[start..end]);
            // Each of the two loops fetches ahead for one argument, so that memory is never idle.
            for_each_vector(
                simd,
                run,
                K::DOMAIN.impossible(),
                #[inline(always)]
                |position, values: [V; M]| {
                    if M > 1 {
                        prefetch_beyond(run[0], position * V::LEN);
                    }
                    for value in values {
                        greatest_bytes = greatest_bytes.max(value.to_bytes());
                    }
                    prepared[position] = self.kernel.prepare(values);
                },
            );
            let mut sums = [zero; N];
            for (position, &values) in prepared[..(end - start).div_ceil(V::LEN)].iter().enumerate()
            {
                prefetch_beyond(run[M - 1], position * V::LEN);
                let terms = self.kernel.terms(values);
                for i in 0..N {
                    if K::EXACT { lanes[i].add(terms[i].to_f64x8()) } else { sums[i] += terms[i] }
                }
            }
            for i in 0..N {
                lanes[i].add(sums[i].to_f64x8());
            }
        }

        // The top byte of a negative, NaN or infinite number is at least 0x7f. Of the valid
        // weights, only −0 and the very largest are like that, so few blocks are looked at twice.
        let top_bytes = V::from_bytes(greatest_bytes).to_bits() >> (V::Element::BITS as u32 - 8);
        if K::DOMAIN == Domain::Weights && top_bytes.simd_ge(zero.integer(0x7f)).any_true() {
            check_weights(self.input, self.range.clone())?;
        }

        let mut totals = [Total::default(); N];
        for (total, lanes) in totals.iter_mut().zip(lanes) {
            for (&high, &low) in lanes.high.iter().zip(lanes.low.iter()) {
                total.merge(Total { sum: Sum { high, low }, squares: high * high });
            }
        }
        Ok(totals)
    }
}

#[cold]
fn check_weights<const M: usize>(input: Input<M>, range: Range<usize>) -> Result<(), Error> {
    match input.find(range, |weight| !(0.0..f64::INFINITY).contains(&weight)) {
        Some((argument, index, value)) => Err(Error::BadWeight { argument, index, value }),
        None => Ok(()),
    }
}
