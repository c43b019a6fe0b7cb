//! Where scratch waits between calls, so that repeating a call allocates nothing.
//!
//! Scratch is taken out of its store while in use, never borrowed, so a call may start while
//! another is under way on the same thread.

#[cfg(feature = "std")]
use std::{
    boxed::Box,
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
        let mut scratch = match kept {
            Some(scratch) if scratch.meets(needs) => scratch,
            _ => Self::grown(kept, needs)?,
        };
        work(&mut scratch);
        if small {
            of_thread.try_with(|cell| cell.set(Some(scratch))).ok();
        } else {
            self.large().push(scratch);
        }
        Ok(())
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
    pub fn lend(&self, needs: Needs, work: impl FnOnce(&mut Scratch<T>)) -> Result<(), Error> {
        work(&mut Scratch::new(needs)?);
        Ok(())
    }
}
