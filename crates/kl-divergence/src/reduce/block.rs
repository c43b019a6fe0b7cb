//! Sums one block, and checks its weights on the way.

use std::ops::Range;

use fourier_simd::Vector as _;

use super::lanes::for_each_vector;
use super::{Domain, Kernel, Sum, Total, Work};
use crate::input::Input;
use crate::simd::isa::{Job, prefetch_beyond};
use crate::simd::{Mask, Simd, Vector};
use crate::{Error, Float};

/// The vectors in a run.
pub const RUN: usize = 16;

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
        slices: [&[T]; M],
    ) -> Result<[Total; N], Error> {
        let zero = V::filled(simd, 0.0);
        let mut lanes = [Sum { high: zero.to_doubles(), low: zero.to_doubles() }; N];
        let mut prepared = [[zero; P]; RUN];
        let (mut greatest_bytes, mut squares) = (zero, [zero.to_doubles(); N]);

        for start in self.range.clone().step_by(RUN * V::LANES) {
            let end = self.range.end.min(start + RUN * V::LANES);
            let run = slices.map(|slice| &slice[start..end]);
            // Each of the two loops fetches ahead for one argument, so that memory is never idle.
            for_each_vector(
                simd,
                run,
                [K::DOMAIN.impossible(); M],
                #[inline(always)]
                |position, values: [V; M]| {
                    if M > 1 {
                        prefetch_beyond(run[0], position * V::LANES);
                    }
                    for value in values {
                        greatest_bytes = greatest_bytes.max_bytes(value);
                    }
                    prepared[position] = self.kernel.prepare(values);
                },
            );
            let (mut sums, count) = ([zero; N], (end - start).div_ceil(V::LANES));
            for (position, values) in prepared[..count].iter_mut().enumerate() {
                prefetch_beyond(run[M - 1], position * V::LANES);
                let terms = self.kernel.terms(*values);
                if K::MAY_CANCEL {
                    values[0] = terms[0];
                }
                for i in 0..N {
                    if K::EXACT {
                        lanes[i].add(terms[i].to_doubles())
                    } else {
                        sums[i] = sums[i] + terms[i]
                    }
                }
            }
            for i in 0..N {
                lanes[i].add(sums[i].to_doubles());
            }
            // The parts of a sum are its runs' lanes. A short one has too few of those to show that it cancels.
            if K::MAY_CANCEL && self.range.len() <= RUN * V::LANES {
                for values in &prepared[..count] {
                    squares[0] = squares[0] + (values[0] * values[0]).to_doubles();
                }
            } else {
                for i in 0..N {
                    squares[i] = sums[i].to_doubles().mul_add(sums[i].to_doubles(), squares[i]);
                }
            }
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
