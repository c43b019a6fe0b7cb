//! One interface to vectors of `f32` and of `f64`.
//!
//! A vector is 512 bits on every processor: one register, two or four. Narrow machines thereby get
//! independent work to overlap, and all machines add the same numbers in the same order.

use std::ops::{Add, Sub};

use fearless_simd::prelude::*;
use fearless_simd::{f32x8, f32x16, f64x8};

use crate::Float;

pub const F64_ATANH_SERIES: &[f64] = &[
    0.151136808935312,
    0.15284232657100633,
    0.18184588603804439,
    0.22222183180681265,
    0.2857142883267973,
    0.3999999999934565,
    0.6666666666666693,
];

pub trait Vector: SimdFloat<Self::Isa, Element: Float> {
    type Isa: Simd;

    /// The number of stored bits in the significand.
    const FRACTION_BITS: u32;
    /// The stored exponent of 1.
    const BIAS: i32;
    /// (2·atanh s − 2s)/s³ as a polynomial in s², for |s| ≤ 1/5. Chebyshev fit, highest power first.
    const ATANH_SERIES: &[f64];
    /// (eʳ − 1 − r)/r² as a polynomial in r, for |r| ≤ 0.347. Chebyshev fit, highest power first.
    const EXP_SERIES: &[f64];

    /// A vector like this one with `value` in every lane.
    fn constant(self, value: f64) -> Self;

    /// Integers like this vector's bits with `value` in every lane.
    fn integer(self, value: u64) -> Self::Bits;

    /// This where `mask` is set, and 0 elsewhere: one instruction, where `select` takes two.
    fn only_where(self, mask: Self::Mask) -> Self;

    /// The lanes in double precision, added in pairs if there are sixteen.
    fn to_f64x8(self) -> f64x8<Self::Isa>;

    #[inline(always)]
    fn is_zero(self) -> Self::Mask {
        self.simd_eq(self.constant(0.0))
    }

    /// Horner's rule in x², on pairs of coefficients, which halves the chain of dependent steps.
    #[inline(always)]
    fn polynomial(self, coefficients: &[f64]) -> Self {
        let (leading, pairs) = coefficients.split_at(2 - coefficients.len() % 2);
        let mut value = self.constant(leading[0]);
        if let Some(&second) = leading.get(1) {
            value = value.mul_add(self, self.constant(second));
        }
        for pair in pairs.chunks_exact(2) {
            let linear = self.mul_add(self.constant(pair[0]), self.constant(pair[1]));
            value = value.mul_add(self * self, linear);
        }
        value
    }
}

impl<S: Simd> Vector for f32x16<S> {
    type Isa = S;

    const FRACTION_BITS: u32 = 23;
    const BIAS: i32 = 127;
    const ATANH_SERIES: &[f64] = &[0.299556043, 0.399790177, 0.666667134];
    const EXP_SERIES: &[f64] = &[0.00139262681, 0.00836324667, 0.0416665541, 0.166665766, 0.5];

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.simd, value as f32)
    }

    #[inline(always)]
    fn integer(self, value: u64) -> Self::Bits {
        Self::Bits::splat(self.simd, value as u32)
    }

    #[inline(always)]
    fn only_where(self, mask: Self::Mask) -> Self {
        Self::from_bits(self.to_bits() & mask.to_vector().cast_unsigned())
    }

    #[inline(always)]
    fn to_f64x8(self) -> f64x8<S> {
        let (low, high) = self.widen();
        low + high
    }
}

impl<S: Simd> Vector for f64x8<S> {
    type Isa = S;

    const FRACTION_BITS: u32 = 52;
    const BIAS: i32 = 1023;
    const ATANH_SERIES: &[f64] = F64_ATANH_SERIES;
    const EXP_SERIES: &[f64] = &[
        2.5100494788905042e-8,
        2.76202305675069e-7,
        2.7557268229963227e-6,
        2.4801520996825697e-5,
        0.00019841269863201828,
        0.0013888888917406447,
        0.008333333333330032,
        0.04166666666662374,
        0.16666666666666669,
        0.5000000000000001,
    ];

    #[inline(always)]
    fn constant(self, value: f64) -> Self {
        Self::splat(self.simd, value)
    }

    #[inline(always)]
    fn integer(self, value: u64) -> Self::Bits {
        Self::Bits::splat(self.simd, value)
    }

    #[inline(always)]
    fn only_where(self, mask: Self::Mask) -> Self {
        Self::from_bits(self.to_bits() & mask.to_vector().cast_unsigned())
    }

    #[inline(always)]
    fn to_f64x8(self) -> Self {
        self
    }
}

/// A vector that can be filled from exactly `LEN` values of type `T`.
pub trait Load<T>: Vector {
    fn load(simd: Self::Isa, values: &[T]) -> Self;
}

impl<S: Simd> Load<f32> for f32x16<S> {
    #[inline(always)]
    fn load(simd: S, values: &[f32]) -> Self {
        Self::from_slice(simd, values)
    }
}

impl<S: Simd> Load<f64> for f64x8<S> {
    #[inline(always)]
    fn load(simd: S, values: &[f64]) -> Self {
        Self::from_slice(simd, values)
    }
}

impl<S: Simd> Load<f32> for f64x8<S> {
    #[inline(always)]
    fn load(simd: S, values: &[f32]) -> Self {
        let (low, high) = f32x8::from_slice(simd, values).widen();
        low.combine(high)
    }
}

/// The rounded sum of two numbers or vectors, and exactly what the rounding lost (Knuth).
#[inline(always)]
pub fn two_sum<T: Copy + Add<Output = T> + Sub<Output = T>>(a: T, b: T) -> (T, T) {
    let sum = a + b;
    let b_kept = sum - a;
    (sum, (a - (sum - b_kept)) + (b - b_kept))
}

/// 2ᵉ, for an exponent in the normal range.
#[inline(always)]
pub const fn power_of_two(exponent: i32) -> f64 {
    f64::from_bits(((exponent + 1023) as u64) << 52)
}
