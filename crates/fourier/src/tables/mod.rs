//! Prepares: from a recipe to the schedule, twiddles and chirps that carry it out.

mod codelet;
mod convolution;
pub mod cosine;
pub mod dense;
mod four_step;
mod fused;
pub mod in_order;
mod interleaved;
mod lanes;
mod orders;
mod product;
pub mod real;
mod real_finish;
mod split_radix;

use alloc::vec::Vec;

pub use codelet::codelet_tables;
use convolution::LaneConvolution;
pub use convolution::{Chirp, Hankel, rader_terms};
pub use four_step::{RowTwiddles, finish_twiddles, square_twiddles};
pub use fused::block_tables;
pub use interleaved::interleaved_twiddles;
pub use orders::orders;
use product::{Digits, PassOrder};
pub use real_finish::{cosine_tables, real_tables};

use crate::base::{NoMemory, Roots, try_list};
use crate::kernels::Schedule;
use crate::plan::Recipe;
use crate::simd::VectorSet;

/// Where a transform keeps its data, counted in strides from its first slot.
struct SlotMap {
    inputs: Vec<u32>,
    outputs: Vec<u32>,
    /// With padding, this is more than the length.
    span: usize,
}

impl SlotMap {
    /// Output k is found where input k was put.
    fn symmetric(slots: Vec<u32>, span: usize) -> Result<Self, NoMemory> {
        Ok(Self { outputs: try_list(slots.iter().copied())?, inputs: slots, span })
    }
}

/// A schedule being written, and the vectors that it will run on.
struct Builder {
    schedule: Schedule,
    isa: VectorSet,
    /// As in the recipe.
    cached_slots: usize,
}

/// The schedule that runs `recipe` on a tile of `isa`'s vectors.
pub fn schedule(recipe: &Recipe, isa: VectorSet) -> Result<Schedule, NoMemory> {
    schedule_with(recipe, isa, PassOrder::MajorFirst)
}

/// Only a product has a choice of order for its passes.
fn schedule_with(recipe: &Recipe, isa: VectorSet, order: PassOrder) -> Result<Schedule, NoMemory> {
    let mut builder =
        Builder { schedule: Schedule::default(), isa, cached_slots: recipe.cached_slots() };
    let map = match recipe {
        Recipe::Product(product) if product.in_order => {
            return in_order::schedule(product, &Roots::for_all(product.len())?);
        }
        Recipe::Product(product) => {
            let digits = Digits::new(product, &[order], &mut builder)?;
            digits.emit(order, &[0], 1, &mut builder)?;
            let SlotMap { inputs, outputs, span } = digits.map()?;
            match order {
                PassOrder::MajorFirst => SlotMap { inputs, outputs, span },
                PassOrder::MajorLast => SlotMap { inputs: outputs, outputs: inputs, span },
            }
        }
        Recipe::SplitRadix { len, leaf, .. } => split_radix::emit(*len, *leaf, &mut builder)?,
        Recipe::Bluestein { len, padded } => {
            LaneConvolution::bluestein(*len, padded, &mut builder)?
        }
    };
    Ok(builder.schedule.with_slots(map.inputs, map.outputs))
}
