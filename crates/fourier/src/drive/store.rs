//! Where scratch waits between calls, so that repeating a call allocates nothing.
//!
//! A call has its scratch to itself and holds no lock, so a call may start while another is under way
//! on the same thread, or in a child that was forked meanwhile. A thread has some only while it works.

#[cfg(feature = "std")]
use std::{boxed::Box, cell::Cell};

use bytemuck::cast_slice_mut;

use crate::base::{Aligned, NoMemory, Real};

/// Room for either precision.
type Words = Aligned<f64>;

/// Up to this size scratch belongs to the thread, which is quicker to reach. Larger scratch belongs to
/// the transform, and is freed with it.
#[cfg(feature = "std")]
const THREAD_BYTES: usize = 64 << 10;

#[cfg(feature = "std")]
std::thread_local!(static SMALL: Cell<Option<Box<Words>>> = const { Cell::new(None) });

/// Without `std` it keeps nothing.
#[derive(Default)]
pub struct Store {
    #[cfg(feature = "std")]
    large: crate::base::Shelf<f64>,
}

impl Store {
    /// Runs `job` with at least `len` reals.
    #[inline(always)]
    pub fn lend<T: Real>(&self, len: usize, job: impl FnOnce(&mut [T])) -> Result<(), NoMemory> {
        let words = len.div_ceil(size_of::<f64>() / size_of::<T>());
        #[cfg(feature = "std")]
        if words <= THREAD_BYTES / size_of::<f64>() {
            // The thread's scratch is gone if we are called from another thread-local's destructor.
            let kept = SMALL.try_with(Cell::take).ok().flatten().filter(|kept| kept.len() >= words);
            let mut scratch = kept.map_or_else(|| Words::zeros(words).map(Box::new), Ok)?;
            job(cast_slice_mut(&mut scratch));
            SMALL.try_with(|cell| cell.set(Some(scratch))).ok();
            return Ok(());
        }
        #[cfg(feature = "std")]
        let mut scratch = self.large.borrow(words)?;
        #[cfg(not(feature = "std"))]
        let mut scratch = Words::zeros(words)?;
        job(cast_slice_mut(&mut scratch));
        Ok(())
    }
}
