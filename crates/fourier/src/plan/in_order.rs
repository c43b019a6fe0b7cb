//! Chooses passes that leave their outputs in order, so that the last of them, or a finish, needs no list.

use super::lanes::{Planner, Style};
use super::recipe::{Decimation, Factor, Product, Recipe};
use crate::base::numbers::largest_prime_factor;
use crate::kernels::{LARGEST_RADIX, has_butterfly, has_last_pass};
use crate::simd::VectorSet;

/// The radices of later passes. Any of 11 and 13 go first, since no last pass has them. The others are from the one
/// that does the most for its instructions.
const PREFERRED: [usize; 13] = [13, 11, 16, 12, 8, 10, 9, 7, 6, 5, 4, 3, 2];

impl Planner {
    /// The cheapest such passes for `height` points, if the style and the factors allow any.
    pub fn in_order(self, height: usize, fewest_passes: usize) -> Option<Recipe> {
        let firsts = self.first_radices(height, fewest_passes);
        let first = firsts.min_by_key(|&first| {
            self.model.passes_in_order(height, &mut self.radices(height, first))
        })?;
        Some(self.in_order_from(height, first))
    }

    /// Those, and their rivals.
    pub fn all_in_order(self, height: usize, fewest_passes: usize) -> impl Iterator<Item = Recipe> {
        self.first_radices(height, fewest_passes)
            .map(move |first| self.in_order_from(height, first))
    }

    fn first_radices(self, height: usize, fewest_passes: usize) -> impl Iterator<Item = usize> {
        let (isa, prime) = (self.model.machine.isa, largest_prime_factor(height));
        let allowed = matches!(self.style, Style::Decompose { .. } | Style::Smooth)
            && has_butterfly(isa, prime);
        (2..if allowed { LARGEST_RADIX + 1 } else { 0 }).filter(move |&first| {
            has_butterfly(isa, first)
                && height.is_multiple_of(first)
                && (fewest_passes < 2 || first < height)
        })
    }

    fn radices(self, height: usize, first: usize) -> impl Iterator<Item = usize> {
        [first].into_iter().chain(later_radices(height / first, self.model.machine.isa))
    }

    fn in_order_from(self, height: usize, first: usize) -> Recipe {
        let chains = [self.radices(height, first).map(Factor::Butterfly).collect()].into();
        Recipe::Product(Product {
            decimation: Decimation::Time,
            chains,
            cached_slots: self.cached_slots(),
            in_order: true,
        })
    }
}

/// Avoids ending on a pass of radix 2: it splits 32 as 8·4, and not as 16·2.
fn later_radices(mut len: usize, isa: VectorSet) -> impl Iterator<Item = usize> {
    core::iter::from_fn(move || {
        let fits = |&radix: &usize| {
            len > 1
                && len.is_multiple_of(radix)
                && (has_last_pass(isa, radix) || matches!(radix, 11 | 13))
        };
        let radix = PREFERRED
            .into_iter()
            .filter(fits)
            .find(|&radix| len != 2 * radix || radix < 8 || radix % 2 == 1)?;
        len /= radix;
        Some(radix)
    })
}
