//! Pools of a chosen size, which leave the global one alone.

use std::cell::Cell;
use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicPtr};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::time::{Duration, Instant};
use std::{process, ptr, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::PATIENCE_WITH_NEW_POOL;

const MOST_POOLS: usize = 4;
/// Counting the processors reads several files, so a thread trusts its last count for this long.
const COUNT_LASTS: Duration = Duration::from_millis(100);

/// Those of one process. A forked child never locks or drops its parent's.
struct Pools {
    process: u32,
    /// From the one that was used longest ago.
    kept: Mutex<Vec<Kept>>,
}

struct Kept {
    pool: Arc<ThreadPool>,
    has_run_a_job: Arc<AtomicBool>,
}

/// A pool of so many threads, or of one for each processor that this thread may use, if that is fewer. A forked child
/// gets a new one.
///
/// `None` means that the work should stay on the calling thread: one was asked for, or no more could start.
pub fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    let pools = Pools::of_this_process();
    let threads = Some(threads.min(processors())).filter(|&threads| threads > 1)?;
    let mut kept = pools.kept.lock().unwrap_or_else(PoisonError::into_inner);
    let latest = match kept.iter().position(|kept| kept.pool.current_num_threads() == threads) {
        Some(index) => kept.remove(index),
        None => Kept::start(threads)?,
    };
    if kept.len() == MOST_POOLS {
        kept.remove(0);
    }
    let pool = latest.has_run_a_job.load(Relaxed).then(|| latest.pool.clone());
    kept.push(latest);
    pool
}

/// Each thread has its own affinity, which can change, and which the threads that it starts inherit.
fn processors() -> usize {
    thread_local!(static COUNTED: Cell<Option<(Instant, usize)>> = const { Cell::new(None) });
    let recent = COUNTED.get().filter(|(when, _)| when.elapsed() < COUNT_LASTS);
    let count = || (Instant::now(), thread::available_parallelism().map_or(1, usize::from));
    let counted = recent.unwrap_or_else(count);
    COUNTED.set(Some(counted));
    counted.1
}

impl Pools {
    #[allow(unsafe_code, reason = "no safe cell can be replaced without a lock")]
    fn of_this_process() -> &'static Self {
        static LATEST: AtomicPtr<Pools> = AtomicPtr::new(ptr::null_mut());
        let process = process::id();
        loop {
            let latest = LATEST.load(Acquire);
            // SAFETY: it is null, or a box that is never freed.
            if let Some(pools) = unsafe { latest.as_ref() }.filter(|pools| pools.process == process)
            {
                return pools;
            }
            let new = Box::into_raw(Box::new(Self { process, kept: Mutex::default() }));
            if LATEST.compare_exchange(latest, new, AcqRel, Acquire).is_err() {
                // SAFETY: another thread was first, so no one else has seen this box.
                drop(unsafe { Box::from_raw(new) });
            }
        }
    }
}

impl Kept {
    fn start(threads: usize) -> Option<Self> {
        let pool = Arc::new(ThreadPoolBuilder::new().num_threads(threads).build().ok()?);
        let (has_run_a_job, (sender, receiver)) = (Arc::<AtomicBool>::default(), mpsc::channel());
        let flag = has_run_a_job.clone();
        pool.spawn(move || {
            flag.store(true, Relaxed);
            sender.send(()).ok();
        });
        receiver.recv_timeout(PATIENCE_WITH_NEW_POOL).ok();
        Some(Self { pool, has_run_a_job })
    }
}
