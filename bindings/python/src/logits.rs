//! `kl-divergence`'s measures of logits, on the rows of contiguous arrays.
//!
//! The package makes every array that is returned, so that a lack of memory for one is NumPy's `MemoryError`.

use kl_divergence::half::slice::HalfBitsSliceExt;
use kl_divergence::half::{bf16, f16};
use kl_divergence::logits::checks::{Alignment, find_padding};
use kl_divergence::logits::{
    Comparison, Report, compare_kept_rows, kl_gradient_rows, kl_loss_rows,
};
use kl_divergence::{Error, Rows};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::divergence::on_workers;
use crate::errors::Raise;
use crate::slices::{Array, borrowed, detached, in_precision, row_len};

/// Evaluates the body with a name for the array's logits. Those of `bfloat16` come as `uint16`.
macro_rules! with_logits {
    ($array:expr, $name:ident => $body:expr) => {
        match $array.dtype().char() {
            b'H' => with_logits!(@ $array, u16, $name => { let $name = $name.reinterpret_cast::<bf16>(); $body }),
            b'e' => with_logits!(@ $array, f16, $name => $body),
            b'f' => with_logits!(@ $array, f32, $name => $body),
            _ => with_logits!(@ $array, f64, $name => $body),
        }
    };
    (@ $array:expr, $type:ty, $name:ident => $body:expr) => {{
        let borrow = borrowed::<$type>($array)?;
        let $name = borrow.as_slice()?;
        $body
    }};
}

/// The two arrays, the number of their columns that count, which rows do if not all, and the threads.
#[derive(FromPyObject)]
pub struct Logits<'py>(Array<'py>, Array<'py>, usize, Option<PyReadonlyArrayDyn<'py, bool>>, usize);

/// Evaluates the body on the workers, with names for the two sets of rows and for which of them count.
macro_rules! with_rows {
    ($logits:expr, |$a:ident, $b:ident, $keep:ident| $body:expr) => {{
        let &Logits(ref first, ref second, vocabulary, ref keep, workers) = $logits;
        let $keep = keep.as_ref().map(|keep| keep.as_slice()).transpose()?;
        let (widths, values) = ([first, second].map(row_len), first.len());
        with_logits!(first, a => with_logits!(second, b => detached(first.py(), values, || {
            let ($a, $b) = (Rows::strided(a, vocabulary, widths[0])?, Rows::strided(b, vocabulary, widths[1])?);
            on_workers(workers, values, &mut || $body)
        })))
        .map_err(Raise::raised)
    }};
}

fn compare(logits: &Logits, tokens: Option<&[u32]>) -> PyResult<Vec<Option<Comparison>>> {
    let (count, mut rows) = (logits.0.len() / row_len(&logits.0).max(1), Vec::new());
    rows.try_reserve_exact(count).map_err(|error| PyMemoryError::new_err(error.to_string()))?;
    rows.resize(count, None);
    with_rows!(logits, |a, b, keep| compare_kept_rows(a, b, tokens, 1.0, keep, &mut rows))?;
    Ok(rows)
}

/// Writes `N` numbers for each row, which are `absent` for one that has none.
fn write<X: Element + Copy, const N: usize>(
    out: &Array,
    rows: &[Option<Comparison>],
    absent: X,
    field: impl Fn(&Comparison) -> Option<[X; N]>,
) -> PyResult<()> {
    let mut out = out.cast::<PyArrayDyn<X>>()?.try_readwrite()?;
    for (to, row) in out.as_slice_mut()?.as_chunks_mut().0.iter_mut().zip(rows) {
        *to = row.as_ref().and_then(&field).unwrap_or([absent; N]);
    }
    Ok(())
}

