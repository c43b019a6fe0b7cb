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
//!
//! # Plans and threads
//!
//! FFTW plans for one row count, direction, placement and alignment, so the first call of each kind
//! plans, which allocates and locks; `prepare` does that ahead of time. Planning never touches your
//! data. Clones share their plans, and any number of threads may use one at once. If one of its own
//! allocations fails, FFTW ends the process.
//!
//! `.parallel()` shares rows among the caller's rayon pool. With the feature `threads` it uses as
//! many of FFTW's own threads instead, which also work inside one transform, and whose number can
//! change the rounding. That needs an installed FFTW, or a bundled one built with that same file.

mod ffi;
mod plan;
mod planner;
#[cfg(feature = "threads")]
mod threads;
mod transforms;
pub mod wisdom;

pub use ffi::version;
pub use fourier::{Buffers, Complex, Direction, Error, Float, Norm, RealTransform, Transform};
pub use plan::Effort;
pub use transforms::{Fft, FftNd, RealFft, RealFftNd};

/// A bare plan, so that the benchmark times FFTW and not our cache. Any release may change it.
#[doc(hidden)]
pub mod internal {
    pub use crate::plan::{Call, Plan};
}

fn backend_error(message: impl Into<String>) -> Error {
    Error::Backend(message.into().into())
}
