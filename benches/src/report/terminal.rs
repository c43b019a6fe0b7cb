//! Tables and a verdict, in 100 columns.

use std::collections::BTreeSet;

use comfy_table::{CellAlignment, Table, presets};

use super::ratios::{Ratio, geometric_mean, median};
use crate::record::{CaseRecord, HeatRecord, Outcome, Setting, Timing};

pub fn header(setting: &Setting) -> String {
    let Setting { cpu, threads, isa, fftw, rust_fft } = setting;
    let simd = ["sse", "avx", "neon"].iter().any(|set| fftw.contains(set));
    let warning = if simd { "" } else { "\nThis FFTW has no SIMD, so it is no fair peer." };
    format!(
        "CPU:     {cpu}, {threads} threads\n\
         ours:    {isa}\n\
         RustFFT: {rust_fft}\n\
         FFTW:    {fftw}{warning}\n"
    )
}

/// A table with no rules, whose columns are numbers after the first `labels`.
fn aligned(rows: impl IntoIterator<Item = Vec<String>>, labels: usize) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((1, 0));
        column.set_cell_alignment(if index < labels {
            CellAlignment::Left
        } else {
            CellAlignment::Right
        });
    }
    table.trim_fmt()
}

/// Three significant digits, in at most six characters.
fn figure(value: f64) -> String {
    if value >= 1e4 {
        return format!("{value:.1e}");
    }
    let decimals = [10.0, 100.0].iter().filter(|&&limit| value < limit).count();
    format!("{value:.decimals$}")
}

fn per_point(case: &CaseRecord, rounds: &[f64]) -> f64 {
    median(rounds) * 1e9 / case.points as f64
}

pub fn heat(heat: &HeatRecord) -> String {
    let names = heat
        .contenders
        .iter()
        .map(|(name, _)| name.replace(' ', "\n").replace("preprocessed", "preproc."));
    let ratio_title =
        heat.rivals().map(|rivals| format!("best {rivals}\nover first\n(95% interval)"));
    let titles =
        ["case".into()].into_iter().chain(names).chain(["floor".into()]).chain(ratio_title);

    let mut rows = vec![titles.collect()];
    for case in &heat.cases {
        rows.push(times(heat, case));
        if !heat.one_job {
            let over_floor = |timing: &Timing| Ratio::between(&timing.rounds, &case.floor).median;
            rows.push(beneath(case, "  over the floor", over_floor));
            rows.push(beneath(case, "  error u", |timing| timing.error));
        }
    }
    if heat.one_job {
        let largest = |errors: Vec<f64>| errors.into_iter().reduce(f64::max);
        rows.push(summary(
            heat,
            "mean",
            |case, timing| per_point(case, &timing.rounds),
            geometric_mean,
        ));
        rows.push(summary(heat, "plan ms", |_, timing| timing.planning * 1e3, geometric_mean));
        rows.push(summary(heat, "error u", |_, timing| timing.error, largest));
    }
    format!("{}: {}; nanoseconds per point\n{}\n", heat.suite, heat.detail, aligned(rows, 1))
}

fn times(heat: &HeatRecord, case: &CaseRecord) -> Vec<String> {
    let times = case.outcomes.iter().map(|outcome| match outcome {
        Outcome::Timed(timing) => figure(per_point(case, &timing.rounds)),
        Outcome::Wrong(_) => "WRONG".into(),
        Outcome::CannotRun(_) => "-".into(),
    });
    let ratio = heat.ratio(case).map(|ratio| {
        let loss = if ratio.is_loss() { "LOSS " } else { "" };
        format!("{loss}{:.2} ({:.2}-{:.2})", ratio.median, ratio.low, ratio.high)
    });
    let floor = figure(per_point(case, &case.floor));
    [case.label.clone()].into_iter().chain(times).chain([floor]).chain(ratio).collect()
}

/// A further line about one case.
fn beneath(case: &CaseRecord, title: &str, measure: impl Fn(&Timing) -> f64) -> Vec<String> {
    let cell = |outcome: &Outcome| outcome.timing().map(&measure).map(figure).unwrap_or_default();
    [title.to_owned()].into_iter().chain(case.outcomes.iter().map(cell)).collect()
}

/// A line about all the cases.
fn summary(
    heat: &HeatRecord,
    title: &str,
    measure: impl Fn(&CaseRecord, &Timing) -> f64,
    combine: impl Fn(Vec<f64>) -> Option<f64>,
) -> Vec<String> {
    let columns = (0..heat.contenders.len()).map(|column| {
        let values = heat
            .cases
            .iter()
            .filter_map(|case| Some(measure(case, case.outcomes[column].timing()?)));
        combine(values.collect()).map_or("-".into(), figure)
    });
    [title.to_owned()].into_iter().chain(columns).collect()
}

