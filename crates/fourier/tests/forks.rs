//! No call holds a lock that a forked child could inherit.
//!
//! The allocator forks in the middle of a call, and the child makes the same call on the same transform.

#![cfg(target_os = "linux")]
#![allow(unsafe_code, reason = "forks, from an allocator")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fourier::convolve::{Convolver, Method, Mode};
use fourier::ndarray::{Array2, s};
use fourier::{Complex, Fft, FftNd, RealFftNd};

thread_local! {
    /// What a child of this thread does.
    static JOB: Cell<Option<&'static dyn Fn()>> = const { Cell::new(None) };
    /// The children so far, and those that failed or hung.
    static CHILDREN: Cell<[usize; 2]> = const { Cell::new([0; 2]) };
}

struct Forking;

// SAFETY: the system's allocator does the work.
unsafe impl GlobalAlloc for Forking {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        if let Some(job) = JOB.take() {
            let ([all, failed], passes) = (CHILDREN.get(), passes_in_child(job));
            CHILDREN.set([all + 1, failed + usize::from(!passes)]);
            JOB.set(passes.then_some(job));
        }
        // SAFETY: the conditions are this method's.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, address: *mut u8, layout: Layout) {
        // SAFETY: the conditions are this method's.
        unsafe { System.dealloc(address, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Forking = Forking;

fn passes_in_child(job: &dyn Fn()) -> bool {
    // SAFETY: the child only runs the job and exits, and the alarm ends it if it hangs.
    unsafe {
        let (child, mut status) = (libc::fork(), -1);
        if child == 0 {
            libc::alarm(30);
            libc::_exit(catch_unwind(AssertUnwindSafe(job)).is_err().into());
        }
        libc::waitpid(child, &mut status, 0) == child && status == 0
    }
}

fn check(job: impl Fn() + 'static) {
    let job = Box::leak(Box::new(job));
    JOB.set(Some(job));
    job();
    JOB.set(None);
    let [all, failed] = CHILDREN.get();
    assert!(all > 1 && failed == 0, "{failed} of {all} children failed");
}

#[test]
fn while_a_call_finds_large_scratch() {
    let fft = Fft::<f64>::new(10_007).unwrap();
    check(move || {
        let mut data = vec![Complex::from(1.0); fft.len()];
        fft.forward(&mut data).unwrap();
        assert!((data[0].re - 10_007.0).abs() < 1e-6);
    });
}

#[test]
fn while_a_convolution_finds_large_scratch() {
    let sums = Convolver::new(&[1.0_f64; 3000], &[3000], &[20_000], Mode::Valid).unwrap();
    let sums = sums.with_method(Method::Fft).unwrap();
    check(move || assert!((sums.apply(&vec![1.0; 20_000]).unwrap()[0] - 3000.0).abs() < 1e-6));
}

#[test]
fn while_a_call_in_place_is_planned() {
    let fft = RealFftNd::<f32>::new(&[2, 2]).unwrap();
    check(move || {
        assert_eq!(
            fft.forward_in_place(&mut [1.0, 2.0, 0.0, 0.0, 3.0, 4.0, 0.0, 0.0]).unwrap()[0].re,
            10.0
        );
    });
}

#[test]
fn while_a_call_on_a_view_is_planned() {
    let fft = FftNd::<f32>::new(&[4, 4]).unwrap();
    check(move || {
        let mut array = Array2::from_elem([4, 8], Complex::from(1.0));
        fft.forward_array(&mut array.slice_mut(s![.., ..;2])).unwrap();
        assert_eq!(array[[0, 0]].re, 16.0);
    });
}
