//! FFTW's own threads.

#![allow(unsafe_code, reason = "calls C")]

use std::sync::{MutexGuard, Once};

// An installed FFTW keeps them in libraries of their own, which `fftw-sys` does not link. On
// Windows they are in the main one.
#[cfg(all(feature = "system", not(feature = "bundled"), not(windows)))]
#[link(name = "fftw3_threads")]
#[link(name = "fftw3f_threads")]
unsafe extern "C" {}

pub fn initialise(_planner: &MutexGuard<'_, ()>) {
    static ONCE: Once = Once::new();
    // SAFETY: we hold the lock. They fail only where there are no threads, and FFTW then uses none.
    ONCE.call_once(|| unsafe {
        fftw_sys::fftwf_init_threads();
        fftw_sys::fftw_init_threads();
    });
}

/// The threads of the plans that are made while it lives. The setting is the whole process's.
pub struct Setting<'a>(&'a MutexGuard<'a, ()>);

impl<'a> Setting<'a> {
    pub fn new(threads: usize, planner: &'a MutexGuard<'a, ()>) -> Self {
        set(threads.try_into().unwrap_or(i32::MAX), planner);
        Self(planner)
    }
}

impl Drop for Setting<'_> {
    fn drop(&mut self) {
        set(1, self.0);
    }
}

fn set(threads: i32, _planner: &MutexGuard<'_, ()>) {
    // SAFETY: we hold the lock, and taking it initialised the threads.
    unsafe {
        fftw_sys::fftwf_plan_with_nthreads(threads);
        fftw_sys::fftw_plan_with_nthreads(threads);
    }
}
