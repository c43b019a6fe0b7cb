//! `cargo xtask dist`: the wheels, the source distribution and the crates, ready to upload.

use std::env::consts::ARCH;
use std::path::Path;
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use xshell::{Shell, cmd};

use crate::package_check::{CRATES, VERSION};
use crate::{bindings, python, workspace};

const ARCHITECTURES: [&str; 2] = ["x86_64", "aarch64"];
/// The oldest glibc that Rust supports. Zig links against it on any host.
const POLICY: &str = "manylinux_2_17";
const TOOLS: [&str; 2] = ["auditwheel==6.8.2", "ziglang==0.17.1"];

pub fn run() -> Result<ExitCode> {
    ensure!(cfg!(target_os = "linux"), "the wheels can be checked only on Linux");
    let (shell, folder) = (bindings::shell()?, workspace::target()?.join("dist"));
    let python = python::environment(&shell)?;
    cmd!(shell, "{python} -m pip install --quiet {TOOLS...}").run()?;
    shell.remove_path(&folder)?;

    let (maturin, for_pypi) = (python.with_file_name("maturin"), folder.join("python"));
    cmd!(shell, "{maturin} sdist --out {for_pypi}").run()?;
    for architecture in ARCHITECTURES {
        let target = format!("{architecture}-unknown-linux-gnu");
        cmd!(shell, "{maturin} build --release --strip --zig --target {target}")
            .args(["--compatibility", POLICY, "--out"])
            .arg(&for_pypi)
            .env("CARGO_ZIGBUILD_PYTHON_PATH", &python)
            .run()
            .with_context(|| {
                format!("a wheel was not built: has `rustup target add {target}` been run?")
            })?;
        let suffix = format!("{architecture}.whl");
        let mut files = shell.read_dir(&for_pypi)?.into_iter();
        let wheel = files.find(|file| file.to_string_lossy().ends_with(&suffix));
        let wheel = wheel.context("maturin made no wheel")?;
        audit(&shell, &python, &wheel, architecture)?;
        if architecture == ARCH {
            try_without_a_compiler(&shell, &python, &wheel)?;
        }
    }
    package_crates(&shell, &folder.join("crates"))?;
    println!(
        "Wrote {}. The wheel for {ARCH} was run, and the other only audited.",
        folder.display()
    );
    Ok(ExitCode::SUCCESS)
}

/// auditwheel succeeds whatever it finds, so its verdict is read.
fn audit(shell: &Shell, python: &Path, wheel: &Path, architecture: &str) -> Result<()> {
    let report = cmd!(shell, "{python} -m auditwheel show --json {wheel}").read()?;
    let tag = &serde_json::from_str::<Value>(&report)?["overall_tag"];
    ensure!(*tag == format!("{POLICY}_{architecture}"), "{} is only {tag}", wheel.display());
    Ok(())
}

/// Installs the wheel in a new environment, with nothing else on the path, and calls each module.
fn try_without_a_compiler(shell: &Shell, python: &Path, wheel: &Path) -> Result<()> {
    let (script, elsewhere) =
        (shell.current_dir().join("xtask/fixtures/first_calls.py"), shell.create_temp_dir()?);
    let _away = shell.push_dir(elsewhere.path());
    cmd!(shell, "{python} -m venv new").run()?;
    let programs = elsewhere.path().join("new/bin");
    let _bare = shell.push_env("PATH", &programs);
    cmd!(shell, "{programs}/python -m pip install --quiet --only-binary=:all: {wheel}").run()?;
    Ok(cmd!(shell, "{programs}/python {script}").run()?)
}

fn package_crates(shell: &Shell, folder: &Path) -> Result<()> {
    let names = [&CRATES[..], &["compare-logits"]].concat();
    let packages = names.iter().map(|name| format!("--package={name}"));
    cmd!(shell, "cargo package --quiet --no-verify {packages...}").run()?;
    // A lock file would need its siblings to be in the registry already.
    cmd!(shell, "cargo package --quiet --no-verify --exclude-lockfile")
        .arg("--manifest-path=crates/fourier-mpi/Cargo.toml")
        .run()?;
    let (made, folder) = (bindings::target()?.join("package"), shell.create_dir(folder)?);
    for name in names.into_iter().chain(["fourier-mpi"]) {
        shell.copy_file(made.join(format!("{name}-{VERSION}.crate")), &folder)?;
    }
    Ok(())
}
