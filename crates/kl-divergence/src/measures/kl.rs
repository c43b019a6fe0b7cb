//! Kullback-Leibler divergence.
//!
//! Where the first pass gives up, a second sums terms that cannot cancel.

use super::divergence::Divergence;
use super::excess;
use super::first_pass::FirstPass;
use super::form::Form;
use super::pair::{Pair, Scales};
use crate::Error;
use crate::input::Input;
use crate::reduce::{Kernel, Scale, Source};
use crate::simd::{Mask, Vector, cold};

/// Not generic, so that callers do not compile the sums again.
pub fn divergence(input: Input<2>, form: Form) -> Result<f64, Error> {
    divergence_of(input, form)
}

pub fn divergence_of(input: impl Source<2>, form: Form) -> Result<f64, Error> {
    match form {
        Form::AsGiven => as_given(input),
        Form::Scaled => scaled(input),
    }
}

fn as_given(input: impl Source<2>) -> Result<f64, Error> {
    if let Some(divergence) = FirstPass::<true>.as_given(input)? {
        return Ok(divergence);
    }
    let careful = Form::AsGiven.evaluate(input, |scales| {
        let [mut sum, differences] = Split(Scales::new(scales)).compensated_sums(input)?;
        sum.merge(differences);
        Ok(sum.value())
    })?;
    Ok(careful.value())
}

fn scaled(input: impl Source<2>) -> Result<f64, Error> {
    match FirstPass::<true>.scaled(input)? {
        (Some(divergence), _) => Ok(divergence),
        (None, totals) => Excess::sum(input, Scale::from_rough(input, totals)?, Form::Scaled),
    }
}

/// Σ p·ln(p/q) − p + q: the divergence, if p and q have the same total.
pub struct Excess;

impl Divergence<4> for Excess {
    const TWIN: Option<&str> = Some("Excess");

    #[inline(always)]
    fn reduce<V: Vector>(pair: Pair<V>) -> [V; 4] {
        let [p, d, mut u, mut rest] = excess::reduce(pair.p, pair.q, pair.difference());
        let is_lost = pair.q.simd_lt(p.floor()) & !pair.w.is_zero();
        if is_lost.any_true() {
            cold();
            let whole = pair.unsupported().select(p.constant(f64::INFINITY), pair.gap().excess);
            (u, rest) = (u.only_where(!is_lost), is_lost.select(whole, rest));
        }
        [p, d, u, rest]
    }

    #[inline(always)]
    fn value<V: Vector>(reduced: [V; 4]) -> V {
        excess::value(reduced)
    }
}

/// p·ln(p/q) in two parts. Where p is near q, the part that cancels is p − q, which is exact.
struct Split(Scales);

impl Kernel<2, 2> for Split {
    const EXACT: bool = true;
    const TWIN: Option<&str> = Some("Split");

    fn scales(&self) -> [Scale; 2] {
        self.0.scales
    }

    #[inline(always)]
    fn terms<V: Vector>(&self, weights: [V; 2]) -> [V; 2] {
        let pair = self.0.apply(weights);
        let gap = pair.gap();
        [gap.near.select(gap.excess, gap.weighted_ln), (pair.p - pair.q).only_where(gap.near)]
    }
}
