//! The measures of many short distributions of weights, with a lane for each, in the input's own precision.
//!
//! One walk finds their totals, and a second sums terms that are never negative. For a scaled Kullback-Leibler
//! divergence that is not very short, the first walk also makes the [`FirstPass`], which is often enough.

#![allow(clippy::needless_range_loop, reason = "a strip is an index into several arrays")]

use std::f64::consts::LN_2;

use super::divergence::Short;
use super::each::{Each, Measure};
use super::entropy::Surprise;
use super::first_pass::FirstPass;
use super::form::Form;
use super::kl::Excess;
use super::symmetric::JensenShannon;
use crate::input::{Output, Sealed};
use crate::reduce::{affordable_loss, least_held};
use crate::short::{EachStrip, Panel, STRIPS, Tally, Tallying, Term, Tiles, Walk};
use crate::simd::isa::Job;
use crate::simd::{Ln, Mask, Simd, Vector};

/// Writes each measure, or NaN for one that is in doubt. It returns whether none is NaN or a divergence of 0.
pub struct InLanes<'a, 'b> {
    pub each: Each<'a>,
    pub out: Output<'b>,
}

impl Job for InLanes<'_, '_> {
    type Output = bool;

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) -> bool {
        let mut tiles = Tiles::NEW;
        if self.each.many.is_wide() {
            self.panels::<S::F64>(simd, &mut tiles)
        } else {
            self.panels::<S::F32>(simd, &mut tiles)
        }
    }
}

impl InLanes<'_, '_> {
    #[inline(always)]
    fn panels<V: Vector>(mut self, simd: V::Token, tiles: &mut Tiles) -> bool {
        let (Each { measure, form, many }, zero) = (self.each, V::filled(simd, 0.0));
        let (walk, empty) = (Walk::of::<V, 2>(&many), Tally::empty(zero, Tallying::Sum));
        let capacity = walk.capacity::<V>(many.len);
        let notes = &mut Notes {
            totals: [[empty; 2]; STRIPS],
            exact: [[[empty]; STRIPS]; 2],
            sums: [[empty]; STRIPS],
            results: [zero; STRIPS],
        };
        let least = zero.constant(if measure == Measure::Entropy { -1.0 } else { 0.0 });
        let mut is_sure = true;
        for first in (0..many.count).step_by(capacity) {
            let part = many.part(first..many.count.min(first + capacity));
            let own = |argument: usize| {
                V::Real::kl_borrow(part.values[argument]).expect("weights have one type")
            };
            let values = [own(0), own(1)];
            let (strides, shape) = (many.strides, [part.count, many.len]);
            if measure == Measure::Entropy {
                notes.entropies(
                    &Panel::new(simd, [values[0]], [strides[0]], shape, walk, tiles),
                    form,
                );
            } else {
                let panel = Panel::new(simd, values, strides, shape, walk, tiles);
                notes.divergences(&panel, many.len, measure == Measure::KlDivergence, form);
            }
            for (at, results) in
                (first..first + part.count).step_by(V::LANES).zip(&mut notes.results)
            {
                is_sure &= !(!least.simd_lt(*results)).any_true();
                match &mut self.out {
                    Output::F32(out) => results.write(&mut out[at..]),
                    Output::F64(out) => results.write(&mut out[at..]),
                }
            }
        }
        is_sure
    }
}

/// What is kept of a panel from one step to the next.
struct Notes<V> {
    totals: EachStrip<[Tally<V>; 2]>,
    /// The same, good to the square of a rounding.
    exact: [EachStrip<[Tally<V>; 1]>; 2],
    sums: EachStrip<[Tally<V>; 1]>,
    results: EachStrip<V>,
}

/// The same weights, but that the first is NaN if any is negative.
#[inline(always)]
pub fn checked<V: Vector, const M: usize>(mut weights: [V; M]) -> [V; M] {
    let least = if M == 1 { weights[0] } else { weights[0].min(weights[M - 1]) };
    weights[0] = weights[0].or_nan(least.simd_ge(least.constant(0.0)));
    weights
}

struct Totals<const IS_EXACT: bool>;

impl<const IS_EXACT: bool, const M: usize> Term<M, 0, M, M> for Totals<IS_EXACT> {
    const TALLYING: Tallying = if IS_EXACT { Tallying::Total } else { Tallying::Sum };
    const IS_LONG: bool = false;

    #[inline(always)]
    fn prepare<V: Vector>(&self, []: [V; 0], weights: [V; M]) -> [V; M] {
        weights
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, weights: [V; M]) -> [V; M] {
        checked(weights)
    }
}

/// The same total, or NaN if it is too near either end of the range.
#[inline(always)]
fn held<V: Vector>(total: V) -> V {
    let least = total.constant(least_held(V::IS_SINGLE));
    total.or_nan(total.simd_ge(least) & (total * least).simd_lt(least.constant(1.0)))
}

impl<V: Vector> Notes<V> {
    #[inline(always)]
    fn find_exact_totals(&mut self, panel: &Panel<V, 1>, argument: usize) {
        panel.tally_any(&Totals::<true>, &mut [[]; STRIPS], &mut self.exact[argument]);
    }

