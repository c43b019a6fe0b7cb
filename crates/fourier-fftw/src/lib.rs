//! [FFTW](https://www.fftw.org) behind [`fourier`]'s interface.
//!
//! ```
//! use fourier_fftw::{Complex, Effort, Fft};
//!
//! let fft = Fft::<f64>::new(4)?.with_effort(Effort::Measure);
//! let mut rows = [1.0, 1.0, 1.0, 1.0, 2.0, 0.0, 0.0, 0.0].map(Complex::from);
//! fft.forward(&mut rows)?;
//! assert_eq!(rows, [4.0, 0.0, 0.0, 0.0, 2.0, 2.0, 2.0, 2.0].map(Complex::from));
//! # Ok::<(), fourier_fftw::Error>(())
//! ```
//!
//! FFTW is under the GPL, version 2 or later, and so are this crate and any program that links it.
//!
//! # Which FFTW
//!
//! The default feature, `bundled`, builds FFTW from source with `sh`, `make` and `cc`. **That build
//! has no SIMD**, and is several times slower than an installed FFTW, unless `CONFIG_SITE` names a
//! file like this workspace's `.cargo/fftw.site`. To link the installed FFTW, turn the default
//! features off and `system` on. [`version`] lists the SIMD sets that you got.

mod ffi;
mod fft;
mod plan;
pub mod wisdom;

pub use ffi::version;
pub use fft::Fft;
pub use fourier::{Buffers, Complex, Direction, Error, Float, Norm, Transform};
pub use plan::Effort;

/// A bare plan, so that the benchmark times FFTW and not our cache. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::plan::{Plan, Shape};
}

fn backend_error(message: impl Into<String>) -> Error {
    Error::Backend(message.into().into())
}
