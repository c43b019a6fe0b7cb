//! AVX2's vectors again, with its commonest intrinsics replaced, for a build with no optimiser.
//!
//! Such a build inlines no intrinsic, and passes each vector through memory as two halves. The intrinsic then loads it
//! whole, which has to wait for both stores to retire. These take the halves as they were stored, and so do not wait.

use core::arch::asm;
use core::arch::x86_64::*;
use core::mem::transmute;

use super::avx2::{first_bytes, two_segments, vectors};
use super::{Avx2, in_parts, vector, words};

vectors!();

/// Each replaces its first argument. The instruction has that in `xmm0`, any third in `xmm1`, and the second last.
macro_rules! by_halves {
    ($($name:ident($vector:ty $(, $third:ident)?) = $instruction:literal;)*) => {$(
        unsafe fn $name(mut a: $vector, b: $vector $(, $third: $vector)?) -> $vector {
            // SAFETY: the caller has AVX2 and FMA, as for the intrinsic, and these are its own arguments.
            unsafe {
                asm!(
                    ".irp half, 0, 16",
                    "vmovups xmm0, [{0} + \\half]",
                    $(concat!("vmovups xmm1, [{2} + \\half] # ", stringify!($third)),)?
                    concat!($instruction, ", [{1} + \\half]"),
                    "vmovups [{0} + \\half], xmm0",
                    ".endr",
                    in(reg) &raw mut a,
                    in(reg) &raw const b,
                    $(in(reg) &raw const $third,)?
                    out("xmm0") _,
                    out("xmm1") _,
                    options(nostack, preserves_flags),
                );
            }
            a
        }
    )*};
}

by_halves! {
    _mm256_add_ps(__m256) = "vaddps xmm0, xmm0";
    _mm256_sub_ps(__m256) = "vsubps xmm0, xmm0";
    _mm256_mul_ps(__m256) = "vmulps xmm0, xmm0";
    _mm256_fmadd_ps(__m256, c) = "vfmadd132ps xmm0, xmm1";
    _mm256_fnmadd_ps(__m256, c) = "vfnmadd132ps xmm0, xmm1";
    _mm256_fmsub_ps(__m256, c) = "vfmsub132ps xmm0, xmm1";
    _mm256_unpacklo_ps(__m256) = "vunpcklps xmm0, xmm0";
    _mm256_unpackhi_ps(__m256) = "vunpckhps xmm0, xmm0";
    _mm256_add_pd(__m256d) = "vaddpd xmm0, xmm0";
    _mm256_sub_pd(__m256d) = "vsubpd xmm0, xmm0";
    _mm256_mul_pd(__m256d) = "vmulpd xmm0, xmm0";
    _mm256_fmadd_pd(__m256d, c) = "vfmadd132pd xmm0, xmm1";
    _mm256_fnmadd_pd(__m256d, c) = "vfnmadd132pd xmm0, xmm1";
    _mm256_fmsub_pd(__m256d, c) = "vfmsub132pd xmm0, xmm1";
    _mm256_unpacklo_pd(__m256d) = "vunpcklpd xmm0, xmm0";
    _mm256_unpackhi_pd(__m256d) = "vunpckhpd xmm0, xmm0";
}

/// Only for the low halves of both, or their high ones.
macro_rules! halves {
    ($($name:ident($vector:ty)),*) => {$(
        #[inline(always)]
        unsafe fn $name<const WHICH: i32>(a: $vector, b: $vector) -> $vector {
            const { assert!(WHICH == 0x20 || WHICH == 0x31) };
            // SAFETY: a vector is just its two halves.
            unsafe {
                let (a, b) = (transmute::<$vector, [__m128; 2]>(a), transmute::<$vector, [__m128; 2]>(b));
                transmute::<[__m128; 2], $vector>([a[WHICH as usize & 1], b[WHICH as usize & 1]])
            }
        }
    )*};
}

halves!(_mm256_permute2f128_ps(__m256), _mm256_permute2f128_pd(__m256d));

macro_rules! splat {
    ($name:ident($real:ty) -> $vector:ty = $instruction:literal) => {
        unsafe fn $name(value: $real) -> $vector {
            let mut vector = core::mem::MaybeUninit::uninit();
            // SAFETY: the caller has AVX2, and both halves are written.
            unsafe {
                asm!(
                    concat!($instruction, " {1}, {1}"),
                    "vmovups [{0}], {1}",
                    "vmovups [{0} + 16], {1}",
                    in(reg) &raw mut vector,
                    inout(xmm_reg) value => _,
                    options(nostack, preserves_flags),
                );
                transmute::<core::mem::MaybeUninit<$vector>, $vector>(vector)
            }
        }
    };
}

splat!(_mm256_set1_ps(f32) -> __m256 = "vbroadcastss");
splat!(_mm256_set1_pd(f64) -> __m256d = "vmovddup");
