//! The vectors that only some x86-64 processors have.

mod avx2;
pub mod avx512;

use core::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};

#[inline(always)]
pub fn prefetch(address: *const u8) {
    // SAFETY: every x86-64 processor has this instruction, and it never faults.
    unsafe { _mm_prefetch::<_MM_HINT_T1>(address.cast()) }
}
