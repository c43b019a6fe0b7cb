//! `cargo xtask portability`: other processors, systems and compilers, where their tools are installed.

use std::path::Path;
use std::process::ExitCode;

use anyhow::Result;
use clap::ValueEnum;
use xshell::{Shell, cmd};

use crate::wasm_bench::{self, WASM};
use crate::workspace;

#[derive(clap::Args)]
pub struct Options {
    /// The checks to run [default: all]
    checks: Vec<Check>,
    /// The rustup toolchain for `oldest`
    #[arg(long, default_value = "1.89")]
    oldest: String,
    /// Leave out the tests whose names contain these. Under qemu, all of them take hours
    #[arg(long, value_name = "WORD", value_delimiter = ',')]
    skip: Vec<String>,
    /// For another processor, run only `fourier`'s plans and a few hundred drawn transforms
    #[arg(long)]
    short: bool,
}

#[derive(Clone, Copy, Debug, ValueEnum)]
enum Check {
    /// Each library with every feature alone, and with none: for `fourier`, that is no_std
    Features,
    /// The libraries, checked by the oldest Rust that they support
    Oldest,
    /// The whole workspace, checked for Windows
    Windows,
    /// The libraries, checked for macOS
    Macos,
    /// Transforms in WebAssembly with SIMD, run by Node
    Wasm,
    /// The tests with 32-bit addresses
    I686,
    /// The tests under qemu, with no AVX
    Nehalem,
    /// The tests under qemu, with AVX2
    Haswell,
    /// The tests under qemu, with NEON
    Aarch64,
    /// The tests under AddressSanitizer
    Asan,
}

const X86: &str = "x86_64-unknown-linux-gnu";
const X86_32: &str = "i686-unknown-linux-musl";
const ARM: &str = "aarch64-unknown-linux-gnu";

const WINDOWS: &str = "x86_64-pc-windows-msvc";
const MACOS: &str = "aarch64-apple-darwin";

/// The libraries that build no C.
const IN_RUST: [&str; 5] =
    ["-pfourier", "-pfourier-cuda", "-pfourier-signal", "-pkl-divergence", "-pperf-cycles"];

/// cudarc does not build without a loading mode and a version, so those two go together.
const FEATURES: [(&str, &[&str]); 6] = [
    ("comparison", &[""]),
    ("fourier", &["", "std", "rayon", "ndarray"]),
    ("fourier-cuda", &["dynamic-loading,cuda-13000"]),
    ("fourier-fftw", &["bundled", "system", "system,threads"]),
    ("kl-divergence", &["", "rayon", "cuda,dynamic-loading,cuda-13000"]),
    ("perf-cycles", &["", "serde"]),
];

pub fn run(options: &Options) -> Result<ExitCode> {
    let shell = workspace::shell()?;
    let checks = if options.checks.is_empty() { Check::value_variants() } else { &options.checks };
    let (mut outcomes, mut status) = (Vec::new(), ExitCode::SUCCESS);
    for &check in checks {
        let outcome = match check.lacks(&shell, options) {
            Some(tool) => format!("skipped: it needs {tool}"),
            None => match check.run(&shell, options) {
                Ok(()) if check.runs_tests() && !options.skip.is_empty() => {
                    format!("passed, without the tests named {}", options.skip.join(", "))
                }
                Ok(()) if check.runs_tests() && options.short && !matches!(check, Check::Asan) => {
                    "passed the short tests".into()
                }
                Ok(()) => "passed".into(),
                Err(error) => {
                    status = ExitCode::FAILURE;
                    format!("FAILED: {error:#}")
                }
            },
        };
        outcomes.push(format!("{:9}{outcome}", format!("{check:?}").to_lowercase()));
    }
    println!("{}", outcomes.join("\n"));
    Ok(status)
}

impl Check {
    fn runs_tests(self) -> bool {
        matches!(self, Self::I686 | Self::Nehalem | Self::Haswell | Self::Aarch64 | Self::Asan)
    }

