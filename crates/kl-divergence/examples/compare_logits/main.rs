//! Compares a model's logits with those of its quantised copy, row by row, in constant memory.
//!
//! ```sh
//! cargo run --release --example compare_logits -- --vocabulary 128256 model.f16 quantised.f16
//! ```

mod file;
mod summary;
#[cfg(test)]
mod tests;

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Context, Result, ensure};
use clap::Parser;
use indicatif::ProgressBar;
use kl_divergence::{Error, Rows, logits};

use file::LogitFile;
use summary::Summary;

/// About how many logits of each file are held at once.
const CHUNK_VALUES: usize = 1 << 21;

/// Prints the K-L divergence, in nats, between two files of logits.
///
/// A file is rows of little-endian f16 with no header, as from NumPy's `astype("<f2").tofile(...)`.
#[derive(Parser)]
struct Arguments {
    /// The number of logits in a row.
    #[arg(long)]
    vocabulary: NonZeroUsize,
    /// The logits of the original model.
    reference: PathBuf,
    /// The logits to compare with them.
    candidate: PathBuf,
}

fn main() -> Result<()> {
    print!("{}", compare(&Arguments::parse())?);
    Ok(())
}

fn compare(arguments: &Arguments) -> Result<Summary> {
    let len = arguments.vocabulary.get();
    let mut reference = LogitFile::open(&arguments.reference, len)?;
    let mut candidate = LogitFile::open(&arguments.candidate, len)?;
    let names = format!("{} and {}", arguments.reference.display(), arguments.candidate.display());
    let (rows, other_rows) = (reference.rows(), candidate.rows());
    ensure!(rows == other_rows, "{names} have {rows} and {other_rows} rows");

    let progress = ProgressBar::new(rows as u64);
    let mut summary = Summary::new();
    let chunk_rows = CHUNK_VALUES.div_ceil(len);
    let mut divergences = vec![0.0; chunk_rows];
    for first_row in (0..rows).step_by(chunk_rows) {
        let count = chunk_rows.min(rows - first_row);
        let (a, b) =
            (Rows::new(reference.read(count)?, len)?, Rows::new(candidate.read(count)?, len)?);
        logits::kl_divergence_rows(a, b, &mut divergences[..count])
            .map_err(|error| count_rows_from(first_row, error))
            .with_context(|| format!("cannot compare {names}"))?;
        summary.extend(&divergences[..count]);
        progress.inc(count as u64);
    }
    progress.finish_and_clear();
    Ok(summary)
}

/// Turns an error's row in a chunk into its row in the file.
fn count_rows_from(first_row: usize, mut error: Error) -> Error {
    if let Error::BadLogit { row: Some(row), .. } | Error::NoFiniteLogit { row: Some(row), .. } =
        &mut error
    {
        *row += first_row;
    }
    error
}
