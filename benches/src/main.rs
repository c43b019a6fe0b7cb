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

use machine::Machine;
use options::{Options, Precision};
use race::Budget;
use record::HeatRecord;
use report::terminal;
use suites::{Heat, Work};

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
    writeln!(stdout(), "{}", terminal::header(&isa.cap(|| machine.setting())))?;

    let budget = if options.quick { Budget::QUICK } else { Budget::FULL };
    let style = ProgressStyle::with_template("{bar:30} {pos}/{len} cases, {elapsed}: {msg}")?;
    let progress =
        ProgressBar::new(heats.iter().map(|heat| heat.cases.len() as u64).sum()).with_style(style);
    let mut records = Vec::new();
    for heat in &heats {
        let record = isa.cap(|| run_heat(heat, budget, &progress))?;
        progress.suspend(|| writeln!(stdout(), "{}", terminal::heat(&record)))?;
        records.push(record);
    }
    progress.finish_and_clear();

    write!(stdout(), "{}", terminal::verdict(&records))?;
    ensure!(!records.iter().any(HeatRecord::has_wrong_result), "a contender gave a wrong result");
    Ok(())
}

fn check_size(heat: &Heat, free_bytes: u64) -> Result<()> {
    for case in &heat.cases {
        let needed = match heat.precision {
            Precision::F32 => case.bytes_needed::<f32>(heat.contenders.len())?,
            Precision::F64 => case.bytes_needed::<f64>(heat.contenders.len())?,
        };
        ensure!(
            needed <= free_bytes.into(),
            "--len {} --rows {} needs about {:.1} GiB, and only {} of memory is free",
            case.len,
            case.rows,
            needed as f64 / f64::from(1 << 30),
            HumanBytes(free_bytes)
        );
    }
    Ok(())
}

fn run_heat(heat: &Heat, budget: Budget, progress: &ProgressBar) -> Result<HeatRecord> {
    let precision = format!("{:?}", heat.precision).to_lowercase();
    let one_job = heat.cases[0].work == Work::Transform;
    let detail = match heat.cases[0].rows {
        _ if !one_job => precision,
        1 => format!("{precision}, 1 row"),
        rows => format!("{precision}, {rows} rows"),
    };
    let mut cases = Vec::new();
    for case in &heat.cases {
        progress.set_message(format!("{} ({detail}) at {}", heat.suite, case.label()));
        cases.push(match heat.precision {
            Precision::F32 => case.race::<f32>(&heat.contenders, budget)?,
            Precision::F64 => case.race::<f64>(&heat.contenders, budget)?,
        });
        progress.inc(1);
    }
    let contenders =
        heat.contenders.iter().map(|contender| (contender.name(), contender.side())).collect();
    Ok(HeatRecord { suite: heat.suite.into(), detail, one_job, contenders, cases })
}
