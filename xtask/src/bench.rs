//! `cargo xtask bench`: chooses an FFTW, and starts the `comparison` package in release mode.

use std::env;
use std::path::Path;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Context, Result, bail};

use crate::options::{Fftw, Options, SuiteName};

pub fn run(options: &Options) -> Result<ExitCode> {
    let (feature, notice) = match (options.fftw, system_fftw_links()) {
        (Some(Fftw::System), false) => {
            bail!(
                "no installed FFTW links with `cc`: install one (Debian: libfftw3-dev) or use --fftw bundled"
            )
        }
        (Some(Fftw::System) | None, true) => {
            ("system", "the installed FFTW. The first build takes a few minutes")
        }
        _ => (
            "bundled",
            "the bundled FFTW. The first build takes 10 to 20 minutes on two cores, nearly all of it in fftw-src",
        ),
    };
    eprintln!("Building the benchmark with {notice}.");
    let mut features = vec![feature];
    if options.runs(SuiteName::Kl) && options.wants("NumKong") {
        eprintln!("The kl suite's peer NumKong takes a few minutes more, once.");
        features.push("numkong");
    }
    // Cargo looks for its settings, the FFTW build's among them, from the working directory.
    let workspace = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let status = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()))
        .current_dir(workspace)
        .args(["run", "--release", "--package", "comparison", "--no-default-features"])
        .args(["--features", &features.join(","), "--"])
        .args(env::args_os().skip(2))
        .status()
        .context("could not start cargo")?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// Asks the linker that Rust will use, by linking an empty library against both precisions.
fn system_fftw_links() -> bool {
    let flags = ["-shared", "-x", "c", "/dev/null", "-o", "/dev/null", "-lfftw3", "-lfftw3f"];
    let status = Command::new("cc").args(flags).stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}
