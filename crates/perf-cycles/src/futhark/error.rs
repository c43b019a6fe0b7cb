//! Why a file could not be read.

use std::fmt::Display;
use std::io;

use super::SIZE_LIMIT;

/// Why a profile could not be read. Lines and columns count from 1.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The system could not open or read it.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is longer than [`SIZE_LIMIT`].
    #[error("it is over the limit of {} MiB", SIZE_LIMIT >> 20)]
    TooLarge,
    /// It is neither UTF-8, nor UTF-16 with a byte order mark.
    #[error("line {line} is not UTF-8 text")]
    NotText {
        /// Where the first bad byte is.
        line: usize,
    },
    /// It is empty, or ends before its JSON does.
    #[error("it is cut short: the JSON ends unfinished at line {line} column {column}")]
    Cut {
        /// The last line.
        line: usize,
        /// The bytes in that line.
        column: usize,
    },
    /// It is not JSON, or not a profile, or holds an impossible value. The text has the place.
    #[error("{0}")]
    Invalid(String),
}

impl Error {
    pub(super) fn foreign(cause: impl Display) -> Self {
        Self::Invalid(format!("it is not a Futhark profile: {cause}"))
    }
}
