//! [`Math`] for the vectors of x86-64.
//!
//! Every way to make a vector, a mask or bits takes the token or another of them, so holding one is proof of the
//! instructions. That is the whole safety argument for the intrinsics.

use core::arch::x86_64::*;
use core::mem::transmute;
use core::ops::{Add, BitAnd, BitOr, Div, Not, Shl, Shr, Sub};

use super::{Avx2, Avx512, Sse2, avx2, avx512, sse2};
use crate::vector::read;
use crate::{Mask, Math, Vectors};

/// The lanes of a `V` as integers.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Bits<V>(V);

/// A comparison of `V`s: a register whose lanes are all ones or all zeros, or with AVX-512 a bit for each lane.
#[derive(Clone, Copy)]
pub struct Flags<R>(R);

/// Defines methods whose bodies are intrinsics.
macro_rules! intrinsics {
    ($(fn $name:ident $arguments:tt -> $result:ty { $($body:tt)* })*) => {$(
        #[inline(always)]
        #[allow(unused_unsafe, clippy::missing_transmute_annotations, reason = "it serves every register")]
        fn $name $arguments -> $result {
            // SAFETY: an argument proves the instructions, and any bits are a valid register.
            unsafe { $($body)* }
        }
    )*};
}

/// Operators on any type that is one register, by intrinsics for any register of that size.
macro_rules! operators {
    ($type:ty: $($operator:ident::$method:ident = $intrinsic:ident),*) => {$(
        impl $operator for $type {
            type Output = Self;
            intrinsics!(fn $method(self, other: Self) -> Self { transmute($intrinsic(transmute(self), transmute(other))) });
        }
    )*};
}

macro_rules! math {
    (
        $vector:ty, $flags:ty;
        $div:ident $sqrt:ident $min:ident $max:ident $equal:expr, $less:expr, $at_least:expr;
        $splat:ident $add:ident $sub:ident $shl:ident $shr:ident $and:ident $or:ident $max_bytes:ident;
        select: |$mask:ident, $yes:ident, $no:ident| $select:expr;
        only_where: $only:expr;
        bits: $bits:expr;
        to_doubles: |$this:ident| $doubles:expr;
        singles: |$from:ident| $singles:expr;
        $(octaves: $convert:ident $sra:ident;)?
        $(halves: $halves:expr;)?
    ) => {
        operators!($vector: Div::div = $div);
        operators!(Bits<$vector>: Add::add = $add, Sub::sub = $sub, BitAnd::bitand = $and, BitOr::bitor = $or);

        impl Shl<u32> for Bits<$vector> {
            type Output = Self;
            intrinsics!(fn shl(self, by: u32) -> Self { transmute($shl(transmute(self), _mm_cvtsi32_si128(by as i32))) });
        }

        impl Shr<u32> for Bits<$vector> {
            type Output = Self;
            intrinsics!(fn shr(self, by: u32) -> Self { transmute($shr(transmute(self), _mm_cvtsi32_si128(by as i32))) });
        }

        impl Mask<$vector> for Flags<$flags> {
            intrinsics! {
                fn select(self, yes: $vector, no: $vector) -> $vector {
                    let ($mask, $yes, $no) = (self.0, yes.0, no.0);
                    transmute($select)
                }
                fn any_true(self) -> bool { $bits(self.0) != 0 }
            }
        }

        impl Math for $vector {
            type Mask = Flags<$flags>;
            type Bits = Bits<Self>;

            intrinsics! {
                fn integer(self, value: u64) -> Bits<Self> { transmute($splat(value as _)) }
                fn to_bits(self) -> Bits<Self> { Bits(self) }
                fn from_bits(bits: Bits<Self>) -> Self { bits.0 }
                fn max_bytes(self, other: Self) -> Self { transmute($max_bytes(transmute(self), transmute(other))) }
                fn sqrt(self) -> Self { Self($sqrt(self.0)) }
                fn min(self, other: Self) -> Self { Self($min(self.0, other.0)) }
                fn max(self, other: Self) -> Self { Self($max(self.0, other.0)) }
                fn simd_eq(self, other: Self) -> Self::Mask { Flags($equal(self.0, other.0)) }
                fn simd_lt(self, other: Self) -> Self::Mask { Flags($less(self.0, other.0)) }
                fn simd_ge(self, other: Self) -> Self::Mask { Flags($at_least(self.0, other.0)) }
                fn only_where(self, mask: Self::Mask) -> Self { Self($only(mask.0, self.0)) }
                fn to_doubles(self) -> <Self::Token as Vectors>::F64 {
                    let $this = self.0;
                    transmute($doubles)
                }
                $(fn octaves(self, bits: Bits<Self>) -> Self { Self($convert($sra::<23>(transmute(bits)))) })?
            }

            #[inline(always)]
            unsafe fn load_singles(_: Self::Token, $from: *const f32) -> Self {
                // SAFETY: the token proves the instructions, which read one number for each lane.
                Self(unsafe { $singles })
            }

            $(#[inline(always)]
            unsafe fn load_halves(_: Self::Token, from: *const u16) -> Option<Self> {
                // SAFETY: as for `load_singles`.
                Some(Self(unsafe { $halves(read(from.cast())) }))
            })?
        }
    };
}

