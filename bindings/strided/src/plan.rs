//! One of `fourier`'s types, made for a problem.

#![allow(unsafe_code, reason = "other languages' arrays come as addresses")]

use std::slice::{from_raw_parts, from_raw_parts_mut};

use fourier::{Buffers, Dct, DctNd, Direction, Error, Fft, FftNd, Float, RealFft, RealFftNd};

use crate::{Axis, Problem, Role};

/// `fourier` keeps a smaller call on one thread, so it need not start a pool.
const LEAST_SHARED_POINTS: usize = 1 << 15;

/// How a plan is chosen.
#[derive(Clone, Copy, Debug)]
pub enum Effort<'a> {
    /// By the cost model.
    Estimate,
    /// By timing.
    Measure,
    /// By the [name](Plan::name) of one that was measured, or by the cost model if no plan here has that name.
    Recall(&'a str),
    /// By such a name, or by timing if no plan here has it.
    RecallOrMeasure(&'a str),
}

/// What may happen to the input of a real transform. Any other is in place if its two pointers are equal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// Nothing.
    Kept,
    /// It may be used as working memory.
    Overwritten,
    /// The output replaces it. The problem must be [padded](Problem::is_padded).
    InPlace,
}

#[derive(Clone)]
enum Transform<T: Float> {
    Row(Fft<T>),
    Array(FftNd<T>),
    RealRow(RealFft<T>),
    RealArray(RealFftNd<T>),
    CosineRow(Dct<T>),
    CosineArray(DctNd<T>),
}

/// Evaluates an expression on whichever type it is. The second form makes a transform of the same type.
macro_rules! each {
    ($transform:expr, |$name:ident| $body:expr) => {
        each!(@ $transform, $name, _same, $body)
    };
    ($transform:expr, $name:ident => $body:expr) => {
        each!(@ $transform, $name, same, same($body))
    };
    (@ $transform:expr, $name:ident, $same:ident, $body:expr) => {
        each!(@ $transform, $name, $same, $body; Row Array RealRow RealArray CosineRow CosineArray)
    };
    (@ $transform:expr, $name:ident, $same:ident, $body:expr; $($variant:ident)*) => {
        match $transform {
            $(Transform::$variant($name) => {
                let $same = Transform::<T>::$variant;
                $body
            })*
        }
    };
}

impl<T: Float> Transform<T> {
    /// For packed arrays of the problem's shape.
    fn new(Problem { axes, arrays, .. }: &Problem) -> Result<Self, Error> {
        let (shape, kinds) = match axes[..] {
            [Axis { role: Role::Complex, len, .. }] => {
                return Fft::for_rows(len, *arrays).map(Self::Row);
            }
            [Axis { role: Role::Halved, len, .. }] => {
                return RealFft::for_rows(len, *arrays).map(Self::RealRow);
            }
            [Axis { role: Role::Cosine(kind), len, .. }] => {
                return Dct::for_rows(len, kind, *arrays).map(Self::CosineRow);
            }
            _ => (
                Vec::from_iter(axes.iter().map(|axis| axis.len)),
                axes.iter().map(|axis| axis.role).zip(0..),
            ),
        };
        let (mut complex, mut halved, mut cosines) = (Vec::new(), None, Vec::new());
        for (role, axis) in kinds {
            match role {
                Role::Batch => {}
                Role::Complex => complex.push(axis),
                Role::Halved => halved = Some(axis),
                Role::Cosine(kind) => cosines.push((axis, kind)),
            }
        }
        complex.extend(halved);
        match halved {
            Some(_) => RealFftNd::along(&shape, &complex).map(Self::RealArray),
            None if cosines.is_empty() => FftNd::along(&shape, &complex).map(Self::Array),
            None => DctNd::along(&shape, &cosines).map(Self::CosineArray),
        }
    }

    fn name(&self) -> String {
        each!(self, |own| own.plan_name())
    }

