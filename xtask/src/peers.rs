//! `cargo xtask peers`: installs Intel's IPP and MKL, from Intel's own wheels, in the target folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode};
use std::{env, fs};

use anyhow::{Context, Result, ensure};

use crate::workspace;

/// The benchmark loads these versions' libraries by name.
const WHEELS: [&str; 2] = ["ipp==2026.1.0", "mkl==2026.2.2"];

pub fn run() -> Result<ExitCode> {
    ensure!(
        cfg!(all(target_os = "linux", target_arch = "x86_64")),
        "Intel's libraries are raced only on x86-64 Linux"
    );
    let folder = folder()?;
    if !folder.exists() {
        eprintln!("Installing {}: about 1 GB, under Intel's licence.", WHEELS.join(" and "));
        // IPP ends the process if a part of it is missing, so the folder appears whole.
        let draft = folder.with_extension("unfinished");
        if draft.exists() {
            fs::remove_dir_all(&draft)?;
        }
        install(&draft)?;
        fs::rename(&draft, &folder)?;
    }
    println!("IPP and MKL are in {}, and `cargo xtask bench` races them.", folder.display());
    Ok(ExitCode::SUCCESS)
}

/// `LD_LIBRARY_PATH`, with them first. IPP finds its code for this processor in no other way.
pub fn library_path() -> Result<OsString> {
    let inherited = env::var_os("LD_LIBRARY_PATH");
    let inherited = inherited.iter().flat_map(env::split_paths);
    Ok(env::join_paths([folder()?.join("lib")].into_iter().chain(inherited))?)
}

fn folder() -> Result<PathBuf> {
    Ok(workspace::target()?.join("peers"))
}

fn install(prefix: &Path) -> Result<()> {
    let mut pip = Command::new("python3");
    pip.args(["-m", "pip", "install", "--no-deps", "--ignore-installed", "--prefix"]).arg(prefix);
    // Debian's pip would otherwise put `local` after the prefix.
    let status = pip.args(WHEELS).env("DEB_PYTHON_INSTALL_LAYOUT", "deb").status();
    ensure!(
        status.is_ok_and(|status| status.success()),
        "could not install the wheels: pip is needed (Debian: python3-pip), and a way to its index"
    );
    // IPP asks for its parts by names that the wheel lacks.
    for processor in ["y8", "l9", "k0", "d1"] {
        let part = prefix.join(format!("lib/libipps{processor}.so.12"));
        fs::hard_link(&part, part.with_extension("12.1"))
            .with_context(|| format!("cannot link to {}", part.display()))?;
    }
    Ok(())
}
