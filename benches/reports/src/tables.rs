//! The words and figures that the terminal and the page share.

use std::collections::BTreeSet;

use perf_cycles::Ratio;

use crate::ratios::{geometric_mean, is_loss};
use crate::record::{CaseRecord, Entrant, HeatRecord, NOT_ENTERED, Outcome, Record, Timing, Unit};

/// Rows of cells. The first row has the titles, and the first `labels` columns are not numbers.
#[derive(Clone)]
pub struct Table {
    pub rows: Vec<Vec<String>>,
    pub labels: usize,
}

impl Table {
    pub fn new(titles: &[&str], labels: usize, rows: impl Iterator<Item = Vec<String>>) -> Self {
        let titles = titles.iter().map(|&title| title.into()).collect();
        Self { rows: [titles].into_iter().chain(rows).collect(), labels }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.len() == 1
    }
}

pub const LEGEND: &str = "\
Means are geometric. \"plan ms\" is the time to the first result, planning included, and
\"error u\" is the relative error (the largest, under a table), in units of rounding.";
pub const VERDICT: &str = "the best rival's time over ours, so above 1 we are faster";
pub const EARLIER: &str =
    "its time over ours, so above 1 we have got faster, and under 0.95 is lost";

/// Three significant digits, in at most six characters.
pub fn figure(value: f64) -> String {
    if value >= 1e4 {
        return format!("{value:.1e}");
    }
    let decimals = [0.995, 9.995, 99.95].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}

/// With its interval, and marked if it is a loss.
pub fn ratio(Ratio { median, low, high }: Ratio) -> String {
    let loss = if is_loss(median) { "LOSS " } else { "" };
    format!("{loss}{median:.2} ({low:.2}-{high:.2})")
}

impl Unit {
    pub(crate) fn name(self) -> &'static str {
        match self {
            Self::NanosecondsPerPoint => "nanoseconds per point",
            Self::MicrosecondsPerCall => "microseconds per call",
        }
    }
}

impl HeatRecord {
    /// The fewest and the most rows in a case.
    fn row_range(&self) -> Option<(u64, u64)> {
        let rows = || self.cases.iter().map(|case| case.rows);
        rows().min().zip(rows().max())
    }

    /// What its cases share, such as "f32, 16 rows".
    pub(crate) fn detail(&self) -> String {
        let has_rows =
            |&(_, most): &_| self.one_job && (most > 1 || self.unit == Unit::NanosecondsPerPoint);
        let rows = self.row_range().filter(has_rows).map(|range| match range {
            (1, 1) => "1 row".into(),
            (fewest, most) if fewest == most => format!("{most} rows"),
            (fewest, most) => format!("{fewest}-{most} rows"),
        });
        let parts = [Some(self.precision.clone()), rows, self.timed.clone()];
        Vec::from_iter(parts.into_iter().flatten()).join(", ")
    }

    /// The label of each case, with its rows unless [`detail`](Self::detail) has them.
    pub(crate) fn labels(&self) -> Vec<String> {
        let shared = self.one_job && self.row_range().is_some_and(|(fewest, most)| fewest == most);
        let label = |case: &CaseRecord| match case.rows {
            rows if rows == 1 || shared || self.drawn => case.label.clone(),
            rows => format!("{} ({rows} rows)", case.label),
        };
        self.cases.iter().map(label).collect()
    }
}

/// The machine and the libraries, as titles and values.
pub fn setting(record: &Record) -> Vec<(&str, String)> {
    let setting = &record.setting;
    let commit = record.commit.as_ref().map(|commit| format!(", at commit {commit}"));
    let mut lines = vec![
        ("run", format!("{}{}", record.started, commit.unwrap_or_default())),
        ("CPU", format!("{}, {} threads", setting.cpu, setting.threads)),
    ];
    lines.extend(record.seed.map(|seed| ("drawn", format!("by --seed {seed}"))));
    lines.extend(setting.gpu.clone().map(|gpu| ("GPU", gpu)));
    lines.push(("ours", setting.isa.clone()));
    lines.extend(setting.libraries.iter().map(|(name, version)| (&**name, version.clone())));
    lines
}

