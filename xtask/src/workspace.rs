//! What the tasks share: the workspace's folders, a shell at its root, and NVIDIA's wheels.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use xshell::{Shell, cmd};

/// What selects, for `cargo test`, the programs that have tests for NVRTC or a GPU.
pub const GPU_TESTS: [&str; 6] = [
    "--package=cuda-jit",
    "--test=device",
    "--package=fourier-cuda",
    "--test=transforms",
    "--package=kl-divergence",
    "--test=measures",
];

pub fn shell() -> Result<Shell> {
    let shell = Shell::new()?;
    shell.change_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    Ok(shell)
}

/// The target folder that we run from.
pub fn target() -> Result<PathBuf> {
    Ok(env::current_exe()?.ancestors().nth(2).context("xtask is not in a target folder")?.into())
}

/// The folder for a race's record, as a path that keeps its meaning in any other.
pub fn records(chosen: Option<&Path>) -> Result<PathBuf> {
    Ok(std::path::absolute(chosen.map_or(target()?.join("bench"), PathBuf::from))?)
}

/// Installs one of NVIDIA's wheels, once, and returns the folder with its `include` or `lib`.
pub fn wheel(shell: &Shell, name: &str, version: &str) -> Result<PathBuf> {
    let folder = target()?.join(format!("wheels/{name}-{version}"));
    if !folder.exists() {
        cmd!(shell, "python3 -m pip install --quiet --no-deps --target {folder} {name}=={version}")
            .run()
            .context("could not install a wheel: pip is needed (Debian: python3-pip)")?;
    }
    Ok(folder.join("nvidia/cu13"))
}
