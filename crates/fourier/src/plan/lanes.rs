//! Chooses the transform that runs down the lanes of a tile.

use alloc::{vec, vec::Vec};
use core::iter::repeat_n;

use super::cost::Model;
use super::numbers::{largest_prime_factor, prime_powers, smooth_lengths};
use super::recipe::{Chain, Decimation, Factor, Product, Recipe};
use crate::kernels::{PRODUCTS, RADICES};

/// The defining sum is quadratic, and its rounding errors grow with √p.
pub const LARGEST_DIRECT: usize = 127;

/// The algorithms that a planner may use.
#[derive(Clone, Copy, Debug)]
pub enum Style {
    /// One pass for each prime factor, as in the textbook.
    Stages(Decimation),
    /// Radix-2 stages, several to a pass.
    FusedStages(Decimation),
    SplitRadix {
        leaf: usize,
    },
    /// Any decomposition, with Rader's algorithm for every prime above `largest_direct`.
    Decompose {
        largest_direct: usize,
    },
    /// Any decomposition with no convolution, for the inside of one.
    Smooth,
}

#[derive(Clone, Copy)]
pub struct Planner {
    pub model: Model,
    pub style: Style,
}

impl Planner {
    pub fn with_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    pub fn recipe(self, len: usize) -> Recipe {
        match self.style {
            Style::SplitRadix { leaf } => Recipe::SplitRadix { len, leaf },
            _ => Recipe::Product(self.product(len)),
        }
    }

    pub fn product(self, len: usize) -> Product {
        let powers = prime_powers(len).into_iter();
        let (decimation, mut chains): (_, Vec<Chain>) = match self.style {
            Style::Stages(decimation) => {
                let primes = powers.flat_map(|(prime, count)| repeat_n(prime, count as usize));
                (decimation, vec![primes.map(Factor::Butterfly).collect()])
            }
            Style::FusedStages(decimation) => {
                (decimation, vec![self.butterflies(2, len.ilog2(), decimation)])
            }
            Style::SplitRadix { .. } => unreachable!("split radix is not a product"),
            Style::Decompose { .. } | Style::Smooth => {
                let chain = |(prime, exponent)| self.prime_power(prime, exponent);
                (Decimation::Time, self.merged(powers.map(chain).collect()))
            }
        };
        chains.retain(|chain| !chain.is_empty());
        Product { decimation, chains }
    }

    /// Whether the style allows radix-2 stages of decimation in time to be done together.
    pub fn fuses(self) -> bool {
        matches!(
            self.style,
            Style::FusedStages(Decimation::Time) | Style::Decompose { .. } | Style::Smooth
        )
    }

    /// A whole transform as one decimation-in-time butterfly, if the style allows that.
    pub fn one_butterfly(self, radix: usize) -> Option<Recipe> {
        let decimation = Decimation::Time;
        self.fuses().then(|| {
            Recipe::Product(Product { decimation, chains: vec![vec![Factor::Butterfly(radix)]] })
        })
    }

    /// Makes one butterfly of two small coprime ones wherever it can, which saves a pass.
    fn merged(self, mut chains: Vec<Chain>) -> Vec<Chain> {
        // The largest first, so that no factor is left with only a partner that is taken.
        for (radix, factors) in PRODUCTS.into_iter().rev() {
            let lone =
                |len| chains.iter().position(|chain| chain.len() == 1 && chain[0].len() == len);
            if let [Some(a), Some(b)] = factors.map(lone)
                // A few spills cost less than a second pass.
                && 2 * radix <= self.model.isa.registers() + 4
            {
                chains[a][0] = Factor::Butterfly(radix);
                chains.remove(b);
            }
        }
        chains
    }

    fn cheapest_chain(self, decimation: Decimation, chains: impl Iterator<Item = Chain>) -> Chain {
        let products = chains.map(|chain| Product { decimation, chains: vec![chain] });
        self.model.cheapest(products, |product| self.model.product(product)).chains.remove(0)
    }

    fn prime_power(self, prime: usize, exponent: u32) -> Chain {
        if RADICES.contains(&prime) {
            return self.butterflies(prime, exponent, Decimation::Time);
        }
        let Style::Decompose { largest_direct } = self.style else {
            return vec![Factor::Direct(prime); exponent as usize];
        };
        let direct = (prime <= largest_direct).then_some(Factor::Direct(prime));
        let rader = rader_lengths(prime, 1)
            .into_iter()
            .map(|len| Factor::Rader { prime, inner: self.with_style(Style::Smooth).product(len) });
        let chains = direct.into_iter().chain(rader).map(|factor| vec![factor; exponent as usize]);
        self.cheapest_chain(Decimation::Time, chains)
    }

    /// The cheapest way to share `exponent` stages of radix `prime` evenly among passes.
    fn butterflies(self, prime: usize, exponent: u32, decimation: Decimation) -> Chain {
        // With 16 registers, the spills of radix 16 cost more than the pass that it saves.
        let roomy = prime != 2 || self.model.isa.registers() >= 32;
        let largest = if roomy && decimation == Decimation::Time { 16_usize } else { 8 };
        let fewest = exponent.div_ceil(largest.ilog(prime));
        let chains = (fewest..=exponent.min(2 * fewest)).map(|passes| {
            // The larger radices go first, where there are no twiddles.
            let stages = |pass| exponent / passes + u32::from(pass < exponent % passes);
            (0..passes).map(|pass| Factor::Butterfly(prime.pow(stages(pass)))).collect()
        });
        self.cheapest_chain(decimation, chains)
    }
}

/// Promising lengths of at least `least` for a convolution, all multiples of `unit`.
pub fn padded_lengths(least: usize, unit: usize) -> Vec<usize> {
    let mut lengths = smooth_lengths(least.div_ceil(unit), &[3, 5, 7]);
    // The shortest few, and the power of two at the end.
    lengths.drain((lengths.len() - 1).min(5)..lengths.len() - 1);
    lengths.into_iter().map(|len| len * unit).collect()
}

/// Lengths for the convolution in Rader's algorithm.
pub fn rader_lengths(prime: usize, unit: usize) -> Vec<usize> {
    let mut lengths = padded_lengths(2 * prime - 3, unit);
    if largest_prime_factor(prime - 1) <= LARGEST_DIRECT {
        lengths.push(prime - 1);
    }
    lengths
}
