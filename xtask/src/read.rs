//! `cargo xtask report` and `cargo xtask profile`: both start the `reports` package.

use std::process::ExitCode;

use anyhow::Result;

use crate::cargo;

pub fn run() -> Result<ExitCode> {
    cargo::hand_over(&mut cargo::run("reports"), 1)
}
