//! Chooses how to spread one row over the lanes.

use alloc::boxed::Box;
use alloc::vec::Vec;

use super::cost::shortlist;
use super::lanes::{Planner, Style};
use super::recipe::{CyclicRecipe, FourStep, RowRecipe};
use super::{ColumnsPlan, Panel};
use crate::base::numbers::{divisors, largest_prime_factor};
use crate::kernels::{LARGEST_RADIX, has_butterfly, has_matrix};
use crate::problem::Line;
use crate::simd::Isa;

/// How many of the most nearly square matrices to try.
const SHAPES_TRIED: usize = 8;
/// One tile is the fastest way, but its tables grow with the row, so longer rows take several.
const ONE_TILE_BYTES: usize = 64 << 20;
/// Unless its passes are butterflies by decimation in time, threads may not be able to share it.
const UNSHARED_TILE_BYTES: usize = 4 << 20;
/// Beyond this, a convolution's trips through memory cost more than the arithmetic to save them.
const WHOLE_CYCLIC_BYTES: usize = 5 << 20;
/// It is then a matrix with rows of this size, which leaves room in the cache for their tables.
const CYCLIC_ROW_BYTES: usize = 64 << 10;

impl Planner {
    /// The cheapest way to transform a row as a matrix. A prime is a matrix of one column.
    pub fn four_step(self, len: usize) -> FourStep {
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
        widths.sort_unstable_by_key(|&width| width.max(len / width));
        widths.truncate(SHAPES_TRIED);
        let fills_vectors = len >= 2 * lanes * lanes && widths[0].min(len / widths[0]) >= lanes;
        let isas = self.model.machine.isa.and_narrower().take(if fills_vectors {
            1
        } else {
            Isa::ALL.len()
        });
        let shapes = isas.flat_map(|isa| widths.iter().map(move |&width| (isa, width)));
        // Past the limit there is one tile only if it takes all the prime's transforms to fill it.
        let allowed = |&(isa, width): &(Isa, usize)| {
            bytes <= limit || width != on(isa).model.lanes() || len / prime <= width
        };
        let shapes = shapes.filter(allowed).collect();
        let shapes =
            shortlist(shapes, |&(isa, width)| on(isa).model.guess_matrix(len / width, width));
        let candidates = shapes
            .into_iter()
            .chain(one_tile)
            .map(|(isa, width)| on(isa).matrix(len / width, width));
        self.model.cheapest(candidates, |plan| self.model.four_step(plan))
    }

    fn matrix(self, height: usize, width: usize) -> FourStep {
        let lanes = self.model.lanes();
        let butterfly = self.one_butterfly(width).filter(|_| width == lanes && height >= lanes / 2);
        let (machine, in_registers) = (self.model.machine, butterfly.is_some());
        let (down, across) = (self.recipe(height), butterfly.unwrap_or_else(|| self.recipe(width)));
        let bytes = self.model.row_bytes(height * width);
        FourStep {
            isa: machine.isa,
            in_registers,
            panels: [Panel::new(&down, width, self.model), Panel::new(&across, height, self.model)],
            factored_twiddles: bytes > machine.l2_bytes / 8,
            fetches_next: bytes <= machine.l2_bytes / 4,
            shared: bytes > machine.cached_bytes(),
            down,
            across,
        }
    }

    /// From the widest vectors.
    fn in_registers(self, len: usize) -> impl Iterator<Item = RowRecipe> {
        let ways = self.model.and_narrower().flat_map(|model| [(model, false), (model, true)]);
        ways.filter_map(move |(model, interleaved)| {
            let (isa, lanes) = (model.machine.isa, model.lanes() >> usize::from(interleaved));
            let height = len / lanes;
            let has_kernel = match interleaved {
                true => has_matrix(isa, model.lanes(), height),
                false => has_butterfly(isa, height) && height >= lanes / 2,
            };
            (has_kernel && len.is_multiple_of(lanes) && self.fuses())
                .then_some(RowRecipe::InRegisters { height, lanes, isa, interleaved })
        })
    }

    /// The cheapest way to transform a row by its factors alone.
    pub fn factored(self, len: usize) -> RowRecipe {
        // Nothing beats these in the widest vectors, or while they do not overflow the registers.
        let in_registers = match self.in_registers(len).next() {
            Some(recipe @ RowRecipe::InRegisters { isa, height, .. })
                if isa == self.model.machine.isa || height <= 8 =>
            {
                return recipe;
            }
            narrower => narrower,
        };
        // Past this size, a schedule's depth-first passes and factored twiddles spare the cache more.
        let fits = self.model.row_bytes(len) < self.model.machine.l2_bytes / 2;
        let regular = match fits.then(|| self.regular_row(len, false)).flatten() {
            Some(recipe @ RowRecipe::Regular { lanes, .. }) if lanes == self.model.lanes() => {
                return recipe;
            }
            narrower => narrower,
        };
        let short = self.short(len).map(RowRecipe::Short);
        // Planning a four-step takes time, and it can win only if the lanes divide the row, the row
        // overflows the cache, or there are enough lines of a large prime to put one in each lane.
        let splits = len.is_multiple_of(self.model.lanes())
            || self.model.row_bytes(len) > self.model.machine.l1_bytes
            || (LARGEST_RADIX..len / 2).contains(&largest_prime_factor(len));
        let four_step =
            (short.is_none() || splits).then(|| RowRecipe::FourStep(self.four_step(len)));
        let recipes = [in_registers, regular, short, four_step].into_iter().flatten();
        self.model.cheapest(recipes, |recipe| self.model.one_row(recipe))
    }

    /// That, and its rivals. A chain of iterators would hold each several times over on the stack.
    pub fn factorings(self, len: usize) -> Vec<RowRecipe> {
        let mut recipes = Vec::from_iter(self.in_registers(len));
        recipes.extend(self.regular_rows(len, false));
        recipes.extend(self.shorts(len).map(RowRecipe::Short));
        recipes.push(RowRecipe::FourStep(self.four_step(len)));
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

    /// The transforms of a convolution.
    pub fn cyclic(self, len: usize) -> CyclicRecipe {
        let width = self.cyclic_width(len).filter(|&width| len.is_multiple_of(width));
        CyclicRecipe {
            isa: self.model.machine.isa,
            down: width.map(|width| {
                let line = Line::complex(len / width);
                ColumnsPlan::by(self.recipe(line.len), line, width, self.model)
            }),
            across: self.factored(width.unwrap_or(len)),
        }
    }

    /// Rader's algorithm at each promising length, if `len` is a prime that has no butterfly.
    pub fn raders(self, len: usize) -> impl Iterator<Item = RowRecipe> {
        let is_prime = len > LARGEST_RADIX && largest_prime_factor(len) == len;
        let lengths = is_prime.then(|| self.rader_lengths(len, self.cyclic_unit(2 * len - 3)));
        lengths.into_iter().flatten().map(move |inner| {
            let inner = Box::new(self.with_style(Style::Smooth).cyclic(inner));
            RowRecipe::Rader { prime: len, inner }
        })
    }
}
