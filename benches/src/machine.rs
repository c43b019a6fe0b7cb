//! What this machine is, and what it can hold.

use std::process::Command;

use anyhow::{Result, ensure};
use fourier::internal::Isa;
use indicatif::HumanBytes;
use reports::record::Setting;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::contenders::{our_kl, versions};
use crate::gpu;
use crate::options::{IsaName, Precision};
use crate::suites::Heat;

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
        let fft = Isa::best();
        let kl = our_kl::cap()
            .cap(kl_divergence::Isa::in_use)
            .map_or(fft.to_string(), |isa| format!("{isa:?}").to_lowercase());
        let isa =
            format!("fourier on {fft}, kl-divergence on {kl}; peers use their widest vectors");
        Setting {
            cpu: cpu.into(),
            threads: rayon::current_num_threads(),
            isa,
            gpu: gpu::device().and_then(|device| device.name()).ok(),
            libraries: versions::present(),
            notes: gpu::absence().into_iter().chain(versions::absences()).collect(),
        }
    }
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
