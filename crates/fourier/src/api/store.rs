//! Where scratch waits between calls, so that repeating a call allocates nothing.
//!
//! Scratch is taken out of its store while in use, never borrowed, so a call may start while
//! another is under way on the same thread.

use alloc::boxed::Box;
#[cfg(feature = "std")]
use std::{
    sync::{Mutex, MutexGuard, PoisonError},
    vec::Vec,
};

use crate::drive::Needs;
use crate::{Error, Float, Scratch};

/// Up to this size scratch belongs to the thread, which needs no lock. Larger scratch belongs to
/// the transform, and is freed with it.
#[cfg(feature = "std")]
const THREAD_BYTES: usize = 64 << 10;

#[derive(Default)]
pub struct Store<T> {
    #[cfg(feature = "std")]
    #[allow(clippy::vec_box, reason = "scratch moves in and out on every call")]
    large: Mutex<Vec<Box<Scratch<T>>>>,
    #[cfg(not(feature = "std"))]
    nothing: core::marker::PhantomData<T>,
}

/// Scratch that is out of its store.
pub struct Loan<T> {
    pub scratch: Box<Scratch<T>>,
    #[cfg(feature = "std")]
    small: bool,
}

#[cfg(feature = "std")]
impl<T: Float> Store<T> {
    #[inline(always)]
    pub fn take(&self, needs: Needs) -> Result<Loan<T>, Error> {
        let small = needs.bytes::<T>() <= THREAD_BYTES;
        // The thread's scratch is gone if we are called from another thread-local's destructor.
        let kept = if small {
            T::FOURIER_INTERNALS.thread_scratch.try_with(|cell| cell.take()).ok().flatten()
        } else {
            self.large().pop()
        };
        let scratch = match kept {
            Some(scratch) if scratch.meets(needs) => scratch,
            _ => Self::grown(kept, needs)?,
        };
        Ok(Loan { scratch, small })
    }

    #[inline(always)]
    pub fn put_back(&self, Loan { scratch, small }: Loan<T>) {
        if small {
            T::FOURIER_INTERNALS.thread_scratch.try_with(|cell| cell.set(Some(scratch))).ok();
        } else {
            self.large().push(scratch);
        }
    }

    #[cold]
    fn grown(kept: Option<Box<Scratch<T>>>, needs: Needs) -> Result<Box<Scratch<T>>, Error> {
        let needs = kept.map_or(needs, |kept| needs.union(kept.size()));
        Scratch::new(needs).map(Box::new)
    }

    #[allow(clippy::vec_box, reason = "as for the field")]
    fn large(&self) -> MutexGuard<'_, Vec<Box<Scratch<T>>>> {
        self.large.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(not(feature = "std"))]
impl<T: Float> Store<T> {
    pub fn take(&self, needs: Needs) -> Result<Loan<T>, Error> {
        Ok(Loan { scratch: Box::new(Scratch::new(needs)?) })
    }

    pub fn put_back(&self, _loan: Loan<T>) {}
}
