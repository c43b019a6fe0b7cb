//! Checks that the files go together, and streams their rows into a report.

use anyhow::{Context, Result, bail, ensure};
use bytemuck::cast_slice;
use half::{bf16, f16};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use kl_divergence::logits::checks::Alignment;
use kl_divergence::logits::{Report, compare_kept_rows};
use kl_divergence::{Argument, Error, Rows};
use safetensors::Dtype;

use crate::Options;
use crate::array::{Array, squeezed};
use crate::choice::{Choice, Role};
use crate::selection::{Selection, Shape};

/// About how many logits of each file are held at once, and the most rows.
const CHUNK_VALUES: usize = 1 << 20;
const CHUNK_ROWS: usize = 1 << 14;
/// A row is held whole. This is far more than any vocabulary.
const MOST_LOGITS: u64 = 1 << 23;

/// Evaluates the body with the bytes as a slice of the type that they hold.
macro_rules! as_logits {
    ($dtype:expr, $bytes:ident => $body:expr) => {
        as_logits!($dtype, $bytes => $body, F16 f16, BF16 bf16, F32 f32, F64 f64)
    };
    ($dtype:expr, $bytes:ident => $body:expr, $($name:ident $type:ty),*) => {
        match $dtype {
            $(Dtype::$name => {
                let $bytes = cast_slice::<u8, $type>($bytes);
                $body
            })*
            _ => unreachable!("`open_logits` checked it"),
        }
    };
}

pub fn files(options: &Options) -> Result<Report> {
    let mut arrays = open_logits(options)?;
    let shape = common_shape(&arrays, options.vocabulary)?;
    let mut selection = Selection::open(options, &shape)?;
    ensure!(
        !options.shift || shape.sequence > 1,
        "--shift leaves no rows, since each sequence has one"
    );
    if !options.no_checks {
        selection.check_padding()?;
    }

    let (rows, widest) = (shape.rows(), arrays[0].width().max(arrays[1].width()));
    let style = ProgressStyle::with_template("{wide_bar} {pos} of {len} rows, {eta} left")?;
    let progress = ProgressBar::new(rows).with_style(style).with_finish(ProgressFinish::AndClear);
    let at_once = (CHUNK_VALUES / widest).clamp(1, CHUNK_ROWS);
    let (mut report, mut alignment) = (Report::new(), Alignment::new(shape.sequence));
    let mut compared = vec![None; at_once];
    for start in (0..rows).step_by(at_once) {
        progress.set_position(start);
        let (keep, tokens) = selection.read(start..rows.min(start + at_once as u64))?;
        // Rows that are left out at the ends of a chunk are not even fetched.
        let Some(from) = keep.iter().position(|&is_kept| is_kept) else { continue };
        let span = from..=keep.iter().rposition(|&is_kept| is_kept).unwrap_or(from);
        let (first, keep, tokens) = (start + from as u64, &keep[span.clone()], &tokens[span]);
        let compared = &mut compared[..keep.len()];

        let (dtypes, widths) =
            (arrays.each_ref().map(|x| x.dtype), arrays.each_ref().map(Array::width));
        let [a, b] =
            arrays.each_mut().map(|x| x.read(first * x.width() as u64, keep.len() * x.width()));
        let (a, b, len) = (a?, b?, shape.vocabulary);
        let given = options.tokens.is_some().then_some(tokens);
        as_logits!(dtypes[0], a => as_logits!(dtypes[1], b => {
            let (a, b) = (Rows::strided(a, len, widths[0])?, Rows::strided(b, len, widths[1])?);
            compare_kept_rows(a, b, given, options.temperature, Some(keep), compared)
        }))
        .or_else(|error| explain(error, first, &arrays))?;
        report.try_add(compared.iter().flatten())?;
        alignment.add(first, given.unwrap_or_default(), compared);
    }

    ensure!(report.rows() > 0, "all {rows} rows are left out, so there is nothing to compare");
    if alignment.is_off_by_one() && !options.no_checks {
        let remedy = match options.shift {
            false => "look like the model's inputs; pass --shift",
            true => "are a place behind even after --shift; save one for each input of the model",
        };
        bail!("{alignment}, so the tokens {remedy}, or --no-checks to go on");
    }
    Ok(report)
}

fn open_logits(options: &Options) -> Result<[Array; 2]> {
    let choice =
        |tensor, flag| Choice { role: Role::Logits, tensor, flag, pairs_are_bf16: options.bf16 };
    let both = choice(options.tensor.as_deref(), "--tensor");
    let own = choice(options.other_tensor.as_deref().or(both.tensor), "--other-tensor");
    let is_shared = options.other_tensor.is_none();
    // Where `--tensor` has chosen for the base, the other's remedy is a name of its own.
    let second = if own.tensor.is_none() { &both } else { &own };
    let arrays = [Array::open(&options.base, &both)?, Array::open(&options.other, second)?];
    if is_shared {
        both.check_name_is_used(&arrays.each_ref())?;
    } else {
        both.check_name_is_used(&[&arrays[0]])?;
        own.check_name_is_used(&[&arrays[1]])?;
    }
    for Array { label, dtype, shape, .. } in &arrays {
        ensure!(
            [Dtype::F16, Dtype::BF16, Dtype::F32, Dtype::F64].contains(dtype),
            "{label} holds {dtype}, but logits must be F16, BF16, F32 or F64"
        );
        let len = *shape.last().filter(|_| !shape.contains(&0)).with_context(|| {
            format!("{label} has the shape {shape:?}, which has no rows of logits")
        })?;
        ensure!(
            len <= MOST_LOGITS,
            "{label} has rows of {len} logits, and the limit is {MOST_LOGITS}; its last axis must be the vocabulary"
        );
    }
    Ok(arrays)
}

fn common_shape(arrays: &[Array; 2], vocabulary: Option<usize>) -> Result<Shape> {
    let [base, other] = arrays;
    let leading = arrays.each_ref().map(|array| &array.shape[..array.shape.len() - 1]);
    let differ = format!(
        "the shapes differ: {} has {:?}, and {} has {:?}",
        base.label, base.shape, other.label, other.shape
    );
    ensure!(squeezed(leading[0]) == squeezed(leading[1]), differ);
    let narrower = base.width().min(other.width());
    ensure!(
        vocabulary.is_some() || base.width() == other.width(),
        "{differ}; if the rest of a row is padding, pass --vocabulary {narrower}, or the number of real tokens"
    );
    let vocabulary = vocabulary.unwrap_or(narrower);
    ensure!(
        (1..=narrower).contains(&vocabulary),
        "--vocabulary is {vocabulary}, but it must be from 1 to the {narrower} logits that both files' rows have"
    );
    // One of the two may have a batch of one after its sequence.
    let sequences = leading.map(|sides| sides.last().copied().unwrap_or(1));
    Ok(Shape { leading: leading[0].into(), sequence: sequences[0].max(sequences[1]), vocabulary })
}

/// Names the file, and counts the row from its start.
fn explain(error: Error, first: u64, arrays: &[Array; 2]) -> Result<()> {
    let label = |argument| &arrays[usize::from(argument == Argument::Second)].label;
    match error {
        Error::BadLogit { argument, row: Some(row), index, value } => {
            bail!(
                "{} has {value} at index {index} of row {}, but a logit must be finite or -inf",
                label(argument),
                first + row as u64
            )
        }
        Error::NoFiniteLogit { argument, row: Some(row) } => {
            bail!("{} has nothing but -inf in row {}", label(argument), first + row as u64)
        }
        error => Err(error.into()),
    }
}
