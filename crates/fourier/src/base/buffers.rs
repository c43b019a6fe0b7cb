//! The direction and the data of a call.

use num_complex::Complex;

/// The sign of the exponent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    /// X\[k\] = Σ x\[j\]·exp(−2πi·jk/n)
    Forward,
    /// x\[j\] = Σ X\[k\]·exp(+2πi·jk/n)
    Inverse,
}

impl Direction {
    pub(crate) fn opposite(self) -> Self {
        if self == Self::Forward { Self::Inverse } else { Self::Forward }
    }

    /// From what is true of the signal and of the spectrum, to the input's and the output's.
    #[inline(always)]
    pub(crate) fn order<X>(self, [signal, spectrum]: [X; 2]) -> [X; 2] {
        if self == Self::Forward { [signal, spectrum] } else { [spectrum, signal] }
    }
}

/// The data of one call: any whole number of rows, one after another.
#[derive(Debug)]
pub enum Buffers<'a, T> {
    /// The results replace the data.
    InPlace(&'a mut [Complex<T>]),
    /// The input, which is left alone, and an output of the same length.
    OutOfPlace(&'a [Complex<T>], &'a mut [Complex<T>]),
}

impl<'a, T> Buffers<'a, T> {
    /// Any separate input, and the output.
    pub(crate) fn into_parts(self) -> (Option<&'a [Complex<T>]>, &'a mut [Complex<T>]) {
        match self {
            Self::InPlace(data) => (None, data),
            Self::OutOfPlace(input, output) => (Some(input), output),
        }
    }

    pub(crate) fn reborrow(&mut self) -> Buffers<'_, T> {
        match self {
            Self::InPlace(data) => Buffers::InPlace(data),
            Self::OutOfPlace(input, output) => Buffers::OutOfPlace(input, output),
        }
    }

    pub(crate) fn input(&self) -> &[Complex<T>] {
        match self {
            Self::InPlace(data) => data,
            Self::OutOfPlace(input, _) => input,
        }
    }

    pub(crate) fn output(&mut self) -> &mut [Complex<T>] {
        let (Self::InPlace(output) | Self::OutOfPlace(_, output)) = self;
        output
    }
}
