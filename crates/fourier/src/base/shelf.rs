//! Buffers that calls borrow and give back, with no lock.
//!
//! A call that finds none free makes another, so it never waits. A forked child loses only those that were out on loan.

#![allow(unsafe_code, reason = "an atomic number says who may use each buffer")]

use core::cell::UnsafeCell;
use core::ops::{Deref, DerefMut};
use core::panic::RefUnwindSafe;
use core::sync::atomic::AtomicUsize;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use super::{Aligned, List, NoMemory};

/// No buffer is this long.
const LENT: usize = usize::MAX;

/// It has a buffer for each call that has been under way at once.
#[derive(Default)]
pub struct Shelf<X>(List<Slot<X>>);

struct Slot<X> {
    /// The length of the buffer, or `LENT`.
    state: AtomicUsize,
    buffer: UnsafeCell<Aligned<X>>,
}

// SAFETY: only the one loan that changed the state to `LENT` reaches the buffer.
unsafe impl<X: Send> Sync for Slot<X> {}

// What a buffer holds means nothing between loans, so a panic cannot spoil it.
impl<X> RefUnwindSafe for Slot<X> {}

/// A buffer, which goes back to its shelf when this is dropped.
pub struct Loan<'a, X: Sync>(&'a Slot<X>);

impl<X: Copy + Default + Sync> Shelf<X> {
    /// The smallest buffer with at least `len` items. If there is none, the largest is freed to make way for a new one.
    pub fn borrow(&self, len: usize) -> Result<Loan<'_, X>, NoMemory> {
        let mut loan = self.claim(len);
        if loan.len() < len {
            *loan = Aligned::default();
            *loan = Aligned::zeros(len)?;
        }
        Ok(loan)
    }

    fn claim(&self, len: usize) -> Loan<'_, X> {
        loop {
            let slots = self.0.iter().map(|slot| (slot, slot.state.load(Relaxed)));
            let free = slots.filter(|&(_, state)| state != LENT);
            let Some((slot, state)) =
                free.min_by_key(|&(_, kept)| (kept < len, kept.abs_diff(len)))
            else {
                return Loan(self.0.push(Slot { state: LENT.into(), buffer: Default::default() }));
            };
            if slot.state.compare_exchange(state, LENT, Acquire, Relaxed).is_ok() {
                return Loan(slot);
            }
        }
    }
}

impl<X: Sync> Deref for Loan<'_, X> {
    type Target = Aligned<X>;

    fn deref(&self) -> &Aligned<X> {
        // SAFETY: this is the slot's only loan.
        unsafe { &*self.0.buffer.get() }
    }
}

impl<X: Sync> DerefMut for Loan<'_, X> {
    fn deref_mut(&mut self) -> &mut Aligned<X> {
        // SAFETY: this is the slot's only loan.
        unsafe { &mut *self.0.buffer.get() }
    }
}

impl<X: Sync> Drop for Loan<'_, X> {
    fn drop(&mut self) {
        self.0.state.store(self.len(), Release);
    }
}

#[test]
fn the_smallest_free_buffer_that_will_do_is_lent() {
    let shelf = Shelf::<f32>::default();
    let borrow = |len| shelf.borrow(len).unwrap();
    assert_eq!([30, 10, 20].map(borrow).map(|loan| loan.len()), [30, 10, 20]);
    assert_eq!([11, 11, 5].map(borrow).map(|loan| loan.len()), [20, 30, 10]);
    assert_eq!([40, 1, 1, 1].map(borrow).map(|loan| loan.len()), [40, 10, 20, 1]);
    assert!(shelf.borrow(usize::MAX - 1).is_err());
    assert_eq!((borrow(15).len(), shelf.0.iter().count()), (20, 4));
}
