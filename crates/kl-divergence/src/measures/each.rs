//! Entropy, Kullback-Leibler divergence and Jensen-Shannon distance of each of many distributions of weights.
//!
//! Short ones are measured [`InLanes`]. Long ones, and any that it leaves in doubt, are measured alone.

use super::form::Form;
use super::in_lanes::InLanes;
use super::{entropy, kl, symmetric};
use crate::input::{Input, Output};
use crate::logit::Logits;
use crate::reduce::{Source, threads};
use crate::short::Many;
use crate::simd::isa::Job;
use crate::{Error, Float};

/// Longer rows repay the scalar steps of a long sum, which needs only one walk for all but Jensen-Shannon.
const LONGEST_BYTES: usize = 2048;
/// Fewer rows do not repay setting up the lanes.
const FEWEST: usize = 4;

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
        let size = threads::BLOCK.div_ceil(len).next_multiple_of(if is_down || self.is_short() {
            64
        } else {
            1
        });
        threads::for_each_chunk_of(out, size, len, |first, out| {
            let part = Self { many: self.many.part(first..first + out.len()), ..self };
            part.fill(out).map_err(|(index, cause)| located(first + index, cause))
        })
    }

    fn is_short(self) -> bool {
        let bytes = match (self.measure, self.form) {
            (Measure::JsDistance, _) => 4 * LONGEST_BYTES,
            // In lanes it also needs exact totals.
            (Measure::KlDivergence, Form::AsGiven) => LONGEST_BYTES / 4,
            _ => LONGEST_BYTES,
        };
        self.many.whole >= FEWEST
            && self.many.len <= bytes / if self.many.is_wide() { 8 } else { 4 }
    }

    /// Measures them on this thread, unless one is long. An error comes with the index of the first bad one.
    pub fn fill<G: Float>(self, out: &mut [G]) -> Result<(), (usize, Error)> {
        if !self.many.is_down && !self.is_short() {
            out.fill(G::kl_round(f64::NAN));
        } else if (InLanes { each: self, out: G::kl_erase_mut(out) }).dispatch() {
            return Ok(());
        }
        // A divergence of 0 may have underflowed, unless its arguments are equal.
        let may_underflow = self.measure != Measure::Entropy;
        for (index, result) in out.iter_mut().enumerate() {
            let value: f64 = (*result).into();
            let is_lost = || value == 0.0 && self.many.get(index).values().any(|[p, q]| p != q);
            if value.is_nan() || may_underflow && is_lost() {
                *result = G::kl_round(self.alone(index).map_err(|error| (index, error))?);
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
