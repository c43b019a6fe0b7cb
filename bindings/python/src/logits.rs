//! `kl-divergence`'s measures of logits, along the last axis.

use kl_divergence::logits::{kl_gradient_rows, kl_loss_columns, kl_loss_rows};
use kl_divergence::{Float, Rows};
use numpy::PyReadonlyArrayDyn;
use numpy::prelude::*;
use pyo3::prelude::*;

use crate::package::{Object, Workers, convert, unmasked};
use crate::reals::{Kind, Packed, Reals};
use crate::samples::{SampleType, in_precision};
use crate::slices::{Number, Results, row_len};

/// Evaluates the body with a name for the array's logits.
macro_rules! with_logits {
    ($packed:expr, $name:ident => $body:expr) => {
        with_logits!(@ $packed, $name => $body; F16 kl_divergence::half::f16, Bf16 kl_divergence::half::bf16, F32 f32, F64 f64)
    };
    (@ $packed:expr, $name:ident => $body:expr; $($kind:ident $type:ty),*) => {
        match $packed.kind {$(
            $crate::reals::Kind::$kind => {
                let $name = $packed.values::<$type>();
                $body
            }
        )*}
    };
}

type Keep<'py> = Option<PyReadonlyArrayDyn<'py, bool>>;

pub struct Logits<'py> {
    pub arrays: [Packed<'py>; 2],
    /// The number of their columns that count.
    pub vocabulary: usize,
    /// Which rows do, if not all.
    pub keep: Keep<'py>,
    pub workers: Workers,
}

