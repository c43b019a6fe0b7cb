//! The twiddles of a fused block, whose steps are in `kernels/fused/mod.rs`.
//!
//! Bin k is the block's value at exp(−2πi·(k + φ)/n), where φ is ¾ for reals and otherwise 0. Each pass on the way down
//! settles one more digit of k, from the lowest. So a group has the bins that leave some remainder κ when divided by the
//! number of groups, and its twiddles are powers of the value for k = κ.

use alloc::vec::Vec;

use num_complex::Complex;

use crate::base::{Aligned, NoMemory, Real, Roots, try_collect, try_reserve};
use crate::kernels::{BlockShape, BlockTables, END_RADIX};

pub fn block_tables<T: Real>(shape: &BlockShape, lanes: usize) -> Result<BlockTables<T>, NoMemory> {
    let &BlockShape { is_real, across, slots, leaf, .. } = shape;
    let (columns, quarters) = (if across { lanes } else { 1 }, if is_real { 3 } else { 0 });
    let roots = Roots::new(4 * slots * columns);
    // For each base, its powers from the first up to the end. They count quarters of a root of that order.
    let powers = |bases: &mut dyn ExactSizeIterator<Item = usize>,
                  first: usize,
                  end: usize,
                  order: usize| {
        let (mut all, unit) = (Vec::new(), slots * columns / order);
        try_reserve(&mut all, bases.len() * (end - first))?;
        bases.for_each(|base| {
            all.extend((first..end).map(|power| roots.get::<T>(base * power * unit)))
        });
        Ok::<_, NoMemory>(all)
    };
    let (mut remainders, mut passes) = (Vec::from_iter(0..END_RADIX), Vec::new());
    for radix in shape.radices.iter().map(|&radix| usize::from(radix)) {
        let (groups, span) = (remainders.len(), slots / remainders.len());
        passes.push([
            powers(&mut remainders.iter().map(|k| 4 * k + quarters), 1, radix, groups * radix)?,
            powers(&mut (0..span / radix).map(|site| 4 * site), 1, radix, span)?,
        ]);
        let mut finer = Vec::new();
        try_reserve(&mut finer, groups * radix)?;
        remainders.iter().for_each(|k| finer.extend((0..radix).map(|digit| k + digit * groups)));
        remainders = finer;
    }
    let last = try_collect(
        (0..slots)
            .map(|at| roots.get(at / END_RADIX * (4 * (at % END_RADIX) + quarters) * columns)),
    )?;
    let vectors = |bases: &mut dyn ExactSizeIterator<Item = usize>| {
        let mut split = Aligned::zeros(if across { bases.len() * 2 * lanes } else { 0 })?;
        for (vector, base) in split.chunks_mut(2 * lanes).zip(bases) {
            for lane in 0..lanes {
                Complex { re: vector[lane], im: vector[lanes + lane] } = roots.get(base * lane);
            }
        }
        Ok::<_, NoMemory>(split)
    };
    let fine = vectors(&mut remainders[..leaf].iter().map(|k| 4 * k + quarters))?;
    let leaves = remainders.iter().step_by(leaf).take(if leaf < slots { slots } else { 0 });
    Ok(BlockTables { passes, last, fine, coarse: vectors(&mut leaves.map(|k| 4 * k))? })
}
