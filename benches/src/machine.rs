//! What this machine is, and what it can hold.

use anyhow::{Result, ensure};
use fourier::internal::Isa;
use sysinfo::{CpuRefreshKind, MemoryRefreshKind, RefreshKind, System};

use crate::contenders::our_kl;
use crate::options::IsaName;
use crate::record::Setting;

pub struct Machine(System);

impl Machine {
    pub fn inspect() -> Self {
        let wanted = RefreshKind::nothing().with_cpu(CpuRefreshKind::nothing());
        Self(System::new_with_specifics(
            wanted.with_memory(MemoryRefreshKind::nothing().with_ram()),
        ))
    }

    /// Memory is lent before it exists, so a race that is too large would be killed, not refused.
    pub fn free_bytes(&self) -> u64 {
        let container = self.0.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
        self.0.available_memory().min(container)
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
        Setting {
            cpu: cpu.into(),
            threads: rayon::current_num_threads(),
            isa,
            fftw,
            rust_fft: locked_version("rustfft").into(),
        }
    }
}

fn locked_version(package: &str) -> &'static str {
    let entry = include_str!("../../Cargo.lock").split(&format!("name = \"{package}\"")).nth(1);
    entry.and_then(|entry| entry.split('"').nth(1)).unwrap_or("unknown")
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
