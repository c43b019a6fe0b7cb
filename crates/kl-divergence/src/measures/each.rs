//! Entropy, Kullback-Leibler divergence and Jensen-Shannon distance of each of many distributions of weights.
//!
//! One walk finds their totals, and a second sums terms that are never negative, in the input's own precision.

use std::f64::consts::LN_2;

use super::divergence::Short;
use super::entropy::{self, Surprise};
use super::form::Form;
use super::kl::{self, Excess};
use super::symmetric::{self, JensenShannon};
use crate::input::{Input, Output, Sealed};
use crate::logit::Logits;
use crate::reduce::{Source, least_held, threads};
use crate::short::{EachStrip, Many, Panel, STRIPS, Tally, Tallying, Term, Tiles};
use crate::simd::isa::Job;
use crate::simd::{Simd, Vector};
use crate::{Error, Float};

/// Longer rows repay the scalar steps of a long sum, which needs only one walk for all but Jensen-Shannon.
const LONGEST_BYTES: usize = 2048;
/// The distributions that are measured before any that are in doubt. It is a whole number of panels.
pub const BATCH: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub enum Measure {
    Entropy,
    KlDivergence,
    JsDistance,
}

/// A measure of each distribution. An entropy has its one argument twice.
#[derive(Clone, Copy)]
pub struct Each<'a> {
    pub measure: Measure,
    pub form: Form,
    pub many: Many<'a, 2>,
}

impl Each<'_> {
    /// Not generic, so that callers do not compile the sums again.
    pub fn write(self, out: Output) -> Result<(), Error> {
        match out {
            Output::F32(out) => self.share(out),
            Output::F64(out) => self.share(out),
        }
    }

    fn share<G: Float>(self, out: &mut [G]) -> Result<(), Error> {
        let Many { count, len, is_down, .. } = self.many;
        if !is_down && out.len() != count {
            return Err(Error::OutputLength { rows: count, len: out.len() });
        }
        Error::unless_len("out", out.len(), count)?;
        if len == 0 {
            return Err(Error::Empty { argument: crate::Argument::First });
        }
        let located = |index, cause| match is_down {
            true => Error::BadColumn { column: index, cause: Box::new(cause) },
            false => Error::BadRow { row: index, cause: Box::new(cause) },
        };
        if let ([only], false) = (&mut *out, is_down) {
            // It would leave all the other lanes empty.
            *only = G::kl_round(self.alone(0).map_err(|cause| located(0, cause))?);
            return Ok(());
        }
        let size = threads::BLOCK.div_ceil(len).next_multiple_of(if is_down || self.is_short() {
            64
        } else {
            1
        });
        threads::for_each_chunk_of(out, size, len, |start, chunk| {
            let results = &mut [0.0; BATCH];
            for (first, out) in (start..).step_by(BATCH).zip(chunk.chunks_mut(BATCH)) {
                let part = Self { many: self.many.part(first..first + out.len()), ..self };
                part.fill(&mut results[..out.len()]).map_err(|(index, cause)| located(first + index, cause))?;
                out.iter_mut().zip(&*results).for_each(|(to, &result)| *to = G::kl_round(result));
            }
            Ok(())
        })
    }

    fn is_short(self) -> bool {
        let bytes =
            if self.measure == Measure::JsDistance { 4 * LONGEST_BYTES } else { LONGEST_BYTES };
        self.many.len <= bytes / if self.many.is_wide() { 8 } else { 4 }
    }

    /// Measures them on this thread, unless one is long. An error comes with the index of the first bad one.
    pub fn fill(self, out: &mut [f64]) -> Result<(), (usize, Error)> {
        if self.many.is_down || self.is_short() {
            InLanes { each: self, out }.dispatch();
        } else {
            out.fill(f64::NAN);
        }
        // A divergence of 0 may have underflowed, unless its arguments are equal.
        let may_underflow = self.measure != Measure::Entropy;
        if out
            .iter()
            .fold(false, |any, result| any | result.is_nan() | (may_underflow & (*result == 0.0)))
        {
            for (index, result) in out.iter_mut().enumerate() {
                let is_lost =
                    || *result == 0.0 && self.many.get(index).values().any(|[p, q]| p != q);
                if result.is_nan() || may_underflow && is_lost() {
                    *result = self.alone(index).map_err(|error| (index, error))?;
                }
            }
        }
        Ok(())
    }

    fn alone(self, index: usize) -> Result<f64, Error> {
        if self.many.is_down {
            let both = self.many.get(index);
            return self.of_one(both.first(), both);
        }
        match self.many.rows(index) {
            [Logits::F32(p), Logits::F32(q)] => self.of_one(Input::F32([p]), Input::F32([p, q])),
            [Logits::F64(p), Logits::F64(q)] => self.of_one(Input::F64([p]), Input::F64([p, q])),
            _ => unreachable!("weights have one type"),
        }
    }

    fn of_one(self, first: impl Source<1>, both: impl Source<2>) -> Result<f64, Error> {
        match self.measure {
            Measure::Entropy => entropy::mean_surprise(first, self.form),
            Measure::KlDivergence => kl::divergence_of(both, self.form),
            Measure::JsDistance => Ok(symmetric::jensen_shannon_of(both, self.form)?.sqrt()),
        }
    }
}

