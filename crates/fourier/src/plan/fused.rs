//! Chooses the passes of a fused block.
//!
//! The ends of a block read 16 runs at once. If those are a multiple of a page apart, they crowd one set of the cache and
//! take up to twice as long. So a long block has an odd number of groups of 8 or 16 slots.

use super::Model;
use crate::kernels::{BlockShape, END_RADIX, LARGEST_RADIX, has_butterfly};

/// The numbers of sites in the ends of a short block. There are four to an octave.
const FEW_SITES: [usize; 20] =
    [1, 2, 3, 4, 5, 6, 7, 8, 10, 12, 14, 16, 20, 24, 28, 32, 40, 48, 56, 64];
/// More than any memory holds, but few enough that a pass can count its reals in 32 bits.
const MOST_SITES: usize = 1 << 23;

/// The least of `least` or more whose factors are 3, 5 and at most one 7.
fn odd_above(least: usize) -> usize {
    let powers = |first: usize, factor: usize| {
        core::iter::successors(Some(first), move |&x| (x < least).then_some(x * factor))
    };
    let all = [1, 7]
        .into_iter()
        .flat_map(|seven| powers(seven, 5))
        .filter_map(|rest| powers(rest, 3).last());
    all.min().unwrap_or(least)
}

impl Model {
    fn has_block_pass(self, radix: usize) -> bool {
        let isa = self.machine.isa;
        has_butterfly(isa, radix) && radix <= if isa.registers() >= 32 { LARGEST_RADIX } else { 9 }
    }

    /// The slots that a block may have, from so many up.
    pub fn block_slots(self, least: usize) -> impl Iterator<Item = usize> {
        let above = move |least: usize| {
            let few = FEW_SITES.into_iter().find(|&sites| sites >= least);
            few.or_else(|| {
                [8, 16]
                    .map(|group| group * odd_above(least.min(MOST_SITES).div_ceil(group)))
                    .into_iter()
                    .min()
            })
        };
        let all =
            core::iter::successors(above(least.div_ceil(END_RADIX)), move |sites| above(sites + 1));
        all.take_while(|&sites| sites < MOST_SITES).map(|sites| sites * END_RADIX)
    }

    /// For one of the [`block_slots`](Self::block_slots).
    pub fn block_shape(self, slots: usize, is_real: bool, across: bool) -> BlockShape {
        // From the last, which has no twiddles on the way back.
        let (mut radices, mut rest) =
            (smallvec::SmallVec::<[u8; 16]>::new(), (slots / END_RADIX) as u32);
        while rest > 1 {
            let suits = |&radix: &u32| {
                rest.is_multiple_of(radix)
                    && self.has_block_pass(radix as usize)
                    && (rest != 2 * radix || radix < 8)
            };
            let whole = Some(rest).filter(suits);
            let radix = whole
                .or_else(|| [16, 8, 4, 2, 9, 15, 7, 5, 3].into_iter().find(suits))
                .unwrap_or(rest);
            radices.insert(0, radix as u8);
            rest /= radix;
        }
        let cached = self.machine.l1_bytes / self.slot_bytes();
        let (mut leaf, mut outer) =
            (slots, [END_RADIX as u8].into_iter().chain(radices.iter().copied()));
        while leaf > cached {
            leaf /= outer.next().map_or(leaf, usize::from);
        }
        BlockShape { is_real, across, radices, slots, leaf }
    }
}
