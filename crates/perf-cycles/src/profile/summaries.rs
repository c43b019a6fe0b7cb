//! Events, grouped by name and provenance.

use std::collections::BTreeMap;
use std::time::Duration;

use super::Event;

/// The durations of one or more events. Sums are in whole nanoseconds, so their order is no matter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Totals {
    /// The number of events.
    pub count: u64,
    /// Their sum, which saturates.
    pub sum: Duration,
    /// The shortest.
    pub min: Duration,
    /// The longest.
    pub max: Duration,
}

impl Totals {
    /// The sum over the count, rounded down to a nanosecond.
    pub fn mean(self) -> Duration {
        let nanos = self.sum.as_nanos() / u128::from(self.count.max(1));
        Duration::new((nanos / 1_000_000_000) as u64, (nanos % 1_000_000_000) as u32)
    }

    fn and(self, other: Self) -> Self {
        Self {
            count: self.count.saturating_add(other.count),
            sum: self.sum.saturating_add(other.sum),
            min: self.min.min(other.min),
            max: self.max.max(other.max),
        }
    }
}

/// The [`Totals`] of each name and provenance. Collect one from events.
///
/// ```
/// use std::time::Duration;
/// use perf_cycles::profile::{Event, Summaries};
///
/// let events = [2, 3, 7].map(|micros| Event::new("copy", Duration::from_micros(micros)));
/// let mut summaries: Summaries = events[..2].iter().collect();
/// summaries.merge(&events[2..].iter().collect());
/// assert_eq!(summaries.total().unwrap().mean(), Duration::from_micros(4));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Summaries(BTreeMap<(String, String), Totals>);

impl Summaries {
    /// Each name, provenance and their totals, sorted by name and then by provenance.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &str, Totals)> {
        self.0.iter().map(|((name, provenance), &totals)| (&**name, &**provenance, totals))
    }

    /// The totals of all the events, or `None` if there are none.
    pub fn total(&self) -> Option<Totals> {
        self.0.values().copied().reduce(Totals::and)
    }

    /// Adds another's events. Any order and grouping of merges gives exactly the same result.
    pub fn merge(&mut self, other: &Self) {
        other.iter().for_each(|(name, provenance, totals)| self.add(name, provenance, totals));
    }

    fn add(&mut self, name: &str, provenance: &str, totals: Totals) {
        let entry = self.0.entry((name.into(), provenance.into()));
        entry.and_modify(|held| *held = held.and(totals)).or_insert(totals);
    }
}

impl<'a> Extend<&'a Event> for Summaries {
    fn extend<I: IntoIterator<Item = &'a Event>>(&mut self, events: I) {
        for &Event { ref name, ref provenance, duration, .. } in events {
            let totals = Totals { count: 1, sum: duration, min: duration, max: duration };
            self.add(name, provenance, totals);
        }
    }
}

impl<'a> FromIterator<&'a Event> for Summaries {
    fn from_iter<I: IntoIterator<Item = &'a Event>>(events: I) -> Self {
        let mut summaries = Self::default();
        summaries.extend(events);
        summaries
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn event(name: &str, provenance: &str, nanos: u64) -> Event {
        Event { provenance: provenance.into(), ..Event::new(name, Duration::from_nanos(nanos)) }
    }

    #[test]
    fn events_group_by_name_and_provenance_in_sorted_order() {
        let events =
            [event("b", "x", 5), event("a", "y", 1), event("b", "x", 2), event("a", "x", 9)];
        let summaries = Summaries::from_iter(&events);
        let rows = summaries.iter().map(|(name, provenance, Totals { count, sum, min, max })| {
            format!("{name} {provenance} {count} {sum:?} {min:?} {max:?}")
        });
        let expected = ["a x 1 9ns 9ns 9ns", "a y 1 1ns 1ns 1ns", "b x 2 7ns 2ns 5ns"];
        assert_eq!(Vec::from_iter(rows), expected);
        assert_eq!(Summaries::default().total(), None);
    }

    #[test]
    fn any_grouping_of_merges_gives_the_summaries_of_the_whole() {
        let merged = |mut left: Summaries, right: Summaries| {
            left.merge(&right);
            left
        };
        let mut rng = fastrand::Rng::with_seed(2);
        for _ in 0..100 {
            let parts = [(); 3].map(|()| {
                Vec::from_iter((0..rng.u8(..12)).map(|_| {
                    let [name, provenance] = [(); 2].map(|()| rng.char('a'..='c').to_string());
                    event(&name, &provenance, rng.u64(..) >> rng.u8(..64))
                }))
            });
            let whole = Summaries::from_iter(parts.iter().flatten());
            let [a, b, c] = parts.each_ref().map(|part| move || Summaries::from_iter(part));
            assert_eq!(merged(merged(a(), b()), c()), whole);
            assert_eq!(merged(c(), merged(b(), a())), whole);
        }
    }
}
