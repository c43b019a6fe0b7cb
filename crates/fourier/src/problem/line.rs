//! One line of a transform: the elements along an axis, such as a row or a column.

use core::ops::Mul;

use crate::base::{Direction, Element, Form, Kind, Symmetry};

/// What a transform does to each line of its data.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Line {
    pub len: usize,
    /// The direction of a transform of reals, or `None` for a complex one, which has both.
    pub real: Option<Direction>,
    /// If it gives reals too.
    pub cosine: Option<Cosine>,
}

/// A cosine or sine transform.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cosine {
    /// Of its forward direction.
    pub kind: Kind,
    /// Whether it weighs the elements at its ends so that its matrix is a multiple of an orthogonal one.
    pub orthogonal: bool,
}

impl Cosine {
    /// A kind that is orthogonal as it is has no weights, and so one set of tables.
    pub fn new(kind: Kind, orthogonal: bool) -> Self {
        Self {
            kind,
            orthogonal: orthogonal && !matches!(kind, Kind::Dst1 | Kind::Dct4 | Kind::Dst4),
        }
    }
}

impl Line {
    pub fn complex(len: usize) -> Self {
        Self { len, real: None, cosine: None }
    }

    /// The sum that a cosine line takes, in its direction.
    pub fn kind(self) -> Option<Kind> {
        let kind = self.cosine?.kind;
        Some(if self.real == Some(Direction::Inverse) { kind.inverse() } else { kind })
    }

    /// The Fourier transform that it is, or is made of.
    pub fn fourier(self) -> Self {
        let real = |len, direction| Self { len, real: Some(direction), cosine: None };
        match self.kind() {
            None => self,
            Some(kind @ (Kind::Dct1 | Kind::Dst1)) => {
                real(kind.period(self.len), Direction::Forward)
            }
            Some(Kind::Dct3 | Kind::Dst3) => real(self.len, Direction::Inverse),
            Some(Kind::Dct4 | Kind::Dst4) if self.len.is_multiple_of(2) => {
                Self::complex(self.len / 2)
            }
            Some(_) => real(self.len, Direction::Forward),
        }
    }

    /// Whether that is a real one, by way of a complex one of half its length.
    pub fn is_halved(self) -> bool {
        let Self { len, real, .. } = self.fourier();
        real.is_some() && len.is_multiple_of(2)
    }

    /// Whether that is a real one of an odd length.
    pub fn is_odd_real(self) -> bool {
        self.fourier().real.is_some() && !self.is_halved()
    }

    pub fn symmetry(self) -> Symmetry {
        match (self.kind(), self.real) {
            (_, None) => Symmetry::Both,
            (Some(Kind::Dct4 | Kind::Dst4), _) => Symmetry::None,
            (Some(Kind::Dct3 | Kind::Dst3), _) | (None, Some(Direction::Inverse)) => {
                Symmetry::Outputs
            }
            _ => Symmetry::Inputs,
        }
    }

    /// The same line, with that direction if it is real.
    #[inline]
    pub fn going(self, direction: Direction) -> Self {
        Self { real: self.real.map(|_| direction), ..self }
    }

    /// The kind and the number of the elements that it reads, and of those that it writes.
    #[inline]
    pub fn sides(self) -> [(Element, usize); 2] {
        let (samples, bins) = ((Element::Real, self.len), (Element::Complex, self.len / 2 + 1));
        match self.real {
            None => [(Element::Complex, self.len); 2],
            Some(_) if self.cosine.is_some() => [samples; 2],
            Some(direction) => direction.order([samples, bins]),
        }
    }

    /// Those of packed rows.
    #[inline]
    pub fn forms(self) -> [Form; 2] {
        self.sides().map(|(element, _)| element.form())
    }

    /// What a slot of a tile holds of a row, at each end: an even number of reals go in pairs.
    pub fn slot_elements(self) -> [Element; 2] {
        let paired = self.len.is_multiple_of(2);
        self.sides().map(|(element, _)| if paired { Element::Complex } else { element })
    }

    /// The length of the complex transform that it is made of.
    pub fn complex_len(self) -> usize {
        self.fourier().len >> usize::from(self.is_halved())
    }

    #[inline]
    pub fn extent(self) -> Extent {
        let [input, output] = self.sides().map(|(element, count)| element.reals() * count);
        Extent { input, output }
    }
}

/// The reals in some part of the input, and in the matching part of the output.
#[derive(Clone, Copy, Debug)]
pub struct Extent {
    /// In the input.
    pub input: usize,
    /// In the output.
    pub output: usize,
}

impl Extent {
    /// One complex number.
    pub(crate) const PAIR: Self = Self { input: 2, output: 2 };

    pub(crate) fn both(self) -> [isize; 2] {
        [self.input as isize, self.output as isize]
    }

    pub(crate) fn larger(self) -> usize {
        self.input.max(self.output)
    }
}

impl Mul<usize> for Extent {
    type Output = Self;

    #[inline]
    fn mul(self, count: usize) -> Self {
        Self { input: self.input.saturating_mul(count), output: self.output.saturating_mul(count) }
    }
}
