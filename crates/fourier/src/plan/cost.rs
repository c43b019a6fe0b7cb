//! The cost model. Its unit is one vector operation, about half a cycle.
//!
//! It only has to rank the candidates for one length, so it counts operations and trips through
//! the caches, and knows nothing of the processor but its instruction set.

use core::iter::Sum;
use core::ops::{Add, Mul};

use super::recipe::{Factor, FourStep, Product, Recipe, RowRecipe};
use crate::kernels::PRODUCTS;
use crate::simd::Isa;

/// How much of each cache a tile can count on.
pub const L1_BYTES: usize = 32 << 10;
pub const L2_BYTES: usize = 512 << 10;

/// Starting a kernel.
const CALL: u64 = 40;
/// Loading and storing one slot, when nothing hides it.
const VISIT: u64 = 4;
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

    fn operations(radix: usize, twiddled: bool) -> u64 {
        if let Some(&(_, [a, b])) = PRODUCTS.iter().find(|product| product.0 == radix) {
            return b as u64 * Self::operations(a, false) + a as u64 * Self::operations(b, false);
        }
        let (r, stages, half) = (radix as u64, u64::from(radix.ilog2()), radix as u64 / 2);
        match (radix.is_power_of_two(), twiddled) {
            (true, false) => 2 * r * stages + r * stages.saturating_sub(2) * 5 / 8,
            (true, true) => 3 * r * stages,
            (false, false) => 10 * half + 4 * half * half,
            (false, true) => 16 * half + 4 * half * half,
        }
    }

    fn butterfly(self, radix: usize, twiddled: bool) -> u64 {
        let (r, operations) = (radix as u64, Self::operations(radix, twiddled));
        let operations = if self.isa.has_fma() { operations } else { operations * 3 / 2 };
        let spilled = (2 * r + 4).saturating_sub(self.isa.registers() as u64);
        operations.max(VISIT * r) + 2 * r + 3 * spilled + 6
    }

    fn factor(self, factor: &Factor, twiddled: bool) -> Cost {
        let len = factor.len() as u64;
        let twiddling = Cost::run(if twiddled { 2 * VISIT * len } else { 0 });
        match factor {
            Factor::Butterfly(radix) => Cost::run(self.butterfly(*radix, twiddled)),
            Factor::Direct(_) => {
                let per_term = if self.isa.has_fma() { 9 } else { 16 };
                twiddling + Cost { run: len * len * per_term / 8 + 12 * len, tables: ROOT * len }
            }
            Factor::Rader { inner, .. } => twiddling + self.convolution(inner),
        }
    }

    fn convolution(self, inner: &Product) -> Cost {
        let (transform, len) = (self.product(inner), inner.len() as u64);
        let spectrum = TABLE + ROOT * len + transform.run + 2 * transform.tables;
        transform * 2 + Cost { run: 3 * VISIT * len + 2 * CALL, tables: spectrum }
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
                    let chirps = Cost { run: 3 * VISIT * *len as u64, tables: ROOT * *len as u64 };
                    self.convolution(padded) + chirps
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
        // Shuffles have one port to the arithmetic's two.
        let moving = len.next_multiple_of(self.lanes() / 2) as u64 * (2 * self.transpose() + VISIT);
        self.recipe(recipe) + Cost::run(2 * (moving + CALL) + 2 * self.misses(len))
    }

    pub fn four_step(self, plan: &FourStep) -> Cost {
        let model = Self { isa: plan.isa, ..self };
        let (lanes, height, width) = (model.lanes(), plan.down.len(), plan.across.len());
        let (tiles_down, tiles_across) = (width.div_ceil(lanes), height.div_ceil(lanes));
        let fused = plan.down.first_radix().is_some() && width >= lanes;
        let loading = height as u64 * if fused { 3 } else { 2 * VISIT } + 2 * CALL;
        let down = (model.recipe(&plan.down) + Cost::run(loading + CALL)) * tiles_down;
        let twiddles = if plan.in_registers { lanes / 2 } else { lanes + tiles_down };
        let twiddles = Cost::tables(ROOT * (twiddles * tiles_across * lanes) as u64);
        let across = if plan.in_registers {
            Cost::run(model.butterfly(lanes, true) + lanes as u64 * (model.transpose() * 3 / 2 + 2))
        } else {
            let turning = lanes as u64 * (2 * model.transpose() + 2 * VISIT);
            let storing = width as u64 * 2 * VISIT + 3 * CALL + model.misses(width);
            model.recipe(&plan.across) + Cost::run(tiles_down as u64 * turning + storing)
        };
        // Several tiles read and write the row in strides, which the processor does not fetch ahead.
        let trips = if tiles_down > 1 { 4 } else { 1 };
        let moving = Cost::run(trips * model.misses(height * tiles_down) + 4 * CALL);
        down + twiddles + across * tiles_across + moving
    }

    fn stockham(self, len: usize) -> Cost {
        let per_vector = 3 * u64::from(len.ilog2()) + self.transpose() + VISIT;
        Cost::run((len / self.lanes()) as u64 * per_vector)
    }

    pub fn one_row(self, recipe: &RowRecipe) -> Cost {
        let (inner, ends) = match recipe {
            RowRecipe::Stockham { len, isa } => return Self { isa: *isa, ..self }.stockham(*len),
            RowRecipe::FourStep(plan) => return self.four_step(plan),
            RowRecipe::Bluestein { len, padded } => (padded, 2 * self.pointwise(*len)),
            // Its two permutations are scalar.
            RowRecipe::Rader { prime, inner } => {
                (inner, 10 * *prime as u64 + 16 * self.misses(prime.div_ceil(self.lanes())))
            }
        };
        let transform = self.four_step(inner);
        let spectrum = TABLE + 2 * ROOT * inner.len() as u64 + transform.run;
        transform * 2 + Cost { run: ends + self.pointwise(inner.len()), tables: spectrum }
    }

    /// Overlap-save: a transform for the kernel, and two for each block.
    pub fn blocks(self, transform: Cost, len: usize, blocks: usize) -> Cost {
        // The product, the copy, and the two mirror steps of real samples.
        let moving = Cost::run(4 * self.pointwise(len));
        // Fresh memory for the tables and the buffers costs about as much as the twiddles.
        transform * (2 * blocks + 1) + moving * blocks + Cost::tables(3 * ROOT * len as u64)
    }

    fn pointwise(self, len: usize) -> u64 {
        let slots = len.div_ceil(self.lanes());
        16 * slots as u64 + CALL + self.misses(2 * slots)
    }
}
