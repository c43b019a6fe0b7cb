//! NumKong, which has K-L divergence as given and adds an epsilon to every value.
//!
//! It takes minutes to compile, so it is a feature, which `xtask` turns on for the `kl` suite.

use anyhow::{Result, bail};

use crate::jobs::{Divergences, Precise};
use crate::race::Runner;

#[cfg(not(feature = "numkong"))]
pub fn get_ready<T: Precise>(_job: &Divergences<T>) -> Result<Runner<Divergences<T>>> {
    bail!("this build lacks the feature `numkong`, which `cargo xtask bench kl` turns on")
}

#[cfg(feature = "numkong")]
pub fn get_ready<T: Precise>(job: &Divergences<T>) -> Result<Runner<Divergences<T>>> {
    use bytemuck::cast_slice;
    use numkong::KullbackLeibler;

    use crate::jobs::Measure;

    if !matches!(job.measure, Measure::Kl | Measure::SparseKl) {
        bail!("it has no entropy, and no K-L of scaled weights or of logits");
    }
    Ok(Box::new(|job: &mut Divergences<T>| {
        let result = match size_of::<T>() {
            4 => f32::kullbackleibler(cast_slice(&job.p), cast_slice(&job.q)),
            _ => f64::kullbackleibler(cast_slice(&job.p), cast_slice(&job.q)),
        };
        job.results[0] = result.unwrap_or(f64::NAN);
        Ok(())
    }))
}
