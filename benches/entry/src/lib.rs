//! The calls that the race makes to our crates.
//!
//! For `--against`, `xtask` compiles this same source with another commit's crates, into a library
//! from which the race loads [`ENTRIES`]. So it may use only what every commit since the release has,
//! and no type of theirs may appear in an [`Entry`].

#![allow(missing_docs, reason = "only the race uses it")]

mod divergences;
mod jobs;
mod transforms;

use std::hint::black_box;

use fourier::internal::Isa;
use suites::{Call, Measure};

pub use divergences::{Measurer, Weights};
pub use jobs::Filter;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error + Send + Sync>>;

/// Makes so many calls from an input, unless it is in place, to an output. Both are given as reals.
pub type Plan<T> = Box<dyn FnMut(Option<&[T]>, &mut [T], u64) -> Result<()>>;

/// What a transform is made for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    ManyCalls { parallel: bool },
    OneCall,
}

/// How each kind of job is begun, in one precision.
#[allow(clippy::type_complexity, reason = "each is used once")]
pub struct Entry<T> {
    /// Takes a shape and its rows.
    pub transform: fn(Call, &[usize], usize, Purpose) -> Result<Plan<T>>,
    /// Takes a window, a hop and whether to give the power.
    pub frames: fn(&[T], usize, bool) -> Result<Plan<T>>,
    /// Takes the lengths of a row before and after.
    pub resampler: fn(usize, usize) -> Result<Plan<T>>,
    /// Takes a kernel, its shape and the signal's.
    pub convolver: fn(&[T], &[usize], &[usize]) -> Result<Plan<T>>,
    /// Takes a kernel, the samples of a signal, and the reals in each.
    pub kept: fn(&[T], usize, usize) -> Result<Plan<T>>,
    pub convolve: fn(&[T], &[T]) -> Result<Vec<T>>,
    pub filter: fn(&[T]) -> Result<Box<dyn Filter<T>>>,
    /// Takes whether it may use every thread.
    pub measurer: fn(Measure, bool) -> Result<Measurer<T>>,
}

pub struct Entries {
    pub single: Entry<f32>,
    pub double: Entry<f64>,
    /// Runs some work with our vectors no wider than so many bytes.
    pub cap: fn(usize, &mut dyn FnMut()),
}

#[allow(unsafe_code, reason = "the race finds it by its name")]
#[unsafe(no_mangle)]
pub static ENTRIES: Entries = Entries { single: entry(), double: entry(), cap };

const fn entry<T: fourier::Float + kl_divergence::Float>() -> Entry<T> {
    Entry {
        transform: transforms::plan,
        frames: jobs::frames,
        resampler: jobs::resampler,
        convolver: jobs::convolver,
        kept: jobs::kept,
        convolve: jobs::convolve,
        filter: jobs::filter,
        measurer: divergences::measurer,
    }
}

fn cap(vector_bytes: usize, work: &mut dyn FnMut()) {
    let fits = |isa: &Isa| isa.vector_bytes() <= vector_bytes;
    Isa::ALL.into_iter().rfind(fits).unwrap_or(Isa::Baseline).cap(work);
}

/// The loop is in here, so that a short call pays no more for getting to us than to a peer.
fn repeating<T, E: std::error::Error + Send + Sync + 'static>(
    mut call: impl FnMut(Option<&[T]>, &mut [T]) -> std::result::Result<(), E> + 'static,
) -> Result<Plan<T>> {
    Ok(Box::new(move |input, output, calls| {
        Ok((0..calls).try_for_each(|_| call(black_box(input), black_box(&mut *output)))?)
    }))
}
