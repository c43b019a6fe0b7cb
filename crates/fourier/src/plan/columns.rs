//! Plans lines that are neighbours in memory, and so are one to a lane as they lie.

use alloc::vec::Vec;

use super::lanes::Planner;
use super::machine::{PAGE_BYTES, WAYS};
use super::{Approach, Model, Recipe};
use crate::base::sort_by_score;
use crate::kernels::{LARGEST_RADIX, LONGEST_DENSE_COLUMN};
use crate::problem::Line;
use crate::simd::VectorSet;

/// A run of this many bytes from each row is long enough for the processor to fetch ahead.
const RUN_BYTES: usize = 1024;

/// Shorter columns that do not fill a vector do better as rows.
const SHORTEST_MASKED: usize = 4;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ColumnsPlan {
    pub line: Line,
    pub abreast: Abreast,
    pub isa: VectorSet,
    pub recipe: ColumnsRecipe,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ColumnsRecipe {
    /// Complex columns of one butterfly, which stay interleaved.
    Butterfly,
    /// A product with its matrix, for a short cosine transform.
    Dense,
    Panels(Recipe, PanelSize),
}

/// The tiles that are filled, transformed and emptied together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PanelSize {
    /// The columns in each panel but the last, which also takes any that would not fill a strip.
    pub width: usize,
    /// The most tiles in any.
    pub tiles: usize,
    /// Whether the tiles for all the columns would overflow the cache.
    pub overflows: bool,
}

/// The lines that lie side by side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Abreast {
    /// `usize::MAX` for any number.
    pub count: usize,
    /// Whether a call cannot have fewer.
    pub is_exact: bool,
    /// Whether they have no window and no split parts, which only a mover takes.
    pub is_plain: bool,
}

impl Abreast {
    /// Whether a butterfly can read and write such lines as they lie.
    fn are_strips(self, line: Line) -> bool {
        self.is_exact && self.is_plain && line.real.is_none() && line.len > 1
    }
}

impl ColumnsPlan {
    pub(super) fn new(line: Line, abreast: Abreast, approach: Approach, model: Model) -> Self {
        // Nothing beats one butterfly, unless its legs compete for the ways of the cache.
        let is_crowded =
            line.len > WAYS && model.row_bytes(abreast.count).is_multiple_of(PAGE_BYTES);
        Self::by_butterflies(line, abreast, approach, model).filter(|_| !is_crowded).unwrap_or_else(
            || {
                model
                    .cheapest(Self::all(line, abreast, approach, model), |plan| model.columns(plan))
            },
        )
    }

    /// As one butterfly each, if any vectors can take them so.
    #[inline(never)]
    pub(super) fn by_butterflies(
        line: Line,
        abreast: Abreast,
        approach: Approach,
        model: Model,
    ) -> Option<Self> {
        // A mask can leave out any columns, but they do better in narrower vectors that they just fill.
        let suits = |own: &Model| match own.lanes() / 2 {
            strip if own.machine.isa.has_masks() && line.len >= SHORTEST_MASKED => {
                abreast.count != strip / 2
            }
            strip => strip <= abreast.count,
        };
        let isa = model.and_narrower().find(suits)?.machine.isa;
        (abreast.are_strips(line)
            && line.len <= LARGEST_RADIX
            && isa.has_all_kernels()
            && approach.planner(model).fuses())
        .then_some(Self { line, abreast, isa, recipe: ColumnsRecipe::Butterfly })
    }

    /// Each other way to take the same columns, from the likeliest.
    pub(super) fn rivals(&self, approach: Approach, model: Model) -> Vec<Self> {
        let mut rivals = Self::all(self.line, self.abreast, approach, model);
        rivals.retain(|rival| rival != self);
        sort_by_score(&mut rivals, &|rival| model.columns(rival).run);
        rivals
    }

