//! `cargo xtask compatibility`: holds the libraries' interfaces to the release's, by cargo-semver-checks, and opens
//! the wisdom that it wrote.

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result, ensure};
use xshell::{Shell, cmd};

use crate::against::Commit;
use crate::{bindings, c_library, workspace};

const RELEASED: &str = "ca14030b0d0702030c8f24f45ac5c354884e8561";

/// Each release of it reads the rustdoc of only a few versions of Rust.
const TOOL_VERSION: &str = "0.51.0";

/// A released library, and the features that give all of its interface.
type Library = (&'static str, &'static [&'static str]);

/// By the lock file that has their dependencies. FFTW is not linked, so it is not built.
const LIBRARIES: [(&str, &[Library]); 2] = [
    (
        "Cargo.lock",
        &[
            ("cuda-jit", &["default", "dynamic-loading", "cuda-13000"]),
            ("cufft-sys", &[]),
            ("fourier", &["default", "std", "rayon", "ndarray"]),
            ("fourier-cuda", &["default", "dynamic-loading", "cuda-13000"]),
            ("fourier-fftw", &["system", "threads"]),
            ("fourier-signal", &[]),
            ("fourier-simd", &["std"]),
            ("fourier-threads", &[]),
            (
                "kl-divergence",
                &["default", "half", "rayon", "cuda", "dynamic-loading", "cuda-13000"],
            ),
            ("perf-cycles", &["serde"]),
        ],
    ),
    ("crates/fourier-mpi/Cargo.lock", &[("fourier-mpi", &[])]),
];

pub fn run() -> Result<ExitCode> {
    let shell = bindings::shell()?;
    stored_wisdom(&shell)?;
    let (tool, trees) = (tool(&shell)?, [released_tree(&shell)?, shell.current_dir()]);
    let (folders, mut broken) = ([shell.create_temp_dir()?, shell.create_temp_dir()?], Vec::new());
    for (lock, libraries) in LIBRARIES {
        for (tree, folder) in trees.iter().zip(&folders) {
            describe(&shell, tree, lock, libraries, folder.path())?;
        }
        for &(name, _) in libraries {
            let [released, current] = folders.each_ref().map(|folder| folder.path().join(name));
            eprintln!("{name}:");
            // Whatever the version number says, only additions are allowed.
            let check = cmd!(shell, "{tool} semver-checks --release-type=minor")
                .args(["--baseline-rustdoc".as_ref(), &*released])
                .args(["--current-rustdoc".as_ref(), &*current]);
            broken.extend(check.quiet().run().is_err().then_some(name));
        }
    }
    ensure!(broken.is_empty(), "the check against {RELEASED:.7} failed for {}", broken.join(", "));
    println!("Every library keeps the interface that it had at {RELEASED:.7}.");
    Ok(ExitCode::SUCCESS)
}

fn stored_wisdom(shell: &Shell) -> Result<()> {
    let (ours, scratch) = (c_library::in_target(shell)?, shell.create_temp_dir()?);
    let (lib, program) = (ours.join("lib"), scratch.path().join("wisdom"));
    for (precision, name) in [("double", "fftw3"), ("single", "fftw3f")] {
        let define = format!("-D{}", precision.to_uppercase());
        cmd!(
            shell,
            "cc {define} -I{ours}/include xtask/fixtures/wisdom.c -o {program} -L{lib} -l{name} -lm"
        )
        .quiet()
        .run()?;
        cmd!(shell, "{program} read xtask/fixtures/wisdom-{precision}.txt")
            .env("LD_LIBRARY_PATH", &lib)
            .quiet()
            .run()?;
    }
    println!("The wisdom of {RELEASED:.7} opens whole and gives plans, in both precisions.");
    Ok(())
}

/// A shallow clone has to fetch it first.
fn released_tree(shell: &Shell) -> Result<PathBuf> {
    if cmd!(shell, "git cat-file -e {RELEASED}").quiet().ignore_stderr().run().is_err() {
        cmd!(shell, "git fetch --quiet origin {RELEASED}")
            .run()
            .context("this clone lacks the released commit, and could not fetch it")?;
    }
    Ok(Commit::find(RELEASED)?.source())
}

/// Leaves in `out` a file of each library's name, with its interface as it is in that tree.
///
/// Left to itself, the tool would build the dependencies afresh for each library in each tree. Here they are built
/// once, where the bindings' checks have built most of them. The libraries are a new project's dependencies, since
/// Cargo would take the same member of two workspaces for one package.
fn describe(
    shell: &Shell,
    tree: &Path,
    lock: &str,
    libraries: &[Library],
    out: &Path,
) -> Result<()> {
    let project = shell.create_temp_dir()?;
    let dependencies = String::from_iter(libraries.iter().map(|(name, features)| {
        let path = tree.join("crates").join(name);
        format!(
            "{name} = {{ path = {path:?}, default-features = false, features = {features:?} }}\n"
        )
    }));
    let manifest = project.path().join("Cargo.toml");
    let package = "[package]\nname = \"dependent\"\nedition = \"2024\"\n[workspace]\n";
    shell.write_file(&manifest, format!("{package}[dependencies]\n{dependencies}"))?;
    shell.write_file(project.path().join("src/lib.rs"), "")?;
    shell.copy_file(lock, project.path())?;
    // Cargo would take pages from an earlier run as proof that it has nothing to do.
    shell.remove_path(bindings::target()?.join("doc"))?;
    let packages = libraries.iter().map(|(name, _)| format!("--package={name}"));
    cmd!(shell, "cargo doc --quiet --no-deps --lib --manifest-path {manifest} {packages...}")
        .env("RUSTDOC", shell.current_dir().join("xtask/fixtures/rustdoc-json.sh"))
        .quiet()
        .run()?;
    for (name, _) in libraries {
        // It is removed, so that one tree's can never pass for the other's.
        let json = bindings::target()?.join(format!("doc/{}.json", name.replace('-', "_")));
        shell.copy_file(&json, out.join(name))?;
        shell.remove_path(json)?;
    }
    Ok(())
}

/// Installs it, once, in the target folder.
fn tool(shell: &Shell) -> Result<PathBuf> {
    let root = workspace::target()?.join(format!("cargo-semver-checks-{TOOL_VERSION}"));
    if !root.join("bin").exists() {
        eprintln!("First run: cargo-semver-checks takes a few minutes to build.");
        // Its own profile optimises its dependencies, which would take longer than it saves.
        let unoptimised = "--config=profile.dev.package.\"*\".opt-level=0";
        cmd!(shell, "cargo install --quiet --locked --debug {unoptimised} --root {root} cargo-semver-checks@{TOOL_VERSION}")
            .env("CARGO_PROFILE_DEV_DEBUG", "false")
            .env_remove("CARGO_TARGET_DIR")
            .run()?;
    }
    Ok(root.join("bin/cargo-semver-checks"))
}
