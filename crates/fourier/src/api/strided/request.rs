//! A list of axes in its simplest form, with the options of its transform.

use core::cmp::Reverse;
use core::fmt;

use crate::base::Form;
use crate::problem::{Axes, MAX_ELEMENTS, Problem, SIGNAL, SPECTRUM, check};
use crate::{Axis, Direction, Error, Norm, Placement, Role};

/// More arrays than this all get the plan for twice as many, which is a whole number of any vector's lanes.
const FEW_ARRAYS: usize = 32;

/// All that a [`StridedFft`](crate::StridedFft) is made from. Calls that can share a plan have equal requests, so
/// it is the key for a cache of them.
///
/// It prints as one word with all that matters to [measuring](crate::StridedFft::measured), such as `64,real:400`.
/// That is the key for a stored [name](crate::StridedFft::plan_name), and later releases will print the same.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Request {
    /// Its axes run from the outermost in the output. `every` is 0 if there is only one array.
    pub(super) problem: Problem,
    /// The arrays to plan for.
    pub(super) arrays: usize,
    pub(super) norm: Norm,
    pub(super) orthogonalize: Option<bool>,
    pub(super) sign: Sign,
    pub(super) is_whole: bool,
}

/// Where the two parts of complex numbers are.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Parts {
    /// Each real part is followed by its imaginary part, as in a slice of [`Complex`](crate::Complex).
    #[default]
    Interleaved,
    /// They are two arrays of reals, with the same strides.
    Split,
}

/// That of the exponent in a forward Fourier transform. An inverse has the other.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Sign {
    /// X\[k\] = Σ x\[j\]·exp(−2πi·jk/n), as everywhere else in this crate.
    #[default]
    Minus,
    /// The spectrum of a real signal is then the conjugate, as in NumPy's `ihfft` and `hfft`.
    Plus,
}

impl Request {
    /// The request for these axes, in any order, and the `count` of arrays to run it on.
    ///
    /// Batch axes that continue one another are merged. If the output's outermost axis is then a batch of two or more, its
    /// length becomes that count, and the request also serves any other. If not, the count is 1.
    /// A forward call reads the signal, and an inverse one reads the spectrum.
    ///
    /// # Errors
    /// If an axis is empty, a transformed one is over [`MAX_LEN`](crate::MAX_LEN) or too short for its kind, the arrays
    /// reach further than memory can, no axis is transformed, or the [roles](Role) cannot be mixed.
    pub fn new(axes: &[Axis], direction: Direction) -> Result<(Self, usize), Error> {
        let forms = checked_forms(axes)?;
        let mut axes = Axes::from_slice(axes);
        axes.retain(|axis| axis.len > 1 || axis.role != Role::Batch);
        axes.iter_mut().filter(|axis| axis.len == 1).for_each(|axis| axis.strides = [1; 2]);
        let written = direction.order([SIGNAL, SPECTRUM])[1];
        axes.sort_by_key(|axis| Reverse((axis.strides[written].unsigned_abs(), axis.len)));
        axes.dedup_by(|inner, outer| {
            let joins = [inner.role, outer.role] == [Role::Batch; 2]
                && inner.strides.map(|stride| stride * inner.len as isize) == outer.strides;
            if joins {
                (outer.len, outer.strides) = (outer.len * inner.len, inner.strides);
            }
            joins
        });
        let Axis { len: count, strides: every, .. } =
            if axes[0].role == Role::Batch { axes.remove(0) } else { Axis::batch(1, [0; 2]) };
        let placement = Placement::Kept;
        let problem =
            Problem { axes, every, forms, direction, placement, window: None, orthogonal: false };
        let arrays = if count > FEW_ARRAYS { 2 * FEW_ARRAYS } else { count };
        let (norm, sign) = (Norm::default(), Sign::default());
        Ok((Self { problem, arrays, norm, orthogonalize: None, sign, is_whole: false }, count))
    }

