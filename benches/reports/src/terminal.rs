//! Tables and a verdict, in 100 columns.

use perf_cycles::text::{self, printable};

use crate::baseline::Changes;
use crate::drawn;
use crate::record::{HeatRecord, Record};
use crate::standings::{Standing, against_earlier, standings};
use crate::tables::{self, EARLIER, LEGEND, Table, VERDICT};

const COLUMNS: usize = 100;

fn aligned(Table { rows, labels }: Table) -> String {
    text::aligned(rows, labels)
}

/// This column gets the room that the others leave, or enough for a word or two.
fn with_column_wrapped(mut table: Table, column: usize) -> Table {
    let others = table.rows.iter().map(|row| [&row[..column], &row[column + 1..]].concat());
    let others =
        text::aligned(others, table.labels.saturating_sub(usize::from(column < table.labels)));
    let taken = others.lines().map(|line| line.chars().count() + 2).max().unwrap_or(0);
    let options = textwrap::Options::new(COLUMNS.saturating_sub(taken).max(16));
    let options = options.word_splitter(textwrap::WordSplitter::NoHyphenation);
    for row in &mut table.rows {
        row[column] = textwrap::fill(&row[column], &options);
    }
    table
}

/// The machine, the libraries, and who is absent.
pub fn header(record: &Record) -> String {
    let lines = tables::setting(record);
    let width = lines.iter().map(|(title, _)| title.chars().count() + 1).max().unwrap_or(0);
    let width = width.min(20);
    let margin = " ".repeat(width + 1);
    let lines = lines.iter().map(|(title, value)| {
        let line = format!("{:width$} {value}", format!("{title}:"));
        textwrap::fill(&line, textwrap::Options::new(COLUMNS).subsequent_indent(&margin))
    });
    let notes = record.setting.notes.iter().map(|note| textwrap::fill(note, COLUMNS));
    printable(&(Vec::from_iter(lines.chain(notes)).join("\n") + "\n"))
}

/// The table of one heat.
pub fn heat(heat: &HeatRecord) -> String {
    let title = printable(&format!("{}: {}; {}", heat.suite, heat.detail(), heat.unit.name()));
    if heat.drawn {
        let mut table = drawn::table(heat);
        table.rows[0].iter_mut().for_each(|title| *title = textwrap::fill(title, 9));
        return format!("{title}\n{}\n", aligned(with_column_wrapped(table, 0)));
    }
    let mut table = tables::heat(heat);
    // Titles are stacked, to keep the columns narrow.
    for (column, title) in table.rows[0].iter_mut().enumerate() {
        *title = match column <= heat.contenders.len() {
            true => {
                title.replace(' ', "\n").replace('-', "-\n").replace("preprocessed", "preproc.")
            }
            false => title.replace(" over", "\nover"),
        };
    }
    let mut text = aligned(table.clone());
    // With every peer in the race, the intervals make way. The page still has them.
    if heat.rivals().is_some() && text.lines().any(|line| line.chars().count() > COLUMNS) {
        let ratios = table.rows.iter_mut().filter_map(|row| row.get_mut(heat.contenders.len() + 2));
        ratios.for_each(|ratio| ratio.truncate(ratio.find(" (").unwrap_or(ratio.len())));
        text = aligned(table);
    }
    format!("{title}\n{text}\n")
}

fn standings_table(standings: Vec<Standing<'_>>, with_rivals: bool) -> String {
    let rows = standings.into_iter().map(|standing| {
        let Standing { suite, detail, rivals, mean, lost, worst, .. } = standing;
        vec![suite.into(), detail, rivals, format!("{mean:.2}"), lost, worst]
    });
    let mut table = Table::new(&["suite", "", "rivals", "mean", "lost", "worst case"], 3, rows);
    if !with_rivals {
        table.rows.iter_mut().for_each(|row| drop(row.remove(2)));
        table.labels = 2;
    }
    let last = table.rows[0].len() - 1;
    aligned(with_column_wrapped(table, last))
}

/// A line for each heat and the worst drawn cases, then the faults, then the changes from a baseline.
pub fn verdict(record: &Record, changes: Option<&Changes>) -> String {
    let (mut lines, standings) = (vec![LEGEND.to_owned()], standings(record));
    if !standings.is_empty() {
        lines.extend([format!("\nVerdict: {VERDICT}"), standings_table(standings, true)]);
    }
    if let Some((name, standings)) = against_earlier(record) {
        lines.extend([format!("\nAgainst {name}: {EARLIER}"), standings_table(standings, false)]);
    }
    // These lines are for copying, so they are never wrapped.
    for (class, cases) in drawn::worst(record) {
        lines.push(format!("\nThe worst of {class}, as flags for `{}`:", record.command()));
        lines.extend(cases.into_iter().map(|(ratio, flags)| format!(" {ratio:.2}  {flags}")));
    }
    lines.push(String::new());
    lines.extend(tables::faults(record));
    lines.extend(tables::excuses(record));
    if let Some(changes) = changes {
        lines.push(format!("\n{}", changes.headline()));
        lines.extend(changes.tables().map(|table| aligned(table) + "\n"));
    }
    printable(&(lines.join("\n") + "\n"))
}
