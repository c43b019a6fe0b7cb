//! The vector layer: everything that knows about instruction sets is in this module.
//!
//! Kernels are written over [`Vector`] and [`ComplexVector`]. A [`Vector`] has only arithmetic and
//! a few shuffles, from which loads of interleaved data and transposes are built.

#![allow(unsafe_code, reason = "raw vector loads and stores, and intrinsics")]

mod arithmetic;
mod complex;
mod interleaved;
mod kernel_type;
mod lane_count;
mod loops;
#[cfg(not(target_arch = "x86_64"))]
mod portable;
mod set;
mod transpose;
mod vector;
mod visit;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use arithmetic::{Arithmetic, Forward, Signed, Sines};
pub use complex::{ComplexVector, lane_holding, position_in_memory};
pub use fourier_simd::{keep_branch, opaque, prefetch_far};
pub use interleaved::Interleaved;
pub(crate) use kernel_type::kernel_type;
pub use lane_count::{LaneCount, Lanes};
pub use loops::{each_strip_with, strips, strips_of};
pub(crate) use loops::{inlined, step, unroll};
pub use set::VectorSet;
pub use transpose::{load_transposed, store_transposed, transposed, transposed_halves};
pub use vector::{NEAR, Vector, spill_aligned};
pub use visit::{VectorVisitor, VisitVector};

/// The bytes in a segment: a part of a vector, inside which shuffles are cheap.
pub const SEGMENT_BYTES: usize = 16;
