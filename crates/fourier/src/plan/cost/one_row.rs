//! The cost of each way to spread one row over the lanes.

use super::{Cost, Model, share};
use crate::base::{Direction, Kind, Symmetry};
use crate::kernels::{Codelet, LARGEST_RADIX, Shape, longest_unrolled};
use crate::plan::{
    ColumnsPlan, ColumnsRecipe, CyclicRecipe, Dense, FourStep, InterleavedRecipe, OneTile,
    RowRecipe, Spacing,
};
use crate::problem::Line;
use crate::simd::SEGMENT_BYTES;

impl Model {
    fn four_step(self, plan: &FourStep) -> Cost {
        let (model, w) = (self.on(plan.isa), self.weights);
        let (lanes, height, width) = (model.lanes(), plan.down.len(), plan.across.len());
        let (tiles_down, tiles_across) = (width.div_ceil(lanes), height.div_ceil(lanes));
        // A first pass cannot read part of a vector, so a mover then makes a trip of its own.
        let down = model.strip(&plan.down)
            + Cost::run(u64::from(width < lanes) * model.filling(height, false));
        let twiddles = Cost::tables(w.root * ((lanes + tiles_down) * tiles_across * lanes) as u64);
        let transposing =
            model.moves((lanes * tiles_down) as u64 * (2 * model.transpose() + w.square_slot));
        let across = model.recipe(&plan.across)
            + Cost::run(transposing + model.filling(width, false) + w.strip);
        let misses = model.misses(height * tiles_down);
        let moving = Cost::run(
            w.four_step + if tiles_down > 1 { share(misses, w.strided_trips) } else { misses },
        );
        down * tiles_down + twiddles + across * tiles_across + moving
    }

    fn one_tile(self, OneTile { isa, down, lanes, real, .. }: &OneTile) -> Cost {
        let (model, height, w) = (self.on(*isa), down.len(), self.weights);
        let finish = Cost {
            run: model.finish(height, *real) + w.call + model.misses(height),
            tables: (w.root + w.lane_root * *lanes as u64) * height as u64,
        };
        finish
            + if down.is_in_order() {
                model.recipe(down)
            } else {
                model.strip(down) + Cost::run(w.listed_slot * height as u64)
            }
    }

    /// Twiddling so many slots, and transforming them across the lanes.
    fn finish(self, height: usize, real: bool) -> u64 {
        let w = self.weights;
        let per_slot = w.finish_level * u64::from(self.lanes().ilog2())
            + if real { w.real_finish_slot } else { 0 };
        height.next_multiple_of(self.lanes() / 2) as u64 * self.arithmetic(per_slot)
    }

    fn codelet(self, codelet: Codelet, lanes: usize) -> Cost {
        let (Codelet { shape, height, .. }, model, columns, w) =
            (codelet, self.on(codelet.isa), lanes / 2, self.weights);
        let run = match shape {
            Shape::Split | Shape::RealSplit => share(
                model.butterfly(height, false) + model.finish(height, shape.takes_reals()),
                w.split_codelet,
            ),
            _ => {
                let square =
                    columns as u64 * (w.codelet_column + u64::from(columns.ilog2()) * w.shuffle);
                let across = model.interleaved_butterfly(columns) + model.moves(square);
                let each = w.codelet_line + if shape.takes_reals() { w.codelet_real } else { 0 };
                model.interleaved_butterfly(height)
                    + model.moves(each * height as u64)
                    + across * height.next_multiple_of(columns.min(height)) as u64 / columns as u64
            }
        };
        Cost {
            run: run + if shape.takes_reals() { w.real_codelet } else { w.codelet },
            tables: w.root * codelet.len(lanes) as u64,
        }
    }

