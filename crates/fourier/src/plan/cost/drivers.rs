//! The cost of each way to take rows through the kernels.

use super::{CALL, Cost, INDEX, Model, ROOT, SITE, TABLE, VISIT};
use crate::base::Kind;
use crate::kernels::{Codelet, LARGEST_RADIX, LONGEST_UNROLLED, Shape};
use crate::plan::{
    ColumnsPlan, ColumnsRecipe, CyclicRecipe, FourStep, InterleavedRecipe, OneTile, Recipe,
    RowRecipe,
};
use crate::problem::Line;
use crate::simd::{SEGMENT_BYTES, VectorSet};

const PAGE_BYTES: usize = 4096;
const WAYS: usize = 8;

impl Model {
    /// The shuffles that transpose one slot's share of a square.
    fn transpose(self) -> u64 {
        2 * u64::from(self.lanes().ilog2())
    }

    /// One tile of whole rows.
    fn many_rows(self, recipe: &Recipe) -> Cost {
        let len = recipe.len();
        if let Some(radix) = recipe.only_radix() {
            return Cost::run(2 * self.interleaved_butterfly(radix) + 2 * VISIT * radix as u64);
        }
        let moving = len.next_multiple_of(self.lanes() / 2) as u64 * (self.transpose() + 2 * VISIT);
        self.recipe(recipe) + Cost::run(2 * moving + CALL + 2 * self.misses(len))
    }

    /// Filling a tile from a strip of columns, and its passes.
    pub fn strip(self, recipe: &Recipe) -> Cost {
        let moving = if recipe.first_radix().is_some() {
            3
        } else {
            2 * VISIT + self.misses(recipe.len()) / recipe.len() as u64
        };
        self.recipe(recipe) + Cost::run(recipe.len() as u64 * moving + 3 * CALL)
    }

    fn four_step(self, plan: &FourStep) -> Cost {
        let model = self.on(plan.isa);
        let (lanes, height, width) = (model.lanes(), plan.down.len(), plan.across.len());
        let (tiles_down, tiles_across) = (width.div_ceil(lanes), height.div_ceil(lanes));
        // A first pass cannot read part of a vector, so a mover then makes a trip of its own.
        let mover = 2 * VISIT * height as u64 + model.misses(height);
        let down = model.strip(&plan.down) + Cost::run(u64::from(width < lanes) * mover);
        let twiddles = Cost::tables(ROOT * ((lanes + tiles_down) * tiles_across * lanes) as u64);
        let transposing = lanes as u64 * (2 * model.transpose() + 2 * VISIT);
        let storing = width as u64 * 2 * VISIT + 3 * CALL + model.misses(width);
        let across =
            model.recipe(&plan.across) + Cost::run(tiles_down as u64 * transposing + storing);
        // Several tiles read and write the row in strides, which the processor does not fetch ahead.
        let trips = if tiles_down > 1 { 4 } else { 1 };
        // They also start a kernel for each step of each panel.
        let moving = Cost::run(trips * model.misses(height * tiles_down) + 12 * CALL);
        down * tiles_down + twiddles + across * tiles_across + moving
    }

    fn one_tile(self, OneTile { isa, down, lanes, .. }: &OneTile) -> Cost {
        let (model, height) = (self.on(*isa), down.len());
        let finish = Cost {
            run: model.finish(height) + CALL + model.misses(height),
            tables: (ROOT + 4 * *lanes as u64) * height as u64,
        };
        // A list of slots takes a load for each.
        finish
            + if down.is_in_order() {
                model.recipe(down)
            } else {
                model.strip(down) + Cost::run(VISIT * height as u64 + CALL)
            }
    }

    fn codelet(self, codelet: Codelet, lanes: usize) -> Cost {
        let (Codelet { isa, shape, height }, model, columns) =
            (codelet, self.on(codelet.isa), lanes / 2);
        let run = match shape {
            Shape::Split | Shape::RealSplit => {
                model.butterfly(height, false) + model.finish(height)
            }
            _ => {
                let across = model.interleaved_butterfly(columns)
                    + (columns * (3 + columns.ilog2() as usize)) as u64;
                model.interleaved_butterfly(height)
                    + 6 * height as u64
                    + across * height.next_multiple_of(columns.min(height)) as u64 / columns as u64
            }
        };
        // A processor with 512-bit vectors issues 256-bit instructions at a higher rate, until they spill.
        let run = match (self.machine.isa, isa, shape) {
            (VectorSet::Avx512, VectorSet::Avx2, Shape::Split) if height <= 8 => run * 4 / 5,
            (VectorSet::Avx512, VectorSet::Avx2, Shape::Split) => run * 9 / 8,
            _ => run,
        };
        Cost { run, tables: ROOT * codelet.len(lanes) as u64 }
    }

