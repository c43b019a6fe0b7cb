//! The race that `cargo xtask bench` runs. Its rules are in `docs/performance.md`.
//!
//! Data flows through [`suites`], [`jobs`], [`contenders`], [`race`], [`record`] and [`report`].

mod contenders;
mod jobs;
mod machine;
mod options;
mod race;
mod record;
mod report;
mod suites;

use std::io::{Write, stdout};
use std::process::ExitCode;

use anyhow::{Result, ensure};
use indicatif::{HumanBytes, ProgressBar, ProgressStyle};

use contenders::Contender;
use jobs::{Precise, Transforms};
use machine::Machine;
use options::{Options, Precision};
use race::{Budget, race};
use record::{CaseRecord, HeatRecord};
use report::terminal;
use suites::Heat;

fn main() -> ExitCode {
    match run(&options::parse_or_exit()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::FAILURE
        }
    }
}

fn run(options: &Options) -> Result<()> {
    let (heats, isa, machine) =
        (suites::select(options)?, machine::isa(options.isa)?, Machine::inspect());
    heats.iter().try_for_each(|heat| check_size(heat, machine.free_bytes()))?;
    writeln!(stdout(), "{}", terminal::header(&machine.setting(isa)))?;

    let budget = if options.quick { Budget::QUICK } else { Budget::FULL };
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} cases, {elapsed}: {msg}")?;
    let progress = ProgressBar::new(heats.iter().map(|heat| heat.lengths.len() as u64).sum())
        .with_style(style);
    let mut records = Vec::new();
    for heat in &heats {
        let record = isa.cap(|| match heat.precision {
            Precision::F32 => run_heat::<f32>(heat, budget, &progress),
            Precision::F64 => run_heat::<f64>(heat, budget, &progress),
        })?;
        progress.suspend(|| writeln!(stdout(), "{}", terminal::heat(&record)))?;
        records.push(record);
    }
    progress.finish_and_clear();

    write!(stdout(), "{}", terminal::verdict(&records))?;
    ensure!(!records.iter().any(HeatRecord::has_wrong_result), "a contender gave a wrong result");
    Ok(())
}

fn check_size(heat: &Heat, free_bytes: u64) -> Result<()> {
    let bytes_needed = match heat.precision {
        Precision::F32 => Transforms::<f32>::bytes_needed,
        Precision::F64 => Transforms::<f64>::bytes_needed,
    };
    for &len in &heat.lengths {
        fourier::internal::check::length(len)?;
        let needed = bytes_needed(len, heat.rows, heat.contenders.len());
        ensure!(
            needed <= free_bytes.into(),
            "--len {len} --rows {} needs about {:.1} GiB, and only {} of memory is free",
            heat.rows,
            needed as f64 / f64::from(1 << 30),
            HumanBytes(free_bytes)
        );
    }
    Ok(())
}

fn run_heat<T: Precise>(heat: &Heat, budget: Budget, progress: &ProgressBar) -> Result<HeatRecord> {
    let plural = if heat.rows == 1 { "" } else { "s" };
    let detail = format!("{}, {} row{plural}", std::any::type_name::<T>(), heat.rows);
    let mut cases = Vec::new();
    for &len in &heat.lengths {
        progress.set_message(format!("{}, {detail} of {len}", heat.suite));
        let mut job = Transforms::<T>::new(len, heat.rows)?;
        let get_ready = |contender: &Contender, job: &mut _| contender.get_ready(job);
        let (floor, outcomes) = race(&mut job, &heat.contenders, get_ready, budget)?;
        cases.push(CaseRecord { label: len.to_string(), points: len * heat.rows, floor, outcomes });
        progress.inc(1);
    }
    let contenders =
        heat.contenders.iter().map(|contender| (contender.name(), contender.side())).collect();
    Ok(HeatRecord { suite: heat.suite.into(), detail, contenders, cases })
}
