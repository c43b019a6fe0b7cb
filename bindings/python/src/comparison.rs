//! The comparison of two sets of logits, whose arrays of results the package makes.

use kl_divergence::Error;
use kl_divergence::logits::checks::{Alignment, find_padding};
use kl_divergence::logits::{Comparison, Report, compare_kept_rows};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::Raise;
use crate::logits::{Logits, with_logits, with_rows};
use crate::package::Object;
use crate::slices::Array;

fn compare(logits: &Logits, tokens: Option<&[u32]>) -> PyResult<Vec<Option<Comparison>>> {
    let (count, mut rows) = (logits.rows().iter().product(), Vec::new());
    rows.try_reserve_exact(count).map_err(|error| PyMemoryError::new_err(error.to_string()))?;
    rows.resize(count, None);
    with_rows!(logits, |a, b, keep, turn| {
        compare_kept_rows(
            a,
            b,
            tokens.map(|tokens| &tokens[turn.clone()]),
            1.0,
            keep,
            &mut rows[turn],
        )
    })?;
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

/// Fills the arrays of the package's `LogitComparison`, and returns its other fields.
#[pyfunction]
pub fn compare_logits<'py>(
    py: Python<'py>,
    logits: &Object<'py>,
    tokens: Option<PyReadonlyArrayDyn<u32>>,
    checks: bool,
    workers: Option<&Object<'py>>,
    out: (Array, Array, Array, Option<Array>),
) -> PyResult<Bound<'py, PyDict>> {
    let logits = Logits::converted(logits, workers)?;
    let sequence = logits.rows().last().map_or(1, |&len| len as u64);
    let tokens = tokens.as_ref().map(|tokens| tokens.as_slice()).transpose()?;
    if let Some(tokens) = tokens.filter(|_| checks && logits.keep.is_none()) {
        refuse_padding(tokens, sequence, logits.vocabulary)?;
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
    statistics(py, &rows)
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
