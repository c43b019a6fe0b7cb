//! The cost of a transform down the lanes of one tile.

use super::{Cost, Model};
use crate::base::numbers::each_prime_power;
use crate::kernels::LARGEST_RADIX;
use crate::plan::machine::{PAGE_BYTES, WAYS};
use crate::plan::{Factor, Product, Recipe};

impl Model {
    /// What a transform down the lanes should cost, without planning it.
    pub fn guess(self, len: usize) -> u64 {
        let w = self.weights;
        let per_point = each_prime_power(len).map(|(prime, exponent)| {
            let radix = if prime <= 3 { prime * prime } else { prime };
            let each = match radix <= LARGEST_RADIX {
                true => {
                    self.butterfly(radix, exponent > 1)
                        / radix as u64
                        / u64::from(radix.ilog(prime))
                }
                false => (prime as u64 * w.sum_term + w.sum_leg)
                    .min(w.guessed_rader_level * u64::from(prime.ilog2())),
            };
            u64::from(exponent) * each
        });
        per_point.sum::<u64>() * len as u64
    }

    /// Likewise for a four-step transform.
    pub fn guess_matrix(self, height: usize, width: usize) -> u64 {
        let tiles = |len: usize, count: usize| {
            (self.guess(len) + 2 * self.weights.moved_slot * len as u64 + self.weights.strip)
                * count.div_ceil(self.lanes()) as u64
        };
        tiles(height, width) + tiles(width, height)
    }

    /// The cost of a chain for each point that it transforms.
    #[inline(never)]
    pub fn per_point(self, chain: &[Factor]) -> u64 {
        let passes = chain.iter().enumerate();
        passes.map(|(pass, factor)| self.factor(factor, pass > 0).run / factor.len() as u64).sum()
    }

    #[inline(never)]
    pub fn factor(self, factor: &Factor, twiddled: bool) -> Cost {
        let (len, w, twiddled_legs) =
            (factor.len() as u64, self.weights, factor.len() as u64 * u64::from(twiddled));
        match factor {
            Factor::Butterfly(radix) => Cost::run(self.butterfly(*radix, twiddled)),
            Factor::Direct(_) => Cost {
                run: self.arithmetic(len * len * w.sum_term + twiddled_legs * w.sum_twiddle)
                    + self.moves(len * w.sum_leg),
                tables: w.root * len,
            },
            Factor::Rader { prime, inner } => {
                Cost::run(self.moves(twiddled_legs * w.rader_twiddle))
                    + self.convolution(prime - 1, inner)
            }
        }
    }

    #[inline(never)]
    fn convolution(self, unpadded: usize, inner: &Product) -> Cost {
        let (transform, len, w) = (self.product(inner), inner.len() as u64, self.weights);
        let spectrum = w.table + w.root * len + transform.run + 2 * transform.tables;
        let run = self.moves(w.convolution_slot * len + w.zero_slot * (len - unpadded as u64))
            + 2 * w.call;
        transform * 2 + Cost { run, tables: spectrum }
    }

    pub fn product(self, product: &Product) -> Cost {
        let (len, w) = (product.len(), self.weights);
        let (mut total, mut subarrays) = (Cost::tables(2 * w.index * len as u64), 1);
        for chain in product.chains.iter() {
            let mut earlier = 1;
            for factor in chain {
                let sites = len / factor.len();
                let twiddles = if earlier > 1 { earlier * factor.len() } else { 0 };
                let tables = w.table / 4 + w.index * sites as u64 + w.root * twiddles as u64;
                // Passes run depth first, so each has to fit only one subarray in the cache.
                let run = w.pass + subarrays as u64 * self.misses(len / subarrays);
                total = total + self.factor(factor, earlier > 1) * sites + Cost { run, tables };
                subarrays *= factor.len();
                earlier *= factor.len();
            }
        }
        total
    }

    /// So many slots, through passes of these radices that leave them in order.
    pub fn passes_in_order(self, height: usize, radices: impl Iterator<Item = usize>) -> u64 {
        let (mut joined, w) = (1, self.weights);
        let each = radices.enumerate().map(|(pass, radix)| {
            let sites = height / radix;
            let apart = self.slot_bytes() * if pass == 0 { sites } else { joined };
            joined *= radix;
            // Legs that are whole pages apart compete for the ways of one set of the cache.
            let evicted = if apart.is_multiple_of(PAGE_BYTES) {
                radix.saturating_sub(WAYS) as u64
            } else {
                0
            };
            // The passes within blocks that fit the cache miss it only once between them.
            let misses = if pass < 2 {
                self.misses(height)
            } else {
                (height / joined) as u64 * self.misses(joined)
            };
            sites as u64 * (self.butterfly(radix, pass > 0) + w.eviction * evicted)
                + w.pass_in_order
                + misses
        });
        each.sum()
    }

    fn split_radix(self, len: usize, leaf: usize) -> Cost {
        let (leaves, w) = (len.div_ceil(leaf) as u64 * self.butterfly(leaf, false), self.weights);
        // A third of the points sit out each level, and a step has four.
        let steps = len as u64 * u64::from(len.div_ceil(leaf).ilog2()) / 6;
        let run = leaves + steps * self.butterfly(4, true) + w.pass * u64::from(len.ilog2());
        Cost { run: run + self.misses(len), tables: w.root * len as u64 + w.index * steps }
    }

    pub fn recipe(self, recipe: &Recipe) -> Cost {
        let w = self.weights;
        Cost::tables(w.table)
            + match recipe {
                Recipe::Product(product) if product.in_order => Cost::run(
                    self.passes_in_order(product.len(), product.chains[0].iter().map(Factor::len)),
                ),
                Recipe::Product(product) => self.product(product),
                Recipe::SplitRadix { len, leaf, .. } => self.split_radix(*len, *leaf),
                Recipe::Bluestein { len, padded } => {
                    let chirps = Cost {
                        run: self.moves(w.chirp_slot * *len as u64),
                        tables: w.root * *len as u64,
                    };
                    self.convolution(*len, padded) + chirps
                }
            }
    }
}
