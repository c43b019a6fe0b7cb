//! [`Vector`] for `fearless_simd`'s 128-bit vectors: NEON, WebAssembly and plain arrays.

use fearless_simd::{Simd, f32x4, f64x2, prelude::*};

use super::{Lanes, SEGMENT_BYTES, Vector, VectorSet};

macro_rules! one_segment {
    ($vector:ident of $real:ty) => {
        // SAFETY: it is a register and a token of no size.
        unsafe impl<S: Simd> Vector for $vector<S> {
            type Real = $real;
            type Token = S;
            type Lanes = Lanes<{ SEGMENT_BYTES / size_of::<$real>() }>;
            const SET: VectorSet = VectorSet::BASELINE;

            #[inline(always)]
            fn with_features<R>(token: S, body: impl FnOnce() -> R) -> R {
                token.vectorize(body)
            }

            #[inline(always)]
            fn token(self) -> S {
                self.simd
            }

            #[inline(always)]
            fn splat(token: S, value: $real) -> Self {
                SimdBase::splat(token, value)
            }

            #[inline(always)]
            fn constant(self, value: f64) -> Self {
                SimdBase::splat(self.simd, value as $real)
            }

            #[inline(always)]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                SimdFloat::mul_add(self, factor, term)
            }

            #[inline(always)]
            fn zip_in_segments(self, other: Self) -> (Self, Self) {
                self.interleave(other)
            }

            #[inline(always)]
            fn unzip_in_segments(self, other: Self) -> (Self, Self) {
                self.deinterleave(other)
            }
        }
    };
}

one_segment!(f32x4 of f32);
one_segment!(f64x2 of f64);
