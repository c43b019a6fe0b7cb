//! What the tasks for the bindings and for `fourier-mpi` share. Each of those is a workspace of its own.

use std::path::PathBuf;

use anyhow::Result;
use xshell::{Shell, cmd};

use crate::workspace;

/// They have one between them, so that those with the same profile build `fourier` once.
pub fn target() -> Result<PathBuf> {
    Ok(workspace::target()?.join("bindings"))
}

/// At the repository's root.
pub fn shell() -> Result<Shell> {
    let shell = workspace::shell()?;
    shell.set_var("CARGO_TARGET_DIR", target()?);
    Ok(shell)
}

pub fn lint(shell: &Shell, folder: &str) -> Result<()> {
    let manifest = format!("--manifest-path={folder}/Cargo.toml");
    cmd!(shell, "cargo fmt {manifest} --check").run()?;
    Ok(cmd!(shell, "cargo clippy {manifest} --all-targets --locked -- -D warnings").run()?)
}