    /// Every way.
    fn all(line: Line, abreast: Abreast, approach: Approach, model: Model) -> Vec<Self> {
        let (narrow, mut all) = (Self::panel_model(abreast.count, model), Vec::new());
        all.extend(Self::by_butterflies(line, abreast, approach, model));
        if line.cosine.is_some() && line.len <= LONGEST_DENSE_COLUMN {
            all.push(Self { line, abreast, isa: narrow.machine.isa, recipe: ColumnsRecipe::Dense });
        }
        let reads = line.real.is_none() && abreast.is_plain && abreast.count >= narrow.lanes();
        for recipe in approach.lane_recipes(line.complex_len(), narrow) {
            let recipe = if reads && matches!(recipe, Recipe::Product(_)) {
                approach.planner(narrow).reading(line.len, false)
            } else {
                recipe
            };
            all.push(Self::in_panels(recipe, line, abreast, narrow));
        }
        let Some(planner) = Self::strip_planner(line, abreast, approach, model) else {
            return all;
        };
        // Lines that are a round number of bytes apart can use only some of a cache's sets.
        let is_round = model.row_bytes(abreast.count).is_multiple_of(RUN_BYTES);
        let room = if is_round { model.machine.l2_bytes } else { model.machine.last_cache_bytes() };
        let fits = model.row_bytes(line.len.saturating_mul(abreast.count)) <= room;
        let plan = if fits { Self::in_strips } else { Self::in_panels };
        // A last pass writes one strip at a time, which those few sets cannot hold.
        if fits || !is_round {
            all.extend(
                planner
                    .all_in_order(line.len, 2)
                    .map(|recipe| plan(recipe, line, abreast, planner.model)),
            );
        }
        all
    }

    /// A strip at a time, for complex columns that fit in the cache.
    fn in_strips(recipe: Recipe, line: Line, abreast: Abreast, model: Model) -> Self {
        let tiles = 1 + usize::from(!abreast.count.is_multiple_of(model.lanes()));
        let panel = PanelSize { width: model.lanes(), tiles, overflows: false };
        Self { line, abreast, isa: model.machine.isa, recipe: ColumnsRecipe::Panels(recipe, panel) }
    }

    pub(super) fn in_panels(recipe: Recipe, line: Line, abreast: Abreast, model: Model) -> Self {
        let panel = PanelSize::new(&recipe, abreast.count, model);
        Self { line, abreast, isa: model.machine.isa, recipe: ColumnsRecipe::Panels(recipe, panel) }
    }

    /// With the narrowest vectors that hold all the lines.
    fn panel_model(width: usize, model: Model) -> Model {
        model.and_narrower().filter(|model| model.lanes() >= width).last().unwrap_or(model)
    }

    /// With the widest vectors that the lines fill, if they can go a strip at a time.
    fn strip_planner(
        line: Line,
        abreast: Abreast,
        approach: Approach,
        model: Model,
    ) -> Option<Planner> {
        let filled = model.and_narrower().find(|model| model.lanes() <= abreast.count)?;
        (abreast.are_strips(line)
            && filled.machine.isa.has_all_kernels() == model.machine.isa.has_all_kernels())
        .then(|| approach.planner(filled))
    }
}

impl PanelSize {
    /// For `width` columns, each of which takes `recipe`.
    pub(super) fn new(recipe: &Recipe, width: usize, model: Model) -> Self {
        let (lanes, cache) = (model.lanes(), model.machine.l2_bytes);
        let all = width.div_ceil(lanes);
        let tile_bytes = recipe.slots().saturating_mul(model.slot_bytes());
        let overflows = all.saturating_mul(tile_bytes) >= cache;
        let fitting = (cache + tile_bytes / 2) / tile_bytes;
        let strips = if overflows { fitting.clamp(1, RUN_BYTES / model.slot_bytes()) } else { 1 };
        let overlapping = usize::from(!width.is_multiple_of(lanes));
        Self { width: strips * lanes, tiles: all.min(strips + overlapping), overflows }
    }
}
