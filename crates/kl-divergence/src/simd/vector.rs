//! The vectors of `fourier-simd`, with what the measures build from their instructions.

use std::ops::{Add, Sub};

use fourier_simd::{Mask, Math, SEGMENT_BYTES};

use super::format::Format;
use crate::Float;
use crate::input::Sealed;
use crate::logit::Sealed as _;

/// One register of `f32` or of `f64`.
pub trait Vector: Math<Real: Float + Format> {
    const FRACTION_BITS: u32 = Self::Real::FRACTION_BITS;
    const BIAS: i32 = Self::Real::BIAS;
    const IS_SINGLE: bool = size_of::<Self::Real>() == size_of::<f32>();

    /// The relative error of one rounding.
    const UNIT: f64 = power_of_two(-1 - Self::FRACTION_BITS as i32);

    /// A vector with the number nearest to `value` in every lane.
    #[inline(always)]
    fn filled(token: Self::Token, value: f64) -> Self {
        Self::splat(token, Self::Real::default()).constant(value)
    }

    /// The first `LANES` values, which may be narrower than the lanes but not wider.
    #[inline(always)]
    #[allow(unsafe_code, reason = "a vector load")]
    fn read<T: Float>(token: Self::Token, values: &[T]) -> Self {
        assert!(values.len() >= Self::LANES && size_of::<T>() <= size_of::<Self::Real>());
        // SAFETY: there is a value for each lane. `T` is `f32`, or else both it and the lanes are `f64`.
        unsafe {
            if const { size_of::<T>() == size_of::<f32>() } {
                Self::load_singles(token, values.as_ptr().cast())
            } else {
                Self::load(token, values.as_ptr().cast())
            }
        }
    }

    /// Likewise for the bits of `f16`, if one instruction widens them.
    #[inline(always)]
    #[allow(unsafe_code, reason = "a vector load")]
    fn read_halves(token: Self::Token, bits: &[u16]) -> Option<Self> {
        // SAFETY: the slice has a number for each lane.
        unsafe { Self::load_halves(token, bits[..Self::LANES].as_ptr()) }
    }

    /// As [`Vector::read`], for fewer values than lanes, with `padding` after them.
    #[inline(always)]
    #[allow(unsafe_code, reason = "a vector load")]
    fn read_padded<T: Float>(token: Self::Token, values: &[T], padding: f64) -> Self {
        const NUMBERS: [f32; 16] =
            [0., 1., 2., 3., 4., 5., 6., 7., 8., 9., 10., 11., 12., 13., 14., 15.];
        if const { size_of::<T>() != size_of::<Self::Real>() } {
            let mut padded = Self::filled(token, padding);
            padded
                .lanes()
                .iter_mut()
                .zip(values)
                .for_each(|(lane, &value)| *lane = Self::Real::kl_round(value.into()));
            return padded;
        }
        // SAFETY: `T` is the type of the lanes, and it reads no more than there are of either.
        let first = unsafe {
            Self::load_first(token, values.as_ptr().cast(), values.len().min(Self::LANES))
        };
        if padding == 0.0 {
            return first;
        }
        let is_read = Self::read(token, &NUMBERS).simd_lt(first.constant(values.len() as f64));
        is_read.select(first, first.constant(padding))
    }

    /// Writes as many lanes as fit.
    #[inline(always)]
    fn write<G: Float>(&mut self, out: &mut [G]) {
        if let Some(own) = G::kl_borrow(Self::Real::kl_logits(self.lanes()))
            && let Some(whole) = out.get_mut(..Self::LANES)
        {
            return whole.copy_from_slice(own);
        }
        let mut store = |out: &mut [G]| {
            out.iter_mut()
                .zip(&*self.lanes())
                .for_each(|(to, &lane)| *to = G::kl_round(lane.into()));
        };
        match out.get_mut(..Self::LANES) {
            Some(whole) => store(whole),
            None => store(out),
        }
    }

    #[inline(always)]
    fn first(mut self) -> f64 {
        self.lanes()[0].into()
    }

    #[inline(always)]
    fn least_normal(self) -> Self {
        self.constant(power_of_two(1 - Self::BIAS))
    }

    /// From here up, even the difference of two numbers is normal.
    #[inline(always)]
    fn floor(self) -> Self {
        self.constant(power_of_two(3 + Self::FRACTION_BITS as i32 - Self::BIAS))
    }

    #[inline(always)]
    fn abs(self) -> Self {
        Self::from_bits(self.to_bits() << 1 >> 1)
    }

    #[inline(always)]
    fn is_zero(self) -> Self::Mask {
        self.simd_eq(self.constant(0.0))
    }

    #[inline(always)]
    fn is_finite(self) -> Self::Mask {
        self.abs().simd_lt(self.constant(f64::INFINITY))
    }

    #[inline(always)]
    fn is_infinite(self) -> Self::Mask {
        self.abs().simd_eq(self.constant(f64::INFINITY))
    }

    #[inline(always)]
    fn or_nan(self, is_sound: Self::Mask) -> Self {
        is_sound.select(self, self.constant(f64::NAN))
    }

    /// What rounding took from `product`, which is this times `factor`.
    #[inline(always)]
    fn product_error(self, factor: Self, product: Self) -> Self {
        if const { Self::ISA.has_fma() } {
            return self.mul_sub(factor, product);
        }
        // Halves of the significands multiply without rounding (Dekker).
        let upper = self.integer(!0 << (Self::FRACTION_BITS / 2 + 1));
        let (a, b) =
            (Self::from_bits(self.to_bits() & upper), Self::from_bits(factor.to_bits() & upper));
        let (a_rest, b_rest) = (self - a, factor - b);
        ((a * b - product) + a * b_rest + a_rest * b) + a_rest * b_rest
    }

    /// How often the lanes are joined in pairs, until each has met all the others.
    const ROUNDS: usize = Self::LANES.ilog2() as usize;

    /// The two sides of the pairs that meet in one of those rounds.
    #[inline(always)]
    fn pairs(self, round: usize) -> (Self, Self) {
        match (round, size_of::<Self>() / SEGMENT_BYTES) {
            (0, 2 | 4) => self.trade_halves(self),
            (1, 4) => self.trade_segments(self),
            _ => self.zip_in_segments(self),
        }
    }

    /// All the lanes joined, in every lane. `join` must be `#[inline(always)]`.
    #[inline(always)]
    fn across(mut self, join: impl Fn(Self, Self) -> Self) -> Self {
        for round in 0..Self::ROUNDS {
            let (a, b) = self.pairs(round);
            self = join(a, b);
        }
        self
    }

    #[inline(always)]
    fn total(self) -> Self {
        self.across(
            #[inline(always)]
            |a, b| a + b,
        )
    }

    /// Horner's rule in x², on pairs of coefficients, which halves the chain of dependent steps.
    #[inline(always)]
    fn polynomial(self, coefficients: &[f64]) -> Self {
        let (leading, pairs) = coefficients.split_at(2 - coefficients.len() % 2);
        let mut value = self.constant(leading[0]);
        if let Some(&second) = leading.get(1) {
            value = value.mul_add(self, self.constant(second));
        }
        if coefficients.len() == 3 {
            return value
                .mul_add(self, self.constant(pairs[0]))
                .mul_add(self, self.constant(pairs[1]));
        }
        for pair in pairs.chunks_exact(2) {
            let linear = self.mul_add(self.constant(pair[0]), self.constant(pair[1]));
            value = value.mul_add(self * self, linear);
        }
        value
    }
}

impl<V: Math<Real: Float + Format>> Vector for V {}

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
