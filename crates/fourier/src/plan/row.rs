//! Chooses how to spread one row over the lanes.

use alloc::sync::Arc;
use alloc::vec::Vec;
use core::ops::RangeInclusive;

use super::cost::shortlist;
use super::lanes::{Planner, Style};
use super::machine::{PAGE_BYTES, WAYS};
use super::recipe::{CyclicRecipe, FourStep, OneTile, Recipe, RowRecipe};
use super::{Abreast, ColumnsPlan, LEAST_SHARED_BYTES, PanelSize};
use crate::base::numbers::{divisors, largest_prime_factor};
use crate::base::sort_by_score;
use crate::kernels::{Codelet, LARGEST_DIRECT, LARGEST_RADIX, Lookup, RowOptions, Shape};
use crate::problem::Line;
use crate::simd::VectorSet;

/// How many of the most nearly square matrices to try.
const SHAPES_TRIED: usize = 8;
/// Up to this length, a row with a factor of 11 or 13 may take fewer passes if it stays interleaved.
const SHORT_ROW: usize = 256;
/// One tile is the fastest way, but its tables grow with the row, so longer rows take several.
const ONE_TILE_BYTES: usize = 64 << 20;

/// Unless its passes are butterflies by decimation in time, threads may not be able to share it.
const UNSHARED_TILE_BYTES: usize = 4 << 20;
/// Past this size, a row is transposed in place if it can be. Tiles would take as much memory again.
const TRANSPOSING_BYTES: usize = 32 << 20;
const SQUARE_SIDES: RangeInclusive<usize> = 16..=1024;

/// Beyond this, a convolution's trips through memory cost more than the arithmetic to save them.
const WHOLE_CYCLIC_BYTES: usize = 5 << 20;
/// It is then a matrix with rows of this size, which leaves room in the cache for their tables.
const CYCLIC_ROW_BYTES: usize = 64 << 10;

impl Planner {
    /// The cheapest way to transform a row as a matrix. A prime is a matrix of one column.
    pub fn four_step(self, len: usize) -> RowRecipe {
        let on = |isa| Self { model: self.model.on(isa), ..self };
        let (lanes, bytes) = (self.model.lanes(), self.model.row_bytes(len));
        let prime = largest_prime_factor(len);
        let smooth = self.fuses() && prime <= LARGEST_RADIX;
        let limit = if smooth { ONE_TILE_BYTES } else { UNSHARED_TILE_BYTES };
        let one_tile =
            self.model.machine.isa.and_narrower().map(|isa| (isa, on(isa).model.lanes())).find(
                |&(_, lanes)| {
                    bytes <= limit && len.is_multiple_of(lanes) && len / lanes >= lanes / 2
                },
            );
        if one_tile == Some((self.model.machine.isa, lanes)) && self.fuses() {
            return self.matrix(len / lanes, lanes);
        }
        let mut widths = divisors(len);
        // A long row has hundreds of divisors, so only those near its root are sorted.
        let mut least = len.isqrt();
        while least > 1
            && widths.iter().filter(|&&width| (least..=len / least).contains(&width)).count()
                < SHAPES_TRIED
        {
            least /= 2;
        }
        widths.retain(|&width| (least..=len / least).contains(&width));
        sort_by_score(&mut widths, &|&width| width.max(len / width) as u64);
        widths.truncate(SHAPES_TRIED);
        let fills_vectors = len >= 2 * lanes * lanes && widths[0].min(len / widths[0]) >= lanes;
        let isas =
            self.model.machine.isa.and_narrower().take(if fills_vectors { 1 } else { usize::MAX });
        let shapes = isas.flat_map(|isa| widths.iter().map(move |&width| (isa, width)));
        // Past the limit there is one tile only if it takes all the prime's transforms to fill it.
        let allowed = |&(isa, width): &(VectorSet, usize)| {
            bytes <= limit || width != on(isa).model.lanes() || len / prime <= width
        };
        let shapes = shapes.filter(allowed).collect();
        let shapes =
            shortlist(shapes, |&(isa, width)| on(isa).model.guess_matrix(len / width, width));
        let candidates = shapes
            .into_iter()
            .chain(one_tile)
            .map(|(isa, width)| on(isa).matrix(len / width, width));
        self.model.cheapest(candidates, |recipe| self.model.one_row(recipe))
    }

