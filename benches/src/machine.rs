//! What this machine is, and what it can hold.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Result, ensure};
use fourier::internal::Isa;
use indicatif::HumanBytes;
use reports::record::Setting;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::contenders::{ipp, mkl, our_kl};
use crate::gpu;
use crate::options::{IsaName, Precision};
use crate::suites::Heat;

/// Each one's name, and its package.
const RUST_PEERS: [(&str, &str); 6] = [
    ("RustFFT", "rustfft"),
    ("PhastFT", "phastft"),
    ("realfft", "realfft"),
    ("ndrustfft", "ndrustfft"),
    ("fft-convolver", "fft-convolver"),
    ("NumKong", "numkong"),
];

pub struct Machine(System);

impl Machine {
    pub fn inspect() -> Self {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        Self(System::new_with_specifics(
            wanted.with_memory(MemoryRefreshKind::nothing().with_ram()),
        ))
    }

    /// Memory is lent before it exists, so a race that is too large would be killed, not refused.
    pub fn check_room(&self, heats: &[Heat]) -> Result<()> {
        let container = self.0.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
        let free = self.0.available_memory().min(container);
        for heat in heats {
            for case in &heat.cases {
                let needed = match heat.precision {
                    Precision::F32 => case.bytes_needed::<f32>(heat.contenders.len())?,
                    Precision::F64 => case.bytes_needed::<f64>(heat.contenders.len())?,
                };
                ensure!(
                    needed <= free.into(),
                    "{} with --rows {} needs about {:.1} GiB, and only {} of memory is free",
                    case.label(),
                    case.rows,
                    needed as f64 / f64::from(1 << 30),
                    HumanBytes(free)
                );
            }
        }
        Ok(())
    }

    pub fn setting(&self) -> Setting {
        let cpu = self.0.cpus().first().map_or("unknown", |cpu| cpu.brand().trim());
        let source = if cfg!(feature = "bundled") { "bundled" } else { "installed" };
        let fftw = format!("{} ({source}), planned with MEASURE", fourier_fftw::version());
        let fft = Isa::best();
        let kl = our_kl::cap()
            .cap(kl_divergence::Isa::in_use)
            .map_or(fft.to_string(), |isa| format!("{isa:?}").to_lowercase());
        let isa = format!(
            "fourier on {fft}, kl-divergence on {kl}; peers use the widest vectors that they can"
        );
        let crates =
            RUST_PEERS.map(|(name, package)| (name.into(), locked_version(package).into()));
        let (mut libraries, mut absent) = (BTreeMap::from(crates), Vec::new());
        for (name, version) in
            [("FFTW", Some(fftw)), ("IPP", ipp::version()), ("MKL", mkl::version())]
        {
            match version {
                Some(version) => libraries.extend([(name.into(), version)]),
                None => absent.push(name),
            }
        }
        let absence = format!(
            "Not racing Intel's {}: `cargo xtask peers` installs them, on x86-64 Linux.",
            absent.join(" and ")
        );
        Setting {
            cpu: cpu.into(),
            threads: rayon::current_num_threads(),
            isa,
            gpu: gpu::device().and_then(|device| device.name()).ok(),
            libraries,
            notes: gpu::absence()
                .into_iter()
                .chain((!absent.is_empty()).then_some(absence))
                .collect(),
        }
    }
}

fn locked_version(package: &str) -> &'static str {
    let entry = include_str!("../../Cargo.lock").split(&format!("name = \"{package}\"")).nth(1);
    entry.and_then(|entry| entry.split('"').nth(1)).unwrap_or("unknown")
}

/// What git calls the source, if it is in a repository.
pub fn commit() -> Option<String> {
    let words = ["-C", env!("CARGO_MANIFEST_DIR"), "describe", "--always", "--dirty"];
    let output = Command::new("git").args(words).output().ok()?;
    output.status.success().then(|| String::from_utf8_lossy(&output.stdout).trim().into())
}

/// The instruction set that was asked for, or the best.
pub fn isa(name: Option<IsaName>) -> Result<Isa> {
    let isa = match name {
        None => Isa::best(),
        Some(IsaName::Baseline) => Isa::Baseline,
        Some(IsaName::Avx2) => Isa::Avx2,
        Some(IsaName::Avx512) => Isa::Avx512,
    };
    ensure!(isa.is_available(), "this processor has no {isa}; its best is {}", Isa::best());
    Ok(isa)
}
