//! `cargo xtask bench`: chooses an FFTW, and starts the `comparison` package in release mode.

use std::env;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, bail};

use crate::options::{Fftw, Options, SuiteName};
use crate::{cargo, peers};

pub fn run(options: &Options) -> Result<ExitCode> {
    let fftw = match (options.fftw, system_fftw_links()) {
        (Some(Fftw::System), false) => bail!(
            "no installed FFTW links with `cc`: install one (Debian: libfftw3-dev) or use --fftw bundled"
        ),
        (Some(Fftw::System) | None, true) => "system",
        _ => "bundled",
    };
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
pub fn system_fftw_links() -> bool {
    let flags = ["-shared", "-x", "c", "/dev/null", "-o", "/dev/null", "-lfftw3", "-lfftw3f"];
    let status = Command::new("cc").args(flags).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}