impl<'py> Logits<'py> {
    /// The package's converter of this name has the messages for all that can be wrong with them.
    fn of(
        converter: &str,
        [a, b]: [&Object<'py>; 2],
        [mask, vocabulary, workers]: [Option<&Object<'py>>; 3],
    ) -> PyResult<Self> {
        if let ([Some(a), Some(b)], None, None) = ([a, b].map(Reals::of), mask, vocabulary)
            && a.array.shape() == b.array.shape()
        {
            let vocabulary = row_len(&a.array);
            return Self::new([a, b], vocabulary, None, workers);
        }
        Self::converted(&convert(a.py(), converter, (a, b, mask, vocabulary))?, workers)
    }

    /// From a tuple of the two arrays, the vocabulary and the rows to keep, all of which have been checked.
    pub fn converted(plain: &Object<'py>, workers: Option<&Object<'py>>) -> PyResult<Self> {
        let (a, b, vocabulary, keep): (Object, Object, usize, Keep) = plain.extract()?;
        Self::new(Reals::converted([&a, &b])?, vocabulary, keep, workers)
    }

    fn new(
        [a, b]: [Reals<'py>; 2],
        vocabulary: usize,
        keep: Keep<'py>,
        workers: Option<&Object<'py>>,
    ) -> PyResult<Self> {
        let workers = Workers::new(a.array.py(), workers, a.array.len())?;
        Ok(Self {
            arrays: [a.packed(a.kind, false)?, b.packed(b.kind, false)?],
            vocabulary,
            keep,
            workers,
        })
    }

    /// The axes before the last.
    pub fn rows(&self) -> &[usize] {
        self.arrays[0].array.shape().split_last().map_or(&[], |(_, rows)| rows)
    }
}

/// Evaluates the body on the workers for each turn, with names for its two sets of rows, for which of them count, and
/// for their numbers.
macro_rules! with_rows {
    ($logits:expr, |$a:ident, $b:ident, $keep:ident, $rows:ident| $body:expr) => {{
        let logits: &Logits = $logits;
        let &Logits { arrays: [ref first, ref second], vocabulary, ref keep, workers } = logits;
        let keep = keep.as_ref().map(|keep| keep.as_slice()).transpose()?;
        let widths = [&first.array, &second.array].map($crate::slices::row_len);
        let size = (logits.rows().iter().product(), vocabulary);
        with_logits!(first, a => with_logits!(second, b => workers.in_turns(first.array.py(), size, &mut |$rows| {
            let [in_a, in_b] = widths.map(|width| $rows.start * width..$rows.end * width);
            let $a = kl_divergence::Rows::strided(&a[in_a], vocabulary, widths[0])?;
            let $b = kl_divergence::Rows::strided(&b[in_b], vocabulary, widths[1])?;
            let $keep = keep.map(|keep| &keep[$rows.clone()]);
            $body
        })))
    }};
}

pub(crate) use {with_logits, with_rows};

fn temperature_of<'py>(given: Option<&Object<'py>>) -> PyResult<f64> {
    given.map_or(Ok(1.0), |given| unmasked("temperature", given)?.extract())
}

/// The divergences of two matrices in Fortran order, whose rows lie as columns. Copying short ones would take longer
/// than measuring them. It is `None` for other arguments, and for bad ones, whose messages then speak of rows.
fn of_columns<'py>(
    given: [&Object<'py>; 2],
    temperature: f64,
    workers: Option<&Object<'py>>,
) -> PyResult<Option<Object<'py>>> {
    let [Some(a), Some(b)] = given.map(Reals::of) else { return Ok(None) };
    let (&[count, len], kind) = (a.array.shape(), a.kind) else { return Ok(None) };
    let is_suited = a.array.is_fortran_contiguous() && count >= 16 && len > 1;
    let are_alike = a.array.shape() == b.array.shape() && b.kind == kind;
    if !(is_suited && are_alike && matches!(kind, Kind::F32 | Kind::F64)) {
        return Ok(None);
    }
    let (py, workers) = (a.array.py(), Workers::new(a.array.py(), workers, a.array.len())?);
    let (a, b, mut results) =
        (a.packed(kind, true)?, b.packed(kind, true)?, Results::new(py, &[count])?);
    let loss = results.values();
    let done = in_precision!(SampleType::of(&a.array)?.0, T => {
        let (a, b) = (a.values::<T>(), b.values());
        workers.run(py, &mut || kl_loss_columns(Rows::new(a, count)?, Rows::new(b, count)?, temperature, loss))
    });
    done.is_ok().then(|| results.finish()).transpose()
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
    signature = (a, b, temperature=None, *, mask=None, vocabulary=None, workers=None),
    text_signature = "(a, b, temperature=1, *, mask=None, vocabulary=None, workers=None)"
)]
pub fn kl_logits<'py>(
    a: &Object<'py>,
    b: &Object<'py>,
    temperature: Option<&Object<'py>>,
    mask: Option<&Object<'py>>,
    vocabulary: Option<&Object<'py>>,
    workers: Option<&Object<'py>>,
) -> PyResult<Object<'py>> {
    let temperature = temperature_of(temperature)?;
    if mask.is_none()
        && vocabulary.is_none()
        && let Some(losses) = of_columns([a, b], temperature, workers)?
    {
        return Ok(losses);
    }
    let logits = Logits::of("kl_logits", [a, b], [mask, vocabulary, workers])?;
    let mut results = Results::new(a.py(), logits.rows())?;
    let loss = results.values();
    with_rows!(&logits, |a, b, keep, rows| kl_loss_rows(a, b, temperature, keep, &mut loss[rows]))?;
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
    signature = (teacher, student, temperature=None, mask=None, *, workers=None),
    text_signature = "(teacher, student, temperature=1, mask=None, *, workers=None)"
)]
pub fn kl_gradient<'py>(
    py: Python<'py>,
    teacher: &Object<'py>,
    student: &Object<'py>,
    temperature: Option<&Object<'py>>,
    mask: Option<&Object<'py>>,
    workers: Option<&Object<'py>>,
) -> PyResult<(Object<'py>, Object<'py>)> {
    let temperature = temperature_of(temperature)?;
    let logits = Logits::of("kl_gradient", [teacher, student], [mask, None, workers])?;
    let gradient =
        if logits.arrays[1].kind == Kind::F64 { gradient::<f64> } else { gradient::<f32> };
    gradient(py, &logits, temperature)
}

fn gradient<'py, G: Number + Float>(
    py: Python<'py>,
    logits: &Logits,
    temperature: f64,
) -> PyResult<(Object<'py>, Object<'py>)> {
    let mut losses = Results::new(py, logits.rows())?;
    let mut gradients = Results::<G>::new(py, logits.arrays[1].array.shape())?;
    let (loss, gradient) = (losses.values(), gradients.values());
    let width = logits.vocabulary;
    with_rows!(logits, |a, b, keep, rows| {
        let gradient = &mut gradient[rows.start * width..rows.end * width];
        kl_gradient_rows(a, b, temperature, keep, &mut loss[rows], gradient)
    })?;
    Ok((losses.finish()?, gradients.finish()?))
}
