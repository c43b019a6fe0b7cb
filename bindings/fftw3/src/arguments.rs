//! From the arguments of the three kinds of planner to one list of axes. `None` refuses them.

use std::ffi::{c_int, c_uint};
use std::slice;

use fourier::{Axis, Direction, Kind, Parts, Role};

/// Which transform a planner is for.
#[derive(Clone, Copy)]
pub enum Job {
    Complex {
        sign: c_int,
    },
    ToHalf,
    FromHalf,
    /// With a kind for each axis.
    RealToReal(*const c_int),
}

/// `fftw_iodim`, or `fftw_iodim64`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Dimension<I> {
    pub len: I,
    /// In the input, and in the output.
    pub strides: [I; 2],
}

/// Where the arrays of the advanced interface lie in the input, or in the output.
pub struct Embedding {
    /// Those of the larger array that each is a corner of, or null.
    pub lens: *const c_int,
    pub stride: c_int,
    pub distance: c_int,
}

/// The real and the imaginary parts of the input, and of the output.
#[derive(Clone, Copy)]
pub struct Arrays<T> {
    pub parts: [[*mut T; 2]; 2],
    pub is_split: bool,
}

impl<T> Arrays<T> {
    #[inline]
    pub fn joined(input: *mut T, output: *mut T) -> Self {
        Self { parts: [input, output].map(|re| [re, re.wrapping_add(1)]), is_split: false }
    }

    pub fn split(input: [*mut T; 2], output: [*mut T; 2]) -> Self {
        Self { parts: [input, output], is_split: true }
    }

    #[inline]
    pub fn is_in_place(&self) -> bool {
        self.parts[0][0] == self.parts[1][0]
    }
}

/// As in `fourier`, strides here are for the signal and then the spectrum. A real-to-real transform goes forward.
#[derive(Clone)]
pub struct Arguments {
    /// There is one to transform, if there are any.
    pub axes: Vec<Axis>,
    pub direction: Direction,
    pub parts: Parts,
    pub flags: c_uint,
}

/// A C array, which may be null if it is empty.
pub unsafe fn list<'a, X>(first: *const X, len: c_int) -> Option<&'a [X]> {
    match usize::try_from(len).ok()? {
        0 => Some(&[]),
        // SAFETY: the manual has callers pass so many.
        len => (!first.is_null()).then(|| unsafe { slice::from_raw_parts(first, len) }),
    }
}

impl Arguments {
    pub unsafe fn basic<T>(
        job: Job,
        lens: &[c_int],
        arrays: &Arrays<T>,
        flags: c_uint,
    ) -> Option<Self> {
        let packed = || Embedding { lens: std::ptr::null(), stride: 1, distance: 0 };
        // SAFETY: these have no lengths to read.
        unsafe { Self::advanced(job, lens, 1, [packed(), packed()], arrays, flags) }
    }

    pub unsafe fn advanced<T>(
        job: Job,
        lens: &[c_int],
        count: c_int,
        sides: [Embedding; 2],
        arrays: &Arrays<T>,
        flags: c_uint,
    ) -> Option<Self> {
        let mut dimensions = Vec::from_iter(
            lens.iter().map(|&len| Dimension { len: len as isize, strides: [0; 2] }),
        );
        for (side, embedding) in sides.iter().enumerate() {
            // SAFETY: the manual has callers pass null, or a length for each axis.
            let room = unsafe { list(embedding.lens, lens.len() as c_int) };
            let mut stride = embedding.stride as isize;
            for axis in (0..lens.len()).rev() {
                dimensions[axis].strides[side] = stride;
                let (len, is_last) = (lens[axis] as isize, axis + 1 == lens.len());
                let room = match (room, job, side) {
                    _ if axis == 0 => 1,
                    (Some(room), ..) => room[axis] as isize,
                    (None, Job::ToHalf, 1) | (None, Job::FromHalf, 0) if is_last => len / 2 + 1,
                    (None, Job::ToHalf | Job::FromHalf, _) if is_last && arrays.is_in_place() => {
                        2 * (len / 2 + 1)
                    }
                    (None, ..) => len,
                };
                stride = stride.checked_mul(room)?;
            }
        }
        let batch =
            Dimension { len: count as isize, strides: sides.map(|side| side.distance as isize) };
        // SAFETY: any kinds are the caller's, which has one for each length.
        unsafe { Self::guru(job, &dimensions, &[batch], arrays, flags) }
    }

    pub unsafe fn guru<T, I: Copy + TryInto<isize>>(
        job: Job,
        dimensions: &[Dimension<I>],
        batch: &[Dimension<I>],
        arrays: &Arrays<T>,
        flags: c_uint,
    ) -> Option<Self> {
        let direction = match job {
            Job::Complex { sign: 1 } | Job::FromHalf => Direction::Inverse,
            Job::Complex { sign: -1 } | Job::ToHalf | Job::RealToReal(_) => Direction::Forward,
            Job::Complex { .. } => return None,
        };
        let axis = |&Dimension { len, strides: [input, output] }: &Dimension<I>| {
            let [len, input, output] = [len, input, output].map(|number| number.try_into().ok());
            let strides =
                if direction == Direction::Forward { [input?, output?] } else { [output?, input?] };
            Some(Axis::batch(usize::try_from(len?).ok()?, strides))
        };
        let mut axes = dimensions.iter().map(axis).collect::<Option<Vec<_>>>()?;
        axes.iter().all(|axis| (1..=fourier::MAX_LEN).contains(&axis.len)).then_some(())?;
        // Rank 0 is a copy, and so is a transform of one point.
        axes.extend(dimensions.is_empty().then_some(Axis::batch(1, [1; 2])));

        if let Job::RealToReal(kinds) = job {
            // SAFETY: the manual has callers pass a kind for each dimension.
            let kinds = unsafe { list(kinds, dimensions.len() as c_int)? };
            let kinds = if kinds.is_empty() { &[0] } else { kinds };
            for (axis, &kind) in axes.iter_mut().zip(kinds) {
                use Kind::*;
                let cosines = [Dct1, Dct3, Dct2, Dct4, Dst1, Dst3, Dst2, Dst4].map(Role::Cosine);
                let roles = [Role::ToHalfcomplex, Role::FromHalfcomplex, Role::Hartley];
                axis.role = roles.into_iter().chain(cosines).nth(usize::try_from(kind).ok()?)?;
            }
        } else {
            axes.iter_mut().for_each(|axis| axis.role = Role::Complex);
            if matches!(job, Job::ToHalf | Job::FromHalf) {
                axes.last_mut()?.role = Role::Halved;
            }
        }
        axes.extend(batch.iter().map(axis).collect::<Option<Vec<_>>>()?);
        if axes.iter().any(|axis| axis.len == 0) {
            axes.clear();
        }
        let parts = if arrays.is_split { Parts::Split } else { Parts::Interleaved };
        Some(Self { axes, direction, parts, flags })
    }

    /// The usual nominal count: 5·log₂n for each complex point of a transform of n.
    pub fn operations(&self) -> f64 {
        let transformed = || self.axes.iter().filter(|axis| axis.role != Role::Batch);
        let depth: f64 = transformed().map(|axis| (axis.len as f64).log2()).sum();
        let points: f64 = self.axes.iter().map(|axis| axis.len as f64).product();
        depth
            * points
            * if transformed().all(|axis| axis.role == Role::Complex) { 5.0 } else { 2.5 }
    }
}
