//! Fetching the next piece of the caller's data while the passes compute on this one.
//!
//! Filling and emptying a tile is bound by memory, and the passes between touch none. Left alone
//! the two alternate; with the requests spread through the passes, they overlap.

use core::marker::PhantomPinned;

use crate::base::CACHE_LINE;
use crate::simd::{Vector, VectorSet, prefetch_far, unroll};

/// Asks for the complex vector at `address`, which need not be valid.
#[inline(always)]
pub(super) fn prefetch_vector<V: Vector>(address: *const V::Real) {
    unroll!(cache_line in 0..(2 * size_of::<V>()).div_ceil(CACHE_LINE) => {
        prefetch_far(address.cast::<u8>().wrapping_add(cache_line * CACHE_LINE));
    });
}

/// Progress through two streams of memory. It may run past their ends, which does no harm.
#[derive(Clone, Copy, Debug)]
pub struct Prefetch {
    streams: [*const u8; 2],
    /// The bytes of each stream to pass for each slot that a kernel visits.
    rate: usize,
    /// A store through any pointer might then change it, so it stays in memory and leaves the registers to the legs.
    _may_alias: PhantomPinned,
}

impl Prefetch {
    #[inline]
    pub fn none() -> Self {
        Self { streams: [core::ptr::null(); 2], rate: 0, _may_alias: PhantomPinned }
    }

    pub fn new<X>(streams: [*const X; 2], rate: usize) -> Self {
        Self { streams: streams.map(<*const X>::cast), rate, _may_alias: PhantomPinned }
    }

    /// The rate that covers `bytes` of each stream in `visits` visits, or as much as can be.
    pub fn rate(isa: VectorSet, bytes: usize, visits: usize) -> usize {
        bytes.div_ceil(visits.max(1)).min(isa.vector_bytes())
    }

    /// Takes the step that is due after visiting so many slots, which are a constant of at most `MOST`.
    ///
    /// Asking for a fixed number of cache lines, some of them twice, is cheaper than counting them. The
    /// number is enough to fetch a tile's worth for each visit to every slot.
    #[inline(always)]
    pub(super) fn advance_by<V: Vector, const MOST: usize>(&mut self, slots: usize) {
        if self.rate == 0 {
            return;
        }
        for stream in &mut self.streams {
            unroll!(cache_line in 0..(MOST * size_of::<V>()).div_ceil(CACHE_LINE) => {
                if cache_line * CACHE_LINE < slots * size_of::<V>() {
                    prefetch_far(stream.wrapping_add(cache_line * CACHE_LINE));
                }
            });
            *stream = stream.wrapping_add(slots * self.rate);
        }
    }
}

/// A [`Prefetch`] during a pass whose sites have so many slots. Where those are few, it is copied to registers, since
/// there are some to spare and a trip to memory would take as long as a site.
pub(super) struct Fetching<'a, const SLOTS: usize> {
    copy: Prefetch,
    home: &'a mut Prefetch,
}

impl<'a, const SLOTS: usize> Fetching<'a, SLOTS> {
    const IS_COPIED: bool = SLOTS <= 6;

    #[inline(always)]
    pub fn start(home: &'a mut Prefetch) -> Self {
        Self { copy: *home, home }
    }

    /// Takes the step that is due after a site.
    #[inline(always)]
    pub fn advance<V: Vector>(&mut self) {
        if Self::IS_COPIED { &mut self.copy } else { &mut *self.home }
            .advance_by::<V, SLOTS>(SLOTS);
    }

    #[inline(always)]
    pub fn end(&mut self) {
        if Self::IS_COPIED {
            self.home.streams = self.copy.streams;
        }
    }
}
