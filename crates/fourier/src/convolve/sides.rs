//! Chooses the length of a fused block, and the sides of the box that fills it.
//!
//! A box is convolved as one sequence, line after line. A sum that runs off the start of a line then meets the end of the
//! one before, where in a cyclic convolution of arrays it would meet the end of its own. Either is dropped, or is zeros.
//! So the sides can be any numbers whose product fits the block.

use num_traits::Float;

use super::axis::ConvolvedAxis;
use super::cuts::{Cut, PerAxis};
use crate::plan::Model;

/// The search ends at blocks that are so many times the best, or that many eighths of the first that is all there is.
const PATIENCE: [usize; 2] = [3, 10];
/// An axis is taken whole if that is no more than this many times its share of the box.
const WHOLE_IF_WITHIN: f64 = 1.4;

pub struct Sides {
    pub lens: PerAxis<usize>,
    pub slots: usize,
    /// Whether the lanes are neighbouring samples. Otherwise they are indices of the last axis, which is not convolved.
    pub across: bool,
    /// A line that is the whole box is cut at multiples of this, so that its blocks are whole vectors.
    pub unit: usize,
    pub cost: u64,
}

/// For samples of so many `parts`. If it is used `once`, the kernel's own transform counts too.
pub fn cheapest(axes: &[ConvolvedAxis], parts: usize, model: Model, once: bool) -> Option<Sides> {
    let last = &axes[axes.len() - 1];
    let ways = [true, false].into_iter().take(1 + usize::from(last.lens[1] == 1));
    ways.filter_map(|across| search(axes, parts, model, once, across))
        .min_by_key(|sides| sides.cost)
}

fn search(
    axes: &[ConvolvedAxis],
    parts: usize,
    model: Model,
    once: bool,
    across: bool,
) -> Option<Sides> {
    let (lanes, last) = (model.lanes(), axes.len() - 1);
    let per_slot = 2 / parts * if across { lanes } else { 1 };
    let mut convolved = PerAxis::from_iter((0..axes.len()).filter(|&axis| axes[axis].taps() > 1));
    let line = *convolved.last()?;
    // The best sides are in proportion to what each loses. A line also pays to be copied.
    let loss = |axis: usize| {
        (axes[axis].taps() - 1 + if axis == line && across { lanes / 2 } else { 0 }) as f64
    };
    let share = |axis: usize| axes[axis].whole() as f64 / loss(axis);
    convolved.sort_unstable_by(|&a, &b| share(a).total_cmp(&share(b)));
    let least = |some: &[usize]| {
        some.iter().fold(1_usize, |all, &axis| all.saturating_mul(axes[axis].taps()))
    };
    let useful = convolved.iter().map(|&axis| {
        axes[axis].whole().min(axes[axis].taps() / 8 * 9 + 8).min(2 * axes[axis].taps())
    });
    let unit = if across && convolved.len() == 1 { lanes } else { 1 };
    let members: usize =
        axes.iter().filter(|axis| axis.is_bank()).map(|axis| axis.lens[1]).product();

    let (mut best, mut lens, mut most) =
        (None::<Sides>, PerAxis::from_elem(1, axes.len()), usize::MAX);
    if !across {
        lens[last] = lanes;
    }
    for slots in model.block_slots(useful.fold(1, usize::saturating_mul).div_ceil(per_slot)) {
        let mut room = slots * per_slot;
        for (done, &index) in convolved.iter().enumerate() {
            let (axis, later) = (&axes[index], &convolved[done + 1..]);
            if later.is_empty() {
                lens[index] = room.min(axis.whole());
                break;
            }
            let losses: f64 = convolved[done..].iter().map(|&axis| loss(axis)).product();
            let ideal =
                loss(index) * Float::powf(room as f64 / losses, 1.0 / (1 + later.len()) as f64);
            let wanted = match ideal + 1.0 - axis.taps() as f64 {
                _ if axis.whole() as f64 <= ideal * WHOLE_IF_WITHIN => axis.whole(),
                kept => {
                    axis.lens[2].div_ceil(
                        Float::round(axis.lens[2] as f64 / kept.max(1.0)).max(1.0) as usize,
                    ) + axis.taps()
                        - 1
                }
            };
            lens[index] = wanted.min(axis.whole()).min(room / least(later));
            room /= lens[index];
        }
        let blocks = axes
            .iter()
            .zip(&lens)
            .map(|(axis, &len)| Cut::wrapping(axis, len, unit).blocks() as u64);
        let (blocks, samples) =
            (blocks.fold(1, u64::saturating_mul), lens.iter().product::<usize>());
        let run = if across && line < last { 1 } else { lens[last] };
        let copies =
            if run == samples { 0 } else { 2 * model.block_copy(samples / run, run * parts) };
        // A trip is half a block. A bank goes down once, and comes back for each of its kernels.
        let trips = blocks.saturating_add(blocks / members as u64 + u64::from(once));
        let cost = trips.saturating_mul((model.fused_block(slots, across) + copies) / 2);
        if best.as_ref().is_none_or(|best| cost < best.cost) {
            best = Some(Sides { lens: lens.clone(), slots, across, unit, cost });
        }
        if convolved.iter().all(|&axis| lens[axis] == axes[axis].whole()) {
            most = most.min(slots / 8 * PATIENCE[1]);
        }
        if best.as_ref().is_some_and(|best| slots >= most.min(best.slots * PATIENCE[0])) {
            break;
        }
    }
    best
}
