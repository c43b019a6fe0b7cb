//! The cost of a transform down the lanes of one tile.

use super::{CALL, Cost, INDEX, Model, ROOT, TABLE, VISIT};
use crate::base::numbers::each_prime_power;
use crate::kernels::LARGEST_RADIX;
use crate::plan::{Factor, Product, Recipe};

impl Model {
    /// What a transform down the lanes should cost, without planning it.
    pub fn guess(self, len: usize) -> u64 {
        let per_point = each_prime_power(len).map(|(prime, exponent)| {
            let radix = if prime <= 3 { prime * prime } else { prime };
            let exponent = u64::from(exponent);
            let each = match radix <= LARGEST_RADIX {
                true => {
                    16 * self.butterfly(radix, exponent > 1)
                        / radix as u64
                        / u64::from(radix.ilog(prime))
                }
                false => 16 * (2 * prime as u64 + 16).min(24 * u64::from(prime.ilog2())),
            };
            exponent * each
        });
        per_point.sum::<u64>() * len as u64 / 16
    }

    /// Likewise for a four-step transform.
    pub fn guess_matrix(self, height: usize, width: usize) -> u64 {
        let tiles = |len: usize, count: usize| {
            (self.guess(len) + 4 * VISIT * len as u64 + 3 * CALL)
                * count.div_ceil(self.lanes()) as u64
        };
        tiles(height, width) + tiles(width, height)
    }

    /// The cost of a chain for each point that it transforms, in 64ths.
    #[inline(never)]
    pub fn per_point(self, chain: &[Factor]) -> u64 {
        let passes = chain.iter().enumerate();
        passes
            .map(|(pass, factor)| 64 * self.factor(factor, pass > 0).run / factor.len() as u64)
            .sum()
    }

    #[inline(never)]
    pub fn factor(self, factor: &Factor, twiddled: bool) -> Cost {
        let len = factor.len() as u64;

        match factor {
            Factor::Butterfly(radix) => Cost::run(self.butterfly(*radix, twiddled)),
            Factor::Direct(_) => {
                let per_term = if self.machine.isa.has_fma() { 15 } else { 24 };
                Cost {
                    run: len * len * per_term / 8 + if twiddled { 22 } else { 16 } * len,
                    tables: ROOT * len,
                }
            }
            Factor::Rader { prime, inner } => {
                Cost::run(if twiddled { 3 * VISIT * len } else { 0 })
                    + self.convolution(prime - 1, inner)
            }
        }
    }

    #[inline(never)]
    fn convolution(self, unpadded: usize, inner: &Product) -> Cost {
        let (transform, len) = (self.product(inner), inner.len() as u64);
        let spectrum = TABLE + ROOT * len + transform.run + 2 * transform.tables;
        let zeros = VISIT * (len - unpadded as u64);
        transform * 2 + Cost { run: 2 * VISIT * len + zeros + 2 * CALL, tables: spectrum }
    }

    pub fn product(self, product: &Product) -> Cost {
        let len = product.len();
        let (mut total, mut subarrays) = (Cost::tables(2 * INDEX * len as u64), 1);
        for chain in product.chains.iter() {
            let mut earlier = 1;
            for factor in chain {
                let sites = len / factor.len();
                let twiddles = if earlier > 1 { earlier * factor.len() } else { 0 };
                let tables = TABLE / 4 + INDEX * sites as u64 + ROOT * twiddles as u64;
                // Passes run depth first, so each has to fit only one subarray in the cache.
                let run = CALL + subarrays as u64 * self.misses(len / subarrays);
                total = total + self.factor(factor, earlier > 1) * sites + Cost { run, tables };
                subarrays *= factor.len();
                earlier *= factor.len();
            }
        }
        total
    }

    fn split_radix(self, len: usize, leaf: usize) -> Cost {
        let leaves = len.div_ceil(leaf) as u64 * self.butterfly(leaf, false);
        // A third of the points sit out each level, and a step has four.
        let steps = len as u64 * u64::from(len.div_ceil(leaf).ilog2()) / 6;
        let run = leaves + steps * self.butterfly(4, true) + CALL * u64::from(len.ilog2());
        Cost { run: run + self.misses(len), tables: ROOT * len as u64 + INDEX * steps }
    }

    pub fn recipe(self, recipe: &Recipe) -> Cost {
        Cost::tables(TABLE)
            + match recipe {
                Recipe::Product(product) if product.in_order => Cost::run(
                    self.passes_in_order(product.len(), product.chains[0].iter().map(Factor::len)),
                ),
                Recipe::Product(product) => self.product(product),
                Recipe::SplitRadix { len, leaf, .. } => self.split_radix(*len, *leaf),
                Recipe::Bluestein { len, padded } => {
                    let chirps = Cost { run: 6 * VISIT * *len as u64, tables: ROOT * *len as u64 };
                    self.convolution(*len, padded) + chirps
                }
            }
    }
}
