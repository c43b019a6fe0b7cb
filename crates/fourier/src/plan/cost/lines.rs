//! The cost of lines that go one to a lane: many rows, and columns.

use super::{Cost, Model, share};
use crate::kernels::dense_column_block;
use crate::plan::machine::{PAGE_BYTES, WAYS};
use crate::plan::{ColumnsPlan, ColumnsRecipe, ManyRows, Recipe, Spacing, grouped_terms};
use crate::problem::Line;
use crate::simd::SEGMENT_BYTES;

impl Model {
    /// The shuffles that transpose one slot's share of a square.
    pub(super) fn transpose(self) -> u64 {
        2 * u64::from(self.lanes().ilog2()) * self.weights.shuffle
    }

    /// A vector of rows that are one butterfly each.
    pub(super) fn butterfly_rows(self, len: usize) -> Cost {
        let segments = (self.machine.isa.vector_bytes() / SEGMENT_BYTES) as u64;
        Cost::run(
            self.interleaved_butterfly(len)
                + (self.weights.butterflies_leg + segments * self.weights.butterflies_segment)
                    * len as u64,
        )
    }

    /// The cost of the rows that go together, and their number. If it `folds`, a tile has all that its lanes can take.
    pub fn many_rows(
        self,
        line: Line,
        many: &ManyRows,
        spacing: Spacing,
        folds: bool,
    ) -> (Cost, usize) {
        let (model, w) = (many.model(self), self.weights);
        let (lanes, reals) = (model.lanes(), line.extent().both());
        let tiles = match many {
            ManyRows::Butterflies => return (model.butterfly_rows(line.len), lanes / 2),
            ManyRows::Grouped => {
                let run = model.moves(w.group + w.group_term * grouped_terms(line) as u64);
                return (Cost { run, tables: w.table }, lanes / line.extent().larger());
            }
            ManyRows::Tiles(tiles) => tiles,
        };
        let fold = if folds { tiles.fold } else { 1 };
        // Packed rows that share a lane are moved as one.
        let (joined, moves) = if spacing == Spacing::Spaced { (1, fold as u64) } else { (fold, 1) };
        let moving = reals.map(|reals| {
            let reals = reals as usize * joined;
            let slots = reals.next_multiple_of(lanes) as u64 / 2;
            moves
                * (slots * (self.transpose() + w.transposed_slot)
                    + if reals < lanes { lanes as u64 * w.short_row / 2 } else { 0 })
        });
        let passes = self.in_lanes(line, &tiles.recipe);
        let shared = (2 * w.pass).min(passes.run / 2);
        let run = (passes.run - shared) * fold as u64 + shared + self.moves(moving[0] + moving[1]);
        (
            Cost {
                run: run + moves * w.tile + share(self.misses(line.complex_len()), w.tile_misses),
                ..passes
            },
            lanes * fold,
        )
    }

    /// The passes of a tile of lines, given the recipe of the complex transform that they are made of.
    fn in_lanes(self, line: Line, recipe: &Recipe) -> Cost {
        let (fourier, passes, w) = (line.fourier(), self.recipe(recipe), self.weights);
        let run = match fourier.real {
            None => passes.run,
            Some(_) if line.is_halved() => {
                passes.run + self.moves(w.mirror_slot * recipe.len() as u64) + 2 * w.pass
            }
            Some(_) => share(passes.run, w.odd_real_share) + 2 * w.pass,
        };
        let turns = || {
            self.moves(w.turned_real * fourier.extent().input as u64)
                + 2 * w.pass
                + 2 * self.misses(line.len)
        };
        Cost { run: run + if line.cosine.is_some() { turns() } else { 0 }, ..passes }
    }

    /// Filling a tile from a strip of complex columns, and its passes.
    pub fn strip(self, recipe: &Recipe) -> Cost {
        self.recipe(recipe)
            + Cost::run(
                self.filling(recipe.len(), recipe.first_radix().is_some()) + self.weights.strip,
            )
    }

    /// Filling so many slots from a strip, by its first pass if that `reads`, or emptying them by a mover.
    pub(super) fn filling(self, slots: usize, reads: bool) -> u64 {
        match reads {
            true => self.moves(slots as u64 * self.weights.read_slot),
            false => self.moves(slots as u64 * self.weights.moved_slot) + self.misses(slots),
        }
    }

    /// All the columns, or a strip of them if there may be any number.
    pub fn columns(self, &ColumnsPlan { line, abreast, isa, ref recipe }: &ColumnsPlan) -> Cost {
        let (model, w, len) = (self.on(isa), self.weights, line.len as u64);
        let count = if abreast.count == usize::MAX { self.lanes() } else { abreast.count };
        let strips = count.div_ceil(model.lanes());
        match recipe {
            ColumnsRecipe::Butterfly => {
                let is_round = model.row_bytes(count).is_multiple_of(PAGE_BYTES);
                let evicted = u64::from(is_round) * line.len.saturating_sub(WAYS) as u64;
                Cost::run(
                    model.interleaved_butterfly(line.len)
                        + model.moves(len * w.leg / 2)
                        + w.site
                        + evicted * w.butterfly_eviction,
                ) * count.div_ceil(model.lanes() / 2)
            }
            ColumnsRecipe::Dense => {
                let products = len * line.len.next_multiple_of(dense_column_block(line.len)) as u64;
                Cost::run(
                    model.arithmetic(products * w.column_product)
                        + model.moves(len * w.column_real),
                ) * strips
            }
            ColumnsRecipe::Panels(recipe, panel) => {
                let (slots, is_complex) = (line.extent().larger().div_ceil(2), line.real.is_none());
                let emptying = if recipe.is_in_order() {
                    model.moves(len * w.written_slot)
                } else {
                    model.filling(slots, false)
                };
                let mut moving = model.filling(
                    slots,
                    is_complex && count >= model.lanes() && recipe.first_radix().is_some(),
                ) + emptying;
                // The legs of a butterfly that reads or writes the caller's lines compete for the ways of the cache.
                let crowding = |radix: usize, weight: u64| {
                    let is_round =
                        (model.row_bytes(count) * (line.len / radix)).is_multiple_of(PAGE_BYTES);
                    (line.len / radix * radix.saturating_sub(WAYS)) as u64
                        * (weight + u64::from(is_round) * w.column_eviction)
                };
                moving += recipe
                    .first_radix()
                    .filter(|_| is_complex)
                    .map_or(0, |radix| crowding(radix, w.crowded_read));
                moving += recipe.last_radix().map_or(0, |radix| crowding(radix, w.crowded_write));
                if count < model.lanes() {
                    moving += slots as u64 * w.partial_slot;
                }
                if panel.overflows {
                    moving += slots as u64 * w.panel_slot;
                }
                (model.in_lanes(line, recipe) + Cost::run(moving + w.strip)) * strips
            }
        }
    }
}
