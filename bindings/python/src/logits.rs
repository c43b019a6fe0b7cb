//! `kl-divergence`'s measures of logits, along the last axis.

use kl_divergence::half::{bf16, f16};
use kl_divergence::logits::checks::{Alignment, find_padding};
use kl_divergence::logits::{
    Comparison, Report, compare_kept_rows, kl_gradient_rows, kl_loss_rows,
};
use kl_divergence::{Error, Float, Rows};
use numpy::prelude::*;
use numpy::{Element, PyArrayDyn, PyReadonlyArrayDyn};
use pyo3::exceptions::{PyMemoryError, PyValueError};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::Raise;
use crate::package::{Object, Package, Workers};
use crate::reals::{Kind, Packed, Reals, Results};
use crate::slices::{Array, row_len};

/// Evaluates the body with a name for the array's logits.
macro_rules! with_logits {
    ($packed:expr, $name:ident => $body:expr) => {
        with_logits!(@ $packed, $name => $body; F16 f16, Bf16 bf16, F32 f32, F64 f64)
    };
    (@ $packed:expr, $name:ident => $body:expr; $($kind:ident $type:ty),*) => {
        match $packed.kind {$(
            Kind::$kind => {
                let $name = $packed.values::<$type>();
                $body
            }
        )*}
    };
}

type Keep<'py> = Option<PyReadonlyArrayDyn<'py, bool>>;

struct Logits<'py> {
    arrays: [Packed<'py>; 2],
    /// The number of their columns that count.
    vocabulary: usize,
    /// Which rows do, if not all.
    keep: Keep<'py>,
    workers: Workers,
}

impl<'py> Logits<'py> {
    /// The package's converter of this name has the messages for all that can be wrong with them.
    fn of(
        (package, converter): (Package<'_, 'py>, &str),
        [a, b]: [&Object<'py>; 2],
        [mask, vocabulary, workers]: [Option<&Object<'py>>; 3],
    ) -> PyResult<Self> {
        if let ([Some(a), Some(b)], None, None) = ([a, b].map(Reals::of), mask, vocabulary)
            && a.array.shape() == b.array.shape()
        {
            let vocabulary = row_len(&a.array);
            return Self::new(package, [a, b], vocabulary, None, workers);
        }
        Self::converted(package, &package.convert(converter, (a, b, mask, vocabulary))?, workers)
    }

    /// From a tuple of the two arrays, the vocabulary and the rows to keep, all of which have been checked.
    fn converted(
        package: Package<'_, 'py>,
        plain: &Object<'py>,
        workers: Option<&Object<'py>>,
    ) -> PyResult<Self> {
        let (a, b, vocabulary, keep): (Object, Object, usize, Keep) = plain.extract()?;
        Self::new(package, Reals::converted([&a, &b])?, vocabulary, keep, workers)
    }

    fn new(
        package: Package<'_, 'py>,
        [a, b]: [Reals<'py>; 2],
        vocabulary: usize,
        keep: Keep<'py>,
        workers: Option<&Object<'py>>,
    ) -> PyResult<Self> {
        let workers = package.workers(workers, a.array.len())?;
        Ok(Self {
            arrays: [a.packed(a.kind, false)?, b.packed(b.kind, false)?],
            vocabulary,
            keep,
            workers,
        })
    }

    /// The axes before the last.
    fn rows(&self) -> &[usize] {
        self.arrays[0].array.shape().split_last().map_or(&[], |(_, rows)| rows)
    }
}

/// Evaluates the body on the workers, with names for the two sets of rows and for which of them count.
macro_rules! with_rows {
    ($logits:expr, |$a:ident, $b:ident, $keep:ident| $body:expr) => {{
        let &Logits { arrays: [ref first, ref second], vocabulary, ref keep, workers } = $logits;
        let $keep = keep.as_ref().map(|keep| keep.as_slice()).transpose()?;
        let widths = [&first.array, &second.array].map(row_len);
        with_logits!(first, a => with_logits!(second, b => workers.run(first.array.py(), &mut || {
            let ($a, $b) = (Rows::strided(a, vocabulary, widths[0])?, Rows::strided(b, vocabulary, widths[1])?);
            $body
        })))
        .map_err(Raise::raised)
    }};
}

fn compare(logits: &Logits, tokens: Option<&[u32]>) -> PyResult<Vec<Option<Comparison>>> {
    let (count, mut rows) = (logits.rows().iter().product(), Vec::new());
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

fn temperature_of<'py>(package: Package<'_, 'py>, given: Option<&Object<'py>>) -> PyResult<f64> {
    given.map_or(Ok(1.0), |given| package.unmasked("temperature", given)?.extract())
}

/// The K-L divergence of ``softmax(a / temperature)`` from that of ``b``, along the last axis, in nats.
///
/// Each may be ``float16``, ``bfloat16``, ``float32`` or ``float64``, and is read as it is. A logit of minus
/// infinity is an impossible outcome. The result is in double precision.
///
/// ``mask`` has a value for each row, as an attention mask does. A row where it is false or 0 may hold anything,
/// and its result is NaN. With ``vocabulary``, only that many columns count, so the two widths may differ.
#[pyfunction]
#[pyo3(
    pass_module,
    signature = (a, b, temperature=None, *, mask=None, vocabulary=None, workers=None),
    text_signature = "(a, b, temperature=1, *, mask=None, vocabulary=None, workers=None)"
)]
pub fn kl_logits<'py>(
    module: &Bound<'py, PyModule>,
    a: &Object<'py>,
    b: &Object<'py>,
    temperature: Option<&Object<'py>>,
    mask: Option<&Object<'py>>,
    vocabulary: Option<&Object<'py>>,
    workers: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let temperature = temperature_of(Package(module), temperature)?;
    let logits = Logits::of((Package(module), "kl_logits"), [a, b], [mask, vocabulary, workers])?;
    let mut results = Results::new(a.py(), logits.rows())?;
    let loss = results.values();
    with_rows!(&logits, |a, b, keep| kl_loss_rows(a, b, temperature, keep, loss))?;
    if let Some(keep) = &logits.keep {
        let left_out = loss.iter_mut().zip(keep.as_slice()?).filter(|(_, keep)| !**keep);
        left_out.for_each(|(loss, _)| *loss = f64::NAN);
    }
    results.finish()
}

