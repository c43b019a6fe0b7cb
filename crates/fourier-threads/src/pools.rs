//! Pools of a chosen size, which leave the global one alone.

use std::sync::atomic::Ordering::{AcqRel, Acquire, Relaxed};
use std::sync::atomic::{AtomicBool, AtomicPtr};
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::{process, ptr, thread};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::PATIENCE_WITH_NEW_POOL;

const MOST_POOLS: usize = 4;

/// Those of one process. A forked child never locks or drops its parent's.
struct Pools {
    process: u32,
    processors: usize,
    /// From the one that was used longest ago.
    kept: Mutex<Vec<Kept>>,
}

struct Kept {
    pool: Arc<ThreadPool>,
    has_run_a_job: Arc<AtomicBool>,
}

/// A pool of so many threads, or of one for each processor if that is fewer. A forked child gets a new one.
///
/// `None` means that the work should stay on the calling thread: one was asked for, or no more could start.
pub fn pool(threads: usize) -> Option<Arc<ThreadPool>> {
    let pools = Pools::of_this_process();
    let threads = Some(threads.min(pools.processors)).filter(|&threads| threads > 1)?;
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
            let processors = thread::available_parallelism().map_or(1, usize::from);
            let new = Box::into_raw(Box::new(Self { process, processors, kept: Mutex::default() }));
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
