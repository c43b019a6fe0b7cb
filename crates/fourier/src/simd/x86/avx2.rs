//! [`Vector`] for `fearless_simd`'s AVX2 vectors.
//!
//! The shuffles are intrinsics because the portable ones cross blocks, at twice the cost.

use core::arch::x86_64::*;

use fearless_simd::{Avx2, Simd, f32x8, f64x4, prelude::*};

use super::in_parts;
use crate::simd::portable::fearless_arithmetic;
use crate::simd::{Isa, Vector};

/// All ones in the first `bytes` bytes, which are whole 32-bit words.
#[inline(always)]
fn first_bytes(_token: Avx2, bytes: usize) -> __m256i {
    // SAFETY: the token proves AVX2.
    unsafe {
        let offsets = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
        _mm256_cmpgt_epi32(_mm256_set1_epi32(bytes as i32), offsets)
    }
}

macro_rules! two_blocks {
    ($vector:ident of $real:ty; $($shuffle:ident: $low:expr, $high:expr;)*) => {
        // SAFETY: it is a register and a token of no size.
        unsafe impl Vector for $vector<Avx2> {
            type Real = $real;
            type Token = Avx2;
            const ISA: Isa = Isa::Avx2;

            fearless_arithmetic!();

            $(#[inline(always)]
            fn $shuffle(self, other: Self) -> (Self, Self) {
                let (a, b) = (self.into(), other.into());
                // SAFETY: the vectors prove AVX2.
                unsafe { ($low(a, b).simd_into(self.simd), $high(a, b).simd_into(self.simd)) }
            })*

            in_parts!([0, 1], __m128, |token, low, high| f32x8::simd_from(token, _mm256_setr_m128(low, high)).bitcast());

            #[inline(always)]
            unsafe fn load_first(token: Avx2, from: *const $real, count: usize) -> Self {
                let mask = first_bytes(token, count * size_of::<$real>());
                // SAFETY: the token proves AVX2, and the mask covers just the caller's range.
                let words = unsafe { _mm256_maskload_ps(from.cast(), mask) };
                f32x8::simd_from(token, words).bitcast()
            }

            #[inline(always)]
            unsafe fn store_first(self, to: *mut $real, count: usize) {
                let mask = first_bytes(self.simd, count * size_of::<$real>());
                // SAFETY: the vector proves AVX2, and the mask covers just the caller's range.
                unsafe { _mm256_maskstore_ps(to.cast(), mask, self.bitcast::<f32x8<_>>().into()) }
            }
        }
    };
}

two_blocks! {
    f32x8 of f32;
    zip_in_blocks: _mm256_unpacklo_ps, _mm256_unpackhi_ps;
    unzip_in_blocks: _mm256_shuffle_ps::<0x88>, _mm256_shuffle_ps::<0xdd>;
    trade_halves: _mm256_permute2f128_ps::<0x20>, _mm256_permute2f128_ps::<0x31>;
}

two_blocks! {
    f64x4 of f64;
    zip_in_blocks: _mm256_unpacklo_pd, _mm256_unpackhi_pd;
    unzip_in_blocks: _mm256_unpacklo_pd, _mm256_unpackhi_pd;
    trade_halves: _mm256_permute2f128_pd::<0x20>, _mm256_permute2f128_pd::<0x31>;
}
