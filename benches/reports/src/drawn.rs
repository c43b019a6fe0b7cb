//! What the reports say of drawn cases, which differ in everything and are each raced by other peers.

use perf_cycles::Ratio;

use crate::record::{CaseRecord, HeatRecord, Outcome, Record};
use crate::tables::{self, Table, figure};

/// The cases of each class that the verdict lists.
const WORST: usize = 5;

/// Each case against its best rival alone, since a column for each would not fit a terminal.
pub fn table(heat: &HeatRecord) -> Table {
    let earlier = heat.earlier();
    let titles = ["case", &heat.contenders[0].name, "best rival", "its time", "over ours (95%)"];
    let earlier_title = earlier.map(|column| format!("{} over ours", heat.contenders[column].name));
    let titles = Vec::from_iter(titles.into_iter().chain(earlier_title.as_deref()));
    let row = |case: &CaseRecord| {
        let ours = match &case.outcomes[0] {
            Outcome::Timed(timing) => figure(heat.time(case, &timing.rounds)),
            Outcome::Wrong(_) => "WRONG".into(),
            Outcome::CannotRun(_) => "-".into(),
        };
        let best = heat.best_rival(case, |_| true);
        let (name, time) =
            best.map(|(it, rounds)| (it.name.clone(), figure(heat.time(case, rounds)))).unzip();
        let cells =
            [Some(case.label.clone()), Some(ours), name, time, heat.ratio(case).map(tables::ratio)];
        let earlier =
            earlier.map(|_| heat.ratio_to_earlier(case).map(|it| format!("{:.2}", it.median)));
        cells.into_iter().chain(earlier).map(Option::unwrap_or_default).collect()
    };
    Table::new(&titles, 1, heat.cases.iter().map(row))
}

/// The title of each class, and its worst cases in both precisions: the ratio, and flags that run it again.
pub fn worst(record: &Record) -> Vec<(String, Vec<(f64, String)>)> {
    let classes = record.heats.chunk_by(|a, b| (&a.suite, &a.timed) == (&b.suite, &b.timed));
    let class = |heats: &[HeatRecord]| {
        let mut cases = Vec::from_iter(heats.iter().filter(|heat| heat.drawn).flat_map(|heat| {
            heat.cases.iter().filter_map(move |case| {
                let Ratio { median, .. } = heat.ratio(case)?;
                let words = ["--precision", &heat.precision, "--case", &case.label];
                Some((median, shlex::try_join(words).ok()?))
            })
        }));
        cases.sort_by(|a, b| a.0.total_cmp(&b.0));
        cases.truncate(WORST);
        (!cases.is_empty()).then(|| (heats[0].timed.clone().unwrap_or_default(), cases))
    };
    classes.filter_map(class).collect()
}
