//! What a race is too large for.

use anyhow::{Result, ensure};
use sysinfo::{MemoryRefreshKind, RefreshKind, System};

use crate::options::Precision;
use crate::{Case, Heat, Measure, Place, Work};

/// `fourier`'s own limit.
pub const MAX_LEN: usize = 1 << 27;

pub(crate) fn check_lengths(case: &Case) -> Result<()> {
    let resampled = if let Work::Resampling { to } = &case.work { Some(to) } else { None };
    for side in case.shape.iter().chain(resampled).filter(|_| case.is_transform()) {
        ensure!(*side <= MAX_LEN, "a length of {side} is over the limit of {MAX_LEN}");
    }
    Ok(())
}

/// Memory is lent before it exists, so a race that is too large would be killed, not refused.
pub fn check_room(heats: &[Heat]) -> Result<()> {
    let memory = MemoryRefreshKind::nothing().with_ram();
    let system = System::new_with_specifics(RefreshKind::nothing().with_memory(memory));
    let container = system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory);
    let (free, gib) = (system.available_memory().min(container) as f64, f64::from(1 << 30));
    for heat in heats {
        for case in &heat.cases {
            let needed = bytes_needed(case, heat);
            ensure!(
                needed <= free,
                "{} with --rows {} needs about {:.1} GiB, and only {:.1} GiB of memory is free",
                case.label(),
                case.rows,
                needed / gib,
                free / gib
            );
        }
    }
    Ok(())
}

/// About the most memory that the case takes, with all the heat's contenders ready at once.
fn bytes_needed(case: &Case, heat: &Heat) -> f64 {
    let real = if heat.precision == Precision::F32 { 4.0 } else { 8.0 };
    let (size, rows) =
        (case.shape.iter().map(|&side| side as f64).product::<f64>(), case.rows as f64);
    match case.work {
        Work::Transform(_) | Work::FirstResult(_) | Work::Frames { .. } => {
            // Padding, and the samples between frames, take room too.
            let size = size * spread(case);
            // Our two buffers and FFTW's two for planning, then the reference's answer.
            let buffers = size * case.distinct_rows() as f64 * (8.0 * real + 32.0);
            // A chirp of up to four times the length, in tables and scratch: the reference's, and
            // then the contenders' together.
            let side = case.shape.iter().fold(1, |longest, &side| side.max(longest));
            let tables =
                if side.is_power_of_two() { 8 } else { 40 }.max(12 * heat.contenders.len());
            // The host holds all of a GPU's rows, to upload them and to check them.
            let uploaded = if case.place == Place::Cpu { 0.0 } else { size * rows };
            buffers + 2.0 * real * (side as f64 * tables as f64 + uploaded)
        }
        Work::Resampling { to } => (size + to as f64) * (100.0 * rows + 2000.0),
        // The reference's padded transforms, and then each peer's at two settings.
        Work::Convolution(pace) => 600.0 * (pace.samples() as f64 + size) * pace.parts() as f64,
        Work::ArrayConvolution { .. } => {
            600.0 * case.array().iter().map(|&side| side as f64).product::<f64>()
        }
        // Each argument is drawn in f64 first.
        Work::Divergence(Measure::Pairs) => rows * (4.0 * size + 2.0 * rows) * 8.0,
        Work::Divergence(_) => (size * 2.0 * (real + 8.0) + 16.0) * rows,
    }
}

/// How many times its points a transform's data reaches over.
fn spread(case: &Case) -> f64 {
    let between = match case.work {
        Work::Frames { hop, .. } => hop.saturating_sub(case.size()),
        _ => case.call().map_or(0, |call| call.padding),
    };
    1.0 + between as f64 / case.shape[case.shape.len() - 1] as f64
}
