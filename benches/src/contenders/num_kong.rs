//! NumKong, which has K-L divergence as given and adds an epsilon to every value.
//!
//! It takes minutes to compile, so it is a feature, which `xtask` turns on for the `kl` suite.

use anyhow::{Result, ensure};

use crate::jobs::{Divergences, Measure, Precise};
use crate::runner::Runner;

pub fn offers(measure: Measure) -> Result<()> {
    ensure!(
        cfg!(feature = "numkong"),
        "this build lacks the feature `numkong`, which `cargo xtask bench kl` turns on"
    );
    ensure!(
        matches!(measure, Measure::Kl | Measure::SparseKl),
        "it has no entropy, and no K-L of scaled weights or of logits"
    );
    Ok(())
}

pub fn get_ready<T: Precise>(job: &Divergences<T>) -> Result<Runner<Divergences<T>>> {
    offers(job.measure)?;
    Ok(Box::new(|job: &mut Divergences<T>| {
        job.results[0] = divergence(&job.p, &job.q).unwrap_or(f64::NAN);
        Ok(())
    }))
}

#[cfg(not(feature = "numkong"))]
fn divergence<T>(_p: &[T], _q: &[T]) -> Option<f64> {
    None
}

#[cfg(feature = "numkong")]
fn divergence<T: Precise>(p: &[T], q: &[T]) -> Option<f64> {
    use bytemuck::cast_slice;
    use numkong::KullbackLeibler;

    match size_of::<T>() {
        4 => f32::kullbackleibler(cast_slice(p), cast_slice(q)),
        _ => f64::kullbackleibler(cast_slice(p), cast_slice(q)),
    }
}
