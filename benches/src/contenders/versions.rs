//! Which peers this run has, and how to get the others.

use std::collections::BTreeMap;

use suites::Contender::{self, *};

use super::{ducc, fftw, ipp, mkl};

/// Each peer that is a crate: its name, its package, and whether this build has it.
const CRATES: [(&str, &str, bool); 10] = [
    ("RustFFT", "rustfft", true),
    ("PhastFT", "phastft", true),
    ("realfft", "realfft", true),
    ("ndrustfft", "ndrustfft", true),
    ("fft-convolver", "fft-convolver", true),
    ("rustdct", "rustdct", true),
    ("pxdct", "pxdct", cfg!(feature = "pxdct")),
    ("zaft", "zaft", cfg!(feature = "zaft")),
    ("tfhe-fft", "tfhe-fft", cfg!(feature = "tfhe-fft")),
    ("NumKong", "numkong", cfg!(feature = "numkong")),
];

/// Every peer but the linked FFTW, with its version if it is here.
fn others() -> impl Iterator<Item = (String, Option<String>)> {
    let crates =
        CRATES.map(|(name, package, built)| (name, built.then(|| locked_version(package).into())));
    let loaded = [("IPP", ipp::version()), ("MKL", mkl::version()), ("ducc0", ducc::version())];
    let all = loaded.into_iter().chain(crates).map(|(name, version)| (name.into(), version));
    [(NewFftw.name(), fftw::version(NewFftw))].into_iter().chain(all)
}

pub fn is_present(who: Contender) -> bool {
    match who {
        Fftw | FftwEstimate | FftwThreads | NewFftw => fftw::version(who).is_some(),
        Ipp { .. } => ipp::version().is_some(),
        Mkl { .. } => mkl::version().is_some(),
        Ducc { .. } => ducc::version().is_some(),
        _ => who.feature().is_none_or(|feature| {
            CRATES.iter().any(|&(_, package, built)| package == feature && built)
        }),
    }
}

/// The version of each, by name.
pub fn present() -> BTreeMap<String, String> {
    let all = others().chain([(Fftw.name(), fftw::version(Fftw))]);
    all.filter_map(|(name, version)| Some((name, version?))).collect()
}

/// A line for each kind that is missing, with the remedy.
pub fn absences() -> Vec<String> {
    let mut lines = Vec::new();
    if fftw::version(Fftw).is_none() {
        lines.push("Not racing FFTW: `--fftw system` links an installed one, unless ours is loaded in its place.".into());
    }
    let absent = others().filter(|(_, version)| version.is_none());
    let names = Vec::from_iter(absent.map(|(name, _)| name)).join(", ");
    if !names.is_empty() {
        lines.push(format!(
            "Not racing {names}, which win some cases: `cargo xtask peers` adds those that this \
             machine can run."
        ));
    }
    lines
}

fn locked_version(package: &str) -> &'static str {
    let entry = include_str!("../../../Cargo.lock").split(&format!("name = \"{package}\"")).nth(1);
    entry.and_then(|entry| entry.split('"').nth(1)).unwrap_or("unknown")
}
