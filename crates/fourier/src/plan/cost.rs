//! The cost model. Its unit is one instruction, about a third of a cycle.
//!
//! It only has to rank the candidates for one length, so it counts operations and trips through
//! the caches, and knows nothing of the processor but its instruction set.

use alloc::vec::Vec;
use core::iter::Sum;
use core::ops::{Add, Mul};

use super::numbers::prime_powers;
use super::recipe::{Factor, FourStep, Product, Recipe, RowRecipe, Stages};
use crate::kernels::{LARGEST_RADIX, PRODUCTS};
use crate::simd::{BLOCK_BYTES, Isa};

/// How much of each cache a tile can count on.
pub const L1_BYTES: usize = 32 << 10;
pub const L2_BYTES: usize = 512 << 10;

/// How many shapes or padded lengths are planned in full, of those that look cheapest.
const SHORTLISTED: usize = 2;

/// Starting a kernel.
const CALL: u64 = 60;
/// Loading and storing one slot, when nothing hides it.
const VISIT: u64 = 4;
/// Finding the legs and twiddles of one butterfly.
const SITE: u64 = 8;
/// Making one twiddle, and one entry of an index table.
const ROOT: u64 = 24;
const INDEX: u64 = 8;
/// The allocations and series that any set of tables starts with.
const TABLE: u64 = 2000;

#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    /// Of one run.
    pub run: u64,
    /// Of making the tables.
    pub tables: u64,
}

impl Cost {
    fn run(run: u64) -> Self {
        Self { run, tables: 0 }
    }

    fn tables(tables: u64) -> Self {
        Self { run: 0, tables }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { run: self.run + other.run, tables: self.tables + other.tables }
    }
}

/// Several runs on the same tables.
impl Mul<usize> for Cost {
    type Output = Self;

    fn mul(self, runs: usize) -> Self {
        let tables = if runs == 0 { 0 } else { self.tables };
        Self { run: self.run.saturating_mul(runs as u64), tables }
    }
}

impl Sum for Cost {
    fn sum<I: Iterator<Item = Self>>(costs: I) -> Self {
        costs.fold(Self::default(), Add::add)
    }
}

/// The few candidates that are worth planning in full.
pub fn shortlist<X>(mut candidates: Vec<X>, guess: impl Fn(&X) -> u64) -> Vec<X> {
    if candidates.len() > SHORTLISTED {
        candidates.sort_by_cached_key(guess);
        candidates.truncate(SHORTLISTED);
    }
    candidates
}

/// The vectors that a plan is for, and whether it pays for its tables on every call.
#[derive(Clone, Copy, Debug)]
pub struct Model {
    pub isa: Isa,
    pub real_bytes: usize,
    pub counts_tables: bool,
}

impl Model {
    pub fn of<T>(isa: Isa) -> Self {
        Self { isa, real_bytes: size_of::<T>(), counts_tables: false }
    }

    pub fn lanes(self) -> usize {
        // As a shift, so that dividing by it on every call is one too.
        1 << (self.isa.vector_bytes().ilog2() - self.real_bytes.trailing_zeros())
    }

    pub fn slot_bytes(self) -> usize {
        2 * self.isa.vector_bytes()
    }

    pub fn row_bytes(self, len: usize) -> usize {
        len.saturating_mul(2 * self.real_bytes)
    }

    pub fn score(self, cost: Cost) -> u64 {
        cost.run.saturating_add(if self.counts_tables { cost.tables } else { 0 })
    }

    /// The candidate with the lowest score. Panics if there is none.
    pub fn cheapest<X>(
        self,
        candidates: impl IntoIterator<Item = X>,
        cost: impl Fn(&X) -> Cost,
    ) -> X {
        let best = candidates.into_iter().min_by_key(|candidate| self.score(cost(candidate)));
        best.expect("every choice has a candidate")
    }

    /// The sums and products in an untwiddled butterfly.
    fn operations(radix: usize) -> u64 {
        if let Some(&(_, [a, b])) = PRODUCTS.iter().find(|product| product.0 == radix) {
            return b as u64 * Self::operations(a) + a as u64 * Self::operations(b);
        }
        let (r, stages, half) = (radix as u64, u64::from(radix.ilog2()), radix as u64 / 2);
        match radix {
            3 => 12,
            9 => 6 * 12 + 12,
            _ if radix.is_power_of_two() => 2 * r * stages + r * stages.saturating_sub(2) / 2,
            // Most products also load their constant.
            _ => 10 * half + 5 * half * half,
        }
    }

    /// Without a fused multiply-add, products and copies take instructions of their own.
    fn in_instructions(self, operations: u64) -> u64 {
        if self.isa.has_fma() { operations } else { operations * 3 / 2 }
    }