    fn matrix(self, height: usize, width: usize) -> RowRecipe {
        let (model, machine, bytes) =
            (self.model, self.model.machine, self.model.row_bytes(height * width));
        if self.fuses() && width == model.lanes() && height >= width / 2 {
            let lookup =
                if bytes > machine.l2_bytes / 8 { Lookup::Factored } else { Lookup::Listed };
            let options = RowOptions {
                lookup,
                fetches_next: bytes <= machine.l2_bytes / 4,
                shared: bytes >= LEAST_SHARED_BYTES,
                staged: false,
            };
            let down = self.reading(height, options.shared);
            return RowRecipe::OneTile(OneTile {
                isa: machine.isa,
                down,
                lanes: width,
                real: false,
                options,
            });
        }
        let (down, across) = (self.reading(height, false), self.recipe(width));
        let panels = [PanelSize::new(&down, width, model), PanelSize::new(&across, height, model)];
        RowRecipe::FourStep(Arc::new(FourStep { isa: machine.isa, down, across, panels }))
    }

    /// For `len` complex points, or twice as many reals. They are from the widest vectors.
    pub fn codelets(self, len: usize, real: bool) -> impl Iterator<Item = RowRecipe> {
        let shapes: &[Shape] = match (self.fuses(), real) {
            (false, _) => &[],
            (_, true) => &[Shape::RealSplit, Shape::Real],
            _ => &[Shape::Split, Shape::Interleaved],
        };
        self.model.and_narrower().flat_map(move |model| {
            shapes.iter().filter_map(move |&shape| {
                let (isa, lanes) = (model.machine.isa, model.lanes());
                let codelet = Codelet {
                    isa,
                    shape,
                    height: len / Codelet { isa, shape, height: 1 }.len(lanes),
                };
                (codelet.exists(lanes) && codelet.len(lanes) == len)
                    .then_some(RowRecipe::Codelet(codelet, lanes))
            })
        })
    }

    /// One tile whose passes are in order, for `len` complex points or twice as many reals. Threads cannot share it.
    pub fn tile_in_order(self, len: usize, real: bool) -> Option<RowRecipe> {
        let planner =
            self.filled_by(len).filter(|_| self.model.row_bytes(len) < LEAST_SHARED_BYTES)?;
        Some(planner.finished(planner.in_order(len / planner.model.lanes(), 1)?, real))
    }

    /// That, and its rivals.
    pub fn tiles_in_order(self, len: usize, real: bool) -> Vec<RowRecipe> {
        let Some(planner) = self.filled_by(len) else { return Vec::new() };
        planner
            .all_in_order(len / planner.model.lanes(), 1)
            .map(|down| planner.finished(down, real))
            .collect()
    }

    fn finished(self, down: Recipe, real: bool) -> RowRecipe {
        let options = RowOptions {
            lookup: Lookup::InOrder,
            fetches_next: true,
            shared: false,
            staged: !real && self.crowds(down.len()),
        };
        RowRecipe::OneTile(OneTile {
            isa: self.model.machine.isa,
            down,
            lanes: self.model.lanes(),
            real,
            options,
        })
    }

    /// Whether a finish of this height has more runs than the cache has ways, all in one of its sets. A row that
    /// overflows the second cache gains nothing by a copy.
    fn crowds(self, height: usize) -> bool {
        let run = self.model.row_bytes(height);
        self.model.lanes() > WAYS
            && run.is_multiple_of(PAGE_BYTES)
            && run * self.model.lanes() <= self.model.machine.l2_bytes / 4
    }

    /// For the widest vectors whose squares a row fills. A processor does better than to give up its multiply-add.
    fn filled_by(self, len: usize) -> Option<Self> {
        let fills = |lanes: usize| len.is_multiple_of(lanes) && len / lanes >= lanes / 2;
        let model = self.model.and_narrower().find(|model| fills(model.lanes()))?;
        (model.machine.isa.has_all_kernels() == self.model.machine.isa.has_all_kernels())
            .then_some(Self { model, ..self })
    }

