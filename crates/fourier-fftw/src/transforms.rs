//! The four transforms, with the methods and scaling of their namesakes in [`fourier`].

use std::fmt;
use std::sync::Arc;

use fourier::internal::{self, Data, Geometry, as_reals, as_reals_mut, check};

use crate::planner::{Planner, Threads};
use crate::{Buffers, Complex, Direction, Effort, Error, Float, Norm};

macro_rules! transform {
    ($(#[$doc:meta])* $type:ident: $domain:ident, $rank:ident) => {
        $(#[$doc])*
        #[derive(Clone)]
        pub struct $type<T: Float>(Planner<T>);

        #[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
        impl<T: Float> $type<T> {
            transform!(@$rank $domain);

            /// The same transform with other scaling. FFTW never scales, so any factor costs a
            /// further pass.
            #[must_use]
            pub fn with_norm(self, norm: Norm) -> Self {
                Self(Planner { norm, ..self.0 })
            }

            /// The same transform, to be planned afresh with this effort.
            #[must_use]
            pub fn with_effort(self, effort: Effort) -> Self {
                Self(Planner { effort, plans: Arc::default(), ..self.0 })
            }

            /// The same transform, using [threads](crate#plans-and-threads) on large calls.
            #[must_use]
            pub fn parallel(self) -> Self {
                let threads = if cfg!(feature = "threads") { Threads::Fftw } else { Threads::Rayon };
                Self(Planner { threads, ..self.0 })
            }

            /// The elements in one row, or in one whole array.
            pub fn len(&self) -> usize {
                self.0.geometry.len()
            }

            /// Plans now for every call on so many rows, in buffers on a 16-byte boundary, as
            /// whole allocations usually are.
            ///
            /// # Errors
            /// If there is no memory for an input and an output of that size.
            pub fn prepare(&self, rows: usize) -> Result<(), Error> {
                self.0.prepare(rows)
            }
        }

        transform!(@$domain $type);

        impl<T: Float> fmt::Debug for $type<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let (Planner { geometry, norm, effort, .. }, name) = (&self.0, stringify!($type));
                let mut fields = f.debug_struct(name);
                fields.field("shape", &geometry.shape()).field("axes", &geometry.axes());
                fields.field("norm", norm).field("effort", effort).finish_non_exhaustive()
            }
        }
    };
    (@rows $domain:ident) => {
        /// A transform of `len` points. Nothing is planned yet.
        ///
        /// # Errors
        /// If `len` is 0 or over [`fourier::MAX_LEN`].
        pub fn new(len: usize) -> Result<Self, Error> {
            check::length(len)?;
            Ok(Self(Planner::new(Geometry::$domain(&[len], None)?)))
        }
    };
    (@arrays $domain:ident) => {
        /// A transform along every axis of a row-major `shape`. Nothing is planned yet.
        ///
        /// # Errors
        /// As for [`fourier::FftNd::new`].
        pub fn new(shape: &[usize]) -> Result<Self, Error> {
            Ok(Self(Planner::new(Geometry::$domain(shape, None)?)))
        }

        /// A transform along the given axes only.
        ///
        /// # Errors
        /// As for [`fourier::FftNd::along`].
        pub fn along(shape: &[usize], axes: &[usize]) -> Result<Self, Error> {
            Ok(Self(Planner::new(Geometry::$domain(shape, Some(axes))?)))
        }

        /// The length of each axis.
        pub fn shape(&self) -> &[usize] {
            self.0.geometry.shape()
        }
    };
    (@complex $type:ident) => {
        impl<T: Float> $type<T> {
            internal::transform_shorthands!(pub);

            /// Transforms each row, with one plan for them all. An empty buffer is zero rows.
            ///
            /// # Errors
            /// If the buffers differ in length or are not a whole number of rows, or there is no
            /// memory to plan in.
            pub fn run(&self, direction: Direction, buffers: Buffers<'_, T>) -> Result<(), Error> {
                self.0.run(check::rows(self.len(), &buffers)?, direction, buffers.into())
            }
        }

        internal::impl_transform!($type);
    };
    (@real $type:ident) => {
        impl<T: Float> $type<T> {
            /// The bins in the spectrum of one row, or of one whole array.
            pub fn spectrum_len(&self) -> usize {
                self.0.geometry.spectrum_len()
            }

            /// Transforms each row of `samples` into a row of `spectrum`.
            ///
            /// # Errors
            /// If the two are not the same whole number of rows, or memory runs out.
            pub fn forward_into(&self, samples: &[T], spectrum: &mut [Complex<T>]) -> Result<(), Error> {
                let rows = check::real_rows(&self.0.geometry, samples.len(), spectrum.len())?;
                self.0.run(rows, Direction::Forward, Data::new(samples, as_reals_mut(spectrum)))
            }

            /// Undoes [`forward_into`](Self::forward_into), and leaves the spectrum alone. Along
            /// several axes, that takes a copy of it.
            ///
            /// # Errors
            /// As for that.
            pub fn inverse_into(&self, spectrum: &[Complex<T>], samples: &mut [T]) -> Result<(), Error> {
                let rows = check::real_rows(&self.0.geometry, samples.len(), spectrum.len())?;
                self.0.run(rows, Direction::Inverse, Data::new(as_reals(spectrum), samples))
            }
        }

        internal::impl_real_transform!($type);
    };
}

transform! {
    /// A complex transform of rows.
    ///
    /// ```
    /// let fft = fourier_fftw::Fft::<f32>::new(48)?;
    /// fft.prepare(10)?;
    /// fft.forward(&mut vec![fourier_fftw::Complex::from(1.0); 10 * 48])?; // plans nothing
    /// # Ok::<(), fourier_fftw::Error>(())
    /// ```
    Fft: complex, rows
}

transform! {
    /// A complex transform of arrays.
    FftNd: complex, arrays
}

transform! {
    /// A transform between rows of n reals and rows of n/2 + 1 bins.
    RealFft: real, rows
}

transform! {
    /// A transform between real arrays and their spectra, which halves the last listed axis.
    ///
    /// ```
    /// let fft = fourier_fftw::RealFftNd::<f64>::new(&[2, 2])?;
    /// let mut spectrum = [10.0, -2.0, -4.0, 0.0].map(fourier_fftw::Complex::from);
    /// let mut image = [0.0; 4];
    /// fft.inverse_overwriting(&mut spectrum, &mut image)?;
    /// assert_eq!(image, [1.0, 2.0, 3.0, 4.0]);
    /// # Ok::<(), fourier_fftw::Error>(())
    /// ```
    RealFftNd: real, arrays
}

impl<T: Float> RealFftNd<T> {
    /// The length of each axis of the spectrum.
    pub fn spectrum_shape(&self) -> &[usize] {
        self.0.geometry.spectrum_shape()
    }

    /// [`inverse_into`](Self::inverse_into) with no copy. It leaves nothing of use in the spectrum.
    ///
    /// # Errors
    /// As for that.
    pub fn inverse_overwriting(
        &self,
        spectrum: &mut [Complex<T>],
        samples: &mut [T],
    ) -> Result<(), Error> {
        let rows = check::real_rows(&self.0.geometry, samples.len(), spectrum.len())?;
        self.0.invert_overwriting(rows, as_reals_mut(spectrum), samples)
    }
}
