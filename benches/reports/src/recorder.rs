//! A race as it runs: its record is saved after each case, and its report is printed as it grows.

use std::io::{Write, stdout};
use std::path::PathBuf;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use sysinfo::{CpuRefreshKind, RefreshKind, System};

use crate::baseline::Changes;
use crate::files::{self, Folder};
use crate::record::{CaseRecord, HeatRecord, Record, Setting, VERSION};
use crate::{page, terminal};

impl Setting {
    /// This machine, with no library and no GPU.
    pub fn here(threads: usize, isa: String) -> Self {
        let system =
            System::new_with_specifics(RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing()));
        let cpu = system.cpus().first().map_or("unknown", |cpu| cpu.brand().trim()).into();
        Self { cpu, threads, isa, gpu: None, libraries: Default::default(), notes: Vec::new() }
    }
}

impl Record {
    /// That of a run which starts now, from this program's arguments.
    pub fn new(setting: Setting) -> Self {
        let words = ["-C", env!("CARGO_MANIFEST_DIR"), "describe", "--always", "--dirty"];
        let described = Command::new("git").args(words).output().ok();
        let described = described.filter(|output| output.status.success());
        Self {
            version: VERSION,
            started: humantime::format_rfc3339_seconds(SystemTime::now()).to_string(),
            task: None,
            arguments: std::env::args_os().skip(1).map(|word| word.display().to_string()).collect(),
            seed: None,
            commit: described.map(|output| String::from_utf8_lossy(&output.stdout).trim().into()),
            finished: false,
            setting,
            heats: Vec::new(),
        }
    }
}

/// Keeps a record whole on disk, so that an interrupted run loses only the case that it was in.
#[derive(Debug)]
pub struct Recorder {
    record: Record,
    folder: Folder,
    path: PathBuf,
    progress: ProgressBar,
}

impl Recorder {
    /// Saves the record, which will get so many cases, and prints its header.
    pub fn start(record: Record, folder: Folder, cases: usize) -> Result<Self> {
        let (path, header) = (folder.add_record(&record)?, terminal::header(&record));
        writeln!(stdout(), "{header}Record, kept after each case: {}\n", path.display())?;
        let style =
            ProgressStyle::with_template("{bar:30} {pos}/{len} cases, {elapsed}: {wide_msg}")?;
        let progress = ProgressBar::new(cases as u64).with_style(style);
        Ok(Self { record, folder, path, progress })
    }

    /// Fills an empty heat by racing each of the cases, which come with their labels, and prints its table.
    pub fn heat<C>(
        &mut self,
        heat: HeatRecord,
        cases: impl IntoIterator<Item = (String, C)>,
        mut race: impl FnMut(String, C) -> Result<CaseRecord>,
    ) -> Result<()> {
        let (index, title) =
            (self.record.heats.len(), format!("{} ({})", heat.suite, heat.precision));
        self.record.heats.push(heat);
        for (label, case) in cases {
            self.progress.set_message(format!("{title} at {label}"));
            self.record.heats[index].cases.push(race(label, case)?);
            files::replace(&self.path, &self.record)?;
            self.progress.inc(1);
        }
        let table = terminal::heat(&self.record.heats[index]);
        Ok(self.progress.suspend(|| writeln!(stdout(), "{table}"))?)
    }

    /// Writes a further file that is named after the record.
    pub fn add(&self, extension: &str, bytes: &[u8]) -> Result<PathBuf> {
        self.folder.add_for(&self.path, extension, bytes)
    }

    /// Draws the page, and prints the verdict and the files, with any `others`.
    ///
    /// The record is compared with a `baseline` of some name. If every result was right, it is saved
    /// at `new_baseline`, and otherwise this is an error.
    pub fn finish(
        mut self,
        baseline: Option<(&str, &Record)>,
        new_baseline: Option<PathBuf>,
        others: Option<(&str, PathBuf)>,
    ) -> Result<()> {
        self.progress.finish_and_clear();
        self.record.finished = true;
        let record = &self.record;
        files::replace(&self.path, record)?;

        let changes = baseline.map(|(name, baseline)| Changes::since(name, baseline, record));
        let page = self.add("html", page::draw(record, changes.as_ref())?.as_bytes())?;
        let mut written = vec![("Record", self.path.clone()), ("Page", page)];
        written.extend(others);
        if let Some(path) = new_baseline.filter(|_| !record.has_wrong_result()) {
            files::replace(&path, record)?;
            written.push(("Baseline", path));
        }
        writeln!(stdout(), "{}", terminal::verdict(record, changes.as_ref()))?;
        for (title, path) in written {
            writeln!(stdout(), "{title}: {}", path.display())?;
        }
        ensure!(!record.has_wrong_result(), "a contender gave a wrong result");
        Ok(())
    }
}
