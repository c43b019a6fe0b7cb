//! Chooses the passes of a row that stays interleaved.

use super::lanes::{Planner, Style};
use super::recipe::{InterleavedRecipe, Radices};
use crate::base::numbers::{largest_prime_factor, small_divisors};
use crate::kernels::{LARGEST_RADIX, has_interleaved_butterfly, least_side, takes_real_matrix};
use crate::simd::VectorSet;

impl Planner {
    /// The cheapest matrix of interleaved numbers, or of an odd number of reals, if the style and the factors allow one.
    pub fn interleaved(self, len: usize, real: bool) -> Option<InterleavedRecipe> {
        self.all_interleaved(len, real)
            .min_by_key(|recipe| self.model.score(self.model.interleaved(recipe)))
    }

    /// That, and its rivals.
    pub fn all_interleaved(
        self,
        len: usize,
        real: bool,
    ) -> impl Iterator<Item = InterleavedRecipe> {
        let largest_direct = match self.style {
            Style::Decompose { largest_direct } => largest_direct,
            Style::Smooth => LARGEST_RADIX,
            _ => 0,
        };
        let prime = largest_prime_factor(len);
        // Its twiddles take twice the room of the row.
        let allowed =
            prime <= largest_direct && self.model.row_bytes(len) <= self.model.machine.l2_bytes / 4;
        let summed = prime > LARGEST_RADIX;
        let mut divisors = small_divisors(if allowed && !summed { len as u32 } else { 1 });
        let mut whole = (allowed && summed).then_some(prime);
        core::iter::from_fn(move || whole.take().or_else(|| divisors.next())).filter_map(
            move |width| {
                let height = len / width;
                let side = if summed { width } else { width.min(height) };
                let isa = self
                    .model
                    .and_narrower()
                    .find(|model| {
                        least_side(model.machine.isa, model.lanes() / 2) <= side
                            && side > 1
                            && (!real
                                || !summed
                                    && takes_real_matrix(
                                        model.machine.isa,
                                        model.lanes(),
                                        height,
                                        width,
                                    ))
                    })?
                    .machine
                    .isa;
                let radices = (height.ilog(LARGEST_RADIX)..=height.ilog2())
                    .find_map(|passes| even_radices(height as u32, passes, isa))?;
                (summed || has_interleaved_butterfly(isa, width)).then(|| InterleavedRecipe {
                    isa,
                    radices,
                    width,
                    real,
                })
            },
        )
    }
}

/// So many radices whose product is `len`, with the largest as small as it can be.
#[inline(never)]
fn even_radices(len: u32, passes: u32, isa: VectorSet) -> Option<Radices> {
    let has_butterfly = |radix: u32| has_interleaved_butterfly(isa, radix as usize);
    match passes {
        0 => (len == 1).then(Radices::new),
        1 => has_butterfly(len).then(|| Radices::from_slice(&[len as u8])),
        _ => {
            let divisors =
                small_divisors(len).map(|radix| radix as u32).filter(|&radix| has_butterfly(radix));
            divisors.filter(|radix| radix.saturating_pow(passes) >= len).find_map(|radix| {
                let mut radices = even_radices(len / radix, passes - 1, isa)?;
                radices.push(radix as u8);
                Some(radices)
            })
        }
    }
}
