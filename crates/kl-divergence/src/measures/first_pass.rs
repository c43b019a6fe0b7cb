//! The one pass, in the input's own precision, that is enough for most entropies and divergences.
//!
//! It gives up, with `None`, if its sum cancels or leaves the range of the type.

use super::entropy::Surprise;
use super::in_lanes::checked;
use crate::Error;
use crate::reduce::{Kernel, Source, Sum, Total, Work};
use crate::short::Term;
use crate::simd::{Ln, Vector};

/// Σ p·ln(p/q) if `RELATIVE`, or else Σ p·ln(1/q). With one argument, q is p.
pub struct FirstPass<const RELATIVE: bool>;

impl<const RELATIVE: bool> FirstPass<RELATIVE> {
    pub fn as_given<const M: usize>(&self, input: impl Source<M>) -> Result<Option<f64>, Error> {
        let [Total { sum, squares }] = input.sum(self)?;
        Ok(Some(sum.value()).filter(|&sum| input.resolves(sum, 2.0 * squares.sqrt())))
    }

    /// The measure of w/Σw and v/Σv, and those two totals.
    pub fn scaled<const M: usize>(
        self,
        input: impl Source<M>,
    ) -> Result<(Option<f64>, [Sum; 2]), Error> {
        let [sum, w_total, v_total] = WithTotals(self).compensated_sums(input)?;
        let (w, v) = (w_total.value(), v_total.value());
        let mean = sum.value() / w;
        let correction = if RELATIVE { (v / w).ln() } else { v.ln() };
        // The 1 stands for the rounding of the totals.
        let magnitude = 1.0 + mean.abs() + correction.abs();
        let sound =
            input.holds(w) && input.holds(v) && input.resolves(mean + correction, magnitude);
        Ok((sound.then_some(mean + correction), [w_total, v_total]))
    }
}

impl<const RELATIVE: bool, const M: usize> Kernel<M, 1, 3> for FirstPass<RELATIVE> {
    const WORK: Work = Work::Native;
    const MAY_CANCEL: bool = true;
    const TWIN: Option<&str> = Some(if RELATIVE { "FirstPass<true>" } else { "FirstPass<false>" });

    #[inline(always)]
    fn prepare<V: Vector>(&self, weights: [V; M]) -> [V; 3] {
        let (p, q) = (weights[0], weights[M - 1]);
        let numerator = if RELATIVE { p } else { p.constant(1.0) };
        if M == 1 {
            return Surprise.prepare([numerator], [p]);
        }
        let Ln { k, u } = Ln::of_ratio_quickly(numerator, q, p);
        [p, k, u]
    }

    #[inline(always)]
    fn terms<V: Vector>(&self, prepared: [V; 3]) -> [V; 1] {
        Surprise.finish(prepared)
    }
}

/// The terms of the scaled divergence, and the two weights, for many distributions at once.
impl Term<2, 0, 4, 3> for FirstPass<true> {
    #[inline(always)]
    fn prepare<V: Vector>(&self, []: [V; 0], [w, v]: [V; 2]) -> [V; 4] {
        let Ln { k, u } = Ln::of_plain_ratio(w, v);
        [w, v, k.or_nan(v.simd_ge(w.min(w.least_normal()))), u]
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, [w, v, k, u]: [V; 4]) -> [V; 3] {
        let [w_checked, v] = checked([w, v]);
        [Surprise.finish([w, k, u])[0], w_checked, v]
    }
}

struct WithTotals<const RELATIVE: bool>(FirstPass<RELATIVE>);

impl<const RELATIVE: bool, const M: usize> Kernel<M, 3, 4> for WithTotals<RELATIVE> {
    const WORK: Work = Work::Native;
    const TWIN: Option<&str> =
        Some(if RELATIVE { "WithTotals<true>" } else { "WithTotals<false>" });

    #[inline(always)]
    fn prepare<V: Vector>(&self, weights: [V; M]) -> [V; 4] {
        let [w, k, u] = Kernel::prepare(&self.0, weights);
        [w, weights[M - 1], k, u]
    }

    #[inline(always)]
    fn terms<V: Vector>(&self, [w, v, k, u]: [V; 4]) -> [V; 3] {
        [Surprise.finish([w, k, u])[0], w, v]
    }
}