pub fn heat(heat: &HeatRecord) -> Table {
    let ratio_title = heat.rivals().map(|rivals| format!("best {rivals} over first (95%)"));
    let names = heat.contenders.iter().map(|entrant| &*entrant.name);
    let titles = ["case"].into_iter().chain(names).chain(["floor"]).chain(ratio_title.as_deref());

    let planning = |_: &CaseRecord, timing: &Timing| Some(timing.planning * 1e3);
    let error = |_: &CaseRecord, timing: &Timing| Some(timing.error);
    let over_first = |case: &CaseRecord, timing: &Timing| {
        Some(Ratio::between(&timing.rounds, &case.outcomes[0].timing()?.rounds)?.median)
    };
    let mut rows = Vec::new();
    for (case, label) in heat.cases.iter().zip(heat.labels()) {
        rows.push(times(heat, case, label));
        if !heat.one_job && !heat.drawn {
            let over_floor = |case: &CaseRecord, timing: &Timing| {
                Some(Ratio::between(&timing.rounds, &case.floor)?.median)
            };
            rows.push(beneath(case, "  over first", over_first));
            rows.push(beneath(case, "  over floor", over_floor));
            rows.push(beneath(case, "  plan ms", planning));
            rows.push(beneath(case, "  error u", error));
        }
    }
    if heat.one_job {
        let time = |case: &CaseRecord, timing: &Timing| Some(heat.time(case, &timing.rounds));
        rows.push(summary(heat, "mean", time, geometric_mean));
        rows.push(summary(heat, "over first", over_first, geometric_mean));
        rows.push(summary(heat, "plan ms", planning, geometric_mean));
        rows.push(summary(heat, "error u", error, |errors| errors.into_iter().reduce(f64::max)));
    }
    Table::new(&Vec::from_iter(titles), 1, rows.into_iter())
}

fn times(heat: &HeatRecord, case: &CaseRecord, label: String) -> Vec<String> {
    let times = case.outcomes.iter().map(|outcome| match outcome {
        Outcome::Timed(timing) => figure(heat.time(case, &timing.rounds)),
        Outcome::Wrong(_) => "WRONG".into(),
        Outcome::CannotRun(_) => "-".into(),
    });
    let floor = figure(heat.time(case, &case.floor));
    [label].into_iter().chain(times).chain([floor]).chain(heat.ratio(case).map(ratio)).collect()
}

/// A further line about one case.
fn beneath(
    case: &CaseRecord,
    title: &str,
    measure: impl Fn(&CaseRecord, &Timing) -> Option<f64>,
) -> Vec<String> {
    let cell = |outcome: &Outcome| measure(case, outcome.timing()?).map(figure);
    let cells = case.outcomes.iter().map(cell).map(Option::unwrap_or_default);
    [title.to_owned()].into_iter().chain(cells).collect()
}

/// A line about all the cases.
fn summary(
    heat: &HeatRecord,
    title: &str,
    measure: impl Fn(&CaseRecord, &Timing) -> Option<f64>,
    combine: impl Fn(Vec<f64>) -> Option<f64>,
) -> Vec<String> {
    let columns = (0..heat.contenders.len()).map(|column| {
        let value = |case| measure(case, case.outcomes[column].timing()?);
        combine(heat.cases.iter().filter_map(value).collect()).map_or("-".into(), figure)
    });
    [title.to_owned()].into_iter().chain(columns).collect()
}

/// An early end, and every wrong result.
pub fn faults(record: &Record) -> Vec<String> {
    let mut lines = Vec::new();
    if !record.finished {
        lines.push("This run did not finish. These are the cases that it completed.".into());
    }
    for heat in &record.heats {
        let place = format!("{} ({})", heat.suite, heat.detail());
        for (case, label) in heat.cases.iter().zip(heat.labels()) {
            for (Entrant { name, .. }, outcome) in heat.contenders.iter().zip(&case.outcomes) {
                if let Outcome::Wrong(error) = outcome {
                    let error = error.unwrap_or(f64::INFINITY);
                    lines.push(format!(
                        "WRONG: {name} in {place} at {label}, by {error:.1e} units of rounding"
                    ));
                }
            }
        }
    }
    lines
}

/// Each contender that could not run, once, with its first reason.
pub fn excuses(record: &Record) -> impl Iterator<Item = String> {
    let mut excused = BTreeSet::new();
    let outcomes = record.heats.iter().flat_map(|heat| {
        heat.cases.iter().flat_map(|case| heat.contenders.iter().zip(&case.outcomes))
    });
    outcomes.filter_map(move |(Entrant { name, .. }, outcome)| match outcome {
        Outcome::CannotRun(reason) if reason != NOT_ENTERED && excused.insert(name) => {
            Some(format!("{name} could not run every case:\n  {reason}"))
        }
        _ => None,
    })
}
