//! Costs for callers that may choose the length of their transform. They are in instructions.
use alloc::vec::Vec;

use super::cost::INSTRUCTION;
use super::lanes::{Planner, Style};
use super::{Approach, Machine, Model};
use crate::base::sort_by_score;
use crate::problem::Line;
use crate::problem::check::MAX_LEN;

/// The length of `least` or more, up to the next power of two, at which one row costs least.
pub fn fastest(least: usize, machine: Machine) -> usize {
    let model = Model::new(machine, size_of::<f32>());
    let planner = Planner { model, style: Style::Smooth };
    let mut lengths = [1, model.lanes(), model.lanes().pow(2)]
        .map(|unit| planner.padded_lengths(least, unit))
        .concat();
    lengths.retain(|&len| len <= least.next_power_of_two());
    sort_by_score(&mut lengths, &|&len| len as u64);
    lengths.dedup();
    model.cheapest(lengths, |&len| {
        model.one_row(&Approach::FASTEST.one_row(Line::complex(len), model))
    })
}

/// The cost of planning for `len` points, and then convolving so many blocks with a kernel.
pub fn convolution_cost(len: usize, blocks: usize, machine: Machine, real_bytes: usize) -> u64 {
    let model = Model { counts_tables: true, ..Model::new(machine, real_bytes) };
    model.score(model.blocks(
        model.one_row(&Approach::FASTEST.one_row(Line::complex(len), model)),
        len,
        blocks,
    )) / INSTRUCTION
}

/// The same, roughly, in a small part of the time, since nothing is planned.
pub fn convolution_guess(len: usize, blocks: usize, machine: Machine, real_bytes: usize) -> u64 {
    let model = Model { counts_tables: true, ..Model::new(machine, real_bytes) };
    model.score(model.blocks(model.any_smooth_row(len), len, blocks)) / INSTRUCTION
}

/// Lengths of blocks for overlap-save, about three to an octave, up to the first that is `whole` or more, and
/// then the fastest that is.
pub fn block_lengths(taps: usize, whole: usize, machine: Machine) -> Vec<usize> {
    let all = (0..MAX_LEN.ilog2() - 1).flat_map(|bits| [4, 5, 6].map(|quarters| quarters << bits));
    let mut lengths = Vec::new();
    for len in all.filter(|&len| len <= MAX_LEN && len >= whole.min(taps + taps / 4 + 1)) {
        lengths.push(len);
        if len >= whole {
            lengths.push(fastest(whole, machine));
            break;
        }
    }
    lengths
}

/// The cost of convolving one block of an array by kept transforms. Each element has so many reals.
pub fn block_cost(lens: &[usize], reals: usize, machine: Machine, real_bytes: usize) -> u64 {
    let model = Model::new(machine, real_bytes);
    model.array_block(lens, reals) / INSTRUCTION
}
