//! Chooses among the ways to multiply a short row by its matrix.

use super::cost::Model;
use crate::base::{Direction, Symmetry};
use crate::kernels::{MatrixShape, most_grouped_terms};
use crate::problem::Line;
use crate::simd::VectorSet;

/// A row as a product with its matrix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Dense {
    pub isa: VectorSet,
    pub line: Line,
    pub is_folded: bool,
}

impl Dense {
    pub fn shape(self, direction: Direction) -> MatrixShape {
        let line = self.line.going(direction);
        MatrixShape {
            symmetry: if self.is_folded { line.symmetry() } else { Symmetry::None },
            len: line.len,
            is_fourier: line.cosine.is_none(),
            reals: line.extent().both().map(|reals| reals as usize),
        }
    }

    /// Folded and not, each in the two widest vectors that have a kernel for it.
    pub(super) fn all(line: Line, model: Model) -> impl Iterator<Item = Self> {
        let ways = move |is_folded, suits| {
            let exists = move |model: Model| {
                let dense = Self { isa: model.machine.isa, line, is_folded };
                let has_kernel = |way| dense.shape(way).has_kernel(dense.isa, model.lanes());
                (has_kernel(Direction::Forward) && has_kernel(Direction::Inverse)).then_some(dense)
            };
            model.and_narrower().filter_map(exists).take(if suits { 2 } else { 0 })
        };
        let folds = line.symmetry() != Symmetry::None;
        ways(true, folds).chain(ways(false, line.real.is_some()))
    }
}

/// The most inputs that an output of this line depends on, as the next number that has a kernel.
pub fn grouped_terms(line: Line) -> usize {
    match (line.real, line.len) {
        (_, 1) => 2,
        (Some(_), 7) => 8,
        // The roots of two or four points have only one part.
        (Some(_), len) | (None, len @ (2 | 4)) => len,
        (None, len) => 2 * len - 1,
    }
}

/// Whether rows can go several to a vector.
pub(super) fn can_group(line: Line, model: Model) -> bool {
    line.extent().larger() <= model.lanes()
        && grouped_terms(line) <= most_grouped_terms(model.machine.isa)
}
