//! Chooses the passes of a fused block.

use super::Model;
use crate::kernels::{BlockShape, END_RADIX, LARGEST_RADIX, has_butterfly};

/// More slots than any memory holds, but few enough that a pass can count their reals in 32 bits.
const MOST_SLOTS: usize = 1 << 26;

/// The slots that a block may have, from so many up. There are four to an octave.
pub fn block_slots(least: usize) -> impl Iterator<Item = usize> {
    let unit = |sites: usize| 1 << sites.ilog2().saturating_sub(2);
    let sites = least.div_ceil(END_RADIX).max(1);
    let all = core::iter::successors(Some(sites.next_multiple_of(unit(sites))), move |&sites| {
        Some(sites + unit(sites))
    });
    all.map(|sites| sites.saturating_mul(END_RADIX)).take_while(|&slots| slots <= MOST_SLOTS)
}

impl Model {
    /// For one of the [`block_slots`].
    pub fn block_shape(self, slots: usize, is_real: bool, across: bool) -> BlockShape {
        let isa = self.machine.isa;
        let most = if isa.registers() >= 32 { LARGEST_RADIX } else { 8 };
        let suits = |radix: usize| radix <= most && has_butterfly(isa, radix);
        let (mut radices, mut rest) = (smallvec::SmallVec::new(), slots / END_RADIX);
        while rest > 1 {
            let ends_with = |&last: &usize| {
                suits(last) && rest.is_multiple_of(last) && rest > 2 * last && suits(rest / last)
            };
            let radix = match [8, 16, 4, 2].into_iter().find(ends_with) {
                _ if suits(rest) => rest,
                Some(last) => rest / last,
                // Any odd factor goes first. More than 8 legs that are far apart would crowd one set of the cache.
                None => match rest >> rest.trailing_zeros() {
                    1 => 8,
                    odd if suits(2 * odd) && odd == 3 => 6,
                    odd => odd,
                },
            };
            radices.push(radix as u8);
            rest /= radix;
        }
        let cached = self.machine.l1_bytes / self.slot_bytes();
        let (mut leaf, mut inner) =
            (slots, [END_RADIX as u8].into_iter().chain(radices.iter().copied()));
        while leaf > cached {
            leaf /= inner.next().map_or(leaf, usize::from);
        }
        BlockShape { is_real, across, radices, slots, leaf }
    }
}