macro_rules! flags {
    ($($register:ty: $and:expr, $or:expr, |$this:ident| $not:expr;)*) => {$(
        impl BitAnd for Flags<$register> {
            type Output = Self;
            intrinsics!(fn bitand(self, other: Self) -> Self { Self($and(self.0, other.0)) });
        }

        impl BitOr for Flags<$register> {
            type Output = Self;
            intrinsics!(fn bitor(self, other: Self) -> Self { Self($or(self.0, other.0)) });
        }

        impl Not for Flags<$register> {
            type Output = Self;
            intrinsics! {
                fn not(self) -> Self {
                    let $this = self.0;
                    Self($not)
                }
            }
        }
    )*};
}

flags! {
    __m128: _mm_and_ps, _mm_or_ps, |a| _mm_xor_ps(a, transmute([!0_u64; 2]));
    __m128d: _mm_and_pd, _mm_or_pd, |a| _mm_xor_pd(a, transmute([!0_u64; 2]));
    __m256: _mm256_and_ps, _mm256_or_ps, |a| _mm256_xor_ps(a, transmute([!0_u64; 4]));
    __m256d: _mm256_and_pd, _mm256_or_pd, |a| _mm256_xor_pd(a, transmute([!0_u64; 4]));
    __mmask16: BitAnd::bitand, BitOr::bitor, |a| !a;
    __mmask8: BitAnd::bitand, BitOr::bitor, |a| !a;
}

impl Vectors for Sse2 {
    type F32 = sse2::F32x4;
    type F64 = sse2::F64x2;
}

math! {
    sse2::F32x4, __m128;
    _mm_div_ps _mm_sqrt_ps _mm_min_ps _mm_max_ps _mm_cmpeq_ps, _mm_cmplt_ps, _mm_cmpge_ps;
    _mm_set1_epi32 _mm_add_epi32 _mm_sub_epi32 _mm_sll_epi32 _mm_srl_epi32 _mm_and_si128 _mm_or_si128 _mm_max_epu8;
    select: |mask, yes, no| _mm_or_ps(_mm_and_ps(mask, yes), _mm_andnot_ps(mask, no));
    only_where: _mm_and_ps;
    bits: _mm_movemask_ps;
    to_doubles: |a| _mm_add_pd(_mm_cvtps_pd(a), _mm_cvtps_pd(_mm_movehl_ps(a, a)));
    singles: |from| read(from.cast());
    octaves: _mm_cvtepi32_ps _mm_srai_epi32;
}

math! {
    sse2::F64x2, __m128d;
    _mm_div_pd _mm_sqrt_pd _mm_min_pd _mm_max_pd _mm_cmpeq_pd, _mm_cmplt_pd, _mm_cmpge_pd;
    _mm_set1_epi64x _mm_add_epi64 _mm_sub_epi64 _mm_sll_epi64 _mm_srl_epi64 _mm_and_si128 _mm_or_si128 _mm_max_epu8;
    select: |mask, yes, no| _mm_or_pd(_mm_and_pd(mask, yes), _mm_andnot_pd(mask, no));
    only_where: _mm_and_pd;
    bits: _mm_movemask_pd;
    to_doubles: |a| a;
    singles: |from| _mm_cvtps_pd(_mm_castpd_ps(_mm_set_sd(read(from.cast()))));
}

impl Vectors for Avx2 {
    type F32 = avx2::F32x8;
    type F64 = avx2::F64x4;
}

