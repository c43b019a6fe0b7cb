//! The vectors of AVX2, with FMA.

use core::arch::x86_64::*;
use core::mem::transmute;

use super::{Avx2, in_parts, vector, words};

/// All ones in the first `bytes` bytes, which are whole 32-bit words.
#[inline(always)]
pub(super) fn first_bytes(_token: Avx2, bytes: usize) -> __m256i {
    // SAFETY: the token proves AVX2.
    unsafe {
        let offsets = _mm256_setr_epi32(0, 4, 8, 12, 16, 20, 24, 28);
        _mm256_cmpgt_epi32(_mm256_set1_epi32(bytes as i32), offsets)
    }
}

macro_rules! two_segments {
    ($negated_mul_add:ident, $mul_sub:ident, reversed by $order:literal) => {
        #[inline(always)]
        fn negated_mul_add(self, factor: Self, term: Self) -> Self {
            // SAFETY: the vectors prove FMA.
            Self(unsafe { $negated_mul_add(self.0, factor.0, term.0) })
        }

        #[inline(always)]
        fn mul_sub(self, factor: Self, term: Self) -> Self {
            // SAFETY: the vectors prove FMA.
            Self(unsafe { $mul_sub(self.0, factor.0, term.0) })
        }

        #[inline(always)]
        fn reversed_pairs(self) -> Self {
            // SAFETY: the vector proves AVX2, and any 256 bits are a valid register.
            unsafe {
                transmute::<__m256d, Self>(_mm256_permute4x64_pd::<$order>(transmute::<
                    Self,
                    __m256d,
                >(self)))
            }
        }

        in_parts!([0, 1], __m128, |low, high| transmute::<__m256, Self>(_mm256_setr_m128(
            low, high
        )));

        #[inline(always)]
        fn permuted(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
            // SAFETY: the vectors prove AVX2, and any 256 bits are a valid register.
            unsafe {
                let [a, b] = transmute::<[Self; 2], [__m256; 2]>([self, other]);
                let words = transmute::<[i32; 8], __m256i>(words::<Self::Real, 8>(source));
                let takes_other = _mm256_castsi256_ps(_mm256_slli_epi32::<28>(words));
                let a = _mm256_permutevar8x32_ps(a, words);
                let b = _mm256_permutevar8x32_ps(b, words);
                transmute::<__m256, Self>(_mm256_blendv_ps(a, b, takes_other))
            }
        }

        #[inline(always)]
        fn looked_up(self, places: Self) -> Self {
            // SAFETY: the vectors prove the instructions, and any 256 bits are a valid register.
            unsafe {
                let [a, places] = transmute::<[Self; 2], [__m256; 2]>([self, places]);
                transmute::<__m256, Self>(_mm256_permutevar8x32_ps(a, _mm256_castps_si256(places)))
            }
        }

        #[inline(always)]
        unsafe fn load_near(token: Avx2, from: *const Self::Real, offset: usize) -> Self {
            let (size, shift) = (size_of::<Self::Real>(), offset % (Self::LANES / 2));
            // SAFETY: the token proves AVX2, and a segment divides `NEAR`.
            unsafe {
                let early = Self::load(token, from.add(offset - shift));
                if shift == 0 {
                    return early;
                }
                let late = Self::load(token, from.add(offset - shift + Self::LANES / 2));
                let [early, late] = transmute::<[Self; 2], [__m256i; 2]>([early, late]);
                transmute::<__m256i, Self>(match shift * size {
                    4 => _mm256_alignr_epi8::<4>(late, early),
                    8 => _mm256_alignr_epi8::<8>(late, early),
                    _ => _mm256_alignr_epi8::<12>(late, early),
                })
            }
        }

        #[inline(always)]
        unsafe fn load_first(token: Avx2, from: *const Self::Real, count: usize) -> Self {
            let mask = first_bytes(token, count * size_of::<Self::Real>());
            // SAFETY: the token proves AVX2, and the mask covers just `count` numbers.
            unsafe { transmute::<__m256, Self>(_mm256_maskload_ps(from.cast(), mask)) }
        }

        #[inline(always)]
        unsafe fn store_first(self, to: *mut Self::Real, count: usize) {
            let mask = first_bytes(self.token(), count * size_of::<Self::Real>());
            // SAFETY: the vector proves AVX2, and the mask covers just `count` numbers.
            unsafe { _mm256_maskstore_ps(to.cast(), mask, transmute::<Self, __m256>(self)) }
        }
    };
}
pub(super) use two_segments;

/// Defines both vectors, from the intrinsics that are in scope.
macro_rules! vectors {
    () => {
        vector! {
            F32x8(__m256) of f32, Avx2 with Avx2;
            _mm256_set1_ps, _mm256_add_ps, _mm256_sub_ps, _mm256_mul_ps, |a, b, c| _mm256_fmadd_ps(a, b, c);
            swap_pairs: |a| _mm256_permute_ps::<0xb1>(a);
            zip_in_segments: _mm256_unpacklo_ps, _mm256_unpackhi_ps;
            unzip_in_segments: _mm256_shuffle_ps::<0x88>, _mm256_shuffle_ps::<0xdd>;
            zip_pairs: _mm256_shuffle_ps::<0x44>, _mm256_shuffle_ps::<0xee>;
            trade_halves: _mm256_permute2f128_ps::<0x20>, _mm256_permute2f128_ps::<0x31>;
            { two_segments!(_mm256_fnmadd_ps, _mm256_fmsub_ps, reversed by 0x1b); }
        }

        vector! {
            F64x4(__m256d) of f64, Avx2 with Avx2;
            _mm256_set1_pd, _mm256_add_pd, _mm256_sub_pd, _mm256_mul_pd, |a, b, c| _mm256_fmadd_pd(a, b, c);
            swap_pairs: |a| _mm256_permute_pd::<0x5>(a);
            zip_in_segments: _mm256_unpacklo_pd, _mm256_unpackhi_pd;
            unzip_in_segments: _mm256_unpacklo_pd, _mm256_unpackhi_pd;
            trade_halves: _mm256_permute2f128_pd::<0x20>, _mm256_permute2f128_pd::<0x31>;
            { two_segments!(_mm256_fnmadd_pd, _mm256_fmsub_pd, reversed by 0x4e); }
        }
    };
}
pub(super) use vectors;

vectors!();
