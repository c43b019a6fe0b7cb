//! Rough costs of convolutions, for choosing their method and their blocks.

use super::Model;

impl Model {
    /// One fused block of so many slots, down and back.
    pub fn fused_block(self, slots: usize, across: bool) -> u64 {
        let w = self.weights;
        // An odd factor costs about as much as one more level does.
        let levels = u64::from(slots.ilog2()) + u64::from(!slots.is_power_of_two());
        let each = w.block_level * levels + if across { w.block_middle } else { 0 };
        slots as u64 * self.arithmetic(each) + w.block + 2 * self.misses(2 * slots)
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
