//! Two weights of one outcome, scaled, and the quantities that divergences are built from.

use crate::reduce::Scale;
use crate::simd::{Ln, Mask, Vector};

/// The scales of both arguments.
#[derive(Clone, Copy)]
pub struct Scales {
    pub scales: [Scale; 2],
    ln_ratio: f64,
}

impl Scales {
    pub fn new(scales: [Scale; 2]) -> Self {
        Self { scales, ln_ratio: scales[0].ln_over(scales[1]) }
    }

    #[inline(always)]
    pub fn apply<V: Vector>(self, [w, v]: [V; 2]) -> Pair<V> {
        let (p, p_low) = self.scales[0].apply(w);
        let (q, q_low) = self.scales[1].apply(v);
        Pair { w, v, p, q, residue: p_low - q_low, ln_scales: w.constant(self.ln_ratio) }
    }
}

#[derive(Clone, Copy)]
pub struct Pair<V> {
    /// The weights as given.
    pub w: V,
    pub v: V,
    /// The scaled weights. They may have underflowed.
    pub p: V,
    pub q: V,
    /// What rounding took from p − q. Without it, close distributions would lose digits.
    pub residue: V,
    /// ln(p/q) − ln(w/v).
    ln_scales: V,
}

/// How far p is from q.
pub struct Gap<V: Vector> {
    /// ln(p/q). Some finite number where p is 0.
    pub ln: V,
    /// p·ln(p/q).
    pub weighted_ln: V,
    /// p·ln(p/q) − p + q, which is never negative.
    pub excess: V,
    /// Where p and q are within a factor 3/2 at most, so that p − q is exact.
    pub near: V::Mask,
}

impl<V: Vector> Pair<V> {
    /// Weights times factors that differ from lane to lane. If scaling leaves the normal range, the logarithm is NaN.
    #[inline(always)]
    pub fn new([a, b]: [V; 2], [w, v]: [V; 2]) -> Self {
        let (p, q) = (w * a, v * b);
        let residue = w.product_error(a, p) - v.product_error(b, q);
        Self { w, v, p, q, residue, ln_scales: w.constant(f64::NAN) }
    }

    #[inline(always)]
    pub fn swapped(self) -> Self {
        let Self { w, v, p, q, residue, ln_scales } = self;
        Self { w: v, v: w, p: q, q: p, residue: residue.negated(), ln_scales: ln_scales.negated() }
    }

    #[inline(always)]
    pub fn difference(self) -> V {
        (self.p - self.q) + self.residue
    }

    /// Where q is impossible and p is not.
    #[inline(always)]
    pub fn unsupported(self) -> V::Mask {
        self.v.is_zero() & !self.w.is_zero()
    }

    #[inline(always)]
    pub fn gap(self) -> Gap<V> {
        let Self { w, v, p, q, residue, ln_scales } = self;
        // Where scaling has left the normal range, the logarithm comes from the weights as given.
        let normal = p.min(q).simd_ge(p.least_normal()) & p.max(q).is_finite();
        let parts = Ln::of_ratio(normal.select(p, w), normal.select(q, v), w);
        let offset = ln_scales.only_where(!normal);
        let ln = parts.value() + offset;
        let weighted_ln = self.unsupported().select(ln, p * ln);

        // With ln = u + tail, where u is p − q over their mean, p·u − (p − q) is (p − q)·u/2. The residue
        // belongs in both of those factors, so it counts twice.
        let near = parts.k.is_zero() & offset.is_zero() & !w.is_zero();
        let series =
            (p - q + (residue + residue)).mul_add(parts.u * p.constant(0.5), p * parts.tail());
        let excess = near.select(series.max(p.constant(0.0)), weighted_ln - (p - q));
        Gap { ln, weighted_ln, excess, near }
    }
}