    #[inline(always)]
    fn entropies(&mut self, panel: &Panel<V, 1>, form: Form) {
        let one = panel.zero().constant(1.0);
        self.find_exact_totals(panel, 0);
        let (totals, mut units) = (&mut self.exact[0], [[one]; STRIPS]);
        for strip in 0..panel.strips() {
            let Tally { high, low } = totals[strip][0].settled();
            totals[strip] = [Tally { high: held(high), low }];
            if form == Form::Scaled {
                units[strip] = [high];
            }
        }
        panel.tally_any(&Surprise, &mut units, &mut self.sums);
        for strip in 0..panel.strips() {
            let (sum, Tally { high: total, low }) = (self.sums[strip][0].high, totals[strip][0]);
            let (sum, entropy, negative) = match form {
                // For an outcome that is all but certain, the total's rounding error is the whole surprise.
                Form::Scaled => (sum + low, (sum + low) / total, panel.zero()),
                // Only a weight over 1 has a negative term, and this bounds their sum.
                Form::AsGiven => (sum, sum, total * (total - one)),
            };
            let is_held = sum.simd_ge(one.constant(least_held(V::IS_SINGLE))) | sum.is_zero();
            let is_sound = is_held & entropy.is_finite() & entropy.simd_ge(negative + negative);
            self.results[strip] = entropy.or_nan(is_sound);
        }
    }

    /// Finds the totals and each scaled divergence that does not cancel. Returns which others there are.
    #[inline(always)]
    fn first_pass(&mut self, panel: &Panel<V, 2>) -> u128 {
        let (mut sums, mut others, one) = (panel.blank(), 0, panel.zero().constant(1.0));
        panel.tally_any(&FirstPass::<true>, &mut [[]; STRIPS], &mut sums);
        for strip in 0..panel.strips() {
            let [sum, w, v] = sums[strip];
            self.totals[strip] = [w, v];
            let (mean, correction) =
                (sum.high / held(w.high), Ln::of_normal_ratio(v.high, w.high).value());
            let divergence = mean + correction;
            // The 1 stands for the rounding of the totals.
            let magnitude = one + mean.abs() + correction.abs();
            let is_sound = magnitude
                .simd_lt(divergence * one.constant(affordable_loss(V::IS_SINGLE)))
                & held(v.high).is_finite();
            self.results[strip] = divergence.or_nan(is_sound);
            others |= panel.those(strip, !is_sound);
        }
        others
    }

    #[inline(always)]
    fn divergences(&mut self, panel: &Panel<V, 2>, len: usize, is_kl: bool, form: Form) {
        let (zero, one, is_scaled) =
            (panel.zero(), panel.zero().constant(1.0), form == Form::Scaled);
        // Shorter ones so often cancel by chance that few strips would be spared the second walk.
        let has_first_pass = is_kl && is_scaled && len >= if V::IS_SINGLE { 48 } else { 8 };
        let wanted = if has_first_pass {
            self.first_pass(panel)
        } else {
            panel.tally_any(&Totals::<false>, &mut [[]; STRIPS], &mut self.totals);
            !0
        };
        if wanted == 0 {
            return;
        }
        let mut factors = [[one; 2]; STRIPS];
        for strip in 0..panel.strips() {
            for (factor, total) in factors[strip].iter_mut().zip(self.totals[strip]) {
                // Either way it is NaN if the total is not held.
                *factor = if is_scaled {
                    one / held(total.high)
                } else {
                    held(total.high).mul_add(zero, one)
                };
            }
        }
        if is_kl {
            panel.wanting(wanted).tally_any(&Short(Excess), &mut factors, &mut self.sums);
        } else {
            panel.tally_any(&Short(JensenShannon), &mut factors, &mut self.sums);
        }

        // Some sums need Σp − Σq. Once they are scaled, that is only what the factors' rounding left, which only a small
        // sum notices.
        let small = one.constant(4.0 * V::UNIT);
        let mut inexact = if is_kl && !is_scaled { !0 } else { 0 };
        for strip in 0..if is_scaled { panel.strips() } else { 0 } {
            inexact |= panel.those(strip, self.sums[strip][0].high.simd_lt(small)) & wanted;
        }
        for argument in 0..if inexact == 0 { 0 } else { 2 } {
            self.find_exact_totals(&panel.wanting(inexact).only(argument), argument);
        }
        for strip in 0..panel.strips() {
            let (sum, [a, b]) = (self.sums[strip][0].high, factors[strip]);
            let mut value = sum;
            let mut magnitude = sum;
            if inexact != 0 {
                let (w, v) = (self.exact[0][strip][0].settled(), self.exact[1][strip][0].settled());
                let (p, q) = (w.high * a, v.high * b);
                let apart = (p - q)
                    + ((w.high.product_error(a, p) - v.high.product_error(b, q))
                        + (w.low * a - v.low * b));
                if is_scaled {
                    // Such a difference adds this much to the sum.
                    let added = apart * apart * one.constant(if is_kl { 0.5 } else { 0.25 });
                    value = sum - added.only_where(sum.simd_lt(small));
                } else {
                    (value, magnitude) = (sum + apart, (p + q).mul_add(one.constant(V::UNIT), sum));
                }
            }
            let affordable = one.constant(if V::IS_SINGLE { 1.5 } else { 8.0 });
            // Only a divergence as given may be negative.
            let size = if is_scaled { value } else { value.abs() };
            let is_sound = size.simd_ge(one.constant(least_held(V::IS_SINGLE)))
                & (affordable * size).simd_ge(magnitude);
            // The totals are too small for any term to overflow, so an infinite one is right.
            let is_sound = (is_sound | sum.is_zero() & value.is_zero()) & (a + b).is_finite();
            // The root of ln 2, rounded down.
            let furthest = one.constant(if V::IS_SINGLE { 0.8325546 } else { LN_2.sqrt() });
            let value = match (is_scaled, is_kl) {
                (_, true) => value,
                (true, false) => (value * one.constant(0.5)).sqrt().min(furthest),
                (false, false) => (value * one.constant(0.5)).sqrt(),
            };
            let (value, first) = (value.or_nan(is_sound), self.results[strip]);
            self.results[strip] =
                if has_first_pass { first.simd_eq(first).select(first, value) } else { value };
        }
    }
}
