//! The promises of [`Transform`], as checks that panic. [`conformance_tests!`](crate::conformance_tests)
//! turns them into a back end's tests.

mod arguments;
mod arrays;
mod properties;
mod real;
mod sample;

use fourier::{Error, Float, Norm, RealTransform, Transform};

pub use arguments::*;
pub use arrays::*;
pub use properties::*;
pub use real::*;
pub use sample::Sample;

/// A maker of transforms.
pub trait Backend {
    /// A transform of `len` points.
    ///
    /// # Errors
    /// Whatever the back end's own constructor returns.
    fn make<T: Float>(&self, len: usize, norm: Norm) -> Result<Box<dyn Transform<T>>, Error>;
}

/// A maker of real and N-d transforms, which returns whatever its own constructors do.
pub trait ArrayBackend {
    /// A transform of rows of `len` reals.
    fn real<T: Float>(&self, len: usize, norm: Norm) -> Result<Box<dyn RealTransform<T>>, Error>;

    /// A complex transform of arrays.
    fn complex_along<T: Float>(
        &self,
        shape: &[usize],
        axes: &[usize],
        norm: Norm,
    ) -> Result<Box<dyn Transform<T>>, Error>;

    /// A real transform of arrays.
    fn real_along<T: Float>(
        &self,
        shape: &[usize],
        axes: &[usize],
        norm: Norm,
    ) -> Result<Box<dyn RealTransform<T>>, Error>;
}

/// Each norm, and the power of the length that scales it forward and back.
const NORMS: [(Norm, f64, f64); 4] = [
    (Norm::Backward, 0.0, -1.0),
    (Norm::Ortho, -0.5, -0.5),
    (Norm::Forward, -1.0, 0.0),
    (Norm::None, 0.0, 0.0),
];

/// One or two of each kind: tiny, smooth, prime, prime power, and larger than a cache.
const LENGTHS: [usize; 14] = [1, 2, 7, 12, 17, 64, 100, 107, 289, 1000, 1024, 4099, 6000, 32_768];

fn make<T: Float>(backend: &impl Backend, len: usize) -> Box<dyn Transform<T>> {
    backend.make(len, Norm::Backward).unwrap_or_else(|error| panic!("length {len}: {error}"))
}

/// Every length to 128, and some long ones, are within the error bound.
pub fn lengths_are_accurate<T: Float>(backend: &impl Backend) {
    // From 46,341 on, the product of two indices can pass 2³¹.
    for len in (1..=128).chain(LENGTHS).chain([46_500, 112_501]) {
        Sample::<T>::new(len).check(&*make(backend, len), false);
    }
}

/// Defines a test for each check of the suite, in both precisions, for the given [`Backend`].
///
/// `with` names a macro that makes the tests from `name => body;` rows, and may mark them ignored.
#[macro_export]
macro_rules! conformance_tests {
    ($backend:expr $(, with $tests:ident)?) => {
        $crate::conformance_tests!(@each $backend $(, $tests)?;
            lengths_are_accurate
            every_norm_scales_as_it_says
            structured_input_is_accurate
            round_trips_return_the_input
            it_is_linear
            a_shift_is_a_change_of_phase
            energy_is_kept
            rows_are_independent
            alignment_does_not_matter
            threads_can_share_a_transform
            length_one_copies
            bad_lengths_are_refused
            bad_buffers_are_refused_and_left_alone
            an_empty_buffer_is_no_rows
        );
    };
    (@each $backend:expr; $($check:ident)*) => {$(
        #[test]
        fn $check() {
            $crate::conformance::$check::<f32>(&$backend);
            $crate::conformance::$check::<f64>(&$backend);
        }
    )*};
    (@each $backend:expr, $tests:ident; $($check:ident)*) => {
        $tests! {$(
            $check => {
                $crate::conformance::$check::<f32>(&$backend);
                $crate::conformance::$check::<f64>(&$backend);
            };
        )*}
    };
}

/// Likewise for the real and N-d types of the given [`ArrayBackend`].
#[macro_export]
macro_rules! array_conformance_tests {
    ($backend:expr) => {
        $crate::conformance_tests!(@each $backend;
            real_lengths_are_accurate
            real_norms_scale_as_they_say
            real_rows_are_independent
            real_slices_may_start_anywhere
            the_inverse_ignores_impossible_imaginary_parts
            bad_real_buffers_are_refused_and_left_alone
            complex_arrays_are_accurate
            real_arrays_are_accurate
            only_transformed_axes_count_in_the_scale
            arrays_in_a_batch_are_independent
            bad_shapes_and_axes_are_refused
        );
    };
}

/// Defines an [`ArrayBackend`]'s methods from a crate's three types, and an expression that
/// calls the constructor, `$made()`.
#[macro_export]
macro_rules! array_backend {
    ($types:ident, |$this:ident, $made:ident| $finish:expr) => {
        $crate::array_backend!(@one real(len: usize) -> RealTransform, $this, $made = $types::RealFft::new(len), $finish);
        $crate::array_backend!(@one complex_along(shape: &[usize], axes: &[usize]) -> Transform, $this, $made = $types::FftNd::along(shape, axes), $finish);
        $crate::array_backend!(@one real_along(shape: &[usize], axes: &[usize]) -> RealTransform, $this, $made = $types::RealFftNd::along(shape, axes), $finish);
    };
    (@one $name:ident($($argument:ident: $type:ty),*) -> $trait:ident, $this:ident, $made:ident = $make:expr, $finish:expr) => {
        fn $name<T: fourier::Float>(
            &self,
            $($argument: $type,)*
            norm: fourier::Norm,
        ) -> Result<Box<dyn fourier::$trait<T>>, fourier::Error> {
            let ($this, $made) = (self, || $make);
            Ok(Box::new($finish?.with_norm(norm)))
        }
    };
}
