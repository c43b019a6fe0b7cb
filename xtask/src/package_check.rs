//! `cargo xtask package-check`: runs the first example in each crate's README, as a newcomer would.

use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::dependent::Dependent;
use crate::workspace;

pub const CRATES: [&str; 10] = [
    "cuda-jit",
    "cufft-sys",
    "fourier",
    "fourier-cuda",
    "fourier-fftw",
    "fourier-signal",
    "fourier-simd",
    "fourier-threads",
    "kl-divergence",
    "perf-cycles",
];
pub const VERSION: &str = env!("CARGO_PKG_VERSION");

pub fn run() -> Result<ExitCode> {
    let shell = workspace::shell()?;
    eprintln!("By git URL, which sees only what is committed:");
    let url = format!("file://{}", shell.current_dir().canonicalize()?.display());
    let by_git = CRATES.map(|name| format!("{name} = {{ git = {url:?} }}\n")).concat();
    let committed = |name: &str| Ok(cmd!(shell, "git show HEAD:crates/{name}/README.md").read()?);
    run_examples(&format!("[dependencies]\n{by_git}"), committed)?;

    eprintln!("From the files that `cargo package` makes:");
    let unpacked = shell.create_temp_dir()?;
    let folder = |name: &str| unpacked.path().join(format!("{name}-{VERSION}"));
    unpack(&shell, unpacked.path())?;
    for name in CRATES {
        let licensed =
            ["LICENSE", "LICENSE-MIT"].iter().any(|file| folder(name).join(file).exists());
        ensure!(licensed, "the package of {name} has no licence file");
    }
    let by_version = CRATES.map(|name| format!("{name} = {VERSION:?}\n")).concat();
    let patches = CRATES.map(|name| format!("{name}.path = {:?}\n", folder(name))).concat();
    let packaged = |name: &str| Ok(shell.read_file(folder(name).join("README.md"))?);
    run_examples(&format!("[dependencies]\n{by_version}[patch.crates-io]\n{patches}"), packaged)?;
    println!("All {} crates work by git and from their packages.", CRATES.len());
    Ok(ExitCode::SUCCESS)
}

fn unpack(shell: &Shell, to: &std::path::Path) -> Result<()> {
    let (target, packages) = (workspace::target()?, CRATES.map(|name| format!("--package={name}")));
    cmd!(shell, "cargo package --quiet --no-verify --allow-dirty {packages...}").run()?;
    for name in CRATES {
        cmd!(shell, "tar -xzf {target}/package/{name}-{VERSION}.crate -C {to}").quiet().run()?;
    }
    Ok(())
}

fn run_examples(manifest: &str, readme: impl Fn(&str) -> Result<String>) -> Result<()> {
    let project = Dependent::new(manifest)?;
    let (shell, mut runnable) = (&project.shell, Vec::new());
    for name in CRATES {
        let readme = readme(name)?;
        let example = readme.split("```rust").nth(1).and_then(|rest| rest.split("```").next());
        let (flags, code) = (example.and_then(|example| example.split_once('\n')))
            .with_context(|| format!("the README of {name} has no example"))?;
        shell.write_file(format!("src/bin/{name}.rs"), code)?;
        if flags.contains("no_run") {
            eprintln!("The example of {name} needs a GPU, so it is only built.");
        } else {
            runnable.push(name);
        }
    }
    cmd!(shell, "cargo build --quiet").run()?;
    runnable.iter().try_for_each(|name| Ok(cmd!(shell, "cargo run --quiet --bin {name}").run()?))
}
