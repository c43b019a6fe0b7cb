//! The vectors of x86-64.
//!
//! Each method is one intrinsic, or as near as can be. A kernel inlines thousands of them before
//! anything is simplified, so the size of these bodies is what sets `fourier`'s compile time.

#![allow(unsafe_code, reason = "intrinsics")]

pub mod avx2;
pub mod avx512;
mod math;
pub mod sse2;
mod tokens;
pub mod unoptimised;

pub use tokens::{Avx2, Avx512, Sse2};

/// For each 32-bit word of a permuted vector, the index of the one that it comes from.
#[inline(always)]
fn words<T, const WORDS: usize>(source: impl Fn(usize) -> usize) -> [i32; WORDS] {
    let (mut words, each) = ([0; WORDS], size_of::<T>() / 4);
    let mut word = 0;
    while word < WORDS {
        (words[word], word) = ((source(word / each) * each + word % each) as i32, word + 1);
    }
    words
}

/// Defines a vector from its intrinsics, and any further methods of `Vector`.
macro_rules! vector {
    (
        $vector:ident($register:ty) of $real:ty, $isa:ident with $token:ty;
        $splat:ident, $add:ident, $sub:ident, $mul:ident, |$a:ident, $b:ident, $c:ident| $mul_add:expr;
        swap_pairs: |$pairs:ident| $swapped:expr;
        $($shuffle:ident: $low:expr, $high:expr;)*
        { $($methods:tt)* }
    ) => {
        /// Every way to make one of these takes the token, so holding one is proof too.
        #[derive(Clone, Copy)]
        #[repr(transparent)]
        pub struct $vector(pub(super) $register);

        $crate::x86::operator!($vector: Add::add = $add);
        $crate::x86::operator!($vector: Sub::sub = $sub);
        $crate::x86::operator!($vector: Mul::mul = $mul);

        // SAFETY: it is a register and nothing else.
        unsafe impl $crate::Vector for $vector {
            type Real = $real;
            type Token = $token;
            type Lanes = $crate::Lanes<{ size_of::<$register>() / size_of::<$real>() }>;
            const ISA: $crate::Isa = $crate::Isa::$isa;

            #[inline(always)]
            fn with_features<R>(token: $token, body: impl FnOnce() -> R) -> R {
                token.vectorize(body)
            }

            #[inline(always)]
            fn token(self) -> $token {
                // SAFETY: it has no bytes, and the vector proves the instructions.
                unsafe { core::mem::transmute::<(), $token>(()) }
            }

            #[inline(always)]
            fn splat(_token: $token, value: $real) -> Self {
                // SAFETY: the token proves the instructions.
                Self(unsafe { $splat(value) })
            }

            #[inline(always)]
            fn constant(self, value: f64) -> Self {
                Self::splat(self.token(), value as $real)
            }

            #[inline(always)]
            fn mul_add(self, factor: Self, term: Self) -> Self {
                let ($a, $b, $c) = (self.0, factor.0, term.0);
                // SAFETY: the vectors prove the instructions.
                Self(unsafe { $mul_add })
            }

            #[inline(always)]
            fn swap_pairs(self) -> Self {
                let $pairs = self.0;
                // SAFETY: the vector proves the instructions.
                Self(unsafe { $swapped })
            }

            $(#[inline(always)]
            fn $shuffle(self, other: Self) -> (Self, Self) {
                // SAFETY: the vectors prove the instructions.
                unsafe { (Self($low(self.0, other.0)), Self($high(self.0, other.0))) }
            })*

            $($methods)*
        }
    };
}
use vector;

macro_rules! operator {
    ($vector:ident: $operator:ident::$method:ident = $intrinsic:ident) => {
        impl core::ops::$operator for $vector {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                // SAFETY: the vectors prove the instructions.
                Self(unsafe { $intrinsic(self.0, other.0) })
            }
        }
    };
}
use operator;

/// The loads and stores of a vector in parts, given its segments, the type of half of it, and how to
/// join two halves.
macro_rules! in_parts {
    ([$($segment:literal),*], $half:ty, |$low:ident, $high:ident| $join:expr) => {
        #[inline(always)]
        unsafe fn load_segments(_: Self::Token, from: impl Fn(usize) -> *const Self::Real) -> Self {
            // SAFETY: each place has a segment to read, and a vector is just its segments.
            unsafe { core::mem::transmute([$($crate::vector::read(from($segment).cast::<__m128>())),*]) }
        }

        #[inline(always)]
        unsafe fn store_segments(self, to: impl Fn(usize) -> *mut Self::Real) {
            let segments = (&raw const self).cast::<__m128>();
            // SAFETY: as for `load_segments`.
            unsafe { $($crate::vector::write(to($segment).cast(), *segments.add($segment));)* }
        }

        #[inline(always)]
        unsafe fn load_pair(token: Self::Token, a: *const Self::Real, b: *const Self::Real) -> (Self, Self) {
            let (a, b) = (a.cast::<$half>(), b.cast::<$half>());
            let mut pair = [Self::splat(token, 0.0); 2];
            // SAFETY: each place has two halves to read, and the token proves the instructions.
            crate::unroll!(half in 0..2 => pair[half] = unsafe {
                let ($low, $high) = (a.add(half).read_unaligned(), b.add(half).read_unaligned());
                $join
            });
            pair.into()
        }

        #[inline(always)]
        unsafe fn store_halves(self, low: *mut Self::Real, high: *mut Self::Real) {
            // SAFETY: a vector is exactly its two halves, and each place has room for one.
            unsafe {
                let halves = core::mem::transmute::<Self, [$half; 2]>(self);
                $crate::vector::write(low.cast(), halves[0]);
                $crate::vector::write(high.cast(), halves[1]);
            }
        }

        #[inline(always)]
        unsafe fn store_pair(self, other: Self, a: *mut Self::Real, b: *mut Self::Real) {
            // SAFETY: a vector is exactly its two halves, and each place has room for two.
            unsafe {
                let [a0, b0, a1, b1] = core::mem::transmute::<[Self; 2], [$half; 4]>([self, other]);
                for (to, low, high) in [(a.cast::<$half>(), a0, a1), (b.cast(), b0, b1)] {
                    to.write_unaligned(low);
                    to.add(1).write_unaligned(high);
                }
            }
        }
    };
}
use in_parts;
