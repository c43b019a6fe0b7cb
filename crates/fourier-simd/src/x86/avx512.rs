//! The vectors of AVX-512.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::{Avx512, in_parts, vector, words};
use crate::NEAR;

macro_rules! four_segments {
    ($load_masked:ident, $store_masked:ident) => {
        #[inline(always)]
        fn trade_segments(self, other: Self) -> (Self, Self) {
            // SAFETY: the vectors prove AVX-512F, and any 512 bits are a valid register.
            unsafe {
                let [a, b] = transmute::<[Self; 2], [__m512d; 2]>([self, other]);
                let even =
                    _mm512_permutex2var_pd(a, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), b);
                let odd =
                    _mm512_permutex2var_pd(a, _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), b);
                transmute::<[__m512d; 2], [Self; 2]>([even, odd]).into()
            }
        }

        #[inline(always)]
        fn permuted(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
            // SAFETY: as for `trade_segments`.
            unsafe {
                let [a, b] = transmute::<[Self; 2], [__m512; 2]>([self, other]);
                let words = transmute::<[i32; 16], __m512i>(words::<Self::Real, 16>(source));
                transmute::<__m512, Self>(_mm512_permutex2var_ps(a, words, b))
            }
        }

        in_parts!([0, 1, 2, 3], __m256d, |low, high| {
            transmute::<__m512d, Self>(_mm512_insertf64x4::<1>(_mm512_castpd256_pd512(low), high))
        });

        #[inline(always)]
        fn looked_up(self, places: Self) -> Self {
            // SAFETY: the vectors prove the instructions, and any 512 bits are a valid register.
            unsafe {
                let [a, places] = transmute::<[Self; 2], [__m512; 2]>([self, places]);
                transmute::<__m512, Self>(_mm512_permutexvar_ps(_mm512_castps_si512(places), a))
            }
        }

        #[inline(always)]
        unsafe fn load_near(token: Avx512, from: *const Self::Real, offset: usize) -> Self {
            let shift = offset % NEAR;
            // SAFETY: the loads are at the multiples on either side.
            unsafe {
                let early = Self::load(token, from.add(offset - shift));
                if shift == 0 {
                    return early;
                }
                let source = |lane| {
                    lane + shift + if lane + shift < Self::LANES { 0 } else { Self::LANES - NEAR }
                };
                early.permuted(Self::load(token, from.add(offset - shift + NEAR)), source)
            }
        }

        #[inline(always)]
        unsafe fn load_first(_token: Avx512, from: *const Self::Real, count: usize) -> Self {
            // SAFETY: the token proves AVX-512F, and the mask covers just `count` numbers.
            Self(unsafe { $load_masked(((1_u32 << count) - 1) as _, from) })
        }

        #[inline(always)]
        unsafe fn store_first(self, to: *mut Self::Real, count: usize) {
            // SAFETY: the vector proves AVX-512F, and the mask covers just `count` numbers.
            unsafe { $store_masked(to, ((1_u32 << count) - 1) as _, self.0) }
        }
    };
}

vector! {
    F32x16(__m512) of f32, Avx512 with Avx512;
    _mm512_set1_ps, _mm512_add_ps, _mm512_sub_ps, _mm512_mul_ps, |a, b, c| _mm512_fmadd_ps(a, b, c);
    swap_pairs: |a| _mm512_permute_ps::<0xb1>(a);
    zip_in_segments: _mm512_unpacklo_ps, _mm512_unpackhi_ps;
    unzip_in_segments: _mm512_shuffle_ps::<0x88>, _mm512_shuffle_ps::<0xdd>;
    zip_pairs: _mm512_shuffle_ps::<0x44>, _mm512_shuffle_ps::<0xee>;
    trade_halves: _mm512_shuffle_f32x4::<0x44>, _mm512_shuffle_f32x4::<0xee>;
    { four_segments!(_mm512_maskz_loadu_ps, _mm512_mask_storeu_ps); }
}

vector! {
    F64x8(__m512d) of f64, Avx512 with Avx512;
    _mm512_set1_pd, _mm512_add_pd, _mm512_sub_pd, _mm512_mul_pd, |a, b, c| _mm512_fmadd_pd(a, b, c);
    swap_pairs: |a| _mm512_permute_pd::<0x55>(a);
    zip_in_segments: _mm512_unpacklo_pd, _mm512_unpackhi_pd;
    unzip_in_segments: _mm512_unpacklo_pd, _mm512_unpackhi_pd;
    trade_halves: _mm512_shuffle_f64x2::<0x44>, _mm512_shuffle_f64x2::<0xee>;
    { four_segments!(_mm512_maskz_loadu_pd, _mm512_mask_storeu_pd); }
}
