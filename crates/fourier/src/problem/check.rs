//! The argument checks that every back end makes.

use super::Geometry;
use super::geometry::MAX_ELEMENTS;
use crate::base::{Buffers, Error, Kind};

/// The longest row that can be transformed: 2²⁷ points. There is no limit on the number of rows.
pub const MAX_LEN: usize = 1 << 27;

/// Refuses a length of 0, or one over [`MAX_LEN`].
pub fn length(len: usize) -> Result<(), Error> {
    match len {
        0 => Err(Error::ZeroLength),
        1..=MAX_LEN => Ok(()),
        _ => Err(Error::TooLong { len, limit: MAX_LEN }),
    }
}

/// Likewise, or one that is too short for its kind.
pub(crate) fn cosine_length(len: usize, kind: Kind) -> Result<(), Error> {
    match (kind, len) {
        (Kind::Dct1, 1) => {
            Err(Error::BadCosineLength { name: "a DCT-I", len, needs: "at least 2 points" })
        }
        _ => length(len),
    }
}

/// The elements in an array of this shape, if that and any axes of it make sense.
pub(crate) fn shape(shape: &[usize], axes: Option<&[usize]>) -> Result<usize, Error> {
    let len = shape.iter().try_fold(1_usize, |len, &side| len.checked_mul(side));
    let Some(len) = len.filter(|len| !shape.is_empty() && (1..=MAX_ELEMENTS).contains(len)) else {
        return Err(Error::BadShape { shape: shape.into() });
    };
    let Some(axes) = axes else { return Ok(len) };
    let repeats = || {
        let mut seen = alloc::vec![false; shape.len()];
        axes.iter().any(|&axis| core::mem::replace(&mut seen[axis], true))
    };
    if axes.iter().max().is_none_or(|&last| last >= shape.len()) || (axes.len() > 1 && repeats()) {
        return Err(Error::BadAxes { axes: axes.into(), rank: shape.len() });
    }
    Ok(len)
}

/// The number of rows in the buffers, if they are equal and hold whole rows.
#[inline]
pub fn rows<T>(row_len: usize, buffers: &Buffers<'_, T>) -> Result<usize, Error> {
    match buffers {
        Buffers::InPlace(data) => whole_rows(data.len(), row_len),
        Buffers::OutOfPlace(input, output) => rows_in(row_len, input.len(), output.len()),
    }
}

/// Likewise from their lengths, for buffers that are not slices.
#[inline]
pub fn rows_in(row_len: usize, input_len: usize, output_len: usize) -> Result<usize, Error> {
    match input_len == output_len {
        true => whole_rows(input_len, row_len),
        false => Err(Error::UnequalBuffers { input_len, output_len }),
    }
}

/// The number of signals in `samples` reals, if they are whole and have `bins` in their spectra.
#[inline]
pub fn real_rows(geometry: &Geometry, samples: usize, bins: usize) -> Result<usize, Error> {
    let rows = whole_rows(samples, geometry.len())?;
    let needed_bins = rows * geometry.spectrum_len();
    if bins == needed_bins {
        Ok(rows)
    } else {
        Err(Error::WrongSpectrum { samples, bins, needed_bins })
    }
}

#[inline]
pub(crate) fn whole_rows(buffer_len: usize, row_len: usize) -> Result<usize, Error> {
    // A division takes as long as a short transform.
    if buffer_len == row_len {
        Ok(1)
    } else if buffer_len.is_multiple_of(row_len) {
        Ok(buffer_len / row_len)
    } else {
        Err(Error::PartialRow { buffer_len, row_len })
    }
}

impl<T> Buffers<'_, T> {
    /// The number of rows of `row_len`: the check for your own [`Transform`](crate::Transform) to start with.
    ///
    /// ```
    /// use fourier::{Buffers, Complex};
    ///
    /// let mut data = [Complex::<f32>::ZERO; 12];
    /// assert_eq!(Buffers::InPlace(&mut data).rows(4)?, 3);
    /// assert!(Buffers::InPlace(&mut data).rows(5).is_err());
    /// assert!(Buffers::InPlace(&mut data).rows(0).is_err());
    /// # Ok::<(), fourier::Error>(())
    /// ```
    ///
    /// # Errors
    /// If `row_len` is 0, or the buffers differ in length or are not a whole number of rows.
    pub fn rows(&self, row_len: usize) -> Result<usize, Error> {
        if row_len == 0 { Err(Error::ZeroLength) } else { rows(row_len, self) }
    }
}