pub fn verdict(heats: &[HeatRecord]) -> String {
    let mut lines = vec![
        "Means are geometric. \"plan ms\" is the time to the first result, planning included, and"
            .into(),
        "\"error u\" is the relative error (the largest, under a table), in units of rounding."
            .to_owned(),
    ];
    let standings: Vec<_> = heats.iter().filter_map(standing).collect();
    if !standings.is_empty() {
        lines.push("\nVerdict: the best rival's time over ours, so above 1 we are faster".into());
        let titles = ["suite", "", "ours vs rivals", "mean", "cases lost", "worst case"];
        lines.push(aligned([titles.map(String::from).into()].into_iter().chain(standings), 3));
    }
    lines.extend(faults(heats));
    lines.join("\n") + "\n"
}

fn standing(heat: &HeatRecord) -> Option<Vec<String>> {
    let ratio = |case| Some((heat.ratio(case)?.median, &case.label));
    let ratios: Vec<_> = heat.cases.iter().filter_map(ratio).collect();
    let mean = geometric_mean(ratios.iter().map(|&(ratio, _)| ratio))?;
    let (worst, label) = ratios.iter().min_by(|a, b| a.0.total_cmp(&b.0))?;
    let lost =
        heat.cases.iter().filter(|case| heat.ratio(case).is_some_and(Ratio::is_loss)).count();
    Some(vec![
        heat.suite.clone(),
        heat.detail.clone(),
        format!("{} vs {}s", heat.contenders[0].0.trim_start_matches("ours "), heat.rivals()?),
        format!("{mean:.2}"),
        format!("{lost} of {}", ratios.len()),
        format!("{worst:.2} at {label}"),
    ])
}

/// Every wrong result, and each contender that could not run, once.
fn faults(heats: &[HeatRecord]) -> Vec<String> {
    let (mut lines, mut excused) = (Vec::new(), BTreeSet::new());
    for heat in heats {
        for case in &heat.cases {
            for ((name, _), outcome) in heat.contenders.iter().zip(&case.outcomes) {
                match outcome {
                    Outcome::Wrong(error) => lines.push(format!(
                        "WRONG: {name} in {} ({}) at {}, by {error:.1e} units of rounding",
                        heat.suite, heat.detail, case.label
                    )),
                    Outcome::CannotRun(reason) if excused.insert(name) => {
                        lines.push(format!("{name} could not run every case:\n  {reason}"));
                    }
                    _ => {}
                }
            }
        }
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::record::Side;

    fn timed(nanoseconds: f64) -> Outcome {
        Outcome::Timed(Timing { rounds: vec![nanoseconds * 1e-9; 9], planning: 1e-3, error: 2.0 })
    }

    fn record() -> HeatRecord {
        let absent = || Outcome::CannotRun("it is not installed".into());
        let case = |label: &str, outcomes| CaseRecord {
            label: label.into(),
            points: 1,
            floor: vec![1e-9],
            outcomes,
        };
        let sides =
            [("ours", Side::Ours), ("ours too", Side::Ours), ("A", Side::Peer), ("B", Side::Peer)];
        HeatRecord {
            suite: "demo".into(),
            detail: "f32".into(),
            one_job: true,
            contenders: sides.map(|(name, side)| (name.into(), side)).into(),
            cases: vec![
                case("10", vec![timed(2.0), timed(1.0), timed(20.0), timed(16.0)]),
                case("20", vec![timed(4.0), timed(1.0), timed(2.0), absent()]),
                case("30", vec![Outcome::Wrong(1e6), timed(1.0), timed(2.0), absent()]),
            ],
        }
    }

    fn words(text: &str) -> String {
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_case_is_measured_against_its_best_peer_and_losses_are_marked() {
        let table = words(&heat(&record()));
        assert!(table.contains("10 2.00 1.00 20.0 16.0 1.00 8.00 (8.00-8.00)"), "{table}");
        assert!(table.contains("20 4.00 1.00 2.00 - 1.00 LOSS 0.50 (0.50-0.50)"), "{table}");
        assert!(table.contains("30 WRONG 1.00 2.00 - 1.00 mean"), "{table}");
    }

    #[test]
    fn different_jobs_each_show_their_error_and_have_no_mean() {
        let table = words(&heat(&HeatRecord { one_job: false, ..record() }));
        assert!(
            table.contains("over the floor 2.00 1.00 20.0 16.0 error u 2.00 2.00 2.00 2.00 20"),
            "{table}"
        );
        assert!(!table.contains("mean"), "{table}");
    }

    #[test]
    fn the_verdict_has_the_mean_the_worst_case_and_each_fault_once() {
        let text = words(&verdict(&[record()]));
        assert!(text.contains("demo f32 ours vs peers 2.00 1 of 2 0.50 at 20"), "{text}");
        assert!(text.contains("WRONG: ours in demo (f32) at 30"), "{text}");
        assert_eq!(text.matches("it is not installed").count(), 1);
        assert!(record().has_wrong_result());
    }
}
