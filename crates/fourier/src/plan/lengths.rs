//! The best length for a caller that may choose one.

use super::lanes::{Planner, Style};
use super::{Approach, Machine, Model};
use crate::base::sort_by_score;
use crate::problem::Line;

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
