//! Chooses the transform that runs down the lanes of a tile.

use alloc::{vec, vec::Vec};

use super::Machine;
use super::cost::{Model, shortlist};
use super::recipe::{Chain, Decimation, Factor, Product, Recipe};
use crate::base::numbers::{each_prime_power, largest_prime_factor, smooth_lengths};
use crate::kernels::{LARGEST_DIRECT, LARGEST_RADIX, PRODUCTS, has_butterfly};
use crate::simd::VectorSet;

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

/// For the one transform that makes the spectrum of a convolution down the lanes.
pub fn for_spectrum(len: usize) -> Recipe {
    let model = Model::new(Machine::with(VectorSet::BASELINE), size_of::<f64>());
    Planner { model, style: Style::Smooth }.recipe(len)
}

/// Appends a factor so many times. Each use of `extend` would add a kilobyte of machine code.
#[inline(never)]
fn repeat(chain: &mut Chain, factor: &Factor, count: u32) {
    (0..count).for_each(|_| chain.push(factor.clone()));
}

impl Planner {
    pub fn with_style(self, style: Style) -> Self {
        Self { style, ..self }
    }

    pub fn recipe(self, len: usize) -> Recipe {
        match self.style {
            Style::SplitRadix { leaf } => {
                Recipe::SplitRadix { len, leaf, cached_slots: self.cached_slots() }
            }
            _ => Recipe::Product(self.product(len)),
        }
    }

    pub fn product(self, len: usize) -> Product {
        let powers = each_prime_power(len);
        let (decimation, mut chains): (_, Vec<Chain>) = match self.style {
            Style::Stages(decimation) => {
                let mut chain = Chain::new();
                powers.for_each(|(prime, count)| {
                    repeat(&mut chain, &Factor::Butterfly(prime), count)
                });
                (decimation, vec![chain])
            }
            Style::FusedStages(decimation) => {
                (decimation, vec![self.butterflies(2, len.ilog2(), decimation)])
            }
            Style::SplitRadix { .. } => unreachable!("split radix is not a product"),
            Style::Decompose { .. } | Style::Smooth => {
                (Decimation::Time, self.merged(powers.collect()))
            }
        };
        chains.retain(|chain| !chain.is_empty());
        Product {
            decimation,
            chains: chains.into(),
            cached_slots: self.cached_slots(),
            in_order: false,
        }
    }

    pub fn cached_slots(self) -> usize {
        self.model.machine.l1_bytes / 2 / self.model.slot_bytes()
    }

    /// Whether the style allows radix-2 stages of decimation in time to be done together.
    pub fn fuses(self) -> bool {
        matches!(
            self.style,
            Style::FusedStages(Decimation::Time) | Style::Decompose { .. } | Style::Smooth
        )
    }

    /// For lines that a first pass could read as they lie. It cannot follow Good-Thomas's index map, so the choice is
    /// between twiddles and a mover. With `must_read`, it is twiddles.
    pub fn reading(self, len: usize, must_read: bool) -> Recipe {
        let recipe = self.recipe(len);
        let Recipe::Product(product @ Product { chains, .. }) = &recipe else { return recipe };
        // Twiddling the legs of Rader's algorithm would take a pass of its own, which costs more than a mover.
        let has_rader =
            chains.iter().flatten().any(|factor| matches!(factor, Factor::Rader { .. }));
        if chains.len() < 2 || has_rader && !must_read {
            return recipe;
        }
        let mut chain = Chain::new();
        chains.iter().flatten().for_each(|factor| repeat(&mut chain, factor, 1));
        // The largest butterfly goes first, where there are no twiddles.
        let size = |factor: &Factor| if let Factor::Butterfly(radix) = factor { *radix } else { 0 };
        let first = (0..chain.len()).max_by_key(|&index| size(&chain[index])).unwrap_or(0);
        (0..first).for_each(|index| chain.swap(index, first));
        let chained = Recipe::Product(Product { chains: [chain].into(), ..*product });
        if must_read {
            chained
        } else {
            self.model.cheapest([chained, recipe], |recipe| self.model.strip(recipe))
        }
    }

