//! Pads the dimensions of a tile, so that neighbouring threads reach different banks.
//!
//! Dimension 0 counts lines, and dimension s + 1 is the digit of stage s.

use super::{Block, Target};

/// The threads whose accesses are tried.
const SAMPLE: usize = 256;

/// Where a tile's points are in shared memory.
#[derive(Clone, Debug)]
pub struct Layout {
    /// One for each dimension.
    pub strides: Vec<usize>,
    pub points: usize,
}

impl Layout {
    /// Tries each bank for each stride in turn, and keeps whatever helps.
    pub fn new(block: &Block, target: Target) -> Self {
        let extents: Vec<_> =
            [block.lines].into_iter().chain(block.stages.iter().map(|stage| stage.radix)).collect();
        let (walks, banks) = (walks(block), target.width());
        let dense = (block.lines * block.len()) as f64;
        let cost = |residues: &[Option<usize>]| {
            let layout = Self::with_residues(&extents, residues, banks);
            if layout.points * target.point_bytes > target.limits.shared_bytes {
                return f64::INFINITY;
            }
            let conflicts = walks.iter().map(|walk| layout.conflicts(&extents, walk, banks));
            conflicts.sum::<f64>() / walks.len() as f64 + layout.points as f64 / dense
        };

        let mut best = vec![None; extents.len()];
        let mut least = cost(&best);
        // The last digit stays dense. Choices affect one another, so there is a second round.
        for dimension in (1..block.stages.len()).chain([0]).cycle().take(2 * block.stages.len()) {
            for residue in [None].into_iter().chain((0..banks).map(Some)) {
                let mut trial = best.clone();
                trial[dimension] = residue;
                let cost = cost(&trial);
                if cost < least {
                    (best, least) = (trial, cost);
                }
            }
        }
        Self::with_residues(&extents, &best, banks)
    }

    /// The smallest layout whose strides have these remainders.
    fn with_residues(extents: &[usize], residues: &[Option<usize>], banks: usize) -> Self {
        let (mut strides, mut points) = (vec![0; extents.len()], 1);
        for ((stride, extent), residue) in strides.iter_mut().zip(extents).zip(residues).rev() {
            *stride =
                points + residue.map_or(0, |residue| (residue + banks - points % banks) % banks);
            points += (extent - 1) * *stride;
        }
        Self { strides, points }
    }

    /// The mean cycles for an access, if threads count through the dimensions of `walk`.
    fn conflicts(&self, extents: &[usize], walk: &[usize], banks: usize) -> f64 {
        let threads =
            walk.iter().map(|&dimension| extents[dimension]).product::<usize>().min(SAMPLE);
        let slot = |mut thread: usize| {
            let mut slot = 0;
            for &dimension in walk {
                slot += thread % extents[dimension] * self.strides[dimension];
                thread /= extents[dimension];
            }
            slot
        };
        let cycles = |first: usize| {
            let mut depths = vec![0_u32; banks];
            (first..threads.min(first + banks))
                .for_each(|thread| depths[slot(thread) % banks] += 1);
            depths.into_iter().fold(0, u32::max)
        };
        f64::from((0..threads).step_by(banks).map(cycles).sum::<u32>())
            / threads.div_ceil(banks) as f64
    }
}

/// For each time that `kernels/stages.cu` goes over the tile, the dimensions that its threads count
/// through, fastest first.
fn walks(block: &Block) -> Vec<Vec<usize>> {
    let (count, [input, output]) = (block.stages.len(), block.ports);
    let walk = |digits: Vec<usize>, across| match across {
        true => [vec![0], digits].concat(),
        false => [digits, vec![0]].concat(),
    };
    let bins = |end: usize| (1..=end).collect::<Vec<_>>();
    let points = |start: usize| (start + 1..=count).rev().collect::<Vec<_>>();

    let backward = (0..count - 1).rev().filter(|_| block.filters);
    let order: Vec<_> = (0..count).chain(backward).collect();
    let stage_walk = |(position, &index): (usize, &usize)| {
        let across = match position {
            0 if !input.staged => input.across,
            _ if position + 1 == order.len() && !output.staged => output.across,
            _ => block.across,
        };
        let mut digits = [bins(index), points(index + 1)];
        if block.stages[index].done < block.stages[index].rest {
            digits.reverse();
        }
        walk(digits.concat(), across)
    };
    let copy_in = input.staged.then(|| walk(points(0), input.across));
    let copied_out = if block.filters { points(0) } else { bins(count) };
    let copy_out = output.staged.then(|| walk(copied_out, output.across));
    order.iter().enumerate().map(stage_walk).chain(copy_in).chain(copy_out).collect()
}