    /// The count of arrays that its plan is chosen for. That is the same for all large counts.
    pub fn planned_count(&self) -> usize {
        self.arrays
    }

    /// With other scaling than [`Norm::Backward`].
    #[must_use]
    pub fn with_norm(self, norm: Norm) -> Self {
        Self { norm, ..self }
    }

    /// As [`Dct::orthogonalize`](crate::Dct::orthogonalize), for its cosine axes.
    #[must_use]
    pub fn orthogonalize(self, orthogonalize: bool) -> Self {
        Self { orthogonalize: Some(orthogonalize), ..self }
    }

    /// With the parts of the signal, and of the spectrum. A side of reals has none, and ignores this.
    #[must_use]
    pub fn with_parts(mut self, parts: [Parts; 2]) -> Self {
        for (form, parts) in
            self.problem.forms.iter_mut().zip(parts).filter(|(form, _)| **form != Form::Real)
        {
            *form = if parts == Parts::Split { Form::Split } else { Form::Interleaved };
        }
        self
    }

    /// With an input that need not be [kept](Placement::Kept).
    #[must_use]
    pub fn with_placement(mut self, placement: Placement) -> Self {
        self.problem.placement = placement;
        self
    }

    /// With the sign of its exponents. A transform of reals to reals ignores it.
    #[must_use]
    pub fn with_sign(self, sign: Sign) -> Self {
        Self { sign, ..self }
    }

    /// With all n bins along a [halved](Role::Halved) axis, which is NumPy's `fft` of reals at about half the cost of
    /// a complex one. Those past n/2 are conjugates of the others, so an inverse does not read them.
    #[must_use]
    pub fn with_whole_spectrum(self) -> Self {
        Self { is_whole: true, ..self }
    }
}

/// Of the signal and of the spectrum, if the axes make sense.
fn checked_forms(axes: &[Axis]) -> Result<[Form; 2], Error> {
    let refuse = |reason| Err(Error::BadRequest { reason });
    let (mut elements, mut reach, [mut complex, mut halved, mut real]) =
        (1_usize, [0_usize; 2], [0; 3]);
    for axis in axes {
        match axis.role {
            Role::Batch if axis.len == 0 => return Err(Error::ZeroLength),
            Role::Batch => {}
            Role::Cosine(kind) => check::cosine_length(axis.len, kind)?,
            _ => check::length(axis.len)?,
        }
        complex += usize::from(axis.role == Role::Complex);
        halved += usize::from(axis.role == Role::Halved);
        real += usize::from(axis.role.is_real_to_real());
        elements = elements.saturating_mul(axis.len);
        for (reach, stride) in reach.iter_mut().zip(axis.strides) {
            *reach = reach.saturating_add(stride.unsigned_abs().saturating_mul(axis.len - 1));
        }
    }
    match (complex, halved, real) {
        _ if elements.max(reach[0]).max(reach[1]) > MAX_ELEMENTS => {
            refuse("they reach further than memory can")
        }
        (0, 0, 0) => refuse("none of them is transformed"),
        (_, 0, 0) => Ok([Form::Interleaved; 2]),
        (_, 1, 0) => Ok([Form::Real, Form::Interleaved]),
        (0, 0, _) => Ok([Form::Real; 2]),
        (_, _, 0) => refuse("only one can be halved"),
        _ => refuse("one that takes reals to reals cannot be mixed with a complex or a halved one"),
    }
}

impl fmt::Display for Request {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.arrays)?;
        self.problem.axes.iter().try_for_each(|Axis { role, len, .. }| match role {
            Role::Batch => write!(f, ",{len}"),
            Role::Complex => write!(f, ",complex:{len}"),
            Role::Halved => write!(f, ",real:{len}"),
            Role::Cosine(kind) => write!(f, ",{kind}:{len}"),
            Role::ToHalfcomplex | Role::FromHalfcomplex | Role::Hartley => {
                write!(f, ",halfcomplex:{len}")
            }
        })
    }
}
