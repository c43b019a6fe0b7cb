//! Chooses the passes of one short row.

use alloc::vec::Vec;

use super::cost::{L2_BYTES, Model};
use super::lanes::{Planner, Style};
use super::numbers::largest_prime_factor;
use super::recipe::ShortRecipe;
use crate::kernels::LARGEST_RADIX;

impl Planner {
    /// The cheapest matrix of interleaved numbers, if the style and the factors allow one.
    pub fn short(self, len: usize) -> Option<ShortRecipe> {
        let largest_direct = match self.style {
            Style::Decompose { largest_direct } => largest_direct,
            Style::Smooth => LARGEST_RADIX,
            _ => return None,
        };
        let prime = largest_prime_factor(len);
        // Its twiddles take twice the room of the row.
        if prime > largest_direct || self.model.row_bytes(len) > L2_BYTES / 4 {
            return None;
        }
        let summed = prime > LARGEST_RADIX;
        let widths = if summed { prime..=prime } else { 2..=LARGEST_RADIX };
        let shapes = widths.filter(|&width| len.is_multiple_of(width)).filter_map(|width| {
            let height = len / width;
            let radices = (0..=height.ilog2()).find_map(|passes| even_radices(height, passes))?;
            let side = if summed { width } else { width.min(height) };
            let fills = |&isa: &_| Model { isa, ..self.model }.lanes() / 2 <= side && side > 1;
            Some(ShortRecipe { isa: self.model.isa.and_narrower().find(fills)?, radices, width })
        });
        shapes.min_by_key(|recipe| self.model.score(self.model.short(recipe)))
    }
}

/// So many radices whose product is `len`, with the largest as small as it can be.
fn even_radices(len: usize, passes: u32) -> Option<Vec<usize>> {
    let Some(others) = passes.checked_sub(1) else { return (len == 1).then(Vec::new) };
    let large_enough = |radix: &usize| radix.saturating_pow(passes) >= len;
    let mut largest = (2..=LARGEST_RADIX).filter(large_enough).filter(|&r| len.is_multiple_of(r));
    largest.find_map(|radix| {
        let mut radices = even_radices(len / radix, others)?;
        radices.push(radix);
        Some(radices)
    })
}
