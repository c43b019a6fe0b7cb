//! What is kept of the terms of each lane's distribution.

use crate::simd::{Vector, two_sum};

#[derive(Clone, Copy, PartialEq)]
pub enum Tallying {
    /// A sum that is compensated after each run.
    Sum,
    /// A sum that is compensated after each term, none of which is negative.
    Total,
    Greatest,
}

#[derive(Clone, Copy)]
pub struct Tally<V> {
    /// The sum, or the greatest term.
    pub high: V,
    /// What rounding took from the sum.
    pub low: V,
}

impl<V: Vector> Tally<V> {
    #[inline(always)]
    pub fn empty(zero: V, tallying: Tallying) -> Self {
        let high = if tallying == Tallying::Greatest { f64::NEG_INFINITY } else { 0.0 };
        Self { high: zero.constant(high), low: zero }
    }

    #[inline(always)]
    pub fn add(&mut self, term: V, tallying: Tallying) {
        match tallying {
            Tallying::Sum => self.high = self.high + term,
            Tallying::Total => {
                // As `two_sum`, for numbers that are not negative, with fewer additions.
                let high = self.high + term;
                let lost = self.high.min(term) - (high - self.high.max(term));
                *self = Self { high, low: self.low + lost };
            }
            Tallying::Greatest => self.high = self.high.max(term),
        }
    }

    #[inline(always)]
    pub fn merged(self, other: Self, tallying: Tallying) -> Self {
        if tallying == Tallying::Greatest {
            return Self { high: self.high.max(other.high), ..self };
        }
        let (high, lost) = two_sum(self.high, other.high);
        Self { high, low: self.low + other.low + lost }
    }

    /// The same sum, with as much as possible in its high part. An infinite one stays so.
    #[inline(always)]
    pub fn settled(self) -> Self {
        let low = self.low.only_where(self.low.simd_eq(self.low));
        let high = self.high + low;
        Self { high, low: low - (high - self.high) }
    }

    /// Copies one lane of another to one of its own.
    #[inline(always)]
    pub fn set(&mut self, lane: usize, other: &mut Self, from: usize) {
        self.high.lanes()[lane] = other.high.lanes()[from];
        self.low.lanes()[lane] = other.low.lanes()[from];
    }

    /// All the lanes joined, in the first.
    #[inline(always)]
    pub fn across(mut self, tallying: Tallying) -> Self {
        for round in 0..V::ROUNDS {
            let (high, low) = (self.high.pairs(round), self.low.pairs(round));
            self = Self { high: high.0, low: low.0 };
            match tallying {
                Tallying::Total => self = self.merged(Self { high: high.1, low: low.1 }, tallying),
                _ => self.add(high.1, tallying),
            }
        }
        self
    }
}
