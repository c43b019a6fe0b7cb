//! Transforms of `ndarray`'s arrays and views, in any memory order.

use alloc::vec::Vec;
use core::cmp::Reverse;
use core::iter::repeat_n;

use ndarray::{Array, ArrayRef, Dimension};
use num_complex::Complex;

use crate::tables::try_collect;
use crate::{Buffers, Direction, Error, FftNd, Float, RealFftNd};

fn check_shape(expected: &[usize], found: &[usize]) -> Result<(), Error> {
    let error = || Error::WrongShape { expected: expected.into(), found: found.into() };
    (expected == found).then_some(()).ok_or_else(error)
}

/// Calls `work` on the array's elements in row-major order, and on a new array of `shape`.
fn mapped<I: Clone, O: Clone + Default, D: Dimension>(
    input: &ArrayRef<I, D>,
    shape: &[usize],
    work: impl FnOnce(&[I], &mut [O]) -> Result<(), Error>,
) -> Result<Array<O, D>, Error> {
    let mut dimension = input.raw_dim();
    dimension.as_array_view_mut().iter_mut().zip(shape).for_each(|(side, &len)| *side = len);
    let mut output = try_collect(repeat_n(O::default(), dimension.size()))?;
    match input.as_slice() {
        Some(input) => work(input, &mut output),
        None => work(&try_collect(input.iter().cloned())?, &mut output),
    }?;
    Ok(Array::from_shape_vec(dimension, output).expect("it has an element for each place"))
}

impl<T: Float> FftNd<T> {
    /// Transforms an array or a view of this shape, in place.
    ///
    /// One that fills a block of memory is transformed where it lies, and is planned for again if
    /// its axes are in another order than row-major. Any other goes through a copy.
    ///
    /// ```
    /// use fourier::{Complex, FftNd, ndarray::array};
    ///
    /// let mut matrix = array![[1.0, 2.0], [3.0, 4.0]].mapv(Complex::from);
    /// let rows = FftNd::<f64>::along(matrix.shape(), &[1])?;
    /// rows.forward_array(&mut matrix.view_mut().reversed_axes())?;
    /// assert_eq!(matrix, array![[4.0, 6.0], [-2.0, -2.0]].mapv(Complex::from));
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the array has another shape, or memory runs out.
    pub fn forward_array<D: Dimension>(
        &self,
        array: &mut ArrayRef<Complex<T>, D>,
    ) -> Result<(), Error> {
        self.run_array(Direction::Forward, array)
    }

    /// Undoes [`FftNd::forward_array`].
    ///
    /// # Errors
    /// As for that.
    pub fn inverse_array<D: Dimension>(
        &self,
        array: &mut ArrayRef<Complex<T>, D>,
    ) -> Result<(), Error> {
        self.run_array(Direction::Inverse, array)
    }

    fn run_array<D: Dimension>(
        &self,
        direction: Direction,
        array: &mut ArrayRef<Complex<T>, D>,
    ) -> Result<(), Error> {
        check_shape(self.shape(), array.shape())?;
        if let Some(data) = array.as_slice_mut() {
            return self.run(direction, Buffers::InPlace(data));
        }
        let mut order: Vec<_> = (0..array.ndim()).collect();
        order.sort_by_key(|&axis| Reverse(array.strides()[axis]));
        let mut as_stored = array.view_mut().into_dyn().permuted_axes(order.clone());
        let shape = as_stored.shape().to_vec();
        if let Some(data) = as_stored.as_slice_mut() {
            let transformed = |place: &usize| self.shared.0.axes().contains(&order[*place]);
            let axes: Vec<_> = (0..order.len()).filter(transformed).collect();
            let fft = Self { settings: self.settings.clone(), ..Self::along(&shape, &axes)? };
            return fft.run(direction, Buffers::InPlace(data));
        }
        let mut copy = try_collect(array.iter().copied())?;
        self.run(direction, Buffers::InPlace(&mut copy))?;
        array.iter_mut().zip(copy).for_each(|(element, bin)| *element = bin);
        Ok(())
    }
}

impl<T: Float> RealFftNd<T> {
    /// The spectrum of an array or a view of this shape. One that is not row-major is copied first.
    ///
    /// ```
    /// use fourier::{RealFftNd, ndarray::array};
    ///
    /// let image = array![[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]];
    /// let fft = RealFftNd::<f32>::new(image.shape())?;
    /// let spectrum = fft.forward_array(&image)?;
    /// assert_eq!((spectrum.shape(), spectrum[[0, 0]].re), (&[2, 3][..], 36.0));
    /// assert_eq!(fft.inverse_array(&spectrum)?, image);
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// If the array has another shape, or memory runs out.
    pub fn forward_array<D: Dimension>(
        &self,
        samples: &ArrayRef<T, D>,
    ) -> Result<Array<Complex<T>, D>, Error> {
        check_shape(self.shape(), samples.shape())?;
        mapped(samples, self.spectrum_shape(), |from, to| self.forward_into(from, to))
    }

    /// Undoes [`RealFftNd::forward_array`].
    ///
    /// # Errors
    /// If the array does not have the spectrum's shape, or memory runs out.
    pub fn inverse_array<D: Dimension>(
        &self,
        spectrum: &ArrayRef<Complex<T>, D>,
    ) -> Result<Array<T, D>, Error> {
        check_shape(self.spectrum_shape(), spectrum.shape())?;
        mapped(spectrum, self.shape(), |from, to| self.inverse_into(from, to))
    }
}
