//! Times short pieces of code with the processor's own counter.
//!
//! ```
//! let (cycles, sum) = perf_cycles::tick(|n: u64| (1..=n).sum::<u64>(), 100);
//! assert_eq!(sum, 5050);
//! println!("{:?}", cycles.to_duration());
//! ```
//!
//! The counter is the time-stamp counter on x86-64, the virtual counter on aarch64, and
//! [`Instant`](std::time::Instant) elsewhere. It ticks at a fixed rate, whatever the core's clock
//! is doing, so [`Cycles`] measure time and are **not core cycles**.

mod counter;
mod cycles;

use std::hint::black_box;

pub use cycles::Cycles;

/// Times `f(argument)`.
///
/// The argument and the result pass through [`black_box`], so the call is neither computed ahead
/// nor removed. The result is returned, so dropping it is not timed.
#[inline]
pub fn tick<A, R>(f: impl FnOnce(A) -> R, argument: A) -> (Cycles, R) {
    let start = counter::read();
    let result = black_box(f(black_box(argument)));
    (Cycles::between(start, counter::read()), result)
}
