//! `cargo xtask wasm-bench`: races WebAssembly with `simd128` against RustFFT, in Node.

use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use xshell::cmd;

use crate::dependent::Dependent;
use crate::workspace;

pub const WASM: &str = "wasm32-unknown-unknown";

#[derive(clap::Args)]
pub struct Options {
    /// The draw [default: a new one]
    #[arg(long)]
    seed: Option<u32>,
}

/// Builds a module on `fourier` from this file of the workspace, with more lines of dependencies.
pub fn module(source: &str, dependencies: &str) -> Result<PathBuf> {
    let root = workspace::shell()?.current_dir();
    let project = Dependent::new(&format!(
        "[lib]\npath = {:?}\ncrate-type = [\"cdylib\"]\n[dependencies]\nfourier.path = {:?}\n{dependencies}",
        root.join(source),
        root.join("crates/fourier"),
    ))?;
    cmd!(project.shell, "cargo build --release --target {WASM}")
        .env("RUSTFLAGS", "-Ctarget-feature=+simd128")
        .run()?;
    Ok(workspace::target()?.join("dependent").join(WASM).join("release/dependent.wasm"))
}

pub fn run(options: &Options) -> Result<ExitCode> {
    let peers = "fastrand = { version = \"2\", default-features = false }\nrealfft = \"3.5\"\n\
                 rustfft = { version = \"6.4\", features = [\"wasm_simd\"] }\n";
    let (module, shell) = (module("benches/wasm/race.rs", peers)?, workspace::shell()?);
    let seed = options.seed.unwrap_or_else(|| fastrand::u32(..)).to_string();
    // Node would otherwise start each function unoptimised, and replace it at some moment of the race.
    cmd!(shell, "node --no-liftoff benches/wasm/race.mjs {module} {seed}").run()?;
    Ok(ExitCode::SUCCESS)
}
