//! Sums one block, and checks its weights on the way.

use std::ops::Range;

use fourier_simd::Vector as _;

use super::lanes::{RUN, in_two_loops, vectors_at};
use super::{Domain, Kernel, Sum, Total, Work};
use crate::input::Input;
use crate::simd::isa::{Job, prefetch_beyond};
use crate::simd::{Mask, Simd, Vector};
use crate::{Error, Float};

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
                if const { !matches!(K::WORK, Work::Double) } && self.kernel.is_native() {
                    return self.sum::<f32, S::F32>(simd, slices);
                }
                if const { matches!(K::WORK, Work::Native) } {
                    unreachable!("it is always native");
                }
                self.sum::<f32, S::F64>(simd, slices)
            }
            Input::F64(slices) => self.sum::<f64, S::F64>(simd, slices),
        }
    }
}

impl<K: Kernel<M, N, P>, const M: usize, const N: usize, const P: usize> Block<'_, K, M, N, P> {
    #[inline(always)]
    fn sum<T: Float, V: Vector>(
        &self,
        simd: V::Token,
        mut slices: [&[T]; M],
    ) -> Result<[Total; N], Error> {
        let zero = V::filled(simd, 0.0);
        let mut lanes = [Sum { high: zero.to_doubles(), low: zero.to_doubles() }; N];
        let (mut greatest_bytes, mut squares) = (zero, [zero.to_doubles(); N]);
        for slice in &mut slices {
            *slice = &slice[self.range.clone()];
        }
        let vectors = self.range.len().div_ceil(V::LANES);
        // The parts of a sum are its runs' lanes. A short one needs more of those to show that it cancels.
        let run = if K::MAY_CANCEL && self.range.len() <= 64 {
            1
        } else if V::IS_SINGLE {
            RUN
        } else {
            2 * RUN
        };
        let mut first = 0;
        while first < vectors {
            let mut sums = [zero; N];
            in_two_loops::<_, { 2 * RUN }>(
                // A kernel that has as many prepared values as arguments prepares nothing.
                P != M,
                first..vectors.min(first + run),
                #[inline(always)]
                |index| {
                    // Each of the two loops fetches ahead for one argument, so that memory is never idle.
                    if M > 1 {
                        prefetch_beyond(slices[0], index * V::LANES);
                    }
                    let values = vectors_at::<T, V, M>(simd, slices, index, K::DOMAIN.impossible());
                    for value in values {
                        greatest_bytes = greatest_bytes.max_bytes(value);
                    }
                    self.kernel.prepare(values)
                },
                #[inline(always)]
                |index, prepared| {
                    prefetch_beyond(slices[M - 1], index * V::LANES);
                    let terms = self.kernel.terms(prepared);
                    for i in 0..N {
                        if K::EXACT {
                            lanes[i].add(terms[i].to_doubles())
                        } else {
                            sums[i] = sums[i] + terms[i]
                        }
                    }
                },
            );
            for i in 0..if K::EXACT { 0 } else { N } {
                let part = sums[i].to_doubles();
                // A block's worth of `f32` loses nothing that matters in a plain sum of doubles.
                if V::IS_SINGLE {
                    lanes[i].high = lanes[i].high + part
                } else {
                    lanes[i].add(part)
                }
                if K::MAY_CANCEL {
                    // Doubles hold the sums of pairs of single lanes, which may already have cancelled.
                    squares[i] = match V::IS_SINGLE && run == 1 {
                        true => squares[i] + (sums[i] * sums[i]).to_doubles(),
                        false => part.mul_add(part, squares[i]),
                    };
                }
            }
            first += run;
        }

        // The top byte of a negative, NaN or infinite number is at least 0x7f. Of the valid
        // weights, only −0 and the very largest are like that, so few blocks are looked at twice.
        let limit = V::from_bits(zero.integer(0x7f << (8 * size_of::<V::Real>() - 8)));
        let ordinary = greatest_bytes.simd_ge(zero) & greatest_bytes.simd_lt(limit);
        if K::DOMAIN == Domain::Weights && (!ordinary).any_true() {
            check_weights(self.input, self.range.clone())?;
        }

        let mut totals = [Total::default(); N];
        for i in 0..N {
            totals[i] = Total { sum: lanes[i].across(), squares: squares[i].total().first() };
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
