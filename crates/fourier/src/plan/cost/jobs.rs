//! Rough costs of convolutions, for choosing their method and their blocks.

use super::Model;
use crate::kernels::END_RADIX;
use crate::plan::machine::PAGE_BYTES;

impl Model {
    /// One fused block of so many slots, down and back.
    pub fn fused_block(self, slots: usize, across: bool) -> u64 {
        let (w, shape) = (self.weights, self.block_shape(slots, false, across));
        let passes = shape
            .radices
            .iter()
            .map(|&radix| 2 * self.butterfly(radix.into(), true) / u64::from(radix));
        let is_crowded =
            (slots / END_RADIX * self.machine.isa.vector_bytes()).is_multiple_of(PAGE_BYTES);
        let middle = if across {
            w.block_middle + if shape.leaf < slots { w.block_factors } else { 0 }
        } else {
            0
        };
        let each = passes.sum::<u64>()
            + self.arithmetic(w.block_ends + middle)
            + if is_crowded { w.block_crowding } else { 0 };
        slots as u64 * each
            + w.block
            + self
                .misses(3 * slots)
                .min(slots as u64 * self.slot_bytes() as u64 * w.block_most_misses)
    }

    /// Copying so many runs of so many reals, to a block or from it.
    pub fn block_copy(self, runs: usize, reals: usize) -> u64 {
        let (w, vectors) = (self.weights, reals.div_ceil(self.lanes()) as u64);
        runs as u64
            * if reals <= 2 { w.block_sample } else { w.block_run + w.block_vector * vectors }
    }

    /// So many multiply-adds of a direct sum, on whole vectors.
    pub fn tap_products(self, products: u64) -> u64 {
        products.saturating_mul(self.arithmetic(self.weights.tap_product))
    }
}
