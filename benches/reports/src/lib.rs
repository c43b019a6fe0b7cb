//! The race's [`record`]s, and the reports that are made from them alone.
//!
//! This package links no FFT, so reading a record or a profile never waits for one to build.

pub mod baseline;
mod drawn;
pub mod files;
mod folder;
pub mod page;
pub mod profile;
mod ratios;
pub mod record;
pub mod recorder;
mod standings;
mod tables;
pub mod terminal;

use std::io;
use std::process::ExitCode;

/// Ends a command. An error gets one line, unless it is that the reader, such as `head`, has left.
pub fn exit_code(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else { return ExitCode::SUCCESS };
    if error.downcast_ref().map(io::Error::kind) != Some(io::ErrorKind::BrokenPipe) {
        eprintln!("error: {}", perf_cycles::text::printable(&format!("{error:#}")));
    }
    ExitCode::FAILURE
}
