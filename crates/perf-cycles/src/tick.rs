//! Times one call. Every result is returned, so dropping it is never timed.

use std::hint::black_box;

use crate::Cycles;
#[cfg(not(test))]
pub use crate::counter::read;
#[cfg(test)]
pub use fake::read;

/// Times `f(argument)`.
///
/// The argument and the result pass through [`black_box`], so the call is neither computed ahead
/// nor removed. The result is returned, so dropping it is not timed.
///
/// ```
/// let (cycles, root) = perf_cycles::tick(f64::sqrt, 9.0);
/// assert_eq!(root, 3.0);
/// println!("{:?}", cycles.to_duration());
/// ```
#[inline]
pub fn tick<A, R>(f: impl FnOnce(A) -> R, argument: A) -> (Cycles, R) {
    let start = read();
    let result = black_box(f(black_box(argument)));
    (Cycles::between(start, read()), result)
}

/// Times a closure with no argument. What it captures passes through [`black_box`].
///
/// ```
/// let mut values = [3, 1, 2];
/// let (cycles, ()) = perf_cycles::tick_action(|| values.sort());
/// assert_eq!(values, [1, 2, 3]);
/// ```
#[inline]
pub fn tick_action<R>(action: impl FnOnce() -> R) -> (Cycles, R) {
    tick(|action| action(), action)
}

/// Times nothing. This cost of measuring is part of every other tick.
///
/// ```
/// println!("{:?}", perf_cycles::tick_empty().to_duration());
/// ```
#[inline]
pub fn tick_empty() -> Cycles {
    tick_action(|| ()).0
}

/// Calls `f(make_argument())`, and times only `f`.
///
/// ```
/// let (cycles, len) = perf_cycles::tick_f(|text: String| text.len(), || "ab".repeat(50));
/// assert_eq!(len, 100);
/// ```
#[inline]
pub fn tick_f<A, R>(f: impl FnOnce(A) -> R, make_argument: impl FnOnce() -> A) -> (Cycles, R) {
    tick(f, black_box(make_argument()))
}

/// Calls `f(make_argument())`, and times only `make_argument`.
///
/// ```
/// let (cycles, len) = perf_cycles::tick_a(|text: String| text.len(), || "ab".repeat(50));
/// assert_eq!(len, 100);
/// ```
#[inline]
pub fn tick_a<A, R>(f: impl FnOnce(A) -> R, make_argument: impl FnOnce() -> A) -> (Cycles, R) {
    let (both, result) = tick_fa(f, make_argument);
    (both.argument, result)
}

/// The two times that [`tick_fa`] takes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Both {
    /// The time to call the function.
    pub function: Cycles,
    /// The time to make its argument.
    pub argument: Cycles,
}

/// Calls `f(make_argument())`, and times each of the two.
///
/// ```
/// let (both, len) = perf_cycles::tick_fa(|text: String| text.len(), || "ab".repeat(50));
/// println!("{:?} to make, {:?} to use", both.argument, both.function);
/// ```
#[inline]
pub fn tick_fa<A, R>(f: impl FnOnce(A) -> R, make_argument: impl FnOnce() -> A) -> (Both, R) {
    let (argument, value) = tick_action(make_argument);
    let (function, result) = tick(f, value);
    (Both { function, argument }, result)
}

/// The counter of the unit tests, which moves only when it is told to.
#[cfg(test)]
pub mod fake {
    use std::cell::Cell;

    thread_local! {
        static NOW: Cell<u64> = const { Cell::new(1 << 40) };
        /// What each read adds.
        pub static READ_COST: Cell<u64> = const { Cell::new(0) };
    }

    pub fn read() -> u64 {
        NOW.replace(NOW.get() + READ_COST.get())
    }

    pub fn pass(ticks: i64) {
        NOW.set(NOW.get().wrapping_add_signed(ticks));
    }

    pub struct SlowToDrop;

    impl Drop for SlowToDrop {
        fn drop(&mut self) {
            pass(1_000_000);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::fake::{SlowToDrop, pass};
    use super::*;

    #[test]
    fn each_tick_times_its_own_part() {
        let make = || (pass(30), 5).1;
        let double = |value: i32| (pass(700), 2 * value).1;
        assert_eq!(tick(double, 4), (Cycles(700), 8));
        assert_eq!(tick_action(make), (Cycles(30), 5));
        assert_eq!(tick_f(double, make), (Cycles(700), 10));
        assert_eq!(tick_a(double, make), (Cycles(30), 10));
        let both = Both { function: Cycles(700), argument: Cycles(30) };
        assert_eq!(tick_fa(double, make), (both, 10));
    }

    #[test]
    fn dropping_the_result_is_not_timed() {
        assert_eq!(tick_action(|| SlowToDrop).0, Cycles(0));
    }

    #[test]
    fn a_counter_that_steps_back_gives_zero() {
        assert_eq!(tick(pass, -5).0, Cycles(0));
    }
}
