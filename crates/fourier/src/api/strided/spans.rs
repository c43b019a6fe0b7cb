//! The signals or the spectra of a call, as nested loops over their elements, and the work that needs no transform: copies and conjugates.

#![allow(unsafe_code, reason = "a slice over a strided array would alias its neighbours")]

use core::slice::from_raw_parts_mut;

use smallvec::SmallVec;

use crate::base::Form;
use crate::kernels::{Kernels, Lines, Place};
use crate::problem::{Problem, SPECTRUM, nests};
use crate::{Complex, Float, Role};

#[derive(Clone, Copy)]
pub struct Span {
    pub len: usize,
    /// In reals.
    pub step: isize,
    pub role: Role,
}

/// Its methods that take a place need it to be the first element of such arrays, with both its parts set.
#[derive(Clone)]
pub struct Spans {
    /// From the outermost, which counts the arrays.
    pub spans: SmallVec<[Span; 4]>,
    pub form: Form,
}

impl Spans {
    /// For so many arrays. A spectrum that `is_whole` has the length of its signal.
    pub fn new(problem: &Problem, domain: usize, is_whole: bool, count: usize) -> Self {
        let (form, mut spans) = (problem.forms[domain], SmallVec::new());
        spans.push(Span {
            len: count,
            step: problem.every[domain] * form.unit_stride(),
            role: Role::Batch,
        });
        for axis in problem.axes.iter().filter(|axis| axis.len > 1) {
            let len = if is_whole && domain == SPECTRUM {
                axis.len
            } else {
                problem.stored(axis)[domain]
            };
            spans.push(Span {
                len,
                step: axis.strides[domain] * form.unit_stride(),
                role: axis.role,
            });
        }
        Self { spans, form }
    }

    /// Whether no two elements are in one place, for its own number of arrays or, if that is over 1, for any.
    pub fn nests(&self) -> bool {
        let stride = |span: &Span| (span.step / self.form.unit_stride()).unsigned_abs();
        let (arrays, axes) = (&self.spans[0], &self.spans[1..]);
        let is_outermost = arrays.len == 1 || axes.iter().all(|span| stride(span) < stride(arrays));
        is_outermost && nests(self.spans.iter().map(|span| (stride(span), span.len)).collect())
    }

    /// The reals that it reaches before its first, and from that on. For split parts, those of one part.
    pub fn reach(&self) -> [usize; 2] {
        let mut reach = [0, self.form.unit_stride() as usize];
        for Span { len, step, .. } in &self.spans {
            let end = &mut reach[usize::from(*step > 0)];
            *end = end.saturating_add(step.unsigned_abs().saturating_mul(len - 1));
        }
        reach
    }

    /// The reals in a packed copy.
    pub fn reals(&self) -> usize {
        reals_in(&self.spans, self.form)
    }

    /// Copies it to row-major arrays with interleaved parts if it `packs`, and otherwise from there.
    ///
    /// # Safety
    /// `packed` must have room for [`Spans::reals`], apart from the elements. Whatever is written must be writable.
    pub unsafe fn copy<T: Float>(
        &self,
        kernels: &dyn Kernels<T>,
        first: Place<T>,
        packed: *mut T,
        packs: bool,
    ) {
        // SAFETY: these are all its spans.
        unsafe { copy(kernels, &self.spans, self.form, first, packed, packs) }
    }

    /// # Safety
    /// The elements must be complex, distinct and writable.
    pub unsafe fn conjugate<T: Float>(&self, first: Place<T>) {
        // SAFETY: these are all its spans.
        unsafe { conjugate(&self.spans, first.im) }
    }

    /// Fills the bins past n/2 along the halved axis of a whole spectrum, with the conjugates of those at the negated
    /// frequencies.
    ///
    /// # Safety
    /// As for [`Spans::conjugate`].
    pub unsafe fn complete<T: Float>(&self, first: Place<T>) {
        if self.spans.iter().any(|span| span.role == Role::Halved && span.len > 2) {
            // SAFETY: these are all its spans.
            unsafe { complete(&self.spans, self.form, first, first) }
        }
    }
}