/// The loss for distilling ``teacher`` into ``student``, and its gradient by the student's logits.
///
/// Each row's loss is its ``kl_logits``. Its gradient is the student's softmax less the teacher's, over the
/// temperature. That is in double precision if the student is, and otherwise in single. Multiply both by the
/// square of the temperature for Hinton's loss.
///
/// A row where ``mask`` is false or 0 may hold anything, and has zeros for both, so that they can be summed.
#[pyfunction]
#[pyo3(
    pass_module,
    signature = (teacher, student, temperature=None, mask=None, *, workers=None),
    text_signature = "(teacher, student, temperature=1, mask=None, *, workers=None)"
)]
pub fn kl_gradient<'py>(
    module: &Bound<'py, PyModule>,
    teacher: &Object<'py>,
    student: &Object<'py>,
    temperature: Option<&Object<'py>>,
    mask: Option<&Object<'py>>,
    workers: Option<&Object<'py>>,
) -> PyResult<(Object<'py>, Object<'py>)> {
    let temperature = temperature_of(Package(module), temperature)?;
    let logits =
        Logits::of((Package(module), "kl_gradient"), [teacher, student], [mask, None, workers])?;
    let gradient =
        if logits.arrays[1].kind == Kind::F64 { gradient::<f64> } else { gradient::<f32> };
    gradient(module.py(), &logits, temperature)
}

fn gradient<'py, G: Element + Float>(
    py: Python<'py>,
    logits: &Logits,
    temperature: f64,
) -> PyResult<(Object<'py>, Object<'py>)> {
    let mut losses = Results::new(py, logits.rows())?;
    let mut gradients = Results::<G>::new(py, logits.arrays[1].array.shape())?;
    let (loss, gradient) = (losses.values(), gradients.values());
    with_rows!(logits, |a, b, keep| kl_gradient_rows(a, b, temperature, keep, loss, gradient))?;
    Ok((losses.finish()?, gradients.finish()?))
}

/// Fills the arrays of the package's `LogitComparison`, and returns its other fields.
#[pyfunction(pass_module)]
pub fn compare_logits<'py>(
    module: &Bound<'py, PyModule>,
    logits: &Object<'py>,
    tokens: Option<PyReadonlyArrayDyn<u32>>,
    checks: bool,
    workers: Option<&Object<'py>>,
    out: (Array, Array, Array, Option<Array>),
) -> PyResult<Bound<'py, PyDict>> {
    let logits = Logits::converted(Package(module), logits, workers)?;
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
    statistics(module.py(), &rows)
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
