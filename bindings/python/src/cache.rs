//! The plans of recent calls of every kind, up to a number of bytes.
//!
//! The lock is held only with the GIL, and so never across a fork.

use std::any::{Any, TypeId};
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

/// Planning takes about as long as running on this many times the elements.
const PLANNING: usize = 4;

pub type Words = SmallVec<[u64; 14]>;

/// All that a plan of a known type is made from.
#[derive(PartialEq, Eq, Hash)]
pub enum Recipe {
    Transform(Request),
    /// The bits of any other job's arguments.
    Job(Words),
}

type Plans = LruCache<(TypeId, Recipe), Arc<dyn Any + Send + Sync>>;

fn plans(_: Python) -> MutexGuard<'static, Plans> {
    static PLANS: LazyLock<Mutex<Plans>> = LazyLock::new(|| Mutex::new(LruCache::unbounded()));
    PLANS.lock().unwrap_or_else(PoisonError::into_inner)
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
    let plan = match find(py, &key) {
        Some(plan) => plan,
        None => {
            let plan = detached(py, elements.saturating_mul(PLANNING), || make(&key.1));
            let plan: Arc<dyn Any + Send + Sync> = Arc::new(plan.map_err(Raise::raised)?);
            plans(py).put(key, plan.clone());
            plan
        }
    };
    let result = work(plan.downcast_ref().expect("its type is in its key"));
    // The work may have added to the plan's scratch.
    while counted_bytes() > MOST_BYTES && plans(py).len() > ALWAYS_KEPT {
        plans(py).pop_lru();
    }
    result
}

fn find(py: Python, key: &(TypeId, Recipe)) -> Option<Arc<dyn Any + Send + Sync>> {
    let mut plans = plans(py);
    // Most calls are like the last, and comparing is quicker than hashing.
    match plans.peek_mru() {
        Some((latest, plan)) if latest == key => Some(plan.clone()),
        _ => plans.get(key).cloned(),
    }
}

/// Frees the plans that are kept from earlier calls.
#[pyfunction]
pub fn clear_cache(py: Python) {
    plans(py).clear();
}
