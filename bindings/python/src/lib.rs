//! The compiled part of `fourier_rs`. It reads the arguments that are plain, and the package converts the others.

mod cache;
mod comparison;
mod convolution;
mod divergence;
mod dlpack;
mod errors;
mod filter;
mod forks;
mod logits;
mod memory;
mod package;
mod pairs;
mod reals;
mod samples;
mod signal;
mod slices;
mod strided;
mod transforms;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use super::*;

    #[pymodule_export]
    use crate::{
        cache::clear_cache,
        comparison::compare_logits,
        convolution::{convolve, fftconvolve, oaconvolve},
        divergence::{entropy, jensenshannon},
        dlpack::relabel_bfloat16,
        filter::Filter,
        logits::{kl_gradient, kl_logits},
        pairs::pairwise_js,
        signal::frames::{istft, mel, mel_weights, stft, window},
        signal::rows::{czt, hilbert, resample, resample_poly, zoom},
        signal::welch::welch,
    };

    #[pymodule_export]
    const MAX_LEN: usize = fourier::MAX_LEN;

    #[pymodule_export]
    const IGNORED_LABEL: i8 = kl_divergence::logits::checks::IGNORED_LABEL;

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        crate::forks::use_everything_once(module.py())?;
        crate::transforms::register(module)?;
        module.add("converters", crate::package::converters(module.py()))?;
        module.add("PrecisionError", module.py().get_type::<crate::errors::PrecisionError>())?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("LengthError", module.py().get_type::<crate::errors::LengthError>())
    }
}
