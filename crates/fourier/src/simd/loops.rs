//! Loops and closures in forms that keep vectors in registers.

use core::ops::Range;

/// [`fourier_simd::unroll!`], whose body is inlined only where [`inlined!`] is.
macro_rules! unroll {
    ($index:ident in 0..$count:expr => $body:expr) => {{
        $crate::simd::inlined!(let body = |$index: usize| { $body; });
        fourier_simd::unroll!(body for 0..$count)
    }};
}
pub(crate) use unroll;

/// A closure that is always inlined, as any that computes on vectors must be. With no optimiser to
/// fold the copies, that would take gigabytes to compile, so there it is called.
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

/// A few instructions on vectors of the type `V`, as a function that has their features.
///
/// The optimiser simplifies it once and then inlines it, as it does any small function. What is
/// `#[inline(always)]` is instead copied as it stands, and simplified again at each of thousands of
/// places. A build for size might not inline it, so there it is just the instructions.
macro_rules! step {
    ($token:expr => $body:expr) => {
        step!(V, $token => $body)
    };
    ($vector:ty, $token:expr => $body:expr) => {{
        #[cfg(optimised_for_speed)]
        let result = <$vector as fourier_simd::Vector>::with_features(
            $token,
            #[inline(always)]
            move || $body,
        );
        #[cfg(not(optimised_for_speed))]
        let result = $body;
        result
    }};
}
pub(crate) use step;

/// The start of each run of `width`, a power of two, among `count` things. The last overlaps the
/// one before it, so that every run is full unless `count` is less than `width`.
#[inline(always)]
pub fn strips(count: usize, width: usize) -> Strips {
    Strips { next: 0, last: count.saturating_sub(width), width, is_done: count == 0 }
}

/// Likewise for a range, which must fill one.
#[inline(always)]
pub fn strips_of(range: Range<usize>, width: usize) -> Strips {
    Strips { next: range.start, last: range.end - width, width, is_done: false }
}

pub struct Strips {
    next: usize,
    last: usize,
    width: usize,
    is_done: bool,
}

impl Iterator for Strips {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.is_done {
            return None;
        }
        let first = self.next;
        if first == self.last {
            self.is_done = true;
        } else {
            self.next = self.last.min(first + self.width);
        }
        Some(first)
    }

    #[inline(always)]
    fn size_hint(&self) -> (usize, Option<usize>) {
        let later = (self.last - self.next + self.width - 1) >> self.width.trailing_zeros();
        let len = if self.is_done { 0 } else { 1 + later };
        (len, Some(len))
    }
}

impl ExactSizeIterator for Strips {}

/// Visits the [`strips`] of so many things, which fill one. The state is for the first, and `moved` takes
/// it so many things on, which is nearly always the same number.
#[inline(always)]
pub fn each_strip_with<S: Copy>(
    count: usize,
    width: usize,
    mut state: S,
    moved: impl Fn(S, usize) -> S,
    mut visit: impl FnMut(S),
) {
    let mut left = count - width;
    loop {
        visit(state);
        if left >= width {
            (state, left) = (moved(state, width), left - width);
        } else if left > 0 {
            (state, left) = (moved(state, left), 0);
        } else {
            return;
        }
    }
}
