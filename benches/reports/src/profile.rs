//! Where the time went, in a profile of Futhark's or of the benchmark's own.

use std::cmp::Reverse;
use std::time::Duration;

use perf_cycles::futhark::{Dataset, Document, Runs};
use perf_cycles::profile::Profile;

use crate::record::LONGEST_NAME;
use crate::tables::{Table, shortened};
use crate::terminal::{aligned, printable};

/// A table for each data set.
pub fn document(document: &Document) -> String {
    let programs = match document {
        Document::Report(profile) => return table(profile),
        Document::Benchmark(programs) => programs,
    };
    let sections = programs.iter().flat_map(|(program, results)| {
        results.datasets.iter().map(move |(name, dataset)| {
            let body = match dataset {
                Dataset::Ran(Runs { profile: Some(profile), .. }) => table(profile),
                Dataset::Ran(_) => "no profile: run `futhark bench` with --profile\n".into(),
                Dataset::Failed(message) => format!("failed: {}\n", printable(message.trim_end())),
            };
            format!("{}, data set {}\n{body}", one_line(program), one_line(name))
        })
    });
    match Vec::from_iter(sections) {
        sections if sections.is_empty() => "no data sets\n".into(),
        sections => sections.join("\n"),
    }
}

/// The total, and then each name and provenance, by descending sum.
pub fn table(profile: &Profile) -> String {
    let summaries = profile.summaries();
    let Some(total) = summaries.total() else { return "no events\n".into() };
    let mut groups = Vec::from_iter(summaries.iter());
    groups.sort_by_key(|&(_, _, totals)| Reverse(totals.sum));
    let rows = groups.into_iter().map(|(name, provenance, totals)| {
        let share = match total.sum.is_zero() {
            true => "-".into(),
            false => format!("{:.1}%", 100.0 * totals.sum.div_duration_f64(total.sum)),
        };
        let times = [totals.sum, totals.mean(), totals.min, totals.max].map(micros);
        let labels = [one_line(name), one_line(provenance), totals.count.to_string()];
        labels.into_iter().chain(times).chain([share]).collect()
    });
    let titles = ["name", "provenance", "count", "sum µs", "mean", "min", "max", "share"];
    let events = if total.count == 1 { "event" } else { "events" };
    let table = aligned(Table::new(&titles, 2, rows));
    format!("{} µs in {} {events}\n{table}\n", micros(total.sum), total.count)
}

fn micros(duration: Duration) -> String {
    format!("{:.2}", duration.as_nanos() as f64 / 1e3)
}

/// A long one is cut, since every row is padded to the longest.
fn one_line(name: &str) -> String {
    printable(&shortened(name, LONGEST_NAME)).replace('\n', "\\n")
}
