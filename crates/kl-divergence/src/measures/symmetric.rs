//! Jensen-Shannon and Hellinger, from terms that are never negative.

use std::f64::consts::LN_2;

use super::divergence::Divergence;
use super::excess;
use super::form::{Form, Shifted};
use super::pair::{Pair, Scales};
use crate::Error;
use crate::input::Input;
use crate::reduce::{Kernel, Scale, Source};
use crate::simd::Vector;

/// Not generic, so that callers do not compile the sums again.
pub fn jensen_shannon(input: Input<2>, form: Form) -> Result<Shifted, Error> {
    jensen_shannon_of(input, form)
}

pub fn jensen_shannon_of(input: impl Source<2>, form: Form) -> Result<Shifted, Error> {
    half_sum(input, form, LN_2, |scales| JensenShannon::sum(input, scales, form))
}

pub fn squared_hellinger(input: Input<2>, form: Form) -> Result<Shifted, Error> {
    half_sum(input, form, 1.0, |scales| Ok(Hellinger(Scales::new(scales)).sums(input)?[0]))
}

/// Between distributions it cannot pass `bound`, and rounding may not either.
fn half_sum(
    input: impl Source<2>,
    form: Form,
    bound: f64,
    sum: impl Fn([Scale; 2]) -> Result<f64, Error>,
) -> Result<Shifted, Error> {
    match form {
        Form::AsGiven => form.evaluate(input, |scales| Ok(0.5 * sum(scales)?)),
        Form::Scaled => {
            Ok(Shifted::plain(bound.min(0.5 * sum(Scale::roughly_normalising(input)?)?)))
        }
    }
}

/// The excesses of p and of q over their mean m. They add (m − p) + (m − q) to the definition, which is 0.
pub struct JensenShannon;

impl Divergence<6> for JensenShannon {
    #[inline(always)]
    fn reduce<V: Vector>(pair: Pair<V>) -> [V; 6] {
        let (greater, lesser) = (pair.p.max(pair.q), pair.p.min(pair.q));
        let step = pair.difference().abs() * lesser.constant(0.5);
        let [lesser, d, u, rest] = excess::reduce(lesser, lesser + step, step.negated());
        [greater, step, lesser, d, u, rest]
    }

    #[inline(always)]
    fn value<V: Vector>([greater, step, lesser, d, u, rest]: [V; 6]) -> V {
        let of_lesser = excess::value([lesser, d, u, rest]);
        excess::value(excess::reduce_near(greater, step)) + of_lesser
    }
}

struct Hellinger(Scales);

impl Kernel<2, 1> for Hellinger {
    /// √p − √q is (p − q)/(√p + √q), which does not cancel.
    #[inline(always)]
    fn terms<V: Vector>(&self, weights: [V; 2]) -> [V; 1] {
        let pair = self.0.apply(weights);
        let roots = pair.p.sqrt() + pair.q.sqrt();
        let difference = (pair.difference() / roots).only_where(!roots.is_zero());
        [difference * difference]
    }
}