    #[inline(never)]
    pub fn interleaved(self, recipe: &InterleavedRecipe) -> Cost {
        let (model, width, height, w) =
            (self.on(recipe.isa), recipe.width, recipe.height(), self.weights);
        let (lanes, segments) =
            (model.lanes() / 2, (recipe.isa.vector_bytes() / SEGMENT_BYTES) as u64);
        let (strips, lines) = if recipe.real {
            (width.div_ceil(2 * lanes), height / 2 + 1)
        } else {
            (width.div_ceil(lanes), height)
        };
        let vectors = height * strips;
        let butterfly = |radix: usize, leg: u64| {
            model.interleaved_butterfly(radix) + model.moves(leg * radix as u64) + w.site
        };
        let down = recipe
            .radices
            .iter()
            .copied()
            .map(usize::from)
            .map(|radix| w.down_pass + (vectors / radix) as u64 * butterfly(radix, w.down_leg));
        let across = if width > LARGEST_RADIX {
            let (pairs, outputs) = (width as u64 / 2, (width / 2).div_ceil(2 * lanes) as u64);
            height as u64
                * (pairs * w.prime_pair
                    + (model.arithmetic(pairs * w.prime_term) + w.prime_vector) * outputs)
        } else {
            lines.div_ceil(lanes) as u64
                * butterfly(width, w.across_leg + segments * w.across_segment)
        };
        let real_steps = u64::from(recipe.real)
            * (model.moves((lines * width.div_ceil(lanes)) as u64 * w.parted_vector)
                + w.parted_row);
        let misses = model.misses(share(vectors as u64, w.interleaved_misses) as usize);
        Cost {
            run: down.sum::<u64>() + across + real_steps + w.interleaved_row + misses,
            tables: w.table + w.root * (vectors * lanes) as u64,
        }
    }

    /// The mean of its two directions.
    fn dense(self, dense: Dense) -> Cost {
        let (model, w) = (self.on(dense.isa), self.weights);
        let [forward, inverse] = [Direction::Forward, Direction::Inverse].map(|direction| {
            let (shape, lanes) = (dense.shape(direction), model.lanes());
            let (terms, vectors) =
                ((shape.terms() * shape.parts()) as u64, shape.width(lanes).div_ceil(lanes) as u64);
            let whole = match shape.reals[1] < lanes {
                true if dense.isa.vector_bytes() == SEGMENT_BYTES => w.narrow_store,
                true => w.halved_store,
                false => w.dense_store,
            };
            let (term, store) = match shape.symmetry {
                Symmetry::None if shape.len <= longest_unrolled(dense.isa) => {
                    return Cost {
                        run: w.unrolled_row
                            + model.moves(
                                terms * (vectors + 1) * w.unrolled_product + whole * vectors,
                            ),
                        tables: w.table,
                    };
                }
                Symmetry::None => (w.dense_term, whole),
                Symmetry::Inputs => (w.folded_term, whole),
                Symmetry::Outputs => (w.dense_term, w.unfolded_store),
                Symmetry::Both => (w.paired_term, w.paired_store),
            };
            let each = model.moves(term)
                + model.arithmetic(
                    vectors * if shape.parts() == 2 { w.paired_product } else { w.dense_product },
                );
            let start = match shape.symmetry {
                Symmetry::None => w.dense_row,
                Symmetry::Both => w.paired_row,
                _ => w.folded_row,
            };
            let run = start
                + terms * each.max(w.dense_wait / shape.parts() as u64)
                + model.moves(vectors * store)
                + model.misses((terms * vectors / 2) as usize);
            Cost { run, tables: w.table + w.index * terms * vectors * lanes as u64 / 2 }
        });
        Cost { run: (forward.run + inverse.run) / 2, tables: forward.tables + inverse.tables }
    }

