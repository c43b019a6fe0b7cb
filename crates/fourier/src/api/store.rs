//! Where scratch waits between calls, so that repeating a call allocates nothing.
//!
//! Scratch is taken out of its store while in use, never borrowed, so a call may start while
//! another is under way on the same thread.

#[cfg(feature = "std")]
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::drive::Needs;
use crate::{Error, Float, Scratch};

/// Up to this size scratch belongs to the thread, which needs no lock. Larger scratch belongs to
/// the transform, and is freed with it.
#[cfg(feature = "std")]
const THREAD_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Store<T> {
    #[cfg(feature = "std")]
    large: Mutex<alloc::vec::Vec<Scratch<T>>>,
    #[cfg(not(feature = "std"))]
    nothing: core::marker::PhantomData<T>,
}

#[cfg(feature = "std")]
impl<T: Float> Store<T> {
    pub fn lend(&self, needs: Needs, work: impl FnOnce(&mut Scratch<T>)) -> Result<(), Error> {
        let of_thread = T::FOURIER_INTERNALS.thread_scratch;
        let small = needs.bytes::<T>() <= THREAD_BYTES;
        // The thread's scratch is gone if we are called from another thread-local's destructor.
        let kept = if small {
            of_thread.try_with(|cell| cell.take()).ok().flatten()
        } else {
            self.large().pop()
        };
        let mut scratch = kept.unwrap_or_else(Scratch::empty);
        if !scratch.meets(needs) {
            scratch = Scratch::new(needs.union(scratch.size()))?;
        }
        work(&mut scratch);
        if small {
            of_thread.try_with(|cell| cell.set(Some(scratch))).ok();
        } else {
            self.large().push(scratch);
        }
        Ok(())
    }

    fn large(&self) -> MutexGuard<'_, alloc::vec::Vec<Scratch<T>>> {
        self.large.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(not(feature = "std"))]
impl<T: Float> Store<T> {
    pub fn lend(&self, needs: Needs, work: impl FnOnce(&mut Scratch<T>)) -> Result<(), Error> {
        work(&mut Scratch::new(needs)?);
        Ok(())
    }
}
