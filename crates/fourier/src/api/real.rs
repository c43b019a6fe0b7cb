//! The transforms of real rows and of real arrays. A row is an array of one axis.

use alloc::sync::Arc;
use core::fmt;

use num_complex::Complex;

use super::settings::{Call, Settings, setters};
use super::{Geometry, check, nearest};
use crate::drive::{Axes, Data, Needs, Workspace};
use crate::kernels::{Ends, as_reals, as_reals_mut};
use crate::tables::real::correction;
use crate::{Direction, Error, Float, Scratch};

/// A transform between rows of n reals and rows of n/2 + 1 bins, as NumPy's `rfft` and `irfft`.
///
/// The inverse ignores the imaginary parts of the first bin and, if n is even, of the last.
///
/// ```
/// use fourier::{Complex, RealFft};
///
/// let fft = RealFft::<f32>::new(4)?;
/// let mut spectrum = vec![Complex::default(); fft.spectrum_len()];
/// fft.forward_into(&[1.0, 2.0, 3.0, 4.0], &mut spectrum)?;
/// assert_eq!(spectrum, [Complex::from(10.0), Complex::new(-2.0, 2.0), Complex::from(-2.0)]);
///
/// let mut samples = [0.0; 4];
/// fft.inverse_into(&spectrum, &mut samples)?;
/// assert_eq!(samples, [1.0, 2.0, 3.0, 4.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct RealFft<T: Float> {
    shared: Arc<Shared<T>>,
    settings: Settings<T>,
}

/// A transform between real row-major arrays and their spectra, as NumPy's `rfftn` and `irfftn`.
///
/// It has the methods of [`RealFft`], for which a "row" is one whole array. Further data is a batch.
///
/// ```
/// use fourier::{Complex, RealFftNd};
///
/// let fft = RealFftNd::<f32>::new(&[4, 6])?;
/// assert_eq!(fft.spectrum_shape(), [4, 4]);
/// let mut spectrum = vec![Complex::default(); fft.spectrum_len()];
/// fft.forward_into(&[0.5; 24], &mut spectrum)?;
/// assert_eq!(spectrum[0].re, 12.0);
/// # Ok::<(), fourier::Error>(())
/// ```
#[derive(Clone)]
pub struct RealFftNd<T: Float> {
    shared: Arc<Shared<T>>,
    settings: Settings<T>,
}

struct Shared<T: Float> {
    geometry: Geometry,
    axes: Axes<T>,
    needs: Needs,
    /// With room for the copy that keeps an inverse's input.
    inverse_needs: Needs,
}

/// Defines what the two types have in common.
macro_rules! real_transform {
    ($type:ident) => {
        #[allow(clippy::len_without_is_empty, reason = "the length is never 0")]
        impl<T: Float> $type<T> {
            fn of(geometry: Geometry) -> Result<Self, Error> {
                let settings = Settings::new(geometry.points());
                Ok(Self { shared: Arc::new(Shared::new(geometry)?), settings })
            }

            setters!();

            /// The reals in one row.
            pub fn len(&self) -> usize {
                self.shared.geometry.len()
            }

            /// The bins in one row of the spectrum.
            pub fn spectrum_len(&self) -> usize {
                self.shared.geometry.spectrum_len()
            }

            /// Transforms each row of `samples` into a row of `spectrum`.
            ///
            /// # Errors
            /// If the two are not the same whole number of rows, or memory runs out.
            pub fn forward_into(
                &self,
                samples: &[T],
                spectrum: &mut [Complex<T>],
            ) -> Result<(), Error> {
                self.shared.forward(&self.settings, samples, spectrum, None)
            }

            /// Undoes [`forward_into`](Self::forward_into), and leaves the spectrum alone.
            ///
            /// # Errors
            /// If the two are not the same whole number of rows, or memory runs out.
            pub fn inverse_into(
                &self,
                spectrum: &[Complex<T>],
                samples: &mut [T],
            ) -> Result<(), Error> {
                self.shared.inverse(&self.settings, spectrum, samples, None)
            }

            /// Working memory for both directions. It is empty if there is no memory for it.
            pub fn make_scratch(&self) -> Scratch<T> {
                Scratch::or_empty(self.shared.inverse_needs)
            }

            /// [`forward_into`](Self::forward_into) on this thread, with no allocation and no lock.
            ///
            /// # Errors
            /// As for that, or if the scratch does not suit this transform.
            pub fn forward_with_scratch(
                &self,
                samples: &[T],
                spectrum: &mut [Complex<T>],
                scratch: &mut Scratch<T>,
            ) -> Result<(), Error> {
                self.shared.forward(&self.settings, samples, spectrum, Some(scratch))
            }

            /// [`inverse_into`](Self::inverse_into) on this thread, with no allocation and no lock.
            ///
            /// # Errors
            /// As for that, or if the scratch does not suit this transform.
            pub fn inverse_with_scratch(
                &self,
                spectrum: &[Complex<T>],
                samples: &mut [T],
                scratch: &mut Scratch<T>,
            ) -> Result<(), Error> {
                self.shared.inverse(&self.settings, spectrum, samples, Some(scratch))
            }
        }

        crate::impl_real_transform!($type);

        impl<T: Float> fmt::Debug for $type<T> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                let (geometry, mut fields) =
                    (&self.shared.geometry, f.debug_struct(stringify!($type)));
                fields.field("shape", &geometry.shape()).field("axes", &geometry.axes());
                fields.field("norm", &self.settings.norm()).finish_non_exhaustive()
            }
        }
    };
}