    /// The reals in an element of the signal, and in one of the spectrum.
    fn reals(&self) -> [usize; 2] {
        match self {
            Self::Row(_) | Self::Array(_) => [2, 2],
            Self::RealRow(_) | Self::RealArray(_) => [1, 2],
            Self::CosineRow(_) | Self::CosineArray(_) => [1, 1],
        }
    }
}

/// A problem that is ready to run, in either direction.
pub struct Plan<T: Float> {
    alone: Transform<T>,
    parallel: Transform<T>,
    placement: Placement,
    /// Whether both sides are packed, and a real transform's are apart.
    is_plain: bool,
    /// The reals from the start of each layout to its first element.
    starts: [usize; 2],
    points: usize,
    name: Option<String>,
}

impl<T: Float> Plan<T> {
    /// # Errors
    /// As for the types of `fourier`, and their `with_layouts`.
    pub fn new(problem: &Problem, placement: Placement, effort: Effort) -> Result<Self, Error> {
        assert!(placement != Placement::InPlace || problem.is_padded());
        let mut transform =
            each!(Transform::<T>::new(problem)?, own => own.with_norm(problem.norm));
        transform = match (transform, problem.orthogonalize) {
            (Transform::CosineRow(dct), Some(wanted)) => {
                Transform::CosineRow(dct.orthogonalize(wanted))
            }
            (Transform::CosineArray(dct), Some(wanted)) => {
                Transform::CosineArray(dct.orthogonalize(wanted))
            }
            (transform, _) => transform,
        };
        let mut measures = matches!(effort, Effort::Measure | Effort::RecallOrMeasure(_));
        if let Effort::Recall(name) | Effort::RecallOrMeasure(name) = effort {
            let named = each!(transform.clone(), own => own.with_plan_named(problem.arrays, name)?);
            if named.name() == name {
                (transform, measures) = (named, false);
            }
        }
        if measures {
            transform = each!(transform, own => own.measured(problem.arrays)?);
        }
        let name = measures.then(|| transform.name());
        let (mut starts, mut placement) = ([0; 2], placement);
        if placement != Placement::InPlace && !problem.is_packed() {
            let [signal, spectrum] = [0, 1].map(|side| problem.layout(side));
            transform = each!(transform, own => own.with_layouts(signal.0, spectrum.0)?);
            starts = [signal.1 * transform.reals()[0], spectrum.1 * transform.reals()[1]];
            // Overwriting takes a slice, which could not leave the gaps alone.
            placement = Placement::Kept;
        }
        let parallel = each!(transform.clone(), own => own.parallel());
        let is_plain = placement != Placement::InPlace && problem.is_packed();
        Ok(Self {
            alone: transform,
            parallel,
            placement,
            is_plain,
            starts,
            points: problem.points(),
            name,
        })
    }

    /// Does the planning that a real transform which writes over its input would leave to its first call.
    ///
    /// # Errors
    /// If memory runs out.
    pub fn prepare(&self, direction: Direction) -> Result<(), Error> {
        if self.placement == Placement::Kept || self.alone.reals() != [1, 2] {
            return Ok(());
        }
        let nowhere = std::ptr::dangling_mut();
        // SAFETY: a call on no arrays touches none.
        unsafe {
            self.run_by(&self.alone, Call { direction, input: nowhere, output: nowhere, count: 0 })
        }
    }

    /// What to [recall](Effort::Recall) it by, if it was measured.
    pub fn name(&self) -> Option<&str> {
        self.name.as_deref()
    }

    /// What it does, for printing.
    pub fn description(&self) -> &fourier::Plan {
        each!(&self.alone, |own| own.plan())
    }

