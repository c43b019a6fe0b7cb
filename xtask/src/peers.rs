//! `cargo xtask peers`: adds the peers that are too large or too slow to build for a first race.
//!
//! Intel's IPP and MKL come from Intel's own wheels, the newest FFTW from conda-forge, and ducc0 is
//! compiled from its source. Those that are crates are built with the next race, which finds the folder.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::{env, fs};

use anyhow::{Context, Result};
use suites::NEW_FFTW;
use xshell::{Shell, cmd};

use crate::workspace;

/// The benchmark loads these versions' libraries by name.
const WHEELS: [&str; 2] = ["ipp==2026.1.0", "mkl==2026.2.2"];
const DUCC: &str = "0.42.0";
const DUCC_INTERFACE: &str = "benches/src/contenders/ducc.cc";

pub fn run() -> Result<ExitCode> {
    let (shell, folder) = (workspace::shell()?, folder()?);
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        install_intel(&shell, &folder)?;
    } else {
        eprintln!("Intel's libraries are raced only on x86-64 Linux.");
    }
    let libraries = shell.create_dir(folder.join("lib"))?;
    if cfg!(target_os = "linux") {
        build_ducc(&shell, &libraries.join("libducc_race.so"))?;
        install_fftw(&shell, &libraries)?;
    } else {
        eprintln!("ducc0 and FFTW {NEW_FFTW} are raced only on Linux.");
    }
    println!(
        "`cargo xtask bench` now builds zaft, pxdct, tfhe-fft and NumKong, and races them and what is in {}. \
         Remove that folder to leave them all out.",
        folder.display()
    );
    Ok(ExitCode::SUCCESS)
}

pub fn are_added() -> Result<bool> {
    Ok(folder()?.exists())
}

/// `LD_LIBRARY_PATH`, with them first. IPP finds its code for this processor in no other way.
pub fn library_path() -> Result<OsString> {
    let (ours, inherited) = (folder()?.join("lib"), env::var_os("LD_LIBRARY_PATH"));
    link_ipp(&ours)?;
    Ok(env::join_paths([ours].into_iter().chain(inherited.iter().flat_map(env::split_paths)))?)
}

fn folder() -> Result<PathBuf> {
    Ok(workspace::target()?.join("peers"))
}

fn install_intel(shell: &Shell, folder: &Path) -> Result<()> {
    if !folder.exists() {
        eprintln!("Installing {}: about 1 GB, under Intel's licence.", WHEELS.join(" and "));
        // IPP ends the process if a part of it is missing, so the folder appears whole.
        let draft = folder.with_extension("unfinished");
        shell.remove_path(&draft)?;
        cmd!(shell, "python3 -m pip install --no-deps --ignore-installed --prefix {draft} {WHEELS...}")
            // Debian's pip would otherwise put `local` after the prefix.
            .env("DEB_PYTHON_INSTALL_LAYOUT", "deb")
            .run()
            .context("could not install the wheels: pip is needed (Debian: python3-pip), and a way to its index")?;
        fs::rename(&draft, folder)?;
    }
    link_ipp(&folder.join("lib"))
}

/// IPP asks for its parts by names that the wheel lacks.
fn link_ipp(libraries: &Path) -> Result<()> {
    for name in
        ["y8", "l9", "k0", "d1"].iter().flat_map(|cpu| [format!("s{cpu}"), format!("i{cpu}")])
    {
        let part = libraries.join(format!("libipp{name}.so.12"));
        let link = part.with_extension("12.1");
        if part.exists() && !link.exists() {
            fs::hard_link(&part, link)
                .with_context(|| format!("cannot link to {}", part.display()))?;
        }
    }
    Ok(())
}

/// Its files get names of their own, so that they never stand in for the FFTW that the race links.
fn install_fftw(shell: &Shell, libraries: &Path) -> Result<()> {
    let files = ["libfftw3f", "libfftw3"]
        .map(|name| (name, libraries.join(format!("{name}-{NEW_FFTW}.so"))));
    if files.iter().all(|(_, file)| file.exists()) {
        return Ok(());
    }
    if cmd!(shell, "micromamba --version").quiet().ignore_stdout().run().is_err() {
        eprintln!("FFTW {NEW_FFTW} is left out. To add it, install micromamba and run this again.");
        return Ok(());
    }
    let temporary = shell.create_temp_dir()?;
    let (prefix, package) = (temporary.path().join("fftw"), format!("fftw={NEW_FFTW}=nompi*"));
    cmd!(shell, "micromamba create --quiet --yes --no-deps --prefix {prefix} --override-channels --channel conda-forge {package}")
        .run()
        .context("could not install FFTW from conda-forge")?;
    for (name, file) in files {
        let draft = file.with_extension("unfinished");
        shell.copy_file(prefix.join(format!("lib/{name}.so.3")), &draft)?;
        fs::rename(draft, file)?;
    }
    Ok(())
}

/// With its makers' own flags.
fn build_ducc(shell: &Shell, library: &Path) -> Result<()> {
    let changed = |file: &Path| file.metadata().and_then(|data| data.modified()).ok();
    if changed(library) >= changed(&shell.current_dir().join(DUCC_INTERFACE)) {
        return Ok(());
    }
    eprintln!("Compiling ducc0 {DUCC}: about a minute.");
    let temporary = shell.create_temp_dir()?;
    let work = temporary.path();
    cmd!(
        shell,
        "python3 -m pip download --quiet --no-deps --no-binary ducc0 --dest {work} ducc0=={DUCC}"
    )
    .run()
    .context(
        "could not fetch ducc0: pip is needed (Debian: python3-pip), and a way to its index",
    )?;
    cmd!(shell, "tar -xzf {work}/ducc0-{DUCC}.tar.gz -C {work}").run()?;
    let (version, draft) = (format!("-DVERSION={DUCC:?}"), library.with_extension("unfinished"));
    cmd!(shell, "c++ -std=c++17 -O3 -ffast-math -march=native -fPIC -fvisibility=hidden {version} -I {work}/ducc0-{DUCC}/src")
        .args(["-c", DUCC_INTERFACE, "-o"])
        .arg(work.join("ducc.o"))
        .run()
        .context("could not compile ducc0: a C++17 compiler is needed (Debian: g++)")?;
    // Linked with -ffast-math, it would flush subnormal numbers to zero in the whole process.
    cmd!(shell, "c++ -shared -pthread {work}/ducc.o -o {draft}").run()?;
    Ok(fs::rename(draft, library)?)
}
