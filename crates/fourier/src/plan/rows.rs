//! Plans packed rows, and is the one place that decides between many at a time and one.

use alloc::vec::Vec;

use super::cost::{Cost, Model, TILE_ENTRY};
use super::lanes::Planner;
use super::{Approach, OneTile, Recipe, RowRecipe};
use crate::base::sort_by_score;
use crate::kernels::{
    LARGE_STACK, LARGEST_RADIX, SMALL_STACK, WIDEST_FOR_BUTTERFLY_ROWS, gathering_pays,
    most_dense_vectors,
};
use crate::problem::Line;
use crate::simd::VectorSet;

/// Short rows go several to a lane, up to this many slots, which leaves the tile well inside L1.
const FOLDED_SLOTS: usize = 192;
/// The rounding errors of a plain sum grow with the root of its length.
const LONGEST_DENSE_ROW: usize = 63;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RowsPlan {
    pub line: Line,
    pub isa: VectorSet,
    pub division: Division,
    /// Each is left out if no count of rows would choose it.
    pub many_rows: Option<TilesPlan>,
    pub one_row: Option<RowRecipe>,
    /// For the steps on either side of that in a cosine transform, and for the mirror in a real one: the widest that
    /// they fill.
    pub turns_isa: VectorSet,
    pub mirror_isa: VectorSet,
    /// Of a tile, and of one row.
    costs: [Cost; 2],
}

/// A row to each lane.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct TilesPlan {
    pub recipe: Recipe,
    /// The radix, if a row is one butterfly and needs no tile.
    pub in_registers: Option<usize>,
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

/// How the rows of a call are divided between tiles and the one-row driver.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Division {
    /// The rows that go in tiles together, which is a power of two.
    pub(super) lanes: usize,
    /// In a call of up to so many rows, none goes in a tile.
    pub most_alone: usize,
    /// In any other, the fewest that are worth a tile of their own.
    fewest: usize,
}

impl Division {
    /// How many of `rows` go in tiles. The rest go one at a time.
    #[inline]
    pub fn rows_in_tiles(self, rows: usize) -> usize {
        match rows & (self.lanes - 1) {
            _ if rows <= self.most_alone => 0,
            left if left < self.fewest => rows - left,
            _ => rows,
        }
    }

    fn all_alone(self) -> Self {
        Self { most_alone: usize::MAX, ..self }
    }

    fn all_in_tiles(self) -> Self {
        Self { most_alone: 0, fewest: 1, ..self }
    }

    pub fn in_full_tiles(self) -> Self {
        Self { most_alone: self.lanes - 1, fewest: self.lanes, ..self }
    }
}

/// A row of one butterfly needs no tile.
fn is_butterfly(line: Line) -> bool {
    line.len <= LARGEST_RADIX && line.real.is_none()
}

impl RowsPlan {
    pub(super) fn new(line: Line, approach: Approach, model: Model) -> Self {
        let (len, planner) = (line.complex_len(), approach.planner(model));
        let halved = |planner: Planner| {
            planner.codelets(len, true).next().or_else(|| planner.tile_in_order(len, true))
        };
        // Unless it is short, a row that fills only narrow vectors may do better as a complex one.
        let factored = match line.is_halved().then(|| halved(planner)).flatten() {
            Some(whole @ RowRecipe::OneTile(OneTile { isa, .. }))
                if isa != model.machine.isa
                    && model.row_bytes(len) > model.machine.l1_bytes / 4 =>
            {
                model.cheapest([whole, approach.one_row(len, model)], |recipe| {
                    model.row_of(line, recipe)
                })
            }
            whole => whole.unwrap_or_else(|| approach.one_row(len, model)),
        };
        let one_row = model.cheapest(dense(line, model).into_iter().chain([factored]), |recipe| {
            model.row_of(line, recipe)
        });
        let is_tiled =
            approach.tiles_short_rows && line.real.is_some() && line.len <= LARGEST_RADIX;
        let needs_no_tile =
            matches!(one_row, RowRecipe::Codelet(..) | RowRecipe::Dense(..)) || len > LARGEST_RADIX;
        let tiles = tile_model(line, model)
            .filter(|_| is_tiled || !(approach.rows == Some(1) && needs_no_tile));
        let mut plan =
            Self::by(line, tiles.map(|tiles| approach.many_rows(len, tiles)), one_row, model);
        match approach.rows {
            _ if is_tiled => plan.divide(plan.division.all_in_tiles()),
            Some(rows) => plan.narrow(model, rows),
            // Where tables count, either may yet win for the count that a call has.
            None if model.counts_tables => {}
            None => plan.divide(plan.division),
        }
        plan
    }

