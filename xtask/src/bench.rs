//! `cargo xtask bench` and `c-bench`: checks the race, chooses what to build for it, and starts the
//! `comparison` package in release mode.

use std::collections::BTreeSet;
use std::env;
use std::process::{Command, ExitCode, Stdio};

use anyhow::{Result, bail, ensure};
use suites::options::{Fftw, Interface, Options};
use suites::{AGAINST_VARIABLE, C_LIBRARY_VARIABLE, Contender, Heat, NEW_FFTW, Place};

use crate::against::Commit;
use crate::folder::Folder;
use crate::{bindings, c_library, cargo, peers};

/// A feature, or "" for the race itself; a library that shows it to be built; and what it costs.
const SLOW_BUILDS: [(&str, &str, &str); 7] = [
    ("", "fourier", "the race takes about 3 minutes, a third of it for `fourier`'s kernels"),
    ("bundled", "fftw_src", "FFTW takes about 5 more, in `fftw-src`. An installed one takes none"),
    ("numkong", "numkong", "NumKong takes about 3 more"),
    ("zaft", "zaft", "zaft takes about 1 more"),
    ("pxdct", "pxdct", "pxdct takes about 3 more"),
    ("tfhe-fft", "tfhe_fft", "tfhe-fft takes under 1 more"),
    ("criterion", "criterion", "criterion takes under 1 more"),
];

pub fn run(options: &Options) -> Result<ExitCode> {
    let heats = checked(options)?;
    let earlier = options.against.as_deref().map(Commit::find).transpose()?;
    let mut features = slow_peers(options, &heats)?;
    features.insert(fftw_feature(options.fftw)?);
    features.extend(options.criterion.then_some("criterion"));
    for (feature, library, notice) in SLOW_BUILDS {
        if (feature.is_empty() || features.contains(feature)) && !is_built(library) {
            eprintln!("First build, on two cores: {notice}.");
        }
    }
    let (mut cargo, features) = (cargo::run("comparison"), Vec::from_iter(features).join(","));
    cargo.env("LD_LIBRARY_PATH", peers::library_path()?).env_remove(C_LIBRARY_VARIABLE);
    let is_from_c = options.interface == Interface::C;
    if is_from_c {
        cargo.env(C_LIBRARY_VARIABLE, c_library::in_target(&bindings::shell()?)?);
    }
    if let Some(commit) = earlier {
        if is_from_c { commit.build_c_library() } else { commit.build_entry() }?;
        cargo.env(AGAINST_VARIABLE, commit.folder);
    }
    cargo::hand_over(cargo.args(["--no-default-features", "--features", &features]), 2)
}

/// The heats, unless the race would refuse them after its long build.
fn checked(options: &Options) -> Result<Vec<Heat>> {
    let heats = suites::select(options)?;
    let on_cpu = heats.iter().filter(|heat| heat.cases[0].place == Place::Cpu);
    suites::check_room(&Vec::from_iter(on_cpu.cloned()))?;
    if let Some(isa) = options.isa {
        ensure!(
            options.interface != Interface::C,
            "the C library cannot be held to an instruction set"
        );
        ensure!(isa.is_present(), "this processor has no {}", format!("{isa:?}").to_lowercase());
    }
    if !options.contender.is_empty() {
        check_named(options, &heats)?;
    }
    let folder = Folder::new(options.out.as_deref())?;
    options.baseline.as_ref().map(|name| folder.find_baseline(name)).transpose()?;
    options.save_baseline.as_ref().map(|name| folder.baseline_path(name)).transpose()?;
    Ok(heats)
}

/// Whether those who are named can be in this build. Loaded libraries may be installed elsewhere.
fn check_named(options: &Options, heats: &[Heat]) -> Result<()> {
    use Contender::*;

    let named = || heats.iter().flat_map(|heat| &heat.contenders);
    let lacks_peers = !peers::are_added()?;
    let only_fftw = named().all(|who| {
        matches!(who, Fftw | FftwEstimate | FftwThreads) || *who == NewFftw && lacks_peers
    });
    ensure!(
        !(only_fftw && fftw_feature(options.fftw)?.is_empty()),
        "no contender is left without FFTW: use --fftw bundled or --fftw system"
    );
    if named().any(|who| matches!(who, NewFftw | Ipp { .. } | Mkl { .. } | Ducc { .. }))
        && lacks_peers
    {
        eprintln!(
            "FFTW {NEW_FFTW}, IPP, MKL and ducc0 race only if they are installed: run `cargo xtask peers` first."
        );
    }
    Ok(())
}

/// The features of the slow peers that are named or, after `cargo xtask peers`, of them all, so that
/// one build serves every race.
fn slow_peers(options: &Options, heats: &[Heat]) -> Result<BTreeSet<&'static str>> {
    let contenders = match peers::are_added()? {
        true => Contender::SLOW_TO_BUILD.into(),
        false if options.contender.is_empty() => Vec::new(),
        false => heats.iter().flat_map(|heat| heat.contenders.clone()).collect(),
    };
    Ok(contenders.into_iter().filter_map(Contender::feature).collect())
}

/// The feature of `comparison` that gives the FFTW that was asked for, or the usual one.
pub fn fftw_feature(asked: Option<Fftw>) -> Result<&'static str> {
    Ok(match (asked, cfg!(windows)) {
        (Some(Fftw::None), _) | (None, true) => "",
        (Some(Fftw::Bundled), true) => bail!("FFTW cannot be built on Windows: use --fftw system"),
        (Some(Fftw::System), true) => "system",
        (Some(Fftw::System) | None, false) if system_fftw_links() => "system",
        (Some(Fftw::System), false) => bail!(
            "no installed FFTW with threads links with `cc`: install one (Debian: libfftw3-dev), \
             put its folder on LIBRARY_PATH, or use --fftw bundled"
        ),
        (Some(Fftw::Bundled) | None, false) => "bundled",
    })
}

/// Whether a library has been built in release mode, in the target folder that we run from.
fn is_built(name: &str) -> bool {
    let libraries =
        env::current_exe().and_then(|ours| ours.with_file_name("../release/deps").read_dir());
    let prefix = format!("lib{name}-");
    libraries
        .into_iter()
        .flatten()
        .flatten()
        .any(|file| file.file_name().to_string_lossy().starts_with(&prefix))
}

/// Asks the linker that Rust will use, by linking an empty library against both precisions.
fn system_fftw_links() -> bool {
    let mut cc = Command::new("cc");
    cc.args(["-shared", "-x", "c", "/dev/null", "-o", "/dev/null"]);
    cc.args(["-lfftw3", "-lfftw3f", "-lfftw3_threads", "-lfftw3f_threads"]);
    let status = cc.stderr(Stdio::null()).status();
    status.is_ok_and(|status| status.success())
}
