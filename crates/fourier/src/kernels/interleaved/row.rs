//! One short row, whose length need not suit the lanes, by decimation in frequency on interleaved vectors.
//!
//! With n = height·width, input j₁·width + j₂ is in line j₁ and column j₂ of a matrix, and output
//! k₁ + k₂·height is Σ exp(−2πi·(j₁k₁/height + j₂k₁/n + j₂k₂/width))·x.
//!
//! Each pass but the last takes butterflies down the columns, a strip of neighbours to a vector,
//! and leaves the matrix in an interleaved tile. The last strip of a line overlaps the one before it in the
//! input, but has its own place in the tile, so every vector is full and the passes work in place.
//! The last pass transforms each line, and stores the outputs in order.

use alloc::sync::Arc;
use alloc::vec::Vec;

use super::across::AcrossFn;
use super::down::{DownFn, DownPass};
use super::least_side;
use super::prime::RowSum;
use super::real::RealSteps;
use crate::base::{Aligned, NoMemory, Real, try_reserve};
use crate::kernels::rows::{Context, RowFn, SMALL_STACK, StackTile};
use crate::kernels::{Ends, Kernels, LARGEST_RADIX, Prefetch, RowKernel};

struct InterleavedRow<T> {
    passes: Vec<(DownFn<T>, DownPass)>,
    /// The cosines, the forward sines and the inverse ones.
    twiddles: Aligned<T>,
    /// The reals in each of those.
    third: usize,
    /// Where in the tile the line of each of the first outputs starts.
    lines: Vec<u32>,
    height: usize,
    last: Last<T>,
    /// Of fetching the next row of a batch.
    rate: usize,
}

enum Last<T> {
    Butterflies(AcrossFn<T>),
    RowSum(RowSum<T>),
    Real(RealSteps<T>),
}

/// Takes the twiddles of `tables::interleaved_twiddles`. Panics unless the matrix fills the vectors.
pub fn interleaved_row<T: Real>(
    kernels: &dyn Kernels<T>,
    radices: &[u8],
    width: usize,
    real: bool,
    twiddles: Aligned<T>,
) -> Result<RowKernel<T>, NoMemory> {
    let (height, lanes) =
        (radices.iter().copied().map(usize::from).product::<usize>(), kernels.lanes() / 2);
    let third = twiddles.len() / 3;
    let reals = if real { width } else { 2 * width };
    let (pitch, mut passes, mut lines) =
        (reals.next_multiple_of(2 * lanes) / 2, Vec::new(), Vec::new());
    try_reserve(&mut lines, height.max(lanes))?;
    lines.push(0);
    let (mut below, mut used) = (height, 0);
    for radix in radices.iter().copied().map(usize::from) {
        below /= radix;
        let pass = DownPass::new(radix, reals, below, &lines, used, 2 * lanes)?;
        let source = height * if passes.is_empty() { reals } else { 2 * pitch };
        assert!(pass.fits(radix, 2 * lanes, [source, 2 * height * pitch, third]));
        passes.push((kernels.down(radix), pass));
        used += below * pitch / lanes * (radix - 1);
        let known = lines.len();
        (known..known * radix)
            .for_each(|line| lines.push(lines[line - known] + (below * pitch) as u32));
    }
    let least = least_side(kernels.set(), lanes);
    assert!(!(real && width > LARGEST_RADIX));
    assert!(width >= least && (width > LARGEST_RADIX || height >= least.max(2)));
    // Spare lanes repeat the first line.
    lines.resize(height.max(lanes), 0);
    let last = match width > LARGEST_RADIX {
        false if real => Last::Real(RealSteps::new(kernels, height, width)?),
        true => Last::RowSum(RowSum::new(kernels, width, height)?),
        false => Last::Butterflies(kernels.across(width)),
    };
    let len = width * height;
    let (tile_len, sides) = match &last {
        Last::Real(steps) => (steps.tile_len, [len, len + 1]),
        _ => (if passes.is_empty() { 0 } else { 2 * height * pitch }, [2 * len; 2]),
    };
    let rate = Prefetch::rate(
        kernels.set(),
        sides[0] * size_of::<T>(),
        (passes.len() + 1) * height * pitch / (2 * lanes),
    );
    let row = Arc::new(InterleavedRow { passes, twiddles, third, lines, height, last, rate });
    // SAFETY: each pass was found to fit, and the tile is on the stack only if it fits there.
    let kernel = unsafe { RowKernel::new([RowFn::calling(run::<T>); 2], sides, row, |row, _| row) };
    Ok(kernel.with_tile(StackTile::<SMALL_STACK>::excess::<T>(tile_len)))
}

/// A [`RowFn`].
unsafe fn run<T: Real>(
    context: &Context<T>,
    from: *const T,
    to: *mut T,
    count: usize,
    ends: Ends<T>,
) {
    let mut stack = StackTile::<SMALL_STACK>::new();
    // SAFETY: the passes were made for this length and tile. The first writes all that the others read.
    unsafe {
        let (row, tile) = (&*context.tables::<InterleavedRow<T>>(), stack.or(context));
        let turns_back = ends.inverse && !matches!(row.last, Last::Real(_));
        let sign = if turns_back { ends.sign() } else { T::one() };
        let cosines = row.twiddles.as_ptr();
        let sines = cosines.add(row.third << u32::from(turns_back));
        for (mut from, to) in context.rows(from, to, count) {
            let ahead = &mut context.fetching(from, to, row.rate);
            if let (Last::Real(steps), true) = (&row.last, ends.inverse) {
                from = steps.start_inverse(from, tile);
            }
            for (kernel, pass) in &row.passes {
                kernel.call(pass, from, tile, cosines, sines, sign, ahead);
                from = tile;
            }
            match &row.last {
                Last::Butterflies(kernel) => kernel.call(
                    from.cast(),
                    row.lines.as_ptr(),
                    row.height,
                    to,
                    sign,
                    ends.scale,
                    ahead,
                ),
                Last::Real(steps) => steps.finish(&row.lines, tile, to, ends, ahead),
                Last::RowSum(sum) => {
                    sum.kernel.call(sum, from.cast(), &row.lines[..row.height], to.cast(), ends)
                }
            }
        }
    }
}