/// Writes each row's divergence, and its gradient if there is an array for that. A row that is left out gets zeros.
#[pyfunction]
pub fn kl_logits(
    logits: Logits,
    temperature: f64,
    loss: &Array,
    gradient: Option<&Array>,
) -> PyResult<()> {
    let mut loss = loss.cast::<PyArrayDyn<f64>>()?.try_readwrite()?;
    let loss = loss.as_slice_mut()?;
    let Some(gradient) = gradient else {
        return with_rows!(&logits, |a, b, keep| kl_loss_rows(a, b, temperature, keep, loss));
    };
    in_precision!(gradient, G => {
        let mut gradient = gradient.cast::<PyArrayDyn<G>>()?.try_readwrite()?;
        let gradient = gradient.as_slice_mut()?;
        with_rows!(&logits, |a, b, keep| kl_gradient_rows(a, b, temperature, keep, loss, gradient))
    })
}

/// Fills the arrays of the package's `LogitComparison`, and returns its other fields.
#[pyfunction]
pub fn compare_logits<'py>(
    logits: Logits<'py>,
    tokens: Option<PyReadonlyArrayDyn<u32>>,
    checks: bool,
    out: (Array, Array, Array, Option<Array>),
) -> PyResult<Bound<'py, PyDict>> {
    let Logits(first, _, vocabulary, keep, _) = &logits;
    let sequence = first.shape().iter().rev().nth(1).map_or(1, |&len| len as u64);
    let tokens = tokens.as_ref().map(|tokens| tokens.as_slice()).transpose()?;
    if let Some(tokens) = tokens.filter(|_| checks && keep.is_none()) {
        refuse_padding(tokens, sequence, *vocabulary)?;
    }
    let rows = compare(&logits, tokens)?;
    if let Some(tokens) = tokens.filter(|_| checks) {
        refuse_inputs(tokens, sequence, &rows)?;
    }

    let (divergences, log_sum_exps, argmaxes, of_tokens) = out;
    write(&divergences, &rows, f64::NAN, |row| Some([row.kl_divergence]))?;
    write(&log_sum_exps, &rows, f64::NAN, |row| Some(row.log_sum_exps))?;
    write(&argmaxes, &rows, -1, |row| Some(row.argmaxes.map(|at| at as i64)))?;
    if let Some(of_tokens) = of_tokens {
        write(&of_tokens, &rows, f64::NAN, |row| row.token_log_probabilities)?;
    }
    statistics(first.py(), &rows)
}

fn refuse_padding(tokens: &[u32], sequence: u64, vocabulary: usize) -> PyResult<()> {
    let token = |index: u64| Ok::<_, Error>(tokens[index as usize].into());
    match find_padding(tokens.len() as u64, sequence, vocabulary, token).map_err(Raise::raised)? {
        Some(padding) => Err(PyValueError::new_err(format!(
            "{padding}; pass the attention mask as mask=, or label those rows -100, or pass checks=False to count them"
        ))),
        None => Ok(()),
    }
}

fn refuse_inputs(tokens: &[u32], sequence: u64, rows: &[Option<Comparison>]) -> PyResult<()> {
    let mut alignment = Alignment::new(sequence);
    alignment.add(0, tokens, rows);
    if alignment.is_off_by_one() {
        return Err(PyValueError::new_err(format!(
            "{alignment}, so the tokens look like the model's inputs; pass a[..., :-1, :], b[..., :-1, :] and tokens[..., 1:], or checks=False to go on"
        )));
    }
    Ok(())
}

fn statistics<'py>(py: Python<'py>, rows: &[Option<Comparison>]) -> PyResult<Bound<'py, PyDict>> {
    let mut report = Report::new();
    report.try_add(rows.iter().flatten()).map_err(Raise::raised)?;
    let fields = PyDict::new(py);
    fields.set_item("table", report.try_to_string().map_err(Raise::raised)?)?;
    fields.set_item("rows", report.rows())?;
    fields.set_item("mean_kl_divergence", report.divergence().map(|all| all.mean().value))?;
    fields.set_item("same_top", report.same_top().map(|share| share.value))?;
    fields.set_item(
        "perplexities",
        report.perplexities().map(|[base, other]| (base.value, other.value)),
    )?;
    fields.set_item("perplexity_ratio", report.perplexity_ratio().map(|ratio| ratio.value))?;
    Ok(fields)
}
