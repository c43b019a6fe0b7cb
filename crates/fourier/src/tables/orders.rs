//! Where each real of a row goes in a tile.

use alloc::vec::Vec;

use crate::base::{Element, Error, try_reserve};
use crate::kernels::{Order, Schedule};
use crate::problem::Line;

/// For the input, the output, and a complex line's inverse output. The schedule is for `copies` lines, which lie one
/// after another in a row, or else are its `channels`.
pub fn orders(
    line: Line,
    schedule: &Schedule,
    copies: usize,
    are_channels: bool,
) -> Result<[Order; 3], Error> {
    let order = |side: usize, slots: &[u32], reversed: bool| {
        let (element, len) = line.sides()[side];
        let (in_slot, each, mut vectors) =
            (line.slot_elements()[side], slots.len() / copies, Vec::new());
        try_reserve(&mut vectors, 2 * slots.len())?;
        let [outer, inner] = if are_channels { [len, copies] } else { [copies, len] };
        for major in 0..outer {
            for minor in 0..inner {
                let [copy, index] = if are_channels { [minor, major] } else { [major, minor] };
                let (slots, index) = (
                    &slots[copy * each..],
                    if reversed && index > 0 { len - index } else { index },
                );
                match (element, in_slot) {
                    (Element::Complex, _) => {
                        vectors.extend([2 * slots[index], 2 * slots[index] + 1])
                    }
                    (_, Element::Complex) => vectors.push(2 * slots[index / 2] + index as u32 % 2),
                    _ => vectors.push(2 * slots[index]),
                }
            }
        }
        if in_slot == Element::Real {
            vectors.extend(slots.iter().map(|slot| 2 * slot + 1));
        }
        Ok(Order::new(vectors))
    };
    let inverse = if line.real.is_none() {
        order(1, schedule.outputs(), true)?
    } else {
        Order::new(Vec::new())
    };
    Ok([order(0, schedule.inputs(), false)?, order(1, schedule.outputs(), false)?, inverse])
}
