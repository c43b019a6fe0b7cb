//! Amari's α-divergence.
//!
//! With a = (1 − α)/2 and b = (1 + α)/2, a term is (a·p + b·q − pᵃ·qᵇ)/(a·b). Negating α swaps p and
//! q, so let b ≤ ½. With x = b·ln(q/p), a times the term is both
//!
//! - (q − p) − (p·eˣ − p)/b, which cancels for small x, and
//! - (p·ln(p/q) − p + q) − p·(eˣ − 1 − x)/b, which cancels for large x, and has a limit at b = 0.

use super::form::Form;
use super::pair::Scales;
use crate::Error;
use crate::input::Input;
use crate::reduce::{Kernel, Scale};
use crate::simd::{Exp, Ln, Mask, Vector};

pub fn divergence(input: Input<2>, form: Form, alpha: f64) -> Result<f64, Error> {
    if !alpha.is_finite() {
        return Err(Error::BadAlpha { alpha });
    }
    let (a, b) = (0.5 * (1.0 + alpha.abs()), 0.5 * (1.0 - alpha.abs()));
    let sum = form.evaluate(input, |scales| {
        let [sum] = Alpha { scales: Scales::new(scales), swap: alpha > 0.0, a, b }.sums(input)?;
        // Rounding can leave a hair less than 0.
        Ok(if sum < 0.0 { 0.0 } else { sum })
    })?;
    Ok(sum.value())
}

/// Below ln 2, so that half of it needs no power of two in its exponential.
const SMALL_X: f64 = 0.69;
/// About the greatest number whose exponential is a double.
const GREATEST_EXPONENT: f64 = 709.0;

struct Alpha {
    scales: Scales,
    swap: bool,
    a: f64,
    b: f64,
}

impl Kernel<2, 1> for Alpha {
    #[inline(always)]
    fn terms<V: Vector>(&self, weights: [V; 2]) -> [V; 1] {
        let pair = self.scales.apply(weights);
        let pair = if self.swap { pair.swapped() } else { pair };
        let (p, gap) = (pair.p, pair.gap());
        if self.b == 0.0 {
            return [gap.excess];
        }
        let (over_a, over_b) = (p.constant(1.0 / self.a), p.constant(1.0 / self.b));
        let correction = (pair.residue / p).only_where(gap.near & !p.is_zero());
        let x = (gap.ln + correction) * p.constant(-self.b);

        // The root of eˣ, because p·eˣ can be finite when eˣ is not.
        let root = root_of_exp(x);
        let root_m1 = root.r + root.tail();
        let small = gap.excess - p * root_m1.mul_add(root_m1, root.tail() + root.tail()) * over_b;
        let large = (p - p * root.value() * root.value()) * over_b - pair.difference();

        let mut term = x.abs().simd_lt(p.constant(SMALL_X)).select(small, large) * over_a;

        // eˣ can make up for a p that has underflowed, and a·b for a p·eˣ that has overflowed.
        let in_range = p.simd_ge(p.constant(f64::MIN_POSITIVE)) & large.is_finite();
        let by_logarithms = !in_range & x.simd_ge(p.constant(SMALL_X)) & !pair.w.is_zero();
        if by_logarithms.any_true() {
            let scale = self.scales.scales[usize::from(self.swap)];
            let ln_factor = scale.ln_over(Scale::ONE) - self.a.ln() - self.b.abs().ln();
            let ln_w = Ln::of_ratio(pair.w, p.constant(1.0), pair.w).value();
            let root = root_of_exp(x + ln_w + p.constant(ln_factor)).value();
            let power = root * root * p.constant(self.b.signum());
            term = by_logarithms.select((p * over_b - pair.difference()) * over_a - power, term);
        }
        let term = pair.w.is_zero().select(pair.q * over_a, term);
        let diverges = pair.unsupported() & p.constant(self.b).simd_lt(p.constant(0.0));
        [diverges.select(p.constant(f64::INFINITY), term)]
    }
}

/// e^(x/2), or a number whose square overflows.
#[inline(always)]
fn root_of_exp<V: Vector>(x: V) -> Exp<V> {
    Exp::new((x * x.constant(0.5)).min(x.constant(GREATEST_EXPONENT)), x.constant(0.0), 0)
}
