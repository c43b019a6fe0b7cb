//! The vector layer: everything that knows about instruction sets is in this module.
//!
//! Kernels are written over [`Vector`] and [`ComplexVector`]. A [`Vector`] has only arithmetic and
//! a few shuffles, from which loads of interleaved data and transposes are built.

#![allow(unsafe_code, reason = "raw vector loads and stores, and intrinsics")]

mod arithmetic;
mod complex;
mod isa;
mod portable;
mod transpose;
#[cfg(target_arch = "x86_64")]
mod x86;

use core::ops::{Add, Mul, Range, Sub};

pub use arithmetic::{Arithmetic, Interleaved};
pub use complex::{ComplexVector, lane_holding, position_in_memory};
pub use isa::{Isa, VectorVisitor, VisitVector};
pub use transpose::{load_transposed, store_transposed, transposed};

use crate::Float;

/// The bytes in a cache line, and in the widest vector.
pub const LINE_BYTES: usize = 64;

/// The bytes in a block: the part of a vector inside which shuffles are cheap.
pub const BLOCK_BYTES: usize = 16;

/// Repeats a body for `$index` in `0..$count`, where `$count` is a constant of at most 16.
///
/// Arrays of vectors stay in registers only if every loop over them unrolls, and the optimiser
/// gives up on loops with large bodies.
macro_rules! unroll {
    ($index:ident in 0..$count:expr => $body:expr) => {{
        const { assert!($count <= 16) };
        // One closure, or the compiler would see 16 types for each closure in the body.
        $crate::simd::inlined!(let body = |$index: usize| { $body; });
        $crate::simd::unroll!(@each [0 1 2 3 4 5 6 7 8 9 10 11 12 13 14 15] $count, body)
    }};
    (@each [$($value:literal)*] $count:expr, $body:ident) => {{
        $(if const { $value < $count } {
            $body($value);
        })*
    }};
}
pub(crate) use unroll;

