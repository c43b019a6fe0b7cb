//! [`Vector`] for `fearless_simd`'s vectors, on any of its instruction sets.

use fearless_simd::{
    self as fearless, f32x8, f32x16, f64x8, mask32x16, mask64x8, prelude::*, u32x16, u64x8,
};

use super::vector::{self, Load, Vector};

impl<S: fearless::Simd> vector::Simd for S {
    type F32 = f32x16<S>;
    type F64 = f64x8<S>;
}

/// Methods that `fearless_simd` has under the same name.
macro_rules! forward {
    ($($owner:ident::$method:ident($($argument:ident),*) -> $result:ty;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: Self),*) -> $result {
            $owner::$method(self, $($argument),*)
        }
    )*};
}

macro_rules! vector {
    ($vector:ident of $element:ty, $mask:ident, $bits:ident, |$this:ident| $to_f64x8:expr) => {
        impl<S: fearless::Simd> Vector for $vector<S> {
            type Isa = S;
            type Element = $element;
            type Mask = $mask<S>;
            type Bits = $bits<S>;

            forward! {
                SimdFloat::to_bits() -> Self::Bits;
                SimdFloat::mul_add(factor, term) -> Self;
                SimdFloat::mul_sub_precise(factor, term) -> Self;
                SimdFloat::sqrt() -> Self;
                SimdBase::min(other) -> Self;
                SimdBase::max(other) -> Self;
                SimdBase::simd_eq(other) -> Self::Mask;
                SimdBase::simd_lt(other) -> Self::Mask;
                SimdBase::simd_ge(other) -> Self::Mask;
            }

            #[inline(always)]
            fn splat(simd: S, value: f64) -> Self {
                SimdBase::splat(simd, value as $element)
            }

            #[inline(always)]
            fn token(self) -> S {
                self.simd
            }

            #[inline(always)]
            fn lanes(&mut self) -> &mut [$element] {
                self.as_mut_slice()
            }

            #[inline(always)]
            fn integer(self, value: u64) -> Self::Bits {
                $bits::splat(self.simd, value as _)
            }

            #[inline(always)]
            fn from_bits(bits: Self::Bits) -> Self {
                bits.bitcast()
            }

            #[inline(always)]
            fn max_bytes(self, other: Self) -> Self {
                Self::from_bytes(self.to_bytes().max(other.to_bytes()))
            }

            #[inline(always)]
            fn only_where(self, mask: Self::Mask) -> Self {
                (self.bitcast::<Self::Bits>() & mask.to_vector().cast_unsigned()).bitcast()
            }

            #[inline(always)]
            fn to_f64x8(self) -> f64x8<S> {
                let $this = self;
                $to_f64x8
            }
        }

        impl<S: fearless::Simd> vector::Mask<$vector<S>> for $mask<S> {
            #[inline(always)]
            fn select(self, if_true: $vector<S>, if_false: $vector<S>) -> $vector<S> {
                Select::select(self, if_true, if_false)
            }

            forward!(SimdMask::any_true() -> bool;);
        }

        impl<S: fearless::Simd> Load<$element> for $vector<S> {
            #[inline(always)]
            fn load(simd: S, values: &[$element]) -> Self {
                Self::from_slice(simd, values)
            }
        }
    };
}

vector!(f32x16 of f32, mask32x16, u32x16, |vector| {
    let (low, high) = vector.widen();
    low + high
});
vector!(f64x8 of f64, mask64x8, u64x8, |vector| vector);

impl<S: fearless::Simd> Load<f32> for f64x8<S> {
    #[inline(always)]
    fn load(simd: S, values: &[f32]) -> Self {
        let (low, high) = f32x8::from_slice(simd, values).widen();
        low.combine(high)
    }
}
