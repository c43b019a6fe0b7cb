//! Chooses how to spread one row over the lanes.

use alloc::vec::Vec;

use super::cost::Model;
use super::lanes::{Planner, Style, rader_lengths};
use super::numbers::{divisors, largest_prime_factor};
use super::recipe::{FourStep, RowRecipe};
use crate::kernels::RADICES;
use crate::simd::Isa;

/// How many of the most nearly square matrices to try.
const SHAPES_TRIED: usize = 8;
/// A row in one tile is read and written in scattered lines, by one thread. Beyond this size, which
/// the last cache should hold, several tiles are as fast, and threads can share them.
const ONE_TILE_BYTES: usize = 4 << 20;

impl Planner {
    /// The cheapest way to transform a row as a matrix. A prime is a matrix of one column.
    pub fn four_step(self, len: usize) -> FourStep {
        let mut widths = divisors(len);
        widths.sort_unstable_by_key(|&width| width.max(len / width));
        widths.truncate(SHAPES_TRIED);
        let (lanes, squarest) = (self.model.lanes(), widths[0].min(len / widths[0]));
        let fills_vectors = len >= 2 * lanes * lanes && squarest >= lanes;
        let isas =
            self.model.isa.and_narrower().take(if fills_vectors { 1 } else { Isa::ALL.len() });
        let cached = len <= ONE_TILE_BYTES / (2 * self.model.real_bytes);
        let candidates = isas.flat_map(|isa| {
            let planner = Self { model: Model { isa, ..self.model }, ..self };
            let one_tile =
                Some(planner.model.lanes()).filter(|&lanes| cached && len.is_multiple_of(lanes));
            widths
                .iter()
                .copied()
                .chain(one_tile)
                .map(move |width| planner.matrix(len / width, width))
        });
        self.model.cheapest(candidates, |plan| self.model.four_step(plan))
    }

    fn matrix(self, height: usize, width: usize) -> FourStep {
        let lanes = self.model.lanes();
        let butterfly = self.one_butterfly(width).filter(|_| width == lanes && height >= lanes);
        FourStep {
            isa: self.model.isa,
            down: self.recipe(height),
            in_registers: butterfly.is_some(),
            across: butterfly.unwrap_or_else(|| self.recipe(width)),
        }
    }

    /// Nothing beats this where it can be had.
    pub fn stockham(self, len: usize) -> Option<RowRecipe> {
        let vectors = |isa| len / Model { isa, ..self.model }.lanes();
        let isa = self.model.isa.and_narrower().find(|&isa| vectors(isa) >= 2)?;
        let fits = len.is_power_of_two() && vectors(isa) <= isa.registers() / 2;
        (fits && self.fuses()).then_some(RowRecipe::Stockham { len, isa })
    }

    /// Every way to transform a row without Bluestein's algorithm.
    pub fn decompositions(self, len: usize) -> Vec<RowRecipe> {
        let mut recipes = Vec::from([RowRecipe::FourStep(self.four_step(len))]);
        if len > RADICES[RADICES.len() - 1] && largest_prime_factor(len) == len {
            recipes.extend(rader_lengths(len, self.model.lanes()).into_iter().map(|inner| {
                RowRecipe::Rader {
                    prime: len,
                    inner: self.with_style(Style::Smooth).four_step(inner),
                }
            }));
        }
        recipes
    }
}
