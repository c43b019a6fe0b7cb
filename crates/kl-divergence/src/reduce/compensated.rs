//! Sums that carry their own rounding error.

use std::ops::{Add, Sub};

use crate::simd::{Vector, two_sum};

/// The number `high + low`, or a vector of them.
#[derive(Clone, Copy, Default)]
pub struct Sum<T = f64> {
    pub high: T,
    pub low: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T>> Sum<T> {
    #[inline(always)]
    pub fn add(&mut self, term: T) {
        let (high, lost) = two_sum(self.high, term);
        *self = Self { high, low: self.low + lost };
    }

    #[inline(always)]
    pub fn merge(&mut self, other: Self) {
        self.add(other.high);
        self.low = self.low + other.low;
    }
}

impl<V: Vector> Sum<V> {
    /// The sum of the lanes.
    #[inline(always)]
    pub fn across(mut self) -> Sum {
        for round in 0..V::ROUNDS {
            let (high, low) = (self.high.pairs(round), self.low.pairs(round));
            self = Self { high: high.0, low: low.0 };
            self.merge(Self { high: high.1, low: low.1 });
        }
        Sum { high: self.high.first(), low: self.low.first() }
    }
}

impl Sum {
    pub fn value(self) -> f64 {
        // The error of an infinite sum is NaN.
        if self.high.is_finite() { self.high + self.low } else { self.high }
    }
}

/// A sum of partial sums.
#[derive(Clone, Copy, Default)]
pub struct Total {
    pub sum: Sum,
    /// The sum of the parts' squares. Its root is the size that their rounding errors scale with.
    pub squares: f64,
}

impl Total {
    #[inline]
    pub fn merge(&mut self, other: Self) {
        self.sum.merge(other.sum);
        self.squares += other.squares;
    }

    /// [`merge`](Self::merge) for each of several sums.
    #[inline]
    pub fn merge_each<const N: usize>(totals: &mut [Self; N], others: [Self; N]) {
        totals.iter_mut().zip(others).for_each(|(total, other)| total.merge(other));
    }
}
