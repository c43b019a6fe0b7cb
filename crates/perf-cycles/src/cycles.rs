//! A length of time, in ticks of the counter.

use std::iter::Sum;
use std::ops::{Add, AddAssign};
use std::time::Duration;

use crate::counter::TICKS_PER_SECOND;

/// A number of ticks of the fixed-rate counter. Sums saturate.
///
/// ```
/// use perf_cycles::Cycles;
///
/// assert_eq!([Cycles(2), Cycles(3)].into_iter().sum::<Cycles>(), Cycles(5));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Cycles(pub u64);

impl Cycles {
    /// Zero if the counter stepped back, as it can when a thread moves between cores.
    #[inline]
    pub(crate) fn between(start: u64, end: u64) -> Self {
        Self(end.saturating_sub(start))
    }

    /// The time that this many ticks take. The first call spends 20 ms measuring the counter's rate.
    pub fn to_duration(self) -> Duration {
        self.at_rate(*TICKS_PER_SECOND)
    }

    fn at_rate(self, ticks_per_second: f64) -> Duration {
        Duration::try_from_secs_f64(self.0 as f64 / ticks_per_second).unwrap_or(Duration::MAX)
    }
}

impl From<Cycles> for Duration {
    fn from(cycles: Cycles) -> Self {
        cycles.to_duration()
    }
}

impl Add for Cycles {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0))
    }
}

impl AddAssign for Cycles {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sum for Cycles {
    fn sum<I: Iterator<Item = Self>>(parts: I) -> Self {
        parts.fold(Self(0), Add::add)
    }
}

impl<'a> Sum<&'a Self> for Cycles {
    fn sum<I: Iterator<Item = &'a Self>>(parts: I) -> Self {
        parts.copied().sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_wraps_or_panics_at_the_top_of_the_range() {
        assert_eq!(Cycles(u64::MAX) + Cycles(1), Cycles(u64::MAX));
        assert_eq!(Cycles(u64::MAX).at_rate(0.5), Duration::MAX);
    }

    #[test]
    fn ticks_convert_at_the_rate() {
        assert_eq!(Cycles(3_000_000).at_rate(2e9), Duration::from_micros(1500));
    }
}
