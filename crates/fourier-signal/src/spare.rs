//! Where a job's working memory waits between calls, so that it can take `&self` and still allocate only once.

use std::fmt;
use std::sync::Mutex;

use crate::{Error, Float, zeros};

/// In bytes. A buffer starts on one, so that no vector in it straddles two.
const CACHE_LINE: usize = 64;

/// It keeps a buffer for each thread that has used it at once. A clone starts with none.
#[derive(Default)]
pub struct Spare<T> {
    /// A call holds this for as long as it runs, which is quicker than taking a buffer and putting it back.
    first: Mutex<Vec<T>>,
    others: Mutex<Vec<Vec<T>>>,
}

impl<T: Float> Spare<T> {
    /// Runs `job` with `len` reals, which hold whatever an earlier call left. It never waits for a lock, so it is
    /// safe in a child that was forked during a call.
    #[inline]
    pub fn lend<R>(
        &self,
        len: usize,
        job: impl FnOnce(&mut [T]) -> Result<R, Error>,
    ) -> Result<R, Error> {
        let (mut first, mut other) = (self.first.try_lock().ok(), Vec::new());
        if first.is_none() {
            other = self.others.try_lock().ok().and_then(|mut all| all.pop()).unwrap_or_default();
        }
        let buffer = first.as_deref_mut().unwrap_or(&mut other);
        let room = len.saturating_add(CACHE_LINE / size_of::<T>());
        if buffer.len() < room {
            *buffer = zeros(room)?;
        }
        let start = buffer.as_ptr().addr().wrapping_neg() % CACHE_LINE / size_of::<T>();
        let result = job(&mut buffer[start..][..len]);
        if first.is_none()
            && let Ok(mut all) = self.others.try_lock()
        {
            all.push(other);
        }
        result
    }
}

/// Takes `len` reals from the front of a lent buffer, and leaves the rest starting on a cache line.
pub fn take<'a, T>(buffer: &mut &'a mut [T], len: usize) -> &'a mut [T] {
    let (taken, rest) = std::mem::take(buffer).split_at_mut(room_for_all([len]));
    *buffer = rest;
    &mut taken[..len]
}

/// The reals to ask for, if these are each to be [taken](take).
pub fn room_for_all<const N: usize>(lens: [usize; N]) -> usize {
    let padded = |len: usize| len.saturating_add(15) & !15;
    lens.into_iter().map(padded).fold(0, usize::saturating_add)
}

impl<T: Default> Clone for Spare<T> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<T> fmt::Debug for Spare<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spare").finish_non_exhaustive()
    }
}