    /// So many slots, through passes of these radices that leave them in order.
    pub fn passes_in_order(self, height: usize, radices: impl Iterator<Item = usize>) -> u64 {
        let mut joined = 1;
        let each = radices.enumerate().map(|(pass, radix)| {
            let apart = self.slot_bytes() * if pass == 0 { height / radix } else { joined };
            joined *= radix;
            // Legs that are whole pages apart compete for the ways of one set of the cache.
            let evicted = if apart.is_multiple_of(PAGE_BYTES) {
                radix.saturating_sub(WAYS) as u64
            } else {
                0
            };
            (height / radix) as u64 * (self.butterfly(radix, pass > 0) + 2 * VISIT * evicted)
                + CALL / 2
        });
        each.sum()
    }

    pub fn interleaved(self, recipe: &InterleavedRecipe) -> Cost {
        let (model, width, height) = (self.on(recipe.isa), recipe.width, recipe.height());
        let (lanes, segments) = (model.lanes() / 2, recipe.isa.vector_bytes() / SEGMENT_BYTES);
        let vectors = height * width.div_ceil(lanes);
        let butterfly = |radix: usize, per_leg: usize| {
            model.interleaved_butterfly(radix) + (per_leg * radix) as u64
        };
        let down = recipe
            .radices
            .iter()
            .map(|&radix| CALL + (vectors / radix) as u64 * (butterfly(radix, 6) + SITE));
        let across = if width > LARGEST_RADIX {
            let (pairs, term) = (width / 2, model.in_instructions(10) as usize);
            (height * (pairs * 24 + (pairs * term + 24) * pairs.div_ceil(2 * lanes))) as u64
        } else {
            height.div_ceil(lanes) as u64 * (butterfly(width, 1 + segments) + SITE)
        };
        // The tile and the twiddles, beside the row.
        let run = down.sum::<u64>() + across + 2 * CALL + model.misses(2 * vectors);
        Cost { run, tables: TABLE + ROOT * (vectors * lanes) as u64 }
    }

    /// Twiddling so many slots, and transforming them across the lanes.
    fn finish(self, height: usize) -> u64 {
        let per_slot = self.in_instructions(7 * u64::from(self.lanes().ilog2()) - 1);
        height.next_multiple_of(self.lanes() / 2) as u64 * per_slot
    }

    pub fn one_row(self, recipe: &RowRecipe) -> Cost {
        let (inner, ends) = match recipe {
            RowRecipe::Dense(..) => unreachable!("its cost is that of a line"),
            &RowRecipe::Codelet(codelet, lanes) => return self.codelet(codelet, lanes),
            RowRecipe::OneTile(tile) => return self.one_tile(tile),
            RowRecipe::Interleaved(recipe) => return self.interleaved(recipe),
            RowRecipe::FourStep(plan) => return self.four_step(plan),
            RowRecipe::Bluestein { len, padded } => (padded, 2 * self.pointwise(*len)),
            // Its two permutations are scalar.
            RowRecipe::Rader { prime, inner } => {
                (inner, 10 * *prime as u64 + 16 * self.misses(prime.div_ceil(self.lanes())))
            }
        };
        let transform = self.half_of_cyclic(inner);
        let spectrum = TABLE + 2 * ROOT * inner.len() as u64 + transform.run;
        transform * 2
            + Cost { run: ends + self.pointwise(inner.len()) + 10 * CALL, tables: spectrum }
    }

    /// One of the two transforms.
    fn half_of_cyclic(self, recipe: &CyclicRecipe) -> Cost {
        let (row, width) = (self.one_row(&recipe.across), recipe.across.len());
        let Some(ColumnsPlan { recipe: ColumnsRecipe::Panels(down, _), .. }) = &recipe.down else {
            return row;
        };
        let (height, strips) = (down.len(), width / self.lanes());
        let strip = self.recipe(down) + Cost::run(3 * VISIT * height as u64 + 3 * CALL);
        let row = row + Cost::run(self.pointwise(width));
        strip * strips + row * height + Cost::run(self.misses(height * strips))
    }

    /// A tile of lines, given the recipe of the complex transform that they are made of.
    pub fn tile_of(self, line: Line, recipe: &Recipe) -> Cost {
        if line.cosine.is_some() {
            let turns = 6 * VISIT * line.fourier().extent().input as u64
                + 2 * CALL
                + 2 * self.misses(line.len);
            return self.tile_of(line.fourier(), recipe) + Cost::run(turns);
        }
        let tile = self.many_rows(recipe);
        match line.real.map(|_| line.len.is_multiple_of(2)) {
            None => tile,
            Some(true) => tile + Cost::run(3 * VISIT * line.len as u64 / 2 + 2 * CALL),
            // It leaves out the work for the conjugate bins.
            Some(false) => Cost { run: tile.run / 3 * 2 + 2 * CALL, ..tile },
        }
    }

