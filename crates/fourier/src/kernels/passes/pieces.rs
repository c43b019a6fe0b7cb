//! Cuts the passes on one tile into pieces that threads can take.
//!
//! The sites of the first pass are independent. So, after it, are the subarrays that it leaves, since
//! a schedule finishes each before it starts the next.

use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::Range;

use super::bound::Passes;
use super::runs::Run;
use super::schedule::Schedule;
use crate::base::{NoMemory, Real, try_filled};
use crate::kernels::{Place, Prefetch, Source};

/// Some of a schedule's work, with the sole right to the slots that it touches.
pub struct Piece<'a, T> {
    passes: &'a Passes<T>,
    tile: Place<T>,
    work: Work<'a, T>,
    borrow: PhantomData<&'a mut [T]>,
}

enum Work<'a, T> {
    FirstPass(Source<'a, T>, Run),
    Passes(Range<usize>),
}

/// The passes of each subarray of a schedule.
pub struct Subarrays(Vec<Range<usize>>);

impl Subarrays {
    /// `None` unless the first pass reads the data into distinct slots, and the others keep to separate subarrays.
    pub fn new(schedule: &Schedule) -> Result<Option<Self>, NoMemory> {
        let mut taken = try_filled(false, schedule.span())?;
        let distinct = schedule
            .inputs()
            .iter()
            .all(|&slot| !core::mem::replace(&mut taken[slot as usize], true));
        let mut subarrays: Vec<(Range<usize>, Range<usize>)> = Vec::new();
        for (index, slots) in schedule.passes().map(|pass| pass.slots).enumerate().skip(1) {
            match subarrays.last_mut().filter(|(_, known)| slots.start < known.end) {
                Some((passes, known)) => {
                    (passes.end, *known) =
                        (index + 1, known.start.min(slots.start)..known.end.max(slots.end))
                }
                None => subarrays.push((index..index + 1, slots)),
            }
        }
        let separate = subarrays.is_sorted_by(|(_, before), (_, after)| before.end <= after.start);
        let suits = distinct
            && separate
            && schedule.reading_pass().is_some()
            && schedule.spare() == schedule.span();
        Ok(suits.then(|| Self(subarrays.into_iter().map(|(passes, _)| passes).collect())))
    }
}

/// The passes of a schedule, with its [`Subarrays`].
#[derive(Clone, Copy)]
pub struct Divisible<'a, T>(
    pub(in crate::kernels) &'a Passes<T>,
    pub(in crate::kernels) &'a Subarrays,
);

impl<'a, T: Real> Divisible<'a, T> {
    /// The first pass, on about `slots` slots at a time. Panics unless the columns are the strip that it reads.
    pub fn first_pass(
        self,
        columns: Source<'a, T>,
        tile: &'a mut [T],
        slots: usize,
    ) -> impl Iterator<Item = Piece<'a, T>> + Send {
        assert!(
            columns.is_plain()
                && [columns.len, columns.count, columns.lane_step as usize]
                    == [self.0.len(), self.0.lanes(), 2]
        );
        let (runs, apart) = self.0.reading().expect("`Subarrays::new` found that it reads");
        let sites = slots.div_ceil(self.0.len() / apart);
        self.pieces(
            tile,
            runs.iter()
                .flat_map(move |run| {
                    (0..run.count as usize).step_by(sites).map(move |first| run.some(first, sites))
                })
                .map(move |run| Work::FirstPass(columns, run)),
        )
    }

    /// The other passes, a subarray at a time.
    pub fn other_passes(self, tile: &'a mut [T]) -> impl Iterator<Item = Piece<'a, T>> + Send {
        self.pieces(tile, self.1.0.iter().cloned().map(Work::Passes))
    }

    fn pieces(
        self,
        tile: &'a mut [T],
        work: impl Iterator<Item = Work<'a, T>> + Send,
    ) -> impl Iterator<Item = Piece<'a, T>> + Send {
        assert!(tile.len() >= self.0.tile_len());
        let (passes, tile) = (self.0, Place::new(tile.as_mut_ptr()));
        work.map(move |work| Piece { passes, tile, work, borrow: PhantomData })
    }
}

impl<T: Real> Piece<'_, T> {
    pub fn run(self) {
        let (Self { passes, tile, work, .. }, ahead) = (self, &mut Prefetch::none());
        // SAFETY: the tile and the columns were checked, and `Subarrays::new` found that no two pieces share a slot.
        unsafe {
            match work {
                Work::Passes(range) => passes.run_some(range, tile.re, ahead),
                Work::FirstPass(columns, run) => {
                    passes.read(Some(&run), columns.first.re, columns.step, tile.re, ahead)
                }
            }
        }
    }
}
