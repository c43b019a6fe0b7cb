//! Reads the counter, and finds its rate.

#![allow(unsafe_code, reason = "reads a processor register")]

use std::sync::LazyLock;
use std::time::{Duration, Instant};

/// The fences keep earlier work from finishing after the read, and later work from starting before.
#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub fn read() -> u64 {
    use std::arch::x86_64::{_mm_lfence, _rdtsc};
    // SAFETY: every x86-64 processor has both instructions.
    unsafe {
        _mm_lfence();
        let ticks = _rdtsc();
        _mm_lfence();
        ticks
    }
}

#[cfg(target_arch = "aarch64")]
#[inline(always)]
pub fn read() -> u64 {
    let ticks;
    // SAFETY: this reads a register that user code may read, and changes nothing.
    unsafe {
        std::arch::asm!("isb", "mrs {}, cntvct_el0", "isb", out(reg) ticks, options(nostack))
    };
    ticks
}

#[cfg(not(any(target_arch = "x86_64", target_arch = "aarch64")))]
#[inline(always)]
pub fn read() -> u64 {
    static START: LazyLock<Instant> = LazyLock::new(Instant::now);
    START.elapsed().as_nanos() as u64
}

/// Measured against the system's clock, once, over 20 ms.
pub static TICKS_PER_SECOND: LazyLock<f64> = LazyLock::new(|| {
    let (start_ticks, start) = read_both();
    std::thread::sleep(Duration::from_millis(20));
    let (end_ticks, end) = read_both();
    end_ticks.saturating_sub(start_ticks).max(1) as f64 / (end - start).as_secs_f64()
});

/// The counter and the clock at one moment: the tightest of several tries, in case one is preempted.
fn read_both() -> (u64, Instant) {
    let tries = (0..8).map(|_| (read(), Instant::now(), read()));
    let tightest = tries.min_by_key(|&(before, _, after)| after.abs_diff(before));
    let (before, now, after) = tightest.expect("there are eight tries");
    (before.midpoint(after), now)
}