    /// Likewise, one line.
    pub fn row_of(self, line: Line, recipe: &RowRecipe) -> Cost {
        if let &RowRecipe::Dense(isa, len) = recipe {
            // Each input is loaded once, and its weights once for each vector of outputs unless they stay in registers.
            let vectors = line.extent().larger().div_ceil(self.on(isa).lanes()) as u64;
            let (halves, fixed) = match vectors {
                // Part of a vector is stored in pieces.
                _ if len < self.on(isa).lanes() => (2 * vectors + 1, 2 * VISIT),
                _ if len <= LONGEST_UNROLLED => (2 * vectors + 1, 0),
                // With one sum for each vector, each term waits for the last.
                5.. => (26.max(3 * (vectors + 1)), 3 * SITE),
                _ => (3 * (vectors + 1), 3 * SITE),
            };
            return Cost {
                run: len as u64 * halves / 2 + fixed,
                tables: TABLE + INDEX * (len * len) as u64,
            };
        }
        if let Some(kind) = line.kind() {
            let lanes = self.for_turns(line).lanes();
            // The order of an odd type IV has no runs.
            let is_scattered =
                matches!(kind, Kind::Dct4 | Kind::Dst4) && !line.len.is_multiple_of(2);
            let strips =
                if is_scattered || line.len <= 2 * lanes { line.len } else { line.len / lanes + 4 };
            return self.row_of(line.fourier(), recipe)
                + Cost::run(6 * VISIT * strips as u64 + 4 * CALL);
        }
        let real_step = match (line.real, recipe) {
            (None, _) => 0,
            (_, RowRecipe::OneTile(OneTile { down, real: true, .. })) => {
                5 * VISIT * down.len() as u64
            }
            (_, RowRecipe::Codelet(Codelet { shape, height, .. }, _)) if shape.takes_reals() => {
                VISIT * *height as u64 * if *shape == Shape::RealSplit { 5 } else { 2 }
            }
            _ if line.len.is_multiple_of(2) => self.pointwise(line.len * 3 / 4) + 6 * CALL,
            _ => self.pointwise(line.len) + 4 * CALL,
        };
        self.one_row(recipe) + Cost::run(real_step)
    }

    /// With the widest vectors that the turns of one cosine line fill, or else the narrowest.
    pub fn for_turns(self, line: Line) -> Self {
        self.widest_within((line.len - 1) / 2)
    }

    /// With the widest vectors that have no more lanes than this, or else the narrowest.
    pub fn widest_within(self, lanes: usize) -> Self {
        self.and_narrower()
            .reduce(|wider, model| if wider.lanes() <= lanes { wider } else { model })
            .unwrap_or(self)
    }

    /// A typical row of this many points with only small factors.
    pub fn any_smooth_row(self, len: usize) -> Cost {
        let slots = len.div_ceil(self.lanes());
        // A factor of 3 or 5 takes a pass of its own, of a small radix.
        let levels = u64::from(len.ilog2() + if len.is_power_of_two() { 0 } else { 2 });
        let run =
            slots as u64 * self.in_instructions(9 * levels) + 4 * CALL + 2 * self.misses(slots);
        Cost { run, tables: 20 * TABLE + 3 * ROOT * len as u64 }
    }

    /// Overlap-save: a transform for the kernel, and two for each block.
    pub fn blocks(self, transform: Cost, len: usize, blocks: usize) -> Cost {
        // The product, the copy, and the two mirror steps of real samples.
        let moving = Cost::run(3 * self.pointwise(len));
        // Fresh memory for the tables and the buffers costs about as much as the twiddles.
        transform * (2 * blocks + 1) + moving * blocks + Cost::tables(3 * ROOT * len as u64)
    }

    /// Copying a block of an array, transforming it, and a product, and then back. An element has so many reals.
    pub fn array_block(self, lens: &[usize], reals: usize) -> u64 {
        let last = lens.iter().rposition(|&len| len > 1).unwrap_or(0);
        let lines = lens[..last].iter().fold(1_usize, |lines, &len| lines.saturating_mul(len));
        // Half a spectrum has one more bin than half the samples, which takes a vector of its own.
        let width = if reals == 1 { lens[last] / 2 + usize::from(lines > 1) } else { lens[last] };
        // More than memory holds, but few enough that no product below overflows.
        let most = 1 << (usize::BITS - 2).min(40);
        let slots = lines.saturating_mul(width.div_ceil(self.lanes())).min(most);
        let levels =
            lens.iter().map(|&len| u64::from(len.ilog2()) + u64::from(!len.is_power_of_two()));
        let each = self.in_instructions(2 * 9 * levels.sum::<u64>()) + 12 * VISIT;
        // A row that fills no square of the widest vectors takes narrower ones.
        let narrow = u64::from(width < self.lanes().pow(2) / 2)
            * self.in_instructions(2 * 5 * u64::from(lens[last].ilog2()));
        slots as u64 * (each + narrow)
            + (lines.min(slots) as u64 * 3 + 20) * CALL
            + 3 * self.misses(3 * slots)
    }

    fn pointwise(self, len: usize) -> u64 {
        let slots = len.div_ceil(self.lanes());
        16 * slots as u64 + CALL + self.misses(2 * slots)
    }
}
