//! [`Vector`] for `fearless_simd`'s 128-bit vectors: SSE2, NEON, WebAssembly and plain arrays.

use fearless_simd::{Simd, f32x4, f64x2, prelude::*};

use super::{Isa, Vector};

/// The methods of [`Vector`] that every `fearless_simd` vector has under another name.
macro_rules! fearless_arithmetic {
    () => {
        #[inline(always)]
        fn with_features<R>(token: Self::Token, body: impl FnOnce() -> R) -> R {
            token.vectorize(body)
        }

        #[inline(always)]
        fn token(self) -> Self::Token {
            self.simd
        }

        #[inline(always)]
        fn splat(token: Self::Token, value: Self::Real) -> Self {
            SimdBase::splat(token, value)
        }

        #[inline(always)]
        fn mul_add(self, factor: Self, term: Self) -> Self {
            SimdFloat::mul_add(self, factor, term)
        }
    };
}
#[cfg(target_arch = "x86_64")]
pub(super) use fearless_arithmetic;

macro_rules! one_block {
    ($vector:ident of $real:ty) => {
        // SAFETY: it is a register and a token of no size.
        unsafe impl<S: Simd> Vector for $vector<S> {
            type Real = $real;
            type Token = S;
            const ISA: Isa = Isa::Baseline;

            fearless_arithmetic!();

            #[inline(always)]
            fn zip_in_blocks(self, other: Self) -> (Self, Self) {
                self.interleave(other)
            }

            #[inline(always)]
            fn unzip_in_blocks(self, other: Self) -> (Self, Self) {
                self.deinterleave(other)
            }
        }
    };
}

one_block!(f32x4 of f32);
one_block!(f64x2 of f64);
