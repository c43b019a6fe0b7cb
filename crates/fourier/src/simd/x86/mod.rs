//! The vectors that only some x86-64 processors have.

mod avx2;
pub mod avx512;

use core::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

/// The loads and stores of a vector in parts, given its blocks, the type of half of it, and how to
/// join two halves.
macro_rules! in_parts {
    ([$($block:literal),*], $half:ty, |$token:pat_param, $low:ident, $high:ident| $join:expr) => {
        #[inline(always)]
        unsafe fn load_blocks(_: Self::Token, from: impl Fn(usize) -> *const Self::Real) -> Self {
            // SAFETY: the caller's blocks, which are all that a vector is.
            unsafe { core::mem::transmute([$(from($block).cast::<__m128>().read_unaligned()),*]) }
        }

        #[inline(always)]
        unsafe fn store_blocks(self, to: impl Fn(usize) -> *mut Self::Real) {
            let blocks = (&raw const self).cast::<__m128>();
            // SAFETY: as for `load_blocks`.
            unsafe { $(to($block).cast::<__m128>().write_unaligned(blocks.add($block).read());)* }
        }

        #[inline(always)]
        unsafe fn load_pair(token: Self::Token, a: *const Self::Real, b: *const Self::Real) -> (Self, Self) {
            let (a, b) = (a.cast::<$half>(), b.cast::<$half>());
            let mut pair = [<Self as Vector>::splat(token, 0.0); 2];
            // SAFETY: two halves are the caller's range, and the token proves the instructions.
            crate::simd::unroll!(half in 0..2 => pair[half] = unsafe {
                let ($token, $low, $high) = (token, a.add(half).read_unaligned(), b.add(half).read_unaligned());
                $join
            });
            pair.into()
        }

        #[inline(always)]
        unsafe fn store_pair(self, other: Self, a: *mut Self::Real, b: *mut Self::Real) {
            // SAFETY: a vector is exactly its two halves, and two halves are the caller's range.
            unsafe {
                let [a0, b0, a1, b1] = core::mem::transmute::<[Self; 2], [$half; 4]>([self, other]);
                for (to, low, high) in [(a.cast::<$half>(), a0, a1), (b.cast(), b0, b1)] {
                    to.write_unaligned(low);
                    to.add(1).write_unaligned(high);
                }
            }
        }
    };
}
use in_parts;

#[inline(always)]
pub fn prefetch(address: *const u8) {
    // SAFETY: every x86-64 processor has this instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
}
