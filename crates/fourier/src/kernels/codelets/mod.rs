//! Whole transforms of short rows, each in one function with no tile. What the registers cannot hold, the compiler
//! keeps on the stack.
//!
//! | File | Does |
//! |---|---|
//! | `interleaved` | A complex row of a few vectors, as it lies |
//! | `real` | A real row, by way of that |
//! | `split` | A longer complex row, with a vector for each part |
//! | `dense` | Any short line of reals, as a product with its matrix |
//! | `blocks` | The cosine transforms of 8×8 blocks |
//!
//! Each direction has its own tables, and nothing else differs: the sign of the sines is their first vector.

pub mod blocks;
pub mod dense;
pub mod interleaved;
pub mod real;
pub mod split;

use alloc::sync::Arc;

use super::butterflies::with_radix;
use super::rows::{RowFn, RowKernel};
use crate::base::{Aligned, Real};
use crate::simd::{Vector, VectorSet};

/// What a codelet takes a row as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Vectors of interleaved numbers.
    Interleaved,
    /// Vectors of reals, which it takes as such numbers.
    Real,
    /// Pairs of vectors, which it splits.
    Split,
}

/// A row of `height` vectors, or pairs of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Codelet {
    pub isa: VectorSet,
    pub shape: Shape,
    pub height: usize,
}

impl Codelet {
    /// Whether it has a kernel, where a vector has so many reals.
    pub const fn exists(self, lanes: usize) -> bool {
        let Self { isa, shape, height } = self;
        let (is_power, fits) = (height.is_power_of_two(), height >= 2 && height <= 16);
        // Any other height has a codelet only where a row in a tile, or by interleaved passes, takes much longer.
        fits && match shape {
            _ if !isa.has_fma() => false,
            Shape::Real => is_power && height <= isa.registers() / 2,
            Shape::Interleaved if lanes == 2 => false,
            Shape::Interleaved if is_power => height <= 8,
            Shape::Interleaved => height >= lanes / 2 && !matches!(height, 11 | 13 | 14),
            Shape::Split => height >= lanes / 2 && matches!(height, 8 | 12 | 16),
        }
    }

    /// The complex numbers in its transform.
    pub fn len(self, lanes: usize) -> usize {
        self.height * if self.shape == Shape::Split { lanes } else { lanes / 2 }
    }

    /// The vectors in the tables of one direction.
    pub fn table_len(self, lanes: usize) -> usize {
        let stages =
            if self.shape == Shape::Split { 1 } else { interleaved::stages(self.height, lanes) };
        1 + stages * 2 * (self.height - 1)
            + if self.shape == Shape::Real { 3 * self.height } else { 0 }
    }

    /// Takes the tables of `tables::codelet_tables`.
    pub fn kernel<T: Real>(
        self,
        kernels: &dyn super::Kernels<T>,
        tables: Aligned<T>,
    ) -> RowKernel<T> {
        let lanes = kernels.lanes();
        let (each, reals) = (self.table_len(lanes) * lanes, 2 * self.len(lanes));
        assert!(tables.len() == 2 * each);
        let (run, reals) = (
            kernels.codelet(self.shape, self.height),
            [reals, reals + 2 * usize::from(self.shape == Shape::Real)],
        );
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
        ($shape:ident, $kernels:expr) => {
            with_radix!(H = height, if Codelet { isa: V::SET, shape: Shape::$shape, height: H }.exists(L) => $kernels)
        };
    }
    match shape {
        Shape::Interleaved => of!(Interleaved, [interleaved::kernel::<V, L, H>(token); 2]),
        Shape::Real => of!(Real, real::kernels::<V, L, H>(token)),
        Shape::Split => of!(Split, [split::kernel::<V, L, H>(token); 2]),
    }
}
