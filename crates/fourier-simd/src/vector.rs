//! What an instruction set has to provide.

#![allow(unsafe_code, reason = "raw vector loads and stores")]

use core::ops::{Add, Mul, Sub};

use crate::{Isa, LaneCount, unroll};

/// One register of real numbers.
///
/// # Safety
/// In memory it must be exactly its lanes, and any bits must be valid for them.
pub unsafe trait Vector:
    Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self>
{
    /// The type of each lane.
    type Real: Copy + Default;
    /// Proof that the processor has this vector's instructions.
    type Token: Copy + Send + Sync + 'static;

    /// [`Vector::LANES`], as a type.
    type Lanes: LaneCount;

    /// How many numbers it holds.
    const LANES: usize = size_of::<Self>() / size_of::<Self::Real>();
    /// The instruction set that it belongs to.
    const ISA: Isa;

    /// Calls `body` from a function that has this instruction set's features.
    fn with_features<R>(token: Self::Token, body: impl FnOnce() -> R) -> R;

    /// Compiles `body` for this instruction set. Whatever `body` does to vectors must be inlined.
    ///
    /// `body` arrives by reference, so a store through a raw pointer might change what it captured.
    /// Kernels start with `let x = x` to keep such values in registers.
    #[inline(always)]
    fn vectorize<R>(token: Self::Token, body: impl FnOnce() -> R) -> R {
        Self::with_features(
            token,
            #[inline(always)]
            move || {
                crate::align_stack::<Self>();
                body()
            },
        )
    }

    /// The proof that was needed to make it.
    fn token(self) -> Self::Token;

    /// A vector with `value` in every lane.
    fn splat(token: Self::Token, value: Self::Real) -> Self;

    /// A vector like this one, with the number nearest to `value` in every lane.
    fn constant(self, value: f64) -> Self;

    /// `self * factor + term`
    fn mul_add(self, factor: Self, term: Self) -> Self;

    /// `term - self * factor`
    #[inline(always)]
    fn negated_mul_add(self, factor: Self, term: Self) -> Self {
        self.negated().mul_add(factor, term)
    }

    /// `self * factor - term`
    #[inline(always)]
    fn mul_sub(self, factor: Self, term: Self) -> Self {
        self.mul_add(factor, term.negated())
    }

    /// With its pairs of lanes in reverse order.
    #[inline(always)]
    fn reversed_pairs(self) -> Self {
        self.shuffled(
            self,
            #[inline(always)]
            |lane| lane ^ (Self::LANES - 2),
        )
    }

    /// Within each segment, alternates the lanes of the two: first their low halves, then their high.
    fn zip_in_segments(self, other: Self) -> (Self, Self);

    /// The inverse of [`Vector::zip_in_segments`].
    fn unzip_in_segments(self, other: Self) -> (Self, Self);

    /// Trades the odd segments of `self` for the even segments of `other`. Only vectors of four segments
    /// are asked to.
    #[inline(always)]
    fn trade_segments(self, _other: Self) -> (Self, Self) {
        unreachable!("loads and stores trade the segments of a shorter vector")
    }

    /// Trades the high half of `self` for the low half of `other`, if they have several segments.
    #[inline(always)]
    fn trade_halves(self, other: Self) -> (Self, Self) {
        (self, other)
    }

    /// Exchanges each even lane with the next.
    #[inline(always)]
    fn swap_pairs(self) -> Self {
        self.shuffled(
            self,
            #[inline(always)]
            |lane| lane ^ 1,
        )
    }

    /// Within each segment of two pairs of lanes: the first pair of both, and the second pair of both.
    #[inline(always)]
    fn zip_pairs(self, other: Self) -> (Self, Self) {
        let source =
            |lane: usize, pair: usize| lane / 2 % 2 * Self::LANES + (lane & !2 | (2 * pair));
        (
            self.shuffled(
                other,
                #[inline(always)]
                |lane| source(lane, 0),
            ),
            self.shuffled(
                other,
                #[inline(always)]
                |lane| source(lane, 1),
            ),
        )
    }

    /// Takes each lane from `source(lane)`, counting through `self` and on into `other`. That must be
    /// constant once inlined, for the compiler to make one shuffle of all the moves.
    #[inline(always)]
    fn shuffled(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
        let mut picked = self;
        unroll!(lane in 0..Self::LANES => {
            let from = if source(lane) < Self::LANES { &raw const self } else { &raw const other };
            // SAFETY: a vector is exactly its lanes.
            unsafe {
                let value = from.cast::<Self::Real>().add(source(lane) % Self::LANES).read();
                (&raw mut picked).cast::<Self::Real>().add(lane).write(value);
            }
        });
        picked
    }

    /// As [`Vector::shuffled`], for moves all over a wide vector, which the compiler would make one by one.
    #[inline(always)]
    fn permuted(self, other: Self, source: impl Fn(usize) -> usize) -> Self {
        self.shuffled(other, source)
    }

    /// Takes each 32-bit word from the one of `self` that the same word of `places` names. Not every vector can.
    #[inline(always)]
    fn looked_up(self, _places: Self) -> Self {
        unreachable!("{} cannot look lanes up", Self::ISA)
    }

    /// Exact, and free wherever it can be folded into the next sum or product.
    #[inline(always)]
    fn negated(self) -> Self {
        self.constant(-0.0) - self
    }

    /// # Safety
    /// `LANES` numbers must be readable at `from`.
    #[inline(always)]
    unsafe fn load(_token: Self::Token, from: *const Self::Real) -> Self {
        // SAFETY: a vector is its lanes and a token of no size, and we were given a token.
        unsafe { read(from.cast()) }
    }

    /// The vector that starts a constant `offset` on, where those at the offsets beside it are wanted too. Wide vectors
    /// shuffle the two nearest of a few loads, which the compiler shares among them.
    ///
    /// # Safety
    /// The vectors at the multiples of [`NEAR`] on either side of the offset must be readable.
    #[inline(always)]
    unsafe fn load_near(token: Self::Token, from: *const Self::Real, offset: usize) -> Self {
        // SAFETY: that is the condition above.
        unsafe { Self::load(token, from.add(offset)) }
    }

    /// # Safety
    /// `LANES` numbers must be writable at `to`.
    #[inline(always)]
    unsafe fn store(self, to: *mut Self::Real) {
        // SAFETY: a vector is exactly its lanes.
        unsafe { write(to.cast(), self) }
    }

    /// Loads two vectors as [`Vector::trade_halves`] would leave them.
    ///
    /// # Safety
    /// `LANES` numbers must be readable at both.
    #[inline(always)]
    unsafe fn load_pair(
        token: Self::Token,
        a: *const Self::Real,
        b: *const Self::Real,
    ) -> (Self, Self) {
        // SAFETY: these are the two vectors that the conditions above allow.
        unsafe { (Self::load(token, a), Self::load(token, b)) }
    }

    /// The inverse of [`Vector::load_pair`].
    ///
    /// # Safety
    /// `LANES` numbers must be writable at both.
    #[inline(always)]
    unsafe fn store_pair(self, other: Self, a: *mut Self::Real, b: *mut Self::Real) {
        // SAFETY: these are the two vectors that the conditions above allow.
        unsafe {
            self.store(a);
            other.store(b);
        }
    }

    /// Loads each segment from its own place.
    ///
    /// # Safety
    /// A segment must be readable at each.
    #[inline(always)]
    unsafe fn load_segments(token: Self::Token, from: impl Fn(usize) -> *const Self::Real) -> Self {
        // SAFETY: here a vector is one segment, which the conditions above allow.
        unsafe { Self::load(token, from(0)) }
    }

    /// # Safety
    /// A segment must be writable at each place.
    #[inline(always)]
    unsafe fn store_segments(self, to: impl Fn(usize) -> *mut Self::Real) {
        // SAFETY: here a vector is one segment, which the conditions above allow.
        unsafe { self.store(to(0)) }
    }

    /// Loads two numbers into every pair of lanes.
    ///
    /// # Safety
    /// They must be readable.
    #[inline(always)]
    unsafe fn splat_pair(token: Self::Token, from: *const Self::Real) -> Self {
        // SAFETY: two numbers fill a segment or, if they are half that, have the bits of one double.
        unsafe {
            if const { 2 * size_of::<Self::Real>() == SEGMENT_BYTES } {
                return Self::load_segments(
                    token,
                    #[inline(always)]
                    |_| from,
                );
            }
            let pairs = [read(from.cast::<f64>()); 8];
            Self::load(token, pairs.as_ptr().cast())
        }
    }

    /// # Safety
    /// Half a vector must be writable at each place. The second is written last.
    #[inline(always)]
    unsafe fn store_halves(self, low: *mut Self::Real, high: *mut Self::Real) {
        let halves = (&raw const self).cast::<f64>();
        // SAFETY: here a vector is one segment, and each half has the bits of a double.
        unsafe {
            write(low.cast(), *halves);
            write(high.cast(), *halves.add(1));
        }
    }

    /// Loads pairs of lanes from the last to the first.
    ///
    /// # Safety
    /// As for [`Vector::load`].
    #[inline(always)]
    unsafe fn load_reversed(token: Self::Token, from: *const Self::Real) -> Self {
        let part = reversed_at_once::<Self>();
        // SAFETY: the segments, in any order, are the one vector that the conditions above allow.
        let loaded = unsafe {
            match part == Self::LANES {
                true => Self::load(token, from),
                false => Self::load_segments(
                    token,
                    #[inline(always)]
                    |segment| from.add((segment ^ 1) * part),
                ),
            }
        };
        loaded.shuffled(
            loaded,
            #[inline(always)]
            |lane| lane ^ (part - 2),
        )
    }

    /// The inverse of [`Vector::load_reversed`].
    ///
    /// # Safety
    /// As for [`Vector::store`].
    #[inline(always)]
    unsafe fn store_reversed(self, to: *mut Self::Real) {
        let part = reversed_at_once::<Self>();
        let reversed = self.shuffled(
            self,
            #[inline(always)]
            |lane| lane ^ (part - 2),
        );
        // SAFETY: as for `load_reversed`.
        unsafe {
            match part == Self::LANES {
                true => reversed.store(to),
                false => reversed.store_segments(
                    #[inline(always)]
                    |segment| to.add((segment ^ 1) * part),
                ),
            }
        }
    }

    /// Loads the first `count` lanes, and zeroes the rest.
    ///
    /// # Safety
    /// `count <= LANES`, and that many numbers must be readable at `from`.
    #[inline(always)]
    unsafe fn load_first(token: Self::Token, from: *const Self::Real, count: usize) -> Self {
        let mut vector = Self::splat(token, Self::Real::default());
        let lanes = (&raw mut vector).cast::<Self::Real>();
        unroll!(lane in 0..Self::LANES => if lane < count {
            // SAFETY: the lane is below `count`, and so inside both.
            unsafe {  lanes.add(lane).write(from.add(lane).read())  };
        });
        vector
    }

    /// # Safety
    /// `count <= LANES`, and that many numbers must be writable at `to`.
    #[inline(always)]
    unsafe fn store_first(self, to: *mut Self::Real, count: usize) {
        let lanes = (&raw const self).cast::<Self::Real>();
        unroll!(lane in 0..Self::LANES => if lane < count {
            // SAFETY: the lane is below `count`, and so inside both.
            unsafe {  to.add(lane).write(lanes.add(lane).read())  };
        });
    }
}

/// The bytes in a segment: a part of a vector, inside which shuffles are cheap.
pub const SEGMENT_BYTES: usize = 16;

/// The most numbers between the two loads of [`Vector::load_near`].
pub const NEAR: usize = 4;

#[repr(C, packed)]
struct Unaligned<X>(X);

/// `read_unaligned`, without the checks that would take a quarter of an unoptimised build's time.
#[inline(always)]
pub(crate) unsafe fn read<X: Copy>(from: *const X) -> X {
    // SAFETY: a packed struct has no alignment, so the conditions are those of `read_unaligned`.
    unsafe { (*from.cast::<Unaligned<X>>()).0 }
}

/// Likewise for `write_unaligned`.
#[inline(always)]
pub(crate) unsafe fn write<X: Copy>(to: *mut X, value: X) {
    // SAFETY: as for `read`.
    unsafe { (*to.cast::<Unaligned<X>>()).0 = value }
}

/// The lanes that one shuffle reverses. Two segments are cheaper to exchange in memory than by one.
const fn reversed_at_once<V: Vector>() -> usize {
    if size_of::<V>() == 2 * SEGMENT_BYTES { V::LANES / 2 } else { V::LANES }
}
