//! The plans of recent calls, up to a number of bytes.
//!
//! A plan's scratch grows as it is used, so the bytes are counted by the allocator. The lock is held only with
//! the GIL, and so never across a fork.

use std::alloc::System;
use std::any::{Any, TypeId};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use cap::Cap;
use fourier::{Float, Request, StridedFft};
use lru::LruCache;
use pyo3::prelude::*;

/// The latest plan is kept even if it alone is larger. The package's README states this.
const MOST_BYTES: usize = 256 << 20;

#[global_allocator]
static ALLOCATOR: Cap<System> = Cap::new(System, usize::MAX);

/// A request and its precision.
pub type Key = (Request, TypeId);
type Plans = LruCache<Key, Arc<dyn Any + Send + Sync>>;

fn plans(_: Python) -> MutexGuard<'static, Plans> {
    static PLANS: LazyLock<Mutex<Plans>> = LazyLock::new(|| Mutex::new(LruCache::unbounded()));
    PLANS.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn find<T: Float>(py: Python, key: &Key) -> Option<Arc<StridedFft<T>>> {
    let mut plans = plans(py);
    // Most calls are like the last, and comparing is quicker than hashing.
    let plan = match plans.peek_mru() {
        Some((latest, plan)) if latest == key => plan,
        _ => plans.get(key)?,
    };
    plan.clone().downcast().ok()
}

pub fn keep<T: Float>(py: Python, key: Key, plan: StridedFft<T>) {
    plans(py).put(key, Arc::new(plan));
}

/// Drops the plans that were used longest ago, until the rest are within the limit.
pub fn trim(py: Python) {
    while ALLOCATOR.allocated() > MOST_BYTES && plans(py).len() > 1 {
        plans(py).pop_lru();
    }
}

/// Frees the plans that are kept from earlier calls.
#[pyfunction]
pub fn clear_cache(py: Python) {
    plans(py).clear();
}
