#![doc = include_str!("../README.md")]

mod czt;
mod decibels;
mod error;
mod frames;
mod hilbert;
mod lanes;
mod mel;
mod polyphase;
mod range;
mod resample;
mod row_blocks;
mod spare;
mod steps;
mod stft;
mod welch;
pub mod window;

pub use czt::{Czt, czt};
pub use decibels::to_decibels;
pub use error::Error;
pub use fourier::{self, Channels, Complex, Float};
pub use hilbert::{Hilbert, hilbert};
pub use mel::{Mel, MelScale};
pub use polyphase::{Polyphase, PolyphaseStream};
pub use resample::{Resampler, resample};
pub use stft::{InverseStftStream, Pad, Stft, StftStream};
pub use welch::{Average, Detrend, Scaling, Welch, welch};

/// The nearest number in the precision `T`.
#[inline(always)]
fn nearest<T: Float>(value: f64) -> T {
    T::from_f64(value).unwrap_or_else(T::nan)
}

#[inline(always)]
fn widened<T: Float>(value: T) -> f64 {
    value.to_f64().unwrap_or(f64::NAN)
}

/// As `Vec::with_capacity`, but a lack of memory is an error.
fn room_for<X>(len: usize) -> Result<Vec<X>, Error> {
    let mut items = Vec::new();
    items
        .try_reserve_exact(len)
        .map_err(|_| Error::OutOfMemory { bytes: len.saturating_mul(size_of::<X>()) })?;
    Ok(items)
}

/// Likewise for `collect`.
fn collected<X>(items: impl ExactSizeIterator<Item = X>) -> Result<Vec<X>, Error> {
    let mut all = room_for(items.len())?;
    all.extend(items);
    Ok(all)
}

/// Likewise for `vec!`.
fn zeros<X: Clone + Default>(len: usize) -> Result<Vec<X>, Error> {
    let mut items = room_for(len)?;
    items.resize(len, X::default());
    Ok(items)
}

/// For the calls that return no `Result`. Unlike a failed `vec!`, a panic can be caught.
#[track_caller]
fn or_panic<X>(result: Result<X, Error>) -> X {
    match result {
        Ok(value) => value,
        Err(error) => panic!("{error}"),
    }
}

/// The rows of `len` elements in an input, if the output has room for as many of `output_len`.
fn rows<X, Y>(input: &[X], len: usize, output: &[Y], output_len: usize) -> Result<usize, Error> {
    if !input.len().is_multiple_of(len) {
        return Err(Error::PartialRow { len: input.len(), row_len: len });
    }
    Error::unless_len("output", output, (input.len() / len).saturating_mul(output_len))?;
    Ok(input.len() / len)
}
