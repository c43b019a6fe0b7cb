//! The cost model. Its unit is one instruction, about a third of a cycle.
//!
//! It only has to rank the candidates for one length, so it counts operations and trips through
//! the caches, and knows nothing of the processor but a [`Machine`].

mod drivers;
mod passes;

use alloc::vec::Vec;
use core::iter::Sum;
use core::ops::{Add, Mul};

use super::Machine;
use crate::base::{Items, sort_by_score};
use crate::kernels::PRODUCTS;
use crate::simd::VectorSet;

/// How many shapes or padded lengths are planned in full, of those that look cheapest.
const SHORTLISTED: usize = 2;

/// Starting a kernel.
const CALL: u64 = 60;
/// The way to a tile and its scratch, which a call on a few rows of one kernel does not take.
pub const TILE_ENTRY: u64 = 700;
/// Loading and storing one slot, when nothing hides it.
const VISIT: u64 = 4;
/// Finding the legs and twiddles of one butterfly.
const SITE: u64 = 8;
/// Making one twiddle, and one entry of an index table.
const ROOT: u64 = 24;
const INDEX: u64 = 8;
/// The allocations and series that any set of tables starts with.
const TABLE: u64 = 2000;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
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

    /// From a tile with a row to each lane, to one with so many. They share the starting of each kernel.
    pub fn folded(self, fold: usize) -> Self {
        let shared = (4 * CALL).min(self.run / 2);
        Self { run: (self.run - shared) * fold as u64 + shared, ..self }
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
        sort_by_score(&mut candidates, &guess);
        candidates.truncate(SHORTLISTED);
    }
    candidates
}

/// The vectors that a plan is for, and whether it pays for its tables on every call.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Model {
    pub machine: Machine,
    pub real_bytes: usize,
    pub counts_tables: bool,
}

impl Model {
    /// The same, with narrower vectors.
    pub fn on(self, isa: VectorSet) -> Self {
        Self { machine: Machine { isa, ..self.machine }, ..self }
    }

    pub fn and_narrower(self) -> impl Iterator<Item = Self> {
        self.machine.isa.and_narrower().map(move |isa| self.on(isa))
    }

    pub fn lanes(self) -> usize {
        // As a shift, so that dividing by it on every call is one too.
        1 << (self.machine.isa.vector_bytes().ilog2() - self.real_bytes.trailing_zeros())
    }

    pub fn slot_bytes(self) -> usize {
        2 * self.machine.isa.vector_bytes()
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
        self.cheapest_of(&mut candidates.into_iter(), &cost)
    }

    /// Behind pointers, so that it is compiled once for each kind of candidate.
    #[inline(never)]
    fn cheapest_of<X>(self, candidates: &mut dyn Items<X>, cost: &dyn Fn(&X) -> Cost) -> X {
        let mut best = candidates.next_item().expect("every choice has a candidate");
        let mut lowest = None;
        while let Some(candidate) = candidates.next_item() {
            let score = self.score(cost(&candidate));
            if score < *lowest.get_or_insert_with(|| self.score(cost(&best))) {
                (best, lowest) = (candidate, Some(score));
            }
        }
        best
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
        if self.machine.isa.has_fma() { operations } else { operations * 3 / 2 }
    }

    fn butterfly(self, radix: usize, twiddled: bool) -> u64 {
        let (r, operations) = (radix as u64, self.in_instructions(Self::operations(radix)));
        let spilled = (2 * r + 4).saturating_sub(self.machine.isa.registers() as u64);
        operations + VISIT * r + if twiddled { 6 * (r - 1) } else { 0 } + 3 * spilled + SITE
    }

    /// Without its loads and stores. It has half as many numbers, and shuffles to turn them.
    fn interleaved_butterfly(self, radix: usize) -> u64 {
        let spilled = (radix + 3).saturating_sub(self.machine.isa.registers());
        self.in_instructions(Self::operations(radix) * 5 / 8) + 3 * spilled as u64
    }

    /// The extra cost of one trip through so many slots, if they overflow a cache.
    #[inline(never)]
    fn misses(self, slots: usize) -> u64 {
        let bytes = slots as u64 * self.slot_bytes() as u64;
        let beyond = |cache: usize| bytes.saturating_sub(cache as u64 / 2);
        beyond(self.machine.l1_bytes) / 12 + beyond(self.machine.l2_bytes) / 3
    }
}
