//! Step 2, prepare: from a recipe to the schedule, twiddles and chirps that carry it out.

mod convolution;
mod four_step;
mod memory;
mod product;
pub mod real;
mod roots;
mod short;
mod split_radix;

use alloc::vec::Vec;

use convolution::LaneConvolution;
pub use convolution::{Hankel, chirp};
pub use four_step::{FourStepTables, RowTwiddles, lane_twiddles};
pub use memory::{Aligned, try_collect, try_extend, try_reserve};
use product::{Digits, Order};
pub use roots::{Roots, root, rounded};
pub use short::short_twiddles;

use crate::kernels::Schedule;
use crate::plan::Recipe;
use crate::simd::Isa;
use crate::{Error, Float};

/// Where a transform keeps its data, counted in strides from its first slot.
struct Layout {
    inputs: Vec<u32>,
    outputs: Vec<u32>,
    /// With padding, this is more than the length.
    span: usize,
}

impl Layout {
    /// Output k is found where input k was put.
    fn symmetric(slots: Vec<u32>, span: usize) -> Result<Self, Error> {
        Ok(Self { outputs: try_collect(slots.iter().copied())?, inputs: slots, span })
    }
}

/// A schedule being written, and the size of the slots that it will run on.
struct Builder<T> {
    schedule: Schedule<T>,
    slot_bytes: usize,
}

impl<T: Float> Builder<T> {
    /// The slots that passes may work through without leaving the first-level cache.
    fn cached_slots(&self) -> usize {
        crate::plan::L1_BYTES / 2 / self.slot_bytes
    }
}

/// The schedule that runs `recipe` on a tile of `isa`'s vectors.
pub fn schedule<T: Float>(recipe: &Recipe, isa: Isa) -> Result<Schedule<T>, Error> {
    schedule_in_order(recipe, isa, Order::MajorFirst)
}

/// Only a product has a choice of order.
fn schedule_in_order<T: Float>(
    recipe: &Recipe,
    isa: Isa,
    order: Order,
) -> Result<Schedule<T>, Error> {
    let mut builder = Builder { schedule: Schedule::default(), slot_bytes: 2 * isa.vector_bytes() };
    let layout = match recipe {
        Recipe::Product(product) => {
            let axes = Digits::new(product, &[order], &mut builder)?;
            axes.emit(order, &[0], 1, &mut builder)?;
            let Layout { inputs, outputs, span } = axes.layout()?;
            match order {
                Order::MajorFirst => Layout { inputs, outputs, span },
                Order::MajorLast => Layout { inputs: outputs, outputs: inputs, span },
            }
        }
        Recipe::SplitRadix { len, leaf } => split_radix::emit(*len, *leaf, &mut builder)?,
        Recipe::Bluestein { len, padded } => {
            LaneConvolution::bluestein(*len, padded, &mut builder)?
        }
    };
    builder.schedule.with_slots(layout.inputs, layout.outputs)
}
