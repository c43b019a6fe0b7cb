//! Plans rows, and is the one place that decides between many at a time and one.

use alloc::vec::Vec;

use super::cost::{Cost, Model};
use super::dense::can_group;
use super::{Approach, Dense, Division, OneTile, Recipe, RowRecipe};
use crate::base::sort_by_score;
use crate::kernels::{
    Codelet, LARGEST_RADIX, WIDEST_FOR_BUTTERFLY_ROWS, gathering_pays, has_butterfly, stages,
};
use crate::problem::Line;
use crate::simd::VectorSet;

/// Short rows go several to a lane, up to this many slots, which leaves the tile well inside L1.
const FOLDED_SLOTS: usize = 192;

/// A longer row does better across the lanes than in one of them.
const LONGEST_BUTTERFLY_ROW: usize = 8;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowsPlan {
    pub line: Line,
    pub spacing: Spacing,
    /// Of `many_rows`.
    pub isa: VectorSet,
    pub division: Division,
    /// Each is left out if no count of rows would choose it.
    pub many_rows: Option<ManyRows>,
    pub one_row: Option<RowRecipe>,
    /// What takes its place in a call on a single row, if anything does. No other rows then fill its lanes, or the
    /// waits between its stages.
    pub lone_row: Option<RowRecipe>,
    /// For the steps on either side of that in a cosine transform, and for the mirror in a real one: the widest that
    /// they fill.
    pub turns_isa: VectorSet,
    pub mirror_isa: VectorSet,
    /// Of a tile, and of one row.
    costs: [Cost; 2],
}

/// How short rows lie, where that changes the cost of a way to take them. Longer rows all count as packed, and so share
/// their tables.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spacing {
    Packed,
    /// They are shorter than a vector and have gaps between them, which makes them slow to move to a tile.
    Spaced,
    /// They have a window, channels or split parts. A tile takes those as they lie, but a row alone needs a copy.
    Copied,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum ManyRows {
    /// Each is one butterfly, and has a complex lane.
    Butterflies,
    /// Each fits a vector, and is multiplied by its matrix.
    Grouped,
    Tiles(TilesPlan),
}

/// A row to each lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TilesPlan {
    pub recipe: Recipe,
    /// The rows in each lane, where there are enough.
    pub fold: usize,
    /// Whether the first pass reads the rows themselves, where it can.
    pub gathers: bool,
    /// That of some step's rows, if it is not the plain one.
    pub other: Option<Arrangement>,
}

/// How the elements of a row lie, where that changes their order in a tile.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Arrangement {
    pub channels: usize,
    /// Whether the input, and the output, has its parts apart.
    pub split: [bool; 2],
}

impl Arrangement {
    pub const PLAIN: Self = Self { channels: 1, split: [false; 2] };
}

