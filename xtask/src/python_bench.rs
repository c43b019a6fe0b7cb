//! `cargo xtask python-bench`: draws the cases, installs everyone, and hands over to `bindings/python/race`.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, ensure};
use clap::Parser;
use serde_json::{Value, json};
use suites::Case;
use suites::options::{self, Interface, Precision};
use xshell::cmd;

use crate::against::Commit;
use crate::{bindings, cargo, python, workspace};

/// Those that the checks do not need: by their names in the race, and for pip.
const PEERS: [(&str, &str); 4] = [
    ("ducc0", "ducc0"),
    ("mkl_fft", "mkl_fft mkl-service"),
    ("pyFFTW", "pyfftw"),
    ("PyTorch", "torch"),
];

const SUITES: [&str; 6] = ["drawn", "fourier", "cosine", "one-call", "first-call", "new-lengths"];

#[derive(clap::Args)]
pub struct Options {
    /// The suites to run [default: `drawn` and a sample of the others]
    #[arg(value_name = "SUITE", value_parser = SUITES)]
    suites: Vec<String>,
    /// Draw a fifth of the cases
    #[arg(long)]
    quick: bool,
    /// Race this call, as the verdict writes it, such as 'real 13 norm=ortho'. It may be repeated
    #[arg(long, value_name = "CALL", conflicts_with = "suites")]
    case: Vec<Case>,
    /// The draw, which gives the cases that `bench` has for it [default: a new one]
    #[arg(long)]
    seed: Option<u64>,
    /// Race in this precision only
    #[arg(long)]
    precision: Option<Precision>,
    /// Race only these [default: all that install, and PyTorch if it has been named once, since it takes gigabytes]
    #[arg(long, value_delimiter = ',', value_parser = ["SciPy", "NumPy", "librosa", "ducc0", "mkl_fft", "pyFFTW", "PyTorch"])]
    peer: Vec<String>,
    /// Race our package at this commit too, as one more contender. Needs git and tar
    #[arg(long, value_name = "COMMIT")]
    against: Option<String>,
    /// The folder for the record and its page [default: target/bench]
    #[arg(long, value_name = "FOLDER")]
    out: Option<PathBuf>,
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let (mut order, folder) = (order(options)?, workspace::records(options.out.as_deref())?);
    let earlier = options.against.as_deref().map(Commit::find).transpose()?;
    let shell = bindings::shell()?;
    let python = python::environment(&shell)?;
    python::install(&shell, &python)?;
    for (name, packages) in PEERS {
        if options.peer.is_empty() && name != "PyTorch"
            || options.peer.iter().any(|peer| peer == name)
        {
            // One that does not install is listed as absent by the race.
            let packages = packages.split(' ');
            cmd!(shell, "{python} -m pip install --quiet --only-binary=:all: {packages...}")
                .ignore_status()
                .run()?;
        }
    }
    order["earlier"] = json!(earlier.map(|commit| install_apart(&commit, &python)).transpose()?);
    order["folder"] = serde_json::to_value(&folder)?;

    let mut race = Command::from(cmd!(shell, "{python} bindings/python/race"));
    let mut race = race.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
    race.stdin.take().context("it has no input")?.write_all(order.to_string().as_bytes())?;
    let race = race.wait_with_output()?;
    let record = String::from_utf8(race.stdout)?.trim().to_owned();
    ensure!(!record.is_empty(), "the race stopped early");
    let status =
        cargo::run("reports").args(["--", "report", &record, "--out"]).arg(folder).status()?;
    println!("Record:  {record}");
    ensure!(race.status.success(), "a contender gave a wrong result");
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// What to race, as `bindings/python/race/__main__.py` reads it.
fn order(options: &Options) -> Result<Value> {
    let Options { suites, quick, case, seed, precision, .. } = options;
    let draw = options::Options {
        quick: *quick,
        case: case.clone(),
        seed: *seed,
        precision: *precision,
        interface: Interface::Python,
        ..options::Options::parse_from(["bench", "drawn"])
    };
    let runs =
        |name: &str| suites.iter().any(|it| it == name) || suites.is_empty() && case.is_empty();
    let heats = if runs("drawn") || !case.is_empty() { suites::select(&draw)? } else { Vec::new() };
    suites::check_room(&heats)?;
    let heats = heats.iter().map(|heat| {
        let cases = Vec::from_iter(heat.cases.iter().map(Case::to_string));
        json!({"suite": heat.suite, "timed": heat.timed, "precision": heat.precision.to_string(), "cases": cases})
    });
    let precisions = precision.map_or(vec![Precision::F32, Precision::F64], |only| vec![only]);
    Ok(json!({
        "arguments": Vec::from_iter(std::env::args_os().skip(2).map(|word| word.display().to_string())),
        "seed": runs("drawn").then(|| draw.drawn_seed()),
        "drawn": Vec::from_iter(heats),
        "fixed": Vec::from_iter(SUITES[1..].iter().filter(|name| runs(name))),
        "is_sample": suites.is_empty() || *quick,
        "precisions": Vec::from_iter(precisions.iter().map(Precision::to_string)),
        "peers": options.peer,
    }))
}

/// Returns a folder that has the commit's package, within one that is named after the commit.
fn install_apart(commit: &Commit, python: &Path) -> Result<Value> {
    let (shell, folder) = (commit.shell()?, commit.folder.join("python"));
    let wheels = python::wheels(&shell, python, &commit.folder.join("wheels"))?;
    shell.remove_path(&folder)?;
    cmd!(shell, "{python} -m pip install --quiet --disable-pip-version-check --no-deps --target {folder} {wheels...}").run()?;
    Ok(serde_json::to_value(folder)?)
}
