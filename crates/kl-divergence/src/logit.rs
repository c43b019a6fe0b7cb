//! The types that logits come in, and their widening a piece at a time.

use std::mem::MaybeUninit;
use std::ops::Range;

use crate::Float;
use crate::input::{Output, Sealed as _};
use crate::simd::isa::Job;
use crate::simd::{Simd, Vector, halves};

/// The types that logits can be given in: `f32`, `f64` and, with the feature `half`, `f16` and `bf16`. It
/// is sealed.
pub trait Logit: Sealed + Copy + Send + Sync {}

pub trait Sealed: Sized {
    fn kl_logits(slice: &[Self]) -> Logits<'_>;
}

macro_rules! logit {
    ($type:ty, |$slice:ident| $erased:expr) => {
        impl Logit for $type {}

        impl Sealed for $type {
            #[inline]
            fn kl_logits($slice: &[Self]) -> Logits<'_> {
                $erased
            }
        }
    };
}

logit!(f32, |slice| Logits::F32(slice));
logit!(f64, |slice| Logits::F64(slice));
#[cfg(feature = "half")]
logit!(half::f16, |slice| Logits::F16(half::slice::HalfFloatSliceExt::reinterpret_cast(slice)));
#[cfg(feature = "half")]
logit!(half::bf16, |slice| Logits::Bf16(half::slice::HalfFloatSliceExt::reinterpret_cast(slice)));

/// The logits that are taken at a time. Two such pieces stay in the first-level cache.
pub const PIECE: usize = 2048;

/// The memory for two pieces, in either precision, or for a smaller multiple of 64 bytes.
///
/// It is half of the 64 KiB of stack that a call may use, so a job makes just one, before it chooses a precision.
/// It has no other field, since the compiler would then clear all of it on every call.
#[repr(align(64))]
pub struct Rooms<const BYTES: usize = { PIECE * size_of::<f64>() }>([[MaybeUninit<u8>; BYTES]; 2]);

impl<const BYTES: usize> Rooms<BYTES> {
    pub const NEW: Self = Self([[MaybeUninit::uninit(); _]; 2]);

    #[inline(always)]
    pub fn split(&mut self) -> [Room<'_>; 2] {
        let [first, second] = &mut self.0;
        [Room { bytes: first, cleared: 0 }, Room { bytes: second, cleared: 0 }]
    }
}

/// Room for a piece. It is cleared only as far as it is needed.
pub struct Room<'a> {
    bytes: &'a mut [MaybeUninit<u8>],
    /// How many of those have been written.
    cleared: usize,
}

impl Room<'_> {
    /// Panics if `len` numbers do not fit.
    #[inline(always)]
    #[allow(unsafe_code, reason = "memory that is not cleared until it is needed")]
    pub fn take<T: Float>(&mut self, len: usize) -> &mut [T] {
        let bytes = &mut self.bytes[..len.saturating_mul(size_of::<T>())];
        if bytes.len() > self.cleared {
            bytes[self.cleared..].fill(MaybeUninit::new(0));
            self.cleared = bytes.len();
        }
        // SAFETY: `bytes` has room for `len` numbers, is aligned as `Rooms` is, and has all been written. `T` is
        // `f32` or `f64`, for which any bits are valid.
        unsafe { std::slice::from_raw_parts_mut(bytes.as_mut_ptr().cast(), len) }
    }
}

/// A slice, with its type as data.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "half"), allow(dead_code))]
pub enum Logits<'a> {
    F16(&'a [u16]),
    Bf16(&'a [u16]),
    F32(&'a [f32]),
    F64(&'a [f64]),
}

impl<'a> Logits<'a> {
    #[inline]
    pub fn len(self) -> usize {
        match self {
            Self::F16(bits) | Self::Bf16(bits) => bits.len(),
            Self::F32(slice) => slice.len(),
            Self::F64(slice) => slice.len(),
        }
    }

    #[inline(always)]
    pub fn part(self, range: Range<usize>) -> Self {
        match self {
            Self::F16(bits) => Self::F16(&bits[range]),
            Self::Bf16(bits) => Self::Bf16(&bits[range]),
            Self::F32(slice) => Self::F32(&slice[range]),
            Self::F64(slice) => Self::F64(&slice[range]),
        }
    }

    #[inline]
    pub fn get(self, index: usize) -> f64 {
        match self {
            Self::F16(bits) => halves::from_f16(bits[index]).into(),
            Self::Bf16(bits) => halves::from_bf16(bits[index]).into(),
            Self::F32(slice) => slice[index].into(),
            Self::F64(slice) => slice[index],
        }
    }

    /// The first index of this logit, from `start` on.
    #[inline(always)]
    pub fn position(self, logit: f64, start: usize) -> Option<usize> {
        let found = match self.part(start..self.len()) {
            Self::F32(slice) => slice.iter().position(|&own| own == logit as f32),
            Self::F64(slice) => slice.iter().position(|&own| own == logit),
            halves => (0..halves.len()).position(|index| halves.get(index) == logit),
        };
        found.map(|found| start + found)
    }

    /// The address that follows it, and the bytes in a logit.
    #[inline(always)]
    pub fn end(self) -> (*const u8, usize) {
        match self {
            Self::F16(bits) | Self::Bf16(bits) => (bits.as_ptr_range().end.cast(), 2),
            Self::F32(slice) => (slice.as_ptr_range().end.cast(), 4),
            Self::F64(slice) => (slice.as_ptr_range().end.cast(), 8),
        }
    }

    /// The logits in a type that holds them exactly. Panics if they need the room, and are more than a piece.
    #[inline(always)]
    pub fn widened<V: Vector>(self, simd: V::Token, room: &'a mut Room) -> &'a [V::Real] {
        if let Some(slice) = V::Real::kl_borrow(self) {
            return slice;
        }
        let to = room.take(self.len());
        self.widen::<V>(simd, to);
        to
    }

    /// Copies them to an equally long slice. It is a function of its own, so that it is compiled once.
    #[inline(never)]
    pub fn widen<V: Vector>(self, simd: V::Token, to: &mut [V::Real]) {
        V::with_features(
            simd,
            #[inline(always)]
            move || match self {
                Self::F16(bits) => halves::widen_f16::<V>(simd, bits, to),
                Self::Bf16(bits) => halves::convert(bits, to, halves::from_bf16),
                Self::F32(slice) => halves::convert(slice, to, |logit| logit),
                Self::F64(_) => {
                    to.copy_from_slice(V::Real::kl_borrow(self).expect("nothing is narrowed"))
                }
            },
        )
    }
}

impl Logits<'_> {
    /// [`widen`](Self::widen), from outside any vector code.
    pub fn widen_any(self, to: Output) {
        struct Widen<'a>(Logits<'a>, Output<'a>);

        impl Job for Widen<'_> {
            type Output = ();

            #[inline(always)]
            fn run<S: Simd>(self, simd: S) {
                match self.1 {
                    Output::F32(to) => self.0.widen::<S::F32>(simd, to),
                    Output::F64(to) => self.0.widen::<S::F64>(simd, to),
                }
            }
        }
        Widen(self, to).dispatch();
    }
}

/// The pieces of a range.
#[inline(always)]
pub fn pieces(range: Range<usize>) -> impl Iterator<Item = Range<usize>> {
    range.clone().step_by(PIECE).map(move |start| start..range.end.min(start + PIECE))
}
