//! `cargo xtask bench`: chooses an FFTW, and starts the `comparison` package in release mode.

use std::env;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, bail};

use crate::options::{Fftw, Options, SuiteName};
use crate::{cargo, peers};

pub fn run(options: &Options) -> Result<ExitCode> {
    let fftw = fftw_feature(options.fftw)?;
    let num_kong = options.runs(SuiteName::Kl) && options.wants("NumKong");
    let features = if num_kong { format!("{fftw},numkong") } else { fftw.into() };

    let slow_builds = [
        (true, "rustfft", "the benchmark takes about 5 minutes"),
        (num_kong, "numkong", "NumKong takes about 3 more"),
        (fftw == "bundled", "fftw_src", "the bundled FFTW takes about 10 more"),
    ];
    for (_, _, notice) in slow_builds.iter().filter(|(needed, name, _)| *needed && !is_built(name))
    {
        eprintln!("First build: {notice}, on two cores.");
    }
    let mut cargo = cargo::run("comparison");
    cargo.env("LD_LIBRARY_PATH", peers::library_path()?);
    cargo::hand_over(cargo.args(["--no-default-features", "--features", &features]), 2)
}

/// The feature of `comparison` that gives the FFTW that was asked for, or the usual one.
pub fn fftw_feature(asked: Option<Fftw>) -> Result<&'static str> {
    Ok(match (asked, cfg!(windows)) {
        (Some(Fftw::None), _) | (None, true) => "",
        (Some(Fftw::Bundled), true) => bail!("FFTW cannot be built on Windows: use --fftw system"),
        (Some(Fftw::System), true) => "system",
        (Some(Fftw::System) | None, false) if system_fftw_links() => "system",
        (Some(Fftw::System), false) => bail!(
            "no installed FFTW with threads links with `cc`: install one (Debian: libfftw3-dev), \
             put its folder on LIBRARY_PATH, or use --fftw bundled"
        ),
        (Some(Fftw::Bundled) | None, false) => "bundled",
    })
}

/// Whether a library has been built in release mode, in the target folder that we run from.
fn is_built(name: &str) -> bool {
    let libraries =
        env::current_exe().and_then(|ours| ours.with_file_name("../release/deps").read_dir());
    let prefix = format!("lib{name}-");
    libraries
        .into_iter()
        .flatten()
        .flatten()
        .any(|file| file.file_name().to_string_lossy().starts_with(&prefix))
}

/// Asks the linker that Rust will use, by linking an empty library against both precisions.
fn system_fftw_links() -> bool {
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-x", "c", "/dev/null", "-o", "/dev/null"]);
    cc.args(["-lfftw3", "-lfftw3f", "-lfftw3_threads", "-lfftw3f_threads"]);
    let status = cc.stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}
