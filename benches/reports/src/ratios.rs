//! The statistics: who a contender is measured against, and by how much it wins.

use perf_cycles::Ratio;

use crate::record::{CaseRecord, Entrant, HeatRecord, Side, Unit};

pub fn median(values: &[f64]) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[sorted.len() / 2].midpoint(sorted[(sorted.len() - 1) / 2])
}

pub fn geometric_mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let logs: Vec<_> = values.into_iter().map(f64::ln).collect();
    (!logs.is_empty()).then(|| (logs.iter().sum::<f64>() / logs.len() as f64).exp())
}

/// Whether a ratio is under 1 as printed, to two decimals.
pub fn is_loss(ratio: f64) -> bool {
    ratio < 0.995
}

impl HeatRecord {
    fn has(&self, side: Side) -> bool {
        self.contenders.iter().any(|entrant| entrant.side == side)
    }

    /// What the rivals of the first contender are called, if it is ours and it has any.
    pub(crate) fn rivals(&self) -> Option<&'static str> {
        let rivals = if self.has(Side::Peer) { "peer" } else { "other" };
        (self.contenders[0].side == Side::Ours && self.contenders.len() > 1).then_some(rivals)
    }

    /// The peers that were timed at this case or, if the heat has no peers, our others.
    pub(crate) fn timed_rivals<'a>(
        &'a self,
        case: &'a CaseRecord,
    ) -> impl Iterator<Item = (&'a Entrant, &'a [f64])> {
        let has_peers = self.has(Side::Peer);
        (self.contenders.iter().zip(&case.outcomes).skip(1))
            .filter(move |(entrant, _)| entrant.side == Side::Peer || !has_peers)
            .filter_map(|(entrant, outcome)| Some((entrant, &outcome.timing()?.rounds[..])))
    }

    /// The time of the fastest rival at this case, over the first contender's.
    pub(crate) fn ratio(&self, case: &CaseRecord) -> Option<Ratio> {
        self.ratio_among(case, |_| true)
    }

    pub(crate) fn ratio_among(
        &self,
        case: &CaseRecord,
        counts: impl Fn(&Entrant) -> bool,
    ) -> Option<Ratio> {
        Ratio::between(self.best_rival(case, counts)?.1, &case.outcomes[0].timing()?.rounds)
    }

    /// The fastest of the rivals that count, and its rounds.
    pub(crate) fn best_rival<'a>(
        &'a self,
        case: &'a CaseRecord,
        counts: impl Fn(&Entrant) -> bool,
    ) -> Option<(&'a Entrant, &'a [f64])> {
        self.rivals()?;
        let rivals = self.timed_rivals(case).filter(|(entrant, _)| counts(entrant));
        rivals.min_by(|a, b| median(a.1).total_cmp(&median(b.1)))
    }

    /// The column of our code at another commit.
    pub(crate) fn earlier(&self) -> Option<usize> {
        self.contenders.iter().position(|entrant| entrant.commit.is_some())
    }

    /// Its time over the first contender's.
    pub(crate) fn ratio_to_earlier(&self, case: &CaseRecord) -> Option<Ratio> {
        let [earlier, first] = [self.earlier()?, 0].map(|column| case.outcomes[column].timing());
        Ratio::between(&earlier?.rounds, &first?.rounds)
    }

    /// The median of some rounds, in the heat's unit.
    pub(crate) fn time(&self, case: &CaseRecord, rounds: &[f64]) -> f64 {
        match self.unit {
            Unit::NanosecondsPerPoint => median(rounds) * 1e9 / (case.size() * case.rows as f64),
            Unit::MicrosecondsPerCall => median(rounds) * 1e6,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_mean_of_nothing_is_no_number() {
        assert_eq!(geometric_mean([]), None);
        assert!((geometric_mean([0.5, 8.0]).unwrap() - 2.0).abs() < 1e-15);
    }
}
