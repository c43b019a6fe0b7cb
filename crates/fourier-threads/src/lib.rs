#![doc = include_str!("../README.md")]

mod pools;

use std::cell::Cell;
use std::error::Error as _;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::sync::mpsc::{self, Sender};
use std::time::Duration;
use std::{panic, process, thread};

pub use pools::pool;
pub use rayon;

// Neither is a lock or a `Once`, which a fork could leave held for ever.
static ASKED: AtomicBool = AtomicBool::new(false);
/// The process in which the global pool is known to run, or 0.
static RUNS_IN: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// Whether this thread is in a call of [`limited_to`] that has no pool.
    static IS_ALONE: Cell<bool> = const { Cell::new(false) };
}

/// How long the first call waits for a new pool to run a job. A later job still counts for later calls.
///
/// Rayon and the standard library take locks as a thread starts. If a fork left one held, the job never runs.
const PATIENCE_WITH_NEW_POOL: Duration = Duration::from_secs(2);
/// The same for a pool that someone else started, which may well be busy, or have lost its threads in a fork.
const PATIENCE_WITH_OLD_POOL: Duration = Duration::from_millis(20);

/// The threads of the caller's rayon pool, or 1 if no work may be given to it.
///
/// Outside any pool, the first call starts the global one.
pub fn available() -> usize {
    if IS_ALONE.get() {
        return 1;
    }
    // WebAssembly has no processes, and rayon has its own remedy for a lack of threads there.
    let in_pool = cfg!(target_family = "wasm") || rayon::current_thread_index().is_some();
    if in_pool || global_pool_runs() { rayon::current_num_threads() } else { 1 }
}

/// Does `work` in the [`pool`] of so many threads or, if there is none, on this thread with [`available`] at 1.
///
/// ```
/// assert_eq!(fourier_threads::limited_to(1, fourier_threads::available), 1);
/// ```
pub fn limited_to<R: Send>(threads: usize, work: impl FnOnce() -> R + Send) -> R {
    /// Puts the flag back, even after a panic.
    struct Restore(bool);

    impl Drop for Restore {
        fn drop(&mut self) {
            IS_ALONE.set(self.0);
        }
    }

    if let Some(pool) = (threads > 1).then(|| pool(threads)).flatten() {
        return pool.install(work);
    }
    let _restore = Restore(IS_ALONE.replace(true));
    work()
}

fn global_pool_runs() -> bool {
    if !ASKED.swap(true, Relaxed) {
        // Another thread asks rayon, because even that can block for ever after a fork. The wait ends early
        // when the sender is dropped.
        let (sender, receiver) = mpsc::channel();
        if thread::Builder::new().spawn(|| probe(sender)).is_ok()
            && let Ok(patience) = receiver.recv_timeout(PATIENCE_WITH_NEW_POOL)
        {
            receiver.recv_timeout(patience).ok();
        }
    }
    RUNS_IN.load(Relaxed) == process::id()
}

/// Starts the global pool, sends how long to wait for it, and gives it a job that drops the sender.
fn probe(sender: Sender<Duration>) {
    let patience = match rayon::ThreadPoolBuilder::new().build_global() {
        Ok(()) => PATIENCE_WITH_NEW_POOL,
        // Only the system's refusal has a source. Otherwise someone tried to start it before us.
        Err(error) if error.source().is_none() && has_several_threads() => PATIENCE_WITH_OLD_POOL,
        Err(_) => return,
    };
    sender.send(patience).ok();
    rayon::spawn(move || {
        RUNS_IN.store(process::id(), Relaxed);
        drop(sender);
    });
}

/// If the earlier try failed, a panic is rayon's only way to say so.
fn has_several_threads() -> bool {
    panic::catch_unwind(rayon::current_num_threads).is_ok_and(|threads| threads > 1)
}