/// A closure that is always inlined, as any that touches vectors must be.
///
/// Only an argument can have the attribute, so `let` is needed for one that is to be kept.
macro_rules! inlined {
    (let $name:ident = $($closure:tt)*) => {
        #[allow(unused_mut, reason = "only some closures change anything")]
        let mut $name = core::convert::identity(#[cfg_attr(optimised, inline(always))] $($closure)*);
    };
    ($($closure:tt)*) => {
        #[cfg_attr(optimised, inline(always))]
        $($closure)*
    };
}
pub(crate) use inlined;

/// One register of real numbers.
pub trait Vector: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// The type of each lane.
    type Real: Float;
    /// Proof that the processor has this vector's instructions.
    type Token: Copy + Send + Sync + 'static;

    const LANES: usize = size_of::<Self>() / size_of::<Self::Real>();
    const ISA: Isa;

    /// Calls `body` from a function that has this instruction set's features.
    fn with_features<R>(token: Self::Token, body: impl FnOnce() -> R) -> R;

    /// Compiles `body` for this instruction set. Whatever `body` does to vectors must be inlined.
    #[inline(always)]
    fn vectorize<R>(token: Self::Token, body: impl FnOnce() -> R) -> R {
        Self::with_features(
            token,
            #[inline(always)]
            move || {
                // The compiler aligns the stack for a variable, but not for spilled registers,
                // which would then straddle cache lines.
                core::hint::black_box(&core::mem::MaybeUninit::<Self>::uninit());
                body()
            },
        )
    }

    fn token(self) -> Self::Token;

    fn splat(token: Self::Token, value: Self::Real) -> Self;

    /// `self * factor + term`
    fn mul_add(self, factor: Self, term: Self) -> Self;

    /// Within each block, alternates the lanes of the two: first their low halves, then their high.
    fn zip_in_blocks(self, other: Self) -> (Self, Self);

    /// The inverse of [`Vector::zip_in_blocks`].
    fn unzip_in_blocks(self, other: Self) -> (Self, Self);

    /// Trades the odd blocks of `self` for the even blocks of `other`. Only vectors of four blocks
    /// are asked to.
    #[inline(always)]
    fn trade_blocks(self, _other: Self) -> (Self, Self) {
        unreachable!("loads and stores trade the blocks of a shorter vector")
    }

    /// Trades the high half of `self` for the low half of `other`, if they have several blocks.
    #[inline(always)]
    fn trade_halves(self, other: Self) -> (Self, Self) {
        (self, other)
    }

    /// Exchanges each even lane with the next.
    #[inline(always)]
    fn swap_pairs(self) -> Self {
        self.shuffled(self, inlined!(|lane| lane ^ 1))
    }

    /// Within each block of two pairs of lanes: the first pair of both, and the second pair of both.
    #[inline(always)]
    fn zip_pairs(self, other: Self) -> [Self; 2] {
        let source =
            |lane: usize, pair: usize| lane / 2 % 2 * Self::LANES + (lane & !2 | (2 * pair));
        [
            self.shuffled(other, inlined!(|lane| source(lane, 0))),
            self.shuffled(other, inlined!(|lane| source(lane, 1))),
        ]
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

    /// Exact, and free wherever it can be folded into the next sum or product.
    #[inline(always)]
    fn negated(self) -> Self {
        Self::splat(self.token(), num_traits::Float::neg_zero()) - self
    }

    /// # Safety
    /// `LANES` numbers must be readable at `from`.
    #[inline(always)]
    unsafe fn load(_token: Self::Token, from: *const Self::Real) -> Self {
        // SAFETY: a vector is its lanes and a token of no size, and the caller gave us a token.
        unsafe { from.cast::<Self>().read_unaligned() }
    }

    /// # Safety
    /// `LANES` numbers must be writable at `to`.
    #[inline(always)]
    unsafe fn store(self, to: *mut Self::Real) {
        // SAFETY: a vector is exactly its lanes.
        unsafe { to.cast::<Self>().write_unaligned(self) }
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
        // SAFETY: the caller's ranges.
        unsafe { (Self::load(token, a), Self::load(token, b)) }
    }

    /// The inverse of [`Vector::load_pair`].
    ///
    /// # Safety
    /// `LANES` numbers must be writable at both.
    #[inline(always)]
    unsafe fn store_pair(self, other: Self, a: *mut Self::Real, b: *mut Self::Real) {
        // SAFETY: the caller's ranges.
        unsafe {
            self.store(a);
            other.store(b);
        }
    }

    /// Loads each block from its own place.
    ///
    /// # Safety
    /// A block must be readable at each.
    #[inline(always)]
    unsafe fn load_blocks(token: Self::Token, from: impl Fn(usize) -> *const Self::Real) -> Self {
        // SAFETY: the caller's block is the whole vector.
        unsafe { Self::load(token, from(0)) }
    }

    /// # Safety
    /// A block must be writable at each place.
    #[inline(always)]
    unsafe fn store_blocks(self, to: impl Fn(usize) -> *mut Self::Real) {
        // SAFETY: the caller's block is the whole vector.
        unsafe { self.store(to(0)) }
    }

    /// Loads pairs of lanes from the last to the first.
    ///
    /// # Safety
    /// As for [`Vector::load`].
    #[inline(always)]
    unsafe fn load_reversed(token: Self::Token, from: *const Self::Real) -> Self {
        let part = reversed_at_once::<Self>();
        // SAFETY: the caller's range.
        let loaded = unsafe {
            match part == Self::LANES {
                true => Self::load(token, from),
                false => Self::load_blocks(token, inlined!(|block| from.add((block ^ 1) * part))),
            }
        };
        loaded.shuffled(loaded, inlined!(|lane| lane ^ (part - 2)))
    }

    /// The inverse of [`Vector::load_reversed`].
    ///
    /// # Safety
    /// As for [`Vector::store`].
    #[inline(always)]
    unsafe fn store_reversed(self, to: *mut Self::Real) {
        let part = reversed_at_once::<Self>();
        let reversed = self.shuffled(self, inlined!(|lane| lane ^ (part - 2)));
        // SAFETY: the caller's range.
        unsafe {
            match part == Self::LANES {
                true => reversed.store(to),
                false => reversed.store_blocks(inlined!(|block| to.add((block ^ 1) * part))),
            }
        }
    }

    /// Loads the first `count` lanes, and zeroes the rest.
    ///
    /// # Safety
    /// `count <= LANES`, and that many numbers must be readable at `from`.
    #[inline(always)]
    unsafe fn load_first(token: Self::Token, from: *const Self::Real, count: usize) -> Self {
        let mut vector = Self::splat(token, num_traits::zero());
        let lanes = (&raw mut vector).cast::<Self::Real>();
        for lane in (0..Self::LANES).filter(|&lane| lane < count) {
            // SAFETY: the lane is inside both the vector and the caller's range.
            unsafe { lanes.add(lane).write(from.add(lane).read()) };
        }
        vector
    }

    /// # Safety
    /// `count <= LANES`, and that many numbers must be writable at `to`.
    #[inline(always)]
    unsafe fn store_first(self, to: *mut Self::Real, count: usize) {
        let lanes = (&raw const self).cast::<Self::Real>();
        for lane in (0..Self::LANES).filter(|&lane| lane < count) {
            // SAFETY: the lane is inside both the vector and the caller's range.
            unsafe { to.add(lane).write(lanes.add(lane).read()) };
        }
    }
}

/// The lanes that one shuffle reverses. Two blocks are cheaper to exchange in memory than by one.
const fn reversed_at_once<V: Vector>() -> usize {
    if size_of::<V>() == 2 * BLOCK_BYTES { V::LANES / 2 } else { V::LANES }
}

/// The start of each run of `width`, a power of two, among `count` things. The last overlaps the
/// one before it, so that every run is full unless `count` is less than `width`.
#[inline(always)]
pub fn strips(count: usize, width: usize) -> impl ExactSizeIterator<Item = usize> {
    let runs = (count + width - 1) >> width.trailing_zeros();
    (0..runs).map(move |run| (run * width).min(count.saturating_sub(width)))
}

/// Visits the [`strips`] of a range that fills one, in fewer instructions than an iterator takes.
#[inline(always)]
pub fn each_strip(range: Range<usize>, width: usize, mut visit: impl FnMut(usize)) {
    let (last, mut first) = (range.end - width, range.start);
    loop {
        visit(first);
        if first == last {
            return;
        }
        first = last.min(first + width);
    }
}

/// Asks for the line at `address`, which need not be valid, to be brought into the outer caches.
#[inline(always)]
pub fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    x86::prefetch(address);
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
