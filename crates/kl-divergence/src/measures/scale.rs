//! Finds the scales that normalise weights, or that bring their sums back from overflow and underflow.

use std::convert::Infallible;

use crate::input::Input;
use crate::reduce::{Kernel, Scale, Source, Sum, Work, threads};
use crate::simd::{Vector, power_of_two};
use crate::{Argument, Error, Float};

/// Sums outside this range are made again, `RESCUE` octaves nearer to 1.
const SAFE: std::ops::Range<f64> = power_of_two(-900)..power_of_two(1000);
const RESCUE: i32 = 200;

impl Scale {
    /// Those of totals that were summed in the input's own precision, if that held them.
    pub fn from_rough<const M: usize>(
        input: impl Source<M>,
        totals: [Sum; M],
    ) -> Result<[Self; M], Error> {
        match totals.iter().all(|total| input.holds(total.value())) {
            true => Ok(totals.map(|total| Self::new(0, total))),
            false => Self::normalising(input),
        }
    }

    /// As [`Self::normalising`], but good only to a rounding or two. A divergence loses just the square of that.
    pub fn roughly_normalising(input: impl Source<2>) -> Result<[Self; 2], Error> {
        Self::from_rough(input, RoughTotals.compensated_sums(input)?)
    }

    /// The scales that make each argument sum to 1.
    pub fn normalising<const M: usize>(input: impl Source<M>) -> Result<[Self; M], Error> {
        let mut totals = Totals([0; M]).compensated_sums(input)?;
        if let Some(which) = totals.iter().position(|total| total.value() == 0.0) {
            return Err(Error::ZeroTotal { argument: Argument::ALL[which] });
        }
        let exponents = totals.map(|total| rescue(total.value()));
        if exponents != [0; M] {
            totals = Totals(exponents).compensated_sums(input)?;
        }
        Ok(std::array::from_fn(|i| Self::new(exponents[i], totals[i])))
    }
}

/// The power of two that brings `sum` back to safety.
pub fn rescue(sum: f64) -> i32 {
    match sum.abs() {
        size if SAFE.contains(&size) => 0,
        size if size < SAFE.start => RESCUE,
        _ => -RESCUE,
    }
}

struct RoughTotals;

impl Kernel<2, 2> for RoughTotals {
    const WORK: Work = Work::Native;

    #[inline(always)]
    fn terms<V: Vector>(&self, weights: [V; 2]) -> [V; 2] {
        weights
    }
}

/// The sum of each argument, times these powers of two.
struct Totals<const M: usize>([i32; M]);

impl<const M: usize> Kernel<M, M> for Totals<M> {
    const EXACT: bool = true;
    const TWIN: Option<&str> = Some("Totals");

    fn scales(&self) -> [Scale; 2] {
        [self.0[0], self.0[M - 1]].map(Scale::shift)
    }

    #[inline(always)]
    fn terms<V: Vector>(&self, mut weights: [V; M]) -> [V; M] {
        for (weight, exponent) in weights.iter_mut().zip(self.0) {
            *weight = *weight * weight.constant(power_of_two(exponent));
        }
        weights
    }
}

pub fn divide_by_total<T: Float>(weights: &mut [T]) -> Result<(), Error> {
    let scale = normalising_one(Input::new([weights])?)?;
    let (shift, total) = (power_of_two(scale.exponent), scale.total.high);
    let Ok(()) = threads::for_each_chunk::<_, Infallible>(weights, 1, |_, chunk| {
        for weight in chunk {
            *weight = T::kl_round((*weight).into() * shift / total);
        }
        Ok(())
    });
    Ok(())
}

/// Not generic, so that callers do not compile the sum again.
fn normalising_one(input: Input<1>) -> Result<Scale, Error> {
    Scale::normalising(input).map(|[scale]| scale)
}