math! {
    avx2::F32x8, __m256;
    _mm256_div_ps _mm256_sqrt_ps _mm256_min_ps _mm256_max_ps
    _mm256_cmp_ps::<_CMP_EQ_OQ>, _mm256_cmp_ps::<_CMP_LT_OQ>, _mm256_cmp_ps::<_CMP_GE_OQ>;
    _mm256_set1_epi32 _mm256_add_epi32 _mm256_sub_epi32 _mm256_sll_epi32 _mm256_srl_epi32
    _mm256_and_si256 _mm256_or_si256 _mm256_max_epu8;
    select: |mask, yes, no| _mm256_blendv_ps(no, yes, mask);
    only_where: _mm256_and_ps;
    bits: _mm256_movemask_ps;
    to_doubles: |a| _mm256_add_pd(_mm256_cvtps_pd(_mm256_castps256_ps128(a)), _mm256_cvtps_pd(_mm256_extractf128_ps::<1>(a)));
    singles: |from| read(from.cast());
    octaves: _mm256_cvtepi32_ps _mm256_srai_epi32;
    halves: _mm256_cvtph_ps;
}

math! {
    avx2::F64x4, __m256d;
    _mm256_div_pd _mm256_sqrt_pd _mm256_min_pd _mm256_max_pd
    _mm256_cmp_pd::<_CMP_EQ_OQ>, _mm256_cmp_pd::<_CMP_LT_OQ>, _mm256_cmp_pd::<_CMP_GE_OQ>;
    _mm256_set1_epi64x _mm256_add_epi64 _mm256_sub_epi64 _mm256_sll_epi64 _mm256_srl_epi64
    _mm256_and_si256 _mm256_or_si256 _mm256_max_epu8;
    select: |mask, yes, no| _mm256_blendv_pd(no, yes, mask);
    only_where: _mm256_and_pd;
    bits: _mm256_movemask_pd;
    to_doubles: |a| a;
    singles: |from| _mm256_cvtps_pd(read(from.cast()));
}

impl Vectors for Avx512 {
    type F32 = avx512::F32x16;
    type F64 = avx512::F64x8;
}

math! {
    avx512::F32x16, __mmask16;
    _mm512_div_ps _mm512_sqrt_ps _mm512_min_ps _mm512_max_ps
    _mm512_cmp_ps_mask::<_CMP_EQ_OQ>, _mm512_cmp_ps_mask::<_CMP_LT_OQ>, _mm512_cmp_ps_mask::<_CMP_GE_OQ>;
    _mm512_set1_epi32 _mm512_add_epi32 _mm512_sub_epi32 _mm512_sll_epi32 _mm512_srl_epi32
    _mm512_and_si512 _mm512_or_si512 _mm512_max_epu8;
    select: |mask, yes, no| _mm512_mask_blend_ps(mask, no, yes);
    only_where: _mm512_maskz_mov_ps;
    bits: u32::from;
    to_doubles: |a| {
        let high = _mm256_castpd_ps(_mm512_extractf64x4_pd::<1>(_mm512_castps_pd(a)));
        _mm512_add_pd(_mm512_cvtps_pd(_mm512_castps512_ps256(a)), _mm512_cvtps_pd(high))
    };
    singles: |from| read(from.cast());
    octaves: _mm512_cvtepi32_ps _mm512_srai_epi32;
    halves: _mm512_cvtph_ps;
}

math! {
    avx512::F64x8, __mmask8;
    _mm512_div_pd _mm512_sqrt_pd _mm512_min_pd _mm512_max_pd
    _mm512_cmp_pd_mask::<_CMP_EQ_OQ>, _mm512_cmp_pd_mask::<_CMP_LT_OQ>, _mm512_cmp_pd_mask::<_CMP_GE_OQ>;
    _mm512_set1_epi64 _mm512_add_epi64 _mm512_sub_epi64 _mm512_sll_epi64 _mm512_srl_epi64
    _mm512_and_si512 _mm512_or_si512 _mm512_max_epu8;
    select: |mask, yes, no| _mm512_mask_blend_pd(mask, no, yes);
    only_where: _mm512_maskz_mov_pd;
    bits: u32::from;
    to_doubles: |a| a;
    singles: |from| _mm512_cvtps_pd(read(from.cast()));
}