    /// A chain for each prime power, with two joined wherever that saves the most.
    fn merged(self, mut powers: Vec<(usize, u32)>) -> Vec<Chain> {
        let chain = |&(prime, exponent): &(usize, u32)| self.prime_power(prime, exponent);
        let (mut apart, mut joined): (Vec<_>, _) = (powers.iter().map(chain).collect(), Vec::new());
        loop {
            let products = PRODUCTS
                .into_iter()
                .filter(|&(radix, _)| has_butterfly(self.model.machine.isa, radix));
            let joins = products.filter_map(|(_, factors)| {
                let place =
                    |factor: usize| powers.iter().position(|power| factor.is_multiple_of(power.0));
                let [a, b] = [place(factors[0])?, place(factors[1])?];
                let chain = self.joined(factors, [powers[a], powers[b]])?;
                let before = self.model.per_point(&apart[a]) + self.model.per_point(&apart[b]);
                Some((before.checked_sub(self.model.per_point(&chain))?, [a, b], chain))
            });
            let Some((_, [a, b], chain)) = joins.max_by_key(|&(saving, ..)| saving) else { break };
            for place in [a.max(b), a.min(b)] {
                powers.remove(place);
                apart.remove(place);
            }
            joined.push(chain);
        }
        joined.extend(apart);
        joined
    }

    /// The cheapest chain for two prime powers that starts with butterflies of a factor of each.
    fn joined(self, factors: [usize; 2], powers: [(usize, u32); 2]) -> Option<Chain> {
        let stages = [0, 1].map(|side| factors[side].ilog(powers[side].0));
        let chains = (1..=(powers[0].1 / stages[0]).min(powers[1].1 / stages[1])).map(|count| {
            let mut chain = Chain::new();
            repeat(&mut chain, &Factor::Butterfly(factors[0] * factors[1]), count);
            for ((prime, exponent), stages) in powers.into_iter().zip(stages) {
                chain.append(&mut self.butterflies(
                    prime,
                    exponent - count * stages,
                    Decimation::Time,
                ));
            }
            chain
        });
        chains.min_by_key(|chain: &Chain| self.model.per_point(chain))
    }

    fn prime_power(self, prime: usize, exponent: u32) -> Chain {
        if has_butterfly(self.model.machine.isa, prime) {
            return self.butterflies(prime, exponent, Decimation::Time);
        }
        let mut chain = Chain::new();
        repeat(&mut chain, &self.without_butterfly(prime), exponent);
        chain
    }

    /// The cheapest factor for a prime that has no butterfly.
    fn without_butterfly(self, prime: usize) -> Factor {
        let (Style::Decompose { largest_direct }, true) = (self.style, prime > LARGEST_RADIX)
        else {
            return Factor::Direct(prime);
        };
        let direct = (prime <= largest_direct).then_some(Factor::Direct(prime));
        let lengths = self.rader_lengths(prime, 1).into_iter();
        let rader = lengths
            .map(|len| Factor::Rader { prime, inner: self.with_style(Style::Smooth).product(len) });
        self.model
            .cheapest(direct.into_iter().chain(rader), |factor| self.model.factor(factor, false))
    }

    /// The cheapest way to share `exponent` stages of radix `prime` evenly among passes.
    fn butterflies(self, prime: usize, exponent: u32, decimation: Decimation) -> Chain {
        let most = (if decimation == Decimation::Time { LARGEST_RADIX } else { 8 }).ilog(prime);
        let most = most - u32::from(!has_butterfly(self.model.machine.isa, prime.pow(most)));
        let fewest = exponent.div_ceil(most);
        let chains = (fewest..=exponent.min(fewest + 1)).map(|passes| {
            // The larger radices go first, where there are no twiddles.
            let (mut chain, stages) = (Chain::new(), exponent / passes.max(1));
            let larger = exponent - stages * passes;
            repeat(&mut chain, &Factor::Butterfly(prime.pow(stages + 1)), larger);
            repeat(&mut chain, &Factor::Butterfly(prime.pow(stages)), passes - larger);
            chain
        });
        chains.min_by_key(|chain: &Chain| self.model.per_point(chain)).unwrap_or_default()
    }

    /// Promising lengths of at least `least` for a convolution, all multiples of `unit`.
    pub fn padded_lengths(self, least: usize, unit: usize) -> Vec<usize> {
        let units = shortlist(smooth_lengths(least.div_ceil(unit), &[3, 5, 7]), |&len| {
            self.model.guess(len * unit)
        });
        units.into_iter().map(|len| len * unit).collect()
    }

    /// Lengths for the convolution in Rader's algorithm.
    pub fn rader_lengths(self, prime: usize, unit: usize) -> Vec<usize> {
        let largest = largest_prime_factor(prime - 1);
        let unpadded = (largest <= LARGEST_DIRECT).then_some(prime - 1);
        // Twice the length never pays, where the vectors can be filled without it.
        let suits = largest <= LARGEST_RADIX && (prime - 1).is_multiple_of(unit);
        let padded = if suits { Vec::new() } else { self.padded_lengths(2 * prime - 3, unit) };
        padded.into_iter().chain(unpadded).collect()
    }
}
