//! Schedules split radix, by decimation in time.
//!
//! A transform of length n is one of n/2 on the even inputs and two of n/4 on the odd ones, joined
//! by n/4 L-shaped butterflies. Each of the three is a contiguous subarray of the tile, so the
//! outputs are in natural order.

use alloc::{vec, vec::Vec};

use super::{Builder, SlotMap};
use crate::base::{NoMemory, Roots, try_list};
use crate::kernels::{Butterfly, Operation, Site};

pub fn emit(len: usize, leaf: usize, builder: &mut Builder) -> Result<SlotMap, NoMemory> {
    let (roots, bits) = (Roots::new(len), len.ilog2());
    let mut twiddles = vec![0; bits as usize + 1];
    for level in leaf.ilog2() + 1..=bits {
        let exponents = (0..len / 4).step_by(len >> level).flat_map(|k| [k, 3 * k]);
        twiddles[level as usize] =
            builder.schedule.add_twiddles(exponents.map(|k| roots.get(k)))?;
    }
    Recursion { leaf, twiddles, builder }.subarray(0, bits as usize)?;
    let inputs = try_list((0..len).map(|input| slot_of(input, len, leaf) as u32))?;
    Ok(SlotMap { inputs, outputs: try_list(0..len as u32)?, span: len })
}

/// Follows an input down to its leaf, which takes its inputs in natural order.
fn slot_of(input: usize, len: usize, leaf: usize) -> usize {
    match input % 4 {
        _ if len <= leaf => input,
        1 => len / 2 + slot_of(input / 4, len / 4, leaf),
        3 => len / 4 * 3 + slot_of(input / 4, len / 4, leaf),
        _ => slot_of(input / 2, len / 2, leaf),
    }
}

struct Recursion<'a> {
    leaf: usize,
    /// Where the twiddles start for each level: subarrays of length 2^level.
    twiddles: Vec<usize>,
    builder: &'a mut Builder,
}

/// The start and level of the three subarrays inside one.
fn parts(start: usize, level: usize) -> [(usize, usize); 3] {
    let quarter = 1 << (level - 2);
    [(start, level - 1), (start + 2 * quarter, level - 2), (start + 3 * quarter, level - 2)]
}

impl Recursion<'_> {
    /// Depth first until a subarray fits the cache, and then one pass for each level.
    fn subarray(&mut self, start: usize, top: usize) -> Result<(), NoMemory> {
        if 1 << top > self.builder.cached_slots {
            parts(start, top)
                .into_iter()
                .try_for_each(|(start, level)| self.subarray(start, level))?;
            return self.pass(top, &[start]);
        }
        let mut starts = vec![Vec::new(); top + 1];
        starts[top].push(start);
        for level in (self.leaf.ilog2() as usize + 1..=top).rev() {
            for (start, below) in starts[level].clone().into_iter().flat_map(|at| parts(at, level))
            {
                starts[below].push(start);
            }
        }
        (1..=top).try_for_each(|level| self.pass(level, &starts[level]))
    }

    fn pass(&mut self, level: usize, starts: &[usize]) -> Result<(), NoMemory> {
        let (len, twiddles) = (1 << level, self.twiddles[level]);
        if len <= self.leaf {
            // Up to 4 points, split radix is the usual butterfly.
            let family = if len <= 4 { Butterfly::Dit } else { Butterfly::SplitRadix };
            let leaf = Operation::Butterfly { family, radix: len, twiddled: false };
            return self.builder.schedule.add_pass(
                leaf,
                1,
                starts.iter().map(|&at| Site::new(at, 0)),
            );
        }
        let steps = |&start| (0..len / 4).map(move |k| Site::new(start + k, twiddles + 2 * k));
        self.builder.schedule.add_pass(
            Operation::SplitRadixStep,
            len / 4,
            starts.iter().flat_map(steps),
        )
    }
}
