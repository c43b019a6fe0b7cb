//! Which peers this run has, and how to get the others.

use std::collections::BTreeMap;

use super::{fftw, ipp, mkl};

/// Each one's name, and its package.
const RUST_PEERS: [(&str, &str); 5] = [
    ("RustFFT", "rustfft"),
    ("PhastFT", "phastft"),
    ("realfft", "realfft"),
    ("ndrustfft", "ndrustfft"),
    ("fft-convolver", "fft-convolver"),
];

fn intel() -> [(&'static str, Option<String>); 2] {
    [("IPP", ipp::version()), ("MKL", mkl::version())]
}

/// The version of each, by name.
pub fn present() -> BTreeMap<String, String> {
    let num_kong = cfg!(feature = "numkong").then_some(("NumKong", "numkong"));
    let crates = RUST_PEERS.into_iter().chain(num_kong);
    let crates = crates.map(|(name, package)| (name, Some(locked_version(package).into())));
    let all = crates.chain([("FFTW", fftw::version())]).chain(intel());
    all.filter_map(|(name, version)| Some((name.into(), version?))).collect()
}

/// A line for each kind that is missing, with the remedy.
pub fn absences() -> Vec<String> {
    let mut lines = Vec::new();
    if fftw::version().is_none() {
        lines.push("Not racing FFTW: `--fftw system` links an installed one.".into());
    }
    let absent = intel().into_iter().filter(|(_, version)| version.is_none());
    let names = Vec::from_iter(absent.map(|(name, _)| name)).join(" and ");
    if !names.is_empty() {
        lines.push(format!(
            "Not racing Intel's {names}: `cargo xtask peers` installs them, on x86-64 Linux."
        ));
    }
    lines
}

fn locked_version(package: &str) -> &'static str {
    let entry = include_str!("../../../Cargo.lock").split(&format!("name = \"{package}\"")).nth(1);
    entry.and_then(|entry| entry.split('"').nth(1)).unwrap_or("unknown")
}
