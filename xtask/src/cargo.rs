//! Starts one of the workspace's programs in release mode, with the words that we were given.

use std::env;
use std::process::{Command, ExitCode};

use anyhow::{Context, Result};

/// `cargo run`, in the user's own directory, so that their relative paths keep their meaning.
pub fn run(package: &str) -> Command {
    let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
    cargo.args(["run", "--release", "--package", package]);
    cargo
}

/// Runs it on our own arguments, from number `first` on.
pub fn hand_over(cargo: &mut Command, first: usize) -> Result<ExitCode> {
    let status = cargo
        .arg("--")
        .args(env::args_os().skip(first))
        .status()
        .context("could not start cargo")?;
    Ok(if status.success() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}