    /// Transforms `count` arrays, on up to so many threads of a pool that is not the global one.
    ///
    /// # Errors
    /// If the output's axes do not [nest](crate::nest), or memory runs out.
    ///
    /// # Safety
    /// The pointers are to the first elements, and the conditions are those of [`Fft::run_raw`]. An input that is
    /// not [kept](Placement) must be writable, and one that is in place must be the output.
    #[inline(always)]
    pub unsafe fn run(
        &self,
        direction: Direction,
        [input, output]: [*mut T; 2],
        count: usize,
        threads: usize,
    ) -> Result<(), Error> {
        let call = Call { direction, input, output, count };
        let is_shared = threads > 1 && count.saturating_mul(self.points) >= LEAST_SHARED_POINTS;
        let len = count * self.points;
        // SAFETY: the conditions are this method's, and plain rows are slices. For a short one, the calls that
        // take slices are the quickest.
        unsafe {
            match (&self.alone, direction) {
                _ if is_shared => self.run_in_pool(call, threads),
                (Transform::Row(fft), _) if self.is_plain => {
                    let to = from_raw_parts_mut(output.cast(), len);
                    match input == output {
                        true => fft.run(direction, Buffers::InPlace(to)),
                        false => fft.run(
                            direction,
                            Buffers::OutOfPlace(from_raw_parts(input.cast(), len), to),
                        ),
                    }
                }
                (Transform::RealRow(fft), Direction::Forward) if self.is_plain => fft.forward_into(
                    from_raw_parts(input, len),
                    from_raw_parts_mut(output.cast(), count * fft.spectrum_len()),
                ),
                (Transform::RealRow(fft), Direction::Inverse) if self.is_plain => fft.inverse_into(
                    from_raw_parts(input.cast(), count * fft.spectrum_len()),
                    from_raw_parts_mut(output, len),
                ),
                (transform, _) => self.run_by(transform, call),
            }
        }
    }

    #[inline(never)]
    unsafe fn run_in_pool(&self, call: Call<T>, threads: usize) -> Result<(), Error> {
        // SAFETY: the conditions are those of `run`, which waits for the pool.
        let run = move |transform| unsafe { self.run_by(transform, call) };
        match fourier_threads::pool(threads) {
            Some(pool) => pool.install(move || run(&self.parallel)),
            None => run(&self.alone),
        }
    }

    #[inline(never)]
    unsafe fn run_by(&self, transform: &Transform<T>, call: Call<T>) -> Result<(), Error> {
        let Call { direction, input, output, count } = call;
        macro_rules! in_place {
            ($fft:expr) => {{
                let len = count * $fft.spectrum_len();
                match direction {
                    Direction::Forward => {
                        $fft.forward_in_place(from_raw_parts_mut(output, 2 * len)).map(drop)
                    }
                    Direction::Inverse => {
                        $fft.inverse_in_place(from_raw_parts_mut(output.cast(), len)).map(drop)
                    }
                }
            }};
        }
        // SAFETY: the conditions are those of `run`. Slices are made only of arrays that `new` found to have
        // no gaps.
        unsafe {
            match (self.placement, transform) {
                (Placement::InPlace, Transform::RealRow(fft)) => in_place!(fft),
                (Placement::InPlace, Transform::RealArray(fft)) => in_place!(fft),
                (Placement::Overwritten, Transform::RealArray(fft))
                    if direction == Direction::Inverse =>
                {
                    fft.inverse_overwriting(
                        from_raw_parts_mut(input.cast(), count * fft.spectrum_len()),
                        from_raw_parts_mut(output, count * fft.len()),
                    )
                }
                _ => {
                    let read = usize::from(direction == Direction::Inverse);
                    let (input, output) = (
                        input.wrapping_sub(self.starts[read]),
                        output.wrapping_sub(self.starts[1 - read]),
                    );
                    each!(transform, |own| own.run_raw(direction, input, output, count))
                }
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Call<T> {
    direction: Direction,
    input: *mut T,
    output: *mut T,
    count: usize,
}

// SAFETY: it goes only to a pool, while the thread that was lent the arrays waits.
unsafe impl<T: Send> Send for Call<T> {}
