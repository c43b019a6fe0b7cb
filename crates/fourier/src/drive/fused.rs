//! Makes a fused block, and runs it on all the threads if it is large.
#![allow(unsafe_code, reason = "threads share the tile, and the outputs come as addresses")]

use alloc::sync::Arc;
use core::ops::Range;
use core::sync::atomic::{AtomicBool, Ordering::Relaxed};

use super::{POINTS_PER_PIECE, Workspace};
use crate::base::{NoMemory, Real};
use crate::kernels::{FusedBlock, Place, Precision, Prefetch, Trip, Window, select, select_sums};
use crate::plan::Model;
use crate::tables::block_tables;

/// A thread keeps the tables of so many blocks, of up to so many slots, since they take longer to make than to use.
/// Each has at most 300 KB.
#[cfg(feature = "std")]
const KEPT: [usize; 2] = [8, 1 << 12];

#[cfg(feature = "std")]
type Kept = crate::base::Recent<
    ((usize, bool, bool, crate::plan::Machine, usize), Arc<dyn core::any::Any + Send + Sync>),
    { KEPT[0] },
>;

#[cfg(feature = "std")]
std::thread_local!(static BLOCKS: core::cell::RefCell<Kept> = Default::default());

/// As [`Model::block_shape`], with its tables.
pub fn block<T: Precision>(
    model: Model,
    slots: usize,
    is_real: bool,
    across: bool,
) -> Result<Arc<FusedBlock<T>>, NoMemory> {
    #[cfg(feature = "std")]
    let key = (slots, is_real, across, model.machine, size_of::<T>());
    #[cfg(feature = "std")]
    if let Ok(Some(known)) = BLOCKS
        .try_with(|kept| kept.borrow_mut().find(|(own, _)| *own == key)?.1.clone().downcast().ok())
    {
        return Ok(known);
    }
    let (isa, shape) = (model.machine.isa, model.block_shape(slots, is_real, across));
    let tables = block_tables(&shape, model.lanes())?;
    let block = Arc::new(FusedBlock::new(select(isa), select_sums(isa), shape, tables)?);
    #[cfg(feature = "std")]
    if slots <= KEPT[1] {
        BLOCKS.try_with(|kept| kept.borrow_mut().push((key, block.clone()))).ok();
    }
    Ok(block)
}

/// Gives `pass` all the sites, a share to each thread that the block can keep busy.
#[inline]
fn by_sites<T: Real>(
    block: &FusedBlock<T>,
    work: &mut Workspace<'_, T>,
    pass: impl Fn(Range<usize>) + Sync,
) {
    let (all, pieces) = (block.sites(), block.reals() / (2 * POINTS_PER_PIECE));
    if work.helpers.is_none() || pieces < 2 {
        return pass(0..all);
    }
    let each = all.div_ceil(pieces);
    work.share(0, (0..all).step_by(each), |first, _| pass(first..all.min(first + each)));
}

/// Fills the tile from a block that has these samples after so many zeros, and then more zeros.
#[inline]
pub fn enter<T: Real>(
    block: &FusedBlock<T>,
    zeros: usize,
    samples: &[T],
    tile: &mut [T],
    work: &mut Workspace<'_, T>,
) {
    let from = Window {
        start: Place::new(samples.as_ptr().cast_mut()),
        valid: zeros..zeros + samples.len(),
    };
    let tile = Place::new(tile[..block.reals()].as_mut_ptr());
    // SAFETY: the window is the slice, and the pieces have different sites.
    by_sites(block, work, |sites| unsafe { block.first_pass(&from, tile.moved(0).re, sites) });
}

#[inline]
pub fn travel<T: Real>(
    block: &FusedBlock<T>,
    trip: Trip<'_, T>,
    tile: &mut [T],
    ahead: &mut Prefetch,
    work: &mut Workspace<'_, T>,
) {
    let (tile, each) = (&mut tile[..block.reals()], block.part_len());
    if work.helpers.is_none() || block.reals() < 4 * POINTS_PER_PIECE {
        return block.trip(trip, tile, 0, ahead);
    }
    work.share(0, tile.chunks_mut(each).enumerate(), |(index, part), _| {
        block.trip(trip, part, index * each, &mut Prefetch::none())
    });
}

/// Empties the tile, and tells whether the block is sure to be finite.
///
/// # Safety
/// The window must be writable.
#[inline]
pub unsafe fn leave<T: Real>(
    block: &FusedBlock<T>,
    tile: &[T],
    to: &Window<T>,
    work: &mut Workspace<'_, T>,
) -> bool {
    assert!(to.valid.end <= block.reals());
    let (tile, all_finite) = (&tile[..block.reals()], AtomicBool::new(true));
    by_sites(block, work, |sites| {
        // SAFETY: the tile and the window were just checked, and the pieces have different sites.
        if !unsafe { block.last_pass(tile.as_ptr(), to, sites) } {
            all_finite.store(false, Relaxed);
        }
    });
    all_finite.into_inner()
}
