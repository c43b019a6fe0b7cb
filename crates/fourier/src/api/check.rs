//! The argument checks that every back end makes.

use crate::{Buffers, Error};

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

/// The number of rows in the buffers, if they are equal and hold whole rows.
pub fn rows<T>(row_len: usize, buffers: &Buffers<'_, T>) -> Result<usize, Error> {
    let buffer_len = buffers.input().len();
    match buffers {
        Buffers::OutOfPlace(_, output) if output.len() != buffer_len => {
            Err(Error::UnequalBuffers { input_len: buffer_len, output_len: output.len() })
        }
        _ if !buffer_len.is_multiple_of(row_len) => Err(Error::PartialRow { buffer_len, row_len }),
        _ => Ok(buffer_len / row_len),
    }
}
