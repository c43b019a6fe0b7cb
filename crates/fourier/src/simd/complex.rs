//! A vector of complex numbers, with the real and imaginary parts in separate registers.
//!
//! In our own buffers it is stored *split*: the real register, then the imaginary one. In the
//! caller's it is *interleaved*.

use core::ops::{Add, Mul, Sub};

use num_complex::Complex;

use super::{SEGMENT_BYTES, Vector, VectorSet, inlined, step};
use crate::base::Real;

#[derive(Clone, Copy)]
pub struct ComplexVector<V> {
    pub re: V,
    pub im: V,
}

/// Which of `lanes` interleaved numbers a lane holds.
///
/// Splitting them without crossing segments takes half the shuffles, but mixes their order: each
/// segment gets some from the first half and some from the second.
#[inline(always)]
pub const fn position_in_memory<T>(lanes: usize, lane: usize) -> usize {
    let per_half = SEGMENT_BYTES / size_of::<Complex<T>>();
    let (segment, within) = (lane / (2 * per_half), lane % (2 * per_half));
    within / per_half * (lanes / 2) + segment * per_half + within % per_half
}

/// The inverse of [`position_in_memory`].
#[inline(always)]
pub const fn lane_holding<T>(lanes: usize, position: usize) -> usize {
    let per_half = SEGMENT_BYTES / size_of::<Complex<T>>();
    let (half, within) = (position / (lanes / 2), position % (lanes / 2));
    within / per_half * 2 * per_half + half * per_half + within % per_half
}

impl<T: Real, V: Vector<Real = T>> ComplexVector<V> {
    #[inline(always)]
    pub fn splat(token: V::Token, value: Complex<T>) -> Self {
        Self { re: V::splat(token, value.re), im: V::splat(token, value.im) }
    }

    #[inline(always)]
    pub fn zero(token: V::Token) -> Self {
        Self::splat(token, Complex::new(T::zero(), T::zero()))
    }

    #[inline(always)]
    pub fn token(self) -> V::Token {
        self.re.token()
    }

    #[inline(always)]
    pub fn times_minus_i(self) -> Self {
        Self { re: self.im, im: self.re.negated() }
    }

    #[inline(always)]
    pub fn conjugate(self) -> Self {
        Self { re: self.re, im: self.im.negated() }
    }

    /// Moves each lane to where [`ComplexVector::store_interleaved`] puts it in its own position.
    #[inline(always)]
    pub fn in_lane_order(self) -> Self {
        inlined!(let source = |lane| position_in_memory::<T>(V::LANES, lane));
        Self { re: self.re.shuffled(self.re, source), im: self.im.shuffled(self.im, source) }
    }

    #[inline(always)]
    pub fn scaled(self, factor: V) -> Self {
        step!(self.token() => Self { re: self.re * factor, im: self.im * factor })
    }

    /// `self * factor + term`, for a real factor.
    #[inline(always)]
    pub fn scale_add(self, factor: V, term: Self) -> Self {
        Self { re: self.re.mul_add(factor, term.re), im: self.im.mul_add(factor, term.im) }
    }

    /// `i * self * factor + term`, for a real factor.
    #[inline(always)]
    pub fn turned_add(self, factor: V, term: Self) -> Self {
        Self { re: self.im.negated_mul_add(factor, term.re), im: self.re.mul_add(factor, term.im) }
    }

    /// `self * factor + term`
    #[inline(always)]
    pub fn mul_add(self, factor: Self, term: Self) -> Self {
        self.turned_add(factor.im, self.scale_add(factor.re, term))
    }

    /// `self ± other * twiddle`
    #[inline(always)]
    pub fn plus_minus(self, other: Self, twiddle: Self) -> (Self, Self) {
        step!(self.token() => {
            if const { matches!(V::SET, VectorSet::Avx512) } {
                // a − wb = 2a − (a + wb): six operations in place of eight, for one more register. NEON would have to
                // negate each sum first.
                let sum = other.mul_add(twiddle, self);
                let two = self.re.constant(2.0);
                (sum, Self { re: self.re.mul_sub(two, sum.re), im: self.im.mul_sub(two, sum.im) })
            } else {
                let product = other * twiddle;
                (self + product, self - product)
            }
        })
    }

    /// # Safety
    /// `2 * LANES` numbers must be readable at `from`.
    #[inline(always)]
    pub unsafe fn load_split(token: V::Token, from: *const T) -> Self {
        step!(token => {
            // SAFETY: the two vectors are the `2 * LANES` numbers of the conditions above.
            unsafe { Self { re: V::load(token, from), im: V::load(token, from.add(V::LANES)) } }
        })
    }

