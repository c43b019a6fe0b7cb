//! Chooses passes that leave their outputs in order, so that the last of them, or a finish, needs no list.

use smallvec::SmallVec;

use super::lanes::{Planner, Style};
use super::recipe::{Decimation, Factor, Product, Recipe};
use crate::base::numbers::{largest_prime_factor, small_divisors};
use crate::kernels::{has_butterfly, has_last_pass};

/// The radices of later passes. Any of 11 and 13 go first, since no last pass has them. The others are from the one
/// that does the most for its instructions.
const PREFERRED: [usize; 13] = [13, 11, 16, 12, 8, 10, 9, 7, 6, 5, 4, 3, 2];

impl Planner {
    /// The cheapest such passes for `height` points, if the style and the factors allow any.
    pub fn in_order(self, height: usize, fewest_passes: usize) -> Option<Recipe> {
        let firsts = self.first_radices(height, fewest_passes);
        let first = firsts.min_by_key(|&first| {
            self.model.passes_in_order(height, self.radices(height, first).iter().copied())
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
        small_divisors(if allowed { height as u32 } else { 1 }).filter(move |&first| {
            has_butterfly(isa, first) && (fewest_passes < 2 || first < height)
        })
    }

    /// The later ones avoid ending on a pass of radix 2: they split 32 as 8·4, and not as 16·2.
    #[inline(never)]
    fn radices(self, height: usize, first: usize) -> SmallVec<[usize; 8]> {
        let (mut radices, mut len) = (SmallVec::from_slice(&[first]), (height / first) as u32);
        let suits = |len: u32, radix: usize| {
            len.is_multiple_of(radix as u32)
                && (has_last_pass(self.model.machine.isa, radix) || matches!(radix, 11 | 13))
                && (len as usize != 2 * radix || radix < 8 || radix % 2 == 1)
        };
        while len > 1
            && let Some(&radix) = PREFERRED.iter().find(|&&radix| suits(len, radix))
        {
            radices.push(radix);
            len /= radix as u32;
        }
        radices
    }

    fn in_order_from(self, height: usize, first: usize) -> Recipe {
        let chains =
            [self.radices(height, first).iter().copied().map(Factor::Butterfly).collect()].into();
        Recipe::Product(Product {
            decimation: Decimation::Time,
            chains,
            cached_slots: self.cached_slots(),
            in_order: true,
        })
    }
}
