//! Computes: butterflies, and the passes that apply them to memory.
//!
//! Most kernels work on a *tile*: an array of complex vectors, each in a *slot*, whose lanes are independent
//! transforms. There are four families, each written once for both precisions, both directions and every width.
//!
//! | Folder | Job |
//! |---|---|
//! | `passes` | One radix down the lanes of a tile. The first may read the caller's lines, and the last may write them |
//! | `finish` | Twiddles a square of a tile, transposes it and does one butterfly, which ends a long row |
//! | `interleaved` | One radix on data as the caller keeps it, for rows that the lanes do not divide |
//! | `codelets` | Whole transforms of short rows, in registers |
//! | `fused` | The convolution of a block: two ends of its own, the passes, and a product inside the finish |
//! | `movers` | Carry lines from a [`Source`] into a tile, and from there to a [`Sink`] |
//! | `butterflies` | The transforms of up to 16 points that the families are made of |
//! | `pointwise` | The products and sums of convolutions and cosine transforms |
//!
//! A [`RowKernel`] or a [`ColumnKernel`] joins a few of them, and is what a driver calls. Those are made from the
//! [`Kernels`] of one instruction set. Each checks its arguments once, and then indexes them without checks.
//!
//! A complex inverse is never other code. A tile's outputs are stored with k at −k. Interleaved passes and codelets cannot
//! step backwards inside a vector, so they take the sign of their sines as data.

#![allow(unsafe_code, reason = "unchecked indexing in the inner loops")]

mod butterflies;
mod codelets;
mod columns;
mod compiled;
mod finish;
mod fused;
mod interleaved;
mod legs;
mod movers;
mod passes;
mod pointwise;
mod prefetch;
mod rows;
mod tile;

use num_complex::Complex;

pub use butterflies::{
    Butterfly, LARGEST_DIRECT, LARGEST_RADIX, PRODUCTS, has_butterfly, has_interleaved_butterfly,
};
pub use codelets::blocks::{BLOCK_SIDE, cosine_blocks, has_blocks};
pub use codelets::dense::longest_unrolled;
pub use codelets::dense_columns::{
    ColumnMatrix, DenseColumns, LONGEST_DENSE_COLUMN, dense_column_block,
};
pub use codelets::grouped::{Groups, grouped_rows, most_grouped_terms};
pub use codelets::interleaved::stages;
pub use codelets::matrix::{LONGEST_DENSE_ROW, Matrix, MatrixShape, dense_rows};
pub use codelets::{Codelet, Shape};
pub use columns::{ColumnKernel, Panels, Repeats};
pub use compiled::{
    CosineKernels, Kernels, Precision, Select, SumKernels, baseline_passes, select, select_all,
    select_cosines, select_sums, select_weighing,
};
pub use finish::complex::{FINE_TWIDDLES, Lookup};
pub use finish::cosine::cosine_row;
pub use finish::real::RealTables;
pub use finish::row::{ComplexRow, RowOptions, real_row};
pub use interleaved::columns::ColumnButterflies;
pub use interleaved::least_side;
pub use interleaved::real::takes_reals as takes_real_matrix;
pub use interleaved::row::interleaved_row;
pub use interleaved::whole::{WIDEST_FOR_BUTTERFLY_ROWS, butterfly_rows};
pub use movers::copy::separate;

pub use movers::lines::{Lines, Place, Sink, Source, Transfer};
pub use movers::squares::Squares;
pub use movers::swaps::bands as square_bands;
pub use movers::transposed::Order;
pub use passes::PassFn;
pub use passes::bound::{Passes, SelectWeighing};
pub use passes::gathering::gathering_pays;
pub use passes::last::has_last_pass;

pub use fused::ends::{END_RADIX, Window};
pub use fused::{BlockShape, BlockTables, FusedBlock, Trip, WIDEST};
pub use passes::panel::PanelPasses;
pub use passes::schedule::{Operation, Schedule, Site, Slots};
pub use passes::tiles::{Folded, RowTiles, Tiling};
pub use pointwise::few_taps::{FEW_WEIGHTS, LEAST_FEW_WIDTH, few_reach};
pub use pointwise::partitions::Partitions;
pub use pointwise::taps::{MOST_RUNS, PATCH_ROWS, TERM_TAPS, TapSums, Term};
pub use pointwise::turns::{Turn, TurnSeries, Turns};
pub use prefetch::Prefetch;
pub use rows::{Context, Entry, RowFn, RowKernel, SMALL_STACK, StackTile};

use crate::base::{Buffers, Direction, Real};

/// A call's direction and scale, which are applied where the data enters and leaves the kernels.
#[derive(Clone, Copy, Debug)]
pub struct Ends<T> {
    pub inverse: bool,
    /// The factor for the output.
    pub scale: T,
}

impl<T: Real> Ends<T> {
    pub fn new(direction: Direction, scale: T) -> Self {
        Self { inverse: direction == Direction::Inverse, scale }
    }

    pub fn direction(self) -> Direction {
        if self.inverse { Direction::Inverse } else { Direction::Forward }
    }

    pub fn times(self, factor: T) -> Self {
        Self { scale: self.scale * factor, ..self }
    }

    /// A forward transform with no scaling.
    pub fn plain() -> Self {
        Self::new(Direction::Forward, T::one())
    }

    /// Of the sines: 1, or −1 for an inverse.
    #[inline(always)]
    fn sign(self) -> T {
        if self.inverse { -T::one() } else { T::one() }
    }
}

/// Where to read and where to write. Panics unless both buffers are `len` long or longer.
#[inline(always)]
fn pointers<T>(buffers: Buffers<'_, T>, len: usize) -> (*const Complex<T>, *mut Complex<T>) {
    match buffers {
        Buffers::InPlace(data) => {
            let data = data[..len].as_mut_ptr();
            (data.cast_const(), data)
        }
        Buffers::OutOfPlace(input, output) => (input[..len].as_ptr(), output[..len].as_mut_ptr()),
    }
}
