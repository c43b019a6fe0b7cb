//! One self-contained HTML page: the verdict, then each heat's charts and table.

mod axis;
mod chart;
mod colours;
mod overview;

use anyhow::Result;
use maud::{DOCTYPE, Markup, PreEscaped, html};
use plotters::style::RGBColor;

use crate::baseline::Changes;
use crate::drawn;
use crate::ratios::is_loss;
use crate::record::{CaseRecord, HeatRecord, Record, Timing};
use crate::standings::{Standing, against_earlier, standings};
use crate::tables::{self, EARLIER, LEGEND, Table, VERDICT};
use chart::{Chart, Mark, Series};
use colours::{Colours, FLOOR};
pub use overview::overview;

/// The page of a record, with its `changes` from a baseline if there are any.
pub fn draw(record: &Record, changes: Option<&Changes>) -> Result<String> {
    let colours = Colours::of(record);
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "Benchmark of " (record.started) }
                style { (PreEscaped(include_str!("style.css"))) }
            }
            body {
                (verdict(record))
                @if let Some(changes) = changes {
                    h2 { "Changes" }
                    p { (changes.headline()) }
                    @for changed in changes.tables() { (table(&changed)) }
                }
                (setting(record))
                @for (index, heat) in record.heats.iter().enumerate() {
                    section #{ "heat-" (index) } { (section(heat, &colours)?) }
                }
            }
        }
    };
    Ok(page.into_string())
}

fn verdict(record: &Record) -> Markup {
    let standings = standings(record);
    let races = || standings.iter().filter(|standing| standing.heat.is_some());
    let behind = races().filter(|standing| is_loss(standing.mean)).count();
    html! {
        @match (races().count(), behind) {
            (0, _) => h1 { "Verdict: none, as ours met no rival" },
            (1, 0) => h1 { "Verdict: level or ahead" },
            (1, _) => h1 { "Verdict: behind" },
            (all, _) => h1 { "Verdict: level or ahead in " (all - behind) " of " (all) " races" },
        }
        @for fault in tables::faults(record) { p .note .loss { (fault) } }
        @if !standings.is_empty() {
            p { "Each figure is " (VERDICT) ". Means are geometric." }
            (standings_table(&standings))
        }
        @if let Some((name, standings)) = against_earlier(record) {
            h2 { "Against " (name) }
            p { "Each figure is " (EARLIER) "." }
            (standings_table(&standings))
        }
        @for (class, cases) in drawn::worst(record) {
            h3 { "The worst of " (class) }
            ul {
                @for (ratio, flags) in cases {
                    li { span .loss[is_loss(ratio)] { (format!("{ratio:.2}")) } " " code { (record.command()) " " (flags) } }
                }
            }
        }
        @for excuse in tables::excuses(record) { p .note { (excuse) } }
    }
}

fn standings_table(standings: &[Standing<'_>]) -> Markup {
    html! {
        table .verdict {
            tr { th .label { "race" } th { "mean" } th { "cases lost" } th .label { "worst case" } }
            @for standing in standings {
                tr {
                    td .label {
                        a href=[standing.heat.map(|number| format!("#heat-{number}"))] {
                            (standing.suite) ": " (standing.detail)
                        }
                        @if standing.rivals != "peers" { " " small { "against our own" } }
                    }
                    td .mean .loss[is_loss(standing.mean)] { (format!("{:.2}", standing.mean)) }
                    td { (standing.lost) }
                    td .label { (standing.worst) }
                }
            }
        }
    }
}

fn setting(record: &Record) -> Markup {
    html! {
        h2 { "Machine and libraries" }
        dl {
            dt { "command" }
            dd { code { (record.command()) " " (shlex::try_join(record.arguments.iter().map(String::as_str)).unwrap_or_default()) } }
            @for (title, value) in tables::setting(record) { dt { (title) } dd { (value) } }
        }
        @for note in &record.setting.notes { p .note { (note) } }
    }
}

fn section(heat: &HeatRecord, colours: &Colours<'_>) -> Result<Markup> {
    let each = |measure: &dyn Fn(&CaseRecord, &Timing) -> f64| -> Vec<Series> {
        let series = heat.contenders.iter().enumerate().map(|(column, entrant)| {
            let value = |case| Some(Mark::at(measure(case, case.outcomes[column].timing()?)));
            let marks = heat.cases.iter().map(value).collect();
            Series { colour: colours.get(&entrant.name), bold: column == 0, marks }
        });
        series.collect()
    };
    let mut times = each(&|case, timing| heat.time(case, &timing.rounds));
    let floor = heat.cases.iter().map(|case| Some(Mark::at(heat.time(case, &case.floor))));
    times.push(Series { colour: FLOOR, bold: false, marks: floor.collect() });
    let ratios = heat.cases.iter().map(|case| heat.ratio(case).map(Mark::from)).collect();
    let ratios =
        Series { colour: colours.get(&heat.contenders[0].name), bold: true, marks: ratios };

    let chart = |series| Chart { heat, series, logarithmic: true, rule: None };
    let rivals = heat.rivals().unwrap_or_default();
    let charts = [
        (format!("Time, in {}", heat.unit.name()), chart(times)),
        (
            format!("Best {rivals}'s time over ours, with 95% intervals"),
            Chart { rule: Some(1.0), ..chart(vec![ratios]) },
        ),
        (
            "Error, in units of rounding".into(),
            Chart { logarithmic: !heat.one_job, ..chart(each(&|_, timing| timing.error)) },
        ),
        (
            "Milliseconds to the first result".into(),
            chart(each(&|_, timing| timing.planning * 1e3)),
        ),
    ];
    Ok(html! {
        h2 { (heat.suite) ": " (heat.detail()) }
        ul .key {
            @for entrant in &heat.contenders { (key(&entrant.name, colours.get(&entrant.name))) }
            (key("floor: moving the same bytes", FLOOR))
        }
        div .charts {
            @for (caption, chart) in charts {
                // Plotters escapes the text that it draws.
                @if let Some(svg) = chart.draw()? { figure { figcaption { (caption) } (PreEscaped(svg)) } }
            }
        }
        details {
            summary { "The figures, in " (heat.unit.name()) }
            (table(&tables::heat(heat)))
            p { small { (LEGEND) } }
        }
    })
}

fn key(name: &str, RGBColor(red, green, blue): RGBColor) -> Markup {
    html! { li { i style={ "background: rgb(" (red) "," (green) "," (blue) ")" } {} (name) } }
}

fn table(Table { rows, labels }: &Table) -> Markup {
    let is_bad = |cell: &str| ["LOSS", "WRONG", "WORSE"].iter().any(|word| cell.starts_with(word));
    html! {
        div .scrolls {
            table {
                tr { @for (column, title) in rows[0].iter().enumerate() { th .label[column < *labels] { (title) } } }
                @for row in &rows[1..] {
                    tr {
                        @for (column, cell) in row.iter().enumerate() {
                            td .label[column < *labels] .loss[is_bad(cell)] { (cell) }
                        }
                    }
                }
            }
        }
    }
}