impl<T: Float> RealFft<T> {
    /// A transform of `len` reals, even or odd.
    ///
    /// # Errors
    /// If `len` is 0 or over [`MAX_LEN`](crate::MAX_LEN), or there is no memory for the tables.
    pub fn new(len: usize) -> Result<Self, Error> {
        check::length(len)?;
        Self::of(Geometry::real(&[len], None)?)
    }
}

real_transform!(RealFft);

impl<T: Float> RealFftNd<T> {
    /// A transform along every axis of `shape`. The last is halved.
    ///
    /// # Errors
    /// As for [`FftNd::new`](crate::FftNd::new).
    pub fn new(shape: &[usize]) -> Result<Self, Error> {
        Self::of(Geometry::real(shape, None)?)
    }

    /// A transform along the given axes only. The last that is listed is halved.
    ///
    /// ```
    /// let fft = fourier::RealFftNd::<f64>::along(&[8, 480, 640], &[2, 1])?;
    /// assert_eq!(fft.spectrum_shape(), [8, 241, 640]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// As for [`FftNd::along`](crate::FftNd::along).
    pub fn along(shape: &[usize], axes: &[usize]) -> Result<Self, Error> {
        Self::of(Geometry::real(shape, Some(axes))?)
    }

    /// The length of each axis of the samples.
    pub fn shape(&self) -> &[usize] {
        self.shared.geometry.shape()
    }

    /// The length of each axis of the spectrum.
    pub fn spectrum_shape(&self) -> &[usize] {
        self.shared.geometry.spectrum_shape()
    }

    /// [`inverse_into`](Self::inverse_into), but working in the spectrum itself and not in a copy
    /// of one array. It leaves nothing of use there.
    ///
    /// ```
    /// let fft = fourier::RealFftNd::<f64>::new(&[2, 2])?;
    /// let mut spectrum = [10.0, -2.0, -4.0, 0.0].map(fourier::Complex::from);
    /// let mut image = [0.0; 4];
    /// fft.inverse_overwriting(&mut spectrum, &mut image)?;
    /// assert_eq!(image, [1.0, 2.0, 3.0, 4.0]);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the two are not the same whole number of arrays, or memory runs out.
    pub fn inverse_overwriting(
        &self,
        spectrum: &mut [Complex<T>],
        samples: &mut [T],
    ) -> Result<(), Error> {
        let Shared { axes, needs, .. } = &*self.shared;
        let lens = [samples.len(), spectrum.len()];
        self.shared.call(&self.settings, Direction::Inverse, lens, *needs, None, |scale, work| {
            axes.invert(None, as_reals_mut(spectrum), samples, scale, work);
        })
    }
}

real_transform!(RealFftNd);

impl<T: Float> Shared<T> {
    fn new(geometry: Geometry) -> Result<Self, Error> {
        let axes = Axes::new(&geometry)?;
        let needs = axes.needs();
        let inverse_needs = needs.and_row(axes.copied_bins(geometry.spectrum_len()));
        Ok(Self { geometry, axes, needs, inverse_needs })
    }

    fn forward(
        &self,
        settings: &Settings<T>,
        samples: &[T],
        spectrum: &mut [Complex<T>],
        scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error> {
        let lens = [samples.len(), spectrum.len()];
        self.call(settings, Direction::Forward, lens, self.needs, scratch, |scale, work| {
            let data = Data::new(samples, as_reals_mut(spectrum));
            self.axes.run(data, Ends::new(Direction::Forward, scale), work);
        })
    }

    fn inverse(
        &self,
        settings: &Settings<T>,
        spectrum: &[Complex<T>],
        samples: &mut [T],
        scratch: Option<&mut Scratch<T>>,
    ) -> Result<(), Error> {
        let lens = [samples.len(), spectrum.len()];
        let array = self.geometry.extent(Direction::Inverse);
        self.call(settings, Direction::Inverse, lens, self.inverse_needs, scratch, |scale, work| {
            self.axes.invert_keeping(Data::new(as_reals(spectrum), samples), array, scale, work);
        })
    }

    /// Checks the lengths of the samples and the spectrum, and gives `job` its scale.
    fn call(
        &self,
        settings: &Settings<T>,
        direction: Direction,
        [points, bins]: [usize; 2],
        needs: Needs,
        scratch: Option<&mut Scratch<T>>,
        job: impl FnOnce(T, Workspace<'_, T>),
    ) -> Result<(), Error> {
        let geometry = &self.geometry;
        check::real_rows(geometry, points, bins)?;
        let halved_len = geometry.halved_axis().map_or(1, |axis| geometry.shape()[axis]);
        let scale = settings.scale(direction);
        let scale = nearest(scale * correction(halved_len, direction));
        // If there is a copy of an array, then only whole arrays are shared out.
        let longest_line =
            if needs == self.needs { geometry.longest_side() } else { geometry.len() };
        settings.run(Call { needs, points, longest_line }, scratch, |work| job(scale, work))
    }
}
