//! The divergence within a group of outcomes, and that of two groups together.
//!
//! By the chain rule, the second is the mean of the two groups' own, plus the divergence of the choice between
//! them. None of those is negative, so nothing cancels.

use std::ops::Range;

use super::Softmaxes;
use crate::simd::{Temperature, exp_m1_minus_x, two_sum, x_minus_ln_1p};

/// Over one piece, with ⟨·⟩ for the mean under its first softmax.
pub struct Sums {
    pub centre: f64,
    /// Σ exp((a − maximum)/T).
    pub total: f64,
    /// ⟨eᵗ⟩.
    pub ratio: f64,
    /// ⟨t⟩.
    pub mean: f64,
    /// ⟨eᵗ − 1 − t⟩.
    pub excess: f64,
}

#[derive(Clone, Copy)]
pub struct Group {
    /// NaN if it cannot be had in this way.
    pub divergence: f64,
    maxima: [f64; 2],
    /// The starts of the first pieces that have those.
    places: [usize; 2],
    centre: f64,
    total: f64,
    ln_ratio: f64,
    /// The size that rounding errors scale with, and the square of what is left where they average out.
    size: f64,
    noise: f64,
}

/// Groups that are further apart than this, in either logarithm, could overflow a sum.
const FURTHEST: f64 = 300.0;
/// In a piece that is this short, errors do not average out.
const SHORT: usize = 256;

/// x − ln(1 + x)
fn shortfall(x: f64) -> f64 {
    if x.abs() < 1.0 / 3.0 { x_minus_ln_1p(x) } else { x - x.ln_1p() }
}

impl Group {
    pub fn new(
        Sums { centre, total, ratio, mean, excess }: Sums,
        maxima: [f64; 2],
        piece: Range<usize>,
    ) -> Self {
        // Of the two forms in `careful.rs`, the one that cancels less.
        let z = mean + excess;
        let (divergence, ln_ratio, size, noise) = if (-0.5..1.5).contains(&z) && mean > -1.0 {
            let shortfall = shortfall(z);
            (
                excess - shortfall,
                z - shortfall,
                excess,
                excess + (excess + mean.abs()) * z.abs() / ratio,
            )
        } else {
            let ln_ratio = ratio.ln();
            (ln_ratio - mean, ln_ratio, 1.0, 1.0 + ln_ratio.abs() + mean.abs())
        };
        let noise = (if piece.len() < SHORT { 2.0 } else { 1.0 } * noise).powi(2);
        Self { divergence, maxima, places: [piece.start; 2], centre, total, ln_ratio, size, noise }
    }

    /// The two together, if there is an earlier one.
    pub fn after(earlier: Option<Self>, later: Self, temperature: Temperature) -> Self {
        let Some(earlier) = earlier else { return later };
        let holders = [0, 1]
            .map(|row| if later.maxima[row] > earlier.maxima[row] { &later } else { &earlier });
        let (maxima, places) = (
            [0, 1].map(|row| holders[row].maxima[row]),
            [0, 1].map(|row| holders[row].places[row]),
        );
        let gap = (later.maxima[0] - earlier.maxima[0]) * temperature.reciprocal;
        let factor = (-gap.abs()).exp();
        let totals = if gap > 0.0 {
            [earlier.total * factor, later.total]
        } else {
            [earlier.total, later.total * factor]
        };
        let (heavy, light) =
            if totals[0] < totals[1] { (later, earlier) } else { (earlier, later) };
        let total = totals[0] + totals[1];

        // The lighter has this share of the first softmax, and odds that are eᵈ times as good in the second.
        let share = totals[0].min(totals[1]) / total;
        let d = (light.centre - heavy.centre) * temperature.reciprocal
            + (light.ln_ratio - heavy.ln_ratio);
        let excess = exp_m1_minus_x(d);
        let z = share * if d < -1.0 { d.exp_m1() } else { excess + d };
        let (choice, ln_gain) = match z.abs() < 1.0 / 3.0 {
            _ if d.abs().max(gap.abs()) > FURTHEST => (f64::NAN, f64::NAN),
            true => (share * excess - x_minus_ln_1p(z), z - x_minus_ln_1p(z)),
            false => (z.ln_1p() - share * d, z.ln_1p()),
        };
        Self {
            divergence: heavy.divergence + (share * (light.divergence - heavy.divergence) + choice),
            maxima,
            places,
            centre: heavy.centre,
            total,
            ln_ratio: heavy.ln_ratio + ln_gain,
            size: heavy.size + share * (light.size - heavy.size),
            noise: (1.0 - share).powi(2) * heavy.noise + share * share * light.noise,
        }
    }

    /// The size that the rounding errors in the divergence scale with.
    pub fn magnitude(&self) -> f64 {
        self.noise.sqrt().max(0.5 * self.size)
    }

    /// The centre at which eᵗ would have a mean of 1.
    pub fn best_centre(&self, temperature: Temperature) -> f64 {
        self.centre + self.ln_ratio * temperature.value
    }

    pub fn softmaxes(self, temperature: Temperature) -> Softmaxes {
        let Self { divergence, maxima, places, centre, total, ln_ratio, .. } = self;
        let (apart, lost) = two_sum(maxima[0], -maxima[1]);
        let first = total.ln();
        let second = first + (ln_ratio + (apart + centre + lost) * temperature.reciprocal);
        Softmaxes {
            divergence,
            maxima,
            ln_totals: [first.max(0.0), second.max(0.0)],
            not_before: places,
        }
    }
}
