//! Compares two files of logits, a chunk of rows at a time.

mod array;
mod choice;
mod column;
mod compare;
mod foreign;
mod json;
mod selection;

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

/// Compares a model's logits with another's, such as those of a quantised copy.
///
/// Each file is .npy or .safetensors, in f16, bf16, f32 or f64. Its last axis is the vocabulary, and the
/// one before that runs along a sequence.
#[derive(Parser)]
#[command(version)]
struct Options {
    /// The logits of the reference model
    base: PathBuf,
    /// The logits to compare with those
    other: PathBuf,
    /// A file of integers with the token that each row should predict, for the perplexities. A token
    /// of -100 leaves its row out. A tensor attention_mask beside them is the default for --mask
    #[arg(long, value_name = "FILE")]
    tokens: Option<PathBuf>,
    /// The tokens are the model's inputs, so each row predicts the next. The last row of each sequence
    /// is left out
    #[arg(long, requires = "tokens")]
    shift: bool,
    /// A file with 1 for each row that counts, and 0 for padding. With --shift, a row counts only if the
    /// next has 1 too
    #[arg(long, value_name = "FILE")]
    mask: Option<PathBuf>,
    /// Leave out the runs of this token at either end of a sequence
    #[arg(long, value_name = "ID", requires = "tokens", allow_negative_numbers = true)]
    pad_token: Option<i64>,
    /// Count only the first N logits of each row, so that the two files' widths may differ
    #[arg(long, value_name = "N")]
    vocabulary: Option<usize>,
    /// Leave out the first N rows of each sequence
    #[arg(long, value_name = "N", default_value_t = 0)]
    skip: u64,
    /// Go on even if the tokens look padded, or look like inputs that need --shift
    #[arg(long)]
    no_checks: bool,
    /// The tensor of logits, in each .safetensors file
    #[arg(long, value_name = "NAME")]
    tensor: Option<String>,
    /// The tensor of the other's logits, if its name is not the base's
    #[arg(long, value_name = "NAME")]
    other_tensor: Option<String>,
    /// The tensor of tokens
    #[arg(long, value_name = "NAME", requires = "tokens")]
    tokens_tensor: Option<String>,
    /// The tensor of the mask
    #[arg(long, value_name = "NAME", requires = "mask")]
    mask_tensor: Option<String>,
    /// Read a .npy file of untyped pairs of bytes as bf16, which is how NumPy saves that
    #[arg(long)]
    bf16: bool,
    /// Divide every logit by this
    #[arg(long, default_value_t = 1.0, allow_negative_numbers = true)]
    temperature: f64,
    /// Print JSON. A number that is absent or not finite is null
    #[arg(long)]
    json: bool,
}

fn main() -> ExitCode {
    let Err(error) = run(&Options::parse()) else { return ExitCode::SUCCESS };
    // A library's message may have several lines, and may quote the file.
    let message = format!("{error:#}");
    let words = message
        .split(|letter: char| letter.is_control())
        .map(str::trim)
        .filter(|part| !part.is_empty());
    eprintln!("error: {}", Vec::from_iter(words).join(" "));
    ExitCode::FAILURE
}

fn run(options: &Options) -> Result<()> {
    let report = compare::files(options)?;
    let text =
        if options.json { format!("{:#}\n", json::of(&report)) } else { report.try_to_string()? };
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        result => Ok(result?),
    }
}
