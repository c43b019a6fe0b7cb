//! Where each real of a row goes in a tile.

use alloc::vec::Vec;

use crate::base::{Element, NoMemory, try_push, try_reserve};
use crate::kernels::{Order, Schedule};
use crate::plan::Arrangement;
use crate::problem::Line;

/// For the input, the output, and a complex line's inverse output. The schedule is for `copies` lines, which lie one
/// after another in a row unless they are its channels.
pub fn orders(
    line: Line,
    schedule: &Schedule,
    copies: usize,
    arrangement: Arrangement,
    lanes: usize,
) -> Result<[Order; 3], NoMemory> {
    let order = |side: usize, slots: &[u32], reversed: bool| {
        let (element, len) = line.sides()[side];
        let (in_slot, each, mut vectors) =
            (line.slot_elements()[side], slots.len() / copies, Vec::new());
        try_reserve(&mut vectors, 2 * slots.len())?;
        let are_channels = arrangement.channels > 1;
        let parts = if element == Element::Complex && arrangement.split[side] { 2 } else { 1 };
        let mut add = |slot: u32, part: usize| {
            try_push(&mut vectors, (2 * slot + part as u32) * lanes as u32)
        };
        let [outer, inner] = if are_channels { [len, copies] } else { [copies, len] };
        for (part, major) in (0..parts).flat_map(|part| (0..outer).map(move |major| (part, major)))
        {
            for minor in 0..inner {
                let [copy, index] = if are_channels { [minor, major] } else { [major, minor] };
                let slots = &slots[copy * each..];
                let index = if reversed && index > 0 { len - index } else { index };
                let (slot, part) = if in_slot == element {
                    (slots[index], part)
                } else {
                    (slots[index / 2], index % 2)
                };
                add(slot, part)?;
                if element == Element::Complex && parts == 1 {
                    add(slot, 1)?;
                }
            }
        }
        slots.iter().filter(|_| in_slot == Element::Real).try_for_each(|&slot| add(slot, 1))?;
        Ok(Order::new(vectors))
    };
    let inverse = if line.real.is_none() {
        order(1, schedule.outputs(), true)?
    } else {
        Order::new(Vec::new())
    };
    Ok([order(0, schedule.inputs(), false)?, order(1, schedule.outputs(), false)?, inverse])
}
