//! The other threads that a parallel call may use.

#[cfg(feature = "rayon")]
use core::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::{POINTS_PER_PIECE, Store};

/// So many take about as long as it does to sleep and be woken.
#[cfg(feature = "rayon")]
const MOST_SPINS: usize = 4096;
/// A helper that has finished takes a moment more to leave its scope.
#[cfg(feature = "rayon")]
const SPINS_TO_LEAVE: usize = 16;

/// The caller's rayon pool. It is held as pointers, so that only a program that asks for threads links rayon.
#[cfg_attr(not(feature = "rayon"), allow(dead_code, reason = "there is never one"))]
pub struct Pool {
    threads: fn() -> usize,
    /// Starts the first job so many times on other threads, does the second on this one, and waits for them all.
    pub(super) share: fn(usize, &(dyn Fn() + Sync), &mut dyn FnMut()),
}

/// The threads that may help a call.
#[derive(Clone, Copy)]
#[cfg_attr(not(feature = "rayon"), allow(dead_code, reason = "there are never any"))]
pub struct Helpers<'a> {
    /// It is not 0.
    pub count: usize,
    pub(super) pool: &'static Pool,
    /// Where they find their scratch.
    pub(super) store: &'a Store,
}

impl Pool {
    #[cfg(feature = "rayon")]
    pub const CALLERS: Option<&Self> = Some(&Self {
        threads: fourier_threads::available,
        share: |count, help, own| {
            let at_work = AtomicUsize::new(0);
            rayon::in_place_scope(|scope| {
                for _ in 0..count {
                    scope.spawn(|_| {
                        at_work.fetch_add(1, Relaxed);
                        help();
                        at_work.fetch_sub(1, Relaxed);
                    });
                }
                own();
                // The scope would sleep until the last piece is done, and waking takes longer than most pieces.
                let waits = (0..MOST_SPINS).take_while(|_| at_work.load(Relaxed) > 0);
                waits.chain(0..SPINS_TO_LEAVE).for_each(|_| core::hint::spin_loop());
            })
        },
    });
    #[cfg(not(feature = "rayon"))]
    pub const CALLERS: Option<&Self> = None;

    /// Those that a call on so many points can keep busy, if any.
    #[inline]
    pub fn helpers<'a>(&'static self, points: usize, store: &'a Store) -> Option<Helpers<'a>> {
        let busy = points / POINTS_PER_PIECE;
        // Asking for the pool's size would start it.
        let count = if busy > 1 { busy.min((self.threads)()) - 1 } else { 0 };
        (count > 0).then_some(Helpers { count, pool: self, store })
    }
}
