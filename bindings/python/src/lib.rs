//! The compiled part of `fourier_rs`. The package checks and converts the arguments, and this passes them on.

mod cache;
mod comparison;
mod convolution;
mod divergence;
mod errors;
mod forks;
mod logits;
mod package;
mod reals;
mod shortcut;
mod signal;
mod slices;
mod strided;
mod transform;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    use super::*;

    #[pymodule_export]
    use crate::{
        cache::clear_cache,
        comparison::compare_logits,
        convolution::{Filter, convolve},
        divergence::{entropy, jensenshannon, pairwise_js},
        logits::{kl_gradient, kl_logits},
        shortcut::Shortcut,
        signal::{czt, hilbert, istft, mel, resample, stft, welch, window, zoom},
        transform::Transform,
    };

    #[pymodule_export]
    const MAX_LEN: usize = fourier::MAX_LEN;

    #[pymodule_export]
    const IGNORED_LABEL: i8 = kl_divergence::logits::checks::IGNORED_LABEL;

    #[pymodule_init]
    fn init(module: &Bound<PyModule>) -> PyResult<()> {
        crate::forks::use_everything_once(module.py())?;
        module.add("__version__", env!("CARGO_PKG_VERSION"))?;
        module.add("LengthError", module.py().get_type::<crate::errors::LengthError>())
    }
}