    fn butterfly(self, radix: usize, twiddled: bool) -> u64 {
        let (r, operations) = (radix as u64, self.in_instructions(Self::operations(radix)));
        let spilled = (2 * r + 4).saturating_sub(self.isa.registers() as u64);
        operations + VISIT * r + if twiddled { 6 * (r - 1) } else { 0 } + 3 * spilled + SITE
    }

    /// What a transform down the lanes should cost, without planning it.
    pub fn guess(self, len: usize) -> u64 {
        let per_point = prime_powers(len).into_iter().map(|(prime, exponent)| {
            let (radix, exponent) =
                (if prime <= 3 { prime * prime } else { prime }, u64::from(exponent));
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
    pub fn per_point(self, chain: &[Factor]) -> u64 {
        let passes = chain.iter().enumerate();
        passes
            .map(|(pass, factor)| 64 * self.factor(factor, pass > 0).run / factor.len() as u64)
            .sum()
    }

    pub fn factor(self, factor: &Factor, twiddled: bool) -> Cost {
        let len = factor.len() as u64;
        let twiddling = Cost::run(if twiddled { 3 * VISIT * len } else { 0 });
        match factor {
            Factor::Butterfly(radix) => Cost::run(self.butterfly(*radix, twiddled)),
            Factor::Direct(_) => {
                let per_term = if self.isa.has_fma() { 15 } else { 24 };
                twiddling + Cost { run: len * len * per_term / 8 + 16 * len, tables: ROOT * len }
            }
            Factor::Rader { prime, inner } => twiddling + self.convolution(prime - 1, inner),
        }
    }

    fn convolution(self, unpadded: usize, inner: &Product) -> Cost {
        let (transform, len) = (self.product(inner), inner.len() as u64);
        let spectrum = TABLE + ROOT * len + transform.run + 2 * transform.tables;
        let zeros = VISIT * (len - unpadded as u64);
        transform * 2 + Cost { run: 2 * VISIT * len + zeros + 2 * CALL, tables: spectrum }
    }

    pub fn product(self, product: &Product) -> Cost {
        let len = product.len();
        let (mut total, mut blocks) = (Cost::tables(2 * INDEX * len as u64), 1);
        for chain in &product.chains {
            let mut earlier = 1;
            for factor in chain {
                let sites = len / factor.len();
                let twiddles = if earlier > 1 { earlier * factor.len() } else { 0 };
                let tables = TABLE / 4 + INDEX * sites as u64 + ROOT * twiddles as u64;
                // Passes run depth first, so each has to fit only one block in the cache.
                let run = CALL + blocks as u64 * self.misses(len / blocks);
                total = total + self.factor(factor, earlier > 1) * sites + Cost { run, tables };
                blocks *= factor.len();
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
                Recipe::Product(product) => self.product(product),
                Recipe::SplitRadix { len, leaf } => self.split_radix(*len, *leaf),
                Recipe::Bluestein { len, padded } => {
                    let chirps = Cost { run: 6 * VISIT * *len as u64, tables: ROOT * *len as u64 };
                    self.convolution(*len, padded) + chirps
                }
            }
    }

    /// The extra cost of one trip through so many slots, if they overflow a cache.
    fn misses(self, slots: usize) -> u64 {
        let bytes = slots as u64 * self.slot_bytes() as u64;
        let beyond = |cache: usize| bytes.saturating_sub(cache as u64 / 2);
        beyond(L1_BYTES) / 12 + beyond(L2_BYTES) / 3
    }

    /// The shuffles that transpose one slot's share of a square.
    fn transpose(self) -> u64 {
        2 * u64::from(self.lanes().ilog2())
    }

    /// One tile of whole rows.
    pub fn many_rows(self, recipe: &Recipe) -> Cost {
        let len = recipe.len();
        if let Some(radix) = recipe.only_radix() {
            return Cost::run(self.butterfly(radix, false) + 2 * VISIT * radix as u64);
        }
        let moving = len.next_multiple_of(self.lanes() / 2) as u64 * (self.transpose() + 2 * VISIT);
        self.recipe(recipe) + Cost::run(2 * moving + CALL + 2 * self.misses(len))
    }

    pub fn four_step(self, plan: &FourStep) -> Cost {
        let model = Self { isa: plan.isa, ..self };
        let (lanes, height, width) = (model.lanes(), plan.down.len(), plan.across.len());
        let (tiles_down, tiles_across) = (width.div_ceil(lanes), height.div_ceil(lanes));
        let fused = plan.down.first_radix().is_some() && width >= lanes;
        let loading = height as u64 * if fused { 3 } else { 2 * VISIT } + 2 * CALL;
        let down = (model.recipe(&plan.down) + Cost::run(loading + CALL)) * tiles_down;
        let twiddles = if plan.in_registers { lanes } else { lanes + tiles_down };
        let twiddles = Cost::tables(ROOT * (twiddles * tiles_across * lanes) as u64);
        let across = if plan.in_registers {
            Cost::run(model.finish(lanes) + VISIT * lanes as u64)
        } else {
            let turning = lanes as u64 * (2 * model.transpose() + 2 * VISIT);
            let storing = width as u64 * 2 * VISIT + 3 * CALL + model.misses(width);
            model.recipe(&plan.across) + Cost::run(tiles_down as u64 * turning + storing)
        };
        // Several tiles read and write the row in strides, which the processor does not fetch ahead.
        let trips = if tiles_down > 1 { 4 } else { 1 };
        let calls = if plan.in_registers { 2 } else { 12 };
        let moving = Cost::run(trips * model.misses(height * tiles_down) + calls * CALL);
        down + twiddles + across * tiles_across + moving
    }

    pub fn short(self, stages: &Stages) -> Cost {
        let (model, width, height) =
            (Self { isa: stages.isa, ..self }, stages.width, stages.height());
        let (lanes, blocks) = (model.lanes() / 2, stages.isa.vector_bytes() / BLOCK_BYTES);
        let vectors = height * width.div_ceil(lanes);
        let butterfly = |radix: usize, per_leg: usize| {
            let spilled = (radix + 3).saturating_sub(stages.isa.registers());
            model.in_instructions(Self::operations(radix) * 5 / 8)
                + (per_leg * radix + 3 * spilled) as u64
        };
        let down = stages
            .radices
            .iter()
            .map(|&radix| CALL + (vectors / radix) as u64 * (butterfly(radix, 6) + SITE));
        let across = if width > LARGEST_RADIX {
            let (pairs, term) = (width / 2, model.in_instructions(10) as usize);
            (height * (pairs * 24 + (pairs * term + 24) * pairs.div_ceil(2 * lanes))) as u64
        } else {
            height.div_ceil(lanes) as u64 * (butterfly(width, 1 + blocks) + SITE)
        };
        // The tile and the twiddles, beside the row.
        let run = down.sum::<u64>() + across + 2 * CALL + model.misses(2 * vectors);
        Cost { run, tables: TABLE + ROOT * (vectors * lanes) as u64 }
    }

    /// Twiddling so many slots, and transforming them across the lanes.
    fn finish(self, height: usize) -> u64 {
        let per_slot = self.in_instructions(7 * u64::from(self.lanes().ilog2()) - 1);
        height.next_multiple_of(self.lanes() / 2) as u64 * per_slot
    }

    pub fn one_row(self, recipe: &RowRecipe) -> Cost {
        let (inner, ends) = match recipe {
            &RowRecipe::InRegisters { height, isa, .. } => {
                let model = Self { isa, ..self };
                let run = model.butterfly(height, false) + model.finish(height);
                return Cost { run, tables: ROOT * (height * model.lanes()) as u64 };
            }
            RowRecipe::Short(stages) => return self.short(stages),
            RowRecipe::FourStep(plan) => return self.four_step(plan),
            RowRecipe::Bluestein { len, padded } => (padded, 2 * self.pointwise(*len)),
            // Its two permutations are scalar.
            RowRecipe::Rader { prime, inner } => {
                (inner, 10 * *prime as u64 + 16 * self.misses(prime.div_ceil(self.lanes())))
            }
        };
        let transform = self.one_row(inner);
        let spectrum = TABLE + 2 * ROOT * inner.len() as u64 + transform.run;
        transform * 2
            + Cost { run: ends + self.pointwise(inner.len()) + 10 * CALL, tables: spectrum }
    }

    /// From a tile and a row of the complex transform inside a real one of `len` points, to theirs.
    pub fn real(self, len: usize, tile: Option<Cost>, row: Cost) -> (Option<Cost>, Cost) {
        if len.is_multiple_of(2) {
            let mirror = Cost::run(3 * VISIT * len as u64 / 2 + 2 * CALL);
            (
                tile.map(|tile| tile + mirror),
                row + Cost::run(self.pointwise(len * 3 / 4) + 6 * CALL),
            )
        } else {
            // A tile leaves out the work for the conjugate bins.
            let tile = tile.map(|tile| Cost { run: tile.run / 3 * 2 + 2 * CALL, ..tile });
            (tile, row + Cost::run(self.pointwise(len) + 4 * CALL))
        }
    }

    /// Overlap-save: a transform for the kernel, and two for each block.
    pub fn blocks(self, transform: Cost, len: usize, blocks: usize) -> Cost {
        // The product, the copy, and the two mirror steps of real samples.
        let moving = Cost::run(3 * self.pointwise(len));
        // Fresh memory for the tables and the buffers costs about as much as the twiddles.
        transform * (2 * blocks + 1) + moving * blocks + Cost::tables(3 * ROOT * len as u64)
    }

    fn pointwise(self, len: usize) -> u64 {
        let slots = len.div_ceil(self.lanes());
        16 * slots as u64 + CALL + self.misses(2 * slots)
    }
}