    fn by(line: Line, many_rows: Option<Recipe>, one_row: RowRecipe, model: Model) -> Self {
        let tiles = tile_model(line, model).unwrap_or(model);
        let mut tile = many_rows.as_ref().map(|recipe| tiles.tile_of(line, recipe));
        let (row, mut lanes) = (model.row_of(line, &one_row), tiles.lanes());
        let many_rows = many_rows.map(|recipe| TilesPlan::new(line, recipe, tiles));
        // Rows that are shorter than a square are slow to move, so they go in tiles only several to a lane.
        let is_short = line.real.is_some() && line.len < lanes && one_row.is_one_kernel();
        if let (Some(tile), Some(TilesPlan { fold, .. }), true) = (&mut tile, &many_rows, is_short)
        {
            (*tile, lanes) = (tile.folded(*fold), lanes * fold);
        }
        let as_dear = |cost: u64| (cost / row.run.max(1)) as usize;
        let division = Division { lanes, most_alone: 0, fewest: 1 };
        let division = match (tile.filter(|tile| as_dear(tile.run) < lanes), &many_rows) {
            // Send leftover rows through the batch kernel too: idle lanes cost less than a call to the one-row kernel.
            (Some(_), Some(TilesPlan { in_registers: Some(_), .. })) => {
                let is_quick = matches!(one_row, RowRecipe::Codelet(..));
                Division { most_alone: usize::from(is_quick), ..division }
            }
            (Some(_), _) if is_short => division.in_full_tiles(),
            (Some(tile), _) => {
                let entry = if one_row.is_one_kernel() { TILE_ENTRY } else { 0 };
                let saving = row.run.saturating_sub(tile.run / lanes as u64);
                let most_alone = as_dear(tile.run + entry).max((entry / saving.max(1)) as usize);
                Division { lanes, most_alone, fewest: as_dear(tile.run) + 1 }
            }
            (None, _) => division.all_alone(),
        };
        let (isa, costs) = (tiles.machine.isa, [tile.unwrap_or_default(), row]);
        let turns_isa = model.for_turns(line).machine.isa;
        let mirror_isa = model.widest_within((line.complex_len() - 1) / 2).machine.isa;
        Self {
            line,
            isa,
            division,
            many_rows,
            one_row: Some(one_row),
            turns_isa,
            mirror_isa,
            costs,
        }
    }

