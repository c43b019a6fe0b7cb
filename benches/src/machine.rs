//! What this machine is, and which of the races it can run.

use anyhow::{Result, ensure};
use fourier::internal::Isa;
use reports::record::Setting;
use suites::options::{IsaName, Options};
use suites::{Heat, Place};

use crate::contenders::versions;
use crate::gpu;

/// The heats that the options ask for, without what this machine lacks.
pub fn heats(options: &Options) -> Result<Vec<Heat>> {
    let mut heats = suites::select(options)?;
    for heat in &mut heats {
        heat.contenders.retain(|&contender| versions::is_present(contender));
    }
    heats.retain(|heat| !heat.contenders.is_empty());
    ensure!(!heats.is_empty(), "no contender is left. {}", versions::absences().join(" "));
    if let Some(line) = gpu::absence() {
        heats.retain(|heat| heat.cases[0].place == Place::Cpu);
        ensure!(!heats.is_empty(), line);
    }
    suites::check_room(&heats)?;
    Ok(heats)
}

pub fn setting() -> Setting {
    let isa = format!("{}; peers use their widest vectors", Isa::best());
    Setting {
        gpu: fourier_cuda::cuda_jit::Device::new().and_then(|device| device.name()).ok(),
        libraries: versions::present(),
        notes: gpu::absence().into_iter().chain(versions::absences()).collect(),
        ..Setting::here(rayon::current_num_threads(), isa)
    }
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

#[test]
fn the_suites_know_our_limit() {
    assert_eq!(suites::MAX_LEN, fourier::MAX_LEN);
}
