//! The matrix of a short line's transform, laid out for the kernels of `dense` and `folded`.
//!
//! Each *term* puts some of the inputs in every lane, and adds their product with its line of the matrix to a few vectors
//! of sums. The last of those overlaps the one before, since not every processor can store part of a vector. If there is
//! only one, its halves may overlap.

use alloc::sync::Arc;

use crate::base::{Aligned, NoMemory, Real, Symmetry};
use crate::kernels::{Kernels, RowKernel};
use crate::simd::{SEGMENT_BYTES, VectorSet};

/// The rounding errors of a plain sum grow with the root of its terms. A folded one has half as many.
pub const LONGEST_DENSE_ROW: usize = 127;

/// A shorter line has too few pairs to be worth folding.
const SHORTEST_FOLDED: usize = 5;

/// What a kernel knows of a line's matrix in one direction, besides its entries.
#[derive(Clone, Copy)]
pub struct MatrixShape {
    pub symmetry: Symmetry,
    /// The points in the line.
    pub len: usize,
    /// Whether element j is the mirror image of n − j, and not of n − 1 − j as in a cosine transform.
    pub is_fourier: bool,
    /// In the input, and in the output.
    pub reals: [usize; 2],
}

/// The most vectors of sums, or of pairs of them for a complex line. Each keeps a register.
pub const fn most_dense_vectors(isa: VectorSet, lanes: usize, symmetry: Symmetry) -> usize {
    let fitting = match symmetry {
        Symmetry::None if isa.has_all_kernels() => 8,
        Symmetry::None => 4,
        _ if !isa.has_all_kernels() => 0,
        Symmetry::Both => 6,
        _ if isa.registers() >= 32 => 10,
        _ => 8,
    };
    let accurate =
        (LONGEST_DENSE_ROW + 1) / lanes / if matches!(symmetry, Symmetry::None) { 2 } else { 1 };
    if fitting < accurate { fitting } else { accurate }
}

impl MatrixShape {
    /// The sum of the numbers of two mirror images.
    #[inline(always)]
    pub fn mirror(&self) -> usize {
        self.len - usize::from(!self.is_fourier)
    }

    #[inline(always)]
    pub fn terms(&self) -> usize {
        if self.symmetry == Symmetry::None { self.len } else { self.mirror() / 2 + 1 }
    }

    /// The reals in its sums, where a vector has so many.
    #[inline(always)]
    pub fn width(&self, lanes: usize) -> usize {
        match self.symmetry {
            Symmetry::None | Symmetry::Inputs => self.reals[1],
            Symmetry::Outputs | Symmetry::Both => lanes.max(2 * self.terms()),
        }
    }

    /// The lines of the matrix for each term.
    pub fn parts(&self) -> usize {
        1 + usize::from(self.symmetry == Symmetry::Both)
    }

    /// Whether these vectors have a kernel for it.
    pub fn has_kernel(&self, isa: VectorSet, lanes: usize) -> bool {
        let fills = match self.symmetry {
            Symmetry::None => self.reals[1] >= lanes / 2 || isa.vector_bytes() == SEGMENT_BYTES,
            _ if self.len < SHORTEST_FOLDED => false,
            Symmetry::Inputs if self.reals[1].is_multiple_of(2) && lanes > 4 => {
                self.reals[1] >= lanes / 2
            }
            Symmetry::Inputs | Symmetry::Both => self.reals[1] >= lanes,
            Symmetry::Outputs => self.len >= lanes / 2,
        };
        fills && self.width(lanes) <= most_dense_vectors(isa, lanes, self.symmetry) * lanes
    }
}

pub struct Matrix<T> {
    /// Each in whole vectors.
    pub(super) lines: Aligned<T>,
    pub(super) shape: MatrixShape,
}

impl<T: Real> Matrix<T> {
    /// `line` is given the number of each line, and writes its weight in each of the sums.
    pub fn new(
        shape: MatrixShape,
        lanes: usize,
        line: &mut dyn FnMut(usize, &mut [T]),
    ) -> Result<Self, NoMemory> {
        let width = shape.width(lanes);
        let pitch = width.next_multiple_of(lanes);
        let mut lines = Aligned::zeros(shape.terms() * shape.parts() * pitch)?;
        for (index, weights) in lines.chunks_mut(pitch).enumerate() {
            line(index, &mut weights[..width]);
            if width > lanes {
                weights.copy_within(width - lanes..width, pitch - lanes);
            } else if width < lanes && lanes * size_of::<T>() > SEGMENT_BYTES {
                weights.copy_within(width - lanes / 2..width, lanes / 2);
            }
            if shape.symmetry == Symmetry::Inputs && width % 2 == 1 {
                // The even lanes of every vector must take the sums.
                weights[pitch - lanes..].chunks_mut(2).for_each(<[T]>::reverse);
            }
        }
        Ok(Self { lines, shape })
    }
}

/// Takes the forward matrix and, unless the line is complex, the inverse one. Panics unless they are for these vectors.
pub fn dense_rows<T: Real>(
    kernels: &dyn Kernels<T>,
    forward: Matrix<T>,
    inverse: Option<Matrix<T>>,
) -> RowKernel<T> {
    let (lanes, reals) = (kernels.lanes(), forward.shape.reals);
    let run = [0, 1].map(|way| {
        let Matrix { lines, shape } = inverse.as_ref().filter(|_| way == 1).unwrap_or(&forward);
        let (len, bins) = (shape.len, shape.len / 2 * 2 + 2);
        let suits = match (shape.symmetry, shape.is_fourier) {
            (Symmetry::Both, is_fourier) => is_fourier && reals == [2 * len; 2],
            (_, false) => reals == [len; 2],
            (symmetry, true) => {
                reals == [len, bins] && symmetry != [Symmetry::Outputs, Symmetry::Inputs][way]
            }
        };
        assert!(
            suits
                && len > 0
                && shape.reals == [reals[way], reals[1 - way]]
                && shape.has_kernel(kernels.set(), lanes)
        );
        assert!(
            lines.len()
                == shape.terms() * shape.parts() * shape.width(lanes).next_multiple_of(lanes)
        );
        kernels.dense(shape)
    });
    // SAFETY: each matrix was just found to keep to its rows.
    unsafe {
        RowKernel::new(run, reals, Arc::new((forward, inverse)), |(forward, inverse), way| {
            core::ptr::from_ref(inverse.as_ref().filter(|_| way as usize == 1).unwrap_or(forward))
        })
    }
}