    /// The cheapest way to transform a row by its factors alone.
    pub fn factored(self, len: usize) -> RowRecipe {
        if let Some(recipe) = self.transposing(len) {
            return recipe;
        }
        // Nothing beats these in the widest vectors, or while they do not overflow the registers.
        let codelet = match self.codelets(len, false).next() {
            Some(recipe @ RowRecipe::Codelet(Codelet { isa, height, .. }, _))
                if isa == self.model.machine.isa || height <= 8 =>
            {
                return recipe;
            }
            narrower => narrower,
        };
        // Past this size, depth-first passes and factored twiddles spare the cache more.
        let fits = self.model.row_bytes(len) < self.model.machine.l2_bytes / 2;
        let in_order = match fits.then(|| self.tile_in_order(len, false)).flatten() {
            Some(recipe @ RowRecipe::OneTile(OneTile { isa, .. }))
                if isa == self.model.machine.isa
                    && (largest_prime_factor(len) < 11 || len > SHORT_ROW) =>
            {
                return recipe;
            }
            narrower => narrower,
        };
        let interleaved = self.interleaved(len, false).map(RowRecipe::Interleaved);
        // Planning a four-step takes time, and it can win only if the lanes divide the row, the row
        // overflows the cache, or there are enough lines of a large prime to put one in each lane.
        let splits = len.is_multiple_of(self.model.lanes())
            || self.model.row_bytes(len) > self.model.machine.l1_bytes
            || (LARGEST_RADIX..len / 2).contains(&largest_prime_factor(len));
        let four_step = (interleaved.is_none() || splits).then(|| self.four_step(len));
        let recipes = [codelet, in_order, interleaved, four_step].into_iter().flatten();
        self.model.cheapest(recipes, |recipe| self.model.one_row(recipe))
    }

    /// That, and its rivals. A chain of iterators would hold each several times over on the stack.
    pub fn factorings(self, len: usize) -> Vec<RowRecipe> {
        let mut recipes = Vec::from_iter(self.codelets(len, false));
        recipes.append(&mut self.tiles_in_order(len, false));
        recipes.extend(self.all_interleaved(len, false).map(RowRecipe::Interleaved));
        recipes.push(self.four_step(len));
        recipes.extend(self.transposing(len));
        recipes
    }

    /// What the length of a convolution of at least `least` points should be a multiple of.
    pub fn cyclic_unit(self, least: usize) -> usize {
        self.cyclic_width(least).unwrap_or(self.model.lanes())
    }

    fn cyclic_width(self, len: usize) -> Option<usize> {
        (self.fuses() && self.model.row_bytes(len) > WHOLE_CYCLIC_BYTES)
            .then_some(CYCLIC_ROW_BYTES / self.model.row_bytes(1))
    }

    fn down_columns(self, height: usize, width: usize) -> ColumnsPlan {
        let abreast = Abreast { count: width, is_exact: true, is_plain: true };
        ColumnsPlan::in_panels(
            self.reading(height, false),
            Line::complex(height),
            abreast,
            self.model,
        )
    }

    /// With the largest squares whose columns fit the cache, if a row is long and has any that are not small.
    fn transposing(self, len: usize) -> Option<RowRecipe> {
        let suits = self.fuses()
            && self.model.row_bytes(len) > TRANSPOSING_BYTES
            && largest_prime_factor(len) <= LARGEST_DIRECT;
        let side = SQUARE_SIDES
            .rev()
            .take_while(|_| suits)
            .find(|side| len.is_multiple_of(side * side))?;
        let (down, across) = (Some(self.down_columns(side, len / side)), self.factored(len / side));
        Some(RowRecipe::Transposing(Arc::new(CyclicRecipe {
            isa: self.model.machine.isa,
            down,
            across,
        })))
    }

    /// The transforms of a convolution.
    pub fn cyclic(self, len: usize) -> CyclicRecipe {
        let width = self.cyclic_width(len).filter(|&width| len.is_multiple_of(width));
        CyclicRecipe {
            isa: self.model.machine.isa,
            down: width.map(|width| self.down_columns(len / width, width)),
            across: self.factored(width.unwrap_or(len)),
        }
    }

    /// Rader's algorithm at each promising length, if `len` is a prime that has no butterfly.
    pub fn raders(self, len: usize) -> impl Iterator<Item = RowRecipe> {
        let is_prime = len > LARGEST_RADIX && largest_prime_factor(len) == len;
        let lengths = is_prime.then(|| self.rader_lengths(len, self.cyclic_unit(2 * len - 3)));
        lengths.into_iter().flatten().map(move |inner| {
            let inner = Arc::new(self.with_style(Style::Smooth).cyclic(inner));
            RowRecipe::Rader { prime: len, inner }
        })
    }
}
