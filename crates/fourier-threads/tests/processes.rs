//! Every crate that uses threads, in processes where rayon's global pool is of no use.

#![cfg(unix)]
#![allow(unsafe_code, reason = "forks")]

use std::process::Command;
use std::time::Duration;
use std::{env, panic, thread};

use fourier::{Complex, FftNd};
use fourier_fftw::Effort;
use fourier_threads::available;
use rayon::ThreadPoolBuilder;
use rayon::prelude::*;

/// Runs `test` in a process of its own with these `variables`, as the pool starts only once in each.
fn alone(variables: &[(&str, &str)], test: impl FnOnce()) {
    if env::var_os("ALONE").is_some() {
        return test();
    }
    let mut command = Command::new(env::current_exe().unwrap());
    command.args([thread::current().name().unwrap_or(""), "--exact", "--test-threads=1"]);
    command.envs([("ALONE", ""), ("RAYON_NUM_THREADS", "3")]).envs(variables.iter().copied());
    let output = command.arg("--nocapture").output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains(" 1 passed"), "{output:?}");
}

fn in_forked_child(test: impl FnOnce() + panic::UnwindSafe) {
    // SAFETY: the child only runs the test and exits, and the alarm ends it if it hangs.
    unsafe {
        let (child, mut status) = (libc::fork(), -1);
        if child == 0 {
            libc::alarm(60);
            libc::_exit(panic::catch_unwind(test).is_err().into());
        }
        assert_eq!((libc::waitpid(child, &mut status, 0), status), (child, 0));
    }
}

/// The results of calls that are large enough for threads. FFTW's rounding depends on how many it
/// has, so its result is only checked.
fn work() -> (Vec<Complex<f32>>, [f64; 2]) {
    let values = Vec::from_iter((0..512 * 512).map(|j| (j as f32).sin()));
    let mut image = Vec::from_iter(values.iter().map(Complex::from));
    let mut by_fftw = image.clone();
    FftNd::new(&[512, 512]).unwrap().parallel().forward(&mut image).unwrap();
    let fftw = fourier_fftw::FftNd::new(&[512, 512]).unwrap().with_effort(Effort::Estimate);
    fftw.parallel().forward(&mut by_fftw).unwrap();
    assert!(image.iter().zip(&by_fftw).all(|(a, b)| (a - b).norm() < 0.1));

    let (a, b) = (&values[..128_256], &values[1..][..128_256]);
    let mut weights = Vec::from_iter(values.iter().map(|value| value.abs()));
    kl_divergence::scale(&mut weights).unwrap();
    (image, [kl_divergence::logits::kl_divergence(a, b).unwrap(), weights[1].into()])
}

fn in_own_pool<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(work)
}

#[test]
fn a_child_forked_after_our_threads_gets_the_same_bits() {
    alone(&[], || {
        let expected = work();
        assert_eq!(available(), 3);
        in_forked_child(|| {
            assert!(work() == expected && available() == 1);
            assert!(in_own_pool(2, || work() == expected && available() == 2));
        });
        assert!(work() == expected && available() == 3);
    });
}

#[test]
fn a_child_forked_after_the_users_own_threads_gets_the_same_bits() {
    alone(&[], || {
        let expected = in_own_pool(1, work);
        assert_eq!((0..100).into_par_iter().sum::<u32>(), 4950);
        in_forked_child(|| assert!(work() == expected && available() == 1));
    });
}

#[test]
fn a_child_forked_before_any_threads_has_its_own() {
    alone(&[], || in_forked_child(|| assert_eq!(available(), 3)));
}

#[test]
fn a_pool_that_the_user_started_is_used() {
    alone(&[], || {
        ThreadPoolBuilder::new().num_threads(5).build_global().unwrap();
        let mut answers = (0..6000).map(|_| {
            thread::sleep(Duration::from_millis(10));
            available()
        });
        assert!(answers.any(|threads| threads == 5));
    });
}

#[test]
#[cfg(target_pointer_width = "64")]
fn where_no_thread_can_start_the_caller_does_the_work() {
    alone(&[("RUST_MIN_STACK", &(1_u64 << 60).to_string())], || {
        assert!(thread::Builder::new().spawn(|| ()).is_err());
        let results = work();
        assert_eq!(available(), 1);
        let pool = ThreadPoolBuilder::new().stack_size(8 << 20).build().unwrap();
        assert!(pool.install(work) == results);
    });
}

#[test]
fn where_the_user_failed_to_start_the_pool_the_caller_does_the_work() {
    alone(&[], || {
        let refuse = |_| Err(std::io::Error::other("no threads"));
        assert!(ThreadPoolBuilder::new().spawn_handler(refuse).build_global().is_err());
        assert!(work() == in_own_pool(2, work) && available() == 1);
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_pinned_first_caller_limits_neither_other_threads_nor_its_own_later_calls() {
    alone(&[], || {
        let threads = || fourier_threads::limited_to(usize::MAX, available);
        let all = thread::available_parallelism().unwrap().get();
        let size = size_of::<libc::cpu_set_t>();
        // SAFETY: zeros are an empty set, and each call is given a set of that size.
        let pinned_and_freed = || unsafe {
            let [mut every, mut one] = [std::mem::zeroed(); 2];
            libc::CPU_SET(libc::sched_getcpu() as usize, &mut one);
            assert_eq!(libc::sched_getaffinity(0, size, &mut every), 0);
            [one, every].map(|set| {
                assert_eq!(libc::sched_setaffinity(0, size, &set), 0);
                thread::sleep(Duration::from_millis(150));
                threads()
            })
        };
        assert_eq!(thread::scope(|scope| scope.spawn(pinned_and_freed).join().unwrap()), [1, all]);
        assert_eq!(threads(), all);
    });
}