    #[inline(never)]
    pub fn one_row(self, recipe: &RowRecipe) -> Cost {
        let w = self.weights;
        let (inner, ends) = match recipe {
            &RowRecipe::Dense(dense) => return self.dense(dense),
            &RowRecipe::Butterfly(isa, len) => {
                return self.on(isa).butterfly_rows(len) + Cost::run(w.butterfly_row);
            }
            &RowRecipe::Codelet(codelet, lanes) => return self.codelet(codelet, lanes),
            RowRecipe::OneTile(tile) => return self.one_tile(tile),
            RowRecipe::Interleaved(recipe) => return self.interleaved(recipe),
            RowRecipe::FourStep(plan) => return self.four_step(plan),
            RowRecipe::Transposing(recipe) => {
                return self.half_of_cyclic(recipe) + Cost::run(self.pointwise(recipe.len()));
            }
            RowRecipe::Bluestein { len, padded, .. } => (padded, 2 * self.pointwise(*len)),
            RowRecipe::Rader { prime, inner } => (
                inner,
                w.rader_point * *prime as u64
                    + share(self.misses(prime.div_ceil(self.lanes())), w.rader_misses),
            ),
        };
        let transform = self.half_of_cyclic(inner);
        let spectrum = w.table + 2 * w.root * inner.len() as u64 + transform.run;
        transform * 2
            + Cost { run: ends + self.pointwise(inner.len()) + w.convolved_row, tables: spectrum }
    }

    /// One of the two transforms.
    fn half_of_cyclic(self, recipe: &CyclicRecipe) -> Cost {
        let (row, width, w) = (self.one_row(&recipe.across), recipe.across.len(), self.weights);
        let Some(ColumnsPlan { recipe: ColumnsRecipe::Panels(down, _), .. }) = &recipe.down else {
            return row;
        };
        let (height, strips) = (down.len(), width / self.lanes());
        let strip =
            self.recipe(down) + Cost::run(self.moves(w.cyclic_slot * height as u64) + w.strip);
        let row = row + Cost::run(self.pointwise(width));
        strip * strips + row * height + Cost::run(self.misses(height * strips))
    }

    /// [`Model::row_of`], with any copy.
    pub fn row_alone(self, line: Line, recipe: &RowRecipe, spacing: Spacing) -> Cost {
        let vectors = line.extent().larger().div_ceil(self.lanes()) as u64;
        self.row_of(line, recipe)
            + Cost::run(
                u64::from(spacing == Spacing::Copied)
                    * (self.weights.copied_row + vectors * self.weights.copied_vector),
            )
    }

    /// One line of any kind, given its own recipe or that of the complex transform that it is made of.
    #[inline(never)]
    pub fn row_of(self, line: Line, recipe: &RowRecipe) -> Cost {
        let (whole, fourier, w) = (self.one_row(recipe), line.fourier(), self.weights);
        let slots = |model: Self, len: usize| len.div_ceil(model.lanes());
        let real_step = match recipe {
            RowRecipe::Dense(dense) if dense.line.cosine.is_some() => return whole,
            _ if fourier.real.is_none() || recipe.takes_reals() => 0,
            _ if line.is_halved() => {
                let model = self.widest_within((recipe.len() - 1) / 2);
                let pairs = slots(model, recipe.len() / 2);
                model.moves(w.mirror_pair * pairs as u64) + w.mirrored_row + model.misses(3 * pairs)
            }
            _ => {
                w.widened_slot * slots(self, fourier.len) as u64
                    + w.widened_row
                    + self.misses(2 * slots(self, fourier.len))
            }
        };
        let turns = line.kind().map_or(0, |kind| {
            let model = self.for_turns(line);
            // The order of an odd type IV has no runs.
            let is_scattered =
                matches!(kind, Kind::Dct4 | Kind::Dst4) && !line.len.is_multiple_of(2);
            let each = if is_scattered || line.len <= 2 * model.lanes() {
                line.len as u64 * w.turned_single
            } else {
                model.moves(slots(model, line.len) as u64 * w.turned_strip)
            };
            each + w.turned_row
        });
        whole + Cost::run(real_step + turns)
    }
}
