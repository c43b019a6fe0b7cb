//! Fetching the next piece of the caller's data while the passes compute on this one.
//!
//! Filling and emptying a tile is bound by memory, and the passes between touch none. Left alone
//! the two take turns; with the requests spread through the passes, they overlap.

use crate::simd::{Isa, LINE_BYTES, Vector, prefetch, unroll};

/// Asks for the complex vector at `address`, which need not be valid.
#[inline(always)]
pub(super) fn prefetch_vector<V: Vector>(address: *const V::Real) {
    unroll!(line in 0..(2 * size_of::<V>()).div_ceil(LINE_BYTES) => {
        prefetch(address.cast::<u8>().wrapping_add(line * LINE_BYTES));
    });
}

/// Progress through two streams of memory. It may run past their ends, which does no harm.
#[derive(Clone, Copy, Debug)]
pub struct Prefetch {
    streams: [*const u8; 2],
    /// The bytes of each stream to pass for each slot that a kernel visits.
    pace: usize,
}

impl Prefetch {
    #[inline]
    pub fn none() -> Self {
        Self { streams: [core::ptr::null(); 2], pace: 0 }
    }

    pub fn new<X>(streams: [*const X; 2], pace: usize) -> Self {
        Self { streams: streams.map(<*const X>::cast), pace }
    }

    /// The pace that covers `bytes` of each stream in `visits` visits, or as much as can be.
    pub fn pace(isa: Isa, bytes: usize, visits: usize) -> usize {
        bytes.div_ceil(visits.max(1)).min(isa.vector_bytes())
    }

    /// Takes the step that is due after visiting `SLOTS` slots.
    ///
    /// Asking for a fixed number of lines, some of them twice, is cheaper than counting them. The
    /// number is enough to fetch a tile's worth for each visit to every slot.
    #[inline(always)]
    pub(super) fn advance<V: Vector, const SLOTS: usize>(&mut self) {
        self.advance_by::<V, SLOTS>(SLOTS);
    }

    /// Likewise, for `slots` that are a constant of at most `MOST`.
    #[inline(always)]
    pub(super) fn advance_by<V: Vector, const MOST: usize>(&mut self, slots: usize) {
        if self.pace == 0 {
            return;
        }
        for stream in &mut self.streams {
            unroll!(line in 0..(MOST * size_of::<V>()).div_ceil(LINE_BYTES) => {
                if line * LINE_BYTES < slots * size_of::<V>() {
                    prefetch(stream.wrapping_add(line * LINE_BYTES));
                }
            });
            *stream = stream.wrapping_add(slots * self.pace);
        }
    }
}
