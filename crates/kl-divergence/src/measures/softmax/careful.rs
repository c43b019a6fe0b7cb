//! Entropy and Kullback-Leibler divergence of the softmax of any logits, however extreme.
//!
//! Let x and y be the logits less an offset each, A = Σ eˣ, B = Σ eʸ and t = y − x. With ⟨·⟩ the mean
//! under the weights eˣ, and z = B/A − 1 = ⟨eᵗ − 1⟩, the divergence is both
//!
//! - ln(B/A) − ⟨t⟩, which cancels for close rows, and
//! - ⟨eᵗ − 1 − t⟩ − (z − ln(1 + z)), whose parts are of second order in t.
//!
//! One pass makes the sums for both, with the maxima as offsets. If the better form still cancels,
//! a second pass, in `f64`, moves the offset of y so that z is 0.

use super::{Softmaxes, lift, lift_for};
use crate::Error;
use crate::reduce::{Domain, Kernel, Source, Staged, Work, maxima};
use crate::short::Term;
use crate::simd::format::Format;
use crate::simd::{Exp, Mask, Vector, power_of_two, two_sum, x_minus_ln_1p};

pub fn entropy(input: Staged<1>) -> Result<f64, Error> {
    let [max] = maxima(input)?;
    let entropy = Entropy::<true> { max }.evaluate(input)?;
    if input.holds(entropy) {
        return Ok(entropy);
    }
    Entropy::<false> { max }.evaluate(input)
}

pub fn compare(given: Staged<2>, temperature: f64) -> Result<Softmaxes, Error> {
    let maxima = maxima(given)?;
    let (input, offsets) = given.cooled(maxima, temperature);
    let first = Divergence::<true> { offsets }.estimate(input)?;
    let unit = power_of_two(-lift_for(if input.is_f32() { f32::BIAS } else { f64::BIAS }));
    let ln_totals = first.totals.map(|total| (total * unit).ln().max(0.0));
    Ok(Softmaxes {
        divergence: refine(input, offsets, first)?,
        maxima,
        ln_totals,
        not_before: [0; 2],
    })
}

fn refine(input: Staged<2>, [a_max, b_max]: [f64; 2], first: Estimate) -> Result<f64, Error> {
    if input.resolves(first.value, first.magnitude) {
        return Ok(first.value);
    }
    let mut pairs = input.values();
    if first.value == 0.0 && pairs.all(|[a, b]| a == b) {
        return Ok(0.0);
    }
    let centre = if first.value.is_finite() {
        first.ln_ratio
    } else if input.values().any(|[a, b]| a.is_finite() && !b.is_finite()) {
        return Ok(f64::INFINITY);
    } else {
        0.0
    };
    let second = Divergence::<false> { offsets: [a_max, b_max + centre] }.estimate(input)?;
    let value =
        if second.value.is_finite() { second.value } else { of_huge_logits(input, [a_max, b_max]) };
    Ok(value.max(0.0))
}

/// The divergence of `f64` logits so far apart that their differences overflow the vector sums.
#[cold]
fn of_huge_logits(input: Staged<2>, [a_max, b_max]: [f64; 2]) -> f64 {
    let pairs = || input.values();
    let a_total: f64 = pairs().map(|[a, _]| (a - a_max).exp()).sum();
    let b_total: f64 = pairs().map(|[_, b]| (b - b_max).exp()).sum();
    let quarter = |logit: f64, max: f64| 0.25 * logit - 0.25 * max;
    let mean: f64 = pairs()
        .filter(|[a, _]| a.is_finite())
        .map(|[a, b]| (a - a_max).exp() / a_total * (quarter(a, a_max) - quarter(b, b_max)))
        .sum();
    4.0 * mean + (b_total / a_total).ln()
}

struct Entropy<const NATIVE: bool> {
    max: f64,
}

impl<const NATIVE: bool> Entropy<NATIVE> {
    /// ln A − ⟨x⟩. The greatest logits are counted apart, so that A − 1 keeps its digits.
    fn evaluate(&self, input: Staged<1>) -> Result<f64, Error> {
        let [peaks, peak_weight, rest, moment] = self.sums(input)?;
        let unit = peak_weight / peaks;
        Ok((peaks - 1.0 + rest / unit).ln_1p() - moment / (peak_weight + rest))
    }
}

impl<const NATIVE: bool> Kernel<1, 4> for Entropy<NATIVE> {
    const WORK: Work = Work::native_if(NATIVE);
    const DOMAIN: Domain = Domain::Logits;

    #[inline(always)]
    fn terms<V: Vector>(&self, logits: [V; 1]) -> [V; 4] {
        Spread.finish(Spread.prepare([logits[0].constant(self.max)], logits))
    }
}

