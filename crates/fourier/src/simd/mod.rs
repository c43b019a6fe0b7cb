//! What kernels are written over: `fourier-simd`'s [`Vector`], and the complex vectors and transposes that are built
//! from its arithmetic and shuffles.

#![allow(unsafe_code, reason = "raw vector loads and stores")]

mod arithmetic;
mod complex;
mod interleaved;
mod kernel_type;
mod loops;
mod set;
mod transpose;
mod vector;
mod visit;

pub use arithmetic::{Arithmetic, Forward, Signed, Sines};
pub use complex::{ComplexVector, lane_holding, position_in_memory};
pub use fourier_simd::{LaneCount, NEAR, SEGMENT_BYTES, keep_branch, opaque, prefetch_far};
pub use interleaved::Interleaved;
pub(crate) use kernel_type::kernel_type;
pub use loops::{each_strip_with, strips, strips_of};
pub(crate) use loops::{inlined, step, unroll};
pub use set::VectorSet;
pub use transpose::{load_transposed, store_transposed, transposed, transposed_halves};
pub use vector::{Vector, spill_aligned};
pub use visit::{VectorVisitor, VisitVector};
