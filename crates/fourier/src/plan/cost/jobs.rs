//! Rough costs of whole convolutions, for choosing the length of their blocks.

use super::{Cost, Model};

impl Model {
    /// A typical row of this many points with only small factors.
    pub fn any_smooth_row(self, len: usize) -> Cost {
        let (slots, w) = (len.div_ceil(self.lanes()), self.weights);
        // A factor of 3 or 5 takes a pass of its own, of a small radix.
        let levels = u64::from(len.ilog2() + if len.is_power_of_two() { 0 } else { 2 });
        let run = slots as u64 * self.arithmetic(w.guessed_level * levels)
            + w.block_row
            + 2 * self.misses(slots);
        Cost { run, tables: w.row_tables + 3 * w.root * len as u64 }
    }

    /// Overlap-save: a transform for the kernel, and two for each block.
    pub fn blocks(self, transform: Cost, len: usize, blocks: usize) -> Cost {
        let (slots, w) = (len.div_ceil(self.lanes()), self.weights);
        let moving = Cost::run(
            w.sequence_slot * slots as u64 + w.sequence_block + 3 * self.misses(2 * slots),
        );
        // Fresh memory for the tables and the buffers costs about as much as the twiddles.
        transform * (2 * blocks + 1)
            + moving * blocks
            + Cost::tables(3 * self.weights.root * len as u64)
    }

    /// Copying a block of an array, transforming it, and a product, and then back. An element has so many reals.
    pub fn array_block(self, lens: &[usize], reals: usize) -> u64 {
        let (last, w) = (lens.iter().rposition(|&len| len > 1).unwrap_or(0), self.weights);
        let lines = lens[..last].iter().fold(1_usize, |lines, &len| lines.saturating_mul(len));
        // Half a spectrum has one more bin than half the samples, which takes a vector of its own.
        let width = if reals == 1 { lens[last] / 2 + usize::from(lines > 1) } else { lens[last] };
        // More than memory holds, but few enough that no product below overflows.
        let most = 1 << (usize::BITS - 2).min(40);
        let slots = lines.saturating_mul(width.div_ceil(self.lanes())).min(most);
        let levels =
            lens.iter().map(|&len| u64::from(len.ilog2()) + u64::from(!len.is_power_of_two()));
        // A row that fills no square of the widest vectors takes narrower ones.
        let narrow_levels =
            if width < self.lanes().pow(2) / 2 { u64::from(lens[last].ilog2()) } else { 0 };
        let each = 2 * self.arithmetic(
            w.guessed_level * levels.sum::<u64>() + w.guessed_narrow_level * narrow_levels,
        ) + w.block_slot;
        slots as u64 * each
            + lines.min(slots) as u64 * w.block_row
            + w.block
            + 3 * self.misses(3 * slots)
    }
}
