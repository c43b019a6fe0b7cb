//! Jensen-Shannon and Hellinger, from terms that are never negative.

use std::f64::consts::LN_2;

use super::form::{Form, Shifted};
use super::pair::Scales;
use crate::Error;
use crate::input::Input;
use crate::reduce::Kernel;
use crate::simd::Vector;

pub fn jensen_shannon(input: Input<2>, form: Form) -> Result<Shifted, Error> {
    half_sum(input, form, JensenShannon, LN_2)
}

pub fn squared_hellinger(input: Input<2>, form: Form) -> Result<Shifted, Error> {
    half_sum(input, form, Hellinger, 1.0)
}

/// Half the kernel's sum. Between distributions it cannot pass `bound`, and rounding may not either.
fn half_sum<K: Kernel<2, 1>>(
    input: Input<2>,
    form: Form,
    kernel: fn(Scales) -> K,
    bound: f64,
) -> Result<Shifted, Error> {
    form.evaluate(input, |scales| {
        let [sum] = kernel(Scales::new(scales)).sums(input)?;
        Ok(if form == Form::Scaled { bound.min(0.5 * sum) } else { 0.5 * sum })
    })
}

struct JensenShannon(Scales);

impl Kernel<2, 1> for JensenShannon {
    /// The two excesses add (m − p) + (m − q) to the definition, which is 0.
    #[inline(always)]
    fn terms<V: Vector>(&self, weights: [V; 2]) -> [V; 1] {
        let pair = self.0.apply(weights);
        [pair.with_mean().gap().excess + pair.swapped().with_mean().gap().excess]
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
