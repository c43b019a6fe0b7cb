//! What a driver is lent: working memory, and the threads that it may use.
//!
//! Work is cut into pieces, and how a piece is computed never depends on who takes it. So the
//! number of threads changes no bit, and a driver uses as many as its memory has room for.

use num_complex::Complex;

use super::Needs;
use crate::Float;

/// Waking a thread pays for about this many points, and no smaller piece is worth handing out.
pub const POINTS_PER_PIECE: usize = 1 << 14;

/// In a smaller batch than this, fetching the next row ahead costs more than it saves.
const STREAMING_BYTES: usize = 2 << 20;

pub struct Workspace<'a, T> {
    pub tiles: &'a mut [T],
    pub row: &'a mut [Complex<T>],
    pub threads: usize,
    /// Whether the row in hand is the caller's, in a batch too large for the caches.
    pub streaming: bool,
}

impl<'a, T: Float> Workspace<'a, T> {
    pub fn reborrow(&mut self) -> Workspace<'_, T> {
        Workspace { tiles: self.tiles, row: self.row, ..*self }
    }

    /// Notes that the rows to come are part of `batch`.
    pub fn note_batch(&mut self, batch: &[T]) {
        self.streaming |= size_of_val(batch) > STREAMING_BYTES;
    }

    /// Sets aside the `len` that [`Needs::and_row`] added.
    pub fn take_row(self, len: usize) -> (&'a mut [Complex<T>], Self) {
        let (taken, row) = self.row.split_at_mut(Needs::whole_lines(len));
        (&mut taken[..len], Self { row, streaming: false, ..self })
    }

    /// How many items of `points` each make a piece.
    pub fn per_piece(&self, points: usize) -> usize {
        if self.threads == 1 { usize::MAX } else { POINTS_PER_PIECE.div_ceil(points) }
    }

    /// How many threads can have `needs` each.
    fn seats(&self, needs: Needs) -> usize {
        let room = [(self.tiles.len(), needs.tiles), (self.row.len(), needs.row)];
        let seats = room.into_iter().filter_map(|(have, need)| have.checked_div(need));
        seats.fold(self.threads, usize::min)
    }

    /// Shares the pieces among the threads. A job gets one thread, and `needs`.
    pub fn share<P>(
        &mut self,
        needs: Needs,
        pieces: impl Iterator<Item = P> + Send,
        job: impl Fn(P, Workspace<'_, T>) + Sync,
    ) {
        #[cfg(feature = "rayon")]
        if self.threads > 1 && self.seats(needs) > 1 {
            return self.share_in_pool(needs, pieces, job);
        }
        let _ = needs;
        pieces.for_each(|piece| job(piece, Workspace { threads: 1, ..self.reborrow() }));
    }

    /// As [`Workspace::share`], for jobs that can use threads themselves: if there are too few
    /// pieces to go round, each in turn gets all the threads.
    pub fn share_or_lend<P>(
        &mut self,
        needs: Needs,
        pieces: impl ExactSizeIterator<Item = P> + Send,
        job: impl Fn(P, Workspace<'_, T>) + Sync,
    ) {
        if self.threads > 1 && self.seats(needs).min(pieces.len()) == self.threads {
            self.share(needs, pieces, job);
        } else {
            pieces.for_each(|piece| job(piece, self.reborrow()));
        }
    }

    #[cfg(feature = "rayon")]
    fn share_in_pool<P>(
        &mut self,
        needs: Needs,
        pieces: impl Iterator<Item = P> + Send,
        job: impl Fn(P, Workspace<'_, T>) + Sync,
    ) {
        let seats = self.seats(needs).min(pieces.size_hint().1.unwrap_or(usize::MAX));
        let queue = std::sync::Mutex::new(pieces);
        let streaming = self.streaming;
        let next = || queue.lock().ok()?.next();
        let serve = &|mut seat: Workspace<'_, T>| {
            core::iter::from_fn(&next).for_each(|piece| job(piece, seat.reborrow()));
        };
        let (mut tiles, mut row) = (&mut *self.tiles, &mut *self.row);
        // The caller takes a seat too, so the work starts before any thread has woken.
        rayon::in_place_scope(|scope| {
            for _ in 1..seats {
                let taken = tiles.split_off_mut(..needs.tiles).zip(row.split_off_mut(..needs.row));
                let (tiles, row) = taken.expect("the seats were counted");
                scope.spawn(move |_| serve(Workspace { tiles, row, threads: 1, streaming }));
            }
            serve(Workspace { tiles, row, threads: 1, streaming });
        });
    }
}