impl RowsPlan {
    pub(super) fn new(line: Line, spacing: Spacing, approach: Approach, model: Model) -> Self {
        let len = line.complex_len();
        let is_tiled =
            approach.tiles_short_rows && line.real.is_some() && line.len <= LARGEST_RADIX;
        let (mut recipe, groups) = (
            one_row(line, approach, model),
            !is_tiled && approach.is_fastest() && can_group(line, model),
        );
        let mut lone = lone_row(line, &recipe, approach, model).filter(|_| !is_tiled);
        // Complex rows that are too few to group still do better a few to a vector.
        if let Some(widest) = butterflies(len, approach, model)
            .next()
            .filter(|widest| groups && line.real.is_none() && *widest != recipe)
        {
            lone = Some(core::mem::replace(&mut recipe, widest));
        }
        let mut plan = match (lone, approach.rows) {
            (Some(lone), Some(1)) => Self::alone(line, spacing, lone, model),
            // Only a shortcut reaches it, and a transform that keeps no tables has none.
            (lone, rows) => Self {
                lone_row: lone.filter(|_| rows.is_none() && !model.counts_tables),
                ..Self::alone(line, spacing, recipe, model)
            },
        };
        let is_quick =
            plan.one_row.as_ref().is_some_and(RowRecipe::is_one_kernel) || len > LARGEST_RADIX;
        if is_tiled || !(approach.rows == Some(1) && is_quick) {
            let tiles = fits_tile(line, model)
                .then(|| ManyRows::by(line, approach.many_rows(len, model), model));
            let grouped = groups.then_some(ManyRows::Grouped);
            let each = |many: &ManyRows| {
                let (cost, rows) = model.many_rows(line, many, spacing, true);
                model.score(cost) * FOLDED_SLOTS as u64 / rows as u64
            };
            let many = match (tiles, grouped) {
                (Some(tiles), Some(grouped)) if each(&grouped) < each(&tiles) => Some(grouped),
                (tiles, _) => tiles,
            };
            if let Some(many) = many {
                plan.add(many, model);
            }
        }
        match approach.rows {
            _ if is_tiled => plan.divide(plan.division.all_in_tiles()),
            Some(rows) => plan.narrow(model, rows),
            // Where tables count, either may yet win for the count that a call has.
            None if model.counts_tables => {}
            None => plan.divide(plan.division),
        }
        plan
    }

    fn alone(line: Line, spacing: Spacing, one_row: RowRecipe, model: Model) -> Self {
        Self {
            line,
            spacing,
            isa: model.machine.isa,
            division: Division::ALONE,
            many_rows: None,
            costs: [Cost::default(), model.row_alone(line, &one_row, spacing)],
            one_row: Some(one_row),
            lone_row: None,
            turns_isa: model.for_turns(line).machine.isa,
            mirror_isa: model.widest_within((line.complex_len() - 1) / 2).machine.isa,
        }
    }

    /// Gives it a way to take many rows, for the counts at which that is cheaper.
    fn add(&mut self, many: ManyRows, model: Model) {
        let (row, entry) =
            (self.costs[1].run / self.alone_at_once(model) as u64, self.entry_cost(&many, model));
        // Where one row to a lane saves nothing, several still may.
        for is_folded in [false, true] {
            let (tile, lanes) = model.many_rows(self.line, &many, self.spacing, is_folded);
            (self.division, self.costs[0]) =
                (Division::cheapest(row, tile.run, lanes, entry), tile);
            if self.division.most_alone < usize::MAX {
                break;
            }
        }
        if !matches!(many, ManyRows::Tiles(_)) {
            // Idle lanes cost less than a call to another kernel.
            self.division.fewest = 1;
        } else if self.division.lanes > model.lanes() {
            self.division.fewest = self.division.lanes;
        }
        self.isa = many.model(model).machine.isa;
        self.many_rows = Some(many);
    }

    /// The rows that its way for one takes at the same cost.
    fn alone_at_once(&self, model: Model) -> usize {
        if let Some(RowRecipe::Butterfly(isa, _)) = self.one_row {
            model.on(isa).lanes() / 2
        } else {
            1
        }
    }

    /// What a call pays to start on many rows, beyond what it would pay to take them alone.
    fn entry_cost(&self, many: &ManyRows, model: Model) -> u64 {
        match many {
            ManyRows::Butterflies => model.weights.butterflies_start,
            ManyRows::Grouped if self.spacing == Spacing::Spaced => {
                model.weights.spaced_groups_start
            }
            ManyRows::Grouped => model.weights.groups_start,
            ManyRows::Tiles(_) => model.weights.tiles_start,
        }
    }

    /// Of a call on so many rows, by a model that need not be the one that planned it.
    pub(super) fn cost(&self, model: Model, rows: usize) -> u64 {
        let tiled = self.division.rows_in_tiles(rows);
        let alone = self.one_row.as_ref().map_or(0, |recipe| {
            (model.row_alone(self.line, recipe, self.spacing)
                * (rows - tiled).div_ceil(self.alone_at_once(model)))
            .run
        });
        let Some(many) = self.many_rows.as_ref().filter(|_| tiled > 0) else { return alone };
        let [(single, lanes), (folded, most)] =
            [false, true].map(|folds| model.many_rows(self.line, many, self.spacing, folds));
        let tiles = folded * (tiled / most) + single * (tiled % most).div_ceil(lanes);
        alone.saturating_add(tiles.run).saturating_add(self.entry_cost(many, model))
    }

