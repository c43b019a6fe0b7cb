//! Complex numbers as the bytes that a device is given.

use std::slice;

use fourier::{Complex, Float};

/// The bytes of `points`.
pub fn as_bytes<T: Float>(points: &[Complex<T>]) -> &[u8] {
    // SAFETY: `Float` is sealed to `f32` and `f64`, and `Complex` is two of them with no padding.
    unsafe { slice::from_raw_parts(points.as_ptr().cast(), size_of_val(points)) }
}

/// Likewise, to write to.
pub fn as_bytes_mut<T: Float>(points: &mut [Complex<T>]) -> &mut [u8] {
    // SAFETY: as above, and every bit pattern is a number.
    unsafe { slice::from_raw_parts_mut(points.as_mut_ptr().cast(), size_of_val(points)) }
}