/// The terms of the entropy, whose setting is the maximum: 1 and eˣ at a maximum, eˣ elsewhere, and eˣ·x.
pub struct Spread;

impl Term<1, 1, 3, 4> for Spread {
    const IMPOSSIBLE: f64 = f64::NEG_INFINITY;

    #[inline(always)]
    fn prepare<V: Vector>(&self, [max]: [V; 1], [a]: [V; 1]) -> [V; 3] {
        let (x, x_low) = two_sum(a, max.negated());
        let Exp { power, r } = Exp::new(x, x_low, lift::<V>());
        [x, power, r]
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, [x, power, r]: [V; 3]) -> [V; 4] {
        let (weight, peak) = (Exp { power, r }.value(), x.is_zero());
        [
            x.constant(1.0).only_where(peak),
            weight.only_where(peak),
            weight.only_where(!peak),
            (weight * x).only_where(!weight.is_zero()),
        ]
    }
}

struct Divergence<const NATIVE: bool> {
    offsets: [f64; 2],
}

struct Estimate {
    value: f64,
    /// The size that the rounding errors in `value` scale with.
    magnitude: f64,
    /// ln(B/A).
    ln_ratio: f64,
    /// A and B, lifted.
    totals: [f64; 2],
}

impl<const NATIVE: bool> Divergence<NATIVE> {
    fn estimate(&self, input: Staged<2>) -> Result<Estimate, Error> {
        let totals = input.sum(self)?;
        let [a_total, b_total, moment, excess] = totals.map(|total| total.sum.value());
        // Over many lanes and blocks, most of the rounding in the excess averages out.
        let noise = (2.0 * totals[3].squares.sqrt()).max(0.5 * excess) / a_total;
        let (mean, excess) = (moment / a_total, excess / a_total);
        let (z, totals) = (mean + excess, [a_total, b_total]);
        // The logarithm of a ratio near 1 would cancel against the mean, so a series takes its place.
        Ok(if (b_total / a_total - 1.0).abs() < 0.3 {
            let correction = x_minus_ln_1p(z);
            Estimate {
                value: excess - correction,
                magnitude: noise,
                ln_ratio: z - correction,
                totals,
            }
        } else {
            let ln_ratio = (b_total / a_total).ln();
            // The 1 stands for the rounding of the totals.
            Estimate {
                value: ln_ratio - mean,
                magnitude: 1.0 + ln_ratio.abs() + mean.abs(),
                ln_ratio,
                totals,
            }
        })
    }
}

/// Up to this t, eʸ is made as eˣ·eᵗ. Beyond it, eᵗ could overflow where eˣ underflows.
const MODERATE_T: f64 = 2.0;

impl<const NATIVE: bool> Kernel<2, 4, 5> for Divergence<NATIVE> {
    const MAY_CANCEL: bool = true;
    const WORK: Work = Work::native_if(NATIVE);
    const DOMAIN: Domain = Domain::Logits;

    /// t, which is NaN where only b is −∞, and the two exponentials: eˣ, and eᵗ or eʸ.
    #[inline(always)]
    fn prepare<V: Vector>(&self, [a, b]: [V; 2]) -> [V; 5] {
        let (x, x_low) = two_sum(a, a.constant(-self.offsets[0]));
        let (y, y_low) = two_sum(b, b.constant(-self.offsets[1]));
        let (impossible, limit) =
            (a.simd_eq(a.constant(f64::NEG_INFINITY)), a.constant(MODERATE_T));
        let t = impossible.select(limit, (y - x) + (y_low - x_low));
        let moderate = t.simd_lt(limit);
        let first = Exp::new(x, x_low, lift::<V>());
        let second = Exp::new(moderate.select(t, y), y_low.only_where(!moderate), lift::<V>());
        [t, first.power, first.r, second.power, second.r]
    }

    /// eˣ, eʸ, eˣ·t and eˣ·(eᵗ − 1 − t).
    #[inline(always)]
    fn terms<V: Vector>(&self, [t, x_power, x_r, power, r]: [V; 5]) -> [V; 4] {
        let p = Exp { power: x_power, r: x_r }.value();
        let moment = p * t;
        let second = Exp { power, r };

        // For small t the power is 1 and r is t, so that all but the tail cancels exactly.
        let t_power = power * t.constant(power_of_two(-lift::<V>()));
        let linear = t_power.mul_add(r, t_power - t.constant(1.0) - t);
        let excess = t_power.mul_add(second.tail(), linear);

        let moderate = t.simd_lt(t.constant(MODERATE_T));
        let q = Exp { power: moderate.select(p * t_power, power), r }.value();
        [p, q, moment, moderate.select(p * excess, q - p - moment)]
    }
}
