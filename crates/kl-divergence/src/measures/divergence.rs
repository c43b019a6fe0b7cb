//! A divergence whose one term serves both a long sum and many short ones.

use std::marker::PhantomData;

use super::form::Form;
use super::pair::{Pair, Scales};
use crate::Error;
use crate::reduce::{Kernel, Scale, Source, Work};
use crate::short::Term;
use crate::simd::{Vector, power_of_two};

/// A sum of terms that are never negative, and are in proportion to the weights.
pub trait Divergence<const P: usize>: Sized + Sync {
    /// As [`Kernel::TWIN`].
    const TWIN: Option<&str> = None;

    fn reduce<V: Vector>(pair: Pair<V>) -> [V; P];

    fn value<V: Vector>(reduced: [V; P]) -> V;

    /// The sum for long arguments with these scales, in `f32` if that holds it.
    fn sum(input: impl Source<2>, mut scales: [Scale; 2], form: Form) -> Result<f64, Error> {
        let sum = |scales, is_native| {
            Ok::<_, Error>(
                Long { divergence: PhantomData::<Self>, scales: Scales::new(scales), is_native }
                    .sums(input)?[0],
            )
        };
        let is_ordinary =
            |scale: &Scale| scale.exponent == 0 && (1e-20..1e20).contains(&scale.total.high);
        if input.offers_f32() && scales.iter().all(is_ordinary) {
            let native = sum(scales, true)?;
            // The rounding of a factor adds its square.
            if input.holds(native) && (form == Form::AsGiven || native > 1e-7) {
                return Ok(native);
            } else if form == Form::Scaled {
                // So does that of a total that was summed in `f32`.
                scales = Scale::normalising(input)?;
            }
        }
        // This keeps the terms that could matter above the floor of the logarithm.
        let total = if form == Form::Scaled { power_of_two(100) } else { 1.0 };
        Ok(sum(scales.map(|scale| scale.to(total)), false)? / total)
    }
}

/// The settings are the factors that the two weights are multiplied by.
pub struct Short<D>(pub D);

impl<D: Divergence<P>, const P: usize> Term<2, 2, P> for Short<D> {
    #[inline(always)]
    fn prepare<V: Vector>(&self, factors: [V; 2], weights: [V; 2]) -> [V; P] {
        D::reduce(Pair::new(factors, weights))
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, reduced: [V; P]) -> [V; 1] {
        [D::value(reduced)]
    }
}

struct Long<D> {
    divergence: PhantomData<D>,
    scales: Scales,
    is_native: bool,
}

impl<D: Divergence<P>, const P: usize> Kernel<2, 1, P> for Long<D> {
    const WORK: Work = Work::Chosen;
    const TWIN: Option<&str> = D::TWIN;

    fn is_native(&self) -> bool {
        self.is_native
    }

    fn scales(&self) -> [Scale; 2] {
        self.scales.scales
    }

    #[inline(always)]
    fn prepare<V: Vector>(&self, weights: [V; 2]) -> [V; P] {
        D::reduce(self.scales.apply(weights))
    }

    #[inline(always)]
    fn terms<V: Vector>(&self, reduced: [V; P]) -> [V; 1] {
        [D::value(reduced)]
    }
}
