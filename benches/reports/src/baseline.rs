//! What got better or worse since an earlier run.
//!
//! A machine's speed drifts between runs, so times are never compared: only our ratios to the
//! rivals that both runs timed.

use std::collections::HashMap;

use perf_cycles::Ratio;

use crate::ratios::geometric_mean;
use crate::record::{CaseRecord, Entrant, HeatRecord, Record};
use crate::tables::Table;

/// A run's intervals miss what only differs between runs, such as where its buffers lie and which
/// plan FFTW chose. So two intervals must be this factor apart.
const NOISE: f64 = 1.03;

/// A run, against a baseline.
#[derive(Debug)]
pub struct Changes {
    name: String,
    /// The baseline's processor, if it was another.
    other_cpu: Option<String>,
    /// The title of each heat, and those of its cases that the baseline has too.
    heats: Vec<(String, Vec<Change>)>,
}

#[derive(Debug)]
struct Change {
    label: String,
    before: Ratio,
    after: Ratio,
}

impl Change {
    fn verdict(&self) -> Option<&'static str> {
        let Self { before, after, .. } = self;
        let better = (after.low > before.high * NOISE).then_some("better");
        better.or((after.high * NOISE < before.low).then_some("WORSE"))
    }
}

type Entry<'a> = (&'a HeatRecord, &'a CaseRecord);

/// What makes a case the same one in another run.
fn key<'a>((heat, case): Entry<'a>) -> impl Eq + std::hash::Hash + use<'a> {
    (&heat.suite, &heat.precision, &heat.timed, &heat.contenders[0].name, &case.label, case.rows)
}

/// The ratio at one run's case, to the rivals that the other run timed as well.
fn shared_ratio((heat, case): Entry<'_>, (other, its_case): Entry<'_>) -> Option<Ratio> {
    let shared = |rival: &Entrant| other.timed_rivals(its_case).any(|(its, _)| its == rival);
    heat.ratio_among(case, shared)
}

impl Changes {
    /// Compares `record` with the `baseline` of this `name`.
    pub fn since(name: &str, baseline: &Record, record: &Record) -> Self {
        let earlier =
            baseline.heats.iter().flat_map(|heat| heat.cases.iter().map(move |case| (heat, case)));
        let earlier: HashMap<_, _> = earlier.map(|entry| (key(entry), entry)).collect();
        let heats = record.heats.iter().map(|heat| {
            let changes = heat.cases.iter().zip(heat.labels()).filter_map(|(case, label)| {
                let (old, new) = (*earlier.get(&key((heat, case)))?, (heat, case));
                let (before, after) = (shared_ratio(old, new)?, shared_ratio(new, old)?);
                Some(Change { label, before, after })
            });
            (format!("{} ({})", heat.suite, heat.detail()), changes.collect())
        });
        let cpu = &baseline.setting.cpu;
        let other_cpu = (*cpu != record.setting.cpu).then(|| cpu.clone());
        Self { name: name.into(), other_cpu, heats: heats.collect() }
    }

    pub(crate) fn headline(&self) -> String {
        let changes = || self.heats.iter().flat_map(|(_, changes)| changes);
        let count = |verdict| changes().filter(|change| change.verdict() == verdict).count();
        let summary = match [Some("better"), Some("WORSE"), None].map(count) {
            [0, 0, 0] => "no case in common that both timed against the same rival".into(),
            [better, worse, same] => {
                format!("{better} better, {worse} worse, {same} within the noise")
            }
        };
        let cpu = self.other_cpu.as_ref().map(|cpu| format!(" It ran on another CPU, {cpu}."));
        format!("Against baseline {}: {summary}.{}", self.name, cpu.unwrap_or_default())
    }

    /// The mean ratio of each heat, and then each case that changed.
    pub(crate) fn tables(&self) -> impl Iterator<Item = Table> {
        let figures = |before: f64, after: f64| {
            let change = format!("{:+.0}%", 100.0 * (after / before - 1.0));
            vec![format!("{before:.2}"), format!("{after:.2}"), change]
        };
        let means = self.heats.iter().filter_map(|(title, changes)| {
            let before = geometric_mean(changes.iter().map(|change| change.before.median))?;
            let after = geometric_mean(changes.iter().map(|change| change.after.median))?;
            Some([vec![title.clone()], figures(before, after)].concat())
        });
        let cases = self.heats.iter().flat_map(|(title, changes)| {
            changes.iter().filter_map(move |change| {
                let labels = vec![change.verdict()?.into(), title.clone(), change.label.clone()];
                Some([labels, figures(change.before.median, change.after.median)].concat())
            })
        });
        let tables = [
            Table::new(&["mean ratio", "before", "after", "change"], 1, means),
            Table::new(&["", "suite", "case", "before", "after", "change"], 3, cases),
        ];
        tables.into_iter().filter(|table| !table.is_empty())
    }
}
