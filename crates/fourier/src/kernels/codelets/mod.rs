//! Whole transforms of short rows, each in one function with no tile. What the registers cannot hold, the compiler
//! keeps on the stack.
//!
//! | File | Does |
//! |---|---|
//! | `interleaved` | A complex row of a few vectors, as it lies |
//! | `real` | A real row, by way of that |
//! | `split` | A longer row, with a vector for each part |
//! | `dense` | Any short row of reals, as a product with its `matrix` |
//! | `folded` | Any short row, by half that product |
//! | `grouped` | Rows that fit a vector, several at a time |
//! | `dense_columns` | Short columns of reals |
//! | `blocks` | The cosine transforms of 8×8 blocks |
//!
//! Each direction of a complex row has its own tables, and nothing else differs: the sign of the sines is their first vector.

pub mod blocks;
pub mod dense;
pub mod dense_columns;
pub mod folded;
pub mod grouped;
pub mod interleaved;
pub mod matrix;
pub mod real;
pub mod split;

use alloc::sync::Arc;

use super::RealTables;
use super::butterflies::with_radix;
use super::rows::{RowFn, RowKernel};
use crate::base::{Aligned, Real};
use crate::simd::{Vector, VectorSet};

/// What a codelet takes a row as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Shape {
    /// Vectors of interleaved numbers.
    Interleaved,
    /// Vectors of reals, which it takes as such numbers.
    Real,
    /// Pairs of vectors, which it splits.
    Split,
    /// Pairs of vectors of reals, which it takes as split already.
    RealSplit,
}

/// A row of `height` vectors, or pairs of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Codelet {
    pub isa: VectorSet,
    pub shape: Shape,
    pub height: usize,
}

impl Shape {
    pub fn takes_reals(self) -> bool {
        matches!(self, Self::Real | Self::RealSplit)
    }
}

impl Codelet {
    /// Whether it has a kernel, where a vector has so many reals.
    pub const fn exists(self, lanes: usize) -> bool {
        let Self { isa, shape, height } = self;
        let fills_square = height >= lanes / 2;
        // A height that is no power of two has one only where passes, or a finish of its own, take much longer.
        match shape {
            Shape::Interleaved if lanes == 2 => false,
            Shape::Interleaved if !isa.has_all_kernels() => matches!(height, 2..=6 | 8),
            _ if !isa.has_all_kernels() => false,
            Shape::Interleaved => {
                matches!(height, 4 | 8)
                    || height == 2 && lanes != 8
                    || fills_square && matches!(height, 3..=10 | 12 | 14 | 15)
            }
            Shape::Real => matches!(height, 2 | 4) || height == 8 && lanes > 8,
            Shape::Split => {
                fills_square
                    && (matches!(height, 8 | 12)
                        || matches!(height, 9 | 10 | 16) && isa.registers() >= 32)
                    || lanes == 4 && matches!(height, 10 | 14 | 15)
            }
            Shape::RealSplit => fills_square && matches!(height, 4 | 8),
        }
    }

    /// The complex numbers in its transform.
    pub fn len(self, lanes: usize) -> usize {
        self.height * if self.shape >= Shape::Split { lanes } else { lanes / 2 }
    }

    /// The vectors in the tables of one direction.
    pub fn table_len(self, lanes: usize) -> usize {
        let stages =
            if self.shape == Shape::Split { 1 } else { interleaved::stages(self.height, lanes) };
        1 + stages * 2 * (self.height - 1)
            + if self.shape == Shape::Real { 3 * self.height } else { 0 }
    }

    /// For [`Shape::RealSplit`], which has the tables of a real finish.
    pub fn real_split_kernel<T: Real>(
        self,
        kernels: &dyn super::Kernels<T>,
        tables: RealTables<T>,
    ) -> RowKernel<T> {
        let reals = 2 * self.len(kernels.lanes());
        tables.check(self.height, kernels.lanes());
        // SAFETY: the tables were just checked, and those are the lengths of its rows.
        unsafe {
            RowKernel::new(
                kernels.codelet(Shape::RealSplit, self.height),
                [reals, reals + 2],
                Arc::new(tables),
                |tables, _| tables,
            )
        }
    }

    /// For any other shape, with the tables of `tables::codelet_tables`.
    pub fn kernel<T: Real>(
        self,
        kernels: &dyn super::Kernels<T>,
        tables: Aligned<T>,
    ) -> RowKernel<T> {
        let lanes = kernels.lanes();
        let (each, reals) = (self.table_len(lanes) * lanes, 2 * self.len(lanes));
        assert!(tables.len() == 2 * each && self.shape != Shape::RealSplit);
        let run = kernels.codelet(self.shape, self.height);
        let reals = [reals, reals + 2 * usize::from(self.shape == Shape::Real)];
        // SAFETY: the tables were just checked, and those are the lengths of its rows.
        unsafe {
            RowKernel::new(run, reals, Arc::new(tables), |tables, way| {
                tables[way as usize * each..].as_ptr()
            })
        }
    }
}

/// Forward, and then inverse.
pub fn kernels<V: Vector, const L: usize>(
    token: V::Token,
    shape: Shape,
    height: usize,
) -> [RowFn<V::Real>; 2] {
    macro_rules! of {
        ($token:ident, $shape:ident, $heights:tt, $kernels:expr) => {
            with_radix!($token, H = height, in $heights, if Codelet { isa: V::SET, shape: Shape::$shape, height: H }.exists(L) => $kernels)
        };
    }
    match shape {
        Shape::Interleaved => of!(
            token,
            Interleaved,
            [2, 3, 4, 5, 6, 7, 8, 9, 10, 12, 14, 15],
            [interleaved::kernel::<V, L, H>(token); 2]
        ),
        Shape::Real => of!(token, Real, [2, 4, 8], real::kernels::<V, L, H>(token)),
        Shape::Split => {
            of!(token, Split, [8, 9, 10, 12, 14, 15, 16], [split::kernel::<V, L, H>(token); 2])
        }
        Shape::RealSplit => of!(token, RealSplit, [4, 8], split::real_kernels::<V, L, H>(token)),
    }
}
