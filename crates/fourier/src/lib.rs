//! Fast Fourier transforms of any length, vectorised for the processor at run time.
//!
//! X\[k\] = Σ x\[j\]·exp(−2πi·jk/n), in natural order, on slices of [`Complex`] `f32` or `f64`.
//!
//! ```
//! use fourier::{Complex, Fft};
//!
//! let fft = Fft::<f32>::new(1000)?;
//! let tone = |j: usize| Complex::cis(std::f32::consts::TAU * (7 * j % 1000) as f32 / 1000.0);
//! let mut rows: Vec<_> = (0..3 * 1000).map(tone).collect();
//!
//! fft.forward(&mut rows)?; // in place, on any whole number of rows
//! assert!((rows[7].re - 1000.0).abs() < 1e-2);
//! fft.inverse(&mut rows)?; // and back
//! assert!((rows[5] - tone(5)).norm() < 1e-5);
//! # Ok::<(), fourier::Error>(())
//! ```
//!
//! Pass all your rows in one call: with one row to each vector lane, even a prime length runs at
//! full width. [`Fft::new`] picks the fastest algorithm; [`adhoc`], [`preprocessed`] and
//! [`planned`] let you name one.
//!
//! | Data | Use |
//! |---|---|
//! | Complex rows | [`Fft`] |
//! | Real rows | [`RealFft`] |
//! | Images and volumes | [`FftNd`], [`RealFftNd`] |
//! | Cosine and sine transforms | [`Dct`], [`DctNd`], [`Mdct`] |
//! | Channels, padded rows, columns or frames | Any of those, with a [`Layout`] |
//! | Axes that are known only at run time, halfcomplex or Hartley | [`StridedFft`] |
//! | A signal, an array or a stream, and a kernel | [`convolve`] |
//!
//! # Promises
//!
//! - On uniform random input, pooled over 1,000 points or more, the relative L2 error is at most
//!   u·(1 + √log₂n), where u is 2⁻²⁴ or 2⁻⁵³. It is twice that if n has a prime factor above 13 or
//!   you ask for a chirp. A single row, structured input or a round trip gets three times the
//!   bound, barring overflow and underflow. A cosine or sine transform gets twice all of these.
//! - Rows never affect one another: a NaN stays in its row.
//! - Threads change no bit of the result. Only [`measured`](Fft::measured) lets timing change any.
//! - Outside the [`adhoc`] tier, repeating a one-thread call allocates nothing, and with
//!   [your own scratch](Fft::run_with_scratch) neither does the first.
//! - Memory beyond your buffers is O(n) for each thread, whatever the number of rows.
//! - Bad arguments give an [`Error`] before any buffer is written.
//!
//! # Features
//!
//! - `std` (default): without it the crate needs only `alloc`. The instruction set is then fixed at
//!   build time, and scratch is yours to supply or is allocated on each call. Calls on views, on split
//!   parts, on padded reals or that overwrite their input then plan each time.
//! - `rayon` (default): threads, for the transforms that ask with [`parallel`](Fft::parallel).
//! - `ndarray`: `forward_array` and its kin on the N-d types, for views in any memory order.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

mod api;
mod base;
pub mod convolve;
mod drive;
mod kernels;
mod plan;
mod problem;
mod simd;
mod tables;

pub use api::tiers::{adhoc, planned, preprocessed};
pub use api::{Channels, Parts, Request, Sign, StridedFft};
pub use api::{
    Dct, DctNd, Fft, FftNd, Float, Mdct, Norm, RealFft, RealFftNd, RealTransform, Scratch,
    Transform,
};
pub use api::{
    complete_spectrum, fftfreq, fftshift, fftshift_along, ifftshift, ifftshift_along,
    next_fast_len, rfftfreq,
};
pub use base::{Buffers, Direction, Error, Kind};
#[cfg(feature = "ndarray")]
pub use ndarray;
pub use num_complex::{self, Complex};
pub use num_traits;
pub use plan::Plan;
pub use problem::check::MAX_LEN;
pub use problem::{Axis, Layout, Placement, Role};

/// Shared with the other back ends, the tests and the benchmark. Any release may change it.
#[doc(hidden)]
pub mod internal {
    #[cfg(feature = "std")]
    pub use crate::api::Candidate;
    pub use crate::api::scale;
    pub use crate::base::{
        Aligned, List, Recent, Roots, Shelf, numbers, root, rounded, try_collect, try_reserve,
    };
    pub use crate::base::{as_pairs, as_pairs_mut, as_reals, as_reals_mut};
    pub use crate::drive::Data;
    pub use crate::plan::{Algorithm, Tier, Weights};
    pub use crate::problem::{Extent, Geometry, check};
    pub use crate::simd::VectorSet;
    pub use crate::{impl_real_transform, impl_transform, transform_shorthands};
    pub use fourier_simd::Isa;
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
