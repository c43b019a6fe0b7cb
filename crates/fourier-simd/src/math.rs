//! What logarithms and exponentials need beyond a transform's arithmetic: division, comparisons and the lanes' bits.

#![allow(unsafe_code, reason = "raw vector loads")]

use core::ops::{Add, BitAnd, BitOr, Div, Not, Shl, Shr, Sub};

use crate::Vector;

/// Proof that the processor has an instruction set, and that set's vectors.
pub trait Vectors: Copy + Send + Sync + 'static {
    /// A register of `f32`.
    type F32: Math<Token = Self, Real = f32> + 'static;
    /// A register of `f64`.
    type F64: Math<Token = Self, Real = f64> + 'static;
}

/// A [`Vector`] that can also divide, compare, and work on its bits.
pub trait Math: Vector<Token: Vectors> + Div<Output = Self> {
    /// The result of a comparison.
    type Mask: Mask<Self>;
    /// The lanes as wrapping, unsigned integers.
    type Bits: Copy
        + Add<Output = Self::Bits>
        + Sub<Output = Self::Bits>
        + BitAnd<Output = Self::Bits>
        + BitOr<Output = Self::Bits>
        + Shl<u32, Output = Self::Bits>
        + Shr<u32, Output = Self::Bits>;

    /// Integers like this vector's bits, with the low bits of `value` in every lane.
    fn integer(self, value: u64) -> Self::Bits;
    /// The same bits, as integers.
    fn to_bits(self) -> Self::Bits;
    /// The inverse of [`Math::to_bits`].
    fn from_bits(bits: Self::Bits) -> Self;
    /// The greater of the two in each byte.
    fn max_bytes(self, other: Self) -> Self;

    /// The bits as signed integers, over 2 to the number of bits in a fraction, and rounded down.
    #[inline(always)]
    fn octaves(self, bits: Self::Bits) -> Self {
        let (fraction, exponent) = if size_of::<Self::Real>() == 4 { (23, 8) } else { (52, 11) };
        let (carrier, offset) = ((1_u64 << fraction) as f64, 1_u64 << exponent);
        // The offset makes it positive. Written into the fraction of the carrier, it adds itself to that.
        let positive = (bits + self.integer(offset << fraction)) >> fraction;
        Self::from_bits(positive | self.constant(carrier).to_bits())
            - self.constant(carrier + offset as f64)
    }

    /// The square root.
    fn sqrt(self) -> Self;
    /// The lesser. If one is NaN, it may be either.
    fn min(self, other: Self) -> Self;
    /// The greater. If one is NaN, it may be either.
    fn max(self, other: Self) -> Self;
    /// Where the two are equal. Like the other comparisons, it is false for NaN.
    fn simd_eq(self, other: Self) -> Self::Mask;
    /// Where this is the lesser.
    fn simd_lt(self, other: Self) -> Self::Mask;
    /// Where this is at least the other.
    fn simd_ge(self, other: Self) -> Self::Mask;
    /// This where `mask` is set, and 0 elsewhere: one instruction, where `select` may take several.
    fn only_where(self, mask: Self::Mask) -> Self;

    /// Its lanes.
    #[inline(always)]
    fn lanes(&mut self) -> &mut [Self::Real] {
        // SAFETY: a vector is exactly its lanes, and any bits are valid for them.
        unsafe { core::slice::from_raw_parts_mut((&raw mut *self).cast(), Self::LANES) }
    }

    /// The lanes in double precision. Those of `f32` are added in pairs, to fit.
    fn to_doubles(self) -> <Self::Token as Vectors>::F64;

    /// Loads numbers of single precision, whatever the vector's is.
    ///
    /// # Safety
    /// `LANES` of them must be readable at `from`.
    unsafe fn load_singles(token: Self::Token, from: *const f32) -> Self;

    /// Loads numbers of half precision, if one instruction does that.
    ///
    /// # Safety
    /// `LANES` of them must be readable at `from`.
    #[inline(always)]
    unsafe fn load_halves(_token: Self::Token, _from: *const u16) -> Option<Self> {
        None
    }
}

/// A truth value for each lane of `V`.
pub trait Mask<V>:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Not<Output = Self>
{
    /// Takes each lane from one of the two.
    fn select(self, if_true: V, if_false: V) -> V;

    /// Whether it is set in any lane.
    fn any_true(self) -> bool;
}
