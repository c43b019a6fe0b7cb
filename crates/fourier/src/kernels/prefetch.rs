//! Fetching the next piece of the caller's data while the passes compute on this one.
//!
//! Filling and emptying a tile is bound by memory, and the passes between touch none. Left alone
//! the two take turns; with the requests spread through the passes, they overlap.

use core::ops::Range;

use crate::simd::{LINE_BYTES, prefetch};

/// Progress through some input and as much output.
#[derive(Clone, Copy, Debug)]
pub struct Prefetch {
    input: *const u8,
    output: *const u8,
    lines_left: usize,
    /// Lines for each slot visited, in units of 1/[`Prefetch::UNIT`].
    pace: usize,
}

impl Prefetch {
    const UNIT: usize = 64;

    pub fn nothing() -> Self {
        Self::new([0_u8; 0].as_ptr_range(), [].as_ptr_range())
    }

    pub fn new<X>(input: Range<*const X>, output: Range<*const X>) -> Self {
        let bytes = output.end.addr() - output.start.addr();
        let bytes = if bytes > (256 << 10) { 0 } else { bytes };
        let input = if input.is_empty() { output.start } else { input.start };
        let lines_left = bytes.div_ceil(LINE_BYTES);
        Self { input: input.cast(), output: output.start.cast(), lines_left, pace: 0 }
    }

    /// Spreads the requests over the time in which kernels visit `visits` slots.
    pub fn over(self, visits: usize) -> Self {
        Self { pace: (self.lines_left * Self::UNIT).div_ceil(visits.max(1)), ..self }
    }

    /// Takes the step that is due after visiting `slots` slots.
    #[inline(always)]
    pub(super) fn advance(&mut self, slots: usize) {
        let lines = (slots * self.pace).div_ceil(Self::UNIT).min(self.lines_left);
        self.lines_left -= lines;
        for _ in 0..lines {
            prefetch(self.input);
            prefetch(self.output);
            self.input = self.input.wrapping_add(LINE_BYTES);
            self.output = self.output.wrapping_add(LINE_BYTES);
        }
    }
}
