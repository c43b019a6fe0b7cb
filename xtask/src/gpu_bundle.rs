//! `cargo xtask gpu-bundle`: a folder that tests and measures the GPU code where there is no Rust.

use std::path::Path;
use std::process::ExitCode;

use anyhow::{Result, ensure};
use xshell::{Shell, cmd};

use crate::bench;
use crate::workspace::{self, GPU_TESTS};

const MOST_MIB: u64 = 50;

pub fn run() -> Result<ExitCode> {
    ensure!(cfg!(target_os = "linux"), "a bundle can be made only on Linux, and for it");
    let (shell, folder) = (workspace::shell()?, workspace::target()?.join("gpu-bundle"));
    shell.remove_path(&folder)?;
    let programs = shell.create_dir(folder.join("programs"))?;

    // Cargo hands each program that it builds to this runner, which strips and copies it.
    let runner = format!("target.'cfg(all())'.runner=['install', '--strip', '-t', {programs:?}]");
    let fftw = bench::fftw_feature(None)?;
    cmd!(shell, "cargo test --config {runner} {GPU_TESTS...}").run()?;
    cmd!(shell, "cargo run --config {runner} --release --package comparison --no-default-features --features {fftw}").run()?;
    copy_fftw(&shell, &programs)?;
    cmd!(shell, "install xtask/src/gpu_bundle.sh {folder}/run").run()?;

    let sizes = shell.read_dir(&programs)?.into_iter().map(|file| Ok(file.metadata()?.len()));
    let mib = sizes.sum::<Result<u64>>()?.div_ceil(1 << 20);
    ensure!(mib < MOST_MIB, "the bundle has {mib} MiB, and must have under {MOST_MIB}");
    println!(
        "Wrote {} ({mib} MiB). Copy it to a machine with a GPU, and start `run` there.",
        folder.display()
    );
    Ok(ExitCode::SUCCESS)
}

/// The other machine may not have the FFTW that the benchmark was linked with.
fn copy_fftw(shell: &Shell, programs: &Path) -> Result<()> {
    let needed = cmd!(shell, "ldd {programs}/comparison").read()?;
    for library in needed.split_whitespace().filter(|word| word.contains("/libfftw3")) {
        shell.copy_file(library, programs)?;
    }
    Ok(())
}