    /// The first thing that it needs and the machine does not have.
    fn lacks(self, shell: &Shell, options: &Options) -> Option<String> {
        let answer = |command: xshell::Cmd<'_>| command.ignore_stderr().read().ok();
        let program = |name: &str, package: &str| {
            let missing = answer(cmd!(shell, "{name} --version")).is_none();
            missing.then(|| format!("{name} (Debian: {package})"))
        };
        let target = |name: &str| {
            let folder = answer(cmd!(shell, "rustc --print target-libdir --target {name}"));
            let missing = !folder.is_some_and(|folder| Path::new(&folder).exists());
            missing.then(|| format!("a standard library (rustup target add {name})"))
        };
        let toolchain = |name: &str| {
            let missing = answer(cmd!(shell, "rustup run {name} rustc --version")).is_none();
            missing.then(|| format!("another Rust (rustup toolchain install {name})"))
        };
        match self {
            Self::Features => None,
            Self::Oldest => toolchain(&options.oldest),
            Self::Windows => target(WINDOWS),
            Self::Macos => target(MACOS),
            Self::Wasm => target(WASM).or_else(|| program("node", "nodejs")),
            Self::I686 => target(X86_32),
            Self::Nehalem | Self::Haswell => {
                target(X86).or_else(|| program("qemu-x86_64", "qemu-user"))
            }
            Self::Aarch64 => target(ARM)
                .or_else(|| program("qemu-aarch64", "qemu-user"))
                .or_else(|| program("aarch64-linux-gnu-gcc", "gcc-aarch64-linux-gnu")),
            Self::Asan => target(X86).or_else(|| toolchain("nightly")),
        }
    }

    fn run(self, shell: &Shell, options: &Options) -> Result<()> {
        let oldest = &options.oldest;
        // The shim compiles kernels for the host, and runs them on stacks of its own. Neither an
        // emulated program nor the sanitizer can follow.
        let skipped = options.skip.iter().map(String::as_str).chain(["cuda::"]);
        let skips = Vec::from_iter(skipped.map(|word| format!("--skip={word}")));
        let emulated = |target: &str, runner: &str| {
            let runner = format!("target.{target}.runner={runner:?}");
            let tests: &[_] = match options.short {
                true => &["--test=strided", "--test=plans"],
                false => &["-pfourier-signal", "-pkl-divergence", "--tests"],
            };
            cmd!(shell, "cargo test -pfourier {tests...} --target {target}")
                .envs(options.short.then_some(("FUZZ_SEEDS", "0..400")))
                .args(["--config", &runner, "--no-fail-fast", "--"])
                .args(&skips)
        };
        let command = match self {
            Self::Features => return features(shell),
            Self::Wasm => return wasm(shell),
            Self::Oldest => {
                cmd!(shell, "rustup run {oldest} cargo check --all-features {IN_RUST...}")
            }
            Self::Windows => return windows(shell),
            Self::Macos => cmd!(shell, "cargo check --all-features {IN_RUST...} --target {MACOS}"),
            Self::I686 => emulated(X86_32, "env"),
            Self::Nehalem => emulated(X86, "qemu-x86_64 -cpu Nehalem"),
            Self::Haswell => emulated(X86, "qemu-x86_64 -cpu Haswell"),
            Self::Aarch64 => emulated(ARM, "qemu-aarch64 -L /usr/aarch64-linux-gnu")
                .env("CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER", "aarch64-linux-gnu-gcc"),
            Self::Asan => cmd!(shell, "rustup run nightly cargo test --tests --target {X86}")
                .args(["-pfourier", "-pkl-divergence", "-pperf-cycles", "-pfourier-fftw"])
                .args(["--no-fail-fast", "--"])
                .args(&skips)
                // Some tests ask for more memory than there is.
                .env("ASAN_OPTIONS", "allocator_may_return_null=1")
                .env("RUSTFLAGS", "-Zsanitizer=address"),
        };
        Ok(command.run()?)
    }
}

fn features(shell: &Shell) -> Result<()> {
    for (package, sets) in FEATURES {
        for set in sets {
            cmd!(shell, "cargo check -p {package} --no-default-features --features={set}").run()?;
        }
    }
    Ok(())
}

fn windows(shell: &Shell) -> Result<()> {
    let mut check = cmd!(shell, "cargo check --workspace --all-targets --target {WINDOWS}");
    if !cfg!(windows) {
        // Nothing is linked, so the little C in other people's crates need not be compiled.
        let librarian = shell.current_dir().join("xtask/fixtures/empty-lib.sh");
        check = check.env(format!("CC_{WINDOWS}"), "true").env(format!("AR_{WINDOWS}"), librarian);
    }
    Ok(check.run()?)
}

fn wasm(shell: &Shell) -> Result<()> {
    let module = wasm_bench::module("xtask/fixtures/wasm.rs", "")?;
    Ok(cmd!(shell, "node xtask/fixtures/wasm.mjs {module}").run()?)
}