struct InLanes<'a, 'b> {
    each: Each<'a>,
    out: &'b mut [f64],
}

impl Job for InLanes<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<S: Simd>(self, simd: S) {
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
    fn panels<V: Vector>(self, simd: V::Token, tiles: &mut Tiles) {
        let Each { measure, form, many } = self.each;
        let capacity = Panel::<V, 2>::capacity(many.len, many.is_down);
        let notes = &mut [[[Tally::empty(V::filled(simd, 0.0), Tallying::Sum)]; STRIPS]; 3];
        for (number, out) in self.out.chunks_mut(capacity).enumerate() {
            let part = many.part(number * capacity..number * capacity + out.len());
            let values = part
                .values
                .map(|values| V::Real::kl_borrow(values).expect("weights have one type"));
            let (strides, shape) = (many.strides, [out.len(), many.len]);
            if measure == Measure::Entropy {
                let panel =
                    Panel::<V, 1>::new(simd, [values[0]], [strides[0]], shape, many.is_down, tiles);
                entropies(&panel, form, notes, out);
            } else {
                divergences(
                    &Panel::<V, 2>::new(simd, values, strides, shape, many.is_down, tiles),
                    measure,
                    form,
                    notes,
                    out,
                );
            }
        }
    }
}

/// Room for the totals of two arguments, and for the sums.
type Notes<V> = [EachStrip<[Tally<V>; 1]>; 3];

struct Weight;

impl Term<1, 0, 1> for Weight {
    const TALLYING: Tallying = Tallying::Total;
    const IS_LONG: bool = false;

    #[inline(always)]
    fn prepare<V: Vector>(&self, []: [V; 0], weights: [V; 1]) -> [V; 1] {
        weights
    }

    #[inline(always)]
    fn finish<V: Vector>(&self, weights: [V; 1]) -> [V; 1] {
        weights
    }
}

/// The total of each distribution. It is NaN if a weight is bad, or if the total is too near either end of the range.
#[inline(always)]
fn find_totals<V: Vector>(panel: &Panel<V, 1>, totals: &mut EachStrip<[Tally<V>; 1]>) {
    panel.tally_any(&Weight, &mut [[]; STRIPS], totals);
    for [total] in &mut totals[..panel.strips()] {
        *total = total.settled();
        let least = panel.zero().constant(least_held(V::IS_SINGLE));
        let is_sound = total.least.is_zero()
            & total.high.simd_ge(least)
            & (total.high * least).simd_lt(least.constant(1.0));
        total.high = total.high.or_nan(is_sound);
    }
}

