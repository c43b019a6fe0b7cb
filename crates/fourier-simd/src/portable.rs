//! [`Vector`] and [`Math`] for `fearless_simd`'s 128-bit vectors: NEON, WebAssembly and plain arrays.

#![allow(unsafe_code, reason = "raw vector loads")]

use fearless_simd::{Simd, f32x4, f64x2, mask32x4, mask64x2, prelude::*, u32x4, u64x2};

use crate::{Isa, Lanes, Math, SEGMENT_BYTES, Vector, Vectors};

/// Methods that `fearless_simd` has under the same name.
macro_rules! forward {
    ($($owner:ident::$method:ident($($argument:ident),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: Self),*) -> $result {
            $owner::$method(self, $($argument),*)
        }
    )*};
}

macro_rules! one_segment {
    ($vector:ident of $real:ty, $mask:ident, $bits:ident, |$this:ident| $summed:expr, |$token:ident, $from:ident| $singles:expr) => {
        // SAFETY: it is a register and a token of no size.
        unsafe impl<S: Simd> Vector for $vector<S> {
            type Real = $real;
            type Token = S;
            type Lanes = Lanes<{ SEGMENT_BYTES / size_of::<$real>() }>;
            const ISA: Isa = Isa::Baseline;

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

        impl<S: Simd> Math for $vector<S> {
            type Mask = $mask<S>;
            type Bits = $bits<S>;

            forward! {
                SimdFloat::to_bits() -> $bits<S>;
                SimdFloat::sqrt() -> Self;
                SimdBase::min(other) -> Self;
                SimdBase::max(other) -> Self;
                SimdBase::simd_eq(other) -> $mask<S>;
                SimdBase::simd_lt(other) -> $mask<S>;
                SimdBase::simd_ge(other) -> $mask<S>;
            }

            #[inline(always)]
            fn integer(self, value: u64) -> $bits<S> {
                $bits::splat(self.simd, value as _)
            }

            #[inline(always)]
            fn from_bits(bits: $bits<S>) -> Self {
                bits.bitcast()
            }

            #[inline(always)]
            fn max_bytes(self, other: Self) -> Self {
                Self::from_bytes(SimdBase::max(self.to_bytes(), other.to_bytes()))
            }

            #[inline(always)]
            fn only_where(self, mask: $mask<S>) -> Self {
                (self.bitcast::<$bits<S>>() & mask.to_vector().cast_unsigned()).bitcast()
            }

            #[inline(always)]
            fn to_doubles(self) -> f64x2<S> {
                let $this = self;
                $summed
            }

            #[inline(always)]
            unsafe fn load_singles($token: S, $from: *const f32) -> Self {
                // SAFETY: it reads one number for each lane.
                unsafe { $singles }
            }
        }

        impl<S: Simd> crate::Mask<$vector<S>> for $mask<S> {
            #[inline(always)]
            fn select(self, if_true: $vector<S>, if_false: $vector<S>) -> $vector<S> {
                Select::select(self, if_true, if_false)
            }

            #[inline(always)]
            fn any_true(self) -> bool {
                SimdMask::any_true(self)
            }
        }
    };
}

one_segment!(
    f32x4 of f32, mask32x4, u32x4,
    |vector| vector.widen().0 + vector.widen().1,
    |token, from| Vector::load(token, from)
);
one_segment!(
    f64x2 of f64, mask64x2, u64x2,
    |vector| vector,
    |token, from| f64x2::load_array(token, [from.read().into(), from.add(1).read().into()])
);

impl<S: Simd> Vectors for S {
    type F32 = f32x4<S>;
    type F64 = f64x2<S>;
}