    /// Leaves out whichever way the division never takes.
    fn divide(&mut self, division: Division) {
        self.division = division;
        self.many_rows.take_if(|_| division == division.all_alone());
        self.one_row.take_if(|_| division == division.all_in_tiles());
    }

    /// Keeps only what is cheapest for just so many rows.
    pub(super) fn narrow(&mut self, model: Model, rows: usize) {
        let (division, [tile, row]) = (self.division, self.costs);
        let Some(many) = &mut self.many_rows else { return };
        let lanes = division.lanes;
        if let ManyRows::Tiles(tiles) = many {
            tiles.fold = tiles.fold.min(1 << (rows / model.lanes()).max(1).ilog2());
        }
        let cost = |&tiled: &usize| tile * tiled.div_ceil(lanes) + row * (rows - tiled);
        let tiled = match model.counts_tables {
            true => model.cheapest([0, rows - rows % lanes, rows], cost),
            false => division.rows_in_tiles(rows),
        };
        self.divide(match tiled {
            0 => division.all_alone(),
            _ if tiled == rows => division.all_in_tiles(),
            _ => division.in_full_tiles(),
        });
    }

    /// Each other way to take the rows, all in tiles or all alone, from the likeliest for so many.
    pub(super) fn rivals(&self, approach: Approach, model: Model, rows: usize) -> Vec<Self> {
        let (line, len) = (self.line, self.line.complex_len());
        let mut alone = Vec::from_iter(
            Dense::all(line, model).filter(|_| line.real.is_some()).map(RowRecipe::Dense),
        );
        if line.is_halved() {
            alone.extend(approach.planner(model).codelets(len, true));
            alone.append(&mut approach.planner(model).tiles_in_order(len, true));
        } else if line.is_odd_real() {
            alone.extend(
                approach.planner(model).all_interleaved(len, true).map(RowRecipe::Interleaved),
            );
        }
        alone.append(&mut approach.row_recipes(line, model));
        alone.extend(butterflies(len, approach, model).filter(|_| line.real.is_none()));
        let with = |recipe| Self::alone(line, self.spacing, recipe, model);
        let mut rivals = Vec::from_iter(alone.into_iter().map(with));

        let leftovers =
            with(self.one_row.clone().unwrap_or_else(|| one_row(line, approach, model)));
        let recipes =
            fits_tile(line, model).then(|| approach.lane_recipes(len, model)).into_iter().flatten();
        let grouped =
            (approach.is_fastest() && can_group(line, model)).then_some(ManyRows::Grouped);
        for many in recipes.map(|recipe| ManyRows::by(line, recipe, model)).chain(grouped) {
            let mut rival = leftovers.clone();
            rival.add(many, model);
            let Division { lanes, fewest, .. } = rival.division;
            let is_full = rows > lanes && (1..fewest).contains(&(rows % lanes));
            rival.divide(if is_full {
                rival.division.in_full_tiles()
            } else {
                rival.division.all_in_tiles()
            });
            rivals.push(rival);
        }

        let work = |plan: &Self| {
            let tiled = plan.division.rows_in_tiles(rows);
            (
                tiled,
                plan.many_rows.clone().filter(|_| tiled > 0),
                plan.lone_row
                    .clone()
                    .filter(|_| rows == 1)
                    .or(plan.one_row.clone())
                    .filter(|_| tiled < rows),
            )
        };
        rivals.retain(|rival| work(rival) != work(self));
        sort_by_score(&mut rivals, &|rival| rival.cost(model, rows));

        rivals
    }

