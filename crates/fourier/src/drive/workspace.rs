//! What a driver is lent: scratch, and the threads that it may use.
//!
//! Work is cut into pieces, and how a piece is computed never depends on who takes it. So the
//! number of threads changes no bit.

use num_complex::Complex;

use super::Helpers;
use crate::base::{CACHE_LINE, Items, Real, as_pairs_mut};

/// Waking a thread pays for about this many points, and no smaller piece is worth handing out.
pub const POINTS_PER_PIECE: usize = 1 << 14;

/// Enough that a thread which is held up leaves little for the others to wait for.
const PIECES_PER_THREAD: usize = 16;

/// The scratch that `len` reals take, so that whatever follows them starts on a cache line.
pub fn padded(len: usize) -> usize {
    len.next_multiple_of(CACHE_LINE / size_of::<f32>())
}

pub struct Workspace<'a, T> {
    pub scratch: &'a mut [T],
    pub helpers: Option<Helpers<'a>>,
    /// Whether the row in hand is the caller's, in a batch too large for the caches.
    pub streaming: bool,
}

impl<'a, T: Real> Workspace<'a, T> {
    pub fn alone(scratch: &'a mut [T]) -> Self {
        Self { scratch, helpers: None, streaming: false }
    }

    pub fn reborrow(&mut self) -> Workspace<'_, T> {
        Workspace { scratch: self.scratch, ..*self }
    }

    /// Sets aside `len` reals of the scratch. Whatever works in those has no next row of the caller's to fetch.
    pub fn take(self, len: usize) -> (&'a mut [T], Self) {
        let (taken, scratch) = self.scratch.split_at_mut(padded(len));
        (&mut taken[..len], Self { scratch, streaming: false, ..self })
    }

    pub fn take_row(self, len: usize) -> (&'a mut [Complex<T>], Self) {
        let (taken, rest) = self.take(2 * len);
        (as_pairs_mut(taken), rest)
    }

    /// How many items of `points` each make a piece.
    pub fn per_piece(&self, points: usize) -> usize {
        if self.helpers.is_some() { POINTS_PER_PIECE.div_ceil(points) } else { usize::MAX }
    }

    /// How many of `columns`, of `len` points each, make a piece. It is a whole number of `unit`s.
    ///
    /// A thread takes its share at once. Narrow bands put the threads side by side in every row, and
    /// cores that share no cache are then slower than one.
    pub fn band_width(&self, columns: usize, len: usize, unit: usize) -> usize {
        let Some(helpers) = self.helpers else { return usize::MAX };
        unit * self.per_piece(unit * len).max(columns / (helpers.count + 1) / unit)
    }

    /// Shares the pieces among the threads. A job gets one thread, and `scratch_len` reals.
    #[inline(always)]
    pub fn share<P>(
        &mut self,
        scratch_len: usize,
        mut pieces: impl Iterator<Item = P> + Send,
        job: impl Fn(P, Workspace<'_, T>) + Sync,
    ) {
        let most = pieces.size_hint().1.unwrap_or(usize::MAX);
        self.share_pieces(scratch_len, most, &mut pieces, &job);
    }

    /// Behind pointers, so that each job is compiled only once.
    #[inline(never)]
    fn share_pieces<P>(
        &mut self,
        scratch_len: usize,
        most: usize,
        pieces: &mut (dyn Items<P> + Send),
        job: &(dyn Fn(P, Workspace<'_, T>) + Sync),
    ) {
        #[cfg(feature = "rayon")]
        if let Some(mut helpers) = self.helpers {
            helpers.count = helpers.count.min(most.saturating_sub(1));
            // It belongs to this call, which a forked child never resumes.
            let queue = std::sync::Mutex::new(pieces);
            let next = || queue.lock().ok()?.next_item();
            return self.with_helpers(helpers, scratch_len, &|mut work| {
                core::iter::from_fn(&next).for_each(|piece| job(piece, work.reborrow()));
            });
        }
        let _ = (scratch_len, most);
        core::iter::from_fn(|| pieces.next_item()).for_each(|piece| job(piece, self.reborrow()));
    }

    /// Does `job` for each index below `count`. A job may use threads itself: if there are too few
    /// indices to go round, each in turn gets them all.
    #[inline]
    pub fn share_or_lend(
        &mut self,
        scratch_len: usize,
        count: usize,
        job: impl Fn(usize, Workspace<'_, T>) + Sync,
    ) {
        match self.helpers {
            Some(helpers) if count > helpers.count => {
                self.share_indices(scratch_len, count, helpers.count, &job)
            }
            _ => (0..count).for_each(|index| job(index, self.reborrow())),
        }
    }

    fn share_indices(
        &mut self,
        scratch_len: usize,
        count: usize,
        helpers: usize,
        job: &(dyn Fn(usize, Workspace<'_, T>) + Sync),
    ) {
        let run = count.div_ceil(PIECES_PER_THREAD * (helpers + 1));
        self.share(scratch_len, (0..count).step_by(run), |first, mut work| {
            (first..count.min(first + run)).for_each(|index| job(index, work.reborrow()));
        });
    }

    /// The caller serves too, so the work starts before any thread has woken. It is all done even if
    /// no helper comes in time, or finds memory.
    #[cfg(feature = "rayon")]
    #[inline(never)]
    fn with_helpers(
        &mut self,
        Helpers { count, pool, store }: Helpers<'_>,
        scratch_len: usize,
        serve: &(dyn Fn(Workspace<'_, T>) + Sync),
    ) {
        use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

        let (all_taken, streaming) = (AtomicBool::new(false), self.streaming);
        let serve = |scratch: &mut [T]| {
            serve(Workspace { scratch, helpers: None, streaming });
            all_taken.store(true, Relaxed);
        };
        let help = || _ = (!all_taken.load(Relaxed)).then(|| store.lend(scratch_len, serve));
        (pool.share)(count, &help, &mut || serve(self.scratch));
    }
}
