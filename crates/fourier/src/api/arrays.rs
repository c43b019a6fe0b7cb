//! Transforms of `ndarray`'s arrays and views, where they lie, in any memory order.

#![allow(unsafe_code, reason = "a view is a pointer and strides")]

use core::iter::repeat_n;

use ndarray::{Array, ArrayRef, Dimension};
use num_complex::Complex;

use super::transformer::Transformer;
use crate::base::try_collect;
use crate::kernels::Place;
use crate::{DctNd, Direction, Error, FftNd, Float, RealFftNd};

impl<T: Float> Transformer<T> {
    /// `I` and `O` must be the elements that the transform reads and writes in this direction. With no
    /// `input` it is in place, which a real transform is never asked to be.
    fn views<I, O, D: Dimension>(
        &self,
        direction: Direction,
        input: Option<&ArrayRef<I, D>>,
        output: &mut ArrayRef<O, D>,
    ) -> Result<(), Error> {
        let [input_shape, output_shape] =
            direction.order([self.geometry().shape(), self.geometry().spectrum_shape()]);
        input.map_or(Ok(()), |input| check_shape(input_shape, input.shape()))?;
        check_shape(output_shape, output.shape())?;
        let to = Place::new(output.as_mut_ptr().cast::<T>());
        let places = [input.map_or(to, |input| Place::new(input.as_ptr().cast())), to];
        let packed =
            output.is_standard_layout() && input.is_none_or(|input| input.is_standard_layout());
        let other;
        let usual = &self.ways[direction as usize].program;
        let program = if packed && self.variants.layouts.is_none() {
            usual
        } else {
            let strides =
                [input.map_or(output.strides(), |input| input.strides()), output.strides()];
            other = self.variants.for_views(usual, direction, strides)?;
            &other
        };
        // SAFETY: the views have the problem's shapes and strides. One that is borrowed for writing has
        // distinct elements, and shares none with another.
        unsafe { self.run(program, direction, places, 1, None) }
    }

    /// Likewise into a new row-major array.
    fn to_array<I, O: Clone + Default, D: Dimension>(
        &self,
        direction: Direction,
        input: &ArrayRef<I, D>,
    ) -> Result<Array<O, D>, Error> {
        let [input_shape, shape] =
            direction.order([self.geometry().shape(), self.geometry().spectrum_shape()]);
        check_shape(input_shape, input.shape())?;
        let mut dimension = input.raw_dim();
        dimension.as_array_view_mut().iter_mut().zip(shape).for_each(|(side, &len)| *side = len);
        let elements = try_collect(repeat_n(O::default(), dimension.size()))?;
        let mut output =
            Array::from_shape_vec(dimension, elements).expect("it has an element for each place");
        self.views(direction, Some(input), &mut output).map(|()| output)
    }
}

fn check_shape(expected: &[usize], found: &[usize]) -> Result<(), Error> {
    let error = || Error::WrongShape { expected: expected.into(), found: found.into() };
    (expected == found).then_some(()).ok_or_else(error)
}

/// Defines the calls that write a view, given the elements of the signal and of the spectrum.
macro_rules! into_views {
    ($signal:ty, $spectrum:ty) => {
        /// Transforms an array or a view of this shape into one of the spectrum's shape.
        ///
        /// Any strides will do, and they count instead of any [layouts](Self::with_layouts). With
        /// `std`, the plans for the last few are kept.
        ///
        /// # Errors
        /// If either has another shape, or memory runs out.
        pub fn forward_array_into<D: Dimension>(
            &self,
            signal: &ArrayRef<$signal, D>,
            spectrum: &mut ArrayRef<$spectrum, D>,
        ) -> Result<(), Error> {
            self.0.views(Direction::Forward, Some(signal), spectrum)
        }

        /// Undoes [`forward_array_into`](Self::forward_array_into). A real inverse along several axes
        /// works in a copy of the spectrum, so as to leave that alone.
        ///
        /// # Errors
        /// As for that.
        pub fn inverse_array_into<D: Dimension>(
            &self,
            spectrum: &ArrayRef<$spectrum, D>,
            signal: &mut ArrayRef<$signal, D>,
        ) -> Result<(), Error> {
            self.0.views(Direction::Inverse, Some(spectrum), signal)
        }
    };
}

impl<T: Float> FftNd<T> {
    /// [`forward_array_into`](Self::forward_array_into), in place.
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
        self.0.views::<Complex<T>, _, D>(Direction::Forward, None, array)
    }

    /// Undoes [`FftNd::forward_array`].
    ///
    /// # Errors
    /// As for that.
    pub fn inverse_array<D: Dimension>(
        &self,
        array: &mut ArrayRef<Complex<T>, D>,
    ) -> Result<(), Error> {
        self.0.views::<Complex<T>, _, D>(Direction::Inverse, None, array)
    }

    into_views!(Complex<T>, Complex<T>);
}

impl<T: Float> RealFftNd<T> {
    /// [`forward_array_into`](Self::forward_array_into) a new row-major array.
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
        self.0.to_array(Direction::Forward, samples)
    }

    /// Undoes [`RealFftNd::forward_array`].
    ///
    /// # Errors
    /// If the array does not have the spectrum's shape, or memory runs out.
    pub fn inverse_array<D: Dimension>(
        &self,
        spectrum: &ArrayRef<Complex<T>, D>,
    ) -> Result<Array<T, D>, Error> {
        self.0.to_array(Direction::Inverse, spectrum)
    }

    into_views!(T, Complex<T>);
}

impl<T: Float> DctNd<T> {
    /// [`forward_array_into`](Self::forward_array_into), in place.
    ///
    /// # Errors
    /// If the array has another shape, or memory runs out.
    pub fn forward_array<D: Dimension>(&self, array: &mut ArrayRef<T, D>) -> Result<(), Error> {
        self.0.views::<T, _, D>(Direction::Forward, None, array)
    }

    /// Undoes [`DctNd::forward_array`].
    ///
    /// # Errors
    /// As for that.
    pub fn inverse_array<D: Dimension>(&self, array: &mut ArrayRef<T, D>) -> Result<(), Error> {
        self.0.views::<T, _, D>(Direction::Inverse, None, array)
    }

    into_views!(T, T);
}
