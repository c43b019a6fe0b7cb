//! NumPy's and SciPy's helpers, under their own names.

use alloc::vec::Vec;

use crate::base::{nearest, try_collect, widened};
use crate::plan::{Machine, lengths};
use crate::problem::check;
use crate::{Error, Float};

/// The frequency of each bin of a complex transform of `len` samples that are `spacing` apart.
///
/// ```
/// assert_eq!(fourier::fftfreq(4, 0.125)?, [0.0, 2.0, -4.0, -2.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// # Errors
/// If `len` is 0 or over [`MAX_LEN`](crate::MAX_LEN), or memory runs out.
pub fn fftfreq<T: Float>(len: usize, spacing: T) -> Result<Vec<T>, Error> {
    let signed = |k: usize| if 2 * k < len { k as f64 } else { k as f64 - len as f64 };
    frequencies(len, spacing, (0..len).map(signed))
}

/// The frequency of each bin of a real transform of `len` samples that are `spacing` apart.
///
/// ```
/// assert_eq!(fourier::rfftfreq(4, 0.125)?, [0.0, 2.0, 4.0]);
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// # Errors
/// As for [`fftfreq`].
pub fn rfftfreq<T: Float>(len: usize, spacing: T) -> Result<Vec<T>, Error> {
    frequencies(len, spacing, (0..=len / 2).map(|k| k as f64))
}

fn frequencies<T: Float>(
    len: usize,
    spacing: T,
    cycles: impl Iterator<Item = f64>,
) -> Result<Vec<T>, Error> {
    check::length(len)?;
    Ok(try_collect(cycles.map(|cycles| nearest(cycles / (len as f64 * widened(spacing)))))?)
}

/// Moves the zero frequency to the middle, in place.
///
/// ```
/// let mut bins = [0, 1, 2, -2, -1];
/// fourier::fftshift(&mut bins);
/// assert_eq!(bins, [-2, -1, 0, 1, 2]);
/// fourier::ifftshift(&mut bins);
/// assert_eq!(bins, [0, 1, 2, -2, -1]);
/// ```
pub fn fftshift<X>(data: &mut [X]) {
    data.rotate_right(data.len() / 2);
}

/// Undoes [`fftshift`].
pub fn ifftshift<X>(data: &mut [X]) {
    data.rotate_left(data.len() / 2);
}

/// [`fftshift`] along the given axes of a row-major array. Further data is a batch.
///
/// ```
/// let mut image = [1, 2, 3, 4, 5, 6];
/// fourier::fftshift_along(&mut image, &[2, 3], &[0, 1])?;
/// assert_eq!(image, [6, 4, 5, 3, 1, 2]);
/// fourier::ifftshift_along(&mut image, &[2, 3], &[0, 1])?;
/// assert_eq!(image, [1, 2, 3, 4, 5, 6]);
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// # Errors
/// If the shape or the axes are bad, or `data` is not a whole number of arrays.
pub fn fftshift_along<X>(data: &mut [X], shape: &[usize], axes: &[usize]) -> Result<(), Error> {
    shift_along(data, shape, axes, <[X]>::rotate_right)
}

/// Undoes [`fftshift_along`].
///
/// # Errors
/// As for that.
pub fn ifftshift_along<X>(data: &mut [X], shape: &[usize], axes: &[usize]) -> Result<(), Error> {
    shift_along(data, shape, axes, <[X]>::rotate_left)
}

fn shift_along<X>(
    data: &mut [X],
    shape: &[usize],
    axes: &[usize],
    rotate: fn(&mut [X], usize),
) -> Result<(), Error> {
    check::whole_rows(data.len(), check::shape(shape, Some(axes))?)?;
    for &axis in axes {
        let width: usize = shape[axis + 1..].iter().product();
        for lines in data.chunks_mut(shape[axis] * width) {
            rotate(lines, shape[axis] / 2 * width);
        }
    }
    Ok(())
}

/// The length to pad `len` points to: of those from `len` up to the next power of two, the one that
/// the cost model finds fastest on this processor.
///
/// ```
/// assert!((1009..=1024).contains(&fourier::next_fast_len(1009)?));
/// assert_eq!(fourier::next_fast_len(4096)?, 4096);
/// # Ok::<(), fourier::Error>(())
/// ```
///
/// # Errors
/// If `len` is 0 or over [`MAX_LEN`](crate::MAX_LEN).
pub fn next_fast_len(len: usize) -> Result<usize, Error> {
    check::length(len)?;
    Ok(lengths::fastest(len, Machine::current()))
}
