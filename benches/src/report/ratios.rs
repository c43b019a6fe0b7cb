//! The statistics: who a contender is measured against, and by how much it wins.

use crate::record::{CaseRecord, HeatRecord, Side};

pub fn median(values: &[f64]) -> f64 {
    Ratio::of(values.to_vec()).median
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs: Vec<_> = values.into_iter().map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

/// One time over another, round by round.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ratio {
    pub median: f64,
    /// An interval that holds the true median at least 95 times in 100, given six rounds or more.
    pub low: f64,
    pub high: f64,
}

impl Ratio {
    pub fn between(numerators: &[f64], denominators: &[f64]) -> Self {
        Self::of(numerators.iter().zip(denominators).map(|(a, b)| a / b).collect())
    }

    /// Whether it is under 1 as printed, to two decimals.
    pub fn is_loss(self) -> bool {
        self.median < 0.995
    }

    /// The interval is the sign test's, which assumes nothing about the shape of the noise.
    fn of(mut values: Vec<f64>) -> Self {
        values.sort_by(f64::total_cmp);
        let count = values.len();
        // The chance that exactly `skip` values, and that at most `skip`, lie below the median.
        let mut exactly = 0.5_f64.powi(count as i32);
        let (mut skip, mut at_most) = (0, exactly);
        loop {
            exactly *= (count - skip) as f64 / (skip + 1) as f64;
            if at_most + exactly > 0.025 {
                break;
            }
            (skip, at_most) = (skip + 1, at_most + exactly);
        }
        let median = values[count / 2].midpoint(values[(count - 1) / 2]);
        Self { median, low: values[skip], high: values[count - 1 - skip] }
    }
}

impl HeatRecord {
    fn has(&self, side: Side) -> bool {
        self.contenders.iter().any(|&(_, own)| own == side)
    }

    /// What the rivals of the first contender are called, if it is ours and it has any.
    pub fn rivals(&self) -> Option<&'static str> {
        let rivals = if self.has(Side::Peer) { "peer" } else { "other" };
        (self.has(Side::Ours) && self.contenders.len() > 1).then_some(rivals)
    }

    /// The first contender against the fastest peer at this case or, if the heat has no peers,
    /// against the fastest of our others.
    pub fn ratio(&self, case: &CaseRecord) -> Option<Ratio> {
        self.rivals()?;
        let ours = case.outcomes[0].timing()?;
        let rivals = (self.contenders.iter().zip(&case.outcomes).skip(1))
            .filter(|((_, side), _)| *side == Side::Peer || !self.has(Side::Peer))
            .filter_map(|(_, outcome)| outcome.timing());
        let best = rivals.min_by(|a, b| median(&a.rounds).total_cmp(&median(&b.rounds)))?;
        Some(Ratio::between(&best.rounds, &ours.rounds))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_interval_is_the_sign_tests() {
        let of_one_to = |count: u8| Ratio::of((1..=count).rev().map(f64::from).collect());
        assert_eq!(of_one_to(1), Ratio { median: 1.0, low: 1.0, high: 1.0 });
        assert_eq!(of_one_to(9), Ratio { median: 5.0, low: 2.0, high: 8.0 });
        assert_eq!(of_one_to(20), Ratio { median: 10.5, low: 6.0, high: 15.0 });
    }

    #[test]
    fn a_mean_of_nothing_is_no_number() {
        assert_eq!(geometric_mean([]), None);
        assert!((geometric_mean([0.5, 8.0]).unwrap() - 2.0).abs() < 1e-15);
    }
}