    /// Whether one kernel takes so many rows, with any tile on the stack.
    pub(super) fn has_one_kernel_for(&self, rows: usize, model: Model) -> bool {
        if self.division.rows_in_tiles(rows) > 0 {
            return self.many_rows.as_ref().is_some_and(|tiles| tiles.in_registers.is_some())
                && self.division.rows_in_tiles(rows) == rows;
        }
        let Some(recipe) = &self.one_row else { return false };
        let is_whole =
            self.line.cosine.is_none() && (self.line.real.is_none() || recipe.takes_reals());
        match recipe {
            RowRecipe::Dense(..) => true,
            RowRecipe::Codelet(..) => is_whole,
            RowRecipe::OneTile(OneTile { isa, down, .. }) => {
                is_whole
                    && down.is_in_order()
                    && (down.len() + 1) * model.on(*isa).slot_bytes() <= LARGE_STACK
            }
            RowRecipe::Interleaved(recipe) => {
                let pitch = recipe.width.next_multiple_of(model.on(recipe.isa).lanes() / 2);
                is_whole && model.row_bytes(recipe.height() * pitch) <= SMALL_STACK
            }
            _ => false,
        }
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
        let Some(tiles) = &mut self.many_rows else { return };
        let lanes = division.lanes;
        tiles.fold = tiles.fold.min(1 << (rows / model.on(self.isa).lanes()).max(1).ilog2());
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
        let mut alone = Vec::from_iter(dense(line, model));
        if line.is_halved() {
            alone.extend(approach.planner(model).codelets(len, true));
            alone.append(&mut approach.planner(model).tiles_in_order(len, true));
        }
        alone.append(&mut approach.row_recipes(len, model));
        let mut rivals =
            Vec::from_iter(alone.into_iter().map(|recipe| Self::by(line, None, recipe, model)));
        let one_row = self.one_row.clone().unwrap_or_else(|| approach.one_row(len, model));
        for recipe in
            tile_model(line, model).into_iter().flat_map(|tiles| approach.lane_recipes(len, tiles))
        {
            let mut rival = Self::by(line, Some(recipe), one_row.clone(), model);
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
                plan.one_row.clone().filter(|_| tiled < rows),
            )
        };
        rivals.retain(|rival| work(rival) != work(self));
        sort_by_score(&mut rivals, &|Self { division, costs: [tile, row], .. }| {
            let tiled = division.rows_in_tiles(rows);
            (*tile * tiled.div_ceil(division.lanes)).run.saturating_add((*row * (rows - tiled)).run)
        });
        rivals
    }

    /// The rows that it is worth gathering for one call: a tile's, if that saves a quarter of the time.
    pub(super) fn best_count(&self) -> usize {
        let Division { lanes, most_alone, fewest } = self.division;
        if most_alone < usize::MAX && fewest - 1 <= lanes * 3 / 4 { lanes } else { 1 }
    }
}

/// With the widest vectors that the outputs fill in both directions, if it is a line of reals and they are few enough.
fn dense(line: Line, model: Model) -> Option<RowRecipe> {
    let model = model.widest_within(line.len);
    let fits = line.extent().larger() <= most_dense_vectors(model.machine.isa) * model.lanes()
        && line.len <= LONGEST_DENSE_ROW;
    (line.real.is_some() && fits).then_some(RowRecipe::Dense(model.machine.isa, line.len))
}

/// With the vectors for a tile of such rows, unless that would overflow the cache.
fn tile_model(line: Line, model: Model) -> Option<Model> {
    let widest = if is_butterfly(line) { WIDEST_FOR_BUTTERFLY_ROWS } else { VectorSet::Avx512 };
    let model = model.on(model.machine.isa.min(widest));
    (line.complex_len() <= model.machine.l2_bytes / model.slot_bytes()).then_some(model)
}

impl TilesPlan {
    fn new(line: Line, recipe: Recipe, model: Model) -> Self {
        // A cosine transform keeps its own elements beside those of the Fourier transform.
        let more = if line.cosine.is_some() { line.len } else { usize::from(line.real.is_some()) };
        let slots = recipe.slots() + more;
        // The pass takes the elements out of order, so the rows must stay in the cache.
        let gathers = gathering_pays(model.machine.isa, model.real_bytes)
            && model.machine.isa.vector_bytes() * line.extent().larger()
                <= model.machine.l1_bytes / 2;
        let in_registers = recipe.only_radix().filter(|_| line.real.is_none());
        Self {
            recipe,
            in_registers,
            fold: 1 << (FOLDED_SLOTS / slots).max(1).ilog2(),
            gathers,
            other: None,
        }
    }
}
