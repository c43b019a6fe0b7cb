//! The planner's settings, and the library's name.

use std::ffi::{c_int, c_void};
use std::sync::atomic::Ordering::Relaxed;

use crate::planner::Precision;

macro_rules! export_text {
    ($($name:ident = $text:literal;)*) => {$(
        const _: () = {
            #[unsafe(export_name = concat!("fftw_", stringify!($name)))]
            static DOUBLE: [u8; $text.len()] = *$text;
            #[unsafe(export_name = concat!("fftwf_", stringify!($name)))]
            static SINGLE: [u8; $text.len()] = *$text;
        };
    )*};
}

// Programs parse the version, and keep only as much room for it as the FFTW that they were linked with had.
export_text! {
    version = b"fftw-3.3.11-fourier\0";
    cc = b"rustc\0";
    codelet_optim = b"\0";
}

export! {
    fn set_timelimit(seconds: f64) {
        Real::planner().set_time_limit(seconds)
    }

    fn forget_wisdom() {
        Real::planner().forget_wisdom()
    }

    fn cleanup() {
        forget_wisdom();
        set_timelimit(-1.0)
    }

    // Threads start with the first call that can use them.
    fn init_threads() -> c_int {
        1
    }

    fn plan_with_nthreads(threads: c_int) {
        Real::planner().threads.store(threads.max(1) as usize, Relaxed)
    }

    fn planner_nthreads() -> c_int {
        Real::planner().threads.load(Relaxed) as c_int
    }

    fn cleanup_threads() {
        cleanup();
        plan_with_nthreads(1)
    }

    // It always is.
    fn make_planner_thread_safe() {}

    // The engine shares out its own work, so its threads are ours. The docs say so.
    fn threads_set_callback(_parallel_loop: *const c_void, _data: *mut c_void) {}
}
