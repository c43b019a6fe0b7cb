//! The plans of recent calls of every kind, up to a number of bytes.
//!
//! The lock is held only with the GIL, and so never across a fork.

use std::any::{Any, TypeId};
use std::cell::Cell;
use std::collections::VecDeque;
use std::hash::{BuildHasher, RandomState};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use fourier::Request;
use lru::LruCache;
use pyo3::prelude::*;
use smallvec::SmallVec;

use crate::errors::Raise;
use crate::memory::counted_bytes;
use crate::slices::detached;

/// The package's README states both. A loop over a few plans never plans again, however large they are.
const MOST_BYTES: usize = 256 << 20;
const ALWAYS_KEPT: usize = 4;
/// Of the plans that have been used only once, just so many are kept. A run of new lengths then reuses their memory,
/// where new pages would take half as long again as the planning.
const MOST_NEWCOMERS: usize = 16;
/// The hashes of so many that were dropped are kept, so that a plan stays when it is made a second time.
const MOST_REMEMBERED: usize = 1 << 15;

/// Planning takes about as long as running on this many times the elements.
const PLANNING: usize = 4;

pub type Words = SmallVec<[u64; 14]>;

/// All that a plan of a known type is made from.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Recipe {
    Transform(Request),
    /// The bits of any other job's arguments.
    Job(Words),
}

type Key = (TypeId, Recipe);
type Plan = Arc<dyn Any + Send + Sync>;

struct Cache {
    /// Each says whether it has been asked for more than once.
    plans: LruCache<Key, (Plan, Cell<bool>)>,
    /// The latest that were made for the first time, from the oldest.
    newcomers: VecDeque<Key>,
    dropped: LruCache<u64, ()>,
    hasher: RandomState,
}

impl Cache {
    fn new() -> Self {
        let (plans, dropped) = (LruCache::unbounded(), LruCache::unbounded());
        Self { plans, newcomers: VecDeque::new(), dropped, hasher: RandomState::new() }
    }

    fn find(&mut self, key: &Key) -> Option<Plan> {
        // Most calls are like the last, and comparing is quicker than hashing.
        let (plan, is_reused) = match self.plans.peek_mru() {
            Some((latest, found)) if latest == key => found,
            _ => self.plans.get(key)?,
        };
        is_reused.set(true);
        Some(plan.clone())
    }

    fn keep(&mut self, key: Key, plan: Plan) {
        // A key that holds a whole window is not copied, since there may be no memory for that.
        let is_small = !matches!(&key.1, Recipe::Job(words) if words.spilled());
        let is_new = is_small && self.dropped.pop(&self.hasher.hash_one(&key)).is_none();
        self.newcomers.extend(is_new.then(|| key.clone()));
        self.plans.put(key, (plan, Cell::new(!is_new)));
        if self.newcomers.len() > MOST_NEWCOMERS
            && let Some(oldest) = self.newcomers.pop_front()
            && self.plans.peek(&oldest).is_some_and(|(_, is_reused)| !is_reused.get())
        {
            self.plans.pop(&oldest);
            self.dropped.put(self.hasher.hash_one(&oldest), ());
            if self.dropped.len() > MOST_REMEMBERED {
                self.dropped.pop_lru();
            }
        }
    }
}

fn cache(_: Python) -> MutexGuard<'static, Cache> {
    static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(|| Mutex::new(Cache::new()));
    CACHE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lends `work` the plan for a recipe, which is for about so many elements. It is made if it is not kept.
#[inline]
pub fn with_plan<P: Any + Send + Sync, E: Raise + Send, R>(
    py: Python,
    (recipe, elements): (Recipe, usize),
    make: impl FnOnce(&Recipe) -> Result<P, E> + Send,
    work: impl FnOnce(&P) -> PyResult<R>,
) -> PyResult<R> {
    let key = (TypeId::of::<P>(), recipe);
    let found = cache(py).find(&key);
    let plan = match found {
        Some(plan) => plan,
        None => {
            let plan = detached(py, elements.saturating_mul(PLANNING), || make(&key.1));
            let plan: Plan = Arc::new(plan.map_err(Raise::raised)?);
            cache(py).keep(key, plan.clone());
            plan
        }
    };
    let result = work(plan.downcast_ref().expect("its type is in its key"));
    // The work may have added to the plan's scratch.
    while counted_bytes() > MOST_BYTES && cache(py).plans.len() > ALWAYS_KEPT {
        cache(py).plans.pop_lru();
    }
    result
}

/// Frees the plans that are kept from earlier calls.
#[pyfunction]
pub fn clear_cache(py: Python) {
    *cache(py) = Cache::new();
}
