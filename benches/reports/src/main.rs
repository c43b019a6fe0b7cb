//! What `cargo xtask report` and `cargo xtask profile` run.

mod arguments;

use std::io::{Write, stdout};
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::Parser;
use perf_cycles::futhark::Document;
use reports::baseline::Changes;
use reports::files::{self, Folder};
use reports::{page, profile, terminal};

use arguments::Reader;

fn main() -> ExitCode {
    let text = match Reader::parse() {
        Reader::Report { file, baseline, out, chart } => {
            report(&file, baseline, out.as_deref(), chart)
        }
        Reader::Profile { file } => Document::open(&file)
            .map(|document| profile::document(&document))
            .with_context(|| format!("cannot read {}", file.display())),
    };
    reports::exit_code(text.and_then(|text| Ok(stdout().write_all(text.as_bytes())?)))
}

fn report(
    file: &Path,
    baseline: Option<String>,
    out: Option<&Path>,
    chart: bool,
) -> Result<String> {
    let (record, folder) = (files::open(file)?, Folder::new(out)?);
    let compare = |name: String| {
        folder.baseline(&name).map(|baseline| Changes::since(&name, &baseline, &record))
    };
    let changes = baseline.map(compare).transpose()?;
    let page = folder.add_for(file, "html", page::draw(&record, changes.as_ref())?.as_bytes())?;

    let mut parts = vec![terminal::header(&record)];
    parts.extend(record.heats.iter().map(terminal::heat));
    parts.push(terminal::verdict(&record, changes.as_ref()));
    parts.push(format!("Page:    {}\n", page.display()));
    if chart {
        let chart = folder.add_for(file, "svg", page::overview(&record)?.as_bytes())?;
        parts.push(format!("Chart:   {}\n", chart.display()));
    }
    Ok(parts.join("\n"))
}