fn reals_in(spans: &[Span], form: Form) -> usize {
    spans
        .iter()
        .map(|span| span.len)
        .fold(if form == Form::Real { 1 } else { 2 }, usize::saturating_mul)
}

unsafe fn copy<T: Float>(
    kernels: &dyn Kernels<T>,
    spans: &[Span],
    form: Form,
    first: Place<T>,
    packed: *mut T,
    packs: bool,
) {
    let lines = |row: &Span, count, lane_step| Lines {
        first,
        form,
        len: row.len,
        step: row.step,
        count,
        lane_step,
        weights: &[],
    };
    // SAFETY: each index is within its span, and the copy has the rest of the spans for each.
    unsafe {
        match spans {
            [] => {}
            [row] => kernels.copy(&lines(row, 1, 0), packed, row.len, packs),
            [rows, row] => kernels.copy(&lines(row, rows.len, rows.step), packed, row.len, packs),
            [outer, inner @ ..] => (0..outer.len).for_each(|index| {
                let first = first.moved(index as isize * outer.step);
                let packed = packed.add(index * reals_in(inner, form));
                copy(kernels, inner, form, first, packed, packs);
            }),
        }
    }
}

unsafe fn conjugate<T: Float>(spans: &[Span], im: *mut T) {
    // SAFETY: each index is within its span.
    unsafe {
        let negate = |len: usize, step: isize| {
            (0..len as isize).for_each(|j| *im.offset(j * step) = -*im.offset(j * step))
        };
        match *spans {
            [] => {}
            // A constant step lets the usual case be vectorised.
            [Span { len, step: 2, .. }] => negate(len, 2),
            [Span { len, step, .. }] => negate(len, step),
            [Span { len, step, .. }, ref inner @ ..] => {
                (0..len as isize).for_each(|j| conjugate(inner, im.offset(j * step)))
            }
        }
    }
}

/// `to` is the first element of some part of the spectrum, and `from` that of the part at the negated frequencies.
unsafe fn complete<T: Float>(spans: &[Span], form: Form, to: Place<T>, from: Place<T>) {
    const SHORT_ROW: usize = 16;
    let Some((&Span { len, step, role }, inner)) = spans.split_first() else { return };
    // SAFETY: both are elements.
    let fill_bin =
        |to: Place<T>, from: Place<T>| unsafe { (*to.re, *to.im) = (*from.re, -*from.im) };
    let mut missing = if role == Role::Halved { len / 2 + 1..len } else { 0..len };
    // SAFETY: each index, and its negative, is within the span. The two are on either side of n/2 along the halved axis,
    // so the slices are apart.
    unsafe {
        if inner.is_empty() && (form, step) == (Form::Interleaved, 2) {
            let bins = |place: Place<T>, first: usize, len: usize| {
                from_raw_parts_mut(place.re.cast::<Complex<T>>().add(first), len)
            };
            let fill = |(bin, known): (&mut Complex<T>, &Complex<T>)| *bin = known.conj();
            if role == Role::Batch {
                return bins(to, 0, len).iter_mut().zip(&*bins(from, 0, len)).for_each(fill);
            }
            let first = missing.start.max(1);
            bins(to, first, len - first)
                .iter_mut()
                .zip(bins(from, 1, len - first).iter().rev())
                .for_each(fill);
            missing.end = first;
        }
        for index in missing {
            let negated = if role == Role::Batch || index == 0 { index } else { len - index };
            let (to, from) = (to.moved(index as isize * step), from.moved(negated as isize * step));
            match *inner {
                [] => fill_bin(to, from),
                // A call, and a vector loop, would take longer than the few bins of a short row.
                [Span { len: len @ ..=SHORT_ROW, step, role: Role::Halved }] => {
                    for bin in len as isize / 2 + 1..len as isize {
                        fill_bin(to.moved(bin * step), from.moved((len as isize - bin) * step));
                    }
                }
                _ => complete(inner, form, to, from),
            }
        }
    }
}
