//! Step 1 of the race: its flags, its cases and their contenders, as data.
//!
//! This package links no FFT and builds in seconds, so `xtask` can refuse a race before building it.

#![allow(missing_docs, reason = "only the race and `xtask` use it")]

mod call;
mod case;
mod contender;
mod cpu;
mod dealer;
mod drawn;
mod everyday;
mod gpu;
mod heat;
mod keywords;
mod limits;
pub mod options;
mod select;
mod text;

pub use call::{Arrays, Call, Cosine, Kind};
pub use case::{BLOCK, Case, Logits, Measure, Pace, Place, Statistic, Work};
pub use contender::{Algorithm, Contender, Entry, NEW_FFTW, OURS, Tier};
pub use dealer::Dealer;
pub use heat::Heat;
pub use keywords::Keywords;
pub use limits::{MAX_LEN, check_room};
pub use select::select;

/// The variable that gives the race the folder of the commit that `--against` names.
pub const AGAINST_VARIABLE: &str = "FOURIER_AGAINST";
/// The variable that gives it the folder of our C library, which then races in place of the crates.
pub const C_LIBRARY_VARIABLE: &str = "FOURIER_C_LIBRARY";
