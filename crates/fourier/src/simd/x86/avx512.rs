//! [`Vector`] for AVX-512.
//!
//! `fearless_simd` offers 512-bit vectors only from Ice Lake on, for the sake of byte operations
//! that a transform never uses. Asking for AVX-512F alone brings in Skylake and Cascade Lake too.

use core::arch::x86_64::*;
use core::mem::transmute;
use core::ops::{Add, Mul, Sub};

use super::in_parts;
use crate::simd::{Isa, Vector};

/// Proof that the processor has AVX-512F.
#[derive(Clone, Copy)]
pub struct Avx512(());

impl Avx512 {
    pub fn detect() -> Option<Self> {
        #[cfg(feature = "std")]
        let present = std::is_x86_feature_detected!("avx512f");
        #[cfg(not(feature = "std"))]
        let present = cfg!(target_feature = "avx512f");
        present.then_some(Self(()))
    }
}

macro_rules! four_blocks {
    (
        $vector:ident($register:ty) of $real:ty;
        $splat:ident, $mul_add:ident, $load_masked:ident, $store_masked:ident;
        $($operator:ident::$method:ident: $intrinsic:ident),*;
        $($shuffle:ident: $low:expr, $high:expr;)*
    ) => {
        /// Every way to make one of these takes the token, so holding one is proof too.
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $vector($register);

        $(impl $operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the vectors prove AVX-512F.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        })*

        // SAFETY: it is a register and nothing else.
        unsafe impl Vector for $vector {
            type Real = $real;
            type Token = Avx512;
            const ISA: Isa = Isa::Avx512;

            #[inline(always)]
            fn with_features<R>(_token: Avx512, body: impl FnOnce() -> R) -> R {
                #[target_feature(enable = "avx512f")]
                fn with_avx512<R>(body: impl FnOnce() -> R) -> R {
                    body()
                }
                // SAFETY: the token proves AVX-512F.
                unsafe { with_avx512(body) }
            }

            #[inline(always)]
            fn token(self) -> Avx512 {
                Avx512(())
            }

            #[inline(always)]
            fn splat(_token: Avx512, value: $real) -> Self {
                // SAFETY: the token proves AVX-512F.
                Self(unsafe { $splat(value) })
            }

            #[inline(always)]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                // SAFETY: the vectors prove AVX-512F.
                Self(unsafe { $mul_add(self.0, factor.0, term.0) })
            }

            $(#[inline(always)]
            fn $shuffle(self, other: Self) -> (Self, Self) {
                // SAFETY: the vectors prove AVX-512F.
                unsafe { (Self($low(self.0, other.0)), Self($high(self.0, other.0))) }
            })*

            #[inline(always)]
            fn trade_blocks(self, other: Self) -> (Self, Self) {
                // SAFETY: the vectors prove AVX-512F, and any 512 bits are a valid register.
                unsafe {
                    let [a, b] = transmute::<[Self; 2], [__m512d; 2]>([self, other]);
                    let even = _mm512_permutex2var_pd(a, _mm512_setr_epi64(0, 1, 8, 9, 4, 5, 12, 13), b);
                    let odd = _mm512_permutex2var_pd(a, _mm512_setr_epi64(2, 3, 10, 11, 6, 7, 14, 15), b);
                    transmute::<[__m512d; 2], [Self; 2]>([even, odd]).into()
                }
            }

            in_parts!([0, 1, 2, 3], __m256d, |_, low, high| {
                transmute::<__m512d, Self>(_mm512_insertf64x4::<1>(_mm512_castpd256_pd512(low), high))
            });

            #[inline(always)]
            unsafe fn load_first(_token: Avx512, from: *const $real, count: usize) -> Self {
                // SAFETY: the token proves AVX-512F, and the mask covers just the caller's range.
                Self(unsafe { $load_masked(((1_u32 << count) - 1) as _, from) })
            }

            #[inline(always)]
            unsafe fn store_first(self, to: *mut $real, count: usize) {
                // SAFETY: the vector proves AVX-512F, and the mask covers just the caller's range.
                unsafe { $store_masked(to, ((1_u32 << count) - 1) as _, self.0) }
            }
        }
    };
}

four_blocks! {
    F32x16(__m512) of f32;
    _mm512_set1_ps, _mm512_fmadd_ps, _mm512_maskz_loadu_ps, _mm512_mask_storeu_ps;
    Add::add: _mm512_add_ps, Sub::sub: _mm512_sub_ps, Mul::mul: _mm512_mul_ps;
    zip_in_blocks: _mm512_unpacklo_ps, _mm512_unpackhi_ps;
    unzip_in_blocks: _mm512_shuffle_ps::<0x88>, _mm512_shuffle_ps::<0xdd>;
    trade_halves: _mm512_shuffle_f32x4::<0x44>, _mm512_shuffle_f32x4::<0xee>;
}

four_blocks! {
    F64x8(__m512d) of f64;
    _mm512_set1_pd, _mm512_fmadd_pd, _mm512_maskz_loadu_pd, _mm512_mask_storeu_pd;
    Add::add: _mm512_add_pd, Sub::sub: _mm512_sub_pd, Mul::mul: _mm512_mul_pd;
    zip_in_blocks: _mm512_unpacklo_pd, _mm512_unpackhi_pd;
    unzip_in_blocks: _mm512_unpacklo_pd, _mm512_unpackhi_pd;
    trade_halves: _mm512_shuffle_f64x2::<0x44>, _mm512_shuffle_f64x2::<0xee>;
}
