//! A plan's way through the caller's memory: nested loops, with a job at their centre.
//!
//! Strides here count reals, and each pair is for what is read and then what is written.

use alloc::vec::Vec;

use crate::base::{Form, Packing};
use crate::problem::Line;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Buffer {
    Input,
    Output,
    /// Where a real inverse works on a copy of its input.
    Spare,
}

/// One or more axes that a step only counts along.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Loop {
    pub len: usize,
    /// Whether `len` is for each of the call's arrays.
    pub per_array: bool,
    /// For each [`Buffer`].
    pub strides: [isize; 3],
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// From the innermost, which the job takes whole. There is at least one.
    pub loops: Vec<Loop>,
    pub job: Job,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Job {
    Lines(AxisLines),
    Chunks(Chunks),
    /// Packed blocks along the innermost loop, by this one of the plan's line plans.
    Blocks(usize),
}

/// Several steps on one part of the data before the next, while it is in the cache.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Chunks {
    /// How much of the innermost loop is in a chunk. The inner steps count that as their arrays.
    pub at_once: usize,
    /// The reals of [`Buffer::Spare`] that start here, if any.
    pub spare_len: usize,
    pub steps: Vec<Step>,
}

/// A transform of every line along one axis.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AxisLines {
    pub axis: usize,
    pub line: Line,
    /// As for its problem.
    pub window: Option<usize>,
    /// How the bins of a real line are kept, if that is as reals. Its direction is then its own, and not the call's.
    pub packing: Option<Packing>,
    /// Which of the plan's line plans it takes.
    pub plan: usize,
    pub buffers: [Buffer; 2],
    pub forms: [Form; 2],
    pub strides: [isize; 2],
    /// Whether it applies the call's scale, as just one step does.
    pub scales: bool,
    pub access: Access,
}

/// How lines reach the kernels.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Access {
    /// They are plain rows, any distance apart along the innermost loop. Every kernel takes those where they lie.
    Rows,
    /// Each is the neighbour of the next along this further loop, so they go to the lanes as they lie.
    Columns(Loop),
    /// They are rows with a window, split parts, or a few channels that fit the first-level cache together.
    /// Tiles take those where they lie, and the rows that are too few for a tile are copied. The further loop is
    /// over any channels.
    Tiles(Copies),
    Copies(Copies),
}

/// Any other lines are copied to packed rows, or from them, a few at a time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copies {
    /// The further loop, along which they are nearest to one another.
    pub abreast: Loop,
    /// How much of that is taken at a time, and how much of the innermost loop.
    pub width: usize,
    pub groups: usize,
    /// The reals in each copy, or 0 for a side whose lines are packed already.
    pub lens: [usize; 2],
    /// Whether each line carries on from that of the group before, on both sides, so that one copy takes them all.
    pub joins_groups: bool,
    /// Whether the two copies are one, which is transformed in place.
    pub in_place: bool,
    /// In a call on more lines than this, the next row of a side that is not copied is fetched ahead.
    pub most_unfetched: usize,
}

impl Copies {
    /// Side 0 is read, and side 1 is written.
    pub fn is_copied(&self, side: usize) -> bool {
        self.lens[side] > 0
    }
}

impl Loop {
    pub const ONCE: Self = Self { len: 1, per_array: false, strides: [0; 3] };

    /// Its length in a call on `count` arrays.
    #[inline]
    pub fn len_for(&self, count: usize) -> usize {
        if self.per_array { self.len * count } else { self.len }
    }

    #[inline]
    pub fn strides_in(&self, buffers: [Buffer; 2]) -> [isize; 2] {
        buffers.map(|buffer| self.strides[buffer as usize])
    }
}

/// Leaves out the loops that go round once, and joins each that carries on from the one inside it.
pub(super) fn simplify(loops: &mut Vec<Loop>) {
    loops.retain(|along| along.per_array || along.len > 1);
    loops.dedup_by(|outer, inner| {
        let joins = !inner.per_array
            && outer.strides == inner.strides.map(|stride| stride * inner.len as isize);
        if joins {
            (inner.len, inner.per_array) = (inner.len * outer.len, outer.per_array);
        }
        joins
    });
}
