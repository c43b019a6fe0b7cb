#![doc = include_str!("../README.md")]
#![no_std]

#[cfg(feature = "std")]
extern crate std;

mod hints;
mod isa;
#[cfg(target_arch = "x86_64")]
mod x86;

pub use hints::{align_stack, keep_branch, opaque, prefetch_far, prefetch_near};
pub use isa::Isa;
#[cfg(target_arch = "x86_64")]
pub use x86::{Avx2, Avx512, Sse2};