    /// The rows that it is worth gathering for one call: a tile's, if that saves a quarter of the time.
    pub(super) fn best_count(&self) -> usize {
        let Division { lanes, most_alone, fewest } = self.division;
        if most_alone < usize::MAX && fewest - 1 <= lanes * 3 / 4 { lanes } else { 1 }
    }
}

/// The cheapest way to take one row.
fn one_row(line: Line, approach: Approach, model: Model) -> RowRecipe {
    let (len, planner) = (line.complex_len(), approach.planner(model));
    if line.real.is_none() {
        let recipes = butterflies(len, approach, model).chain([approach.one_row(line, model)]);
        return model.cheapest(recipes, |recipe| model.one_row(recipe));
    }
    let whole = line
        .is_halved()
        .then(|| planner.codelets(len, true).next().or_else(|| planner.tile_in_order(len, true)))
        .flatten();
    // A row that fills only narrow vectors may do better as a complex one.
    let is_narrow = |recipe: &RowRecipe| matches!(recipe, RowRecipe::OneTile(OneTile { isa, .. }) if *isa != model.machine.isa);
    let complex = whole.as_ref().is_none_or(is_narrow).then(|| approach.one_row(line, model));
    let odd = line
        .is_odd_real()
        .then(|| planner.interleaved(len, true))
        .flatten()
        .map(RowRecipe::Interleaved);
    let recipes = Dense::all(line, model)
        .map(RowRecipe::Dense)
        .chain([whole, odd, complex].into_iter().flatten());
    model.cheapest(recipes, |recipe| model.row_of(line, recipe))
}

/// For a row by itself, a narrower codelet of one stage ends sooner than one that has only two vectors and several.
fn lone_row(line: Line, usual: &RowRecipe, approach: Approach, model: Model) -> Option<RowRecipe> {
    let &RowRecipe::Codelet(Codelet { isa, shape, height: 2 }, lanes) = usual else { return None };
    let suits =
        stages(2, lanes) > 1 && line.cosine.is_none() && shape.takes_reals() == line.real.is_some();
    suits.then(|| {
        approach.planner(model.on(isa)).codelets(usual.len(), shape.takes_reals()).nth(1)
    })?
}

/// A short row as one butterfly, in each of the vectors that have a kernel for that.
fn butterflies(len: usize, approach: Approach, model: Model) -> impl Iterator<Item = RowRecipe> {
    let sets = ManyRows::Butterflies.model(model).machine.isa.and_narrower();
    sets.filter(move |&isa| {
        approach.is_fastest() && len <= LONGEST_BUTTERFLY_ROW && has_butterfly(isa, len)
    })
    .map(move |isa| RowRecipe::Butterfly(isa, len))
}

/// Whether a tile of such rows fits the cache.
fn fits_tile(line: Line, model: Model) -> bool {
    line.complex_len() <= model.machine.l2_bytes / model.slot_bytes()
}

impl ManyRows {
    fn by(line: Line, recipe: Recipe, model: Model) -> Self {
        if line.real.is_none() && recipe.only_radix().is_some() {
            return Self::Butterflies;
        }
        // A cosine transform keeps its own elements beside those of the Fourier transform.
        let more = if line.cosine.is_some() { line.len } else { usize::from(line.real.is_some()) };
        let fold = 1 << (FOLDED_SLOTS / (recipe.slots() + more)).max(1).ilog2();
        // The pass takes the elements out of order, so the rows must stay in the cache.
        let gathers = gathering_pays(model.machine.isa, model.real_bytes)
            && model.machine.isa.vector_bytes() * line.extent().larger()
                <= model.machine.l1_bytes / 2;
        Self::Tiles(TilesPlan { recipe, fold, gathers, other: None })
    }

    /// With its vectors.
    pub(super) fn model(&self, model: Model) -> Model {
        if *self == Self::Butterflies {
            model.on(model.machine.isa.min(WIDEST_FOR_BUTTERFLY_ROWS))
        } else {
            model
        }
    }
}
