//! The cost model: counts of operations and of trips through the caches, each times one of the [`Weights`].
//!
//! It only has to rank the candidates for one length, so it knows nothing of the processor but a [`Machine`].

mod jobs;
mod lines;
mod one_row;
mod passes;
mod weights;

use alloc::vec::Vec;
use core::iter::Sum;
use core::ops::{Add, Mul};

pub use weights::Weights;

use super::Machine;
use crate::base::{CACHE_LINE, Items, sort_by_score};
use crate::kernels::{LARGEST_RADIX, PRODUCTS};
use crate::problem::Line;
use crate::simd::VectorSet;

/// How many shapes or padded lengths are planned in full, of those that look cheapest.
const SHORTLISTED: usize = 2;

/// The cost of one operation on the widest vectors. A weight that is a share has this for the whole.
pub const INSTRUCTION: u64 = 16;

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
    pub weights: &'static Weights,
}

impl Model {
    pub fn new(machine: Machine, real_bytes: usize) -> Self {
        Self { machine, real_bytes, counts_tables: false, weights: &Weights::FITTED }
    }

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

    /// With the widest vectors that the turns of one cosine line fill, or else the narrowest.
    pub fn for_turns(self, line: Line) -> Self {
        self.widest_within((line.len - 1) / 2)
    }

    /// With the widest vectors that have no more lanes than this, or else the narrowest.
    pub fn widest_within(self, lanes: usize) -> Self {
        let sets = self.machine.isa.and_narrower();
        self.on(sets
            .reduce(|wider, isa| if self.on(wider).lanes() <= lanes { wider } else { isa })
            .unwrap_or(self.machine.isa))
    }

    /// What arithmetic that costs so much on the widest vectors costs on these.
    fn arithmetic(self, cost: u64) -> u64 {
        match self.machine.isa {
            VectorSet::Avx512 => cost,
            isa if isa.has_fma() => share(cost, self.weights.fused_256),
            _ => share(cost, self.weights.unfused),
        }
    }

    /// Likewise for loads, stores and shuffles.
    fn moves(self, cost: u64) -> u64 {
        match self.machine.isa {
            VectorSet::Avx512 => cost,
            VectorSet::Avx2 => share(cost, self.weights.moves_256),
            _ => share(cost, self.weights.moves_128),
        }
    }

    #[inline(never)]
    fn butterfly(self, radix: usize, twiddled: bool) -> u64 {
        let (legs, w) = (radix as u64, self.weights);
        let twiddles = if twiddled { (legs - 1) * w.leg_twiddle } else { 0 };
        self.arithmetic(OPERATIONS[radix] * INSTRUCTION + twiddles)
            + self.moves(legs * w.leg + self.spills(2 * radix + 4))
            + w.site
    }

    /// Without its loads and stores. It has half as many numbers, and a shuffle for every four operations.
    #[inline(never)]
    fn interleaved_butterfly(self, radix: usize) -> u64 {
        self.arithmetic(OPERATIONS[radix] * INSTRUCTION / 2)
            + self.moves(OPERATIONS[radix] * self.weights.shuffle / 8 + self.spills(radix + 3))
    }

    fn spills(self, registers: usize) -> u64 {
        registers.saturating_sub(self.machine.isa.registers()) as u64 * self.weights.spill
    }

    /// The extra cost of one trip through so many slots, if they overflow a cache.
    #[inline(never)]
    fn misses(self, slots: usize) -> u64 {
        let bytes = slots as u64 * self.slot_bytes() as u64;
        let beyond = |cache: usize| bytes.saturating_sub(cache as u64 / 2) / CACHE_LINE as u64;
        beyond(self.machine.l1_bytes) * self.weights.first_level_miss
            + beyond(self.machine.l2_bytes) * self.weights.second_level_miss
    }

    /// A product with each of so many complex numbers.
    fn pointwise(self, len: usize) -> u64 {
        let slots = len.div_ceil(self.lanes());
        self.moves(self.weights.pointwise_slot * slots as u64)
            + self.weights.call
            + self.misses(2 * slots)
    }
}

/// So many sixteenths of a cost.
fn share(cost: u64, sixteenths: u64) -> u64 {
    cost * sixteenths / INSTRUCTION
}

/// The sums and products in an untwiddled butterfly of each radix, and the loads of their constants.
const OPERATIONS: [u64; LARGEST_RADIX + 1] = {
    let (mut counts, mut radix) = ([0; LARGEST_RADIX + 1], 2);
    while radix <= LARGEST_RADIX {
        let (legs, stages, pairs) = (radix as u64, radix.ilog2() as u64, radix as u64 / 2);
        counts[radix] = match radix {
            3 => 12,
            // Six butterflies of 3, and their twiddles.
            9 => 7 * counts[3],
            _ if radix.is_power_of_two() => 2 * legs * stages + legs * stages.saturating_sub(2) / 2,
            _ => 10 * pairs + 5 * pairs * pairs,
        };
        let mut index = 0;
        while index < PRODUCTS.len() {
            let (product, [a, b]) = PRODUCTS[index];
            if product == radix {
                counts[radix] = b as u64 * counts[a] + a as u64 * counts[b];
            }
            index += 1;
        }
        radix += 1;
    }
    counts
};