#[inline(always)]
fn entropies<V: Vector>(panel: &Panel<V, 1>, form: Form, notes: &mut Notes<V>, out: &mut [f64]) {
    let ([totals, _, sums], one) = (notes, panel.zero().constant(1.0));
    find_totals(panel, totals);
    let mut units = [[one]; STRIPS];
    if form == Form::Scaled {
        for strip in 0..panel.strips() {
            units[strip] = [totals[strip][0].high];
        }
    }
    panel.tally_any(&Surprise, &mut units, sums);
    for strip in 0..panel.strips() {
        let (sum, Tally { high: total, low, .. }) = (sums[strip][0].high, totals[strip][0]);
        let (sum, entropy, negative) = match form {
            // For an outcome that is all but certain, the total's rounding error is the whole surprise.
            Form::Scaled => (sum + low, (sum + low) / total, panel.zero()),
            // Only a weight over 1 has a negative term, and this bounds their sum.
            Form::AsGiven => (sum, sum, total * (total - one)),
        };
        let is_held = sum.simd_ge(one.constant(least_held(V::IS_SINGLE))) | sum.is_zero();
        let is_sound = is_held & entropy.is_finite() & entropy.simd_ge(negative + negative);
        entropy.or_nan(is_sound).write(&mut out[strip * V::LANES..]);
    }
}

#[inline(always)]
fn divergences<V: Vector>(
    panel: &Panel<V, 2>,
    measure: Measure,
    form: Form,
    notes: &mut Notes<V>,
    out: &mut [f64],
) {
    let ([w, v, sums], one) = (notes, panel.zero().constant(1.0));
    find_totals(&panel.only(0), w);
    find_totals(&panel.only(1), v);
    let mut factors = [[one; 2]; STRIPS];
    if form == Form::Scaled {
        for strip in 0..panel.strips() {
            factors[strip] = [one / w[strip][0].high, one / v[strip][0].high];
        }
    }
    let is_kl = measure == Measure::KlDivergence;
    if is_kl {
        panel.tally_any(&Short(Excess), &mut factors, sums);
    } else {
        panel.tally_any(&Short(JensenShannon), &mut factors, sums);
    }
    for strip in 0..panel.strips() {
        let (sum, [w], [v], [a, b]) = (sums[strip][0].high, w[strip], v[strip], factors[strip]);
        // Σp − Σq. Once they are scaled, it is only what the factors' rounding left.
        let (p, q) = (w.high * a, v.high * b);
        let apart = (p - q)
            + ((w.high.product_error(a, p) - v.high.product_error(b, q)) + (w.low * a - v.low * b));
        let (value, magnitude) = match (form, is_kl) {
            // Such a difference adds this much to the sum.
            (Form::Scaled, _) => {
                (sum - apart * apart * one.constant(if is_kl { 0.5 } else { 0.25 }), sum)
            }
            // The totals are good to the square of a rounding.
            (Form::AsGiven, true) => (sum + apart, (p + q).mul_add(one.constant(V::UNIT), sum)),
            (Form::AsGiven, false) => (sum, sum),
        };
        let affordable = one.constant(if V::IS_SINGLE { 1.5 } else { 8.0 });
        let is_sound = value.abs().simd_ge(one.constant(least_held(V::IS_SINGLE)))
            & (affordable * value.abs()).simd_ge(magnitude);
        // The totals are too small for any term to overflow, so an infinite one is right.
        let is_sound = (is_sound | sum.is_zero() & value.is_zero()) & apart.is_finite();
        // The root of ln 2, rounded down.
        let furthest = one.constant(if V::IS_SINGLE { 0.8325546 } else { LN_2.sqrt() });
        let value = match (form, is_kl) {
            (_, true) => value,
            (Form::Scaled, false) => (value * one.constant(0.5)).sqrt().min(furthest),
            (Form::AsGiven, false) => (value * one.constant(0.5)).sqrt(),
        };
        value.or_nan(is_sound).write(&mut out[strip * V::LANES..]);
    }
}