    /// # Safety
    /// `2 * LANES` numbers must be writable at `to`.
    #[inline(always)]
    pub unsafe fn store_split(self, to: *mut T) {
        step!(self.token() => {
            // SAFETY: the two vectors are the `2 * LANES` numbers of the conditions above.
            unsafe {
                self.re.store(to);
                self.im.store(to.add(V::LANES));
            }
        })
    }

    /// Loads `count` numbers, in the order of [`position_in_memory`]. Other lanes are zero.
    ///
    /// # Safety
    /// `count <= LANES`, and that many complex numbers must be readable at `from`.
    #[inline(always)]
    pub unsafe fn load_interleaved(token: V::Token, from: *const Complex<T>, count: usize) -> Self {
        step!(token => {
            let (low, high) = (from.cast::<T>(), from.cast::<T>().wrapping_add(V::LANES));
            let in_low = V::LANES.min(2 * count);
            // SAFETY: the two halves together are `2 * count` reals, as `in_low` parts them.
            let (low, high) = unsafe {
                if count == V::LANES {
                    (V::load(token, low), V::load(token, high))
                } else {
                    (V::load_first(token, low, in_low), V::load_first(token, high, 2 * count - in_low))
                }
            };
            let (re, im) = low.unzip_in_segments(high);
            Self { re, im }
        })
    }

    /// [`ComplexVector::load_interleaved`] of a whole vector, with the last number first.
    ///
    /// # Safety
    /// As for that.
    #[inline(always)]
    pub unsafe fn load_reversed(token: V::Token, from: *const Complex<T>) -> Self {
        // SAFETY: halves 0 and 1 are the `2 * LANES` numbers of the conditions above.
        inlined!(let half = |half: usize| unsafe {
            V::load_reversed(token, from.cast::<T>().add(half * V::LANES))
        });
        let (re, im) = half(1).unzip_in_segments(half(0));
        Self { re, im }
    }

    /// The inverse of [`ComplexVector::load_reversed`].
    ///
    /// # Safety
    /// `LANES` complex numbers must be writable at `to`.
    #[inline(always)]
    pub unsafe fn store_reversed(self, to: *mut Complex<T>) {
        let (high, low) = self.re.zip_in_segments(self.im);
        // SAFETY: the two vectors are the `LANES` complex numbers of the conditions above.
        unsafe {
            low.store_reversed(to.cast());
            high.store_reversed(to.cast::<T>().add(V::LANES));
        }
    }

    /// Loads each lane from its own place.
    ///
    /// # Safety
    /// A complex number must fill a segment, and one must be readable at each place.
    #[inline(always)]
    pub unsafe fn gather(token: V::Token, from: impl Fn(usize) -> *const Complex<T>) -> Self {
        // SAFETY: a number fills a segment, so these are just the places of the `LANES` lanes.
        let (even, odd) = unsafe {
            (
                V::load_segments(token, inlined!(|segment| from(2 * segment).cast())),
                V::load_segments(token, inlined!(|segment| from(2 * segment + 1).cast())),
            )
        };
        let (re, im) = even.unzip_in_segments(odd);
        Self { re, im }
    }

    /// The inverse of [`ComplexVector::load_interleaved`].
    ///
    /// # Safety
    /// `count <= LANES`, and that many complex numbers must be writable at `to`.
    #[inline(always)]
    pub unsafe fn store_interleaved(self, to: *mut Complex<T>, count: usize) {
        step!(self.token() => {
            let (low, high) = self.re.zip_in_segments(self.im);
            let (to_low, to_high) = (to.cast::<T>(), to.cast::<T>().wrapping_add(V::LANES));
            let in_low = V::LANES.min(2 * count);
            // SAFETY: the two halves together are `2 * count` reals, as `in_low` parts them.
            unsafe {
                if count == V::LANES {
                    low.store(to_low);
                    high.store(to_high);
                } else {
                    low.store_first(to_low, in_low);
                    high.store_first(to_high, 2 * count - in_low);
                }
            }
        })
    }
}

impl<V: Vector> Add for ComplexVector<V> {
    type Output = Self;

    #[inline(always)]
    fn add(self, other: Self) -> Self {
        step!(self.token() => Self { re: self.re + other.re, im: self.im + other.im })
    }
}

impl<V: Vector> Sub for ComplexVector<V> {
    type Output = Self;

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        step!(self.token() => Self { re: self.re - other.re, im: self.im - other.im })
    }
}

impl<V: Vector> Mul for ComplexVector<V> {
    type Output = Self;

    #[inline(always)]
    fn mul(self, other: Self) -> Self {
        step!(self.token() => self.turned_add(other.im, self.scaled(other.re)))
    }
}
