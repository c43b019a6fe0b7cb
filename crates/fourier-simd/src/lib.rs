#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod hints;
mod isa;
mod lane_count;
mod math;
#[cfg(not(target_arch = "x86_64"))]
mod portable;
mod unroll;
mod vector;
#[cfg(target_arch = "x86_64")]
pub mod x86;

#[cfg(not(target_arch = "x86_64"))]
#[doc(hidden)]
pub use fearless_simd;
pub use hints::{align_stack, keep_branch, opaque, prefetch_far, prefetch_near};
pub use isa::Isa;
pub use lane_count::{LaneCount, Lanes};
pub use math::{Mask, Math, Vectors};
pub use vector::{NEAR, SEGMENT_BYTES, Vector};
#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512, Sse2};
