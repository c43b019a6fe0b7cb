//! The promises of [`Transform`], as checks that panic. [`conformance_tests!`](crate::conformance_tests)
//! turns them into a back end's tests.

mod arguments;
mod properties;
mod sample;

use fourier::{Error, Float, Norm, Transform};

pub use arguments::*;
pub use properties::*;
pub use sample::Sample;

/// A maker of transforms.
pub trait Backend {
    /// A transform of `len` points.
    ///
    /// # Errors
    /// Whatever the back end's own constructor returns.
    fn make<T: Float>(&self, len: usize, norm: Norm) -> Result<Box<dyn Transform<T>>, Error>;
}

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
#[macro_export]
macro_rules! conformance_tests {
    ($backend:expr) => {
        $crate::conformance_tests!(@each $backend;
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
}
